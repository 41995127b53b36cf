import os
import socket
import subprocess
import sys
import time
import urllib.request

import pytest

from dtree import cli
from dtree.launch import streamlit_command
from dtree.paths import APP_DIR


def command_for(monkeypatch, *argv):
    commands = []
    monkeypatch.setattr(cli, "launch", lambda *where: commands.append(streamlit_command(*where)))
    cli.main(argv)
    return commands[0]


def refusal(capsys, *argv):
    with pytest.raises(SystemExit) as stopped:
        cli.main(argv)
    assert stopped.value.code == 2
    [line] = capsys.readouterr().err.splitlines()
    return line


def test_the_default_is_this_machine_only_on_any_free_port(monkeypatch):
    command = command_for(monkeypatch)
    assert "--server.address=127.0.0.1" in command
    assert not any("server.port" in word for word in command)


@pytest.mark.parametrize(("host", "shown"), [("0.0.0.0", "localhost"), ("127.0.0.2", "127.0.0.2")])
def test_host_and_port_are_passed_on_with_an_address_a_browser_can_open(monkeypatch, host, shown):
    command = command_for(monkeypatch, "--host", host, "--port", "9000")
    assert f"--server.address={host}" in command
    assert f"--browser.serverAddress={shown}" in command
    assert "--server.port=9000" in command


@pytest.mark.parametrize("port", ["0", "65536", "-1", "http", "80.5"])
def test_a_bad_port_is_refused_in_one_line(capsys, port):
    assert "not a port number" in refusal(capsys, f"--port={port}")


def test_an_empty_host_is_refused(capsys, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("tried to listen"))
    assert "--host is empty" in refusal(capsys, "--host", "")


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1, port {port}" in refusal(capsys, f"--port={port}")


def health_once_up(server, port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        try:
            with direct.open(f"http://127.0.0.1:{port}/_stcore/health", timeout=5) as response:
                return response.read()
        except OSError:
            time.sleep(0.1)
    return None


@pytest.mark.skipif(os.name != "posix", reason="relies on POSIX signals")
def test_the_command_serves_from_another_directory_and_stops_cleanly(tmp_path):
    (tmp_path / "streamlit.py").write_text("raise SystemExit('the wrong streamlit')")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, "-m", "dtree", f"--port={port}"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(APP_DIR), "STREAMLIT_SERVER_HEADLESS": "true"},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            assert health_once_up(server, port) == b"ok"
        finally:
            server.terminate()
        output, _ = server.communicate(timeout=30)
    assert server.returncode == 0
    assert f"http://localhost:{port}" in output
