"""Draws a laid-out tree. Attributes give the light look; classes let a page restyle it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dtree.plots.cards import SMALL_FONT, THIN_SPACE, TITLE_FONT, Card, details, text_width
from dtree.plots.layout import ANSWER_HEIGHT, CARD_HEIGHT, MARGIN, STUB_HEIGHT, Layout, Stub
from dtree.plots.palette import NEUTRAL, VALUE_SCALE, class_colour, class_glyph
from dtree.plots.text import escape_xml, format_number, shorten
from dtree.tree.tree import Node, Tree

_FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"
_GLYPH_FONT = "'DejaVu Sans', 'Segoe UI Symbol', 'Apple Symbols', sans-serif"
_INK, _PAPER = "#14181f", "#ffffff"
_BAR_HEIGHT, _BAR_INSET = 5, 6
_THINNEST, _THICKEST = 1.8, 11
_LEGEND_LINE, _LEGEND_CHARS = 20, 30


@dataclass(frozen=True)
class Key:
    """One entry of the legend."""

    glyph: str
    colour: str
    text: str


class Colours:
    """A node's colour: its class's, or its value's place in the range of all nodes' values."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.low, self.high = float(tree.prediction.min()), float(tree.prediction.max())

    def position(self, node: Node) -> float:
        span = self.high - self.low
        return (self.tree.prediction[node.id] - self.low) / span if span else 0.5

    def of(self, node: Node) -> str:
        if self.tree.schema.classes:
            return class_colour(self.tree.prediction[node.id])
        return _value_colour(self.position(node))

    def legend(self) -> list[Key]:
        if names := self.tree.schema.class_labels:
            return [
                Key(class_glyph(c), class_colour(c), shorten(name, _LEGEND_CHARS))
                for c, name in enumerate(names)
            ]
        steps = np.linspace(0, 1, len(VALUE_SCALE)) if self.high > self.low else [0.5]
        return [
            Key("■", _value_colour(step), format_number(self.low + step * (self.high - self.low)))
            for step in steps
        ]


def _value_colour(position: float) -> str:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in VALUE_SCALE])
    places = np.linspace(0, 1, len(stops))
    return "#" + bytes(round(np.interp(position, places, channel)) for channel in stops.T).hex()


def edge_width(node: Node) -> float:
    return _THINNEST + (_THICKEST - _THINNEST) * node.weight / node.tree[0].weight


def draw(
    layout: Layout,
    pitch: float,
    ghosted: Sequence[tuple[int, ...]],
    marks: Mapping[tuple[int, ...], str],
) -> str:
    """A whole SVG file, with the legend under the tree."""
    tree, colours = layout.tree, Colours(layout.tree)
    edges, boxes = [], []

    def top(depth: int) -> float:
        return MARGIN + depth * pitch

    def edge(parent: Node, box: int, clearance: float) -> str:
        x0, y0 = layout.x[parent.id], top(parent.depth) + CARD_HEIGHT - 4
        x1, y1 = layout.x[box], top(parent.depth + 1) - clearance
        # Ends that lean, because a thick line cannot turn upright in so little height.
        lean, bend = (x1 - x0) * 0.12, (y0 + y1) / 2 + 2
        controls = f"{x0 + lean:.1f} {bend:.1f} {x1 - lean:.1f} {bend - 2:.1f}"
        return f"M{x0:.1f} {y0:.1f}C{controls} {x1:.1f} {y1:.1f}"

    for node_id, card in layout.cards.items():
        node = tree[node_id]
        if node.parent:
            colour = colours.of(node) if tree.schema.classes else NEUTRAL
            width = edge_width(node)
            curve = edge(node.parent, node_id, ANSWER_HEIGHT + width / 2 - 1)
            edges.append(
                f'<path class="edge" data-path="{_path(node)}" stroke="{colour}" '
                f'stroke-width="{width:.1f}" d="{curve}"/>'
            )
        boxes.append(_node(node, card, colours, layout.x[node_id], top(node.depth)))
        if any(node.path[:-1][: len(path)] == path for path in ghosted) and node.id:
            for parts in (edges, boxes):
                parts[-1] = f'<g opacity="0.4" stroke-dasharray="5 4">{parts[-1]}</g>'
        if mark := marks.get(node.path):
            place = f'x="{layout.x[node_id]:.1f}" y="{top(node.depth) + CARD_HEIGHT + 12:.1f}"'
            boxes.append(f'<text class="badge" {place}>{escape_xml(mark)}</text>')
    for node_id, stub in layout.stubs.items():
        x, y = layout.x[node_id], top(stub.node.depth) + CARD_HEIGHT + 3
        if stub.beside:
            x, y = layout.x[~node_id], top(stub.node.depth + 1)
            curve = edge(stub.node, ~node_id, 0)
            edges.append(f'<path stroke="{NEUTRAL}" stroke-width="2" d="{curve}"/>')
        boxes.append(_stub(stub, x, y))
    legend, width, height = _legend(colours, layout.width, layout.height(pitch))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="{_FONT}" font-size="{SMALL_FONT}" '
        f'fill="{_INK}"><rect class="paper" width="100%" height="100%" fill="{_PAPER}"/>'
        f'<g fill="none" stroke-opacity="0.8" stroke-linecap="round">{"".join(edges)}</g>'
        f'<g text-anchor="middle">{"".join(boxes)}</g>{legend}</svg>'
    )


def _path(node: Node) -> str:
    return ".".join(map(str, node.path))


def _glyph(glyph: str, colour: str) -> str:
    return f'<tspan fill="{colour}" font-family="{_GLYPH_FONT}">{glyph}</tspan>'


def _rect(kind: str, width: float, y: float, height: float, style: str) -> str:
    """A rectangle centred on x = 0."""
    place = f'x="{-width / 2:.1f}" y="{y}" width="{width:.1f}" height="{height}"'
    return f'<rect class="{kind}" {place} {style}/>'


def _node(node: Node, card: Card, colours: Colours, x: float, y: float) -> str:
    """A leaf is filled with its colour; a question stays plain."""
    colour = colours.of(node)
    outline = colour if node.is_leaf and node.tree.schema.classes else NEUTRAL
    tint = f'fill="{colour}" fill-opacity="0.24"' if node.is_leaf else 'fill="none"'
    frame = f'rx="7" {tint} stroke="{outline}" stroke-width="{1.8 if node.is_leaf else 1.2}"'
    mix = "".join(
        f"{_glyph(class_glyph(c), class_colour(c))}{THIN_SPACE}{escape_xml(text)}"
        for c, text in card.mix
    )
    answer = f'<text class="answer" y="-4" font-weight="bold">{escape_xml(card.answer)}</text>'
    tooltip = "\n".join(map(escape_xml, details(node)))
    return (
        f'<g class="node{" leaf" * node.is_leaf}" data-path="{_path(node)}" '
        f'transform="translate({x:.1f} {y:.1f})"><title>{tooltip}</title>{answer * bool(node.id)}'
        + _rect("card", card.width, 0, CARD_HEIGHT, f'rx="7" fill="{_PAPER}"')
        + _rect("frame", card.width, 0, CARD_HEIGHT, frame)
        + f'<text class="title" y="16" font-size="{TITLE_FONT}" font-weight="bold">'
        f'{escape_xml(card.title)}</text><text y="30.5">{mix}{card.size}</text>'
        f"{_bar(node, colours, card.width - 2 * _BAR_INSET)}</g>"
    )


def _bar(node: Node, colours: Colours, width: float) -> str:
    """The classes' shares, or for regression a gauge from the lowest value to the highest."""
    if node.tree.schema.classes:
        present = np.flatnonzero(node.counts)
        parts = [(node.counts[c] / node.weight, class_colour(int(c))) for c in present]
    else:
        filled = 0.04 + 0.96 * colours.position(node)
        parts = [(filled, colours.of(node)), (1 - filled, "none")]
    # The palest values would vanish without an outline.
    outline = "" if node.tree.schema.classes else f' stroke="{NEUTRAL}" stroke-width="0.7"'
    x, y, pieces = -width / 2, CARD_HEIGHT - _BAR_HEIGHT - 3, []
    for share, colour in parts:
        pieces.append(
            f'<rect x="{x:.1f}" y="{y}" width="{share * width:.1f}" height="{_BAR_HEIGHT}" '
            f'rx="1.5" fill="{colour}"{outline}/>'
        )
        x += share * width
    return "".join(pieces)


def _stub(stub: Stub, x: float, y: float) -> str:
    style = f'rx="9" fill="#f1f4f8" stroke="{NEUTRAL}" stroke-dasharray="3 2"'
    return (
        f'<g class="stub" data-path="{_path(stub.node)}" transform="translate({x:.1f} {y:.1f})">'
        f"{_rect('pill', stub.width, 0, STUB_HEIGHT - 3, style)}"
        f'<text y="13.5">{stub.text}</text></g>'
    )


def _legend(colours: Colours, width: float, top: float) -> tuple[str, float, float]:
    """The legend, wrapped under the tree, and the width and height of the two together."""
    heading = Key("", _INK, shorten(colours.tree.schema.target, _LEGEND_CHARS) + ":")
    x, y, entries = float(MARGIN), top + _LEGEND_LINE, []
    for key in [heading, *colours.legend()]:
        room = text_width(f"{key.glyph} {key.text}", SMALL_FONT) + 12
        if x > MARGIN and x + room > width:
            x, y = MARGIN, y + _LEGEND_LINE
        text = f"{_glyph(key.glyph, key.colour)} {escape_xml(key.text)}"
        entries.append(f'<text x="{x:.1f}" y="{y:.1f}">{text}</text>')
        x += room
        width = max(width, x)
    return f'<g class="legend">{"".join(entries)}</g>', width, y + 2 * MARGIN
