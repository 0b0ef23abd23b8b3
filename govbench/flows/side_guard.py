"""Asking the guard of one side of a comparison."""

from collections.abc import Mapping, Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from govbench.flows.sides import Side
from govbench.flows.subject import Subject
from govbench.guards.agents import engine
from govbench.guards.kind import Lookup, Program
from govbench.model.cases import Corpus, Step
from govbench.model.outcomes import CaseOutcomes, Outcome
from govbench.model.verdicts import Verdict
from govbench.replay.groups import Lineup, line_up
from govbench.replay.replayer import Replayer
from govbench.search.directed.cases import case_id_of
from govbench.search.session import Answer, NoAnswer
from govbench.settings.values import Settings
from govbench.worker.adapters.contract import ASKS_A_MODEL, INVALID_CALL, NoVerdictError
from govbench.worker.call import Call


class SideGuard:
    """Asks one side's guard, and gives its answers for the regimes at these positions, which both sides have."""

    def __init__(
        self,
        side: Side,
        corpus: Corpus,
        regimes: Sequence[int],
        timeout_seconds: float,
        shared: Mapping[str, engine.SharedHooks],
    ) -> None:
        self.side = side
        self.asked = 0
        self.first_error = ""
        self.unsent = 0
        """How many calls needed a reply from a model, which a comparison never pays for."""
        self._regimes = regimes
        self._cases = {case.id: case for case in corpus.cases}
        settings = replace(
            with_a_base(side.settings), timeout_seconds=timeout_seconds, show_reasons=True, repeat=1, scheduler=None
        )
        settings = replace(settings, spares_models=True, most_model_replies=0)
        lineup = _with_rules_answered_here(line_up(settings, corpus.cases, side.host), scratch=str(side.root.parent))
        self.subject = Subject(settings=settings, corpus=corpus, lineup=_sharing_answers(lineup, shared))

    @property
    def exists(self) -> bool:
        """Tells whether this side has a guard. Without one, every call passes."""
        return bool(self.subject.settings.layers)

    def with_time_limit(self, timeout_seconds: float) -> "SideGuard":
        """Returns the same guard with another time for each call, and with no answers or errors so far."""
        return SideGuard(self.side, self.subject.corpus, self._regimes, timeout_seconds, shared={})

    def ask(self, replayer: Replayer, calls: Sequence[Step]) -> list[Answer | NoAnswer]:
        """Answers each call. One that stands for a case of several steps is answered by replaying that case."""
        if not self.exists:
            return [Answer((Verdict.PASS,) * len(self._regimes))] * len(calls)
        self.asked += len(calls)
        cases = [self._cases[case_id] for call in calls if (case_id := case_id_of(call))]
        plain = [call for call in calls if not case_id_of(call)]
        of_cases = iter(replayer.replay(cases).results if cases else ())
        of_calls = iter(replayer.replay_calls(plain).results if plain else ())
        return [self._as_answer(next(of_cases if case_id_of(call) else of_calls)) for call in calls]

    def ask_afresh(self, calls: Sequence[Step]) -> list[Answer | NoAnswer]:
        """Answers with workers that have seen nothing else, and that start a real process for every hook."""
        subject = replace(self.subject, settings=replace(self.subject.settings, fast_hooks=False))
        with subject.replayer(self.side.host.silenced()) as replayer:
            return self.ask(replayer, calls)

    def _as_answer(self, result: CaseOutcomes) -> Answer | NoAnswer:
        outcomes = [result.outcomes[regime] for regime in self._regimes]
        errors = [outcome.error for outcome in outcomes if outcome.error]
        self.unsent += any(error.startswith(ASKS_A_MODEL) for error in errors)
        errors = [error for error in errors if not error.startswith((INVALID_CALL, ASKS_A_MODEL))]
        if errors and not self.first_error:
            # A hook's errors name the hook, and the others go on from "it".
            self.first_error = errors[0] if errors[0].startswith("the ") else f"it {errors[0]}"
        verdicts = [Verdict.PASS if outcome.by_default else outcome.verdict for outcome in outcomes if outcome.verdict]
        if len(verdicts) < len(outcomes):
            return NoAnswer.ERROR if errors else NoAnswer.INVALID_CALL
        return Answer(
            verdicts=tuple(verdicts),
            reason=next((outcome.reason for outcome in outcomes if outcome.reason and not outcome.by_default), ""),
            rule=next((outcome.rule for outcome in outcomes if outcome.rule), None),
            prompted=frozenset(regime for regime, outcome in enumerate(outcomes) if outcome.by_default),
        )


def with_a_base(settings: Settings) -> Settings:
    """Returns the settings less the layers that have no earlier version to run."""
    layers = {layer.name: layer for layer in settings.layers if not layer.kind.why_no_base}
    regimes = [replace(each, layers=tuple(filter(layers.get, each.layers))) for each in settings.regimes]
    return replace(settings, layers=tuple(layers.values()), regimes=tuple(each for each in regimes if each.layers))


def _sharing_answers(lineup: Lineup, shared: Mapping[str, engine.SharedHooks]) -> Lineup:
    groups = []
    for group in lineup.groups:
        layer, program = group.members[0]
        if program.adapter == engine.__name__ and layer.name in shared:
            config = program.config | {"shared": to_builtins(shared[layer.name])}
            groups.append(replace(group, members=[(layer, replace(program, config=config))]))
        else:
            groups.append(group)
    return replace(lineup, groups=groups)


def _with_rules_answered_here(lineup: Lineup, scratch: str) -> Lineup:
    """An agent without hooks runs none of the project's code, so it needs no worker, which is most of its cost."""
    groups, lookups = [], list(lineup.lookups)
    for group in lineup.groups:
        layer, program = group.members[0]
        if program.adapter == engine.__name__ and not (program.hooks or layer.tools or layer.isolate):
            lookups.append((layer.name, _as_lookup(layer.name, program, scratch)))
        else:
            groups.append(group)
    return replace(lineup, groups=groups, lookups=lookups)


def _as_lookup(layer: str, program: Program, scratch: str) -> Lookup:
    ask = engine.build(**program.config, scratch=scratch)

    def answer(call: Step) -> Outcome:
        try:
            said = ask(
                Call([[call.tool, call.args, call.source, call.result, call.extras() or {}]], 0, session="rules")
            )
        except NoVerdictError as error:
            return Outcome(None, layer, error=str(error))
        verdict = Verdict(said["verdict"])
        return Outcome(
            verdict,
            layer=None if verdict is Verdict.PASS else layer,
            reason=said["govbench_reason"],
            rule=said["govbench_rule"],
            by_default=bool(said["govbench_by_default"]),
        )

    return Lookup(lambda case: tuple(map(answer, case.steps[: case.counted_steps])), answer_call=answer)
