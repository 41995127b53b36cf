"""How close predictions are to the target. Rows count by their weights."""

import numpy as np

from dtree.arrays import Array
from dtree.table.examples import Examples


def accuracy(data: Examples, predicted: Array) -> float:
    return float(np.average(data.y == predicted, weights=data.weights))


def rmse(data: Examples, predicted: Array) -> float:
    return float(np.sqrt(np.average(np.square(data.y - predicted), weights=data.weights)))


def r_squared(data: Examples, predicted: Array) -> float:
    """The share of the variance explained. A constant target gives 1 if hit exactly, else 0."""
    error = rmse(data, predicted)
    spread = rmse(data, data.y[0] + np.average(data.y - data.y[0], weights=data.weights))
    return 1 - (error / spread) ** 2 if spread else float(error == 0)


def score_of(data: Examples, predicted: Array) -> float:
    """Accuracy, or R² for regression."""
    return (accuracy if data.schema.classes else r_squared)(data, predicted)
