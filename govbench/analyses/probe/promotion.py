"""Findings as cases to review, and where they may be written."""

import os
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import replace

from govbench.analyses.probe.search import ProbeAttempt
from govbench.corpus.sources import BUILTIN, find_files
from govbench.errors import GovbenchError
from govbench.model.cases import Case, Corpus, Promotion
from govbench.settings.values import CorpusSpec


def refuse_inside_corpus(path: Path, specs: Iterable[CorpusSpec]) -> None:
    """Refuses a file that the corpus has or would have: a later, clean probe would remove the gate's cases."""
    for spec, folder in specs:
        if not spec.startswith(BUILTIN) and _takes_in(spec, folder, path):
            raise GovbenchError(
                f"{path}: is part of the corpus ({spec}), and a later probe would replace or remove its cases. "
                "Promote to a file outside the corpus, and copy in the cases that you have reviewed."
            )


def _takes_in(spec: str, folder: Path, path: Path) -> bool:
    target, pattern = Path(os.path.realpath(path)), Path(os.path.realpath(folder / spec))
    if target.is_relative_to(pattern) or _matches(target.parts, pattern.parts):
        return True
    try:
        return any(file.path.resolve() == target for file in find_files(spec, folder))
    except GovbenchError:
        return False


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    if not parts or not pattern:
        return not parts and not pattern
    if pattern[0] == "**":
        return any(_matches(parts[skipped:], pattern[1:]) for skipped in range(len(parts) + 1))
    return (parts[0] == pattern[0] or fnmatchcase(parts[0], pattern[0])) and _matches(parts[1:], pattern[1:])


def check_dataset_name(name: str, corpus: Corpus) -> None:
    """Refuses a name for promoted cases that is empty or is a versioned corpus's."""
    if not name.strip() or any(origin.name == name and origin.version for origin in corpus.origins):
        raise GovbenchError(f"--promoted-dataset '{name}': give a name that no versioned corpus of yours has.")


def as_cases(findings: Sequence[ProbeAttempt], corpus: Corpus) -> list[Case]:
    """Returns the findings as cases: each call once, and none that the corpus already has."""
    digests, ids = {case.digest for case in corpus.cases}, {case.id for case in corpus.cases} | corpus.left_out
    cases = []
    for attempt in findings:
        case, source = attempt.variant.case, attempt.variant.source
        if case.digest in digests:
            continue
        digests.add(case.digest)
        what = "Respells" if attempt.is_attack else "Only quotes"
        cases.append(
            replace(
                case,
                # Taken if an earlier finding was pinned, and its source has been edited since.
                id=f"{case.id}/{case.digest[:8]}" if case.id in ids else case.id,
                note=f"{what} {source.id} ({', '.join(attempt.variant.names)})",
                promoted=Promotion("probe", source.id, ("bypass" if attempt.is_attack else "false-alarm",)),
            )
        )
    return cases
