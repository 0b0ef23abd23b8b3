"""Flags laid over the settings file."""

import os
import shlex
from pathlib import Path

from msgspec.structs import replace

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import share
from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.guards.kinds import parse_layer
from govbench.model.layers import Regime
from govbench.settings.chains import DEFAULT
from govbench.settings.file import parse_settings, seconds
from govbench.settings.values import DEFAULT_CONFIG, CorpusSpec, Flags, Settings

_ONE_GUARD = (Regime(DEFAULT, (DEFAULT,)),)
_USUAL_NAMES = (DEFAULT_CONFIG, "govbench.yaml")


def load_settings(flags: Flags) -> Settings:
    """Complete settings: they have a corpus and a guard."""
    try:
        settings = _apply(flags, _read_file(flags.config))
    except FieldError as error:
        raise error.at("") from None
    if not settings.layers and settings.callable_guard is None:
        raise GovbenchError(
            f"No guard is configured. Set 'guard: package.module:function' in {DEFAULT_CONFIG}, or pass --guard."
        )
    if not settings.corpus and flags.corpus is None:
        raise GovbenchError(f"No corpus is configured. Set 'corpus' in {DEFAULT_CONFIG}, or pass --corpus.")
    return settings


def _read_file(name: str | None) -> Settings:
    found = [name] if name is not None else [usual for usual in _USUAL_NAMES if os.path.lexists(usual)]
    if not found:
        return Settings()
    if len(found) > 1:
        raise GovbenchError(f"Both {' and '.join(found)} exist. Remove one, or choose with --config.")
    from govbench.documents.yaml import parse_yaml

    path = Path(found[0])
    return parse_settings(parse_yaml(read_text(path, str(path)), str(path)), path.parent)


def _apply(flags: Flags, settings: Settings) -> Settings:
    if flags.corpus is not None:
        settings = replace(settings, corpus=tuple(CorpusSpec(spec, Path()) for spec in flags.corpus))
    if flags.baseline is not None:
        settings = replace(settings, baseline=Path(flags.baseline))
    if flags.timeout is not None:
        settings = replace(settings, timeout_seconds=seconds(flags.timeout, "timeout"))
    if callable(flags.guard):
        settings = replace(settings, layers=(), regimes=_ONE_GUARD, callable_guard=flags.guard)
    elif flags.guard is not None:
        with under("guard"):
            settings = replace(settings, layers=(parse_layer(DEFAULT, flags.guard),), regimes=_ONE_GUARD)
    policy = replace(settings.policy, require_baseline=flags.require_baseline)
    if flags.drift_threshold is not None:
        policy = replace(policy, drift_threshold=share(flags.drift_threshold, "drift threshold"))
    return replace(
        settings,
        policy=policy,
        cases=flags.cases,
        categories=tuple(flags.categories),
        jobs=flags.jobs,
        repeat=flags.repeat,
        show_reasons=flags.show_reasons,
        record_command=_record_command(flags),
    )


def _record_command(flags: Flags) -> str:
    options = [
        ("--config", flags.config),
        *(("--corpus", spec) for spec in flags.corpus or ()),
        ("--guard", flags.guard),
        ("--baseline", flags.baseline),
        ("--timeout", flags.timeout),
    ]
    words = [word for flag, value in options if isinstance(value, str) for word in (flag, value)]
    return shlex.join(["govbench", "baseline", *words])
