"""The condition of a question that is not about one column's range or categories."""

from dataclasses import dataclass

from dtree.table.schema import Schema
from dtree.tree.conditions import Condition
from dtree.tree.questions import Question


@dataclass(frozen=True)
class Worded(Condition):
    """The question's title, then the branch's answer."""

    question: Question
    branch: int

    def describe(self, schema: Schema) -> str:
        return f"{self.question.title(schema)} {self.question.answer(self.branch, schema)}"
