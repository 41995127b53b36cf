"""Conditions on one column, of which rules and votes are made."""

from collections.abc import Iterable

import numpy as np

from dtree.arrays import Bools, Floats
from dtree.table.schema import Schema
from dtree.tree.conditions import OneOf, Range, merge_conditions, rule_parts

Clause = Range | OneOf


def holds(clause: Clause, X: Floats) -> Bools:
    """For each encoded row. It holds neither for a blank nor for an unseen category."""
    values = X[:, clause.feature]
    if isinstance(clause, Range):
        return (values > clause.low) & (values <= clause.high)
    return values == clause.codes[0] if len(clause.codes) == 1 else np.isin(values, clause.codes)


def all_hold(clauses: Iterable[Clause], X: Floats) -> Bools:
    result = np.ones(len(X), dtype=bool)
    for clause in clauses:
        result &= holds(clause, X)
    return result


def in_words(clauses: Iterable[Clause], schema: Schema) -> list[str]:
    """Two bounds on one number read as one."""
    return rule_parts(merge_conditions(clauses), schema)
