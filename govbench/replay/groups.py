"""Which layers run together, and where."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from govbench.guards.kind import Grader, Layer, LayerContext, Lookup, Program
from govbench.model.cases import Case
from govbench.model.layers import Regime, hook_name
from govbench.replay.pool.case_folders import Copy, plan_copies
from govbench.settings.values import Settings
from govbench.system.host import Host


class Group(Struct, frozen=True):
    """Holds the layers that one worker answers for."""

    members: Sequence[tuple[Layer, Program]]
    copies: Sequence[Copy] | None = None
    """What each case's folders start with, if the group is isolated."""

    @property
    def names(self) -> list[str]:
        """Returns the layers' names."""
        return [layer.name for layer, _ in self.members]

    @property
    def waits(self) -> bool:
        """Tells whether each request takes long enough to be worth several workers."""
        return self.copies is not None or any(program.waits for _, program in self.members)

    @property
    def is_slow(self) -> bool:
        """Tells whether a request takes milliseconds or more, so that an analysis must choose what it asks."""
        return self.waits or any(program.is_framework for _, program in self.members)

    @property
    def concurrency(self) -> int | None:
        """Returns the most requests that may be in flight at once, if a layer limits that."""
        return min((program.concurrency for _, program in self.members if program.concurrency), default=None)

    @property
    def is_external(self) -> bool:
        """Tells whether its workers import none of the repository's code."""
        return all(program.external for _, program in self.members)

    @property
    def is_swept(self) -> bool:
        """Tells whether it is one of several variants of a guard."""
        return any(layer.swept for layer, _ in self.members)

    @property
    def in_our_python(self) -> bool:
        """Tells whether its workers need govbench's own dependencies."""
        return any(program.in_our_python for _, program in self.members)

    @property
    def is_service(self) -> bool:
        """Tells whether its workers only ask over HTTP, and so run no code but ours."""
        return any(program.has_secrets for _, program in self.members)

    @property
    def may_run_on_cluster(self) -> bool:
        """Tells whether a cluster may run it. A service's secrets stay here, and a limit holds on one machine only."""
        return not self.is_service and self.concurrency is None

    def step_seconds(self, timeout_seconds: float) -> float:
        """Returns how long the group may take over one step."""
        return sum(program.call_seconds or timeout_seconds for _, program in self.members)


class Lineup(Struct, frozen=True, kw_only=True):
    """Holds every layer that a regime uses, ready to be asked."""

    groups: Sequence[Group]
    lookups: Sequence[tuple[str, Lookup]]
    hooks: tuple[str, ...]
    notices: tuple[str, ...]
    graders: Mapping[str, tuple[Layer, Grader]] = {}
    """By the name of each assistant layer."""

    def graders_of(self, regimes: Sequence[Regime]) -> dict[str, str]:
        """Returns who gives the scores of each regime that has an assistant."""
        by_regime = {}
        for regime in regimes:
            names = {grader.name for layer, (_, grader) in self.graders.items() if layer in regime.layers}
            if names:
                by_regime[regime.name] = ", ".join(sorted(names))
        return by_regime


def line_up(settings: Settings, cases: Sequence[Case], host: Host) -> Lineup:
    """Prepares the layers, reading every file and variable that they need. `cases` is the whole corpus."""
    environment = host.guard_environment()
    programs = []
    lookups = []
    notices = []
    graders = {}
    for layer in settings.used_layers():
        context = LayerContext(
            name=layer.name,
            folder=settings.folder,
            environment=environment,
            cases=cases,
            timeout_seconds=settings.timeout_seconds,
            tools=layer.tools,
            isolated=layer.isolate,
        )
        prepared = layer.kind.prepare(context)
        notices += [f"The layer {layer.name} {notice}" for notice in prepared.notices]
        if prepared.grader:
            graders[layer.name] = (replace(layer, tools={}), prepared.grader)
        if isinstance(prepared, Lookup):
            lookups.append((layer.name, prepared))
        else:
            programs.append((layer, prepared))

    hooks = {hook_name(layer.name, hook) for layer, program in programs for hook in program.hooks}
    home = Path(environment.get("HOME") or os.devnull)
    return Lineup(
        groups=_grouped(programs, settings.folder, home),
        lookups=lookups,
        hooks=tuple(sorted(hooks)),
        notices=tuple(notices),
        graders=graders,
    )


def _grouped(programs: Sequence[tuple[Layer, Program]], folder: Path, home: Path) -> list[Group]:
    together = []
    apart = []
    for layer, program in programs:
        if layer.isolate:
            apart.append(Group([(layer, program)], plan_copies(layer, program.scripts, folder, home)))
        elif program.external or layer.swept or program.grader or program.is_framework:
            # Variants of one guard would otherwise remember each other's calls.
            apart.append(Group([(layer, program)]))
        else:
            # As in production, the repository's Python layers share a process, and may share state.
            together.append((layer, program))
    return [Group(together), *apart] if together else apart
