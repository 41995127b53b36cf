"""A fitted tree as one SQL CASE expression."""

from dataclasses import dataclass
from typing import Any

from dtree.errors import DataError
from dtree.export.branching import blends, moment, steps
from dtree.export.fields import literal
from dtree.export.kinds.base import require_number
from dtree.export.plain_tree import tree_of
from dtree.learners.estimator import Estimator
from dtree.table.schema import Schema

MAX_NESTING = 14  # SQLite's parser overflows soon after
_BLEND_COMMENT = "/* The model blends all branches for a NULL; this takes the heaviest branch. */"


def export_sql(model: Estimator) -> str:
    """An expression for `SELECT ... FROM table`, where the columns are named as the features."""
    tree = tree_of(model, "SQL")
    classes, lines = tree.schema.classes, ["CASE"]
    if blends(tree):
        lines.append(f"  {_BLEND_COMMENT}")
    if tree.n_nodes == 1:
        lines.append("  WHEN 1 = 1 THEN")
    is_open, just_opened = 1, tree.n_nodes == 1  # the number of CASEs that await their END
    for kind, indent, case in steps(tree, _SQL(tree.schema)):
        if kind == "answer":
            prediction = tree.prediction[case.node.id]
            answer = _value(classes[prediction] if classes else float(prediction))
            if just_opened:
                lines[-1] += f" {answer}"
                just_opened = False
                continue
            text = f"ELSE {answer}"
        else:
            text = f"WHEN {case.test} THEN" if kind == "if" else "ELSE"
        if just_opened:
            lines[-1] += " CASE"
            is_open += 1
        if is_open > MAX_NESTING:
            raise DataError("This tree is too large for one SQL expression. Prune it first.")
        lines += ["  " * level + "END" for level in range(is_open - 1, indent, -1)]
        lines.append("  " * (indent + 1) + text)
        is_open, just_opened = indent + 1, kind != "answer"
    lines += ["  " * level + "END" for level in range(is_open - 1, -1, -1)]
    return "\n".join(lines) + "\n"


def _value(value: Any) -> str:
    value = literal(value)
    if isinstance(value, str):
        # A NUL would end the statement.
        return "'" + value.replace("'", "''").replace("\0", "' || char(0) || '") + "'"
    return str(value).upper() if isinstance(value, bool) else repr(value)


@dataclass
class _SQL:
    schema: Schema
    name: str = "SQL"

    def column(self, feature: int) -> str:
        name = self.schema.names[feature]
        if "\0" in name:
            raise DataError(f"SQL cannot name the column {name!r}: it has a NUL character.")
        return '"' + name.replace('"', '""') + '"'

    def blank(self, feature: int) -> str:
        return f"{self.column(feature)} IS NULL"

    def known(self, feature: int) -> str:
        return f"{self.column(feature)} IS NOT NULL"

    def compare(self, feature: int, sign: str, value: float) -> str:
        is_date = self.schema.features[feature].kind == "date"
        return f"{self.column(feature)} {sign} {_value(str(moment(value)) if is_date else value)}"

    def among(self, feature: int, codes: tuple[int, ...], negate: bool = False) -> str:
        values = [_value(self.schema.features[feature].categories[code]) for code in codes]
        if len(values) == 1:
            return f"{self.column(feature)} {'<>' if negate else '='} {values[0]}"
        return f"{self.column(feature)} {'NOT IN' if negate else 'IN'} ({', '.join(values)})"

    def either(self, tests: list[str]) -> str:
        return " OR ".join(tests)

    def all_of(self, tests: list[str]) -> str:
        return f"({' AND '.join(tests)})"

    def points(self, test: str, amount: int) -> str:
        return f"CASE WHEN {test} THEN {amount} ELSE 0 END"

    def number(self, feature: int) -> str:
        require_number(self.schema, feature, self.name)
        return self.column(feature)
