"""Laying out a piece of working: the words on the left, the arithmetic on the right."""

from pathlib import Path

import pandas as pd
import streamlit as st

from dtree.explain.working import Step, Working
from dtree.plots.text import escape_xml

STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"


def laid_out(working: Working) -> list[tuple[str, str | None]]:
    """Each step's HTML and LaTeX."""
    return [(_words(number, step), step.latex) for number, step in enumerate(working.steps, 1)]


def show(steps: list[tuple[str, str | None]]) -> None:
    with st.container(key="working_steps"):
        for words, latex in steps:
            st.html(words)
            if latex:
                st.latex(latex)


def table_html(table: pd.DataFrame) -> str:
    def row(tag: str, cells: list[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape_xml(str(cell))}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row("td", cells) for cells in table.to_numpy().tolist())
    return f'<table class="dt-table">{row("th", list(table.columns))}{body}</table>'


def _words(number: int, step: Step) -> str:
    table = "" if step.table is None else table_html(step.table)
    return (
        f'<div class="dt-step{"" if step.latex else " dt-wide"}">'
        f"<b>{number}. {escape_xml(step.title)}</b><p>{escape_xml(step.text)}</p>{table}</div>"
    )
