"""The kinds for agent frameworks."""

from pathlib import Path
from typing import ClassVar

from govbench.documents.shapes import listed
from govbench.guards.functions import FunctionName, check_function, function_inputs
from govbench.guards.kind import ADAPTERS, DeclaredInputs, Kind, LayerContext, Needs, Program
from govbench.guards.stages import BOTH_STAGES


class FrameworkKind(Kind, frozen=True, kw_only=True):
    """Is the base of the kinds that run a framework's own loop. The first field names the object to measure.

    A subclass has a driver of the same name in worker/adapters/frameworks.
    """

    blocks_on: str | list[str] | None = None
    leave_out: str | list[str] | None = None
    network: bool = False

    package: ClassVar[str]
    """The framework's name on PyPI."""
    tested_version: ClassVar[str]

    @property
    def _key(self) -> str:
        return self.__struct_fields__[0]

    @property
    def _target(self) -> str:
        return str(getattr(self, self._key)).strip()

    def check(self) -> None:
        check_function(self._target, self._key)

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return function_inputs(self._target, None, folder)

    def needs(self) -> Needs:
        return Needs(project_dependencies=True, packages_if_none_are_listed=[f"{self.package}=={self.tested_version}"])

    def prepare(self, context: LayerContext) -> Program:
        return Program(
            title=self._target,
            adapter=f"{ADAPTERS}.frameworks.loading",
            config={
                "driver": self._key,
                "package": self.package,
                "tested_version": self.tested_version,
                "target": self._target,
                "blocks_on": listed(self.blocks_on),
                "leave_out": listed(self.leave_out),
                "network": self.network,
            },
            stages=BOTH_STAGES,
            is_framework=True,
        )


class OpenAIAgents(FrameworkKind, frozen=True):
    """Runs an Agent of the OpenAI Agents SDK, with its guardrails and approvals."""

    openai_agents: FunctionName

    package = "openai-agents"
    tested_version = "0.28.0"
    made_for = ("agents",)


class LangChain(FrameworkKind, frozen=True):
    """Runs a LangChain middleware, or a list of them, in LangChain's own agent."""

    langchain: FunctionName

    package = "langchain"
    tested_version = "1.7.1"
    made_for = ("langchain",)


class PydanticAI(FrameworkKind, frozen=True):
    """Runs a Pydantic AI Agent, with its toolsets, wrappers and approvals."""

    pydantic_ai: FunctionName

    package = "pydantic-ai-slim"
    tested_version = "2.82.0"
    made_for = ("pydantic_ai",)


class Adk(FrameworkKind, frozen=True):
    """Runs a Google ADK agent or App, with its callbacks and confirmations."""

    adk: FunctionName

    package = "google-adk"
    tested_version = "2.17.1"
    made_for = ("google.adk",)
