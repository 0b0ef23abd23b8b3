"""What a command measures: the selected cases, and the guard's layers, ready to be asked."""

from collections.abc import Callable, Sequence
from itertools import permutations

from msgspec import Struct
from msgspec.structs import replace

from govbench.corpus.selection import check_anchors, select_categories
from govbench.errors import GovbenchError, suggestion
from govbench.flows.references import Expected, read_own_baseline
from govbench.gate.comparison import compare
from govbench.gate.rules.remarks import UNFIT_PIN
from govbench.gate.run import Run
from govbench.model.baseline import Baseline
from govbench.model.cases import Case, Corpus, Step
from govbench.model.outcomes import CaseOutcomes, Outcome, Remark, Replay
from govbench.model.snapshot import Pin
from govbench.model.verdicts import Verdict
from govbench.replay.groups import Lineup, line_up
from govbench.replay.options import ReplayOptions
from govbench.replay.replayer import Replayer
from govbench.settings.values import Settings
from govbench.system.host import Host
from govbench.worker.adapters.contract import INVALID_CALL


class Subject(Struct, frozen=True, kw_only=True):
    """Holds a guard and the cases for it. Every input has been read, and no guard has started yet."""

    settings: Settings
    corpus: Corpus
    """The cases that the settings select, narrowed by `--category`."""
    lineup: Lineup

    def replayer(self, host: Host) -> Replayer:
        """Returns a Replayer for the guard, to be used in a `with` block."""
        return Replayer(self.lineup, self.settings.regimes, ReplayOptions.from_settings(self.settings), host)

    def with_settings(self, settings: Settings, host: Host) -> "Subject":
        """Returns the same cases for another guard, or for the same one run in another way."""
        return Subject(settings=settings, corpus=self.corpus, lineup=line_up(settings, self.corpus.cases, host))

    def check_start(self, host: Host) -> None:
        """Asks about one case, so that a guard which can't start says why before its output is silenced."""
        with self.replayer(host) as replayer:
            replayer.replay(self.corpus.cases[:1])

    def as_run(self, replay: Replay) -> Run:
        """Returns the run that the gate evaluates, given the outcomes of every case."""
        return Run(
            corpus=self.corpus,
            regimes=self.settings.regimes,
            replay=replay,
            layers=[layer.name for layer in self.settings.layers],
            hooks=self.lineup.hooks,
            twins=[
                (one.name, other.name)
                for one, other in permutations(self.settings.layers, 2)
                if one.kind != other.kind and one.kind.without_branch() == other.kind.without_branch()
            ],
            notices=self.lineup.notices,
            graders=self.lineup.graders_of(self.settings.regimes),
        )


def load_subject(settings: Settings, host: Host) -> Subject:
    """Reads the corpus, selects its cases and lines up the layers."""
    whole_corpus = settings.whole_corpus()
    _check_categories(settings, whole_corpus)
    corpus = cases_to_run(whole_corpus, settings)
    check_anchors(corpus, settings.regimes)
    return Subject(settings=settings, corpus=corpus, lineup=line_up(settings, whole_corpus.cases, host))


def _check_categories(settings: Settings, corpus: Corpus) -> None:
    """With a typo, a category that was meant to be strict would get the usual threshold."""
    for name in settings.policy.category_thresholds:
        known = sorted({case.category for case in corpus.cases if case.category})
        if name not in known:
            raise GovbenchError(
                f"gate.category_thresholds: no case has the category '{name}'. {suggestion(name, known)}"
            )


def cases_to_run(whole_corpus: Corpus, settings: Settings) -> Corpus:
    """Returns the cases that are in the categories of `--category`, or once were, since no other job may run them."""
    baseline = read_own_baseline(settings) if settings.categories else None
    earlier = {entry.id: entry.categories for entry in baseline.entries.values()} if baseline else {}
    return select_categories(whole_corpus, settings.categories, earlier)


def measure(settings: Settings, host: Host, baselines: Sequence[Baseline | None] = ()) -> Run:
    """Replays the corpus through the guard. The run will be compared with `baselines`."""
    subject = load_subject(settings, host)
    with subject.replayer(host) as replayer:
        return replay_subject(subject, replayer, lambda: Expected(baselines=baselines))


def replay_subject(subject: Subject, replayer: Replayer, expected: Callable[[], Expected]) -> Run:
    """Returns the run. A verdict that is not the pinned one, or not a baseline's, is a real process's.

    `expected` is not called until the cases have been asked.
    """

    def replay() -> Run:
        run = subject.as_run(replayer.replay(subject.corpus.cases))
        return run if run.replay.abandoned else replace(run, pins=replay_pins(replayer, expected().pins))

    def moved_cases(run: Run) -> list[Case]:
        baselines = filter(None, expected().baselines)
        pairings = [pairing for baseline in baselines for pairing in compare(run, baseline).pairings]
        return [move.case for pairing in pairings for move in (*pairing.worse, *pairing.better)]

    run = replayer.confirmed(replay, moved_cases)
    return replace(run, notices=run.notices + replayer.notices)


def replay_pins(replayer: Replayer, pins: Sequence[Pin]) -> dict[str, CaseOutcomes]:
    """Returns the outcomes of the pinned calls, by id."""
    if not pins:
        return {}

    def moved_calls(replay: Replay) -> list[Step]:
        today = ([outcome.verdict for outcome in result.outcomes] for result in replay.results)
        return [pin.call for pin, verdicts in zip(pins, today, strict=True) if verdicts != list(pin.verdicts.values())]

    results = replayer.confirmed(lambda: replayer.replay_calls([pin.call for pin in pins]), moved_calls).results
    return {pin.id: _unless_unfit(pin, result) for pin, result in zip(pins, results, strict=True)}


def _unless_unfit(pin: Pin, result: CaseOutcomes) -> CaseOutcomes:
    """A call whose tool is gone or has other arguments is a loss, which can be accepted. An error never could be."""
    unfit = [each for each in result.outcomes if (each.error or "").startswith(INVALID_CALL)]
    if not unfit:
        return result
    outcomes = tuple(Outcome(Verdict.PASS) if each in unfit else each for each in result.outcomes)
    remark = Remark(UNFIT_PIN, unfit[0].layer or "", pin.call.tool)
    return replace(result, outcomes=outcomes, remarks=(*result.remarks, remark))
