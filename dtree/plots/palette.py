"""One colour and one marker per class, everywhere. The hues follow Okabe and Ito, then Tol."""

CLASS_COLOURS = (
    "#1E88D2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#999933", "#882255", "#44AA99", "#7F7F7F", "#332288",
)  # fmt: skip
# As many as is coprime to the colours, so that the pairs stay distinct for 77 classes.
CLASS_MARKERS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "star", "pentagon")
CLASS_GLYPHS = ("●", "■", "▲", "◆", "▼", "★", "⬟")

ACCENT = "#8E44EC"  # the selected node, its path and its region; no class has this hue
NEUTRAL = "#8A939E"
VALUE_SCALE = ("#2C7BB6", "#ABD9E9", "#FFFFBF", "#FDAE61", "#D7191C")  # regression, low to high


def class_colour(position: int) -> str:
    return CLASS_COLOURS[position % len(CLASS_COLOURS)]


def class_marker(position: int) -> str:
    return CLASS_MARKERS[position % len(CLASS_MARKERS)]


def class_glyph(position: int) -> str:
    return CLASS_GLYPHS[position % len(CLASS_GLYPHS)]
