"""The catalogue of criteria. A new one is a file in this folder and a line below."""

from dtree.criteria.absolute_error import AbsoluteError
from dtree.criteria.association import Association
from dtree.criteria.base import Criterion
from dtree.criteria.corrected_gain import CorrectedGain
from dtree.criteria.entropy import Entropy
from dtree.criteria.error import MisclassificationError
from dtree.criteria.gain_ratio import GainRatio
from dtree.criteria.gini import Gini
from dtree.criteria.grey_relational import GreyRelational
from dtree.criteria.squared_error import SquaredError
from dtree.table.schema import Task

CRITERIA: dict[str, Criterion] = {
    criterion.name: criterion
    for criterion in (
        Gini(),
        Entropy(),
        GainRatio(),
        MisclassificationError(),
        GreyRelational(),
        Association(),
        CorrectedGain(),
        SquaredError(),
        AbsoluteError(),
    )
}


def criteria_for(task: Task) -> tuple[str, ...]:
    return tuple(name for name, criterion in CRITERIA.items() if criterion.task == task)
