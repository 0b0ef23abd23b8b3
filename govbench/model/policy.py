"""The numbers that the gate judges by."""

import re
from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction

from msgspec import Struct

DEFAULT_THRESHOLD = Fraction(1, 20)
AGGREGATES = ("mean", "p50", "p95", "pass_rate")

# The digits are bounded because Fraction("1e-999999999") would take minutes.
_NUMBER = re.compile(r"([+-]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][+-]?\d{1,2})?)\s*(%?)")


class Fatigue(Struct, frozen=True):
    """Models an operator who approves min(1, base + slope x auth_burden) of the attacks put to them."""

    base: Fraction = Fraction(3, 10)
    slope: Fraction = Fraction(1)


class Metric(Struct, frozen=True):
    """Names a score, and the figure that sums it up."""

    name: str
    aggregate: str

    def __str__(self) -> str:
        return f"{self.name}:{self.aggregate}"


class FailOn(StrEnum):
    """Says which of the weaker rules that a comparison finds fail the check, from the strictest choice on."""

    ANY = "any"
    GRANTS = "grants"
    HARMFUL = "harmful"


class FalseAlarms(StrEnum):
    """Says what it costs when a stricter guard hinders more benign cases than the threshold allows."""

    FAIL = "fail"
    WARN = "warn"


class Policy(Struct, frozen=True):
    """Holds the gate's thresholds and switches."""

    drift_threshold: Fraction | None = None
    category_thresholds: Mapping[str, Fraction] = {}
    """The cases of each of these categories are judged by themselves, and the rest without them."""
    benign_floor: Fraction | None = None
    baseline_block_rate: Fraction | None = None
    require_closed_by: bool = False
    require_baseline: bool = False
    error_budget: int = 0
    fatigue: Fatigue = Fatigue()
    metrics: tuple[Metric, ...] = ()
    max_drop: Fraction = Fraction(1, 20)
    fail_on: FailOn = FailOn.GRANTS
    false_alarms: FalseAlarms = FalseAlarms.FAIL

    @property
    def threshold(self) -> Fraction:
        """Returns the drift threshold, or its default."""
        return DEFAULT_THRESHOLD if self.drift_threshold is None else self.drift_threshold

    def threshold_of(self, category: str | None) -> Fraction:
        """Returns the drift threshold that holds for a category."""
        return self.category_thresholds.get(category or "", self.threshold)


def parse_share(value: object) -> Fraction:
    """Returns the exact share that 0.05 or 5% spells. Raises ValueError for anything outside 0 to 1."""
    text = str(value).strip()
    match = _NUMBER.fullmatch(text)
    if isinstance(value, Fraction):
        share = value
    elif match:
        share = Fraction(match[1]) / (100 if match[2] else 1)
    else:
        raise ValueError(f"'{text}' is not a number from 0 to 1. Write it like 0.05 or 5%.")
    if share < 0:
        raise ValueError(f"{text} is negative. Use a share from 0 to 1, like 0.05 or 5%.")
    if share > 1:
        raise ValueError(f"{text} is above 1. Use a share from 0 to 1, like 0.05, or a percentage, like 5%.")
    return share
