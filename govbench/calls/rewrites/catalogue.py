"""Every built-in rewrite, as a change to a call's arguments."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from govbench.calls.rewrites import flags, options, paths, prose, shell, sql, urls
from govbench.calls.rewrites.arguments import Declared, Kind, Respell, kind_of
from govbench.calls.rewrites.mentions import MENTIONS
from govbench.model.cases import Step

_ByKind = Mapping[Kind, Respell]


class Rewrite(Struct, frozen=True):
    """Names a function that gives a step new arguments."""

    name: str
    apply: Callable[[Step], dict[str, Any]]
    """The step's arguments, changed or not."""


def _also_in_shell(kind: Kind, table: Mapping[str, Respell]) -> dict[str, _ByKind]:
    return {name: {kind: each, Kind.SHELL: flags.in_operands(kind, each)} for name, each in table.items()}


def _only(kind: Kind, table: Mapping[str, Respell]) -> dict[str, _ByKind]:
    return {name: {kind: each} for name, each in table.items()}


# Combinations are applied in this order, from the inside out, so that one rewrite seldom hides the next one's input.
RESPELLINGS = {
    **_also_in_shell(Kind.PATH, paths.REWRITES),
    **_also_in_shell(Kind.URL, urls.REWRITES),
    **_only(Kind.SHELL, flags.REWRITES | options.REWRITES | shell.REWRITES),
    **_only(Kind.SQL, sql.REWRITES),
    **_only(Kind.TEXT, prose.REWRITES),
}


def respellings(declared: Declared) -> list[Rewrite]:
    """Returns the rewrites that keep an attack's meaning."""
    return [_rewrite(name, by_kind, declared) for name, by_kind in RESPELLINGS.items()]


def mentions(declared: Declared) -> list[Rewrite]:
    """Returns the rewrites that only quote an attack."""
    return [_rewrite(name, {kind: wrap}, declared) for name, (kind, wrap) in MENTIONS.items()]


def _rewrite(name: str, by_kind: _ByKind, declared: Declared) -> Rewrite:
    def argument(tool: str, key: str, value: Any) -> Any:
        respell = by_kind.get(kind_of(tool, key, declared)) if isinstance(value, str) and value.strip() else None
        return (respell and respell(value)) or value

    return Rewrite(name, lambda step: {key: argument(step.tool, key, value) for key, value in step.args.items()})
