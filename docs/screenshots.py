"""Retake the pictures in docs/images from a running app: `python docs/screenshots.py [URL]`."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

IMAGES = Path(__file__).parent / "images"


def main(url: str = "http://localhost:8501") -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(url)
        page.locator('.node[data-path="1"]').click()
        page.get_by_text("Where petal length").wait_for()
        expect(page.locator(".js-plotly-plot")).to_have_count(3, timeout=30_000)
        page.mouse.move(700, 10)
        page.wait_for_timeout(2_000)  # for the charts to repaint
        page.screenshot(path=IMAGES / "explore.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
