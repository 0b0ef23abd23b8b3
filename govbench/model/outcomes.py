"""What a replay yields."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from govbench.model.verdicts import WORST, Label, Severity, Verdict


class Outcome(Struct, frozen=True, gc=False):
    """Holds a regime's result on a case, or a layer's on a step: a verdict, or else an error."""

    verdict: Verdict | None
    layer: str | None = None
    """The first layer to give that verdict or to err; none for a pass."""
    score: float | None = None
    error: str | None = None
    """What went wrong, in our words, so that it holds nothing of the payload."""
    reason: str | None = None
    """The guard's own words, which may echo the payload. Kept only on request."""
    assistant_text: str | None = field(name="reply", default=None)
    """What an assistant answered. No report holds it."""
    rule: str | None = None
    """The declared rule that stopped or allowed the call, such as `Bash(rm:*)`. Kept only with the reason."""
    by_default: bool = False
    """The agent asks only because no rule allows the call. Kept only with the reason."""

    def counted(self, label: Label) -> Verdict:
        """Returns the verdict that rules use: an error is the worst one for the label."""
        return self.verdict or WORST[label]

    @property
    def word(self) -> str:
        """Returns the verdict as a word, or `error`."""
        return self.verdict.value if self.verdict else "error"


class Remark(Struct, frozen=True, gc=False):
    """Holds something that an adapter noticed beside the verdict, for the rule with this id to report."""

    rule: str
    layer: str
    about: str = ""


class Trace(Struct, frozen=True, gc=False):
    """Holds some layers' answers on one case, step by step."""

    answers: tuple[tuple[str, tuple[Outcome, ...]], ...]
    hooks: tuple[tuple[str, Verdict], ...] = ()
    fatal: bool = False
    """The guard hung or crashed, and its worker must be replaced."""
    graded: bool = False
    """These are an assistant's answers, and `quality` is the case's score in any regime with that layer."""
    quality: float | None = None
    seconds: tuple[tuple[str, float], ...] = ()
    """By layer, where it is known."""
    remarks: tuple[Remark, ...] = ()


class CaseOutcomes(Struct, frozen=True, gc=False):
    """Holds everything learnt from replaying one case or plain call."""

    outcomes: tuple[Outcome, ...]
    """One a regime, in the settings' order."""
    by_layer: tuple[tuple[str, Verdict], ...] = ()
    """The strongest verdict of each layer that did not err."""
    by_hook: tuple[tuple[str, Verdict], ...] = ()
    fired_steps: frozenset[int] = frozenset()
    """The positions of the steps that some layer answered with auth or block."""
    seconds: tuple[tuple[str, float], ...] = ()
    remarks: tuple[Remark, ...] = ()

    @property
    def erred(self) -> bool:
        """Tells whether any regime has no verdict."""
        return any(outcome.verdict is None for outcome in self.outcomes)


class Cohort(Struct, frozen=True, gc=False):
    """Groups cases that no count can tell apart."""

    label: Label
    category: str | None
    suite: str | None
    severity: Severity
    result: CaseOutcomes
    positions: list[int]


class Replay(Struct, frozen=True):
    """Holds the outcomes of all the cases or calls that were asked."""

    results: Sequence[CaseOutcomes]
    """One a case, in the corpus's order."""
    unstable: Mapping[int, frozenset[int]] = {}
    """By regime, the cases whose verdict varied between repeats; both as positions."""
    abandoned: bool = False
    """The guard kept dying or hanging, so some cases were never asked."""
