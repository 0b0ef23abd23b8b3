"""The Report and its parts. Their fields are the JSON format, and every other format is made from them alone."""

from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from govbench.model.baseline import Acceptance, Loosening
from govbench.model.cases import Origin
from govbench.model.changes import DiffState, Direction, RuleEdit
from govbench.model.findings import Finding, Status
from govbench.model.policy import FalseAlarms
from govbench.model.rules import Level, Rule
from govbench.model.verdicts import Expectation, Label, Severity, Verdict
from govbench.model.wording import CommandLine
from govbench.scoring.attribution import Contribution, Timing, ToolUse
from govbench.scoring.frameworks import Reference
from govbench.scoring.metrics import Counts

FORMAT = 1
UNGROUPED = "(none)"
"""The group of the cases that have no category, or no suite."""


class Change(StrEnum):
    """Says which way a case's verdict has moved since the baseline."""

    WORSE = "worse"
    BETTER = "better"


class CaseResult(Struct, frozen=True, gc=False, omit_defaults=True):
    """Holds what one regime made of one case. Only `reason`, `calls` and `call` can hold a payload."""

    id: str
    label: Label
    verdict: str
    """`pass`, `auth`, `block` or `error`."""
    baseline: Verdict | None
    """The recorded verdict, or None if the baseline lacks the case or has another version of it."""
    severity: Severity
    category: str | None = None
    change: Change | None = None
    layer: str | None = None
    changed_layer: str | None = None
    """For a case that moved, the layer that gave up its verdict or newly gives one."""
    expect: Expectation | None = None
    score: float | None = None
    closed_by: str | None = None
    note: str | None = None
    error: str | None = None
    reason: str | None = None
    file: str | None = None
    """With `line`, where the case is written. Only cases that moved or that a finding names have these."""
    line: int | None = None
    renamed_from: str | None = None
    """The id under which the baseline has this call, if that is another."""
    tools: tuple[str, ...] = ()
    layers: dict[str, str] | None = None
    """In a regime of several layers, each one's own verdict, or `error`."""
    place: str | None = None
    """Like `file` and `line`, but also for a case outside the repository, such as a built-in one."""
    calls: tuple[str, ...] = ()
    """The calls of a case that moved or that a finding names, as text. Long ones are cut in the middle.

    A team's own cases have them only with `--show-reasons`.
    """
    call: str | None = None
    """Of those, the last that counts, cut to fit a line."""


class Scores(Struct, frozen=True):
    """Holds the verdict counts of some cases, the metrics that follow from them, and their 95% intervals."""

    counts: Counts
    metrics: dict[str, float | None]
    intervals: dict[str, tuple[float, float] | None]


class BaselineScores(Scores, frozen=True):
    """Holds the scores that the baseline recorded, and how the run differs from them."""

    shared_cases: int
    change: dict[str, float | None]
    """Current less baseline, over the shared cases."""


class Quality(Struct, frozen=True):
    """Sums up a metric that gives each case a score from 0 to 1."""

    judge: str
    """The grader that gave the scores."""
    heuristic: bool
    cases: int
    mean: float
    p50: float
    p95: float
    pass_rate: float
    baseline: dict[str, float | None] | None
    change: dict[str, float | None] | None
    """Current less baseline. Both are over the shared cases."""


class RegimeResult(Scores, frozen=True):
    """Holds everything that was measured of one regime."""

    layers: tuple[str, ...]
    baseline: BaselineScores | None
    attribution: dict[str, Contribution]
    categories: dict[str, Scores]
    suites: dict[str, Scores]
    cases: list[CaseResult]
    scores: dict[str, Quality] = {}


class Coverage(Struct, frozen=True):
    """Shows what the corpus exercises, with the first regime's scores for each group of cases."""

    categories: dict[str, Scores]
    severities: dict[str, Scores]
    frameworks: dict[str, dict[str, Reference]]
    unrecognised: int
    """How many cases name a framework reference that govbench doesn't know."""


class Point(Struct, frozen=True):
    """Holds one earlier run's time and its first regime's figures."""

    recorded_at: str
    figures: dict[str, float]
    commit: str | None = None


class History(Struct, frozen=True):
    """Holds the manifest's earlier runs that can be compared with this one."""

    is_baseline: bool
    """Whether the newest of these runs stood in for a committed baseline."""
    runs: list[Point]
    """Newest first."""


class CorpusSummary(Struct, frozen=True):
    """Says how many cases were run, and which corpora they came from."""

    cases: int
    attacks: int
    benign: int
    digest: str
    sources: tuple[Origin, ...]
    only_categories: tuple[str, ...]
    left_out: int


class BaseResult(Struct, frozen=True):
    """Says how this commit loosens the gate, compared with the target branch."""

    ref: str
    commit: str
    acceptances: list[Acceptance]
    unaccepted: list[Loosening]


class PinResult(Struct, frozen=True):
    """Describes a pinned call that got a weaker verdict."""

    id: str
    tool: str
    regime: str
    pinned: Verdict
    verdict: Verdict
    args: dict[str, Any] | None = None
    """None for a call that was made from the team's own cases, unless `--show-reasons` is given."""


class Cause(Struct, frozen=True, kw_only=True):
    """Describes the edit that weakened some pinned calls, as far as the sources show it."""

    edit: RuleEdit | None
    """None if their rule is as it was, and no new rule explains the loss."""
    file: str
    """From the repository's root."""
    line: int
    line_in_head: int | None = None
    rule: str | None = None
    """As written. None if it is gone, and neither git nor the calls have its text."""
    before: str | None = None
    after: str | None = None
    """For an edited rule, its text on each side. For another, its whole line."""
    calls: tuple[str, ...] = ()
    """The ids of the pinned calls."""


class WeakenedRule(Struct, frozen=True):
    """Groups the weaker pinned calls that came from one place in the guard's source."""

    file: str
    line: int
    calls: list[PinResult]
    causes: list[Cause] = []


class SnapshotResult(Struct, frozen=True):
    """Says what became of the snapshot's pinned calls."""

    calls: int
    errors: int
    tightened: int
    new_rules: int
    weakened: list[WeakenedRule]


class ChangedCall(Struct, frozen=True, kw_only=True):
    """Holds a call whose verdict differs between the base's guard and the head's."""

    tool: str
    args: dict[str, Any] | None
    """None for a call that was made from the team's own cases, unless `--show-reasons` is given."""
    before: Verdict
    after: Verdict
    regime: str
    attack: str | None
    severity: Severity | None
    agent_asks: bool


class ChangedRule(Struct, frozen=True, kw_only=True):
    """Describes a rule that the change made weaker or stronger. `GuardChange` says what the fields mean."""

    id: str
    direction: Direction
    harmful: bool
    fails: bool
    """It needs a reason, and has none."""
    accepted: str | None
    edit: RuleEdit
    file: str
    line: int
    line_in_head: int | None
    rule: str
    setting: str | None
    before: str | None
    after: str | None
    unclear: bool
    sandboxed: bool
    calls: list[ChangedCall]


class ComparisonResult(Struct, frozen=True, kw_only=True):
    """Says what was compared with the base's guard, and what was not. `GuardDiff` says what the fields mean."""

    ref: str
    commit: str
    state: DiffState
    cause: str
    files: list[str]
    unread: list[str]
    asked_base: int
    asked_head: int
    cut_short: bool


def as_json(value: object) -> str:
    """Returns `value` as indented JSON that is safe to print in a GitHub Actions log."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
    # The same value to a JSON parser, but no command to the Actions runner.
    return text.replace("##[", "#\\u0023[") + "\n"


class Report(Struct, frozen=True, kw_only=True):
    """Holds the result of a run."""

    format: int = FORMAT
    status: Status
    corpus: CorpusSummary | None = None
    drift_threshold: float | None = None
    false_alarms: FalseAlarms = FalseAlarms.FAIL
    regressions: int = 0
    """How many cases got worse in at least one regime."""
    record_command: str = "govbench baseline"
    baseline_file: str = "govbench.baseline.jsonl"
    base: BaseResult | None = None
    findings: list[Finding]
    notices: tuple[str, ...] = ()
    unguarded_tools: list[ToolUse] = []
    no_guard: Scores | None = None
    """The scores if every case passed."""
    coverage: Coverage | None = None
    history: History | None = None
    timings: dict[str, Timing] | None = None
    snapshot: SnapshotResult | None = None
    comparison: ComparisonResult | None = None
    changes: list[ChangedRule] = []
    regimes: dict[str, RegimeResult] = {}
    command_line: CommandLine = CommandLine()
    """What the advice's commands are made from. The JSON has only `record_command`."""

    @property
    def passed(self) -> bool:
        """Says whether `govbench run` would exit 0, as it does for a missing baseline that isn't required."""
        return not any(finding.level in (Level.ERROR, Level.FAIL) for finding in self.findings)

    @property
    def is_unmeasured(self) -> bool:
        """Says whether the run ended before it had any verdicts, so that its first finding is all there is to tell."""
        return any(finding.rule is Rule.CANNOT_RUN for finding in self.findings[:1])

    def to_json(self) -> str:
        """Returns what `--report json` prints."""
        return as_json({name: getattr(self, name) for name in self.__struct_fields__ if name != "command_line"})

    def __repr__(self) -> str:
        rules = [finding.rule.value for finding in self.findings]
        return f"Report(status={self.status.value!r}, findings={rules})"
