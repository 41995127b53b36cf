"""Decision trees that explain themselves."""

from dtree.errors import DataError
from dtree.explain.node import explain_node
from dtree.explain.ranking import rank_features
from dtree.learners.c45 import C45Classifier
from dtree.learners.cart import CARTClassifier, CARTRegressor
from dtree.learners.id3 import ID3Classifier
from dtree.table.datasets import load_dataset
from dtree.table.read import read_table

__all__ = [
    "C45Classifier",
    "CARTClassifier",
    "CARTRegressor",
    "DataError",
    "ID3Classifier",
    "explain_node",
    "load_dataset",
    "rank_features",
    "read_table",
]
