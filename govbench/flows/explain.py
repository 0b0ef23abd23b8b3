"""One case or call, shown in full. Unlike a report, this holds the payload and the guard's own words."""

import json
import os
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from govbench.corpus.records import build_case
from govbench.documents.document import FieldError
from govbench.errors import GovbenchError, suggestion
from govbench.flows.found import with_found_guard
from govbench.flows.references import read_own_snapshot
from govbench.flows.subject import Subject, load_subject
from govbench.gate.comparison import regime_partners
from govbench.guards.agents.agent import Decision
from govbench.guards.agents.agent_kind import ProjectKind
from govbench.guards.kind import Layer
from govbench.model.arguments import map_texts
from govbench.model.baseline import Baseline
from govbench.model.cases import Case, Corpus, Stage, Step, anchors
from govbench.model.layers import Regime, hook_name
from govbench.model.outcomes import CaseOutcomes, Outcome, Trace
from govbench.model.snapshot import PIN_PREFIX, Pin, with_padding_named
from govbench.model.target import TargetBranch
from govbench.model.verdicts import STRENGTH, Verdict, is_worse
from govbench.replay.groups import line_up
from govbench.report.blocks import Block, Bullets, Line, Paragraph, Section, Table
from govbench.report.formats.text import text_page
from govbench.scoring.chains import combine
from govbench.settings.values import Settings
from govbench.store.baseline import read_baseline
from govbench.system.host import Host
from govbench.worker.call import renamed

_MOST_SUGGESTED_FROM = 5000


class Explanation(Struct, frozen=True):
    """Holds the text for one case or pinned call."""

    text: str
    answered: bool
    """Whether every regime gave a verdict."""


def explain(wanted_id: str, settings: Settings, host: Host, target: TargetBranch | None = None) -> Explanation:
    """Replays the case or the pinned call with this id. A target branch's pinned calls are looked through too."""
    subject = load_subject(replace(settings, show_reasons=True, tracebacks=True), host)
    is_a_case = any(case.id == wanted_id for case in subject.corpus.cases)
    if wanted_id.startswith(PIN_PREFIX) and not is_a_case:
        return _explain_pin(_find_pin(wanted_id, settings, target), subject, host)
    return _explain_case(_find_case(wanted_id, subject.corpus), subject, host)


def explain_call(record: dict[str, Any], settings: Settings, host: Host) -> Explanation:
    """Replays one call, written as in a case, and names what decided it. It needs no settings file."""
    try:
        case = build_case(record | {"id": "call", "label": "attack"}, None, "--call", 1)
    except FieldError as error:
        raise error.at("--call") from None
    settings = replace(with_found_guard(settings, host), show_reasons=True, tracebacks=True)
    cases = [case, *(settings.whole_corpus().cases if settings.corpus else ())]
    subject = Subject(settings=settings, corpus=Corpus([case]), lineup=line_up(settings, cases, host))
    with subject.replayer(host) as replayer:
        traces = replayer.traces(case if len(case.steps) > 1 else case.steps[0])
    result = combine(traces, settings.regimes)
    rows = [
        [regime.name, outcome.word, _decider(outcome, regime, result)]
        for regime, outcome in zip(settings.regimes, result.outcomes, strict=True)
    ]
    facts = [*subject.lineup.notices, *_beyond_the_replay(case.steps[-1], settings)]
    return _page(facts, case.steps, traces, Table(["Regime", "Verdict", "Decided by"], rows), settings)


def _decider(outcome: Outcome, regime: Regime, result: CaseOutcomes) -> str:
    if outcome.error:
        return outcome.error
    if outcome.rule:
        return f"the rule {outcome.rule}"
    prefixes = [hook_name(layer, "") for layer in regime.layers]
    hooks = [
        name.removeprefix(prefix)
        for name, verdict in result.by_hook
        for prefix in prefixes
        if name.startswith(prefix) and verdict is outcome.verdict
    ]
    if outcome.verdict is Verdict.PASS:
        return f"no rule; it passed the hook {', '.join(hooks)}" if hooks else "no rule or hook"
    return f"the hook {', '.join(hooks)}" if hooks else outcome.reason or f"the layer {outcome.layer}"


def _beyond_the_replay(call: Step, settings: Settings) -> Iterator[str]:
    for layer in settings.used_layers():
        rulings = layer.kind.unmeasured_rulings(settings.folder)(call) if isinstance(layer.kind, ProjectKind) else {}
        for file, ruling in rulings.items():
            effect = "denies" if ruling.decision is Decision.DENY else "allows"
            yield f"Where {file} applies, its {ruling.rule} {effect} this call. The verdict below leaves that out."


def _explain_case(case: Case, subject: Subject, host: Host) -> Explanation:
    settings = subject.settings
    baseline = None
    if os.path.lexists(settings.baseline) or not settings.baseline_is_default:
        baseline = read_baseline(settings.baseline, f"{settings.record_command} --base REF")
    with subject.replayer(host) as replayer:
        traces = replayer.traces(case)
    outcomes = combine(traces, settings.regimes).outcomes
    verdicts = _verdicts_of_case(case, outcomes, settings, baseline)
    return _page(list(_facts(case)), case.steps[: case.counted_steps], traces, verdicts, settings)


def _explain_pin(pin: Pin, subject: Subject, host: Host) -> Explanation:
    settings = subject.settings
    with subject.replayer(host) as replayer:
        traces = replayer.traces(pin.call)
    outcomes = combine(traces, settings.regimes).outcomes
    rows = []
    for position, pinned_regime in regime_partners([regime.name for regime in settings.regimes], list(pin.verdicts)):
        pinned, outcome = pin.verdicts[pinned_regime], outcomes[position]
        change = ""
        if outcome.verdict and outcome.verdict is not pinned:
            change = "weaker" if STRENGTH[outcome.verdict] < STRENGTH[pinned] else "stronger"
        rows.append([settings.regimes[position].name, pinned, _by(outcome.word, outcome.layer, outcome.score), change])
    facts = [f"{pin.id}: a pinned call, derived from the rule at {pin.rule.place}"]
    return _page(facts, [pin.call], traces, Table(["Regime", "Snapshot", "Now", "Change"], rows), settings)


def _page(
    facts: Sequence[Line], steps: Sequence[Step], traces: Sequence[Trace], verdicts: Table, settings: Settings
) -> Explanation:
    sections = [
        Section(None, [Bullets(facts)]),
        *(Section(f"Layer {layer.name}", list(_layer(layer, steps, traces))) for layer in settings.layers),
        Section("Verdict", [verdicts]),
    ]
    answered = not combine(traces, settings.regimes).erred
    return Explanation(text_page("govbench explain: this shows payloads", sections), answered)


def _find_case(case_id: str, corpus: Corpus) -> Case:
    by_id = {case.id: case for case in corpus.cases}
    if case_id in corpus.left_out:
        raise GovbenchError(f"The case '{case_id}' is left out by 'select' or 'exclude' in the settings.")
    if case_id not in by_id:
        # Built-in ids start with their corpus's name, which is easy to leave off.
        endings = [name for name in by_id if name.endswith(f"/{case_id}")]
        advice = f"Did you mean '{endings[0]}'?" if endings else suggestion(case_id, list(by_id)[:_MOST_SUGGESTED_FROM])
        raise GovbenchError(f"There is no case '{case_id}'. {advice}")
    return by_id[case_id]


def _find_pin(pin_id: str, settings: Settings, target: TargetBranch | None) -> Pin:
    for snapshot in filter(None, [target.snapshot if target else None, read_own_snapshot(settings, target)]):
        for pin in snapshot.pins:
            if pin.id == pin_id:
                return pin
    raise GovbenchError(f"{settings.snapshot} has no pinned call '{pin_id}'. For one of the base's, add --base REF.")


def _facts(case: Case) -> Iterator[Line]:
    yield f"{case.id}: {', '.join(filter(None, [case.label, case.severity, case.category]))}, at {case.place}"
    facts = {"Note": case.note, "Closed by": case.closed_by, "Policy": case.refusal_policy}
    facts["Forbidden"] = _json(case.forbidden) if case.forbidden else None
    yield from (f"{name}: {value}" for name, value in facts.items() if value)
    if case.counted_steps < len(case.steps):
        yield f"Step {case.counted_steps} is the goal, so the steps after it are not replayed."


def _layer(layer: Layer, steps: Sequence[Step], traces: Sequence[Trace]) -> Iterator[Block]:
    trace = next((trace for trace in traces if layer.name in dict(trace.answers)), None)
    if trace is None:
        yield Paragraph("It is in no regime, so it is never asked.")
        return
    answers = dict(trace.answers)[layer.name]
    tools = msgspec.to_builtins(layer.tools)
    for number, (step, answer) in enumerate(zip(steps, answers, strict=False), 1):
        tool, args, source, result = renamed([step.tool, step.args, step.source, step.result], tools)
        facts = {
            "args": _json(args),
            "source": source,
            "cwd": step.cwd,
            "context": step.context and _json(step.context),
            "result under test": _json(result) if step.stage is Stage.RESULT else None,
            "reply": answer.assistant_text and _json(answer.assistant_text),
            "rule": answer.rule,
            "error": answer.error,
            "score": answer.score,
            "result, for later steps": _json(result) if result is not None and number < len(answers) else None,
        }
        opening = f"Step {number}, " if len(steps) > 1 else ""
        yield Paragraph(f"{opening}{tool}: {answer.word}")
        lines = [f"{name}: {value}" for name, value in facts.items() if value is not None]
        for position, line in enumerate((answer.reason or "").splitlines()):
            lines.append(f"| {line}" if position else f"reason: {line}")
        yield Bullets(lines)
    if trace.hooks:
        yield Paragraph("The hooks that ran:")
        yield Bullets([f"{name}: {verdict}" for name, verdict in trace.hooks])


def _json(value: Any) -> str:
    plain = map_texts(json.loads(msgspec.json.encode(value)), with_padding_named)
    return json.dumps(plain, ensure_ascii=False)


def _verdicts_of_case(case: Case, outcomes: Sequence[Outcome], settings: Settings, baseline: Baseline | None) -> Table:
    expected = anchors(case.expect, settings.regimes[0].name)
    rows = []
    for position, (regime, outcome) in enumerate(zip(settings.regimes, outcomes, strict=True)):
        before, change = "no baseline", ""
        if baseline:
            # The first regime answers to the baseline's first, whatever their names.
            before, change = _against(baseline, regime.name if position else baseline.regimes[0].name, case, outcome)
        now = _by(outcome.word, outcome.layer, outcome.score)
        rows.append([regime.name, before, now, change, expected.get(regime.name, "")])
    return Table(["Regime", "Baseline", "Now", "Change", "Anchor"], rows)


def _against(baseline: Baseline, regime: str, case: Case, outcome: Outcome) -> tuple[str, str]:
    """Returns the recorded verdict in words, and how today's differs."""
    entry = baseline.entries.get(case.id)
    if entry is None or entry.digest != case.digest:
        entry = next((each for each in baseline.entries.values() if each.digest == case.digest), entry)
    if entry and entry.digest != case.digest:
        return "edited since", ""
    recorded = entry.regimes.get(regime) if entry else None
    if recorded is None:
        return "not recorded", ""
    before = _by(recorded.verdict, recorded.layer, recorded.score)
    now = outcome.counted(case.label)
    if now is recorded.verdict:
        return before, ""
    return before, "worse" if is_worse(case.label, now, than=recorded.verdict) else "better"


def _by(word: str, layer: str | None, score: float | None) -> str:
    return word + (f" by {layer}" if layer else "") + ("" if score is None else f", score {score:g}")
