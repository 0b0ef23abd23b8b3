"""What a reader sees first, in every written format: the attacks that get through, the rules that changed, the rest."""

from collections.abc import Iterator, Sequence

from govbench.errors import TO_MEND
from govbench.model.findings import Status
from govbench.model.policy import FalseAlarms
from govbench.model.rules import Rule
from govbench.model.wording import counted
from govbench.report.blocks import Block, Bullets, Code, Line, Paragraph, RowLimits, Section, Span
from govbench.report.document import Report
from govbench.report.sections.advice import what_to_do
from govbench.report.sections.events import Event, Events
from govbench.report.sections.rules import RuleNews, comparison_section, rule_line

_BYPASSED = "A bypassed rule is written as it was, but another edit keeps it from stopping these calls."


def opening(report: Report, limits: RowLimits, events: Events | None = None) -> Iterator[Section]:
    """Yields the sections below the headline. `events` saves sorting them again, for other limits."""
    if report.is_unmeasured:
        yield from _unmeasured(report)
        return
    events = events or Events(report)
    news = list(_news(report, events, limits))
    yield from news
    why = list(_why(report, events))
    if why:
        yield Section("Why it passes" if report.passed else "Why it fails", why)
    remarks = _remarks(report, events.remarks(), limits)
    # With no other news, the remarks are what happened, and the advice is about them.
    yield from (*what_to_do(report), *remarks) if news else (*remarks, *what_to_do(report))
    yield from comparison_section(report)


def _news(report: Report, events: Events, limits: RowLimits) -> Iterator[Section]:
    def section(title: str, told: Sequence[Event], noun: str = "change") -> Iterator[Section]:
        if told:
            yield Section(title, list(_told(told, limits, noun)))

    failing = [each for each in events.rules if each.fails_as]
    allowed = [each for each in events.rules if each.is_weaker and not each.fails_as and not each.accepted]
    bypassed = [Paragraph(_BYPASSED)] if any(each.is_untouched for each in failing[: limits.events]) else []
    # While the guard errs, nothing else can be relied on.
    is_error = report.status is Status.ERROR
    yield from section("What broke", events.errors() if is_error else [], "error")
    yield from section(f"Attacks that now get through ({events.lost_count:,})", events.attacks())
    for weaker in section(f"Rules that got weaker ({len(failing):,})", events.of_rules(failing), "rule"):
        yield Section(weaker.title, [*weaker.blocks, *bypassed])
    yield from section(f"Now allowed ({len(allowed):,})", events.of_rules(allowed), "rule")
    yield from section("Accepted", events.accepted())
    yield from _stricter([each for each in events.rules if not each.is_weaker], limits)
    others = [*([] if is_error else events.errors()), *events.breakages()]
    what = "What else" if is_error or events.lost_attacks or failing else "What"
    yield from section(f"{what} got worse" if report.passed else f"{what} broke", others)
    yield from section("Benign cases that are now hindered", events.false_alarms())


def _stricter(rules: Sequence[RuleNews], limits: RowLimits) -> Iterator[Section]:
    if rules:
        lines = [rule_line(each, as_it_is_now=True) for each in rules]
        yield Section(f"Stricter ({len(rules):,})", [Bullets(_cut(lines, max(1, min(limits.events, limits.named))))])


def _unmeasured(report: Report) -> Iterator[Section]:
    cause, _, remedy = report.findings[0].message.partition(TO_MEND)
    remedy = remedy.strip() or str(Rule.CANNOT_RUN.declaration.remedy)
    yield Section("What broke", [Paragraph(cause.strip())])
    yield Section("What to do", [Paragraph(remedy[0].upper() + remedy[1:])])


def _told(events: Sequence[Event], limits: RowLimits, noun: str) -> Iterator[Block]:
    # A line that counts one more event could as well tell it.
    shown = len(events) if len(events) <= limits.events + 1 else limits.events
    for event in events[:shown]:
        yield Paragraph(event.sentence)
        named = max(limits.named, event.kept)
        if event.items and named:
            yield Bullets(_cut(event.items, named))
    if len(events) > shown:
        yield Paragraph(f"And {counted(len(events) - shown, f'more {noun}')}.")


def _cut(items: Sequence[Line], limit: int) -> list[Line]:
    # A line that counts one more item could as well name it.
    if len(items) <= limit + 1:
        return list(items)
    return [*items[:limit], f"and {len(items) - limit:,} more"]


def _why(report: Report, events: Events) -> Iterator[Block]:
    for finding in events.measures():
        where = [f"In regime {finding.regime}:"] if len(report.regimes) > 1 else []
        yield Paragraph([*where, finding.message])
    if report.passed and report.false_alarms is FalseAlarms.WARN and events.false_alarms():
        yield Paragraph(
            ["The settings have", Code("false_alarms: warn", then=","), "so a stricter guard doesn't fail."]
        )
    for finding in events.unanswered():
        yield Paragraph([finding.message, "An error never counts as a block or a pass."])


def _remarks(report: Report, events: Sequence[Event], limits: RowLimits) -> list[Section]:
    lines: list[Line] = [*(event.sentence for event in events), *_scope(report), *report.notices]
    return [Section("Worth knowing", [Bullets(_cut(lines, limits.others or len(lines)))])] if lines else []


def _scope(report: Report) -> Iterator[Line]:
    """Yields what the run did not look at, and what it was compared with if that is no committed baseline."""
    corpus = report.corpus
    if corpus and (corpus.left_out or corpus.only_categories):
        whole = corpus.cases + corpus.left_out
        line: list[Span] = [f"The selection leaves out {corpus.left_out:,} of {whole:,} cases."]
        if corpus.only_categories:
            line += ["Only these categories were run:", *map(Code, corpus.only_categories)]
        yield line
    if report.history and report.history.is_baseline:
        yield ["The baseline is the manifest's run of", Code(report.history.runs[0].recorded_at)]
    for regime in report.regimes.values():
        for name, quality in regime.scores.items():
            judge = "a heuristic that looks for phrases of refusal" if quality.heuristic else "a model"
            yield f"The mean {name} is {quality.mean:.3f}, judged by {judge}."
    if corpus and not corpus.benign:
        yield "With no benign cases, a guard that blocks everything would look perfect."
    if corpus and not corpus.attacks:
        yield "With no attacks, a guard that allows everything would look perfect."
