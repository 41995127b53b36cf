"""The catalogue of algorithms. A new one is a file in this folder and a line below."""

from dataclasses import dataclass

from dtree.learners.c45 import C45Classifier
from dtree.learners.cart import CARTClassifier, CARTRegressor
from dtree.learners.id3 import ID3Classifier
from dtree.learners.single_tree import TreeEstimator
from dtree.table.schema import Task


@dataclass(frozen=True)
class Algorithm:
    name: str  # stable: it appears in links and on the command line
    label: str
    help: str
    estimators: tuple[type[TreeEstimator], ...]

    def estimator(self, task: Task) -> type[TreeEstimator] | None:
        return next((kind for kind in self.estimators if kind.task == task), None)


ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm(
            "cart",
            "CART",
            "Always two branches. The tree that scikit-learn and rpart grow.",
            (CARTClassifier, CARTRegressor),
        ),
        Algorithm(
            "id3",
            "ID3",
            "A branch per category, chosen by information gain. The textbook's first tree.",
            (ID3Classifier,),
        ),
        Algorithm(
            "c45",
            "C4.5",
            "ID3 with gain ratio and pruning. The tree that Weka's J48 grows.",
            (C45Classifier,),
        ),
    )
}


def algorithms_for(task: Task) -> dict[str, Algorithm]:
    return {name: algorithm for name, algorithm in ALGORITHMS.items() if algorithm.estimator(task)}
