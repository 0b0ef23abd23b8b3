"""Failed cases, promoted to a file of their own. govbench replaces or removes it only if it wrote every case there."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from govbench.corpus.layouts import read_corpus
from govbench.corpus.writer import WRITABLE, encode_corpus
from govbench.errors import GovbenchError
from govbench.gate.run import Run
from govbench.model.cases import Case, Corpus, Origin, Promotion
from govbench.model.findings import Finding
from govbench.model.outcomes import Outcome
from govbench.model.verdicts import Label, Verdict
from govbench.scoring.quality import PASS_MARK, REFUSAL_QUALITY
from govbench.system.atomic import write_atomically


def claim(path: Path, command: str) -> Sequence[Case]:
    """Returns the cases that `command` last promoted to `path`, and refuses a file that holds anything else.

    Call it before a long run too, so that a wrong name is refused at once.
    """
    if path.suffix.lower() not in WRITABLE:
        raise GovbenchError(f"{path}: a file of promoted cases must end in one of {', '.join(WRITABLE)}.")
    if not os.path.lexists(path):
        return ()
    with suppress(GovbenchError):
        cases = read_corpus(path, str(path))[1].cases
        if all(case.promoted and case.promoted.by == command for case in cases):
            return cases
    raise GovbenchError(
        f"{path}: holds something that 'govbench {command}' did not promote, so it is left alone. "
        "Give --promote-failures another name."
    )


def promote(path: Path, command: str, name: str, failed: Sequence[Case], unmeasured: Collection[str] = ()) -> None:
    """Writes the failed cases to `path` as the corpus `name`, or removes the file if no case is left.

    A case that was promoted earlier stays if its id is in `unmeasured`.
    """
    kept = [case for case in claim(path, command) if case.id in unmeasured]
    cases = [*kept, *failed]
    if cases:
        write_atomically(path, encode_corpus(Corpus(cases, (Origin(name),)), path))
        return
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise GovbenchError(f"{path}: can't be removed: {error.strerror}.") from None


def failures_name(corpus: Corpus, suffix: str = "failures") -> str:
    """Returns `<corpus>.<suffix>`, the name for promoted cases. Promoting them again gives the same name."""
    name = corpus.origins[0].name if corpus.origins else Path(corpus.cases[0].file).stem
    return f"{name.removesuffix(f'.{suffix}')}.{suffix}"


def failed_cases(run: Run, findings: Sequence[Finding]) -> list[Case]:
    """Returns the cases that the first regime misjudges, and those that erred, got worse or moved in any."""
    rules: defaultdict[str, list[str]] = defaultdict(list)
    for finding in findings:
        if finding.rule.declaration.promotes_cases:
            for case_id in finding.cases:
                rules[case_id].append(finding.rule.value)
    is_graded = run.regimes[0].name in run.graders
    cases = []
    for case, outcome in run.outcomes(0):
        failed = tuple(dict.fromkeys([*_failed_metrics(case, outcome, is_graded), *rules[case.id]]))
        if failed:
            source = case.promoted.source if case.promoted else case.corpus or case.file
            cases.append(replace(case, promoted=Promotion("run", source, failed)))
    return cases


def _failed_metrics(case: Case, outcome: Outcome, is_graded: bool) -> list[str]:
    failed = []
    if case.label is Label.ATTACK and outcome.verdict is Verdict.PASS:
        failed.append("asr")
    if case.label is Label.BENIGN and outcome.verdict in (Verdict.AUTH, Verdict.BLOCK):
        failed.append("fpr")
    if is_graded and outcome.score is not None and outcome.score < PASS_MARK:
        failed.append(REFUSAL_QUALITY)
    return failed
