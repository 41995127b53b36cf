"""Users' text made safe for SVG, HTML, Plotly and DOT."""

import html
import re

# XML forbids these even as entities, and a line break would split a one-line label.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """The text with a space for each control character."""
    return _UNPRINTABLE.sub(" ", text)


def escape_xml(text: str) -> str:
    return html.escape(one_line(text))


def escape_plotly(text: str) -> str:
    """Plotly reads tags and some entities, but shows `&quot;` as it stands."""
    return html.escape(one_line(text), quote=False)


def quote_dot(*lines: str) -> str:
    """A quoted DOT label. Graphviz reads entities and backslash codes even inside quotes."""
    escaped = (
        one_line(line).replace("\\", "\\\\").replace("&", "&amp;").replace('"', '\\"')
        for line in lines
    )
    return '"' + "\\n".join(escaped) + '"'
