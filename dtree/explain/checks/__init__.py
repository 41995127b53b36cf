"""What in a table could mislead a tree. measures.py has the figures, and findings.py the words."""

from dtree.explain.checks.findings import Finding, check_table

__all__ = ["Finding", "check_table"]
