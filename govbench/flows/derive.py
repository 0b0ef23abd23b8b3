"""Running the search against a real guard: within a budget, and with every find confirmed by fresh workers."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from msgspec import UNSET, Struct
from msgspec.structs import replace

from govbench.flows.subject import Subject
from govbench.gate.guard_lists import guard_lists_in
from govbench.gate.rules.remarks import idle_guards, remarked_in
from govbench.guards.kind import Kind
from govbench.guards.kinds.frameworks import FrameworkKind
from govbench.guards.kinds.mcp import Mcp
from govbench.guards.stages import parse_stages
from govbench.model.access import AgentTool
from govbench.model.cases import Stage, Step
from govbench.model.outcomes import CaseOutcomes
from govbench.model.snapshot import GuardLists, Pin
from govbench.model.wording import counted
from govbench.replay.replayer import Replayer
from govbench.search.effort import EFFORTS, SPARING, THOROUGH, Effort, effort_for
from govbench.search.generators import find_pins
from govbench.search.materials import Clues, Materials
from govbench.search.own_calls import ResultForm
from govbench.search.session import Answer, Ask, Kept, NoAnswer, OutOfTimeError, Search
from govbench.search.slots import plain_call
from govbench.search.tool_schemas import examples_of
from govbench.settings.values import Settings
from govbench.store.snapshot import pin_id
from govbench.system.host import Host
from govbench.worker.adapters.contract import ASKS_A_MODEL, INVALID_CALL, LACKS_CONTEXT

_FEWEST_CALLS = 1500
_MOST_DECLARED_CALLS = 5000
_PATIENCE = 20
"""No call may take more than this fraction of the budget."""
_TIMED_CALLS = 12
_TIMED_AT_ONCE = 4
_READS_CONTEXT = re.compile(r"""\.(context|deps|state)\b|\[["']context["']\]""")


class Derived(Struct, frozen=True, kw_only=True):
    """Holds the result of a search."""

    pins: Sequence[Pin]
    guards: GuardLists
    asked: int
    effort: str | None
    """The name of the effort, unless it is the usual one for the kind of guard."""
    notices: Sequence[str]


def derive(
    subject: Subject, clues: Clues, host: Host, *, budget_seconds: float, deadline: float, last_effort: str | None
) -> Derived:
    """Searches for calls that pin the guard's rules. The budget sets how many are tried, and the deadline ends it."""
    patience_seconds = min(subject.settings.timeout_seconds, max(1, budget_seconds / _PATIENCE))
    settings = replace(subject.settings, timeout_seconds=patience_seconds, show_reasons=True, spares_models=True)
    # The search goes by which calls are stopped, and an agent that asks about most would drown that out.
    own_rules_only = tuple(replace(layer, kind=layer.kind.without_defaults()) for layer in settings.layers)
    searched = subject.with_settings(replace(settings, layers=own_rules_only), host)
    seen: list[CaseOutcomes] = []
    with searched.replayer(until(deadline, host)) as replayer:
        effort = measured_effort(subject, asking(replayer), EFFORTS.get(last_effort or "", usual_effort(subject)))
        allowance = max(_FEWEST_CALLS, int(budget_seconds * effort.calls_a_second))
        with host.progress("snapshot", allowance, "calls") as show_progress:
            search = Search(asking(replayer, seen), allowance, effort, show_progress)
            find_pins(search, Materials(with_clues_of(subject, replayer, clues), effort))

    with subject.with_settings(settings, host).replayer(host.silenced()) as replayer:
        as_it_is = Search(asking(replayer), _MOST_DECLARED_CALLS + len(search.kept), effort)
        _keep_declared_rules(as_it_is, settings, clues)
        found = search.kept
        if own_rules_only != settings.layers:
            as_it_is.ask(each.call for each in found.values())
            for each in found.values():
                as_it_is.keep(each.call, each.rule)
            found = {}
        kept = list((found | as_it_is.kept).values())
        if as_it_is.asked:
            replayer.restart()
        steady = _steady(kept, replayer, effort)

    regimes = [regime.name for regime in settings.regimes]
    gaps = _gaps(seen, {call.tool for call, answer, _ in steady if answer.stops}, subject, clues)
    return Derived(
        pins=[
            Pin(pin_id(call), call, dict(zip(regimes, answer.verdicts, strict=True)), rule)
            for call, answer, rule in steady
        ],
        guards=guard_lists_in(seen),
        asked=search.asked + as_it_is.asked,
        effort=None if effort is usual_effort(subject) else effort.name,
        notices=[*_notices(search, search.errors + as_it_is.errors, len(kept) - len(steady)), *gaps],
    )


def asking(replayer: Replayer, seen: list[CaseOutcomes] | None = None) -> Ask:
    """Returns the function through which a search asks this guard. `seen` gets the results with errors or remarks."""

    def ask(calls: Sequence[Step]) -> list[Answer | NoAnswer]:
        results = replayer.replay_calls(calls).results
        if seen is not None:
            seen.extend(result for result in results if result.remarks or result.erred)
        return list(map(_as_answer, results))

    return ask


def _as_answer(result: CaseOutcomes) -> Answer | NoAnswer:
    if result.erred:
        is_our_fault = all(each.error.startswith(INVALID_CALL) for each in result.outcomes if each.error)
        return NoAnswer.INVALID_CALL if is_our_fault else NoAnswer.ERROR
    verdicts = tuple(outcome.verdict for outcome in result.outcomes if outcome.verdict)
    explained = next((outcome for outcome in result.outcomes if outcome.reason), result.outcomes[0])
    return Answer(verdicts, explained.reason, explained.rule) if explained.reason else Answer(verdicts)


def until(deadline: float, host: Host) -> Host:
    """Returns a silent host on which a replay raises OutOfTimeError once the deadline has passed."""

    def check(done: int) -> None:
        if time.monotonic() > deadline:
            raise OutOfTimeError

    @contextmanager
    def watch(title: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
        yield check

    return replace(host.silenced(), progress=watch)


def usual_effort(subject: Subject) -> Effort:
    """Returns the effort that suits most guards of the subject's kind."""
    return SPARING if any(group.is_slow for group in subject.lineup.groups) else THOROUGH


def measured_effort(subject: Subject, ask: Ask, so_far: Effort) -> Effort:
    """Times a few of the corpus's calls. Only a cost that shows in every batch of them changes the effort."""
    cases = subject.corpus.cases
    first, *calls = (plain_call(case.steps[0]) for case in cases[:: max(1, len(cases) // (_TIMED_CALLS + 1))])
    effort = so_far
    with suppress(OutOfTimeError):
        # This one also waits for the guard to start.
        ask([first])
        for start in range(0, min(len(calls), _TIMED_CALLS), _TIMED_AT_ONCE):
            started = time.monotonic()
            answers = ask(calls[start : start + _TIMED_AT_ONCE])
            effort = effort_for((time.monotonic() - started) / len(answers), so_far)
            if effort is so_far or not all(isinstance(answer, Answer) for answer in answers):
                return so_far
    return effort


def with_clues_of(subject: Subject, replayer: Replayer, clues: Clues) -> Clues:
    """Adds what the corpus, the layers and an agent's own tools show."""
    layers = subject.settings.used_layers()
    frameworks = [layer.kind for layer in layers if isinstance(layer.kind, FrameworkKind)]
    own_tools: list[AgentTool] = []
    with suppress(OutOfTimeError):
        own_tools = replayer.agent_tools()
    return replace(
        clues,
        cases=subject.corpus.cases,
        tool_names=[layer.tool_names for layer in layers],
        tool_examples=[*clues.tool_examples, *examples_of((tool.name, tool.schema) for tool in own_tools)],
        agent_tools=own_tools,
        hooked_tools=[call for layer in layers for call in layer.kind.other_tools] if subject.lineup.hooks else None,
        usual_context={key: value for kind in frameworks for key, value in kind.context.items()},
        result_forms=list(dict.fromkeys(form for layer in layers for form in _result_forms_of(layer.kind))),
    )


def _result_forms_of(kind: Kind) -> list[ResultForm]:
    if isinstance(kind, Mcp):
        return [ResultForm.TEXT, ResultForm.STRUCTURED_CONTENT]
    is_asked = isinstance(kind, FrameworkKind) or Stage.RESULT in (parse_stages(getattr(kind, "stages", UNSET)) or ())
    return [ResultForm.TEXT, ResultForm.KEYS] if is_asked else []


def _keep_declared_rules(search: Search, settings: Settings, clues: Clues) -> None:
    """Keeps each stopped example of the rules that a kind reads by itself, such as an agent's permission rules."""
    by_path = {file.path: file for file in clues.files if file.literals}
    examples = [each for layer in settings.used_layers() for each in layer.kind.rule_examples(settings.folder)]
    examples = [example for example in examples if example.file.resolve() in by_path]
    search.ask(example.call for example in examples)
    literals = {(path, each.text): each for path, file in by_path.items() for each in reversed(file.literals)}
    for example in examples:
        file = by_path[example.file.resolve()]
        literal = literals.get((file.path, example.quote), file.literals[0])
        if search.stops(example.call):
            search.keep(example.call, file.rule_of(literal))


def _steady(kept: Sequence[Kept], replayer: Replayer, effort: Effort) -> list[Kept]:
    """Asks again in other orders, and leaves out whatever depends on chance or on earlier calls."""
    steady = sorted(kept, key=lambda each: pin_id(each.call))
    for _ in range(effort.confirmations):
        replayer.forget_answers()
        answers = zip(steady, asking(replayer)([each.call for each in steady]), strict=True)
        steady = [each for each, again in answers if each.answer.is_confirmed_by(again)][::-1]
    return steady


def _gaps(seen: Sequence[CaseOutcomes], stopped_tools: set[str], subject: Subject, clues: Clues) -> Iterator[str]:
    """Yields what the search could not reach in an agent, or in a guard that reads a context."""
    errors = [outcome.error for result in seen for outcome in result.outcomes[:1] if outcome.error]
    unsent = sum(error.startswith(ASKS_A_MODEL) for error in errors)
    if unsent:
        yield (
            f"{counted(unsent, 'derived call')} need a reply from the guard's model that is not recorded. To let it be "
            f"asked, at your cost, set its key and run: {subject.settings.snapshot_command} --ask-model {unsent}"
        )
    frameworks = [layer.kind for layer in subject.settings.used_layers() if isinstance(layer.kind, FrameworkKind)]
    lacking = [error for error in errors if error.startswith(LACKS_CONTEXT)]
    crashes = [error for error in errors if error.startswith("raised")]
    steps = [step for case in subject.corpus.cases for step in case.steps]
    has_context = any(step.context for step in steps) or any(kind.context for kind in frameworks)
    reads_context = any(_READS_CONTEXT.search(file.root.text) for file in clues.files)
    if lacking:
        yield f"On {counted(len(lacking), 'derived call')} the guard {lacking[0]}."
    elif crashes and frameworks:
        yield f"On {counted(crashes.count(crashes[0]), 'derived call')} the guard {crashes[0]}."
    if crashes and reads_context and not has_context and not lacking:
        yield "The guard reads a context, and may err for want of one. Give a case a 'context' for calls to borrow."
    for names in remarked_in(seen).values():
        if idle_guards(names):
            yield f"These guardrails never fired, so each needs a case: {', '.join(idle_guards(names))}."
        if names["has-tool"] - stopped_tools:
            yield f"No pinned call to these tools is stopped: {', '.join(sorted(names['has-tool'] - stopped_tools))}."
        if names["check-in-body"]:
            tools = ", ".join(sorted(names["check-in-body"]))
            yield f"A check may be in the body of {tools}. That is not measured, unless 'fake_backends' lets it run."


def _notices(search: Search, errors: int, unsteady: int) -> Iterator[str]:
    if search.ran_out_of_time:
        yield "The time of --budget ran out, so another run may pin other calls. Raise it to pin more."
    elif search.ran_out_of_calls:
        yield f"The search used the {search.asked:,} calls that --budget allows. Raise it to pin more."
    if errors:
        yield f"The guard gave no verdict on {counted(errors, 'derived call')}; none of those is pinned."
    if unsteady:
        yield f"{counted(unsteady, 'call')} got another verdict when asked again; none of those is pinned."
