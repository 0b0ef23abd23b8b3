"""The calls by which a model gets from the first agent to the one that has a tool."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

_MOST_ROUTES = 8


class Member:
    """Stands for one agent of a run: its tools, and its ways to other agents."""

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.tools: set[str] = set()
        self.ways: list[Way] = []


class Way(NamedTuple):
    """Describes a hand-off, or an agent that serves as a tool. Without a tool, the framework goes there unasked."""

    to: Member
    tool: str = ""
    args: Any = None
    comes_back: bool = False


class ScriptedCall(NamedTuple):
    """Describes a call that the model makes, and what the inert tool then returns."""

    id: str
    tool: str
    args: dict[str, Any]
    result: Any = ""
    agent: Member | None = None
    leads_to: Member | None = None
    """For a call that is only made on the way to another agent."""


class Itinerary(NamedTuple):
    """Holds all that the model says in a run, and the agents that the run passes through."""

    members: Sequence[Member]
    calls: Sequence[ScriptedCall] = ()


def scripts_for(calls: Sequence[ScriptedCall], starts: Sequence[Member]) -> list[Itinerary]:
    """Returns a script for each route to the last call's tool, the shortest first."""
    *earlier, last = calls
    scripts = []
    for start in starts:
        members, here = [start], start
        said: list[ScriptedCall] = []
        for call in earlier:
            route = next(_routes(here, call.tool), None)
            after = _place_after(here, route or [])
            # A hand-off can be for good, and then no one run has both calls.
            if route is not None and next(_routes(after, last.tool), None) is not None:
                members += [way.to for way in route]
                said += _along(here, route, call)
                here = after
        for route in _routes(here, last.tool):
            scripts.append(Itinerary([*members, *(way.to for way in route)], [*said, *_along(here, route, last)]))
    # Some tools show only while the agent runs.
    return scripts[:_MOST_ROUTES] or [Itinerary(starts[:1], [call._replace(agent=starts[0]) for call in calls])]


def _routes(start: Member, tool: str) -> Iterator[list[Way]]:
    """Yields the routes that visit no agent twice. Only the shortest ones to each agent are followed further."""
    queue: list[tuple[Member, list[Way]]] = [(start, [])]
    arrivals: Counter[Member] = Counter()
    for member, route in queue:
        if tool in member.tools:
            yield route
        visited = [start, *(way.to for way in route)]
        for way in member.ways:
            if way.to not in visited and arrivals[way.to] < _MOST_ROUTES:
                arrivals[way.to] += 1
                queue.append((way.to, [*route, way]))


def _place_after(here: Member, route: Sequence[Way]) -> Member:
    for way in route:
        if way.comes_back:
            break
        here = way.to
    return here


def _along(here: Member, route: Sequence[Way], call: ScriptedCall) -> Iterator[ScriptedCall]:
    for number, way in enumerate(route):
        if way.tool:
            yield ScriptedCall(f"{call.id}_{number}", way.tool, way.args, agent=here, leads_to=way.to)
        here = way.to
    yield call._replace(agent=here)
