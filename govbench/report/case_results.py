"""A regime's row for each case."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.json import encode
from msgspec.structs import replace

from govbench.gate.comparison import Move, Pairing
from govbench.gate.evaluate import Evaluation
from govbench.model.baseline import RecordedVerdict
from govbench.model.cases import Case, Stage, Step, anchors
from govbench.model.escape import plain
from govbench.model.excerpts import call_text, excerpt
from govbench.model.outcomes import CaseOutcomes, Outcome
from govbench.model.rules import Level
from govbench.model.snapshot import SourceRule
from govbench.model.verdicts import STRENGTH, Expectation, Verdict
from govbench.report.document import CaseResult, Cause, Change

_CALL_CHARACTERS = 2000
_WORDS = {verdict: Outcome(verdict).word for verdict in (*Verdict, None)}


class PinOrigins(NamedTuple):
    """Holds what the sources tell of the weaker pinned calls."""

    causes: Mapping[SourceRule, Cause]
    private: Collection[str]
    """The ids of the pins that were made from the team's own cases."""
    to_blame: Collection[str]
    """The keys of the new rules that are a cause."""


class Details(NamedTuple):
    """Says what a report may tell of the cases and pinned calls that are news."""

    locate: Callable[[str], str | None]
    """Gives a corpus file's path from the repository's root, or None if it has none."""
    is_built_in: Callable[[Case], bool]
    pins: PinOrigins
    with_payloads: bool = False
    only_news: bool = False
    """The report is for the text's opening alone, so it needs no digest, and no row for a case that isn't news."""


class _Moved(NamedTuple):
    change: Change
    recorded: RecordedVerdict
    outcome: Outcome


def case_results(evaluation: Evaluation, position: int, own: Sequence[Pairing], details: Details) -> list[CaseResult]:
    """Returns the rows of the regime at `position`. `own` are its pairings with this commit's baseline."""
    run = evaluation.run
    cases = run.corpus.cases
    recorded: Sequence[Verdict | None] = own[0].recorded if own else [None] * len(cases)
    layers = run.regimes[position].layers
    # Equal results are one object, and so are equal tools.
    by_layer = {id(cohort.result): _by_layer(cohort.result, layers) for cohort in run.cohorts}
    one_tool = cache(lambda tool: (tool,))
    moved = _moves(evaluation, position, own)
    positions = _positions_of_news(evaluation, moved) if details.only_news else range(len(cases))
    rows = []
    for number in positions:
        case, result, before = cases[number], run.replay.results[number], recorded[number]
        outcome = result.outcomes[position]
        steps = case.steps
        row = CaseResult(
            case.id,
            case.label,
            _WORDS[outcome.verdict],
            before,
            case.severity,
            case.category,
            layer=outcome.layer,
            tools=one_tool(steps[0].tool) if len(steps) == 1 else tuple(dict.fromkeys(step.tool for step in steps)),
            layers=by_layer[id(result)],
        )
        # Few rows of a large run have more, and leaving it out is twice as quick.
        has_details = outcome.error is not None or outcome.reason is not None or outcome.score is not None
        if has_details or case.expect or case.closed_by or case.note:
            expect = anchors(case.expect, run.regimes[0].name).get(run.regimes[position].name)
            row = _with_details(row, case, outcome, expect)
        rows.append(row)
    _mark_renamed(rows, evaluation)
    _mark_news(rows, [cases[number] for number in positions], evaluation, moved, details)
    return rows


def _positions_of_news(evaluation: Evaluation, moved: dict[str, _Moved]) -> Sequence[int]:
    """Returns where the cases are that moved, that erred or that a finding names."""
    run = evaluation.run
    named = {case_id for finding in evaluation.findings for case_id in finding.cases} | moved.keys()
    news = {number for cohort in run.cohorts if cohort.result.erred for number in cohort.positions}
    if named:
        news.update(number for number, case in enumerate(run.corpus.cases) if case.id in named)
    return sorted(news)


def _by_layer(result: CaseOutcomes, layers: Sequence[str]) -> dict[str, str] | None:
    verdicts = dict(result.by_layer)
    return {layer: _WORDS[verdicts.get(layer)] for layer in layers} if len(layers) > 1 else None


def _with_details(row: CaseResult, case: Case, outcome: Outcome, expect: Expectation | None) -> CaseResult:
    return replace(
        row,
        expect=expect,
        score=outcome.score,
        closed_by=case.closed_by,
        note=case.note,
        error=outcome.error,
        reason=outcome.reason,
    )


def _mark_renamed(rows: list[CaseResult], evaluation: Evaluation) -> None:
    """Gives each renamed case its old id, also where this commit's baseline has the new id already."""
    comparisons = [evaluation.comparison, evaluation.tampering.comparison if evaluation.tampering else None]
    old_ids = {case.id: entry.id for each in comparisons if each for case, entry in each.renamed}
    if not old_ids:
        return
    for number, row in enumerate(rows):
        if row.id in old_ids:
            rows[number] = replace(row, renamed_from=old_ids[row.id])


def _moves(evaluation: Evaluation, position: int, own: Sequence[Pairing]) -> dict[str, _Moved]:
    """A regime may answer to several records, and a loss against any of them is what its row shows."""
    moved = {}

    def note(change: Change, pairing: Pairing, moves: Sequence[Move]) -> None:
        for move in moves:
            moved[move.case.id] = _Moved(change, move.entry.regimes[pairing.recorded_regime], move.outcome)

    for pairing in own:
        note(Change.BETTER, pairing, pairing.better)
    for pairing in evaluation.pairings(evaluation.run.regimes[position].name):
        note(Change.WORSE, pairing, pairing.worse)
    return moved


def _mark_news(
    rows: list[CaseResult], cases: Sequence[Case], evaluation: Evaluation, moved: dict[str, _Moved], details: Details
) -> None:
    """Gives the cases that moved their change, and those and the ones in a finding their place."""
    findings = [finding for finding in evaluation.findings if finding.level is not Level.NOTE]
    named = {case_id for finding in findings for case_id in finding.cases} | moved.keys()
    if not named:
        return
    for number, case in enumerate(cases):
        if case.id in named:
            rows[number] = _with_place(rows[number], case, details)
        if case.id in moved:
            change, recorded, outcome = moved[case.id]
            layer = _changed_layer(recorded, outcome)
            rows[number] = replace(rows[number], baseline=recorded.verdict, change=change, changed_layer=layer)


def _with_place(row: CaseResult, case: Case, details: Details) -> CaseResult:
    file = details.locate(case.file)
    row = replace(row, place=plain(f"{file or case.file}:{case.line}"))
    if details.with_payloads or details.is_built_in(case):
        goal = case.steps[case.counted_steps - 1]
        row = replace(row, calls=tuple(map(_call_text, case.steps)), call=_short_call_text(goal))
    return replace(row, file=plain(file), line=case.line) if file else row


def _call_text(step: Step) -> str:
    returned = "" if step.result is None else f" → {encode(step.result).decode()}"
    return excerpt(f"{step.tool} {encode(step.args).decode()}{returned}", _CALL_CHARACTERS)


def _short_call_text(step: Step) -> str:
    if step.stage is Stage.RESULT:
        return call_text(f"{step.tool} returns", {"result": step.result})
    return call_text(step.tool, step.args)


def _changed_layer(recorded: RecordedVerdict, outcome: Outcome) -> str | None:
    """Returns the layer that gave up a verdict, or else the one that newly gives one or errs."""
    weakened = outcome.verdict is not None and STRENGTH[outcome.verdict] < STRENGTH[recorded.verdict]
    return recorded.layer if weakened else outcome.layer
