"""A grid's own CSV would hand `=1+1` to a spreadsheet as a formula, so it is not offered."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(("page_name", "tab_name"), [("Explore", "Rows"), ("Data", "Edit cells")])
def test_a_grid_keeps_its_search_but_offers_no_csv(page, page_name, tab_name):
    cells = "sum,right\n" + "=1+1,yes\n=2+2,no\n" * 2
    file = {"name": "sums.csv", "mimeType": "text/csv", "buffer": cells.encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_text("4 rows and 2 columns")).to_be_visible()
    page.get_by_role("link", name=page_name, exact=True).click()
    page.get_by_role("tab", name=tab_name, exact=True).click()
    grid = page.get_by_role("tabpanel", name=tab_name).get_by_test_id("stDataFrame")
    expect(grid.get_by_role("gridcell", name="=1+1", include_hidden=True).first).to_be_attached()
    grid.hover()
    expect(grid.get_by_role("button", name="Search")).to_be_visible()
    assert grid.get_by_role("button", name="CSV").count() == 0


def test_the_share_link_keeps_its_copy_button(page):
    page.get_by_test_id("stPopoverButton").filter(has_text="Share").click()
    link = page.get_by_test_id("stPopoverBody").get_by_test_id("stCode")
    link.hover()
    expect(link.get_by_role("button", name="Copy")).to_be_visible()
