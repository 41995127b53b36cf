"""The tree picture as a Streamlit component: click, drag, zoom, unfold and download."""

from ui.tree_viewer.component import tree_viewer

__all__ = ["tree_viewer"]
