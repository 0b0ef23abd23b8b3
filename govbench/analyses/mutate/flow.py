"""The flow of `govbench mutate`: find the sources, make mutants, and try each against the committed gate."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from govbench.analyses.mutate import in_code, in_patterns
from govbench.analyses.mutate.effects import Effects, is_plain_data
from govbench.analyses.mutate.mutant import Mutant
from govbench.analyses.mutate.report import LeftOutOfScore, MutantResult, MutationReport
from govbench.analyses.mutate.trial import Fate, Trials
from govbench.errors import GovbenchError
from govbench.flows.opened_files import watched_sources
from govbench.flows.references import HeldReferences
from govbench.flows.subject import Subject, load_subject, replay_pins
from govbench.gate.evaluate import References, evaluate
from govbench.gate.pins import pins_to_replay
from govbench.gate.recording import as_baseline
from govbench.gate.run import Run
from govbench.model.rules import Level, Rule
from govbench.model.wording import counted
from govbench.replay.confinement import why_unconfined
from govbench.settings.values import Settings
from govbench.sources.context import table_name
from govbench.sources.files import SourceFile
from govbench.sources.find import NO_SOURCES
from govbench.sources.rules import Form
from govbench.system.host import Host, no_progress
from govbench.worker.adapters.contract import ASKS_A_MODEL

DEFAULT_SAMPLE = 200
# A mutant may loop for ever, and each that does costs this long.
_LONGEST_CALL_SECONDS = 5
_LONGEST_START_SECONDS = 30


class MutationRequest(Struct, frozen=True, kw_only=True):
    """Holds what is asked for, beyond the settings."""

    sources: tuple[str, ...] | None = None
    """None takes the snapshot's choice."""
    sample: int = DEFAULT_SAMPLE
    seed: int = 0
    spares_effects: bool = True
    """Only the tests of confinement turn this off, and it counts only where the system confines."""


def mutate(settings: Settings, host: Host, request: MutationRequest) -> MutationReport:
    """Breaks a copy of the guard in one way after another, and reports which the committed gate catches."""
    references = HeldReferences(settings).parsed()
    remembered = references.snapshot.choice.sources if references.snapshot else ()
    subject = load_subject(replace(_impatient(settings), spares_models=True), host)
    sources = watched_sources(subject, host, remembered if request.sources is None else request.sources)
    if not sources.files:
        raise GovbenchError(" ".join([NO_SOURCES, *sources.notices]))
    notices = [sources.summary, *sources.notices, *_missing_references(references)]
    subject.check_start(host)
    unbroken = _measure_unbroken(subject, references, host.silenced())
    references = replace(references, baseline=references.baseline or as_baseline(unbroken, ()))

    unconfined = why_unconfined()
    all_mutants = [mutant for file in sources.files if not file.error_line for mutant in mutants_of(file)]
    mutants = _safe_mutants(all_mutants, sources.files, unconfined, request, notices)
    with _trials(sources.files, subject, references, unbroken, host, confined=not unconfined) as trials:
        fates, unread = _try_sample(trials, mutants, request.sample, host)
        if not trials.copy_is_faithful():
            raise GovbenchError(
                "After the mutants, the mended copy gives other verdicts, so theirs mean nothing. The guard may answer "
                "at random, or a mutant damaged a file that it needs. Leave that code out with --source."
            )

    notices += [f"{file.name} is left out: wrecking a copy of it changed no verdict." for file in unread]
    measured = [file for file in sources.files if file not in unread and not file.error_line]
    left_out = LeftOutOfScore(
        files=[*(each.name for each in sources.unread), *(file.name for file in unread)],
        rules=[place for file in measured for place in _rules_without_a_mutant(file, all_mutants)],
        mutants=len(all_mutants) - len(mutants),
    )
    report = _report(fates, len([mutant for mutant in mutants if mutant.file not in unread]), notices)
    return replace(report, files=[file.name for file in sources.files], left_out=left_out)


def mutants_of(file: SourceFile) -> Iterator[Mutant]:
    """Yields every mutant of a file."""
    yield from in_code.without_an_entry(file)
    # The fields of one line of text share a node.
    for literal in [each for each in file.rules if each.node.type != "line" or each.group[1] == "0"]:
        if literal.may_be_regex:
            yield from in_patterns.without_a_branch(file, literal)
        elif literal.form is Form.NUMBER:
            yield in_code.with_a_moved_threshold(file, literal)
    yield from in_patterns.without_a_flag(file)
    yield from in_code.with_a_broken_check(file)


def _rules_without_a_mutant(file: SourceFile, mutants: Sequence[Mutant]) -> list[str]:
    """Returns the places of the rules that no mutant changes, either where they stand or in a check that names them."""
    source = file.root.source
    is_changed = bytearray(len(source))
    names = set()
    for mutant in mutants:
        if mutant.file is file:
            is_changed[mutant.start : mutant.end] = b"\1" * (mutant.end - mutant.start)
            names.update(re.findall(r"\w+", source[mutant.start : mutant.end].decode(errors="replace")))
    rules = [rule for rule in file.rules if 1 not in is_changed[rule.node.start : rule.node.end]]
    return list(dict.fromkeys(file.rule_of(rule).place for rule in rules if table_name(rule) not in names))


def _safe_mutants(
    mutants: Sequence[Mutant],
    files: Sequence[SourceFile],
    unconfined: str | None,
    request: MutationRequest,
    notices: list[str],
) -> list[Mutant]:
    """Returns the mutants that may run, shuffled, and adds a notice about any others."""
    mutants = list(mutants)
    random.Random(request.seed).shuffle(mutants)
    if unconfined:
        mutants = list(filter(is_plain_data, mutants))
        notices.append(f"This system can't confine a mutant: {unconfined}. Only rules that are plain data are mutated.")
    effects = Effects(files if request.spares_effects or unconfined else [])
    safe = [mutant for mutant in mutants if not effects.are_touched_by(mutant)]
    if len(safe) < len(mutants):
        spared = counted(len(mutants) - len(safe), "mutant")
        notices.append(f"Left out: {spared} of code that leads to starting a process or changing a file.")
    return safe


@contextmanager
def _trials(
    files: Sequence[SourceFile], subject: Subject, references: References, unbroken: Run, host: Host, confined: bool
) -> Iterator[Trials]:
    """Gives the trials on a copy that answers as the guard does."""
    paths, import_roots = [file.path for file in files], {file.import_root for file in files if file.import_root}
    with subject.replayer(replace(host.silenced(), progress=no_progress)) as replayer:
        # A guard may read its rules from the home folder, or need to write a log there.
        for own_home in (False, True):
            with replayer.on_private_copy(paths, import_roots, confined=confined, own_home=own_home) as copy:
                trials = Trials(copy, subject, references, unbroken)
                if trials.copy_is_faithful():
                    yield trials
                    return
    needs = ", or need what a mutant is denied: the network, or to write outside its project, HOME and TMPDIR"
    raise GovbenchError(
        "An unchanged copy of the guard gives other verdicts, so a mutant's would mean nothing. The guard may "
        f"answer at random, or depend on where its files are{needs if confined else ''}."
    )


def _missing_references(references: References) -> Iterator[str]:
    if references.baseline is None:
        yield "There is no baseline, so the guard's verdicts of today stand in for one."
    if references.snapshot is None:
        yield "There is no snapshot, so only the corpus is asked. 'govbench snapshot' would catch more."


def _impatient(settings: Settings) -> Settings:
    return replace(
        settings,
        timeout_seconds=min(settings.timeout_seconds, _LONGEST_CALL_SECONDS),
        startup_timeout_seconds=min(settings.startup_timeout_seconds, _LONGEST_START_SECONDS),
    )


def _measure_unbroken(subject: Subject, references: References, host: Host) -> Run:
    with subject.replayer(host) as replayer:
        run = subject.as_run(replayer.replay(subject.corpus.cases))
        run = replace(run, pins=replay_pins(replayer, pins_to_replay(references.snapshot, None)))
    errors = [outcome.error or "" for result in run.replay.results for outcome in result.outcomes]
    if any(error.startswith(ASKS_A_MODEL) for error in errors):
        raise GovbenchError("The guard asks a model, which every mutant would ask again. So it can't be mutated.")
    for finding in evaluate(run, references, subject.settings.policy).findings:
        if finding.level in (Level.ERROR, Level.FAIL) or finding.rule is Rule.GUARD_ERROR:
            raise GovbenchError(
                f"The unbroken guard has a finding already, so every mutant would seem caught. {finding.rule}: "
                f"{finding.message} Make 'govbench run' pass first."
            )
    return run


def _try_sample(
    trials: Trials, mutants: Sequence[Mutant], sample: int, host: Host
) -> tuple[dict[Mutant, Fate], list[SourceFile]]:
    """Tries mutants until `sample` of them have not crashed. Also returns the files that the guard never read."""
    fates: dict[Mutant, Fate] = {}
    is_loaded: dict[SourceFile, bool] = {}
    tried = 0
    with host.progress("mutate", min(sample, len(mutants)), "mutants") as show_progress:
        for mutant in mutants:
            if mutant.file not in is_loaded:
                is_loaded[mutant.file] = trials.is_loaded(mutant.file)
            if is_loaded[mutant.file]:
                fates[mutant] = trials.fate_of(mutant)
                tried += fates[mutant] is not Fate.CRASHED
                show_progress(tried)
            if tried == sample:
                break
    return fates, [file for file, loaded in is_loaded.items() if not loaded]


def _report(fates: dict[Mutant, Fate], possible: int, notices: Sequence[str]) -> MutationReport:
    results: list[MutantResult] = []
    crashed: list[MutantResult] = []
    for mutant in sorted(fates, key=lambda each: (each.file.name, each.line, each.start, each.change)):
        fate = fates[mutant]
        result = MutantResult(mutant.file.name, mutant.line, mutant.change, fate is Fate.CAUGHT, fate is Fate.STRICTER)
        (crashed if fate is Fate.CRASHED else results).append(result)
    if not results:
        raise GovbenchError(" ".join(["The sources gave no mutant that runs, so nothing was measured.", *notices]))
    return MutationReport(
        caught=sum(result.caught for result in results),
        total=len(results),
        possible=possible,
        mutants=results,
        crashed=crashed,
        notices=list(notices),
    )
