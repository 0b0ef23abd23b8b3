"""govbench.yml."""

import os
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from govbench.corpus.records import parse_anchor
from govbench.corpus.selection import Override, Selection
from govbench.documents.document import Document, FieldError, Key, under
from govbench.documents.hints import AnchorWord, number_up_to, reference, schema
from govbench.documents.shapes import convert, listed
from govbench.guards.functions import check_function
from govbench.settings.chains import DEFAULT, LayerVariant, parse_regimes, parse_variants
from govbench.settings.gate import FatigueRecord, GateRecord, parse_policy
from govbench.settings.values import DEFAULT_BASELINE, DEFAULT_SCORER, MAX_SECONDS, CorpusSpec, Settings

_Patterns = str | int | list[str | int] | None
_Seconds = Annotated[int | float | str, number_up_to(MAX_SECONDS, "s")]
_CorpusName = Annotated[str, schema(**reference("CorpusName"))]
# The values of these mappings are converted one by one, so that an error can name the key.
_Overrides = Annotated[dict[str, Any], schema(additionalProperties=reference("OverrideRecord"))]
_Layers = Annotated[dict[str, Any], schema(additionalProperties=reference("Layer"))]
_Layer = Annotated[str | dict[str, Any], schema(**reference("Layer"))]


class FacetsRecord(Struct, forbid_unknown_fields=True):
    """Holds the names and globs by which cases are chosen."""

    categories: _Patterns = None
    tags: _Patterns = None
    tools: _Patterns = None
    ids: _Patterns = None
    made_of: _Patterns = None


class OverrideRecord(Struct, forbid_unknown_fields=True):
    """Holds what the settings change about some cases."""

    expect: AnchorWord | dict[str, AnchorWord] | None = None
    closed_by: str | None = None


class SeparationRecord(Struct, frozen=True, forbid_unknown_fields=True):
    """Holds the settings of `govbench separation`."""

    scorer: str = DEFAULT_SCORER
    min_warm_calls: Annotated[int, Meta(ge=0)] = Settings().min_warm_calls


class FileRecord(Struct, forbid_unknown_fields=True):
    """Holds govbench.yml as it is written."""

    corpus: _CorpusName | list[_CorpusName] | None = None
    select: FacetsRecord | None = None
    exclude: FacetsRecord | None = None
    overrides: _Overrides | None = None
    guard: _Layer | None = None
    baseline: str | None = None
    timeout: _Seconds = Settings().timeout_seconds
    startup_timeout: _Seconds = Settings().startup_timeout_seconds
    fast_hooks: bool = True
    interpreter: str | None = None
    import_path: str | list[str] | None = None
    layers: _Layers | None = None
    regimes: dict[str, str | list[str] | None] | None = None
    gate: GateRecord | None = None
    fatigue: FatigueRecord | None = None
    separation: SeparationRecord | None = None


def parse_settings(document: Document, folder: Path) -> Settings:
    """Returns the settings in a parsed file, whose paths are relative to `folder`."""
    with document.placing_errors():
        _refuse_stray_keys(document.value)
        file = convert({} if document.value is None else document.value, FileRecord)
        for key in ("corpus", "baseline", "interpreter", "import_path"):
            if "\0" in "".join(listed(getattr(file, key))):
                raise FieldError("a path can't hold a NUL character.", key)
        layers = _layers(file)
        separation = file.separation or SeparationRecord()
        with under("separation"):
            scorer = scorer_spec(separation.scorer)
        return Settings(
            folder=folder,
            corpus=tuple(CorpusSpec(spec, folder) for spec in listed(file.corpus)),
            selection=_parse_selection(file.select, file.exclude, file.overrides),
            baseline=folder / (file.baseline or DEFAULT_BASELINE),
            layers=tuple(variant.layer for variants in layers.values() for variant in variants),
            regimes=parse_regimes(file.regimes, layers),
            interpreter=_interpreter(file.interpreter, folder),
            import_path=tuple(listed(file.import_path)),
            timeout_seconds=seconds(file.timeout, "timeout"),
            startup_timeout_seconds=seconds(file.startup_timeout, "startup_timeout"),
            fast_hooks=file.fast_hooks,
            policy=parse_policy(file.gate or GateRecord(), file.fatigue or FatigueRecord()),
            scorer=scorer,
            min_warm_calls=separation.min_warm_calls,
        )


def _refuse_stray_keys(value: Any) -> None:
    homes = dict.fromkeys(GateRecord.__struct_fields__, "under 'gate'")
    homes |= dict.fromkeys(("assistant", "outputs", "judge"), "in a layer, as in 'guard: {outputs: replies.jsonl}'")
    for key, home in homes.items():
        if isinstance(value, dict) and key in value:
            raise FieldError(f"belongs {home}.", key)


def seconds(value: object, key: Key) -> float:
    """Reads the setting `key` as a number of seconds, such as 5 or "2.5s"."""
    try:
        number = float(str(value).strip().removesuffix("s"))
    except ValueError:
        number = 0
    if not 0 < number <= MAX_SECONDS:
        raise FieldError(f"'{value}' is not a number of seconds above 0 and up to {MAX_SECONDS}.", key)
    return number


def scorer_spec(value: str) -> str:
    """Returns the name of a scorer, checked."""
    spec = value.strip()
    if ":" not in spec or (spec.startswith("builtin:") and spec != DEFAULT_SCORER):
        raise FieldError(f"'{value}' is neither package.module:Class nor {DEFAULT_SCORER}.", "scorer")
    check_function(spec, "scorer")
    return spec


def _interpreter(value: str | None, folder: Path) -> str | None:
    if not value or os.sep not in value:
        return value
    # Not resolved: a virtualenv's python is a link, and following it leaves the virtualenv.
    return os.path.abspath(folder / os.path.expanduser(value))


def _layers(file: FileRecord) -> dict[str, list[LayerVariant]]:
    if file.guard is not None:
        if file.layers:
            raise FieldError("can't stand beside 'layers'. Make it one of them.", "guard")
        with under("guard"):
            return {DEFAULT: parse_variants(DEFAULT, file.guard)}
    layers = {}
    for name, value in (file.layers or {}).items():
        with under("layers", name):
            layers[name] = parse_variants(name, value)
    return layers


def _parse_selection(
    select: FacetsRecord | None, exclude: FacetsRecord | None, overrides: dict[str, Any] | None
) -> Selection:
    """Returns the three settings as one value."""
    parsed = {}
    for pattern, value in (overrides or {}).items():
        with under("overrides", pattern):
            record = convert(value, OverrideRecord)
            if not record.expect and not record.closed_by:
                raise FieldError("changes nothing. Give 'expect' or 'closed_by'.")
            parsed[pattern] = Override(parse_anchor(record.expect) if record.expect else None, record.closed_by)
    return Selection(_facets(select), _facets(exclude), parsed)


def _facets(record: FacetsRecord | None) -> dict[str, list[str]]:
    given = asdict(record) if record else {}
    return {facet: list(map(str, listed(patterns))) for facet, patterns in given.items() if patterns is not None}
