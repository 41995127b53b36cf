"""CHAID's search: merge each feature's like values, then compare features by significance."""
