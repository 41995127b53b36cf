"""From a gain to a score, for criteria that compare features by more than their gain."""

from functools import singledispatch

import numpy as np

from dtree.criteria.base import Criterion
from dtree.criteria.entropy import Entropy
from dtree.criteria.gain_ratio import GainRatio
from dtree.explain.division import Division
from dtree.explain.working.impurities import shares_entropy
from dtree.explain.working.notation import Digits, equals, lines
from dtree.explain.working.steps import Step


@singledispatch
def score_steps(
    criterion: Criterion, division: Division, gain: float, score: float | None
) -> list[Step]:
    """The last step's value is the score. `score` is the learner's, if it scored this split."""
    if not criterion.rescores or score is None:
        return []
    latex = lines(rf"\mathrm{{Score}} &= {Digits.suiting(abs(score))(score)}")
    return [Step(criterion.label, criterion.help, latex, value=score)]


@score_steps.register
def _(criterion: GainRatio, division: Division, gain: float, score: float | None) -> list[Step]:
    sizes = [branch.weight for branch in division.branches]
    text = "The entropy of the branch sizes: high when a split cuts the rows into many pieces."
    if division.has_unknown:
        sizes.append(division.node.weight - division.known.weight)
        text += " The blanks count as one more branch."
    information = float(Entropy().impurity(np.array(sizes)))
    ratio, digits = gain / information if information else 0.0, Digits()
    fine = Digits.suiting(min(abs(gain), information))
    return [
        Step(
            "Split information",
            text,
            lines(r"\mathrm{SplitInfo} &= " + equals(shares_entropy(sizes), digits(information))),
            value=information,
        ),
        Step(
            criterion.label,
            "Dividing by it takes away the advantage of features with many values.",
            lines(
                r"\mathrm{GainRatio} &= \frac{\mathrm{Gain}}{\mathrm{SplitInfo}}"
                rf" = \frac{{{fine(gain)}}}{{{fine(information)}}} = {digits(ratio)}"
            ),
            value=ratio,
        ),
    ]
