"""A question about categories whose groups have names of their own."""

from dataclasses import dataclass, field

from dtree.table.schema import Schema
from dtree.tree.questions import Categories


@dataclass(frozen=True)
class Concepts(Categories):
    """The branch for Lyon and Paris is labelled "France". Rules still list the categories."""

    names: tuple[str, ...] = field(kw_only=True)

    def answer(self, branch: int, schema: Schema) -> str:
        return self.names[branch]
