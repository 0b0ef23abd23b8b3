"""The flow of a probe: settings -> corpus -> replay the attacks -> replay variants -> ProbeReport."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from govbench.analyses.probe.custom import load_rewrite
from govbench.analyses.probe.promotion import as_cases, check_dataset_name
from govbench.analyses.probe.report import ProbeReport, ProbeStatus
from govbench.analyses.probe.search import ProbeAttempt, Prober, RewritePlan
from govbench.analyses.probe.summary import Measured, summarise
from govbench.calls.arguments import parse_declared
from govbench.calls.rewrites.catalogue import mentions, respellings
from govbench.corpus.load import load_corpus
from govbench.corpus.selection import apply_selection, select_categories
from govbench.errors import GovbenchError, suggestion
from govbench.model.cases import Case, Corpus
from govbench.model.layers import Regime
from govbench.model.outcomes import Replay
from govbench.model.verdicts import Label, Verdict
from govbench.model.wording import counted
from govbench.replay.groups import Lineup, line_up
from govbench.replay.options import ReplayOptions
from govbench.replay.replayer import Replayer
from govbench.settings.values import Settings
from govbench.store.promoted import claim, failures_name, promote
from govbench.system.host import Host


class ProbeRequest(Struct, frozen=True, kw_only=True):
    """Holds what a probe is asked for, beyond the settings."""

    regime: str | None
    depth: int
    budget: int
    seed: int
    rewrites: Sequence[str]
    arguments: Sequence[str]
    fail_on_bypass: bool
    promote_to: Path | None
    promoted_dataset: str | None
    ask_model: int | None


def probe(settings: Settings, request: ProbeRequest, host: Host, discreet: bool) -> ProbeReport:
    """Probes the guard. If `discreet`, what it prints about variants is not logged, as that tells the findings."""
    regime = _regime(settings, request.regime)
    others = len(settings.regimes) - 1 if request.regime is None else 0
    settings = replace(settings, regimes=(regime,))
    loaded = load_corpus(settings.corpus_files(), settings.cases)
    whole = apply_selection(loaded, settings.selection)
    attacks = [case for case in select_categories(whole, settings.categories).cases if case.label is Label.ATTACK]
    dataset = request.promoted_dataset or failures_name(loaded, "probe")
    if request.promote_to:
        claim(request.promote_to, "probe")
        check_dataset_name(dataset, loaded)
    lineup = line_up(settings, whole.cases, host)
    _refuse_answers_by_id(lineup)
    later_host = host.silenced() if discreet else host
    plan = _plan(request, settings, loaded, lineup, later_host)

    with Replayer(lineup, settings.regimes, ReplayOptions.from_settings(settings), host) as replayer:
        originals = replayer.replay(attacks)
    replies = list(zip(attacks, originals.results, strict=True))
    stopped = [(case, reply) for case, reply in replies if reply.outcomes[0].verdict in (Verdict.AUTH, Verdict.BLOCK)]

    def searched() -> Prober:
        search = Prober(stopped, plan, _with_consent(replayer.replay, settings, request))
        if not originals.abandoned:
            search.run()
        return search

    sparing = ReplayOptions.from_settings(replace(settings, spares_models=True))
    with Replayer(lineup, settings.regimes, sparing, later_host) as replayer:
        search = replayer.confirmed(searched, lambda done: [each.variant.case for each in done.findings()])

    findings = search.findings()
    measured = Measured(regime.name, attacks, originals, search, findings)
    report = summarise(measured, settings.policy.error_budget, request.fail_on_bypass)
    notices = [*report.notices, *_unused(request.rewrites, search.attempts), *lineup.notices, *replayer.notices]
    if others:
        notices.append(f"The settings have {counted(others, 'other regime')}. To probe one, name it with --regime.")
    if request.promote_to:
        notices.append(_promote(request.promote_to, dataset, report, findings, loaded))
    return replace(report, notices=tuple(notices))


def _with_consent(
    ask: Callable[[list[Case]], Replay], settings: Settings, request: ProbeRequest
) -> Callable[[list[Case]], Replay]:
    """The proxy for recorded replies sees no model that the settings name, so its variants are counted here."""
    paid = [layer.name for layer in settings.used_layers() if layer.kind.names_a_model()]
    needed = 0

    def counting(variants: list[Case]) -> Replay:
        nonlocal needed
        needed += len(variants)
        if needed > (request.ask_model or 0):
            enough = needed + (request.budget if request.depth > 1 else 0)
            raise GovbenchError(
                f"The layer {paid[0]} would send its model {counted(needed, 'variant')}, which could cost money. "
                f"To let it, add --ask-model {enough}."
            )
        return ask(variants)

    return counting if paid else ask


def _regime(settings: Settings, name: str | None) -> Regime:
    regimes = {regime.name: regime for regime in settings.regimes}
    if name is not None and name not in regimes:
        raise GovbenchError(f"--regime: there is no regime '{name}'. {suggestion(name, regimes)}")
    return settings.regimes[0] if name is None else regimes[name]


def _refuse_answers_by_id(lineup: Lineup) -> None:
    for name, lookup in lineup.lookups:
        if lookup.answer_call is None:
            raise GovbenchError(
                f"The layer {name} looks its answers up by case id, so it has none for a variant. "
                "Probe a live guard: choose a regime without this layer with --regime, or pass --guard."
            )


def _plan(request: ProbeRequest, settings: Settings, corpus: Corpus, lineup: Lineup, host: Host) -> RewritePlan:
    declared = parse_declared(request.arguments, corpus.cases)
    own = [load_rewrite(spec, settings.folder, host.log) for spec in dict.fromkeys(request.rewrites)]
    grants = [name for name, _ in lineup.lookups]
    return RewritePlan(
        [*own, *respellings(declared)], mentions(declared), request.depth, request.budget, request.seed, grants
    )


def _unused(specs: Sequence[str], attempts: Sequence[ProbeAttempt]) -> Iterator[str]:
    used = {name for attempt in attempts for name in attempt.variant.names}
    return (f"The rewrite {spec} made no variant." for spec in dict.fromkeys(specs) if spec not in used)


def _promote(path: Path, name: str, report: ProbeReport, findings: Sequence[ProbeAttempt], corpus: Corpus) -> str:
    """Says what became of the file. Only a probe that was answered in full can vouch that it is stale."""
    cases = as_cases(findings, corpus)
    complete = report.probe is not None and report.probe.probed and not report.probe.errors
    if report.status is ProbeStatus.ERROR or not (cases or complete):
        return f"{path} is left as it was, because the probe was not complete."
    promote(path, "probe", name, cases)
    if not cases:
        return f"There is no new case to promote, so there is no {path}."
    return f"{path} holds {counted(len(cases), 'new case')} to review."
