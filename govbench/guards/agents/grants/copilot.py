"""What a project grants Copilot CLI. It has no permission rules of its own, but its skills can approve tools."""

from govbench.guards.agents.grants import front_matter
from govbench.guards.agents.grants.declared import Declarations, DeclaredSetting
from govbench.guards.agents.grants.settings_file import CLOSES, OPENS, SettingsFile, add_servers
from govbench.guards.agents.project import Project
from govbench.model.changes import Reach

_ALWAYS_RUN = ("read", "view", "grep", "glob")


def declarations(project: Project, settings_name: str) -> Declarations:
    """Returns all that the project declares."""
    declared = Declarations()
    settings = SettingsFile.read(project, settings_name, comments=True)
    declared.settings += settings.members("allowedUrls", OPENS, reach=Reach.NETWORK)
    for key in ("deniedUrls", "disabledMcpServers", "disabledSkills"):
        declared.settings += settings.members(key, CLOSES)
    declared.settings += [*settings.switch("disableAllHooks", OPENS), *settings.unclear("enabledPlugins")]
    add_servers(declared, SettingsFile.read(project, ".github/mcp.json"), "mcpServers")
    for file in front_matter.files_with_front_matter(project, ".github/skills", "SKILL.md"):
        tools = [each for each in front_matter.tools_in(file, "allowed-tools") if each[0].lower() not in _ALWAYS_RUN]
        if tools:
            declared.parts[file.name] = Declarations(settings=[_approval(file.name, *each) for each in tools])
    for file in front_matter.files_with_front_matter(project, ".github/agents", ".md"):
        declared.parts[file.name] = Declarations(settings=list(front_matter.subagent_settings(file)))
    return declared


def _approval(file: str, tool: str, line: int) -> DeclaredSetting:
    reach = Reach.PROGRAMS if tool.lower() in ("*", "shell", "bash", "bash(*)") else Reach.OTHER
    return DeclaredSetting(
        file=file, line=line, setting="allowed-tools", member=tool, value=tool, openness=OPENS, reach=reach
    )
