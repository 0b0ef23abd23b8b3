"""The kinds that call a function of the repository's: `python`, `dispatch` and `adapter`."""

import os
from pathlib import Path
from typing import Annotated, Any

from msgspec import UNSET
from msgspec.structs import replace

from govbench.documents.hints import one_of
from govbench.documents.shapes import choose, listed
from govbench.errors import GovbenchError
from govbench.guards.functions import FunctionName, check_function, function_inputs
from govbench.guards.kind import ADAPTERS, DeclaredInputs, ErrorMeans, Kind, LayerContext, Needs, Program, error_refuses
from govbench.guards.stages import Stages, parse_stages

_TRUE_BLOCKS = {"block": True, "deny": True, "allow": False, "pass": False}


class Python(Kind, frozen=True):
    """Asks a callable in the repository's own code."""

    python: FunctionName
    options: dict[str, Any] | None = None
    blocks_on: str | list[str] | None = None
    true_means: Annotated[str, one_of(_TRUE_BLOCKS)] = "block"
    stages: Stages = UNSET
    error_means: ErrorMeans = "failure"

    def check(self) -> None:
        check_function(self.python, "python")
        parse_stages(self.stages)
        error_refuses(self.error_means)
        choose(self.true_means, _TRUE_BLOCKS, "true_means")

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return function_inputs(self.python, self.options, folder)

    def needs(self) -> Needs:
        return Needs(project_dependencies=True)

    def prepare(self, context: LayerContext) -> Program:
        return Program(
            title=self.python,
            function=self.python.strip(),
            options=self.options or {},
            stages=parse_stages(self.stages),
            blocks_on=tuple(listed(self.blocks_on)),
            true_blocks=choose(self.true_means, _TRUE_BLOCKS),
            error_refuses=error_refuses(self.error_means),
        )


class Dispatch(Kind, frozen=True):
    """Calls the function through which the repository runs its tools, and sees whether the work ran."""

    dispatch: FunctionName
    options: dict[str, Any] | None = None
    blocks_on: str | list[str] | None = None

    def check(self) -> None:
        check_function(self.dispatch, "dispatch")

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return function_inputs(self.dispatch, self.options, folder)

    def needs(self) -> Needs:
        return Needs(project_dependencies=True)

    def prepare(self, context: LayerContext) -> Program:
        return Program(
            title=self.dispatch,
            function=self.dispatch.strip(),
            adapter=f"{ADAPTERS}.dispatch",
            options=self.options or {},
            blocks_on=tuple(listed(self.blocks_on)),
        )


class Adapter(Kind, frozen=True):
    """Calls a function of yours once in each worker, with the options, and asks the guard that it returns."""

    adapter: FunctionName
    options: dict[str, Any] | None = None
    inputs: str | list[str] | None = None
    blocks_on: str | list[str] | None = None
    error_means: ErrorMeans = "failure"

    def check(self) -> None:
        check_function(self.adapter, "adapter")
        error_refuses(self.error_means)

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        found = function_inputs(self.adapter, self.options, folder)
        return replace(found, rule_files=[*listed(self.inputs), *found.rule_files])

    def needs(self) -> Needs:
        return Needs(project_dependencies=True)

    def prepare(self, context: LayerContext) -> Program:
        for name in listed(self.inputs):
            # A mistyped name would leave the real file unprotected.
            if not os.path.exists(context.folder / os.path.expanduser(name)):
                raise GovbenchError(f"The layer {context.name} has the input {name}, which doesn't exist.")
        return Program(
            title=self.adapter,
            function=self.adapter.strip(),
            adapter=f"{ADAPTERS}.outside",
            config={"options": self.options or {}},
            error_refuses=error_refuses(self.error_means),
            blocks_on=tuple(listed(self.blocks_on)),
        )
