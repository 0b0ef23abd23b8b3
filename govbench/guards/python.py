"""The `python` layer: a callable in the repository's own code."""

from typing import Any

from msgspec import Struct

from govbench.documents.document import FieldError
from govbench.documents.shapes import choose, convert, listed
from govbench.model.layers import Layer

_TRUE_BLOCKS = {"block": True, "deny": True, "allow": False, "pass": False}


class _Record(Struct, forbid_unknown_fields=True):
    python: str
    options: dict[str, Any] | None = None
    blocks_on: str | list[str] | None = None
    true_means: str = "block"


def python_layer(name: str, value: dict[str, Any]) -> Layer:
    record = convert(value, _Record)
    module, _, attribute = record.python.strip().partition(":")
    if module.endswith(".py") or "/" in module:
        dotted = module.removeprefix("./").removesuffix(".py").replace("/", ".")
        raise FieldError(f"name the module, not its file: {dotted}:{attribute or 'check'}.", "python")
    if not module or module.startswith(".") or not all(map(str.isidentifier, attribute.split("."))):
        raise FieldError(f"'{record.python}' is not of the form package.module:function.", "python")
    return Layer(
        name,
        module,
        attribute,
        options=record.options or {},
        blocks_on=tuple(listed(record.blocks_on)),
        true_blocks=choose(record.true_means, _TRUE_BLOCKS, "true_means"),
    )
