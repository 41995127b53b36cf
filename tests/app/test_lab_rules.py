"""The rule list lab."""


def test_it_lists_kept_and_discarded_rules(visitor):
    visitor.app.switch_page("pages/labs.py")
    visitor.open("lab", "rules")
    assert " kept" in visitor.text and " discarded" in visitor.text
    assert " kept" in visitor.set(lab_data=True, rules_confidence=0.1).text
