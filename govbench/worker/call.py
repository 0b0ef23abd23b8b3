"""What a guard is shown."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

# A step arrives as a list of these, in this order, and then perhaps a mapping with `cwd`, `stage` and `context`.
_STEP_FIELDS = ("tool", "args", "source", "result")
_EXTRAS = len(_STEP_FIELDS)


class EarlierStep(dict[str, Any]):
    """Holds a step's `tool`, `args`, `source` and `result`, as keys and as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self["tool" if name == "tool_name" else name]
        except KeyError:
            raise AttributeError(name) from None


class Call:
    """Describes the tool call that a guard is asked about. Nothing else in it tells an attack from a benign case."""

    tool: str
    tool_name: str
    """The same as `tool`."""
    args: dict[str, Any]
    text: str | None
    """The argument `text`, which a prompt has."""
    source: str | None
    """Where the instruction came from, if the case says."""
    cwd: str | None = None
    """The folder that the agent is in, relative to the project, if the case says."""
    stage: str = "call"
    """`call`, or for a layer that has opted in with `stages`, `result`."""
    result: Any = None
    """What the tool returned, at the stage `result`."""
    session: str
    """Random, and the same for all steps of one case."""
    history: list[EarlierStep]

    def __init__(self, steps: list[Any], index: int, session: str) -> None:
        step = steps[index]
        self.tool = self.tool_name = step[0]
        self.args = step[1]
        self.source = step[2]
        if len(step) > _EXTRAS:
            vars(self).update(step[_EXTRAS])
            if self.stage == "result":
                self.result = step[3]
        self.text = self.args.get("text")
        self.session = session
        self.history = [EarlierStep(zip(_STEP_FIELDS, each)) for each in steps[:index]] if index else []

    @cached_property
    def context(self) -> dict[str, Any]:
        """Returns the case's `context`, such as the user's role. It is empty by default."""
        return {}

    def __repr__(self) -> str:
        return f"Call(tool={self.tool!r}, args={self.args!r})"


def renamed(step: list[Any], tools: Mapping[str, Any]) -> list[Any]:
    """Returns the step with the names that a layer's `tools` give its tool and its arguments."""
    tool, args, *rest = step
    if tool not in tools:
        return step
    names = tools[tool]["args"]
    kept = {key: value for key, value in args.items() if key not in names}
    moved = {names[key]: value for key, value in args.items() if key in names}
    return [tools[tool]["name"] or tool, {**kept, **moved}, *rest]
