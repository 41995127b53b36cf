"""The one way to show text that may hold a visitor's own words.

Streamlit reads Markdown, LaTeX and image links in captions, headings, alerts and labels, and
backslashes do not stop all of it. So column names, values and file names go through `say`.
"""

from typing import Literal

import streamlit as st

from dtree.plots.text import escape_xml

Style = Literal["body", "heading", "caption", "note", "problem"]


def say(text: str, style: Style = "body", lead: str = "") -> None:
    """Show text exactly as it is, after `lead` in bold. style.css has the styles."""
    role = {"problem": ' role="alert"', "heading": ' role="heading" aria-level="2"'}.get(style, "")
    bold = f"<b>{escape_xml(lead)}</b> " if lead else ""
    st.html(f'<div class="dt-{style}"{role}>{bold}{escape_xml(text)}</div>')
