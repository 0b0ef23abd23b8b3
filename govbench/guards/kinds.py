"""Which kind of layer a piece of the settings describes."""

from collections.abc import Callable
from typing import Any

from govbench.documents.document import FieldError
from govbench.errors import suggestion
from govbench.guards.builtin import builtin_layer
from govbench.guards.python import python_layer
from govbench.model.layers import Layer

KINDS: dict[str, Callable[[str, dict[str, Any]], Layer]] = {"python": python_layer, "builtin": builtin_layer}


def parse_layer(name: str, value: Any) -> Layer:
    """The layer for a mapping such as `{python: app.guards:check}`, or for a short form."""
    if isinstance(value, str):
        return _short_form(name, value)
    if not isinstance(value, dict) or not value:
        raise FieldError("expected a mapping such as {python: package.module:function}.")
    kinds = [key for key in value if key in KINDS]
    if not kinds:
        key = next(iter(value))
        raise FieldError(f"unknown kind of layer. {suggestion(key, KINDS)}", key)
    if len(kinds) > 1:
        raise FieldError(f"a layer has one kind, and this has {' and '.join(kinds)}. Make it two layers.")
    return KINDS[kinds[0]](name, value)


def _short_form(name: str, spec: str) -> Layer:
    prefix, _, rest = spec.partition(":")
    try:
        return parse_layer(name, {"builtin": rest} if prefix == "builtin" else {"python": spec})
    except FieldError as error:
        # The user never typed the key that the error would name.
        raise FieldError(str(error)) from None
