"""Run the Dockerfile's steps in a minimal Debian root, for want of Docker, and use the app there.

Needs root, debootstrap, Chromium and requirements-dev.txt. Debian's own Python stands in for the
base image's, and the app listens on this machine only.
"""

import argparse
import json
import re
import shutil
import ssl
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

SUITE = "trixie"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
TABLE = "纹理,好瓜\n" + "清晰,是\n模糊,否\n" * 3


class Image:
    """A root folder, and what the Dockerfile's steps so far have set."""

    def __init__(self, root: Path, project: Path, port: int) -> None:
        self.root, self.project, self.port = root, project, port
        self.user, self.folder = "0", "/"
        self.variables = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", f"PIP_CERT={CERTIFICATES}"]
        self.commands: dict[str, list[str]] = {}

    def inside(self, *command: str) -> list[str]:
        chroot = ["chroot", f"--userspec={self.user}:{self.user}", str(self.root)]
        return [*chroot, "env", "-i", "-C", self.folder, *self.variables, *command]

    def run(self, *command: str) -> None:
        subprocess.run(self.inside(*command), check=True)

    def follow(self, instruction: str, rest: str) -> None:
        match instruction:
            case "FROM":
                self.bootstrap(re.findall(r"python:([\d.]+)-slim", rest)[0])
            case "RUN":
                self.run("sh", "-c", rest)
            case "COPY":
                self.copy(*rest.split())
            case "USER":
                self.user = rest
            case "WORKDIR":
                self.folder = rest
            case "ENV":
                self.variables.append(rest)
            case "CMD" | "HEALTHCHECK":
                words = rest[rest.index("[") :].replace("0.0.0.0", "127.0.0.1")
                self.commands[instruction] = json.loads(words.replace("8501", str(self.port)))
            case "EXPOSE":
                pass
            case _:
                raise SystemExit(f"This check cannot follow {instruction}.")

    def bootstrap(self, version: str) -> None:
        options = ["--variant=minbase", f"--include=python{version}-venv"]
        subprocess.run(["debootstrap", *options, SUITE, self.root], check=True)
        # It reaches the network as this machine does.
        shutil.copy("/etc/hosts", self.root / "etc")
        shutil.copy(ssl.get_default_verify_paths().cafile, self.root / CERTIFICATES[1:])
        self.run(f"python{version}", "-m", "venv", "/usr/local")

    def copy(self, source: str, target: str) -> None:
        let_in = re.findall(r"^!(.+)", (self.project / ".dockerignore").read_text(), re.MULTILINE)
        for name in let_in if source == "." else [source]:
            original, copy = self.project / name, self.root / target.lstrip("/") / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if original.is_dir() else shutil.copy)(original, copy)


def steps(dockerfile: Path) -> list[list[str]]:
    lines = dockerfile.read_text().replace("\\\n", "").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]


def check_app(image: Image, pictures: Path) -> None:
    with subprocess.Popen(image.inside(*image.commands["CMD"])) as server:
        try:
            health, deadline = image.inside(*image.commands["HEALTHCHECK"]), time.monotonic() + 120
            while subprocess.run(health, capture_output=True).returncode:
                assert server.poll() is None, "The app stopped."
                assert time.monotonic() < deadline, "The health check never passed."
                time.sleep(1)
            assert Path(f"/proc/{server.pid}").stat().st_uid != 0, "The app runs as root."
            upload_and_see_tree(image.port, pictures / "app.png")
        finally:
            server.terminate()


def upload_and_see_tree(port: int, screenshot: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(f"http://127.0.0.1:{port}")
        page.locator("svg .node").first.wait_for()
        file = {"name": "melons.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
        page.locator("input[type=file]").first.set_input_files(file)
        page.locator("svg .node", has_text="纹理").first.wait_for()
        page.screenshot(path=screenshot)


def check_picture_files(image: Image, pictures: Path) -> None:
    home = image.root / image.folder.lstrip("/")
    (home / "melons.csv").write_text(TABLE, "utf-8")
    for name in ("tree.png", "tree.pdf"):
        image.run("dtree", "fit", "melons.csv", "--output", name)
        shutil.copy(home / name, pictures)
    assert b"CJK" in (home / "tree.pdf").read_bytes(), "No Chinese font was used."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, help="a folder for the pictures that it draws")
    parser.add_argument("--project", type=Path, default=Path(__file__).parents[1])
    parser.add_argument("--port", type=int, default=8501)
    arguments = parser.parse_args()
    arguments.pictures.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        image = Image(Path(folder, "root"), arguments.project, arguments.port)
        for instruction, rest in steps(arguments.project / "Dockerfile"):
            print(f"==> {instruction} {rest}", flush=True)
            image.follow(instruction, rest)
        check_app(image, arguments.pictures)
        check_picture_files(image, arguments.pictures)
    print(f"The app is healthy and draws trees. Its pictures are in {arguments.pictures}.")


if __name__ == "__main__":
    main()
