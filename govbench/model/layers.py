"""Layers, and the regimes that chain them."""

from typing import Any

from msgspec import Struct


class Layer(Struct, frozen=True):
    """One guard, as the worker is told to load it."""

    name: str
    module: str
    attribute: str
    file: str | None = None
    """Where the module is, for govbench's own guards: the guard's interpreter can't import govbench."""
    options: dict[str, Any] = {}
    blocks_on: tuple[str, ...] = ()
    true_blocks: bool = True


class Regime(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    layers: tuple[str, ...]
