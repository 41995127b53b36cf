from playwright.sync_api import expect


def test_editing_a_contender_moves_the_first_difference(page):
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_text("CART (A) merely stops earlier")).to_be_visible()
    for side in ("left", "right"):
        expect(page.locator(f".st-key-compare_tree_{side}")).to_contain_text("first difference")
    page.get_by_role("button", name="Edit").first.click()
    page.locator(".st-key-compare_1_max_depth").get_by_role("slider").press("Home")
    expect(page.get_by_text("ID3 (B) merely stops earlier")).to_be_visible()
    expect(page.locator(".st-key-compare_right input")).to_have_value("B: ID3 · Max depth: 1")
