"""Programs from outside Python that tests compare with: optional at home, required in CI."""

import os

import pytest


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
