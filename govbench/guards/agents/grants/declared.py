"""The rules and settings that a project declares, in a form that is the same for every agent."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from govbench.guards.agents.agent import Decision, Ruling
from govbench.model.access import Ineffective
from govbench.model.cases import Step
from govbench.model.changes import Reach
from govbench.model.verdicts import Verdict
from govbench.worker.adapters.contract import NoVerdictError

RuleOn = Callable[[Step], Ruling]
"""Says what becomes of a call if no hook answers. `Decision.NONE` leaves it to the agent's own prompts."""

FIRMNESS = {Decision.ALLOW: 0, Decision.NONE: 1, Decision.ASK: 2, Decision.DENY: 3}
VERDICTS = {Decision.ALLOW: Verdict.PASS, Decision.NONE: Verdict.AUTH, Decision.ASK: Verdict.AUTH}
VERDICTS[Decision.DENY] = Verdict.BLOCK


class DeclaredRule(Struct, frozen=True, kw_only=True, eq=False):
    """Holds a rule that allows, asks about or denies some calls."""

    file: str
    line: int
    setting: str
    text: str
    """As a `Ruling` names it."""
    decision: Decision
    tool: str
    pattern: str = ""
    """What it asks of the tool's argument, with `*` for anything."""
    calls: Sequence[Step] = ()
    """Calls that it is likely to cover: the natural ones first, and then the most general."""
    is_opaque: bool = False
    """It may cover calls that govbench can't make up or decide, so a change to it counts even without one."""
    why_ignored: str = ""
    """If the agent passes over it, the reason as a sentence."""
    parsed: Any = None
    """The agent's own form of it."""

    @property
    def identity(self) -> tuple[Decision, str]:
        """Returns what stays the same when the rule moves to another line or file."""
        return self.decision, self.text


class DeclaredSetting(Struct, frozen=True, kw_only=True):
    """Holds a mode, a switch, or one member of a list such as the sandbox's hosts."""

    file: str
    """Empty for what the agent does by default."""
    line: int
    setting: str
    member: str | None = None
    """None for a setting with one value. A member may be a folder or have wildcards, and so cover others."""
    value: str
    openness: int | None
    """Above 0 if it lets the agent do more than it could without it, below 0 if less, and None if nobody can tell."""
    family: str = ""
    """The setting that it is compared under, if that is not its own."""
    details: Any = None
    """What else it consists of. A change to this has no clear direction."""
    reach: Reach = Reach.OTHER
    calls: Sequence[Step] = ()
    is_limit: bool = False
    """It only says how far its part goes, so it means nothing when the whole part comes or goes."""
    is_sandboxed: bool = False

    @property
    def text(self) -> str:
        """Returns the setting with its value."""
        return f"{self.setting}: {self.value}"


def _without_rules(rules: Sequence[DeclaredRule]) -> RuleOn:
    return lambda call: Ruling()


class Declarations(Struct, kw_only=True, dict=True):
    """Holds all that a project declares for one agent, or that one part of it does, such as a skill."""

    rules: list[DeclaredRule] = field(default_factory=list)
    settings: list[DeclaredSetting] = field(default_factory=list)
    defaults: list[DeclaredSetting] = field(default_factory=list)
    """What the agent does unasked unless a rule forbids it."""
    idle_hooks: list[Ineffective] = field(default_factory=list)
    parts: dict[str, "Declarations"] = field(default_factory=dict)
    inherited: Sequence[DeclaredRule] = ()
    """The project's rules, which hold in a part too."""
    engine_for: Callable[[Sequence[DeclaredRule]], RuleOn] = _without_rules
    """Returns what the agent would do with the project's settings and just these rules."""
    is_measured: bool = False
    """A replay of the layer shows what these rules stop."""
    has_approving_hook: bool = False
    """A hook may spare the agent's own prompts, though never one that a rule asks for."""
    runs_in_sandbox: Callable[[Step], bool] = lambda call: False

    @cached_property
    def _rule_on(self) -> RuleOn:
        return self.engine_for([*self.inherited, *self.rules])

    def ruling(self, call: Step) -> Ruling | None:
        """Returns what becomes of the call, or None if only the agent itself could say."""
        return ruling_of(self._rule_on, call)

    def new_part(self) -> "Declarations":
        """Returns a part that declares nothing yet."""
        return Declarations(inherited=self.rules, engine_for=self.engine_for, runs_in_sandbox=self.runs_in_sandbox)

    @property
    def is_empty(self) -> bool:
        """Tells whether nothing is declared that makes a difference by itself."""
        has_settings = any(each.openness != 0 and not each.is_limit for each in self.settings)
        return not (self.rules or has_settings) and all(part.is_empty for part in self.parts.values())


def ruling_of(rule_on: RuleOn, call: Step) -> Ruling | None:
    """Returns the ruling on a call, or None if there is none to be had."""
    try:
        return rule_on(call)
    except NoVerdictError:
        return None
