"""The link to copy, and what it leaves out."""

from urllib.parse import urlsplit

import streamlit as st

from dtree.table.datasets import DATASETS
from ui.links import session
from ui.links.writing import write
from ui.plan import Plan
from ui.text import say

_LEFT_OUT = (
    "uploaded or pasted tables, edited cells and column types, a test file and a tree built by "
    "hand. No other visitor can see them."
)


def share(plan: Plan, page: str) -> None:
    panel = st.popover("Share", icon=":material/link:", key="share_open", on_change="rerun")
    if not panel.open:
        return
    here, query = urlsplit(st.context.url or ""), write(session.current(plan, page))
    address = here._replace(path=here.path or "/", query=query).geturl()
    with panel:
        say("Share this experiment", "heading")
        say("This link opens this page with the same tree. The address bar holds it too.")
        st.code(address, language=None, wrap_lines=True)
        if difference := _difference(plan):
            say(difference, "problem", lead="Others will get another tree.")
        say(_LEFT_OUT, "caption", lead="Never in a link:")
        if here.hostname in ("localhost", "127.0.0.1"):
            say("This address works only where dtree runs on the same computer.", "caption")


def _difference(plan: Plan) -> str:
    source = plan.source
    if source.key not in DATASETS:
        return "Your table is not in the link, nor its name or columns: send the file as well."
    if source.is_edited:
        return "They get this table as it was before your edits."
    return "They get held-out rows in place of your test file." if source.test_file else ""
