"""One real server and one Chromium for all browser tests, and a new visitor for each."""

import shutil
import socket
import subprocess
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from references import require

from dtree.launch import LOCALHOST, streamlit_command

PATIENCE_SECONDS = 60


@pytest.fixture(scope="session")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    require(executable, "Chromium")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 2)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The app's address."""
    yield from _serve(tmp_path_factory)


@pytest.fixture
def cold_server(browser, tmp_path_factory):
    """The address of a server that has had no request yet."""
    yield from _serve(tmp_path_factory)


def _serve(tmp_path_factory):
    with socket.create_server((LOCALHOST, 0)) as probe:
        port = probe.getsockname()[1]
    log = tmp_path_factory.mktemp("server") / "log.txt"
    command = [*streamlit_command(port=port), "--server.headless=true"]
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _listens(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://{LOCALHOST}:{port}"
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in log.read_text(), log.read_text()


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex((LOCALHOST, port)) == 0


@pytest.fixture
def page(browser, server):
    """The home page at 1440x900. A script error or a request to another host fails the test."""
    context = browser.new_context(viewport={"width": 1440, "height": 900}, base_url=server)
    faults = []

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in (LOCALHOST, None), refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto("/")
    expect(page.get_by_test_id("stMetric").first).to_be_visible()
    yield page
    context.close()
    assert not faults
