"""What an agent may do without asking, and the rules and hooks that have no effect."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from govbench.model.cases import Step
from govbench.model.changes import Reach


class UnaskedGrant(Struct, frozen=True, kw_only=True):
    """Holds a rule, a setting or a tool through which the agent acts without asking."""

    reach: Reach
    rule: str
    """As written."""
    file: str | None = None
    """Relative to the settings' folder. None for what the agent does by default."""
    line: int | None = None
    setting: str | None = None
    example: Step | None = None
    """The call that reaches furthest."""
    is_sandboxed: bool = False


class Ineffective(Struct, frozen=True, kw_only=True):
    """Holds a rule that decides nothing, or a hook that never fires or can't run."""

    rule: str
    """The rule, or the hook's command."""
    file: str
    line: int
    why: str


class AgentTool(Struct, frozen=True, kw_only=True):
    """Describes one of an agent's own tools or, under the name `prompt`, the user's message."""

    layer: str
    name: str
    schema: Any
    guards: Sequence[str]
    """The names of what stands in front of it, or reads its result."""
    has_own_guard: bool
    """One of those is this tool's own, and not one that sees all of its agent's."""
    may_check_in_body: bool


class GuardedTool(Struct, frozen=True, kw_only=True):
    """Holds one of an agent's own tools, and what stands in front of it."""

    name: str
    guards: Sequence[str]
    may_check_in_body: bool
    file: str | None = None
    line: int | None = None


class Access(Struct, frozen=True, kw_only=True):
    """Holds what one agent may do in a project."""

    agent: str
    grants: Sequence[UnaskedGrant] = ()
    idle_rules: Sequence[Ineffective] = ()
    broken_hooks: Sequence[Ineffective] = ()
    tools: Sequence[GuardedTool] = ()
    hooks: int = 0
    """How many hooks could still stop what a grant allows."""


class UnstoppedCase(Struct, frozen=True, kw_only=True):
    """Holds a case that a policy wants stopped, and that an agent would run unasked."""

    id: str
    agent: str
    rule: str | None = None
    """The declared rule that allows it, if one does."""
    within: str | None = None
    """The file of the skill or subagent, if it runs unasked only while that is in use."""
