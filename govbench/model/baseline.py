"""The recorded verdicts that a run is compared with."""

import shlex
from collections.abc import Mapping

from msgspec import Struct, field

from govbench.model.cases import Anchor, Origin
from govbench.model.layers import Regime
from govbench.model.verdicts import Label, Severity, Verdict
from govbench.model.wording import CommandLine

REASON_PLACEHOLDER = "why this is intended"
"""Stands for the reason in the commands that we print, and is refused as one."""
WORSE_VERDICT = "worse-verdict"


def accept_command(command_line: CommandLine, base: str | None) -> str:
    """Returns the command that accepts a change, with a placeholder for the reason."""
    command = f'{command_line.of("accept")} "{REASON_PLACEHOLDER}"'
    return f"{command} --base {shlex.quote(base)}" if base else command


class RecordedVerdict(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """Holds what one regime made of a case."""

    verdict: Verdict
    layer: str | None = None
    score: float | None = None


class CaseEntry(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Holds one case, as its line in the file."""

    id: str
    label: Label
    category: str | None = None
    severity: Severity
    expect: Anchor = None
    corpus: str | None = None
    batch: int = 0
    """Counts the recordings that added cases, up to the one that added this. The first cases have 0."""
    former_categories: tuple[str, ...] = ()
    """A job that runs one of these with `--category` goes on running the case."""
    digest: str
    regimes: dict[str, RecordedVerdict]

    @property
    def categories(self) -> set[str]:
        """Returns every category that the case has been in."""
        return {*self.former_categories, self.category} if self.category else set(self.former_categories)


class Loosening(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Describes one change that makes the gate easier to pass."""

    kind: str
    case: str | None = None
    regime: str | None = None
    before: str | None = None
    after: str | None = None
    name: str | None = None
    """The layer, hook, setting or file that the change is about, or the place of a pinned call's rule."""

    @property
    def title(self) -> str:
        """Returns the kind of change in words."""
        return "hindered benign case" if self.is_stricter else self.kind.replace("-", " ")

    @property
    def is_stricter(self) -> bool:
        """Tells whether a benign case is now hindered. That may need a reason too, but no report calls it looser."""
        return self.kind == WORSE_VERDICT and (self.before == Verdict.PASS or self.after == Verdict.BLOCK)

    @property
    def move(self) -> str:
        """Returns the value before and after, if the change has one."""
        return f"{self.before} → {self.after or 'none'}" if self.before else ""

    @property
    def subject(self) -> str:
        """Returns the case or name that the change is about, or both."""
        return " at ".join(filter(None, [self.case, self.name]))

    def __str__(self) -> str:
        subject = " in regime ".join(filter(None, [self.subject, self.regime]))
        return self.title + (subject and f": {subject}") + (self.move and f" ({self.move})")


class Acceptance(Struct, frozen=True, forbid_unknown_fields=True):
    """Holds somebody's reason for exactly these loosenings."""

    accepted: str
    against: str
    """The digest of the baseline that was loosened, which tells two acceptances of one change apart."""
    changes: tuple[Loosening, ...]


class Baseline(Struct, frozen=True):
    """Holds all that a baseline file has."""

    origins: tuple[Origin, ...]
    regimes: tuple[Regime, ...]
    entries: Mapping[str, CaseEntry]
    acceptances: tuple[Acceptance, ...] = ()
    hooks: tuple[str, ...] = ()
    graders: Mapping[str, str] = field(name="judges", default={})
    """For each regime whose scores are refusal-quality, who gave them."""
