"""Small phrases shared by notes and error messages."""

from collections.abc import Sequence


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def quote(text: str) -> str:
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def examples(texts: Sequence[str], limit: int = 3) -> str:
    return ", ".join(map(quote, texts[:limit])) + (" and others" if len(texts) > limit else "")
