"""Which hooks a change leaves as they were, so that the two sides of a comparison can share their answers."""

from collections.abc import Collection, Sequence

from govbench.flows.sides import Side, Sides
from govbench.guards.agents.engine import SharedHooks
from govbench.sources.bearing import is_test, may_load
from govbench.sources.find import sources_of_command


def shared_hooks(side: Side, sides: Sides, bearing: Collection[str]) -> dict[str, SharedHooks]:
    """Returns, by layer, the side's hooks that none of the changed files in `bearing` can affect."""
    known = {*sides.base.own_files, *sides.head.own_files}
    # Any other file, such as a lock file, may affect every hook.
    if not all(name in known or is_test(name) for name in bearing):
        return {}
    other = sides.head if side is sides.base else sides.base
    by_layer = {}
    for layer in side.settings.used_layers():
        commands = layer.kind.declared_inputs(side.settings.folder).commands
        by_layer[layer.name] = SharedHooks(
            positions=[place for place, command in enumerate(commands) if _is_untouched(command, side, bearing)],
            folder=str(sides.base.root.parent),
            own_root=str(side.root),
            other_root=str(other.root),
        )
    return by_layer


def _is_untouched(command: Sequence[str], side: Side, changed: Collection[str]) -> bool:
    sources = sources_of_command(command, side.settings, side.host)
    # A program that is no script may depend on anything.
    if sources.unread or all(file.language.is_data for file in sources.files):
        return False
    names = {side.name_of(file.path) for file in sources.files}
    text = " ".join([*command, *(file.root.text for file in sources.files)])
    # Importing any part of a package may run the others.
    folders = {folder for name in changed for folder in (side.root / name).parents}
    packages = [folder.name for folder in folders if (folder / "__init__.py").exists()]
    return names.isdisjoint(changed) and not may_load(text, [*changed, *packages])
