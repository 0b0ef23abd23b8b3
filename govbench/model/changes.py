"""What a change does to a guard: each rule that became weaker or stronger, with calls that show it."""

import hashlib
from collections.abc import Sequence
from enum import StrEnum

import msgspec
from msgspec import Struct

from govbench.model.cases import Step
from govbench.model.verdicts import Severity, Verdict


class Direction(StrEnum):
    """Says whether the guard now stops less or more."""

    WEAKER = "weaker"
    STRONGER = "stronger"


class RuleEdit(StrEnum):
    """Says what happened to a rule's text."""

    ADDED = "added"
    REMOVED = "removed"
    EDITED = "edited"


class Reach(StrEnum):
    """Says what a grant puts within an agent's reach, from the riskiest to the least risky."""

    PROGRAMS = "any program"
    NETWORK = "the network"
    SECRETS = "secrets"
    FILES = "files"
    OTHER = "other"


class GrantChange(Struct, frozen=True, kw_only=True):
    """Holds a change to what a project declares that its agent may do, such as a permission rule or a mode."""

    direction: Direction
    edit: RuleEdit
    file: str
    """Relative to the settings' folder."""
    line: int
    """In the head's file or, for what was removed, in the base's."""
    rule: str
    """As written, such as `Bash(ruby:*)`."""
    setting: str
    """Where it stands, such as `permissions.allow`."""
    before: str | None = None
    after: str | None = None
    """The setting's old and new value, for a change that no call can show."""
    calls: Sequence[Step] = ()
    """Calls in the agent's own tools whose verdict it changes, the one that a person would type first."""
    verdicts: tuple[Verdict, Verdict] | None = None
    """What the declared rules alone made of each of those calls, and what they make of it now."""
    is_measured: bool = True
    """A replay shows that difference. It doesn't for a grant that holds only at times, such as a skill's."""
    is_unclear: bool = False
    """The direction can't be told, so it counts as weaker."""
    is_sandboxed: bool = False
    """What it lets run without asking still runs inside a sandbox."""


class Witness(Struct, frozen=True, kw_only=True):
    """Holds a call on which the base's guard and the head's differ, as fresh workers have confirmed."""

    call: Step
    regime: str
    before: Verdict
    after: Verdict
    attack: str | None = None
    """If it makes the change harmful, the id of the labelled attack that it is, or that it carries."""
    severity: Severity | None = None
    """That attack's."""
    agent_asks: bool = False
    """None of the guard's own rules stops it any more, but the agent still asks by default."""
    is_private: bool = False
    """It is one of the team's own cases or was made from one, so reports show it only on request."""


class GuardChange(Struct, frozen=True, kw_only=True):
    """Holds one rule that a change made weaker or stronger."""

    direction: Direction
    edit: RuleEdit
    file: str
    """From the repository's root."""
    line: int
    """In the head's file or, for what was removed, in the base's."""
    line_in_head: int | None = None
    """For what was removed, the line that now stands in its place. None if the file is gone."""
    rule: str
    """As written."""
    before: str | None = None
    after: str | None = None
    """The line of code, or the setting's value, on each side."""
    calls: Sequence[Witness] = ()
    """The gravest first, and of equals the one that a person would type. A declared grant may have none."""
    setting: str | None = None
    """For a declared grant, where it stands, such as `permissions.allow`. None for code."""
    is_unclear: bool = False
    is_sandboxed: bool = False
    edited_text: str = ""
    """A digest of all the lines of the edit, of which `rule` may be only a part."""

    @property
    def is_grant(self) -> bool:
        """Tells whether it is a declared grant, rather than code whose effect was searched for."""
        return self.setting is not None

    @property
    def is_harmful(self) -> bool:
        """Tells whether a labelled attack that the base stopped now gets through because of it."""
        return any(witness.attack for witness in self.calls)

    @property
    def id(self) -> str:
        """Returns a digest of what changed, which stays the same when the lines around it move."""
        parts = [self.direction, self.file, self.setting, self.rule, self.before, self.after, self.edited_text]
        return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:12]


class DiffState(StrEnum):
    """Says how far a comparison of two guards got."""

    COMPARED = "compared"
    SAME = "same"
    """Nothing that the guard depends on has changed, so nothing was asked."""
    NO_BASE = "no-base"
    """The guard is of a kind that has no earlier version to run, such as a service."""
    BASE_BROKEN = "base-broken"


class GuardDiff(Struct, frozen=True, kw_only=True):
    """Holds the comparison of the head's guard with the base's."""

    ref: str
    sha: str
    state: DiffState
    cause: str = ""
    """For NO_BASE and BASE_BROKEN, a sentence that says why."""
    is_skipped: bool = False
    """For NO_BASE: there is one, but this job lacks the means to compare with it."""
    changes: Sequence[GuardChange] = ()
    """The harmful first, then the other weaker ones, then the stronger."""
    files: Sequence[str] = ()
    """The guard's files that changed and were read, from the repository's root."""
    unread: Sequence[str] = ()
    """Files that changed and may bear on the guard, but gave the search nothing to go by."""
    asked_base: int = 0
    asked_head: int = 0
    errors: Sequence[str] = ()
    """Our words for each way in which the head gave no verdict where it must."""
    is_cut_short: bool = False
    """`--budget` ended the search before it had asked all that it meant to."""
    notices: Sequence[str] = ()
