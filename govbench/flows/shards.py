"""One run spread over several jobs. Each job measures a shard, and only the merge applies the gate."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from govbench.errors import GovbenchError
from govbench.flows.references import Expected, read_own_baseline, read_own_snapshot
from govbench.flows.run_comparison import FindBase, compare_in_shard
from govbench.flows.subject import cases_to_run, load_subject, replay_pins, replay_subject
from govbench.gate.pins import pins_to_replay
from govbench.gate.run import Run
from govbench.model.cases import Case, Corpus, corpus_digest
from govbench.model.outcomes import CaseOutcomes, Replay
from govbench.model.shards import ShardSpec
from govbench.model.snapshot import Pin
from govbench.model.wording import counted
from govbench.settings.values import Flags, Settings
from govbench.store.shards import FORMAT, Given, Setup, Shard, layers_digests, read_shard, write_shard
from govbench.system.host import Host

Shards = Mapping[Path, Shard]

_SETUP_IN_WORDS = {"commit": "code (another commit)", "corpus": "cases", "layers": "layers, regimes or time-outs"}
_SAME_IN_EVERY_SHARD = {"flags": "flags", "hooks": "hooks", "graders": "judges"}
_LISTED_SHARDS = 20


def measure_shard(spec: ShardSpec, out: Path, flags: Flags, settings: Settings, host: Host, find_base: FindBase) -> str:
    """Writes the shard's file, and returns a line that says so. A guard's errors are left for the merge to report."""
    subject = load_subject(settings, host)
    setup = _setups_of(subject.corpus, settings, host)[0]
    cases = [case for case in subject.corpus.cases if spec.holds(case.id)]
    pins = [pin for pin in pins_to_replay(read_own_snapshot(settings), None) if spec.holds(pin.id)]
    # It serves only to confirm the verdicts of hooks, and a large one takes long to read.
    baseline = read_own_baseline(settings) if subject.lineup.hooks else None
    comparison = compare_in_shard(settings, flags, host, find_base) if spec.index == 1 else None
    with subject.replayer(host) as replayer:
        share = replace(subject, corpus=replace(subject.corpus, cases=cases))
        run = replay_subject(share, replayer, lambda: Expected(pins=pins, baselines=[baseline]))
    replay, pin_results = run.replay, run.pins

    # Most results are equal, so the file holds each distinct one once, and a number for each case.
    numbers = {result: number for number, result in enumerate(dict.fromkeys([*replay.results, *pin_results.values()]))}
    unstable_ids = {regime: sorted(cases[each].id for each in found) for regime, found in replay.unstable.items()}
    shard = Shard(
        format=FORMAT if comparison else 1,
        shard=spec,
        flags=msgspec.convert(flags, Given, from_attributes=True),
        setup=setup,
        hooks=subject.lineup.hooks,
        notices=run.notices,
        graders=subject.lineup.graders_of(settings.regimes),
        abandoned=replay.abandoned,
        unstable=unstable_ids,
        replies=list(numbers),
        cases={case.id: numbers[result] for case, result in zip(cases, replay.results, strict=True)},
        pins={pin_id: numbers[result] for pin_id, result in pin_results.items()},
        comparison=comparison or UNSET,
    )
    write_shard(out, shard)
    return (
        f"Shard {spec}: {counted(len(cases), 'case')} in {out}. Nothing is gated until 'govbench merge' has them all."
    )


def read_shards(paths: Sequence[Path]) -> Shards:
    """Reads the files, which must hold each shard of one run exactly once."""
    if not paths:
        return {}
    shards = {path: read_shard(path) for path in paths}
    first = shards[paths[0]]
    count = first.shard.count
    by_index: dict[int, Path] = {}
    for path in paths:
        spec = shards[path].shard
        if spec.count != count or spec.index > count:
            raise GovbenchError(f"{path}: is shard {spec}, and {paths[0]} is {first.shard}. Merge one run.")
        if spec.index in by_index:
            raise GovbenchError(f"{path}: shard {spec} is repeated; {by_index[spec.index]} has it too.")
        by_index[spec.index] = path
        for name, words in _SAME_IN_EVERY_SHARD.items():
            if getattr(shards[path], name) != getattr(first, name):
                raise GovbenchError(f"{path}: its {words} differ from those of {paths[0]}. Run all shards alike.")
    missing = [f"{index}/{count}" for index in range(1, count + 1) if index not in by_index]
    if missing:
        raise GovbenchError(f"Missing: shard {', '.join(missing[:_LISTED_SHARDS])}. Run it, and merge again.")
    return shards


def flags_of_shard(shard: Shard) -> Flags:
    """Returns the flags that the shard was measured with."""
    return Flags(**asdict(shard.flags))


def with_flags_of_shards(flags: Flags, shards: Shards) -> Flags:
    """Returns the flags, filled in from the shards' wherever they say nothing."""
    if not shards:
        return flags
    unset = Flags()
    theirs = asdict(_first(shards).flags)
    inherited = {name: value for name, value in theirs.items() if getattr(flags, name) == getattr(unset, name)}
    return replace(flags, **inherited)


def merged_run(shards: Shards, settings: Settings, host: Host, pins: Sequence[Pin]) -> Run:
    """Returns the run that one job would have measured. The corpus is this job's own."""
    corpus = cases_to_run(settings.whole_corpus(), settings)
    own_setups = _setups_of(corpus, settings, host)
    cases = {case.id: case for case in corpus.cases}
    results: dict[str, CaseOutcomes] = {}
    for path, shard in shards.items():
        _refuse_other_setup(path, shard.setup, own_setups)
        if not _is_whole(shard, cases, len(settings.regimes)):
            raise GovbenchError(f"{path}: the shard is damaged: its replies don't fit its cases. Run it again.")
        results |= {case_id: shard.replies[number] for case_id, number in shard.cases.items()}
    lost = [case_id for case_id in cases if case_id not in results]
    if lost:
        raise GovbenchError(f"No shard has the case {lost[0]}, so one is damaged. Run them again.")

    replay = Replay(
        results=[results[case_id] for case_id in cases],
        unstable=_unstable_positions(shards, corpus.cases),
        abandoned=any(shard.abandoned for shard in shards.values()),
    )
    first = _first(shards)
    return Run(
        corpus=corpus,
        regimes=settings.regimes,
        replay=replay,
        layers=[layer.name for layer in settings.layers],
        hooks=first.hooks,
        notices=first.notices,
        graders=first.graders,
        pins={} if replay.abandoned else _pin_results(shards, pins, settings, host),
    )


def _pin_results(shards: Shards, pins: Sequence[Pin], settings: Settings, host: Host) -> dict[str, CaseOutcomes]:
    """Shards don't read the target branch, so the calls that only its snapshot has are replayed here."""
    results = {pin_id: shard.replies[number] for shard in shards.values() for pin_id, number in shard.pins.items()}
    missing = [pin for pin in pins if pin.id not in results]
    if missing:
        with load_subject(settings, host).replayer(host) as replayer:
            results |= replay_pins(replayer, missing)
    return {pin.id: results[pin.id] for pin in pins}


def _first(shards: Shards) -> Shard:
    return next(iter(shards.values()))


def _setups_of(corpus: Corpus, settings: Settings, host: Host) -> list[Setup]:
    """Returns what this job measures, as it is written today and then as earlier releases wrote it."""
    calls = [step for case in corpus.cases for step in case.steps]
    calls += [pin.call for pin in pins_to_replay(read_own_snapshot(settings), None)]
    commit, cases = host.commit(settings.folder), corpus_digest(corpus.cases)
    return [Setup(commit, cases, layers) for layers in layers_digests(settings, {call.tool for call in calls})]


def _refuse_other_setup(path: Path, theirs: Setup, ours: Sequence[Setup]) -> None:
    for name, words in _SETUP_IN_WORDS.items():
        if all(getattr(theirs, name) != getattr(each, name) for each in ours):
            raise GovbenchError(f"{path}: was measured with other {words} than this job has. Run it again.")


def _is_whole(shard: Shard, cases: Mapping[str, Case], regime_count: int) -> bool:
    """Tells whether everything that the shard refers to exists: its cases, results, steps and regimes."""
    for case_id, number in shard.cases.items():
        if case_id not in cases or not shard.shard.holds(case_id) or number >= len(shard.replies):
            return False
        result = shard.replies[number]
        steps = range(cases[case_id].counted_steps)
        if len(result.outcomes) != regime_count or not result.fired_steps.issubset(steps):
            return False
    for number in shard.pins.values():
        if number >= len(shard.replies) or len(shard.replies[number].outcomes) != regime_count:
            return False
    for regime, case_ids in shard.unstable.items():
        if regime not in range(regime_count) or not cases.keys() >= set(case_ids):
            return False
    return True


def _unstable_positions(shards: Shards, cases: Sequence[Case]) -> dict[int, frozenset[int]]:
    ids_by_regime: dict[int, set[str]] = {}
    for shard in shards.values():
        for regime, case_ids in shard.unstable.items():
            ids_by_regime.setdefault(regime, set()).update(case_ids)
    return {
        regime: frozenset(position for position, case in enumerate(cases) if case.id in case_ids)
        for regime, case_ids in ids_by_regime.items()
    }
