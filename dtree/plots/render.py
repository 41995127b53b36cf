"""The tree picture: as much of a tree as can be read in the room there is."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from weakref import WeakKeyDictionary

from dtree.plots.cards import SMALL_FONT, card
from dtree.plots.fold import NODE_LIMIT, open_stub, unfold_all, unfolding
from dtree.plots.layout import CARD_HEIGHT, GAP, MARGIN, MIN_PITCH, Layout, lay_out
from dtree.plots.svg import Colours, Key, draw
from dtree.tree.tree import Node, Tree

MIN_SCALE = 12.05 / SMALL_FONT  # the smallest text is then 12 px
MAX_SCALE = 1.8
_STUB_ROOM = 125
_DIGESTS: WeakKeyDictionary[Tree, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class Picture:
    svg: str
    width: float  # of the tree, without the legend
    height: float
    legend: list[Key]
    n_shown: int
    abridged: bool  # whether more room would show more


def picture(
    tree: Tree,
    width: float,
    height: float,
    opened: Sequence[Sequence[int]] = (),
    everything: bool = False,
) -> Picture:
    """The tree folded to fit this many pixels, and then the stubs at the `opened` paths opened.

    `everything` unfolds it up to NODE_LIMIT nodes, whether they fit or not.
    """
    if everything:
        shown, brief = unfold_all(tree), True
    else:
        shown, brief = _fold_to_fit(tree, width, height)
    for path in opened:
        shown = open_stub(tree.follow(path), shown)
    layout = lay_out(tree, shown, brief)
    scale = min(layout.scale(width, height), MAX_SCALE)
    pitch = layout.pitch(height / (scale if everything else max(scale, MIN_SCALE)))
    svg, legend = draw(layout, pitch), Colours(tree).legend()
    return Picture(svg, layout.width, layout.height(pitch), legend, len(shown), brief)


def tree_svg(tree: Tree) -> str:
    """The tree as a notebook shows it."""
    return picture(tree, 1000, 640).svg


def digest(tree: Tree) -> str:
    """Equal for trees that look the same. Worked out once for each Tree."""
    if tree not in _DIGESTS:
        splits = tree.splits
        questions = [question for question in splits.other if question is not None]
        content = sha256(repr((tree.schema, tree.criterion, questions)).encode())
        shape = [splits.n_branches, splits.feature, splits.threshold, splits.blank]
        for array in [*shape, *tree.stats.arrays()]:
            content.update(array.tobytes())
        _DIGESTS[tree] = content.hexdigest()
    return _DIGESTS[tree]


def _fold_to_fit(tree: Tree, width: float, height: float) -> tuple[set[int], bool]:
    """The nodes to show, and whether their cards must be brief."""

    def fits(layout: Layout) -> bool:
        return layout.scale(width, height) >= MIN_SCALE

    room = _Room(width / MIN_SCALE, height / MIN_SCALE)
    families = unfolding(tree[0], NODE_LIMIT - 1, room.admit)

    def first(count: int) -> set[int]:
        return {0}.union(*families[:count])

    shown = first(len(families))
    if len(shown) == tree.n_nodes and fits(lay_out(tree, shown, brief=False)):
        return shown, False
    if fits(lay_out(tree, shown, brief=True)):
        return shown, True
    # The root's branches are always shown: a lone root says too little.
    too_many = bisect_left(
        range(len(families)), True, key=lambda n: not fits(lay_out(tree, first(n), brief=True))
    )
    return first(max(too_many - 1, 1)), True


class _Room:
    """A quick, hopeful estimate of what fits, so that Graphviz need only check a few choices."""

    def __init__(self, width: float, height: float) -> None:
        self.width = width - 2 * MARGIN + GAP
        self.deepest = max((height - CARD_HEIGHT - 2 * MARGIN) // MIN_PITCH, 1)
        self.used: dict[int, float] = defaultdict(float)

    def admit(self, family: list[Node]) -> list[Node]:
        depth, admitted, needed = family[0].depth, [], 0.0
        if depth > self.deepest:
            return []
        free = self.width - self.used[depth]
        for node in family:
            box = card(node, brief=True)
            needed += max(box.width, box.answer_width) + GAP
            if needed > free:
                break
            if needed + _STUB_ROOM <= free:
                admitted, kept = [*admitted, node], needed + _STUB_ROOM
        else:
            admitted, kept = family, needed
        if len(admitted) < 2:
            return family[:2] if depth == 1 else []
        self.used[depth] += kept
        return admitted
