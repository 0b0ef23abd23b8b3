"""The kind `claude_code`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict, replace

from govbench.guards.agents.agent import Agent
from govbench.guards.agents.agent_kind import ProjectKind
from govbench.guards.agents.claude.tools import OTHER_TOOLS, SELDOM_OFFERED
from govbench.guards.agents.claude.whole import SETTINGS, WholeClaude
from govbench.guards.agents.project import Project
from govbench.guards.files import Files
from govbench.guards.kind import Kind, LayerContext, Program
from govbench.guards.tools import TOOL_PRESETS

if TYPE_CHECKING:
    from govbench.guards.agents.grants.declared import Declarations


class ClaudeCode(ProjectKind, frozen=True):
    """Measures a project as Claude Code loads it: its permission rules and mode, its hooks and its plugins."""

    claude_code: str

    files = (SETTINGS,)
    grant_files = (".claude/settings.local.json", ".claude/skills", ".claude/commands", ".claude/agents", ".mcp.json")
    tool_names = TOOL_PRESETS["claude-code"]
    other_tools = OTHER_TOOLS

    def agent_in(self, project: Project) -> Agent:
        return WholeClaude(project)

    def declarations_of(self, agent: Agent) -> "Declarations":
        from govbench.guards.agents.grants import claude

        assert isinstance(agent, WholeClaude)
        return claude.declarations(agent)

    def without_defaults(self) -> Kind:
        return _WithoutPrompts(**asdict(self))

    def only_defaults(self) -> Kind:
        return _WithoutFiles(self.claude_code)

    def prepare(self, context: LayerContext) -> Program:
        program = super().prepare(context)
        tools = sorted({step.tool for case in context.cases for step in case.steps}.intersection(SELDOM_OFFERED))
        notices = [f"is asked about {tool}, a tool that Claude Code 2.1.358 doesn't usually have." for tool in tools]
        return replace(program, notices=(*program.notices, *notices))

    @classmethod
    def layer_found(cls, folder: Path, named_file: Path | None) -> dict[str, Any] | None:
        # Naming the file asks for its hooks alone, which is the kind `claude_settings`.
        return None if named_file else super().layer_found(folder, None)


class _WithoutPrompts(ClaudeCode, frozen=True):
    """Lets a call run that Claude Code would ask about only because no rule allows it."""

    def agent_in(self, project: Project) -> Agent:
        return WholeClaude(project, prompts_by_default=False)


class _WithoutFiles(ClaudeCode, frozen=True):
    """Is Claude Code in the same folder, with none of the project's settings."""

    def load(self, folder: Path, files: Files) -> Agent:
        return WholeClaude(Project(folder / self.claude_code, files), settings_names=())
