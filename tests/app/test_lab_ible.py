"""The IBLE lab."""


def test_duplicating_leaves_the_thresholds(visitor):
    visitor.app.switch_page("pages/labs.py")
    visitor.open("lab", "ible")
    assert "Sn = 67" in visitor.text and "Sp = 367" in visitor.set(ible_copies=7).text
    assert "Sp = 756" in visitor.set(ible_variant="ible_r").text
    assert "The first vote" in visitor.set(lab_data=True).text
