"""Settings for the commands that need no settings file, with the guard that is found in the folder."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import convert
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.guards.agents.agent_kind import ProjectKind
from govbench.guards.kind import Layer
from govbench.guards.registry import load_kind
from govbench.model.layers import Regime
from govbench.settings.merge import read_settings
from govbench.settings.values import Flags, Settings
from govbench.system.git import repository_root
from govbench.system.host import Host

# By the key of each agent's kind, the files and folders without which it need not even be imported.
_SIGNS = {
    "claude_code": (".claude", ".mcp.json"),
    "codex": (".codex",),
    "copilot": (".github/hooks", ".github/copilot", ".github/skills", ".github/agents", ".github/mcp.json"),
    "gemini": (".gemini",),
    "cursor": (".cursor",),
}
AGENT_FILES = [sign for signs in _SIGNS.values() for sign in signs]


def nearest_settings(flags: Flags) -> Settings:
    """Reads the settings, if there are any. Without them, the project is this folder or else its repository's root."""
    settings = read_settings(flags)
    root = repository_root(Path.cwd())
    if settings.file or settings.layers or root is None or agent_layers(settings.folder):
        return settings
    return replace(settings, folder=Path(os.path.relpath(root))) if agent_layers(root) else settings


def agent_layers(folder: Path) -> list[Layer]:
    """Returns a layer for each coding agent that has a settings file in the folder, or any grant."""
    layers = []
    for key, signs in _SIGNS.items():
        if any(os.path.exists(folder / sign) for sign in signs):
            kind = load_kind(key)
            assert issubclass(kind, ProjectKind)
            if any(os.path.isfile(folder / name) for name in kind.files) or kind.layer_found(folder, None):
                layers.append(Layer(key, convert({key: os.curdir}, kind)))
    return layers


def side_by_side(settings: Settings, layers: Sequence[Layer]) -> Settings:
    """Returns the settings with just these layers, each a regime of its own."""
    return replace(settings, layers=tuple(layers), regimes=tuple(Regime(each.name, (each.name,)) for each in layers))


def with_found_guard(settings: Settings, host: Host) -> Settings:
    """Returns the settings as they are if they have a guard, and otherwise with the one that the folder has."""
    if settings.layers:
        return settings
    layers = agent_layers(settings.folder)
    if not layers:
        # Imported here, because it loads every kind.
        from govbench.flows.init.guard import find_guard
        from govbench.settings.layers import parse_layer

        layers = [parse_layer("hooks", each) for each in find_guard(settings.folder, None, host)]
    if not layers:
        raise GovbenchError(
            "No guard was found: this folder has no govbench.yml, and no rules, grants or hooks for a coding agent, "
            "such as .claude/settings.json."
        )
    return side_by_side(settings, layers)
