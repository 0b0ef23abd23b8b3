"""What a change does to a guard: each rule that became weaker or stronger, with calls that show it."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from govbench.model.cases import Step
from govbench.model.verdicts import Verdict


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
