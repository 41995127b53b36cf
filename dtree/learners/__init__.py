"""The catalogue of algorithms. A new one is a file in this folder and a line below."""

from dataclasses import dataclass

from dtree.learners.c45 import C45Classifier
from dtree.learners.c45_rules import C45RulesClassifier
from dtree.learners.cart import CARTClassifier, CARTRegressor
from dtree.learners.chaid import CHAIDClassifier
from dtree.learners.docstrings import document
from dtree.learners.forest import RandomForestClassifier, RandomForestRegressor
from dtree.learners.ible import IBLEClassifier
from dtree.learners.id3 import ID3Classifier
from dtree.learners.incremental import ID4Classifier, ID5RClassifier, ITIClassifier
from dtree.learners.linear.perceptron import PerceptronTreeClassifier
from dtree.learners.linear.rlse import RLSETreeClassifier, RLSETreeRegressor
from dtree.learners.linear.rlse_forest import RLSEForestRegressor
from dtree.learners.mbdt import MBDTClassifier
from dtree.learners.medgen import MedGenClassifier
from dtree.learners.oc1 import OC1Classifier
from dtree.learners.single_tree import TreeEstimator
from dtree.learners.sliq import SLIQClassifier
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
        Algorithm(
            "c45_rules",
            "C4.5 rules",
            "C4.5's leaves, simplified into an ordered list. The first rule that applies decides.",
            (C45RulesClassifier,),
        ),
        Algorithm(
            "chaid",
            "CHAID",
            "Merges like values, and splits only where a chi-square test is significant.",
            (CHAIDClassifier,),
        ),
        Algorithm(
            "sliq",
            "SLIQ",
            "CART's splits from lists sorted once, for tables too large for memory, pruned by MDL.",
            (SLIQClassifier,),
        ),
        Algorithm(
            "medgen",
            "MedGen",
            "Generalises, compresses and filters the table, then grows a small tree by gain.",
            (MedGenClassifier,),
        ),
        Algorithm(
            "ible",
            "IBLE",
            "Each node is a vote of many columns, weighted by channel capacity.",
            (IBLEClassifier,),
        ),
        Algorithm(
            "oc1",
            "OC1",
            "Slanted cuts: each question may weigh several numeric columns together.",
            (OC1Classifier,),
        ),
        Algorithm(
            "mbdt",
            "MBDT",
            "Rows go to the nearest class mean, and classes that get confused share a branch.",
            (MBDTClassifier,),
        ),
        Algorithm(
            "perceptron",
            "Perceptron tree",
            "A linear threshold unit at each leaf. It splits only where one line is not enough.",
            (PerceptronTreeClassifier,),
        ),
        Algorithm(
            "id4",
            "ID4",
            "Learns row by row from counts alone, "
            "and discards branches when a better feature appears.",
            (ID4Classifier,),
        ),
        Algorithm(
            "id5r",
            "ID5R",
            "Learns row by row, and restructures so as to keep ID3's tree. Categories only.",
            (ID5RClassifier,),
        ),
        Algorithm(
            "iti",
            "ITI",
            "Learns row by row with two-way tests and gain ratio, on numbers and categories.",
            (ITIClassifier,),
        ),
        Algorithm(
            "forest",
            "Random forest",
            "Many trees on resampled rows vote. With all features per split, it is bagging.",
            (RandomForestClassifier, RandomForestRegressor),
        ),
        Algorithm(
            "rlse",
            "Linear leaves (RLSE)",
            "CART with a least-squares line in each leaf, which new rows can update.",
            (RLSETreeClassifier, RLSETreeRegressor),
        ),
        Algorithm(
            "rlse_forest",
            "Forest of linear leaves",
            "The mean of many trees with least-squares leaves, each on resampled rows.",
            (RLSEForestRegressor,),
        ),
    )
}

for _algorithm in ALGORITHMS.values():
    for _kind in _algorithm.estimators:
        document(_kind)


def algorithms_for(task: Task) -> dict[str, Algorithm]:
    return {name: algorithm for name, algorithm in ALGORITHMS.items() if algorithm.estimator(task)}
