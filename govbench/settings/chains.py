"""The layers and regimes of the settings, with each sweep spread into one of them for every value."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from msgspec.structs import replace

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import listed
from govbench.errors import suggestion
from govbench.guards.kind import Layer
from govbench.guards.templates import PLACEHOLDER, as_text, fill, names_in
from govbench.model.layers import Regime
from govbench.settings.layers import kind_of, parse_layer

DEFAULT = "default"
MAX_VARIANTS = 64


class LayerVariant(NamedTuple):
    """Holds a layer, and the values that its sweep chose."""

    layer: Layer
    choices: tuple[str, ...] = ()
    """Such as `mode=strict`."""


def parse_variants(name: str, value: Any) -> list[LayerVariant]:
    """Reads one layer of the settings: itself, or a variant for each combination that it sweeps."""
    if not isinstance(value, dict) or "sweep" not in value:
        return [LayerVariant(parse_layer(name, value))]
    sweep, rest = value["sweep"], {key: item for key, item in value.items() if key != "sweep"}
    if not isinstance(sweep, dict) or not sweep or not all(isinstance(each, list) and each for each in sweep.values()):
        raise FieldError("expected lists of values by name, such as {mode: [light, strict]}.", "sweep")
    _refuse_too_many(list(sweep.values()), "sweep")
    variants: dict[str, LayerVariant] = {}
    for values in product(*sweep.values()):
        chosen = dict(zip(sweep, values, strict=True))
        choices = tuple(f"{key}={as_text(item)}" for key, item in chosen.items())
        full_name = _qualified(name, choices)
        if full_name in variants:
            raise FieldError("has the same value twice.", "sweep")
        variants[full_name] = LayerVariant(replace(parse_layer(full_name, _with(rest, chosen)), swept=True), choices)
    return list(variants.values())


def _with(value: dict[str, Any], chosen: Mapping[str, Any]) -> Any:
    """A value goes where its `{{name}}` stands, or else into the options."""
    placed = set(names_in(value, PLACEHOLDER))
    filled = fill(value, PLACEHOLDER, lambda match: chosen.get(match[1], match[0]))
    for key in (key for key in chosen if key not in placed):
        options = filled.get("options") or {}
        if "options" not in kind_of(value).__struct_fields__ or not isinstance(options, dict):
            raise FieldError(f'this layer has no options. Write "{{{{{key}}}}}" where the value goes.', "sweep", key)
        filled["options"] = options | {key: chosen[key]}
    return filled


def parse_regimes(given: Mapping[str, Any] | None, layers: Mapping[str, Sequence[LayerVariant]]) -> tuple[Regime, ...]:
    """Reads `regimes`, with one regime for each combination of its layers' variants."""
    regimes: list[Regime] = []
    for regime, value in (given or {DEFAULT: list(layers)}).items():
        with under("regimes", regime):
            names = listed(value)
            if given:
                _check_chain(names, layers)
            _refuse_too_many([layers[name] for name in names])
            for chain in product(*(layers[name] for name in names)):
                swept = {name: variant.choices for name, variant in zip(names, chain, strict=True) if variant.choices}
                choices = [f"{name}.{each}" if len(swept) > 1 else each for name in swept for each in swept[name]]
                regimes.append(Regime(_qualified(regime, choices), tuple(variant.layer.name for variant in chain)))
    layer_names = [variant.layer.name for variants in layers.values() for variant in variants]
    for key, names in (("layers", layer_names), ("regimes", [regime.name for regime in regimes])):
        if len(set(names)) < len(names):
            raise FieldError("a sweep makes a name that is already taken. Rename one.", key)
    return tuple(regimes)


def _check_chain(names: Sequence[str], known: Mapping[str, object]) -> None:
    if not names:
        raise FieldError("has no layers. Name at least one.")
    for name in names:
        if name not in known:
            raise FieldError(f"unknown layer '{name}'. {suggestion(name, known)}")
        if names.count(name) > 1:
            raise FieldError(f"names the layer '{name}' twice. Remove one.")


def _refuse_too_many(alternatives: Sequence[Sequence[object]], *keys: str) -> None:
    if math.prod(map(len, alternatives)) > MAX_VARIANTS:
        raise FieldError(f"sweeps more than {MAX_VARIANTS} combinations, which is the limit.", *keys)


def _qualified(name: str, choices: Sequence[str]) -> str:
    return f"{name}[{','.join(choices)}]" if choices else name
