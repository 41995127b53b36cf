"""The switches over the tree on the home page, which opens on Iris."""

from playwright.sync_api import expect

from tests.browser.test_viewer import OVERFLOWING, SMALLEST_TEXT, node


def switch(page, name):
    page.locator(".st-key-tree_detail, .st-key-tree_rows").get_by_text(name, exact=True).click()


def test_detailed_test_rows_are_readable_downloadable_and_outlast_a_page_switch(page):
    switch(page, "Detailed")
    expect(page.locator(".node .chart")).to_have_count(4)
    switch(page, "Test rows")
    expect(node(page, "0")).to_contain_text("15/15 right")
    assert page.locator(".stage").evaluate(SMALLEST_TEXT) >= 12
    assert page.locator(".node").evaluate_all(OVERFLOWING) == 0
    with page.expect_download() as started:
        page.get_by_label("Download as SVG").click()
    svg = started.value.path().read_text("utf-8")
    assert 'class="chart"' in svg and "15/15 right" in svg

    page.get_by_role("link", name="Data").first.click()
    expect(page.locator(".st-key-tree_rows")).to_have_count(0)
    page.get_by_role("link", name="Explore").first.click()
    expect(node(page, "0")).to_contain_text("15/15 right")
    node(page, "1").locator(".chart rect").first.click()
    expect(node(page, "1")).to_have_attribute("aria-pressed", "true")


def test_two_fingers_zoom(page):
    root = node(page, "").locator(".card").bounding_box()
    touch = page.context.new_cdp_session(page)
    x, y = root["x"], root["y"] + 100
    for kind, gap in [("touchStart", 30), ("touchMove", 45), ("touchMove", 60)]:
        fingers = [{"x": x - gap, "y": y}, {"x": x + gap, "y": y}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert node(page, "").locator(".card").bounding_box()["width"] > 1.8 * root["width"]
