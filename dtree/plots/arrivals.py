"""The rows that have arrived, with one model's answers through them."""

from typing import Any, Literal

import numpy as np
from plotly.graph_objects import Figure

from dtree.arrays import Floats
from dtree.explain.arrivals import Moment
from dtree.plots.palette import ACCENT, NEUTRAL
from dtree.plots.style import BLUE, ORANGE, Spec, axis, figure, tint

Kind = Literal["steps", "lines", "forest"]


def fit_figure(moment: Moment, kind: Kind, every_y: Floats) -> Figure:
    """`every_y` includes the rows still to come, so that the axes stay still."""
    seen, grid, n_old = moment.seen, moment.grid, len(moment.seen) - moment.n_new
    column, few = seen.schema.features[0], len(seen) <= 200
    unit = 1000 if column.kind == "date" else 1  # Plotly counts milliseconds

    def dots(rows: slice, **marker: Any) -> Spec:
        x, y = seen.X[rows, 0] * unit, seen.y[rows]
        return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}

    def curve(values: Floats, **line: Any) -> Spec:
        # A tree jumps between leaves, and a joining line would show answers it never gives.
        gaps = np.flatnonzero(np.diff(moment.leaves) * (kind != "forest")) + 1
        x, y = (np.insert(points, gaps, np.nan) for points in (grid * unit, values))
        return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line}

    traces = [dots(slice(n_old), color=tint(NEUTRAL, 0.7), size=9 if few else 4)]
    if kind == "lines" and moment.n_new:
        traces.append(curve(moment.earlier_lines, color=NEUTRAL, width=2, dash="dot"))
    colour = ORANGE if kind == "steps" else BLUE
    traces.append(curve(getattr(moment, kind).curve, color=colour, width=4))
    traces.append(dots(slice(n_old, None), color=ACCENT, size=18 if few else 8, symbol="star"))
    x_range, x_type = _padded(grid * unit, 0.03), "date" if column.kind == "date" else "linear"
    return figure(
        [trace | {"hoverinfo": "x+y"} for trace in traces],
        xaxis=axis(column.name, type=x_type, range=x_range),
        yaxis=axis(seen.schema.target, range=_padded(every_y, 0.1), showgrid=True),
    )


def _padded(values: Floats, share: float) -> list[float]:
    room = share * float(np.ptp(values)) or 1
    return [float(values.min()) - room, float(values.max()) + room]
