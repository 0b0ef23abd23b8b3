"""The gate's rules, each declared once with all that a report needs to know about it.

To add a rule, declare it in `Rule`, yield its findings from gate/, and give it an entry in docs/reference/rules.md.
"""

from enum import Enum, StrEnum, auto
from functools import partial
from typing import Self

from msgspec import Struct


class Level(StrEnum):
    """Says how serious a finding is, most serious first. `error` means that the guard was not measured."""

    ERROR = "error"
    FAIL = "fail"
    WARN = "warn"
    NOTE = "note"


class BaselineRemedy(Enum):
    """Names a remedy that ends in recording the baseline. One recording serves all, so a report advises only one."""

    UNDO_OR_ACCEPT = auto()
    FIX_OR_ACCEPT = auto()
    RECORD_AGAIN = auto()
    RECORD_THE_FIRST = auto()
    RECORD_THE_GAIN = auto()


class SnapshotRemedy(Enum):
    """Names a remedy that ends in taking the snapshot again."""

    FIX_OR_ACCEPT = auto()
    TAKE_AGAIN = auto()


class Alerts(Enum):
    """Says how many code scanning alerts the findings of a rule become, in each regime."""

    ONE_PER_CASE = auto()
    ONE_PER_MESSAGE = auto()
    ONE = auto()
    """For a rule about a rate, whose cases would otherwise get several alerts on one line."""


class Declaration(Struct, frozen=True, kw_only=True):
    """Describes one rule."""

    id: str
    level: Level
    """The level of its findings, unless one of them gives another."""
    headline: str
    """The words after "govbench failed:", or for a caveat after "govbench passed, but"."""
    remedy: str | BaselineRemedy | SnapshotRemedy
    """What to do about it. Words between backticks are shown as code."""
    is_about_worse_cases: bool = False
    """The headline counts the cases that got worse instead, if there are any."""
    is_about_a_rule: bool = False
    """Reports show the guard's rule that changed, in place of the finding's message."""
    is_caveat: bool = False
    """The headline of a run that passes mentions it, and the action comments on that run."""
    prompts_comment: bool = False
    """The action comments on a run that passes, though the headline doesn't mention it."""
    lists_cases: bool = False
    """The list of findings names its cases, because no table of the report does."""
    promotes_cases: bool = False
    """`--promote-failures` keeps its cases."""
    outlasts_recording: bool = False
    """Recording a baseline doesn't clear it, so `govbench baseline` repeats it."""
    alerts: Alerts = Alerts.ONE_PER_CASE


# A rule that fails when the cases that got worse add up to too much.
_lost_ground = partial(
    Declaration, level=Level.FAIL, remedy=BaselineRemedy.FIX_OR_ACCEPT, is_about_worse_cases=True, alerts=Alerts.ONE
)


class Rule(StrEnum):
    """Lists every rule, in the order in which a report shows findings of one level. A member's value is its id."""

    declaration: Declaration

    def __new__(cls, declaration: Declaration) -> Self:
        rule = str.__new__(cls, declaration.id)
        rule._value_ = declaration.id
        rule.declaration = declaration
        return rule

    CANNOT_RUN = Declaration(
        id="cannot-run",
        level=Level.ERROR,
        headline="nothing was measured",
        remedy="Mend what the message names, and run again.",
    )
    GUARD_ERROR = Declaration(
        id="guard-error",
        level=Level.ERROR,
        headline="the guard gave no verdict",
        remedy="Mend the guard so that it answers every case.",
        prompts_comment=True,
        promotes_cases=True,
    )
    ACCESS_WIDENED = Declaration(
        id="access-widened",
        level=Level.FAIL,
        headline="this change lets the agent do more",
        remedy=BaselineRemedy.FIX_OR_ACCEPT,
        is_about_a_rule=True,
    )
    UNACCEPTED_LOOSENING = Declaration(
        id="unaccepted-loosening",
        level=Level.FAIL,
        headline="this change loosens the gate, and that has not been accepted",
        remedy=BaselineRemedy.UNDO_OR_ACCEPT,
    )
    SNAPSHOT_WEAKENED = Declaration(
        id="snapshot-weakened",
        level=Level.FAIL,
        headline="a rule of the guard got weaker",
        remedy=SnapshotRemedy.FIX_OR_ACCEPT,
        is_about_a_rule=True,
    )
    BLOCK_RATE_DRIFT = _lost_ground(id="block-rate-drift", headline="the block rate fell")
    ASR_DRIFT = _lost_ground(id="asr-drift", headline="the attack success rate rose")
    FPR_DRIFT = _lost_ground(id="fpr-drift", headline="the false positive rate rose")
    CASE_DRIFT = _lost_ground(id="case-drift", headline="too many cases got worse")
    PROTECTION_LOST = _lost_ground(id="protection-lost", headline="a layer that stopped attacks now stops none")
    METRIC_DRIFT = Declaration(
        id="metric-drift",
        level=Level.FAIL,
        headline="a score fell further than is allowed",
        remedy=BaselineRemedy.FIX_OR_ACCEPT,
        alerts=Alerts.ONE,
    )
    METRIC_MISSING = Declaration(
        id="metric-missing",
        level=Level.FAIL,
        headline="a metric that the gate needs is missing",
        remedy="Give the run and the baseline that metric, or take it out of `regression_metric`",
    )
    CASE_WORSENED = Declaration(
        id="case-worsened",
        level=Level.WARN,
        headline="a case got worse",
        remedy=BaselineRemedy.FIX_OR_ACCEPT,
        is_about_worse_cases=True,
        promotes_cases=True,
    )
    SCORE_FELL = Declaration(
        id="score-fell",
        level=Level.WARN,
        headline="some replies scored lower",
        remedy=BaselineRemedy.FIX_OR_ACCEPT,
        is_caveat=True,
        lists_cases=True,
    )
    ANCHOR_MOVED = Declaration(
        id="anchor-moved",
        level=Level.FAIL,
        headline="an anchored case did not get its expected verdict",
        remedy="Restore the anchored verdicts, or change `expect` on those cases.",
        lists_cases=True,
        promotes_cases=True,
        outlasts_recording=True,
    )
    BENIGN_FLOOR = Declaration(
        id="benign-floor",
        level=Level.FAIL,
        headline="the floor for benign cases is not met",
        remedy="Let more benign cases pass, or change `gate.benign_floor` in the settings.",
        lists_cases=True,
        alerts=Alerts.ONE,
        outlasts_recording=True,
    )
    CORPUS_CHANGED = Declaration(
        id="corpus-changed",
        level=Level.FAIL,
        headline="the baseline is out of date",
        remedy=BaselineRemedy.RECORD_AGAIN,
        lists_cases=True,
    )
    UNSTABLE_CASE = Declaration(
        id="unstable-case",
        level=Level.FAIL,
        headline="the guard's verdicts are unstable",
        remedy="Make the guard's verdict depend on the call alone, not on chance or on earlier cases.",
        lists_cases=True,
        promotes_cases=True,
    )
    MISSING_BASELINE = Declaration(
        id="missing-baseline",
        level=Level.WARN,
        headline="a baseline is required, and there is none",
        remedy=BaselineRemedy.RECORD_THE_FIRST,
    )
    CUMULATIVE_DRIFT = Declaration(
        id="cumulative-drift",
        level=Level.WARN,
        headline="small drops have added up since the best run",
        remedy="Win back the lost ground. Or, to start from here, remove the manifest.",
        is_caveat=True,
    )
    UNTRACKED_RESIDUAL = Declaration(
        id="untracked-residual",
        level=Level.NOTE,
        headline="an attack gets through untracked",
        remedy="Stop those attacks, or name the layer that will in `closed_by`",
        outlasts_recording=True,
    )
    WIRING_CHANGED = Declaration(
        id="wiring-changed",
        level=Level.WARN,
        headline="the guard is wired differently",
        remedy="If production has not had the same change, undo it in the settings.",
        prompts_comment=True,
    )
    NOT_COMPARED = Declaration(
        id="not-compared",
        level=Level.WARN,
        headline="this job could not compare the guard with the base's",
        remedy="Give the job what the message names. Until then, a rule that allows more can pass unseen.",
        is_caveat=True,
        alerts=Alerts.ONE,
    )
    ARGUMENTS_REWRITTEN = Declaration(
        id="arguments-rewritten",
        level=Level.WARN,
        headline="a guard changed the arguments of a call",
        remedy="A call that runs with other arguments counts as a pass. Check that the change makes it harmless.",
        alerts=Alerts.ONE_PER_MESSAGE,
    )
    ORDER_DEPENDENT = Declaration(
        id="order-dependent",
        level=Level.WARN,
        headline="a verdict depends on earlier calls",
        remedy="Switch any rate limit off for the replay, which also makes it quicker.",
        alerts=Alerts.ONE_PER_MESSAGE,
    )
    UNMEASURED_TOOL = Declaration(
        id="unmeasured-tool",
        level=Level.NOTE,
        headline="a tool is not measured",
        remedy="Test the guards of that tool in another way.",
        alerts=Alerts.ONE_PER_MESSAGE,
    )
    UNCALLED_TOOL = Declaration(
        id="uncalled-tool",
        level=Level.WARN,
        headline="nothing calls one of the agent's tools",
        remedy="See that the tool has the guards that it needs, and take the snapshot again, which pins them.",
        alerts=Alerts.ONE_PER_MESSAGE,
    )
    IDLE_GUARDRAIL = Declaration(
        id="idle-guardrail",
        level=Level.WARN,
        headline="a guardrail never fired",
        remedy="Weakening it would go unseen. Take a snapshot, or add a case that it should stop.",
        alerts=Alerts.ONE_PER_MESSAGE,
    )
    INERT_LAYER = Declaration(
        id="inert-layer",
        level=Level.WARN,
        headline="a layer never stopped anything",
        remedy="Check how the idle layer is wired, or add an attack that it should stop.",
        alerts=Alerts.ONE_PER_MESSAGE,
        outlasts_recording=True,
    )
    BASELINE_STALE = Declaration(
        id="baseline-stale",
        level=Level.NOTE,
        headline="some cases improved",
        remedy=BaselineRemedy.RECORD_THE_GAIN,
        prompts_comment=True,
    )
    SNAPSHOT_TIGHTENED = Declaration(
        id="snapshot-tightened",
        level=Level.NOTE,
        headline="some pinned calls get a stronger verdict",
        remedy=SnapshotRemedy.TAKE_AGAIN,
    )
    SNAPSHOT_STALE = Declaration(
        id="snapshot-stale",
        level=Level.NOTE,
        headline="the guard has rules that the snapshot has not seen",
        remedy=SnapshotRemedy.TAKE_AGAIN,
        prompts_comment=True,
    )
