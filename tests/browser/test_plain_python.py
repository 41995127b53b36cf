from playwright.sync_api import expect


def test_the_python_unfolds_and_stays_open_at_the_next_node(page):
    code = page.locator(".st-key-python_open").get_by_test_id("stCode")
    page.get_by_text("The same arithmetic in Python").click()
    expect(code).to_contain_text("def gini(")
    expect(code).to_contain_text("gain(rows, branches, target, gini)  # 0.333")
    page.locator('.node[data-path="1"]').click()
    expect(page.locator(".st-key-working_steps")).to_contain_text("S is the 70 rows here")
    expect(code).not_to_contain_text("# 0.333")
    expect(code).to_be_visible()
