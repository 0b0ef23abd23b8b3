"""The plugins that a project enables, as far as they are in its own repository."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from govbench.documents.document import Document
from govbench.documents.shapes import convert, listed
from govbench.guards.agents.project import Project
from govbench.guards.templates import follow

MANIFEST = ".claude-plugin/plugin.json"
USUAL_HOOKS = "hooks/hooks.json"
_CATALOGUE = ".claude-plugin/marketplace.json"


class Plugin(Struct, frozen=True):
    """Holds one of a plugin's sets of hooks, and the file that has it."""

    root: str
    document: Document
    hooks: Any


class _PluginManifest(Struct):
    name: str
    version: str = ""
    description: str = ""
    author: dict[str, Any] = {}
    keywords: list[str] = []
    hooks: str | dict[str, Any] | list[Any] = []


def plugin_hooks(project: Project, plugin_id: str, marketplaces: Mapping[str, Any]) -> Iterator[Plugin]:
    """Yields the hooks of the plugin NAME@MARKETPLACE, or notes that it is left out."""
    folder = plugin_folder(project, plugin_id, marketplaces)
    if folder is None:
        project.notices.append(f"leaves out the plugin {plugin_id}, which no marketplace in this repository provides.")
        return
    root = os.path.normpath(project.root / folder)
    sources: list[Any] = [USUAL_HOOKS]
    manifest = project.json(os.path.join(folder, MANIFEST))
    if manifest:
        sources = []
        with project.dropping_if_invalid(manifest, f"Claude Code doesn't load the plugin {plugin_id}"):
            sources = [USUAL_HOOKS, *listed(convert(manifest.value, _PluginManifest).hooks)]
    for source in sources:
        document = project.json(os.path.normpath(os.path.join(folder, source))) if isinstance(source, str) else None
        if document:
            yield Plugin(root, document, follow(document.value, "hooks"))
        elif manifest and isinstance(source, dict):
            yield Plugin(root, manifest, source)


def plugin_folder(project: Project, plugin_id: str, marketplaces: Mapping[str, Any]) -> str | None:
    """Returns the folder of the plugin NAME@MARKETPLACE, or None if it is not in the repository."""
    name, _, marketplace = plugin_id.partition("@")
    kind, path = (follow(marketplaces.get(marketplace), f"source.{key}") for key in ("source", "path"))
    place = project.name_of(path) if kind in ("directory", "file") and isinstance(path, str) else None
    if place is None:
        return None
    catalogue_name = os.path.normpath(place if kind == "file" else os.path.join(place, _CATALOGUE))
    catalogue = project.json(catalogue_name)
    market_root = os.path.dirname(os.path.dirname(catalogue_name))
    for entry in listed(follow(catalogue and catalogue.value, "plugins")):
        source = follow(entry, "source")
        if follow(entry, "name") == name and isinstance(source, str):
            return project.name_of(os.path.join(market_root, source))
    return None
