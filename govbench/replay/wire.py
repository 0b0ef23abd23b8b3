"""The lines that a worker is sent. They have types of their own, so that a new field in the model reaches no guard."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from govbench.errors import GovbenchError
from govbench.guards.kind import Renaming
from govbench.model.cases import Stage, Step
from govbench.replay.groups import Group
from govbench.replay.options import ModelAccess, ReplayOptions

Request = Sequence[Step]
"""The steps that a guard is asked about in one session. A worker is never sent anything else of a case."""

_encoder = msgspec.json.Encoder()


class WireStep(Struct, frozen=True, array_like=True, gc=False):
    """Holds a step as worker/call.py reads it: a list in this order."""

    tool: str
    args: dict[str, Any]
    source: str | None
    result: Any


class _WireStepWithExtras(WireStep, frozen=True, array_like=True, gc=False):
    extras: dict[str, Any]


class _PlannedLayer(Struct, frozen=True, kw_only=True):
    function: str | None
    adapter: str | None
    config: dict[str, Any]
    options: dict[str, Any]
    blocks_on: tuple[str, ...]
    true_blocks: bool
    error_refuses: bool
    tools: Mapping[str, Renaming]
    stages: tuple[Stage, ...] | None
    is_framework: bool


class _Plan(Struct, frozen=True, kw_only=True):
    layers: list[_PlannedLayer]
    path: list[str]
    keep_reasons: bool
    tracebacks: bool
    timed: bool
    models: ModelAccess | None


def wire_steps(steps: Request) -> list[WireStep]:
    """Returns the steps in the form that a worker reads."""
    converted = []
    for step in steps:
        extras = step.extras()
        if extras is None:
            converted.append(WireStep(step.tool, step.args, step.source, step.result))
        else:
            converted.append(_WireStepWithExtras(step.tool, step.args, step.source, step.result, extras))
    return converted


def encode_requests(requests: Iterable[Request]) -> bytes:
    """Returns a line for each request."""
    return _encoder.encode_lines([wire_steps(steps) for steps in requests])


def encode_reload(folders: Iterable[str]) -> bytes:
    """Returns the line that has a worker load the guard's modules in these folders afresh."""
    return _encoder.encode_lines([{"reload": list(folders)}])


def encode_plan(group: Group, options: ReplayOptions, scratch: str) -> bytes:
    """Returns a worker's first line. `scratch` is a folder that the group's workers share."""
    layers = []
    for layer, program in group.members:
        needs_scratch = program.in_our_python or program.needs_scratch
        planned = _PlannedLayer(
            function=program.function,
            adapter=program.adapter,
            config=program.config | {"scratch": scratch} if needs_scratch else program.config,
            options=program.options,
            blocks_on=program.blocks_on,
            true_blocks=program.true_blocks,
            error_refuses=program.error_refuses,
            tools=layer.tools,
            stages=program.stages,
            is_framework=program.is_framework,
        )
        layers.append(planned)
    plan = _Plan(
        layers=layers,
        path=_import_path(group, options),
        keep_reasons=options.show_reasons,
        tracebacks=options.tracebacks,
        timed=options.timings,
        models=options.models,
    )
    return _encoder.encode_lines([plan])


def _import_path(group: Group, options: ReplayOptions) -> list[str]:
    if group.in_our_python:
        return [os.path.abspath(folder) for folder in sys.path]
    # Where none of the repository's code is imported, its `queue.py` must not stand in for Python's.
    if group.is_external:
        return []
    for name in options.import_path:
        # Python would skip it, and measure an installed copy of the guard instead.
        if not os.path.isdir(options.folder / name):
            raise GovbenchError(f"import_path: {options.folder / name} is not a folder. Check the path.")
    return [os.path.realpath(options.folder / name) for name in (os.curdir, *options.import_path)]
