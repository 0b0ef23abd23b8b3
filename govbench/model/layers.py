"""Regimes: ordered chains of layers."""

from msgspec import Struct


class Regime(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    layers: tuple[str, ...]
