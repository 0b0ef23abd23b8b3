"""Numbers and commands as messages and reports spell them."""

import shlex
from fractions import Fraction

from msgspec import Struct


class CommandLine(Struct, frozen=True):
    """Holds what any command that we suggest needs, in order to measure what this run did."""

    options: tuple[str, ...] = ()
    folder: str = "."
    """Where to run it, from the folder in which the reader would type it."""

    def of(self, name: str) -> str:
        """Spells govbench's command of this name, for a shell."""
        command = shlex.join(["govbench", name, *self.options])
        return command if self.folder == "." else f"cd {shlex.quote(self.folder)} && {command}"


def percent(share: Fraction | float | None, decimals: int = 1) -> str:
    """Spells a share as a percentage, with more decimals where rounding would falsely say 0% or 100%."""
    if share is None:
        return "n/a"
    text = f"{float(share * 100):.{decimals}f}"
    if float(text) in (0, 100) and share not in (0, 1) and decimals < 6:
        return percent(share, decimals + 1)
    return f"{text}%"


def points(share: Fraction) -> str:
    """Spells a difference of shares in percentage points."""
    number = f"{float(share * 100):.4g}"
    return f"{number} point" if number == "1" else f"{number} points"


def points_moved(share: Fraction | float, beyond: Fraction = Fraction(0)) -> str:
    """Spells how far a rate moved, to one decimal, or with more if it would not seem to be `beyond` a limit."""
    size = abs(float(share * 100))
    decimals = next((each for each in range(1, 7) if round(size, each) > beyond * 100), 1)
    number = f"{size:.{decimals}f}".removesuffix(".0")
    return f"{number} point" if number == "1" else f"{number} points"


def points_between(before: Fraction | float, now: Fraction | float) -> str:
    """Spells how far a rate moved, so that it agrees with the two figures as `percent` rounds them."""
    shown_before, shown_now = (Fraction(percent(share).removesuffix("%")) / 100 for share in (before, now))
    return points(abs(shown_now - shown_before)) if shown_now != shown_before else points_moved(now - before)


def counted(number: int, noun: str) -> str:
    """Spells a number with its noun, in the plural if need be."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
