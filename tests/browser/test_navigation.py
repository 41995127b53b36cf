"""Moving between pages."""

from playwright.sync_api import expect


def test_the_sidebar_shows_the_same_settings_on_every_page(page):
    dataset = page.get_by_role("combobox", name="Dataset")
    dataset.click()
    page.keyboard.press("Control+A")
    page.keyboard.type("moons")
    page.get_by_role("option").first.click()
    expect(page.get_by_text("Two moons.").first).to_be_visible()
    for name in ("Tune", "Data", "Predict", "Grow"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.get_by_text(f"{name}.", exact=True)).to_be_visible()
        expect(dataset).to_have_value("Two moons")
        expect(page.get_by_test_id("stSliderThumbValue").filter(has_text="30%")).to_be_visible()
