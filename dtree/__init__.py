"""Decision trees that explain themselves."""

from dtree.errors import DataError
from dtree.explain.node import explain_node
from dtree.explain.ranking import rank_features
from dtree.export.picture import export_graphviz
from dtree.export.python import export_python
from dtree.export.saved import load, save
from dtree.export.sql import export_sql
from dtree.export.text import export_dict, export_text
from dtree.learners.c45 import C45Classifier
from dtree.learners.cart import CARTClassifier, CARTRegressor
from dtree.learners.id3 import ID3Classifier
from dtree.learners.single_tree import TreeEstimator
from dtree.plots.render import tree_svg
from dtree.table.datasets import load_dataset
from dtree.table.read import read_table

__all__ = [
    "C45Classifier",
    "CARTClassifier",
    "CARTRegressor",
    "DataError",
    "ID3Classifier",
    "explain_node",
    "export_dict",
    "export_graphviz",
    "export_python",
    "export_sql",
    "export_text",
    "load",
    "load_dataset",
    "rank_features",
    "read_table",
    "save",
]

TreeEstimator.draw = tree_svg
