"""The rule list lab."""


def test_it_lists_kept_and_discarded_rules(visit):
    visitor = visit("pages/labs.py").set(lab="rules")
    assert " kept" in visitor.text and " discarded" in visitor.text
    assert " kept" in visitor.set(lab_data=True, rules_confidence=0.1).text
