"""What a user may ask for, and the one value that it is merged into."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from govbench.corpus.load import load_corpus
from govbench.corpus.selection import Selection, apply_selection
from govbench.corpus.sources import CorpusFile, find_files
from govbench.guards.kind import Layer
from govbench.model.cases import Corpus
from govbench.model.layers import Regime
from govbench.model.policy import Policy
from govbench.model.wording import CommandLine

DEFAULT_CONFIG = "govbench.yml"
DEFAULT_BASELINE = "govbench.baseline.jsonl"
DEFAULT_SCORER = "builtin:default"
MAX_SECONDS = 86_400

Guard = Callable[[Any], Any]


class Flags(Struct, frozen=True, kw_only=True):
    """Holds what the command line, the action or a program gives. It overrides the file, unless it is None."""

    config: str | None = None
    corpus: Sequence[str] | None = None
    cases: Sequence[Mapping[str, Any]] = ()
    guard: str | Guard | None = None
    baseline: str | None = None
    base: str | None = None
    drift_threshold: object = None
    timeout: object = None
    jobs: int | None = None
    repeat: int = 1
    categories: Sequence[str] = ()
    require_baseline: bool = False
    ask_model: int | None = None
    show_reasons: bool = False
    timings: bool = False
    scheduler: str | None = None
    outputs: str | None = None
    regression_metrics: Sequence[str] = ()
    regression_max_drop: object = None
    manifest: Path | None = None
    manifest_retain: int = 10
    promote_failures: Path | None = None
    promoted_dataset: str | None = None
    working_directory: str = os.curdir
    """Where the command runs, from the folder in which a reader of its report would type it."""


class CorpusSpec(NamedTuple):
    """Names corpus files by a path, a glob or a built-in name."""

    spec: str
    folder: Path
    """What the spec is relative to."""


class Settings(Struct, frozen=True, kw_only=True):
    """Holds the settings file with the flags laid over it."""

    file: Path | None = None
    folder: Path = Path()
    """The guard's working directory and first import path."""
    corpus: tuple[CorpusSpec, ...] = ()
    cases: Sequence[Mapping[str, Any]] = ()
    selection: Selection = Selection()
    categories: tuple[str, ...] = ()
    baseline: Path = Path(DEFAULT_BASELINE)
    layers: tuple[Layer, ...] = ()
    regimes: tuple[Regime, ...] = ()
    callable_guard: Guard | None = None
    """A program's own guard, which stands in for the layers and runs in this process."""
    interpreter: str | None = None
    import_path: tuple[str, ...] = ()
    timeout_seconds: float = 10
    startup_timeout_seconds: float = 120
    fast_hooks: bool = True
    """Python hooks may be forked, and no hook is asked the same thing twice."""
    jobs: int | None = None
    repeat: int = 1
    show_reasons: bool = False
    tracebacks: bool = False
    timings: bool = False
    scheduler: str | None = None
    most_model_replies: int = 0
    """How many the file of a model's replies may come to hold. With 0, no new one is asked for."""
    spares_models: bool = False
    """A guard's model is not asked even where there is no such file, because the calls are many and ours."""
    policy: Policy = Policy()
    manifest: Path | None = None
    manifest_retain: int = 10
    promote_failures: Path | None = None
    promoted_dataset: str | None = None
    scorer: str = DEFAULT_SCORER
    min_warm_calls: int = 100
    command_line: CommandLine = CommandLine()

    @property
    def snapshot(self) -> Path:
        """Returns the snapshot's path: beside the baseline, and named after it if that has a name of its own."""
        name = self.baseline.name
        if "baseline" in name:
            return self.baseline.with_name("snapshot".join(name.rsplit("baseline", 1))).with_suffix(".jsonl")
        return self.baseline.parent / f"{self.baseline.stem}.snapshot.jsonl"

    @property
    def model_replies(self) -> Path:
        """Returns the path of the recorded replies of the models that guards ask."""
        return self.folder / "govbench.replies.jsonl"

    @property
    def record_command(self) -> str:
        """Returns the shell command that records a baseline for these settings."""
        return self.command_line.of("baseline")

    @property
    def snapshot_command(self) -> str:
        """Returns the shell command that takes a snapshot for these settings."""
        return self.command_line.of("snapshot")

    @property
    def baseline_is_default(self) -> bool:
        """Tells whether the baseline is where it would be if nothing named it."""
        return self.baseline.resolve() == (self.folder / DEFAULT_BASELINE).resolve()

    def used_layers(self) -> list[Layer]:
        """Returns the layers that some regime has, in the order of their first use."""
        by_name = {layer.name: layer for layer in self.layers}
        names = dict.fromkeys(name for regime in self.regimes for name in regime.layers)
        return [by_name[name] for name in names if name in by_name]

    def corpus_files(self) -> list[CorpusFile]:
        """Returns the files that the corpus is read from."""
        return [file for spec, folder in self.corpus for file in find_files(spec, folder)]

    def whole_corpus(self) -> Corpus:
        """Reads what the settings select, before `--category` narrows it."""
        return apply_selection(load_corpus(self.corpus_files(), self.cases), self.selection)
