"""scikit-learn's conventions for parameters and predictions, without importing it."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

import numpy as np

from dtree.arrays import Array, Floats, first_greatest
from dtree.errors import NotFittedError
from dtree.grow.grower import Progress
from dtree.learners.knobs import KNOBS, Knob
from dtree.table.encode import encode_features
from dtree.table.examples import Examples
from dtree.table.schema import Schema, Task, label
from dtree.table.scores import score_of


def fixed(value: Any) -> Any:
    """The value of an inherited parameter that a learner does not offer."""
    return field(default=value, init=False)


@dataclass(kw_only=True, eq=False, repr=False)
class Estimator(ABC):
    """Subclasses are dataclasses: their fields are their parameters, and `knobs` describes them."""

    task: ClassVar[Task]
    own_knobs: ClassVar[tuple[Knob, ...]] = ()  # for parameters that KNOBS does not describe

    categorical_features: Any = field(
        default=None,
        metadata={"help": "More columns to treat as categories: names, positions or a mask."},
    )

    @abstractmethod
    def fit_examples(self, data: Examples, progress: Progress | None = None) -> Self:
        """`fit`, for rows that are already encoded."""

    @abstractmethod
    def outputs(self, X: Floats) -> Floats:
        """For encoded rows: probabilities ordered as `schema.classes`, or (rows, 1) values."""

    def predictions(self, X: Floats) -> Array:
        """For encoded rows: class positions, or values."""
        outputs = self.outputs(X)
        return first_greatest(outputs) if self.task == "classification" else outputs[:, 0]

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a DataFrame or array. Text columns and blanks need no preparation."""
        self.check_params()
        data = Examples.learn(X, y, self.task, sample_weight, self.categorical_features)
        return self.fit_examples(data)

    def predict(self, X: Any) -> Array:
        predictions = self.predictions(self._encode(X))
        return self._declared.take(predictions) if self.task == "classification" else predictions

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, or R² for regression."""
        data = Examples.encode(self.schema, X, y, sample_weight, type(self).__name__)
        return score_of(data, self.predictions(data.X))

    @property
    def schema(self) -> Schema:
        if not self.__sklearn_is_fitted__():
            # Code that uses scikit-learn catches its error, which has the same bases as ours.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error(f"This {type(self).__name__} is not fitted yet: call fit first.")
        return self.schema_

    def _set_schema(self, schema: Schema, absent_classes: Collection[int] = ()) -> None:
        self.schema_ = schema
        self.n_features_in_ = len(schema.features)
        vars(self).pop("feature_names_in_", None)
        if schema.named:
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        if schema.classes:
            is_text = any(isinstance(value, str) for value in schema.classes)
            self._declared: Array = np.array(schema.classes, dtype=object if is_text else None)
            # scikit-learn's metrics take the columns of predict_proba for np.unique(y).
            all_numbers = all(isinstance(value, int | float) for value in schema.classes)
            keys = schema.classes if all_numbers else [*map(label, schema.classes)]
            present = set(range(len(keys))).difference(absent_classes)
            self._class_positions = sorted(present, key=keys.__getitem__)
            self.classes_: Array = self._declared.take(self._class_positions)

    def _encode(self, X: Any) -> Floats:
        return encode_features(self.schema, X, reader=type(self).__name__)

    @classmethod
    def knobs(cls) -> dict[str, Knob]:
        """The parameters that can be turned, the most used first."""
        names = {field.name for field in fields(cls) if field.init}
        described = [*cls.own_knobs, *KNOBS.values()]
        return {knob.name: knob for knob in described if knob.name in names}

    def active_knobs(self) -> dict[str, Knob]:
        """The knobs that matter under the current settings."""
        return self.knobs()

    def check_params(self) -> None:
        for name, knob in self.knobs().items():
            knob.check(getattr(self, name))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.init}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        if unknown := [name for name in params if name not in known]:
            raise ValueError(
                f"{type(self).__name__} has no parameter {unknown[0]!r}. "
                f"It has: {', '.join(known)}."
            )
        vars(self).update(params)
        return self

    def with_params(self, **params: Any) -> Self:
        """An unfitted copy with some parameters changed."""
        return type(self)(**self.get_params()).set_params(**params)

    def changed_params(self) -> dict[str, Any]:
        defaults = {field.name: repr(field.default) for field in fields(self)}
        return {k: value for k, value in self.get_params().items() if repr(value) != defaults[k]}

    def __repr__(self) -> str:
        changed = ", ".join(f"{name}={value!r}" for name, value in self.changed_params().items())
        return f"{type(self).__name__}({changed})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "schema_")

    def get_metadata_routing(self) -> Any:
        """For scikit-learn's metadata routing: weights that are passed are always wanted."""
        request = sys.modules["sklearn.utils.metadata_routing"].MetadataRequest(owner=self)
        for method in (request.fit, request.partial_fit, request.score):
            method.add_request(param="sample_weight", alias=True)
        return request

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is there to be found.
        utils = sys.modules["sklearn.utils"]
        classifies = self.task == "classification"
        return utils.Tags(
            estimator_type="classifier" if classifies else "regressor",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags() if classifies else None,
            regressor_tags=None if classifies else utils.RegressorTags(),
            input_tags=utils.InputTags(allow_nan=True, string=True),
        )


class Classifier(Estimator):
    task = "classification"

    def predict_proba(self, X: Any) -> Floats:
        """(rows, classes), in the order of `classes_`: sorted, and only those of training."""
        return self.outputs(self._encode(X)).take(self._class_positions, axis=1)


class Regressor(Estimator):
    task = "regression"
