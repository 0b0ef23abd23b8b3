"""The kinds for agent frameworks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta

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
    context: Mapping[str, Any] = {}
    context_factory: FunctionName | None = None
    fake_backends: Mapping[str, FunctionName] = {}
    grants: Mapping[str, Annotated[str, Meta(min_length=1)]] = {}

    package: ClassVar[str]
    """The framework's name on PyPI."""
    tested_version: ClassVar[str]

    @property
    def _key(self) -> str:
        return self.__struct_fields__[0]

    @property
    def target(self) -> str:
        """Returns the name of the object, as in `app:agent`."""
        return str(getattr(self, self._key)).strip()

    def check(self) -> None:
        check_function(self.target, self._key)
        if self.context_factory:
            check_function(self.context_factory, "context_factory")
        for function in self.fake_backends.values():
            check_function(function, "fake_backends")

    def is_offline(self) -> bool:
        return not self.network

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return function_inputs(self.target, None, folder)

    def needs(self) -> Needs:
        return Needs(project_dependencies=True, packages_if_none_are_listed=[f"{self.package}=={self.tested_version}"])

    def _drivers_own(self) -> dict[str, Any]:
        return {}

    def prepare(self, context: LayerContext) -> Program:
        return Program(
            title=self.target,
            adapter=f"{ADAPTERS}.frameworks.loading",
            config={
                "driver": self._key,
                "package": self.package,
                "tested_version": self.tested_version,
                "target": self.target,
                "blocks_on": listed(self.blocks_on),
                "leave_out": listed(self.leave_out),
                "network": self.network,
                "context": self.context,
                "context_factory": self.context_factory,
                "fake_backends": self.fake_backends,
                "grants": self.grants,
                **self._drivers_own(),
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
    """Runs a LangChain agent or a LangGraph graph, or else a middleware or a list of them in an agent of ours."""

    langchain: FunctionName
    approve_with: Any = None

    package = "langchain"
    tested_version = "1.7.1"
    made_for = ("langchain", "langgraph")

    def _drivers_own(self) -> dict[str, Any]:
        return {"approve_with": self.approve_with}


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
