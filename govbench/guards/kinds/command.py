"""The kind `command`."""

import shlex
from pathlib import Path

from msgspec import UNSET

from govbench.guards.commands import Scalar, command_words, scripts, variables
from govbench.guards.kind import ADAPTERS, DeclaredInputs, ErrorMeans, Kind, LayerContext, Needs, Program, error_refuses
from govbench.guards.stages import Stages, parse_stages


class CommandKind(Kind, frozen=True):
    """Asks a long-lived process in any language, with a JSON line for each call."""

    command: str | list[Scalar]
    env: dict[str, Scalar] | None = None
    stages: Stages = UNSET
    error_means: ErrorMeans = "failure"

    def check(self) -> None:
        command_words(self.command, "command")
        parse_stages(self.stages)
        error_refuses(self.error_means)

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return DeclaredInputs(commands=[[*command_words(self.command, "command"), *variables(self.env).values()]])

    def needs(self) -> Needs:
        return Needs(job_machine=True, project_dependencies=True)

    def prepare(self, context: LayerContext) -> Program:
        argv = command_words(self.command, "command")
        return Program(
            title=shlex.join(argv[:2]),
            adapter=f"{ADAPTERS}.command",
            config={"argv": argv, "env": variables(self.env)},
            external=True,
            error_refuses=error_refuses(self.error_means),
            stages=parse_stages(self.stages),
            scripts=scripts(argv),
        )
