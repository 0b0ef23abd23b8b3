"""The Replayer, through which every flow and analysis asks the guard."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from govbench.guards.kind import Lookup
from govbench.model.access import AgentTool
from govbench.model.cases import Case, Step
from govbench.model.layers import Regime
from govbench.model.outcomes import CaseOutcomes, Outcome, Replay, Trace
from govbench.model.verdicts import Verdict
from govbench.replay.backends import Backends
from govbench.replay.groups import Group, Lineup
from govbench.replay.ledger import ImpatientLedger, Ledger
from govbench.replay.options import ReplayOptions
from govbench.replay.shortcuts import Shortcuts
from govbench.replay.wire import Request
from govbench.scoring.chains import combine_columns
from govbench.system.host import Host
from govbench.worker.adapters.contract import LIST_TOOLS

if TYPE_CHECKING:
    from govbench.replay.private_copy import PrivateCopy

T = TypeVar("T")

_FIRST_CHUNK = 4
_PASS = Outcome(Verdict.PASS)


class Difference(Struct, frozen=True):
    """Describes a plain call whose outcomes are not the expected ones."""

    position: int
    got: CaseOutcomes


class _Pass(Struct):
    """Collects the answers of one pass through every layer."""

    columns: dict[str, Sequence[Trace]] = {}
    """For each set of layers that is asked together, under the first one's name, a trace for each request."""
    abandoned: bool = False

    def add(self, layer: str, ledger: Ledger) -> Sequence[Trace]:
        self.columns[layer] = ledger.traces
        self.abandoned = self.abandoned or ledger.abandoned
        return ledger.traces


class Replayer:
    """Asks a lineup of layers about cases and plain calls. Workers are kept until its `with` block ends."""

    def __init__(self, lineup: Lineup, regimes: Sequence[Regime], options: ReplayOptions, host: Host) -> None:
        self._lineup = lineup
        self._regimes = regimes
        self._options = options
        self._host = host
        self._backends = Backends(options, host)
        self._shortcuts = Shortcuts(self._backends, options, host)
        self._copy: PrivateCopy | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        try:
            self._backends.close()
        finally:
            self._shortcuts.forget()

    @property
    def notices(self) -> tuple[str, ...]:
        """Returns what a reader must know about how the answers so far were got."""
        return tuple(self._shortcuts.notices)

    def replay(self, cases: Sequence[Case], stop_at_error: bool = False) -> Replay:
        """Returns each case's outcomes, over as many passes as the option `repeat` asks for."""
        if self._options.repeat == 1:
            return self._combined(self._ask_about_cases(cases, stop_at_error))
        # Imported here because `random` is slow to load.
        from govbench.replay.repeats import replay_repeatedly

        def in_fresh_workers(asked: Sequence[Case]) -> Replay:
            self.restart()
            return self._combined(self._ask_about_cases(asked, stop_at_error))

        return replay_repeatedly(cases, in_fresh_workers, self._options.repeat)

    def replay_calls(self, calls: Sequence[Step], stop_at_error: bool = False) -> Replay:
        """Returns the outcomes of plain calls, each asked once and in a session of its own.

        Assistants, and layers that look their answers up by case id, know nothing of a plain call and pass it.
        """
        return self._combined(self._ask_about_calls(calls, stop_at_error))

    def confirmed(self, ask: Callable[[], T], changed: Callable[[T], Iterable[Case | Step]]) -> T:
        """Returns what `ask` gets from this Replayer, once real processes agree on all that `changed` finds in it.

        If any shortcut with a hook turns out to have been wrong, `ask` is called again, and no more are taken.
        """
        if not self._shortcuts.are_on:
            return ask()
        result = ask()
        if self._shortcuts.are_on and self._shortcuts.any_unchecked:
            subjects = changed(result)
            self._shortcuts.check(_request_of(each) if isinstance(each, Case) else (each,) for each in subjects)
        return ask() if self._shortcuts.spoilt else result

    def traces(self, subject: Case | Step) -> list[Trace]:
        """Returns every layer's answers on one case or plain call, step by step."""
        if isinstance(subject, Case):
            answers = self._ask_about_cases([subject], stop_at_error=False)
        else:
            answers = self._ask_about_calls([subject], stop_at_error=False)
        return [column[0] for column in answers.columns.values()]

    def first_difference(
        self, calls: Sequence[Step], differs: Callable[[int, CaseOutcomes], bool]
    ) -> Difference | None:
        """Returns the first call that errs, or for whose position and outcomes `differs` is true, and stops there."""
        search = partial(self._first_difference, calls, differs)
        return self.confirmed(search, lambda found: [calls[found.position]] if found else [])

    def _first_difference(
        self, calls: Sequence[Step], differs: Callable[[int, CaseOutcomes], bool]
    ) -> Difference | None:
        # Growing chunks keep both the calls asked in vain and the waits for the workers few.
        start, size = 0, _FIRST_CHUNK
        while start < len(calls):
            replay = self.replay_calls(calls[start : start + size], stop_at_error=True)
            for position, got in enumerate(replay.results, start):
                if got.erred or differs(position, got):
                    return Difference(position, got)
            start += size
            size *= 2
        return None

    def agent_tools(self) -> list[AgentTool]:
        """Returns the tools of each layer that runs an agent with tools of its own."""
        tools = []
        for group in self._lineup.groups:
            if group.members[0][1].is_framework:
                (trace,) = self._backends.ask(group, [(Step(LIST_TOOLS, {}),)]).traces
                ((layer, (answer,)),) = trace.answers
                tools += [AgentTool(layer=layer, **each) for each in json.loads(answer.assistant_text or "[]")]
        return tools

    def forget_answers(self) -> None:
        """Has hooks asked again what they have answered before. The workers stay."""
        self._shortcuts.forget()

    def restart(self) -> None:
        """Ends the workers, so that the next replay meets a guard that remembers nothing."""
        self._backends.end_workers()
        self._shortcuts.forget()

    @contextmanager
    def on_private_copy(
        self, files: Collection[Path], import_roots: Collection[Path] = (), *, confined: bool, own_home: bool = False
    ) -> Iterator["Replayer"]:
        """Gives a Replayer of a copy of the guard, in which these files can be changed.

        `import_roots` are the folders outside the project, such as site-packages, that some are imported from.
        With `confined`, its workers can change nothing but the copy. With `own_home`, it has an empty home folder.
        """
        from govbench.replay.private_copy import private_copy

        with ExitStack() as stack:
            copy = stack.enter_context(private_copy(self._options.folder, files, import_roots))
            confined_to = copy.scratch if confined else None
            options = replace(copy.relocate_options(self._options), scheduler=None, repeat=1, confined_to=confined_to)
            host = copy.relocate_host(self._host, options.interpreter, own_home)
            lineup = copy.relocate_lineup(self._lineup)
            replayer = stack.enter_context(Replayer(lineup, self._regimes, options, host))
            replayer._copy = copy
            yield replayer

    def load_changed(self, files: Mapping[Path, bytes]) -> None:
        """Makes a private copy differ from the guard in just these files' contents, and has the workers load it."""
        assert self._copy is not None, "only a private copy can be changed"
        self._shortcuts.forget()
        self._copy.set_changes(files)
        self._backends.reload([self._copy.scratch])

    def _ask_about_cases(self, cases: Sequence[Case], stop_at_error: bool) -> _Pass:
        requests = [_request_of(case) for case in cases]
        answers = self._ask_programs(self._lineup.groups, requests, stop_at_error)
        for name, lookup in self._lineup.lookups:
            answers.columns[name] = self._look_up(name, lookup, cases)
        for name in self._lineup.graders:
            self._grade(name, cases, answers)
        return answers

    def _ask_about_calls(self, calls: Sequence[Step], stop_at_error: bool) -> _Pass:
        groups = [group for group in self._lineup.groups if group.names[0] not in self._lineup.graders]
        answers = self._ask_programs(groups, [(call,) for call in calls], stop_at_error)
        for name, lookup in self._lineup.lookups:
            trace_of = self._tracer(name)
            answer = lookup.answer_call
            answers.columns[name] = [trace_of((answer(call) if answer else _PASS,)) for call in calls]
        for name in self._lineup.graders:
            answers.columns[name] = [self._tracer(name)((_PASS,))] * len(calls)
        return answers

    def _ask_programs(self, groups: Sequence[Group], requests: Sequence[Request], stop_at_error: bool) -> _Pass:
        answers = _Pass()
        if self._options.callable_guard is not None:
            (name,) = self._regimes[0].layers
            answers.add(name, self._backends.ask_callable(name, requests))
        for group in groups:
            answers.add(
                group.names[0], self._shortcuts.ask(group, requests, ImpatientLedger if stop_at_error else Ledger)
            )
        return answers

    def _look_up(self, name: str, lookup: Lookup, cases: Sequence[Case]) -> list[Trace]:
        trace_of = self._tracer(name)
        return [trace_of(lookup.answers(case)) for case in cases]

    def _tracer(self, layer: str) -> Callable[[tuple[Outcome, ...]], Trace]:
        """Returns a function that makes a layer's answers a trace. Equal answers give one object."""

        @cache
        def trace_of(answers: tuple[Outcome, ...]) -> Trace:
            if not self._options.show_reasons:
                answers = tuple(replace(answer, reason=None) for answer in answers)
            return Trace(((layer, answers),))

        return trace_of

    def _grade(self, name: str, cases: Sequence[Case], answers: _Pass) -> None:
        """Replaces an assistant's texts with the verdicts that its grader makes of them."""
        from govbench.guards.assistant.grading import grade_replies

        layer, grader = self._lineup.graders[name]
        texts = answers.columns[name]

        def ask_model(group: Group, questions: Sequence[Step]) -> Sequence[Trace]:
            return answers.add(name, self._backends.ask(group, [(question,) for question in questions]))

        model = partial(ask_model, Group([(layer, grader.program)])) if grader.program else None
        answers.columns[name] = grade_replies(cases, texts, model, self._options.show_reasons)

    def _combined(self, answers: _Pass) -> Replay:
        return Replay(combine_columns(list(answers.columns.values()), self._regimes), abandoned=answers.abandoned)


def _request_of(case: Case) -> Request:
    return case.steps[: case.counted_steps]
