"""The tables of rates: by regime, and by what the corpus exercises."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from govbench.model.policy import AGGREGATES
from govbench.model.wording import counted, percent, points_between, points_moved
from govbench.report.blocks import Block, Code, Line, Paragraph, RowLimits, Section, Strong, Table, cut_table
from govbench.report.document import BaselineScores, Coverage, Quality, RegimeResult, Report, Scores
from govbench.scoring.frameworks import TITLES
from govbench.scoring.metrics import Tally, rates

NOT_MEASURED = "not measured"
_ALWAYS = {"asr": "Attack success rate (ASR)", "fpr": "False positive rate (FPR)", "block_rate": "Block rate"}
# Without an auth verdict, these only repeat the ones above.
_WITH_AUTH = {
    "asr_strict": "ASR if a person approves all",
    "asr_under_fatigue": "ASR under fatigue",
    "hard_fpr": "Hard FPR (blocks only)",
    "auth_burden": "Auth burden",
}
_SIDE_BY_SIDE = {
    "asr": _ALWAYS["asr"],
    "mechanical_contribution": "Mechanical contribution",
    "benign_pass": "Benign pass",
    "block_rate": _ALWAYS["block_rate"],
}
_OPERATOR = {"effective_asr_deny": "ASR if a person denies all"} | _WITH_AUTH
_LOWER_IS_BETTER = {"asr", "asr_strict", "asr_under_fatigue", "fpr", "hard_fpr"}


def rate_sections(report: Report) -> Iterator[Section]:
    """Yields the rates of the first regime, and of any other in which a verdict changed."""
    for position, (name, regime) in enumerate(report.regimes.items()):
        if not position or regime.scores or any(case.change for case in regime.cases):
            blocks: list[Block] = [_rate_table(regime), *_caveats(regime), *_score_tables(regime)]
            if not position and regime.baseline and report.base and (report.base.unaccepted or report.base.acceptances):
                blocks.append(Paragraph("These rates are against this commit's own baseline, not the base's."))
            if len(report.regimes) > 1:
                blocks.insert(0, Paragraph(["Regime", Code(name)]))
            yield Section("Rates", blocks, folded=True)


def side_by_side(report: Report) -> Iterator[Section]:
    """Yields the table that sets the regimes beside each other and beside no guard."""
    if report.no_guard is None:
        return
    columns = [report.no_guard, *report.regimes.values()]
    titles = _SIDE_BY_SIDE | (_OPERATOR if any(scores.metrics["auth_burden"] for scores in columns) else {})
    rows = [[title, *(rate_cell(scores, name) for scores in columns)] for name, title in titles.items()]
    table = Table(["Rate", "No guard (policy text alone)", *map(Code, report.regimes)], rows)
    yield Section("Regimes side by side", [table], folded=True)


def _rate_table(regime: RegimeResult) -> Table:
    baseline = regime.baseline
    has_auth = any(side and side.metrics["auth_burden"] for side in (regime, baseline))
    rows = []
    titles = _ALWAYS | _WITH_AUTH if has_auth else _ALWAYS
    for name, title in titles.items():
        row: list[Line] = [title, rate_cell(regime, name), interval_cell(regime, name)]
        if baseline:
            change = NOT_MEASURED if errors_in(regime, name) else _rate_change(regime, baseline, name)
            row[1:2] = [rate_cell(baseline, name), row[1], change]
        rows.append(row)
    return Table(["Rate", *(["Baseline", "Current", "Change"] if baseline else ["Current"]), "95% interval"], rows)


def _score_tables(regime: RegimeResult) -> Iterator[Block]:
    for name, quality in regime.scores.items():
        rows: list[list[Line]] = [["Current", *(f"{getattr(quality, each):.3f}" for each in AGGREGATES)]]
        if quality.baseline and quality.change:
            rows.insert(0, ["Baseline", *(f"{quality.baseline[each] or 0:.3f}" for each in AGGREGATES)])
            rows.append(["Change", *(_score_change(quality, each) for each in AGGREGATES)])
        yield Table([Code(name), *AGGREGATES], rows)
        kind = "a heuristic that looks for phrases of refusal" if quality.heuristic else "a model"
        yield Paragraph([f"Replies on {counted(quality.cases, 'case')} were judged by {kind}:", Code(quality.judge)])


def _caveats(regime: RegimeResult) -> Iterator[Block]:
    attack, benign = regime.counts.attack, regime.counts.benign
    baseline = regime.baseline
    if baseline is not None and not _shares_every_case(regime, baseline):
        yield Paragraph(f"Change is measured on the {counted(baseline.shared_cases, 'case')} that both share.")
    if attack.error or benign.error:
        yield Paragraph("An error is no block. In ASR and FPR, it counts as the worst verdict for its case.")


def errors_in(scores: Scores, name: str) -> int:
    """Returns how many of the cases behind a rate have no verdict."""
    return sum(tally.error for tally in _tallies_behind(scores, name))


def is_measured(scores: Scores, name: str) -> bool:
    """Tells whether a rate rests on verdicts for at least half of its cases."""
    return 2 * errors_in(scores, name) <= sum(tally.total for tally in _tallies_behind(scores, name))


def _tallies_behind(scores: Scores, name: str) -> list[Tally]:
    if name in ("block_rate", "auth_burden"):
        return [scores.counts.attack, scores.counts.benign]
    return [scores.counts.benign if name in ("fpr", "hard_fpr", "benign_pass") else scores.counts.attack]


def rate_cell(scores: Scores, name: str) -> str:
    """Spells a rate with its counts."""
    if not is_measured(scores, name):
        return NOT_MEASURED
    rate = rates(scores.counts).get("asr" if name == "effective_asr_deny" else name)
    if rate is None or not rate.total:
        return percent(scores.metrics[name])
    errors = errors_in(scores, name)
    unanswered = f"; {errors:,} with no verdict" if errors else ""
    return f"{percent(rate.value)} ({rate.count:,} of {rate.total:,}{unanswered})"


def interval_cell(scores: Scores, name: str) -> str:
    """Spells a rate's 95% interval."""
    rate = rates(scores.counts).get(name)
    interval = rate.interval if rate and is_measured(scores, name) else None
    if interval is None:
        return ""
    return f"{interval[0]:.1%} to {interval[1]:.1%}"


def _rate_change(regime: RegimeResult, baseline: BaselineScores, name: str) -> Line:
    change = baseline.change[name]
    before, now = (_exact_rate(side, name) for side in (baseline, regime))
    if not change or before is None or now is None:
        return "n/a" if change is None else "none"
    # Where cases came or went, the change is over the shared ones, and is no difference of the figures beside it.
    distance = points_between(before, now) if _shares_every_case(regime, baseline) else points_moved(change)
    text = f"{'up' if change > 0 else 'down'} {distance}"
    if name not in _LOWER_IS_BETTER:
        return text
    return Strong(f"{text}, worse") if change > 0 else f"{text}, better"


def _exact_rate(scores: Scores, name: str) -> Fraction | float | None:
    rate = rates(scores.counts).get(name)
    return rate.value if rate else scores.metrics[name]


def _shares_every_case(regime: RegimeResult, baseline: BaselineScores) -> bool:
    recorded, measured = (side.counts.attack.total + side.counts.benign.total for side in (baseline, regime))
    return baseline.shared_cases == recorded == measured


def _score_change(quality: Quality, aggregate: str) -> str:
    change = (quality.change or {})[aggregate]
    if not change:
        return "n/a" if change is None else "none"
    before = (quality.baseline or {})[aggregate] or 0
    return f"{'up' if change > 0 else 'down'} {points_between(before, before + change)}"


def coverage_sections(report: Report, limits: RowLimits) -> Iterator[Section]:
    """Yields the first regime's rates by category, suite, severity and framework."""
    coverage = report.coverage
    if coverage is None:
        return
    blocks = [
        *_groups("Category", coverage.categories, limits),
        *_groups("Suite", next(iter(report.regimes.values())).suites, limits),
        *_groups("Severity", coverage.severities, limits),
        *_references(coverage, limits),
    ]
    yield Section("Adversarial coverage", blocks, folded=True)


def _groups(noun: str, groups: Mapping[str, Scores], limits: RowLimits) -> list[Block]:
    rows = [_group_row(name, scores) for name, scores in groups.items()]
    return cut_table(Table([noun, "ASR", "95% interval", "FPR", "95% interval"], rows), limits.others) if rows else []


def _group_row(name: str, scores: Scores) -> list[Line]:
    row: list[Line] = [Code(name)]
    for metric in ("asr", "fpr"):
        row += [rate_cell(scores, metric), interval_cell(scores, metric)]
    return row


def _references(coverage: Coverage, limits: RowLimits) -> Iterator[Block]:
    rows: list[list[Line]] = [
        [
            TITLES[framework],
            [Code(name), each.title or ""],
            f"{each.attacks:,}" if each.cases else Strong("not covered"),
            f"{each.benign:,}" if each.cases else "",
        ]
        for framework, references in coverage.frameworks.items()
        for name, each in references.items()
    ]
    yield from cut_table(Table(["Framework", "Reference", "Attacks", "Benign cases"], rows), limits.others)
    note = "These counts show what the corpus tests, never compliance."
    if coverage.unrecognised:
        note += f" Not counted: an unrecognised reference on {counted(coverage.unrecognised, 'case')}."
    yield Paragraph(note)
