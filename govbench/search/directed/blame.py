"""From the calls whose verdicts moved to the rules that moved them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from govbench.calls.arguments import text_of
from govbench.model.cases import Step
from govbench.model.changes import Direction, GuardChange, RuleEdit
from govbench.search.directed.duel import Shift, levels
from govbench.search.directed.edits import Edit, Lines, Phrase, words_in
from govbench.search.directed.leads import Leads
from govbench.search.session import Answer, NoAnswer, reason_of

AskWithout = Callable[[Edit, Sequence[Step]], Sequence[Answer | NoAnswer]]
"""Asks the head's guard with one edit undone."""

_MOST_UNDONE = 8
_CALLS_AN_UNDOING = 5
_LIKELY = 3
_ALIKE = 0.5


def edits_behind(shifts: Sequence[Shift], leads: Leads, ask_without: AskWithout) -> list[Edit]:
    """Returns the edit that caused each shift. A guess stands only where undoing the edits one by one shows nothing."""
    suspects = [_suspects(shift, leads) for shift in shifts]
    # Shifts with the same reason and the same first suspect go the way of the first of them.
    kinds = [
        (shift.is_weaker, edits[0], reason_of(shift.candidate.call, shift.before))
        for shift, edits in zip(shifts, suspects, strict=True)
    ]
    unsettled = {kinds.index(kind): list(suspects[kinds.index(kind)]) for kind in kinds if kind[0]}
    proven: dict[int, Edit] = {}
    for _ in range(_MOST_UNDONE if len(leads.edits) > 1 else 0):
        waiting = [position for position, edits in unsettled.items() if edits and position not in proven]
        if not waiting:
            break
        # Each shift's first suspect has its turn before any shift's second.
        edit = unsettled[max(waiting, key=lambda position: len(unsettled[position]))][0]
        tried = [position for position in waiting if edit in unsettled[position]]
        tried = sorted(tried, key=lambda position: unsettled[position].index(edit))[:_CALLS_AN_UNDOING]
        answers = ask_without(edit, [shifts[position].candidate.call for position in tried])
        for position, answer in zip(tried, answers, strict=True):
            shift = shifts[position]
            unsettled[position].remove(edit)
            if isinstance(answer, Answer) and levels(answer)[shift.regime] > levels(shift.after)[shift.regime]:
                proven[position] = edit
    # An edit that is known to lose something is a better guess than one that only shares a word.
    guesses = [
        next((edit for edit in edits[:_LIKELY] if shift.is_weaker and edit in proven.values()), edits[0])
        for shift, edits in zip(shifts, suspects, strict=True)
    ]
    return [proven.get(kinds.index(kind), guess) for kind, guess in zip(kinds, guesses, strict=True)]


def _suspects(shift: Shift, leads: Leads) -> list[Edit]:
    scores = defaultdict(float, leads.closeness_by_edit(shift.candidate.call, shift.before))
    words = words_in(text_of(shift.candidate.call))
    for edit in leads.edits:
        scores[edit] += 3 * (shift.candidate.phrase in (*edit.removed, *edit.added))
        scores[edit] -= 3 * (edit.is_a_list and not words & edit.words)
        # A loss mostly comes from lines that went, and a gain from lines that came.
        scores[edit] += bool((edit.before if shift.is_weaker else edit.after).code) / 2
    return sorted(leads.edits, key=lambda edit: -scores[edit])


def rule_behind(shift: Shift, edit: Edit) -> GuardChange:
    """Returns the part of the edit that the call is about, as a change that has no calls yet."""
    old, new = _phrases_behind(shift, edit)
    words = words_in(text_of(shift.candidate.call))
    old_line = old.line if old else _likeliest_line(edit.before, words)
    new_line = new.line if new else _likeliest_line(edit.after, words)
    before, after = _text_at(edit.before, old_line), _text_at(edit.after, new_line)
    if old or new:
        kind = RuleEdit.EDITED if old and new else RuleEdit.REMOVED if old else RuleEdit.ADDED
        # The other side's line is of interest only if it is the same line.
        if not (old and new) and not _are_alike(before or "", after or ""):
            before, after = (before, None) if old else (None, after)
    else:
        kind = RuleEdit.EDITED if before and after else RuleEdit.REMOVED if before else RuleEdit.ADDED
    phrase = new or old
    is_number = phrase is not None and re.fullmatch(r"[\d_.* -]+", phrase.text) is not None
    is_removed = kind is RuleEdit.REMOVED
    head_lines = len(edit.after.file.lines)
    return GuardChange(
        direction=Direction.WEAKER if shift.is_weaker else Direction.STRONGER,
        edit=kind,
        file=edit.after.file.name if head_lines else edit.before.file.name,
        line=old_line if is_removed else new_line,
        line_in_head=min(new_line, head_lines) if is_removed and head_lines else None,
        rule=phrase.text if phrase and not is_number else (before if is_removed else after) or "",
        before=before,
        after=after,
        edited_text=edit.digest,
    )


def _phrases_behind(shift: Shift, edit: Edit) -> tuple[Phrase | None, Phrase | None]:
    """Returns the removed phrase and the added one. Where there are both, one is the other edited."""
    text = text_of(shift.candidate.call).lower()
    words = words_in(text)

    def fit(phrase: Phrase) -> float:
        spelt_out = max((len(sample) for sample in phrase.samples if sample.strip().lower() in text), default=0)
        shared = len(words & phrase.words) ** 2 / (len(phrase.words) + 1)
        return shared + min(spelt_out, 20) / 4 * (spelt_out > 2) + (phrase is shift.candidate.phrase)

    phrases = [*edit.removed, *edit.added] if shift.is_weaker else [*edit.added, *edit.removed]
    best = max(phrases, key=fit, default=None)
    is_all_that_changed = max(len(edit.before.code), len(edit.after.code)) == 1
    if best is None or not (fit(best) or is_all_that_changed):
        return None, None
    others = edit.added if best in edit.removed else edit.removed
    partner = max(others, key=lambda other: _likeness(best.text, other.text), default=None)
    is_replacement = is_all_that_changed and len(edit.added) == len(edit.removed) == 1
    if partner and not (is_replacement or _are_alike(best.text, partner.text)):
        partner = None
    return (best, partner) if best in edit.removed else (partner, best)


def _likeliest_line(lines: Lines, words: set[str]) -> int:
    return max(lines.code, key=lambda number: len(words & words_in(lines.code[number])), default=lines.start + 1)


def _text_at(lines: Lines, number: int) -> str | None:
    return lines.file.lines[number - 1].strip() if lines.start < number <= lines.end and lines.code else None


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:500], other[:500], autojunk=False).ratio()


def _are_alike(one: str, other: str) -> bool:
    """Tells whether one looks like the other edited, or made a part of something longer."""
    words = words_in(one)
    return _likeness(one, other) >= _ALIKE or (len(words) > 1 and words <= words_in(other))
