"""Where the app and its data are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_app"  # Filled by the wheel's force-include table in pyproject.toml.

APP_DIR = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
DATA_DIR = APP_DIR / "data"
