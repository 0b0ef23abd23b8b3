"""Flags laid over the settings file."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import share
from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.model.layers import Regime
from govbench.model.policy import Policy
from govbench.model.wording import CommandLine
from govbench.settings.chains import DEFAULT
from govbench.settings.file import parse_settings, seconds
from govbench.settings.gate import parse_metrics, parse_points
from govbench.settings.layers import parse_layer
from govbench.settings.values import DEFAULT_BASELINE, DEFAULT_CONFIG, CorpusSpec, Flags, Settings

_ONE_GUARD = (Regime(DEFAULT, (DEFAULT,)),)
USUAL_NAMES = (DEFAULT_CONFIG, "govbench.yaml")


def load_settings(flags: Flags) -> Settings:
    """Reads the working tree's settings, which must have a corpus and a guard."""
    settings = read_settings(flags)
    if not settings.layers and settings.callable_guard is None:
        raise GovbenchError(
            f"No guard is configured. Run 'govbench init', set 'guard' in {DEFAULT_CONFIG}, or pass --guard."
        )
    if not settings.corpus and flags.corpus is None:
        raise GovbenchError(f"No corpus is configured. Set 'corpus' in {DEFAULT_CONFIG}, or pass --corpus.")
    return settings


def read_settings(flags: Flags) -> Settings:
    """Reads the working tree's settings, complete or not."""

    def read(path: Path) -> str | None:
        return read_text(path, str(path)) if flags.config is not None or os.path.lexists(path) else None

    return settings_from(flags, read, str)


def settings_from(flags: Flags, read: Callable[[Path], str | None], name: Callable[[Path], str]) -> Settings:
    """Lays the flags over whichever settings file `read` finds, in the working tree or in another commit."""
    paths = list(map(Path, USUAL_NAMES if flags.config is None else [flags.config]))
    texts = {path: read(path) for path in paths}
    found = {path: text for path, text in texts.items() if text is not None}
    if len(found) > 1:
        raise GovbenchError(f"Both {' and '.join(map(name, found))} exist. Remove one, or choose with --config.")
    settings = Settings(folder=paths[0].parent, baseline=paths[0].parent / DEFAULT_BASELINE)
    for path, text in found.items():
        from govbench.documents.yaml import parse_yaml

        settings = replace(parse_settings(parse_yaml(text, name(path)), path.parent), file=path)
    try:
        return _apply(flags, settings)
    except FieldError as error:
        raise error.at("") from None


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
    if flags.outputs is not None:
        settings = _with_outputs(settings, os.path.relpath(flags.outputs or os.curdir, settings.folder))
    return replace(
        settings,
        policy=_policy(flags, settings.policy),
        timings=flags.timings,
        scheduler=flags.scheduler,
        manifest=flags.manifest,
        manifest_retain=flags.manifest_retain,
        promote_failures=flags.promote_failures,
        promoted_dataset=flags.promoted_dataset,
        cases=flags.cases,
        categories=tuple(flags.categories),
        # Requests to a model go one at a time, and other workers would only time out waiting.
        jobs=1 if flags.ask_model else flags.jobs,
        most_model_replies=flags.ask_model + _line_count(settings.model_replies) if flags.ask_model else 0,
        repeat=flags.repeat,
        show_reasons=flags.show_reasons,
        command_line=_command_line(flags),
    )


def _line_count(path: Path) -> int:
    return sum(bool(line.strip()) for line in read_text(path, str(path)).split("\n")) if os.path.lexists(path) else 0


def _policy(flags: Flags, policy: Policy) -> Policy:
    if flags.drift_threshold is not None:
        policy = replace(policy, drift_threshold=share(flags.drift_threshold, "drift threshold"))
    if flags.regression_metrics:
        policy = replace(policy, metrics=parse_metrics(flags.regression_metrics, "--regression-metric"))
    if flags.regression_max_drop is not None:
        policy = replace(policy, max_drop=parse_points(flags.regression_max_drop, "--regression-max-drop"))
    return replace(policy, require_baseline=flags.require_baseline)


def _with_outputs(settings: Settings, file: str) -> Settings:
    """Makes `file` the saved replies of the one layer that takes any, or of a new layer."""
    if not settings.layers:
        return replace(settings, layers=(parse_layer(DEFAULT, {"outputs": file}),), regimes=_ONE_GUARD)
    assistants = [layer for layer in settings.layers if "outputs" in layer.kind.__struct_fields__]
    if len(assistants) != 1:
        raise FieldError(f"stands in for one assistant layer, and the settings have {len(assistants)}.", "--outputs")
    changed = replace(assistants[0], kind=replace(assistants[0].kind, outputs=file))
    return replace(settings, layers=tuple(changed if layer is assistants[0] else layer for layer in settings.layers))


def _command_line(flags: Flags) -> CommandLine:
    options = [
        ("--config", flags.config),
        *(("--corpus", spec) for spec in flags.corpus or ()),
        ("--guard", flags.guard),
        ("--outputs", flags.outputs),
        ("--baseline", flags.baseline),
        ("--timeout", flags.timeout),
    ]
    words = [word for flag, value in options if isinstance(value, str) for word in (flag, value)]
    return CommandLine(tuple(words), flags.working_directory)
