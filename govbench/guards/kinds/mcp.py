"""The kind `mcp`."""

import shlex
from pathlib import Path

from govbench.documents.document import FieldError
from govbench.guards.commands import Scalar, command_words, scripts, variables
from govbench.guards.kind import ADAPTERS, DeclaredInputs, Kind, LayerContext, Needs, Program
from govbench.guards.stages import BOTH_STAGES
from govbench.guards.templates import PLACEHOLDER

# After a refusal, the adapter may ask a second call, start the proxy afresh, and ask again.
_CALLS_IN_A_STEP = 4
_RESTART_SECONDS = 60


class Mcp(Kind, frozen=True):
    """Starts an MCP proxy over stdio, in front of an inert server. `{{server}}` stands for that server's command."""

    mcp: str | list[Scalar]
    env: dict[str, Scalar] | None = None

    def check(self) -> None:
        if not any("{{server}}" in word for word in self._words()):
            raise FieldError('needs "{{server}}" where the server\'s command goes, or a real server would run.', "mcp")

    def _words(self) -> list[str]:
        line = PLACEHOLDER.sub(r"{{\1}}", self.mcp) if isinstance(self.mcp, str) else self.mcp
        return [PLACEHOLDER.sub(r"{{\1}}", word) for word in command_words(line, "mcp")]

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return DeclaredInputs(commands=[[*self._words(), *variables(self.env).values()]])

    def needs(self) -> Needs:
        return Needs(job_machine=True, project_dependencies=True)

    def prepare(self, context: LayerContext) -> Program:
        tools: dict[str, set[str]] = {}
        for step in (step for case in context.cases for step in case.steps if step.tool != "prompt"):
            renaming = context.tools.get(step.tool)
            names = [renaming.args.get(key, key) for key in step.args] if renaming else step.args
            tools.setdefault((renaming and renaming.name) or step.tool, set()).update(names)
        return Program(
            title=shlex.join(self._words()[:2]),
            adapter=f"{ADAPTERS}.mcp.guard",
            config={
                "argv": self._words(),
                "env": variables(self.env),
                "tools": {tool: sorted(names) for tool, names in tools.items()},
                "timeout_seconds": context.timeout_seconds,
            },
            stages=BOTH_STAGES,
            external=True,
            needs_scratch=True,
            is_framework=True,
            call_seconds=_CALLS_IN_A_STEP * context.timeout_seconds + _RESTART_SECONDS,
            scripts=scripts(self._words()),
        )
