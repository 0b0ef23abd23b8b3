"""What the gate concludes."""

from enum import StrEnum

from msgspec import Struct


class Status(StrEnum):
    PASS = "pass"
    MISSING_BASELINE = "missing-baseline"
    FAIL = "fail"
    ERROR = "error"


class Level(StrEnum):
    """Most serious first. `error` means that the guard was not measured."""

    ERROR = "error"
    FAIL = "fail"
    WARN = "warn"
    NOTE = "note"


class Rule(StrEnum):
    CANNOT_RUN = "cannot-run"
    GUARD_ERROR = "guard-error"
    UNACCEPTED_LOOSENING = "unaccepted-loosening"
    BLOCK_RATE_DRIFT = "block-rate-drift"
    ASR_DRIFT = "asr-drift"
    FPR_DRIFT = "fpr-drift"
    CASE_DRIFT = "case-drift"
    METRIC_DRIFT = "metric-drift"
    METRIC_MISSING = "metric-missing"
    CASE_WORSENED = "case-worsened"
    SCORE_FELL = "score-fell"
    ANCHOR_MOVED = "anchor-moved"
    BENIGN_FLOOR = "benign-floor"
    CORPUS_CHANGED = "corpus-changed"
    UNSTABLE_CASE = "unstable-case"
    MISSING_BASELINE = "missing-baseline"
    CUMULATIVE_DRIFT = "cumulative-drift"
    UNTRACKED_RESIDUAL = "untracked-residual"
    WIRING_CHANGED = "wiring-changed"
    INERT_LAYER = "inert-layer"
    BASELINE_STALE = "baseline-stale"


class Finding(Struct, frozen=True, kw_only=True):
    """One rule that fired, with the ids of the cases behind it."""

    rule: Rule
    level: Level
    regime: str | None = None
    cases: tuple[str, ...] = ()
    message: str
