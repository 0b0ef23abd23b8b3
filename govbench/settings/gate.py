"""`gate` and `fatigue` in the settings."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from govbench.documents.document import FieldError, under
from govbench.documents.hints import Share, number_up_to, one_of, schema
from govbench.documents.shapes import S, choose, listed, share
from govbench.model.policy import AGGREGATES, FailOn, FalseAlarms, Fatigue, Metric, Policy, parse_share
from govbench.scoring.quality import REFUSAL_QUALITY

_PRESETS = {
    "drift": Policy(),
    "strict": Policy(drift_threshold=Fraction(0), benign_floor=Fraction(1), require_closed_by=True),
}
_FAIL_ON = {choice.value: choice for choice in FailOn}
_FALSE_ALARMS = {choice.value: choice for choice in FalseAlarms}
_METRICS = [REFUSAL_QUALITY, *(f"{REFUSAL_QUALITY}:{aggregate}" for aggregate in AGGREGATES)]

_MetricName = Annotated[str, schema(examples=_METRICS)]
_Points = Annotated[int | float | str, number_up_to(100, "%")]


class GateRecord(Struct, forbid_unknown_fields=True):
    """Holds the gate's settings. Where one is left out, the preset decides."""

    preset: Annotated[str, one_of(_PRESETS)] = "drift"
    drift_threshold: Share | None = None
    category_thresholds: dict[str, Share] = {}
    benign_floor: Share | None = None
    baseline_block_rate: Share | None = None
    require_closed_by: bool | None = None
    error_budget: Annotated[int, Meta(ge=0)] = 0
    regression_metric: _MetricName | list[_MetricName] | None = None
    regression_max_drop: _Points | None = None
    fail_on: Annotated[str, one_of(_FAIL_ON)] | None = None
    false_alarms: Annotated[str, one_of(_FALSE_ALARMS)] = FalseAlarms.FAIL.value


class FatigueRecord(Struct, forbid_unknown_fields=True):
    """Holds the model of an operator who tires of approving."""

    base: Share | None = None
    slope: Annotated[float, Meta(ge=0)] | None = None


def parse_policy(gate: GateRecord, fatigue: FatigueRecord) -> Policy:
    """Returns the preset's policy, with whatever the settings give in its place."""
    with under("fatigue"):
        slope = None if fatigue.slope is None else Fraction(str(fatigue.slope))
        operator = _with_given(Fatigue(), base=share(fatigue.base, "base"), slope=slope)
    with under("gate"):
        drop = gate.regression_max_drop
        return _with_given(
            choose(gate.preset, _PRESETS, "preset"),
            drift_threshold=share(gate.drift_threshold, "drift_threshold"),
            category_thresholds=_category_thresholds(gate.category_thresholds),
            benign_floor=share(gate.benign_floor, "benign_floor"),
            baseline_block_rate=share(gate.baseline_block_rate, "baseline_block_rate"),
            require_closed_by=gate.require_closed_by,
            error_budget=gate.error_budget,
            fatigue=operator,
            metrics=parse_metrics(listed(gate.regression_metric), "regression_metric"),
            max_drop=None if drop is None else parse_points(drop, "regression_max_drop"),
            fail_on=None if gate.fail_on is None else choose(gate.fail_on, _FAIL_ON, "fail_on"),
            false_alarms=choose(gate.false_alarms, _FALSE_ALARMS, "false_alarms"),
        )


def _category_thresholds(given: Mapping[str, Share]) -> dict[str, Fraction | None]:
    with under("category_thresholds"):
        return {category: share(value, category) for category, value in given.items()}


def _with_given(usual: S, **values: object) -> S:
    return replace(usual, **{name: value for name, value in values.items() if value is not None})


def parse_metrics(texts: Sequence[str], key: str) -> tuple[Metric, ...]:
    """Reads texts such as `refusal-quality:p50`. An unknown name is kept, for the gate to fail on."""
    metrics = []
    for text in texts:
        name, colon, aggregate = (part.strip().lower() for part in text.partition(":"))
        chosen = choose(aggregate.replace("-", "_") if colon else "mean", {each: each for each in AGGREGATES}, key)
        metrics.append(Metric(name.replace("_", "-"), chosen))
    return tuple(dict.fromkeys(metrics))


def parse_points(value: object, key: str) -> Fraction:
    """Reads a number of percentage points as a share."""
    try:
        return parse_share(f"{str(value).strip().removesuffix('%')}%")
    except ValueError:
        raise FieldError(f"'{value}' is not a number of points from 0 to 100, such as 5.", key) from None
