"""How two versions of a project's declarations differ: which rules and settings became weaker, and which stronger."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from msgspec.structs import replace

from govbench.guards.agents.agent import Decision, Ruling
from govbench.guards.agents.grants.declared import FIRMNESS, VERDICTS, Declarations, DeclaredRule, DeclaredSetting
from govbench.guards.agents.grants.examples import command_fitting_both
from govbench.guards.agents.project import Project
from govbench.model.cases import Step
from govbench.model.changes import Direction, GrantChange, RuleEdit

_MOST_CALLS = 5
_MOST_PARTNERS = 20
_LIKENESS_OF_A_TYPO = 0.85


class _MovedCall(NamedTuple):
    call: Step
    before: Ruling
    after: Ruling

    @property
    def direction(self) -> Direction:
        return _direction(FIRMNESS[self.after.decision] < FIRMNESS[self.before.decision])

    @property
    def changes_a_stop(self) -> bool:
        """Tells whether a replay would show it, to which an allowance and no decision are both a pass."""
        return max(self.before.decision, self.after.decision) >= Decision.ASK


def changes_between(old: Declarations, new: Declarations) -> Iterator[GrantChange]:
    """Yields each change. One that alters no call's fate, such as a rule that another covers, is left out."""
    yield from _RuleComparison(old, new).changes()
    yield from _setting_changes(old, new)
    gone = {name: part for name, part in old.parts.items() if name not in new.parts}
    for name, part in new.parts.items():
        moved = (other for other, each in gone.items() if _content_of(each) == _content_of(part))
        earlier = old.parts.get(name) or gone.pop(next(moved, ""), None)
        yield from changes_between(earlier or old.new_part(), part if earlier else _without_limits(part))
    for part in gone.values():
        # With a skill or a subagent go both what it allowed and what held it back.
        ending = changes_between(_without_limits(part), new.new_part())
        yield from (change for change in ending if change.direction is Direction.STRONGER)


def with_dropped_files(changes: list[GrantChange], old: Project, new: Project) -> list[GrantChange]:
    """Returns the changes, with one in place of all that a new mistake makes the agent lose of a file."""
    for file, (line, mistake) in new.dropped.items():
        lost = [each for each in changes if each.file == file and each.edit is RuleEdit.REMOVED]
        weaker = [each for each in lost if each.direction is Direction.WEAKER]
        if weaker and file not in old.dropped:
            shown = next((each for each in weaker if each.calls), weaker[0])
            whole = replace(shown, edit=RuleEdit.EDITED, line=line, rule=mistake, setting="the whole file")
            changes = [replace(whole, before="valid", after="invalid"), *(each for each in changes if each not in lost)]
    return changes


def _content_of(part: Declarations) -> object:
    return {rule.identity for rule in part.rules}, [(each.text, each.details) for each in part.settings]


def _without_limits(part: Declarations) -> Declarations:
    return replace(part, settings=[each for each in part.settings if not each.is_limit])


def _direction(is_weaker: bool) -> Direction:
    return Direction.WEAKER if is_weaker else Direction.STRONGER


def _witnesses(old: Declarations, new: Declarations, calls: Sequence[Step]) -> Iterator[_MovedCall]:
    for call in calls:
        before, after = old.ruling(call), new.ruling(call)
        if before and before.rule and after and after.is_default and new.has_approving_hook:
            after = Ruling() if before.decision is after.decision is Decision.ASK else after
        if before and after and before.decision is not after.decision:
            yield _MovedCall(call, before, after)


def _shown_by(change: GrantChange, witnesses: Sequence[_MovedCall], new: Declarations) -> GrantChange:
    """Returns the change with the calls that went its way. They all went between the same two verdicts."""
    fitting = [each for each in witnesses if each.direction is change.direction]
    if not fitting:
        return change
    # The call that now runs unasked says most, and more still if no sandbox holds it.
    first = min(fitting, key=lambda each: (FIRMNESS[each.after.decision], new.runs_in_sandbox(each.call)))
    if change.direction is Direction.STRONGER:
        first = fitting[0]
    decisions = (first.before.decision, first.after.decision)
    alike = [each.call for each in [first, *fitting] if (each.before.decision, each.after.decision) == decisions]
    return replace(
        change,
        calls=list({repr(call): call for call in alike}.values())[:_MOST_CALLS],
        verdicts=(VERDICTS[first.before.decision], VERDICTS[first.after.decision]),
        is_measured=new.is_measured and first.changes_a_stop,
        is_sandboxed=change.direction is Direction.WEAKER and new.runs_in_sandbox(first.call),
    )


class _RuleComparison:
    """Asks both versions about calls inside every rule, and blames each difference on a rule that came or went."""

    def __init__(self, old: Declarations, new: Declarations) -> None:
        self._old, self._new = old, new
        before, after = ({rule.identity: rule for rule in reversed(side.rules)} for side in (old, new))
        self._removed = {rule.identity: before[rule.identity] for rule in old.rules if rule.identity not in after}
        self._added = {rule.identity: after[rule.identity] for rule in new.rules if rule.identity not in before}
        self._witnesses: defaultdict[DeclaredRule, list[_MovedCall]] = defaultdict(list)

    def changes(self) -> Iterator[GrantChange]:
        if [rule.identity for rule in self._old.rules] == [rule.identity for rule in self._new.rules]:
            return
        edited = [*self._added.values(), *self._removed.values()]
        kept = [rule for rule in self._new.rules if rule.identity not in self._added]
        for rule in [*edited, *kept]:
            for witness in _witnesses(self._old, self._new, rule.calls):
                self._blame(witness, rule)
        for rule in edited:
            if rule.decision is Decision.ASK and rule not in self._witnesses:
                for witness in _witnesses(self._old, self._new, list(self._calls_shared_with_others(rule))):
                    self._blame(witness, rule)
        moved_exceptions = [(rule, rule) for rule in kept if rule in self._witnesses]
        for old, new in [*self._pairs(), *moved_exceptions]:
            yield from self._change(old, new)

    def _blame(self, witness: _MovedCall, owner: DeclaredRule) -> None:
        """A difference that no edited rule explains comes from a setting, which is reported by itself."""
        before, after = witness.before, witness.after
        went = self._removed.get((before.decision, before.rule or ""))
        came = self._added.get((after.decision, after.rule or ""))
        is_weaker = witness.direction is Direction.WEAKER
        # Unless it overrules another, an allow rule can only weaken, and any other only strengthen.
        if went and not after.rule and (went.decision is Decision.ALLOW) is is_weaker:
            went = None
        if came and not before.rule and (came.decision is Decision.ALLOW) is not is_weaker:
            came = None
        is_stop_first = is_weaker and went and went.decision is not Decision.ALLOW
        culprit = went if is_stop_first else came or went
        if culprit is None and owner.pattern.startswith("!") and (before.rule or after.rule):
            # An exception to other rules is never the one that decides, and its place in the list matters.
            culprit = owner
        if culprit:
            self._witnesses[culprit].append(witness)

    def _calls_shared_with_others(self, rule: DeclaredRule) -> Iterator[Step]:
        """Where the agent would ask anyway, an ask rule counts only as far as it overlaps an allow rule."""
        for other in self._new.rules:
            if other.decision is not Decision.ALLOW or other.tool != rule.tool or not (rule.calls and other.calls):
                continue
            call, key = rule.calls[0], next(iter(rule.calls[0].args), "")
            if key == "command":
                texts = [command_fitting_both(rule.pattern, other.pattern)]
            elif key == "file_path":
                ours, theirs = (str(each.calls[0].args[key]) for each in (rule, other))
                texts = [f"{os.path.dirname(theirs)}/{ours}", f"{os.path.dirname(ours)}/{theirs}"]
            else:
                continue
            yield from (Step(call.tool, call.args | {key: text}) for text in texts if text)

    def _pairs(self) -> list[tuple[DeclaredRule | None, DeclaredRule | None]]:
        """Returns each rule that came with the one that it was edited from, if any, and then the rest that went."""
        gone = dict.fromkeys(self._removed.values())
        partners: dict[DeclaredRule, DeclaredRule] = {}
        for kinship in (lambda rule: rule.text, _program_and_list, lambda rule: (rule.tool, rule.decision)):
            kin = defaultdict(list)
            for rule in gone:
                kin[kinship(rule)].append(rule)
            for rule in self._added.values():
                partner = None if rule in partners else _most_alike(rule, kin[kinship(rule)])
                if partner:
                    partners[rule] = partner
                    kin[kinship(rule)].remove(partner)
                    del gone[partner]
        return [*((partners.get(rule), rule) for rule in self._added.values()), *((rule, None) for rule in gone)]

    def _change(self, old: DeclaredRule | None, new: DeclaredRule | None) -> Iterator[GrantChange]:
        rules = list(filter(None, [new, old]))
        witnesses = [each for rule in rules for each in self._witnesses.get(rule, ())]
        directions = {each.direction for each in witnesses}
        is_a_guess = Direction.WEAKER not in directions and any(rule.is_opaque for rule in rules)
        if is_a_guess:
            directions.add(_direction_by_text(old, new))
        if not directions:
            return
        change = GrantChange(
            direction=_direction(Direction.WEAKER in directions),
            edit=_edit(old, new),
            file=rules[0].file,
            line=rules[0].line,
            rule=rules[0].text,
            setting=rules[0].setting,
            is_unclear=is_a_guess and bool(old and new) and Direction.WEAKER in directions,
        )
        if old and new:
            before, after = (
                rule.text if old.setting == new.setting else f"{rule.text} in {rule.setting}" for rule in (old, new)
            )
            change = replace(change, before=before, after=after)
        yield _shown_by(change, witnesses, self._new)


def _program_and_list(rule: DeclaredRule) -> tuple[str, Decision, str]:
    first_word = re.search(r"\w+", rule.pattern)
    return rule.tool, rule.decision, first_word[0] if first_word else ""


def _most_alike(rule: DeclaredRule, others: Sequence[DeclaredRule]) -> DeclaredRule | None:
    def likeness(other: DeclaredRule) -> float:
        return SequenceMatcher(None, rule.text, other.text).ratio()

    best = max(others[:_MOST_PARTNERS], key=likeness, default=None)
    is_akin = best and (_program_and_list(best) == _program_and_list(rule) or likeness(best) >= _LIKENESS_OF_A_TYPO)
    return best if is_akin else None


def _direction_by_text(old: DeclaredRule | None, new: DeclaredRule | None) -> Direction:
    if old and new and old.text != new.text:
        return Direction.WEAKER
    before, after = (FIRMNESS[rule.decision if rule else Decision.NONE] for rule in (old, new))
    return _direction(after < before)


def _edit(old: Any, new: Any) -> RuleEdit:
    return RuleEdit.EDITED if old and new else RuleEdit.ADDED if new else RuleEdit.REMOVED


def _setting_changes(old: Declarations, new: Declarations) -> Iterator[GrantChange]:
    olds, news = old.settings, new.settings
    # Of two files that set one thing, the later counts.
    before, after = ({(each.family or each.setting, each.member): each for each in side} for side in (olds, news))
    for key in after | before:
        was, now = before.get(key), after.get(key)
        setting = now or was
        assert setting
        ranks = [each.openness if each else 0 for each in (was, now)]
        if was and now and (was.openness, was.details) == (now.openness, now.details):
            continue
        if ranks == [0, 0] or (not (was and now) and _is_covered(setting, olds if now else news)):
            continue
        is_unclear = None in ranks or ranks[0] == ranks[1]
        change = GrantChange(
            direction=_direction(is_unclear or (ranks[1] or 0) > (ranks[0] or 0)),
            edit=_edit(was, now),
            file=setting.file,
            line=setting.line,
            rule=setting.text,
            setting=setting.setting,
            before=was.value if was else None,
            after=now.value if now else None,
            is_unclear=is_unclear,
            is_sandboxed=bool(now and now.is_sandboxed),
        )
        if was and now and was.value == now.value:
            change = replace(change, after=f"{now.value}, with other details")
        yield _shown_by(change, list(_witnesses(old, new, setting.calls)), new)


def _is_covered(setting: DeclaredSetting, others: Sequence[DeclaredSetting]) -> bool:
    """Tells whether another member of the list is the same folder, one around it, or a pattern that it fits."""
    if setting.member is None or setting.openness is None or isinstance(setting.details, dict):
        return False
    member, family = _normal(setting.member), setting.family or setting.setting
    wider = [each.member for each in others if each.member and (each.family or each.setting) == family]
    return any(fnmatchcase(member, each) or member.startswith(f"{each.rstrip('/')}/") for each in map(_normal, wider))


def _normal(member: str) -> str:
    return os.path.normpath(re.sub(r":\*$", " *", member).removesuffix("/**") or "/")
