"""Retake the pictures in docs/images from a running app: `python docs/screenshots.py [URL]`."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

IMAGES = Path(__file__).parent / "images"
LINKS = {
    "explore": "/?node=1",
    "lesson": "/?lesson=entropy",
    "data": "/data?data=penguins",
    "grow": "/grow?data=weather&algo=id3&mode=hand",
    "tune": "/tune?data=moons",
    "predict": "/predict?data=penguins",
    "compare": "/compare?data=penguins",
}


def main(url: str = "http://localhost:8501") -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900}, color_scheme="light")
        for name, link in LINKS.items():
            page.goto(url.rstrip("/") + link)
            _settle(page)
            if name == "grow":
                page.get_by_role("button", name="Make this split").click()
                _settle(page)
            page.screenshot(path=IMAGES / f"{name}.png")


def _settle(page: Page) -> None:
    page.locator(".js-plotly-plot").first.wait_for(timeout=60_000)
    expect(page.get_by_test_id("stApp")).to_have_attribute(
        "data-test-script-state", "notRunning", timeout=60_000
    )
    page.mouse.move(1000, 5)
    page.wait_for_timeout(2_000)  # for the charts to repaint


if __name__ == "__main__":
    main(*sys.argv[1:])
