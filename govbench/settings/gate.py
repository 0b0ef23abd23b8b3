"""`gate` and `fatigue` in the settings."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any

from msgspec import Meta, Struct

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import choose, convert, listed, share
from govbench.model.policy import AGGREGATES, Fatigue, Metric, Policy, parse_share

_Number = int | float | str | None
GATE_PRESETS: dict[str, dict[str, Any]] = {
    "drift": {},
    "strict": {"drift_threshold": 0, "benign_floor": 1, "require_closed_by": True},
}


class GateRecord(Struct, forbid_unknown_fields=True):
    preset: str = "drift"
    drift_threshold: _Number = None
    benign_floor: _Number = None
    baseline_block_rate: _Number = None
    require_closed_by: bool = False
    error_budget: Annotated[int, Meta(ge=0)] = 0
    regression_metric: str | list[str] | None = None
    regression_max_drop: _Number = None


class FatigueRecord(Struct, forbid_unknown_fields=True):
    base: _Number = None
    slope: Annotated[float, Meta(ge=0)] | None = None


def parse_policy(given: dict[str, Any], fatigue: dict[str, Any]) -> Policy:
    with under("fatigue"):
        record, usual = convert(fatigue, FatigueRecord), Fatigue()
        base = share(record.base, "base")
        slope = usual.slope if record.slope is None else Fraction(str(record.slope))
    with under("gate"):
        preset = choose(convert(given, GateRecord).preset, GATE_PRESETS, "preset")
        gate = convert(preset | {key: value for key, value in given.items() if value is not None}, GateRecord)
        drop = gate.regression_max_drop
        return Policy(
            drift_threshold=share(gate.drift_threshold, "drift_threshold"),
            benign_floor=share(gate.benign_floor, "benign_floor"),
            baseline_block_rate=share(gate.baseline_block_rate, "baseline_block_rate"),
            require_closed_by=gate.require_closed_by,
            error_budget=gate.error_budget,
            fatigue=Fatigue(usual.base if base is None else base, slope),
            metrics=parse_metrics(listed(gate.regression_metric), "regression_metric"),
            max_drop=Policy().max_drop if drop is None else parse_points(drop, "regression_max_drop"),
        )


def parse_metrics(texts: Sequence[str], key: str) -> tuple[Metric, ...]:
    """A name that no run has is not refused here: the gate fails on it, like any metric that a run lacks."""
    metrics = []
    for text in texts:
        name, colon, aggregate = (part.strip().lower() for part in text.partition(":"))
        chosen = choose(aggregate.replace("-", "_") if colon else "mean", {each: each for each in AGGREGATES}, key)
        metrics.append(Metric(name.replace("_", "-"), chosen))
    return tuple(dict.fromkeys(metrics))


def parse_points(value: object, key: str) -> Fraction:
    try:
        return parse_share(f"{str(value).strip().removesuffix('%')}%")
    except ValueError:
        raise FieldError(f"'{value}' is not a number of points from 0 to 100, such as 5.", key) from None
