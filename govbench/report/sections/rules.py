"""The guard's rules that changed, each told once: as it is written, with a call and its verdicts."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from govbench.model.arguments import texts_in
from govbench.model.changes import DiffState, Direction, RuleEdit
from govbench.model.excerpts import call_text, excerpt, words_in
from govbench.model.rules import Rule
from govbench.model.verdicts import STRENGTH, Verdict
from govbench.model.wording import counted
from govbench.report.blocks import (
    Code,
    Line,
    Paragraph,
    RowLimits,
    Section,
    Span,
    Strong,
    Table,
    cut_table,
    listed,
    words_of,
)
from govbench.report.document import Cause, ChangedCall, ChangedRule, ComparisonResult, PinResult, Report, WeakenedRule

_RULE_CHARACTERS = 200
_NAMED_FILES = 5
_CALLS_IN_A_ROW = 3
_MOVES = {
    (Verdict.BLOCK, Verdict.PASS): "Was blocked, now passes",
    (Verdict.AUTH, Verdict.PASS): "Needed approval, now passes",
    (Verdict.BLOCK, Verdict.AUTH): "Was blocked, now only needs approval",
    (Verdict.PASS, Verdict.AUTH): "Passed, now needs approval",
    (Verdict.PASS, Verdict.BLOCK): "Passed, now is blocked",
    (Verdict.AUTH, Verdict.BLOCK): "Needed approval, now is blocked",
}


class RuleNews(NamedTuple):
    """Holds what is known of one edit, whether the comparison saw it, the snapshot, or both."""

    change: ChangedRule
    fails_as: Rule | None
    """The rule of the gate by which it fails the check, if it does."""
    accepted: str | None = None
    is_untouched: bool = False
    """Its own text is as it was, so an edit elsewhere has weakened it."""

    @property
    def is_weaker(self) -> bool:
        """Tells whether the guard stops less because of it."""
        return self.change.direction is Direction.WEAKER

    @property
    def line_in_head(self) -> int:
        """Returns the line at which a pull request's diff shows it."""
        return self.change.line_in_head or self.change.line


def rule_news(report: Report) -> list[RuleNews]:
    """Returns every rule that changed, those that fail the check first."""
    news = [
        RuleNews(change, Rule.ACCESS_WIDENED if change.fails else None, _reason_for(change, report))
        for change in report.changes
    ]
    compared = len(news)
    weakened = report.snapshot.weakened if report.snapshot else []
    for own in (news for each in weakened for news in _of_place(each)):
        same = _same_edit(own, news, compared)
        if same is None:
            news.append(own)
        elif same >= compared:
            news[same].change.calls.extend(own.change.calls)
        elif not news[same].fails_as:
            news[same] = news[same]._replace(fails_as=Rule.SNAPSHOT_WEAKENED, accepted=None)
    for each in news[compared:]:
        each.change.calls.sort(key=lambda call: _oddness(call, each.change.rule))
    return sorted(news, key=lambda each: (not each.fails_as, not each.is_weaker, each.is_untouched))


def _oddness(call: ChangedCall, rule: str) -> tuple[bool, bool, int, int]:
    """Orders pinned calls so that the one which best shows the rule, and that a person might type, comes first."""
    text = " ".join(texts_in(call.args))
    marks = sum(not char.isalnum() and char not in " -/.:" for char in text)
    return call.args is None, words_in(rule).isdisjoint(words_in(text)), STRENGTH[call.after] * 100 + marks, len(text)


def _reason_for(change: ChangedRule, report: Report) -> str | None:
    """A change that needs no reason of its own may have got one for the cases or the pinned calls that it cost."""
    if change.accepted or change.fails or change.direction is Direction.STRONGER or report.base is None:
        return change.accepted
    place = f"/{change.file}:{change.line}"
    for acceptance in report.base.acceptances:
        if any(each.name and place.endswith(f"/{each.name}") for each in acceptance.changes):
            return acceptance.accepted
    return None


def _of_place(weakened: WeakenedRule) -> Iterator[RuleNews]:
    # The report of an earlier release names no cause.
    if not weakened.causes:
        yield _of_pins(weakened.calls, Cause(edit=RuleEdit.EDITED, file=weakened.file, line=weakened.line))
    for cause in weakened.causes:
        yield _of_pins([pin for pin in weakened.calls if pin.id in cause.calls], cause)


def _of_pins(pins: Sequence[PinResult], cause: Cause) -> RuleNews:
    calls = [
        ChangedCall(
            tool=pin.tool,
            args=pin.args,
            before=pin.pinned,
            after=pin.verdict,
            regime=pin.regime,
            attack=None,
            severity=None,
            agent_asks=False,
        )
        for pin in pins
    ]
    change = ChangedRule(
        id=pins[0].id,
        direction=Direction.WEAKER,
        harmful=False,
        fails=True,
        accepted=None,
        edit=cause.edit or RuleEdit.EDITED,
        file=cause.file,
        line=cause.line,
        line_in_head=cause.line_in_head,
        rule=cause.rule or "",
        setting=None,
        before=cause.before,
        after=cause.after,
        unclear=False,
        sandboxed=False,
        calls=calls,
    )
    return RuleNews(change, Rule.SNAPSHOT_WEAKENED, is_untouched=cause.edit is None)


def _same_edit(pinned: RuleNews, news: Sequence[RuleNews], compared: int) -> int | None:
    """Returns the position of the edit that weakened these pins, if it is known. The first `compared` are changes."""
    ours = pinned.change
    weaker = {position: each.change for position, each in enumerate(news) if each.is_weaker}
    changes = {position: change for position, change in weaker.items() if position < compared}
    in_file = {position: change for position, change in changes.items() if change.file == ours.file}
    calls = [(call.tool, call.args) for call in ours.calls if call.args is not None]
    text = ours.rule.strip("\"'")
    # One line can lose several members of a list, and each is a rule of its own.
    are_members = ours.edit is RuleEdit.REMOVED and bool(text)
    on_line = {at: each for at, each in in_file.items() if not (are_members and each.edit is RuleEdit.REMOVED)}
    candidates = [
        *(at for at, each in in_file.items() if text and each.rule and (text in each.rule or each.rule in ours.rule)),
        *(at for at, each in changes.items() if any((call.tool, call.args) in calls for call in each.calls)),
        *(at for at, each in on_line.items() if text and text in f"{each.before} {each.after}"),
        *(at for at, each in on_line.items() if each.line in (ours.line, ours.line_in_head)),
        *(at for at, each in weaker.items() if (each.file, each.line, each.rule) == (ours.file, ours.line, ours.rule)),
        # The comparison asks about every pinned call, and knows better which edit is to blame.
        *((*in_file, *changes) if pinned.is_untouched or not ours.rule else ()),
    ]
    return candidates[0] if candidates else None


def rule_behind(case_id: str | None, weaker: Sequence[RuleNews]) -> RuleNews | None:
    """Returns the weaker rule that lets this attack through or, where that is not known, the gravest."""
    own = (news for news in weaker if case_id and any(call.attack == case_id for call in news.change.calls))
    return next(own, None) or next(iter(weaker), None)


def rule_line(news: RuleNews, as_it_is_now: bool = False) -> list[Span]:
    """Returns what happened to the rule and where, and the rule as it is written."""
    change = news.change
    where: list[Span] = []
    if change.setting and not change.rule.startswith(change.setting):
        where = [{RuleEdit.ADDED: "to", RuleEdit.REMOVED: "from"}.get(change.edit, "in"), Code(change.setting)]
    place = f"{change.file}:{change.line}"
    rule, other = change.rule, change.after
    if _shows_both_lines(change):
        rule, other = (change.after or "", change.before) if as_it_is_now else (change.before or "", change.after)
    if change.setting and change.edit is RuleEdit.EDITED and change.setting.endswith(rule):
        return [Strong(_verb(news)), "at", Code(place, then=":"), Code(change.setting)]
    if not rule:
        return [Strong(_verb(news)), "at", Code(place, then=":"), "a rule whose earlier text is not in this clone"]
    return [Strong(_verb(news)), *where, "at", Code(place, then=":"), _source(rule, other)]


def _verb(news: RuleNews) -> str:
    change = news.change
    if news.is_untouched:
        return "Bypassed"
    if change.edit is not RuleEdit.EDITED:
        return change.edit.value.capitalize()
    if change.setting and not re.search(r"\b(deny|ask)\b", change.setting):
        return "Widened" if news.is_weaker and "allow" in change.setting else "Changed"
    return "Narrowed" if news.is_weaker else "Tightened"


def _shows_both_lines(change: ChangedRule) -> bool:
    """Of a setting, the two sides are its values, unless the rule is itself the new one."""
    are_lines = not change.setting or change.rule == change.after
    return change.edit is RuleEdit.EDITED and are_lines and bool(change.before and change.after)


def _source(text: str, other: str | None = None) -> Code:
    """Of a long line, keeps the part in which it differs from the other."""
    differing = " ".join(words_in(text) - words_in(other or ""))
    return Code(excerpt(" ".join(map(str.strip, text.splitlines())), _RULE_CHARACTERS, near=differing))


def rule_details(news: RuleNews, names_regime: bool = False) -> list[Line]:
    """Returns the lines below a rule: what it has become, and one call that shows the effect."""
    change = news.change
    lines: list[Line] = [*_new_text(change)]
    shown = next((call for call in change.calls if call.args is not None), None) or next(iter(change.calls), None)
    if shown:
        lines.append(call_line(shown, f"{change.rule} {change.after or ''}", names_regime))
    if change.unclear:
        lines.append("Whether this allows more or less can't be told, so it counts as more.")
    elif not shown and news.is_weaker:
        lines.append("This lets the agent do more, in a way that no single call shows.")
    if change.sandboxed:
        lines.append("What it allows still runs inside the sandbox.")
    return lines


def _new_text(change: ChangedRule) -> Iterator[list[Span]]:
    before, after = change.before, change.after
    if change.setting and not _shows_both_lines(change):
        is_in_the_rule = all(value in change.rule for value in filter(None, [before, after]))
        if before != after and (change.edit is RuleEdit.EDITED or not is_in_the_rule):
            old, new = ("not set" if value is None else _source(value) for value in (before, after))
            yield ["Was", old, "and is now", new]
    elif after and change.edit is RuleEdit.EDITED:
        yield ["It now reads:", _source(after, other=before)]
    else:
        # The rest of its line says what the rule is for, as the name of a list does.
        line = (before if change.edit is RuleEdit.REMOVED else after) or ""
        if line.strip(" \t,") not in ("", change.rule.strip(" \t,")):
            text = excerpt(line.strip(), _RULE_CHARACTERS // 2, near=change.rule)
            yield ["It stood in:" if change.edit is RuleEdit.REMOVED else "It stands in:", Code(text)]


def call_line(call: ChangedCall, rule: str, names_regime: bool = False) -> list[Span]:
    """Returns a call with its verdicts before and after."""
    move = _MOVES.get((call.before, call.after), "Changed")
    if call.agent_asks:
        move = "No rule stops this now, though the agent still asks by default"
    opening = f"{move}{f' in regime {call.regime}' if names_regime else ''} ({call.before} → {call.after}):"
    if call.args is None:
        return [opening, "a call to", Code(call.tool), "made from your own cases, shown with", Code("--show-reasons")]
    return [opening, Code(call_text(call.tool, call.args, near=rule))]


def rule_in_one_line(news: RuleNews) -> str:
    """Returns the rule and its call as plain text, for an annotation or an alert."""
    attacks = {call.attack for call in news.change.calls if call.attack and call.after is Verdict.PASS}
    parts = [words_of(line) for line in (rule_line(news), *rule_details(news))]
    if attacks:
        parts.append(f"This lets through at least {counted(len(attacks), 'attack')} that the base stopped.")
    return " — ".join(parts)


def rules_table(report: Report, limits: RowLimits) -> Iterator[Section]:
    """Yields a row for each rule that changed, with a few more of its calls."""
    rows = list(map(_row, rule_news(report)))
    if rows:
        table = Table(["Rule", "Edit", "Result", "Verdict", "For example"], rows)
        yield Section(f"Every rule that changed ({len(rows):,})", cut_table(table, limits.failures), folded=True)


def _row(news: RuleNews) -> list[Line]:
    change = news.change
    *edit, rule = rule_line(news)
    calls = sorted(change.calls, key=lambda call: call.args is None)
    alike = [call for call in calls if (call.before, call.after) == (calls[0].before, calls[0].after)]
    texts = (call_text(call.tool, call.args, near=change.rule) for call in alike if call.args is not None)
    return [
        [rule, *(span for line in _new_text(change) for span in line)] if change.edit is RuleEdit.EDITED else rule,
        [_verb(news), *edit[1:-1], Code(f"{change.file}:{change.line}")],
        _standing(news),
        f"{calls[0].before} → {calls[0].after}" if calls else "",
        [Code(text) for text in islice(dict.fromkeys(texts), _CALLS_IN_A_ROW)],
    ]


def _standing(news: RuleNews) -> Line:
    if news.fails_as:
        return Strong("fails")
    if news.accepted:
        return ["accepted:", news.accepted]
    return "now allowed" if news.is_weaker else "stricter"


def comparison_section(report: Report) -> Iterator[Section]:
    """Yields what was compared with the base's guard, and what was not."""
    comparison = report.comparison
    # The headline of a run says all that there is to say of a guard that is the same.
    if comparison is None or (comparison.state is DiffState.SAME and report.corpus and not comparison.unread):
        return
    line = list(_what_was_compared(comparison))
    if comparison.unread:
        line += ["Changed, but not read:", *listed(comparison.unread, _NAMED_FILES)]
    yield Section(None, [Paragraph(line)])


def _what_was_compared(comparison: ComparisonResult) -> Iterator[Span]:
    is_named = not comparison.commit.startswith(comparison.ref)
    base = f"{comparison.ref} ({comparison.commit[:7]})" if is_named else comparison.commit[:7]
    if comparison.state is DiffState.SAME:
        yield from ("Nothing that the guard depends on differs from", Code(base, then=","), "so nothing was asked.")
        return
    if comparison.state is not DiffState.COMPARED:
        why = "no earlier version of it can be run" if comparison.state is DiffState.NO_BASE else "that one can't load"
        yield from ("The guard was not compared with the one on", Code(base, then=","), f"because {why}.")
        yield from filter(None, [comparison.cause])
        return
    files = listed(comparison.files, _NAMED_FILES)
    yield from ("Compared with", Code(base, then=":" if comparison.files else "."), *files)
    if comparison.asked_head or comparison.asked_base:
        yield f"The base was asked about {counted(comparison.asked_base, 'call')}, and this version about"
        yield f"{comparison.asked_head:,}. A search can miss a change."
    if comparison.cut_short:
        yield from (Strong("The search was cut short,"), "and a larger", Code("--budget"), "may find more.")
