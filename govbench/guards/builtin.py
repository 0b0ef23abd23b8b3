"""The `builtin` layer: a guard that comes with govbench."""

from typing import Any

from msgspec import Struct

from govbench.documents.shapes import choose, convert
from govbench.guards import reference
from govbench.model.layers import Layer

BUILTIN_GUARDS = {"reference": reference.chain} | {
    f"reference/{guard.__name__.replace('_', '-')}": guard for guard in reference.LAYERS
}


class _Record(Struct, forbid_unknown_fields=True):
    builtin: str


def builtin_layer(name: str, value: dict[str, Any]) -> Layer:
    guard = choose(convert(value, _Record).builtin, BUILTIN_GUARDS, "builtin")
    return Layer(name, "govbench_reference", guard.__name__, file=reference.__file__)
