"""Trees that learn from one row at a time: ID4, ID5R and ITI."""

from dtree.learners.incremental.base import IncrementalClassifier
from dtree.learners.incremental.id4 import ID4Classifier
from dtree.learners.incremental.id5r import ID5RClassifier
from dtree.learners.incremental.iti import ITIClassifier

__all__ = ["ID4Classifier", "ID5RClassifier", "ITIClassifier", "IncrementalClassifier"]
