"""The working's LaTeX as plain HTML, which prints anywhere with no script and no maths font."""

import re
from dataclasses import dataclass, field

from dtree.plots.text import escape_xml

STYLE = """
.maths { font-family: Georgia, 'Times New Roman', serif; margin: .2em 0; border: 0; }
.maths td { border: 0; padding: .1em .15em; text-align: left; }
.maths td:first-child { text-align: right; white-space: nowrap; }
.fraction { display: inline-flex; flex-direction: column; vertical-align: middle;
  text-align: center; font-size: .85em; line-height: 1.2; margin: 0 .15em; }
.fraction > span + span { border-top: 1px solid; }
"""
SIGNS = {
    r"\times": "×", r"\cdots": "⋯", r"\vdots": "⋮", r"\sum": "Σ", r"\ge": "≥", r"\le": "≤",
    r"\approx": "≈", r"\log": " log", r"\max": "max", r"\chi": "χ", r"\quad": "&emsp;",
    r"\;": " ", r"\,": " ", "-": "−", "&": "</td><td>", r"\\": "</td></tr><tr><td>",
    r"\left": "", r"\right": "", r"\textstyle": "",
}  # fmt: skip
FORMS = {
    r"\frac": '<span class="fraction"><span>{}</span><span>{}</span></span>',
    r"\bar": '<span style="text-decoration: overline">{}</span>',
    r"\text": "{}",
    r"\mathrm": "{}",
    "_": "<sub>{}</sub>",
    "^": "<sup>{}</sup>",
}
_LAYOUT = re.compile(r"\\(?:begin|end)\{aligned\}|(?<=\\\\)\[[^]]*\]")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.")


@dataclass
class _Open:
    """A form that waits for its arguments or, with no form, a group that waits for its brace."""

    form: str | None = None
    parts: list[str] = field(default_factory=list)


def to_html(latex: str) -> str:
    """A command that is not listed above is shown as it was written."""
    stack = [_Open()]
    for token in _TOKEN.findall(_LAYOUT.sub("", latex)):
        if token == "{" or token in FORMS:
            stack.append(_Open(FORMS.get(token)))
        elif token != " " or stack[-1].form is None:
            item = "".join(stack.pop().parts) if token == "}" else SIGNS.get(token)
            stack[-1].parts.append(escape_xml(token) if item is None else item)
            while (form := stack[-1].form) and len(stack[-1].parts) == form.count("{}"):
                filled = form.format(*stack.pop().parts)
                stack[-1].parts.append(filled)
    return f'<table class="maths"><tr><td>{"".join(stack[0].parts)}</td></tr></table>'
