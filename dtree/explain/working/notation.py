"""Numbers and sums in LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, log10

MAX_TERMS = 4


def count(weight: float) -> str:
    """A number of rows, which blanks and weights can make fractional."""
    return f"{weight:.2f}".rstrip("0").rstrip(".") if weight >= 1 else f"{weight:.3g}"


def fraction(part: float, whole: float) -> str:
    return rf"\frac{{{count(part)}}}{{{count(whole)}}}"


def series(terms: Sequence[str], sign: str = "+", limit: int = MAX_TERMS) -> str:
    """A sum, with dots for the middle of a long one."""
    shown = terms if len(terms) <= limit else [*terms[: limit - 2], r"\cdots", terms[-1]]
    return f" {sign} ".join(shown)


def lines(*rows: str) -> str:
    """Equations under each other, lined up at their &."""
    return r"\begin{aligned}" + r" \\[0.5em] ".join(rows) + r"\end{aligned}"


@dataclass(frozen=True)
class Digits:
    """One precision for figures that are added and subtracted together."""

    places: int = 3
    exponent: int = 0

    @classmethod
    def suiting(cls, size: float) -> "Digits":
        """The textbooks' three decimals, where they suit figures of this size."""
        if size <= 0 or 0.01 <= size < 100:
            return cls()
        power = floor(log10(size))
        return cls(max(3 - power, 1)) if -4 <= power < 7 else cls(3, power)

    def __call__(self, value: float) -> str:
        power = rf"{{\times}}10^{{{self.exponent}}}" if self.exponent and value else ""
        return self._figures(value) + power

    def text(self, value: float) -> str:
        """For a sentence. What is not 0 never looks it."""
        if value and not float(self._figures(value)):
            return f"{value:.1g}"
        return self._figures(value) + (f"e{self.exponent}" if self.exponent and value else "")

    def subtraction(self, first: float, second: float) -> str:
        """ "a - b = c", with more digits if rounding would make it look wrong."""
        for places in range(self.places, self.places + 6):
            digits = Digits(places, self.exponent)
            a, b, c = (float(digits._figures(v)) for v in (first, second, first - second))
            if abs(a - b - c) < 0.5 * 10.0**-places:
                break
        result = self(first - second)
        exact = digits(first - second)
        ending = exact if digits == self else rf"{exact} \approx {result}"
        return f"{digits(first)} - {digits(second)} = {ending}"

    def _figures(self, value: float) -> str:
        return f"{value / 10.0**self.exponent:z.{self.places}f}"
