"""Groups of ordered categories, such as S < M < L, which hold neighbours only."""

from dataclasses import replace
from itertools import pairwise

from dtree.table.schema import Feature
from dtree.tree.questions import Categories, Question


def over_whole_order(question: Question, column: Feature) -> Question:
    """The question with a branch for each category that its node lacks, as a threshold has.

    Those between two groups are shared between them. The groups must be in ascending order.
    """
    if not (column.ordered and isinstance(question, Categories)):
        return question
    filled = [group for group in question.groups if group]  # blanks may have a branch alone
    starts = [(lower[-1] + upper[0]) // 2 + 1 for lower, upper in pairwise(filled)]
    spans = pairwise([0, *starts, len(column.categories)])
    groups = tuple(tuple(range(*next(spans))) if group else () for group in question.groups)
    return replace(question, groups=groups)
