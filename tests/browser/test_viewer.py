"""The tree viewer on the home page, which opens on Iris."""

from xml.etree import ElementTree

from playwright.sync_api import expect

SMALLEST_TEXT = """stage => Math.min(...[...stage.querySelectorAll(".node text, .stub text")].map(
    text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""
OVERFLOWING = """nodes => nodes.filter(node => [...node.querySelectorAll("text:not(.answer)")].some(
    text => text.getBBox().width > node.querySelector(".card").getBBox().width)).length"""


def node(page, path):
    return page.locator(f'.node[data-path="{path}"]')


def test_text_is_readable_and_inside_its_boxes(page):
    expect(node(page, "0")).to_contain_text("setosa")
    assert page.locator(".stage").evaluate(SMALLEST_TEXT) >= 12
    assert page.locator(".node").evaluate_all(OVERFLOWING) == 0


def test_keys_select_a_node_and_light_its_path(page):
    node(page, "").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(node(page, "1.0")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".edge.lit")).to_have_count(2)
    expect(page.locator(".tip")).to_contain_text("of the training data")


def test_zoom_and_fit(page):
    root = node(page, "").locator(".card")
    opening = root.bounding_box()["width"]
    page.get_by_role("button", name="Zoom in", exact=True).first.click()
    assert root.bounding_box()["width"] > 1.2 * opening
    page.get_by_role("button", name="Fit", exact=True).click()
    assert abs(root.bounding_box()["width"] - opening) < 1


def test_downloads(page):
    def download(kind):
        with page.expect_download() as started:
            page.get_by_label(f"Download as {kind}").click()
        return started.value.path().read_bytes()

    assert "setosa" in "".join(ElementTree.fromstring(download("SVG")).itertext())
    assert download("PNG").startswith(b"\x89PNG")
