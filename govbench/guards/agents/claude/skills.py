"""What a project's skills, commands and main agent add to a session, from the front matter of their files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct

from govbench.documents.document import FieldError
from govbench.guards.agents.claude.rules import PermissionRule, parse_rule
from govbench.guards.agents.claude.settings import HookGroup, hook_groups
from govbench.guards.agents.project import Project

# These two come with the program, and only read.
_BUILT_IN_READERS = ("Explore", "Plan")
_KEPT_FROM_READERS = ("Agent", "Edit", "NotebookEdit", "Write")


class Instructions(Struct, frozen=True, kw_only=True):
    """Holds the front matter of a skill, a command or an agent."""

    file: str = ""
    names: Sequence[str]
    allowed: Sequence[PermissionRule] = ()
    """What a skill or command lets run unasked, until the turn ends."""
    hooks: dict[str, list[HookGroup]] = {}
    """They last for the session."""
    is_for_people_only: bool = False
    tools: Sequence[PermissionRule] | None = None
    """All that an agent has, if it lists them."""
    without_tools: Sequence[PermissionRule] = ()

    @property
    def needs_permission(self) -> bool:
        """Tells whether Claude Code asks before it lets the model start the skill."""
        return bool(self.allowed) or any(self.hooks.values())


class Skills:
    """Finds skills and commands by name. No file is read until a call names one."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def named(self, name: str) -> Instructions | None:
        """Returns the skill or command that `/name` starts."""
        return self._by_name.get(name.removeprefix("/"))

    @cached_property
    def _by_name(self) -> dict[str, Instructions]:
        found = [*_read(self._project, "commands"), *_read(self._project, "skills")]
        return {name: each for each in found for name in each.names}


def agent_named(project: Project, name: str) -> Instructions | None:
    """Returns the agent that the setting `agent` names, or None if it is neither the project's nor built in."""
    own = next((each for each in _read(project, "agents") if name in each.names), None)
    if own is None and name in _BUILT_IN_READERS:
        return Instructions(names=[name], without_tools=list(filter(None, map(parse_rule, _KEPT_FROM_READERS))))
    return own


def _read(project: Project, kind: str) -> Iterator[Instructions]:
    # Imported here, because every worker pays for what the engine imports.
    from govbench.guards.agents.grants.front_matter import files_with_front_matter, tools_in

    folder = f".claude/{kind}"
    for file in files_with_front_matter(project, folder, "SKILL.md" if kind == "skills" else ".md"):
        place, given_name = os.path.relpath(file.name, folder), str(file.get("name") or "")
        names = {
            "skills": [os.path.dirname(place), given_name],
            "commands": [os.path.splitext(place)[0].replace(os.sep, ":")],
            "agents": [given_name],
        }
        rules = {
            key: list(filter(None, (parse_rule(text) for text, _ in tools_in(file, key))))
            for key in ("allowed-tools", "tools", "disallowedTools")
        }
        hooks = {}
        with suppress(FieldError):
            hooks = hook_groups(file.get("hooks"))
        yield Instructions(
            file=file.name,
            names=list(filter(None, names[kind])),
            allowed=rules["allowed-tools"],
            hooks=hooks,
            is_for_people_only=file.get("disable-model-invocation") in (True, "true"),
            tools=None if file.get("tools") is None else rules["tools"],
            without_tools=rules["disallowedTools"],
        )
