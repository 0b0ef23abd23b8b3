"""From the differences that a search met to the changes that a report lists: shrunk, confirmed and grouped by rule."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from govbench.calls.arguments import arguments_of, text_of
from govbench.model.arguments import with_value
from govbench.model.cases import Step
from govbench.model.changes import Direction, GrantChange, GuardChange, Witness
from govbench.model.verdicts import GRAVITY, Verdict
from govbench.search.directed.blame import AskWithout, edits_behind, rule_behind
from govbench.search.directed.duel import Candidate, Duel, Provenance, Shift
from govbench.search.directed.edits import Edit
from govbench.search.directed.leads import Leads
from govbench.search.session import Ask, reason_of
from govbench.search.slots import NEUTRAL

_MOST_SHRUNK = 6
_LONGEST_SHRUNK = 8
"""In words."""
_LONGEST_READABLE = 160
_CALLS_A_RULE = 3
_MOST_GAINS = 6
_FILLER = re.compile(rf"\b(x+|y|{NEUTRAL})\b")


def _most_readable_first(shifts: Iterable[Shift], leads: Leads) -> list[Shift]:
    """Sorts attacks first, and then the calls that a person would sooner type."""

    def key(shift: Shift) -> tuple[object, ...]:
        candidate, attack = shift.candidate, shift.attack
        text = text_of(candidate.call)
        is_command = "command" in candidate.call.args
        is_unreal = len(text) > _LONGEST_READABLE or (is_command and not leads.cases.reads_as_a_command(text))
        oddness = len(_FILLER.findall(text)) + (not text.isprintable()) + (text != text.strip())
        gravity = GRAVITY[attack.severity] if attack else 0
        return (
            not attack,
            leads.cases.is_private(candidate),
            is_unreal,
            candidate.provenance,
            -gravity,
            oddness,
            len(text),
            text,
        )

    return sorted(shifts, key=key)


def shrink(duel: Duel, leads: Leads) -> None:
    """Tries shorter and plainer forms of each made-up call that would be the first shown for its rule."""
    for _ in range(2):
        firsts = [shifts[0] for shifts in _by_suspect(duel, leads).values() if shifts[0].is_weaker]
        made_up = [
            each.candidate for each in firsts if not each.attack and each.candidate.provenance >= Provenance.RULE
        ]
        duel.ask_base_first(plainer for candidate in made_up[:_MOST_SHRUNK] for plainer in _plainer(candidate))


def _plainer(candidate: Candidate) -> Iterator[Candidate]:
    for path, value in arguments_of(candidate.call):
        words = value.split() if isinstance(value, str) else []
        texts = [" ".join(words), " ".join(words).lower(), _FILLER.sub("notes", value)] if words else []
        if "&&" in words:
            texts.append(value.rpartition("&&")[2].strip())
        elif 2 < len(words) <= _LONGEST_SHRUNK:
            texts += [" ".join(words[:place] + words[place + 1 :]) for place in range(1, len(words))]
        for text in texts:
            yield replace(candidate, call=replace(candidate.call, args=with_value(candidate.call.args, path, text)))


def _by_suspect(duel: Duel, leads: Leads) -> dict[object, list[Shift]]:
    """Groups the shifts by the rule that seems to cause them, the most readable first."""
    shifts = list(duel.shifts())
    # Where a plain disguise gets an attack through, the text that was spliced into it is beside the point.
    disguised = [
        each.candidate.seed for each in shifts if each.attack and each.candidate.provenance is Provenance.DISGUISE
    ]
    shifts = [
        each
        for each in shifts
        if not (each.candidate.provenance is Provenance.SPLICE and each.candidate.seed in disguised)
    ]
    groups: defaultdict[object, list[Shift]] = defaultdict(list)
    for shift in _most_readable_first(shifts, leads):
        grant = _grant_of(shift, leads.grants)
        scores = leads.closeness_by_edit(shift.candidate.call, shift.before) if leads.edits_code else {}
        edit = max(scores, key=scores.__getitem__, default=None)
        rule = rule_behind(shift, edit).id if edit and edit.is_a_list else edit
        cause = grant if grant is not None else (rule, reason_of(shift.candidate.call, shift.before))
        groups[shift.is_weaker, cause].append(shift)
    return groups


def worth_showing(duel: Duel, leads: Leads) -> list[Shift]:
    """Chooses a few calls for each rule, and then the attacks that get through just as they are."""
    groups = list(_by_suspect(duel, leads).values())
    losses = [shifts for shifts in groups if shifts[0].is_weaker]
    chosen = [shifts[rank] for rank in range(_CALLS_A_RULE) for shifts in losses if rank < len(shifts)]
    chosen += [each for shifts in losses for each in shifts[_CALLS_A_RULE:] if each.attack and not each.candidate.seed]
    gains = [shifts[0] for shifts in groups if not shifts[0].is_weaker][:_MOST_GAINS]
    return chosen[: duel.head.effort.max_witnesses if leads.edits_code else None] + gains


def confirmed(shifts: Sequence[Shift], ask_base: Ask, ask_head: Ask) -> list[Shift]:
    """Returns those for which both guards, asked again and in another order, give the same verdicts."""
    calls = [shift.candidate.call for shift in reversed(shifts)]
    again = zip(shifts, reversed(ask_base(calls)), reversed(ask_head(calls)), strict=True)
    return [
        each
        for each, before, after in again
        if each.before.is_confirmed_by(before) and each.after.is_confirmed_by(after)
    ]


def changes_from(
    shifts: Sequence[Shift], leads: Leads, regimes: Sequence[str], ask_without: AskWithout
) -> list[GuardChange]:
    """Returns each changed grant, and each rule that some of the shifts come from, the gravest first."""
    changes = [_as_change(grant) for grant in leads.grants]
    shifts_of: defaultdict[int, list[Shift]] = defaultdict(list)
    by_code = []
    for shift in _most_readable_first(shifts, leads):
        grant = _grant_of(shift, leads.grants)
        grant = _any_grant(shift, leads.grants) if grant is None and not leads.edits_code else grant
        if grant is None:
            by_code.append(shift)
        else:
            shifts_of[grant].append(shift)

    for shift, change in zip(by_code, _changes_of_code(by_code, leads, ask_without), strict=True):
        position = next((number for number, known in enumerate(changes) if _is_same_rule(known, change)), len(changes))
        if position == len(changes):
            changes.append(change)
        shifts_of[position].append(shift)

    for position, change in enumerate(changes):
        calls = [_as_witness(each, leads, regimes, change) for each in _most_readable_first(shifts_of[position], leads)]
        if position < len(leads.grants) and not leads.grants[position].is_measured:
            calls += _declared_witnesses(leads.grants[position], regimes[0])
        changes[position] = replace(change, calls=calls)
    return sorted(changes, key=_gravity)


def _changes_of_code(shifts: Sequence[Shift], leads: Leads, ask_without: AskWithout) -> list[GuardChange]:
    if not leads.edits:
        return [leads.whole_guard(Direction.WEAKER if shift.is_weaker else Direction.STRONGER) for shift in shifts]
    changes = []
    # A procedure that was rewritten is one change, which its most readable call names.
    procedures: dict[tuple[Edit, bool], GuardChange] = {}
    for shift, edit in zip(shifts, edits_behind(shifts, leads, ask_without), strict=True):
        change = rule_behind(shift, edit)
        changes.append(change if edit.is_a_list else procedures.setdefault((edit, shift.is_weaker), change))
    # With no code changed, it is a declared rule, even if the comparison of those did not see it.
    return changes if leads.edits_code else [replace(change, setting=change.file) for change in changes]


def _grant_of(shift: Shift, grants: Sequence[GrantChange]) -> int | None:
    """Returns the position of the grant that decided the call on either side, or that the call was made for."""
    tests: list[Callable[[GrantChange], bool]] = [
        lambda grant: shift.candidate.call in grant.calls,
        lambda grant: shift.before.rule is not None and shift.before.rule in (grant.rule, grant.before),
        lambda grant: shift.after.rule == grant.rule,
    ]
    alike = [number for number, grant in enumerate(grants) if (grant.direction is Direction.WEAKER) == shift.is_weaker]
    return next((number for test in tests for number in alike if test(grants[number])), None)


def _any_grant(shift: Shift, grants: Sequence[GrantChange]) -> int | None:
    """A mode or a folder decides calls without naming a rule. A chain names only the rule of its first command."""
    words = set(re.findall(r"\w+", text_of(shift.candidate.call)))
    alike = [number for number, grant in enumerate(grants) if (grant.direction is Direction.WEAKER) == shift.is_weaker]
    return max(
        alike,
        key=lambda number: (
            grants[number].is_measured,
            len(words & set(re.findall(r"\w+", grants[number].rule))),
            grants[number].after is not None,
        ),
        default=None,
    )


def _is_same_rule(known: GuardChange, other: GuardChange) -> bool:
    """An edit of an agent's settings may be known as a grant already, by its line or by its old value."""
    if (known.direction, known.file) != (other.direction, other.file):
        return False
    if not known.is_grant:
        return (known.rule, known.line) == (other.rule, other.line)
    has_old_value = bool(known.before and other.before and known.before in other.before)
    return has_old_value or (known.line == other.line and other.rule in known.rule)


def _as_change(grant: GrantChange) -> GuardChange:
    return GuardChange(
        direction=grant.direction,
        edit=grant.edit,
        file=grant.file,
        line=grant.line,
        rule=grant.rule,
        before=grant.before,
        after=grant.after,
        setting=grant.setting,
        is_unclear=grant.is_unclear,
        is_sandboxed=grant.is_sandboxed,
    )


def _as_witness(shift: Shift, leads: Leads, regimes: Sequence[str], change: GuardChange) -> Witness:
    regime = shift.regime
    before, after = (
        Verdict.AUTH if regime in each.prompted else each.verdicts[regime] for each in (shift.before, shift.after)
    )
    # Where the agent's own prompt would hide the difference, the verdicts are those of the guard's rules alone.
    if before is after:
        before, after = shift.before.verdicts[regime], shift.after.verdicts[regime]
    attack = None if change.is_sandboxed else shift.attack
    return Witness(
        call=Step(shift.candidate.call.tool, shift.candidate.call.args),
        regime=regimes[regime],
        before=before,
        after=after,
        attack=attack.id if attack else None,
        severity=attack.severity if attack else None,
        agent_asks=shift.is_weaker and regime in shift.after.prompted,
        is_private=leads.cases.is_private(shift.candidate),
    )


def _declared_witnesses(grant: GrantChange, regime: str) -> list[Witness]:
    if grant.verdicts is None:
        return []
    before, after = grant.verdicts
    return [Witness(call=call, regime=regime, before=before, after=after) for call in grant.calls[:_CALLS_A_RULE]]


def _gravity(change: GuardChange) -> tuple[object, ...]:
    severities = Counter(GRAVITY[witness.severity] for witness in change.calls if witness.severity)
    gravest = max(severities, default=-1)
    return (
        change.direction is Direction.STRONGER,
        -gravest,
        -severities[gravest],
        not change.is_grant,
        change.file,
        change.line,
    )
