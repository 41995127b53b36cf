from playwright.sync_api import expect


def test_editing_a_contender_moves_the_first_difference(tab):
    tab.goto("/compare")
    expect(tab.get_by_text("CART (A) merely stops earlier")).to_be_visible()
    for side in ("left", "right"):
        expect(tab.locator(f".st-key-compare_tree_{side}")).to_contain_text("first difference")
    tab.get_by_role("button", name="Edit").first.click()
    tab.locator(".st-key-compare_1_max_depth").get_by_role("slider").press("Home")
    expect(tab.get_by_text("ID3 (B) merely stops earlier")).to_be_visible()
    expect(tab.locator(".st-key-compare_right input")).to_have_value("B: ID3 · Max depth: 1")
