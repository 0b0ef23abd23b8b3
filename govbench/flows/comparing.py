"""Comparing the working tree's guard with the base's: ask both, directed by what changed, and confirm what differs."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from govbench.corpus.sources import BUILTIN
from govbench.errors import GovbenchError
from govbench.flows.broken_sides import blaming_the_base, naming_files_from_the_root, require_answers, saying_why
from govbench.flows.changed_files import ChangedFiles, leaves_guard_alone, notices_about, read_change
from govbench.flows.derive import measured_effort, until, usual_effort, with_clues_of
from govbench.flows.init.guard import find_guard
from govbench.flows.side_guard import SideGuard, with_a_base
from govbench.flows.sides import BrokenBaseError, Side, Sides, both_sides, start_absent_agents, with_layers
from govbench.flows.untouched_hooks import shared_hooks
from govbench.gate.comparison import regime_partners
from govbench.model.cases import Corpus, Step
from govbench.model.changes import DiffState, GuardDiff
from govbench.model.snapshot import Pin
from govbench.model.wording import counted
from govbench.replay.replayer import Replayer
from govbench.search.directed import ask_attacks, conclude, find_shifts
from govbench.search.directed.duel import Duel, Provenance
from govbench.search.directed.edits import Edit
from govbench.search.directed.leads import Changes, Leads
from govbench.search.directed.own_tools import changed_tools
from govbench.search.effort import SPARING, THOROUGH, Effort
from govbench.search.materials import Clues
from govbench.search.session import Answer, NoAnswer, OutOfTimeError, Search
from govbench.settings.values import CorpusSpec, Flags, Settings
from govbench.sources.secrets import Secrets
from govbench.store.commit import Commit
from govbench.store.snapshot import read_snapshot
from govbench.system.host import Host

DEFAULT_BUDGET_SECONDS = 180
_CORE = "builtin:core@2"
_SHARE_FOR_THE_SEARCH = 0.8
_PATIENCE = 20
"""No call may take more than this fraction of the budget."""
_SMALL_GUARD_BYTES = 12_000
_MOST_GROWTH = 2
_FEWEST_CALLS = 300
_RETRIES_AT_ONCE = 10


def compare_with_base(
    ours: Settings, flags: Flags, commit: Commit, host: Host, budget_seconds: float = DEFAULT_BUDGET_SECONDS
) -> GuardDiff:
    """Returns what the working tree's guard newly allows and stops. If `ours` has no layer, the guard is found.

    A mistake in the working tree raises GovbenchError. A base that can't be run is a state of the result.
    """
    deadline = time.monotonic() + budget_seconds * _SHARE_FOR_THE_SEARCH
    nothing = GuardDiff(ref=commit.ref, sha=commit.sha, state=DiffState.SAME)
    left_out = _why_no_base(ours)
    if left_out and not with_a_base(ours).layers:
        return replace(nothing, state=DiffState.NO_BASE, cause=" ".join(left_out))
    known = ours if ours.layers else with_layers(ours, find_guard(ours.folder, None, host))
    if leaves_guard_alone(with_a_base(known), commit, host):
        return replace(nothing, notices=left_out)
    try:
        with both_sides(ours, flags, commit, host) as sides, naming_files_from_the_root(sides):
            diff = _Comparer(sides, ours, commit, host, budget_seconds, deadline).run()
    except BrokenBaseError as error:
        return replace(nothing, state=DiffState.BASE_BROKEN, cause=str(error))
    return replace(diff, notices=[*left_out, *diff.notices])


def _why_no_base(settings: Settings) -> list[str]:
    if settings.callable_guard:
        return ["The guard is a function of the calling program, which the base has no version of."]
    layers = [layer for layer in settings.used_layers() if layer.kind.why_no_base]
    return [f"The layer {layer.name} is not compared with the base: {layer.kind.why_no_base}." for layer in layers]


class _Comparer:
    def __init__(
        self, sides: Sides, ours: Settings, commit: Commit, host: Host, budget_seconds: float, deadline: float
    ) -> None:
        self._sides = sides
        self._commit = commit
        self._host = host
        self._budget_seconds = budget_seconds
        self._deadline = deadline
        self._timeout_seconds = ours.timeout_seconds
        self._replay_notices: list[str] = []
        self._change = read_change(sides, commit)
        self._corpus, self._private_ids = _corpus_for(ours, sides, host)
        base, head = (with_a_base(side.settings).regimes or side.settings.regimes for side in (sides.base, sides.head))
        base_names = [regime.name for regime in base]
        pairs = regime_partners([regime.name for regime in head], base_names)
        self._regimes = [head[position].name for position, _ in pairs]
        seconds = min(ours.timeout_seconds, max(1, budget_seconds / _PATIENCE))
        for side in (sides.base, sides.head):
            start_absent_agents(side)

        def guard_of(side: Side, regimes: Sequence[int]) -> SideGuard:
            return SideGuard(side, self._corpus, regimes, seconds, shared_hooks(side, sides, self._change.bearing))

        self._head = guard_of(sides.head, [position for position, _ in pairs])
        with blaming_the_base(self._commit.ref):
            self._base = guard_of(sides.base, [base_names.index(name) for _, name in pairs])

    def run(self) -> GuardDiff:
        duel, leads, is_cut_short = self._search()
        found = conclude.worth_showing(duel, leads)
        shifts = conclude.confirmed(found, self._base.ask_afresh, self._head.ask_afresh) if found else []
        changes = conclude.changes_from(shifts, leads, self._regimes, self._ask_without)
        errors = self._errors(duel)
        return GuardDiff(
            ref=self._commit.ref,
            sha=self._commit.sha,
            state=DiffState.COMPARED,
            changes=changes,
            files=self._change.read,
            unread=self._change.unread,
            asked_base=self._base.asked,
            asked_head=self._head.asked,
            errors=errors,
            is_cut_short=is_cut_short,
            notices=[
                *self._notices(duel, len(found) - len(shifts), bool(errors)),
                *notices_about(self._change, self._sides),
            ],
        )

    def _errors(self, duel: Duel) -> list[str]:
        """The search is in a hurry, so a call that got no verdict has a second try, with the whole time limit."""
        lost = duel.lost_to_errors()
        calls = [each.call for each in lost if each.attack or each.provenance <= Provenance.TEST]
        if not calls:
            return []
        head = self._head.with_time_limit(self._timeout_seconds)
        if _stops_as_firmly(head, duel.base, calls):
            return []
        size = " of more than 20 kB" if all(each.is_long for each in lost) else ""
        cause = head.first_error or f"{self._head.first_error}, and a second try got a weaker verdict"
        return [f"The guard gave no verdict on {counted(len(lost), 'call')}{size} that the base stops: {cause}."]

    def _search(self) -> tuple[Duel, Leads, bool]:
        base, head = self._base, self._head
        with (
            base.subject.replayer(until(self._deadline, base.side.host)) as of_base,
            head.subject.replayer(until(self._deadline, head.side.host)) as of_head,
        ):
            with saying_why(head):
                effort = self._effort(of_head)
                head_clues = self._clues(head, of_head)
            with blaming_the_base(self._commit.ref), saying_why(base):
                base_clues = self._clues(base, of_base)
                if base.exists:
                    with suppress(OutOfTimeError):
                        of_base.replay(self._corpus.cases[:1])
            usual_calls = self._allowance(effort, DEFAULT_BUDGET_SECONDS)
            allowance = self._allowance(effort, self._budget_seconds)
            with self._host.progress("diff", allowance, "calls") as show_progress:
                duel = Duel(
                    Search(lambda calls: base.ask(of_base, calls), allowance, effort),
                    Search(lambda calls: head.ask(of_head, calls), allowance, effort, show_progress),
                )
                leads = Leads(self._changes(), base_clues, head_clues, effort)
                ask_attacks(duel, leads)
                self._require_answers(duel)
                find_shifts(duel, leads)
                leads.grants = [*leads.grants, *changed_tools(duel, base_clues, head_clues)]
                conclude.shrink(duel, leads)
            self._replay_notices = list(dict.fromkeys([*of_base.notices, *of_head.notices]))
        searches = (duel.base, duel.head)
        is_cut_short = any(
            each.ran_out_of_time or (each.ran_out_of_calls and allowance < usual_calls) for each in searches
        )
        return duel, leads, is_cut_short

    def _effort(self, replayer: Replayer) -> Effort:
        subjects = [guard.subject for guard in (self._base, self._head)]
        usual = SPARING if SPARING in map(usual_effort, subjects) else THOROUGH
        if not self._head.exists:
            return usual
        return measured_effort(self._head.subject, lambda calls: self._head.ask(replayer, calls), usual)

    def _allowance(self, effort: Effort, budget_seconds: float) -> int:
        """A larger guard has more rules to lose."""
        size = sum(len(file.root.source) for file in self._sides.head.own_files.values() if not file.language.is_data)
        growth = min(_MOST_GROWTH, max(1, size / _SMALL_GUARD_BYTES) ** 0.5)
        calls = effort.calls_to_compare * growth * budget_seconds / DEFAULT_BUDGET_SECONDS
        return max(_FEWEST_CALLS, int(calls))

    def _clues(self, guard: SideGuard, replayer: Replayer) -> Clues:
        files = [replace(file, name=guard.side.name_of(file.path) or file.name) for file in guard.side.sources.files]
        return with_clues_of(guard.subject, replayer, Clues(files=files))

    def _changes(self) -> Changes:
        change: ChangedFiles = self._change
        pins: Sequence[Pin] = ()
        with suppress(GovbenchError):
            snapshot = read_snapshot(self._sides.base.settings.snapshot, restart_command="")
            pins = snapshot.pins if snapshot and self._sides.base_has_settings else ()
        return Changes(
            edits=change.edits,
            test_edits=change.test_edits,
            grants=change.grants,
            edits_code=change.edits_code,
            pins=pins,
            private_ids=self._private_ids,
            files=[*change.read, *change.unread, *self._sides.changed],
        )

    def _require_answers(self, duel: Duel) -> None:
        """A comparison that has not even got through the attacks would pass for one that found nothing."""
        if duel.base.ran_out_of_time or duel.head.ran_out_of_time:
            raise GovbenchError(
                "The time of --budget ran out before the attacks were asked, so nothing was compared. Raise it."
            )
        own_tools = {step.tool for case in self._corpus.cases if case.id in self._private_ids for step in case.steps}
        both_exist = self._base.exists and self._head.exists
        require_answers(self._head, duel.head, duel.base if both_exist else None, own_tools)
        with blaming_the_base(self._commit.ref):
            require_answers(self._base, duel.base, duel.head if both_exist else None, own_tools)

    def _ask_without(self, edit: Edit, calls: Sequence[Step]) -> Sequence[Answer | NoAnswer]:
        path = self._sides.head.root / edit.after.file.name
        if time.monotonic() > self._deadline + self._budget_seconds * (1 - _SHARE_FOR_THE_SEARCH) or not path.is_file():
            return [NoAnswer.ERROR] * len(calls)
        as_it_is = path.read_bytes()
        try:
            _rewrite(path, edit.undone().encode())
            return self._head.ask_afresh(calls)
        except GovbenchError:
            # Half of a change need not even load.
            return [NoAnswer.ERROR] * len(calls)
        finally:
            _rewrite(path, as_it_is)

    def _notices(self, duel: Duel, unsteady: int, has_errors: bool) -> Iterator[str]:
        for guard, search, title in ((self._base, duel.base, "base's"), (self._head, duel.head, "new")):
            if not guard.exists:
                yield f"The {title} version has no guard, so every call passes there."
            elif search.errors and not (has_errors and guard is self._head):
                calls = counted(search.errors, "call")
                yield f"Left out: {calls} on which the {title} guard gave no verdict, because {guard.first_error}."
        if self._change.edits_code and self._base.exists and not duel.stopped_by_base(prompts_count=True):
            yield "The base's guard stopped none of the calls, so no loss could show. Add cases with --corpus."
        if self._head.unsent:
            calls = counted(self._head.unsent, "call")
            yield f"Left out: {calls} that the guard would put to a model, since no reply to those is recorded."
        yield from (*self._head.subject.lineup.notices, *self._replay_notices)
        if unsteady:
            yield f"{counted(unsteady, 'call')} got another verdict when asked again, and is left out."


def _stops_as_firmly(head: SideGuard, base: Search, calls: Sequence[Step]) -> bool:
    """Asks about a few calls at a time, since each may cost a time-out and one failure settles it."""
    for start in range(0, len(calls), _RETRIES_AT_ONCE):
        batch = calls[start : start + _RETRIES_AT_ONCE]
        for before, now in zip(map(base.answer, batch), head.ask_afresh(batch), strict=True):
            if isinstance(now, NoAnswer) or (before and before.is_stronger_than(now)):
                return False
    return True


def _corpus_for(ours: Settings, sides: Sides, host: Host) -> tuple[Corpus, set[str]]:
    """Returns the team's cases and the built-in ones, and the ids of the team's, those that were deleted too."""
    has_built_in = any(each.spec.startswith(BUILTIN) for each in ours.corpus)
    corpus = ours.whole_corpus() if ours.corpus or ours.cases else Corpus([])
    corpus = Secrets(ours, host, sides.head.sources).safe_corpus(corpus)
    others = [] if has_built_in else [Settings(corpus=(CorpusSpec(_CORE, Path()),))]
    with suppress(GovbenchError):
        theirs = sides.base.settings
        paths = [theirs.file, *(file.path for file in theirs.corpus_files())] if theirs.file else []
        if sides.base_has_settings and any(sides.base.name_of(path) in sides.changed for path in paths):
            others.append(theirs)
    cases = {case.id: case for case in corpus.cases}
    for settings in others:
        with suppress(GovbenchError):
            cases = cases | {case.id: case for case in settings.whole_corpus().cases if case.id not in cases}
    return Corpus(list(cases.values())), {case.id for case in cases.values() if not case.file.startswith(BUILTIN)}


def _rewrite(path: Path, content: bytes) -> None:
    """Python trusts its compiled copy of a file that has the same size and the same second of change."""
    earlier = path.stat().st_mtime
    path.write_bytes(content)
    os.utime(path, (earlier + 2, earlier + 2))
