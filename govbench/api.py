"""govbench for Python programs."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import asdict, replace

from govbench.errors import GovbenchError
from govbench.flows.check import Caller, check
from govbench.report import document
from govbench.report.formats.markdown import render_markdown
from govbench.settings.values import Flags, Guard
from govbench.system.console import log
from govbench.system.host import Host

__all__ = ["Report", "run"]

_Path = str | os.PathLike[str]
_Source = _Path | Mapping[str, Any]


class Report(document.Report, frozen=True, kw_only=True):
    """Holds a run's result. `passed`, `status`, `findings`, `changes`, `to_markdown()` and `to_json()` are public."""

    def to_markdown(self) -> str:
        """Returns the job summary."""
        return render_markdown(self)


def run(
    *,
    corpus: _Path | Iterable[_Source] | None = None,
    guard: str | Guard | None = None,
    baseline: _Path | None = None,
    drift_threshold: float | str | None = None,
    config: _Path | None = None,
    timeout: float | None = None,
    require_baseline: bool = False,
    base: str | None = None,
) -> Report:
    """Does what `govbench run` does, and returns the Report. Arguments override govbench.yml, as flags do.

    `corpus` is a path, a glob or a built-in name, or a list of those and of cases as dicts. `guard` is
    "package.module:function", which runs in a worker process, or any callable, which runs in this one.
    A regression or a guard's crash is in the Report. Bad input raises GovbenchError.
    """
    flags = replace(
        subject_flags(config, corpus, guard),
        baseline=None if baseline is None else os.fspath(baseline),
        drift_threshold=drift_threshold,
        timeout=timeout,
        require_baseline=require_baseline,
        base=base,
    )
    finished = check(flags, Caller(Host(os.environ, log)))
    return Report(**asdict(finished.report))


def subject_flags(config: _Path | None, corpus: _Path | Iterable[_Source] | None, guard: str | Guard | None) -> Flags:
    """Returns the flags that say what is measured."""
    sources: list[_Source] = [corpus] if isinstance(corpus, str | os.PathLike | Mapping) else list(corpus or ())
    for source in sources:
        if not isinstance(source, str | os.PathLike | Mapping):
            raise GovbenchError(f"corpus: expected a path or a case as a dict, got {type(source).__name__}.")
    return Flags(
        config=None if config is None else os.fspath(config),
        corpus=None if corpus is None else [os.fspath(each) for each in sources if not isinstance(each, Mapping)],
        cases=[each for each in sources if isinstance(each, Mapping)],
        guard=guard,
    )
