"""The errors dtree raises on purpose."""


class DataError(ValueError):
    """A table, file or model cannot be used. The message names the cause and the place."""


class NotFittedError(ValueError, AttributeError):
    """A model was asked for a result before `fit`."""
