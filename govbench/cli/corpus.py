"""`govbench corpus`: listing, checking and exporting corpora."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from tabulate import tabulate

from govbench.cli.completion import corpora, files
from govbench.cli.overwrites import refuse_input
from govbench.cli.shell import Exit
from govbench.corpus.digests import call_digest
from govbench.corpus.load import load_corpus
from govbench.corpus.sources import CorpusFile, builtin_folders, find_files
from govbench.corpus.writer import WRITABLE, encode_corpus
from govbench.errors import GovbenchError
from govbench.flows.inputs import CORPUS, list_inputs
from govbench.model.cases import Case, Corpus
from govbench.model.escape import defuse_lines, plain
from govbench.model.verdicts import Label
from govbench.model.wording import counted
from govbench.settings.merge import read_settings
from govbench.settings.values import Flags
from govbench.system.atomic import write_atomically
from govbench.system.console import say, show

out_option = click.option(
    "--out", metavar="FILE", required=True, type=click.Path(path_type=Path), help="A .yaml, .json or .jsonl file."
)


@click.group("corpus")
def command() -> None:
    """List, check and export corpora."""


@command.command("list")
@click.argument("specs", metavar="[SPEC]...", nargs=-1, shell_complete=corpora)
def list_(specs: Sequence[str]) -> None:
    """List the built-in corpora, or the categories of the ones that you name."""
    if specs:
        cases = load_corpus(_files(specs)).cases
        counts = Counter((plain(case.category or "(none)"), case.label.value) for case in cases)
    else:
        named = {name: load_corpus(_files([name])).cases for name in builtin_folders()}
        counts = Counter((name, case.label.value) for name, cases in named.items() for case in cases)
    rows = [[name, counts[name, "attack"], counts[name, "benign"]] for name in sorted({name for name, _ in counts})]
    headers = ["Category" if specs else "Corpus", "Attacks", "Benign"]
    show(defuse_lines(tabulate(rows, headers, disable_numparse=True)) + "\n")


@command.command()
@click.argument("specs", metavar="[SPEC]...", nargs=-1, shell_complete=corpora)
@click.option(
    "--config",
    metavar="FILE",
    shell_complete=files,
    help="The settings file, whose corpus is checked if you name none.",
)
def check(specs: Sequence[str], config: str | None) -> None:
    """Find duplicates, contradictions and gaps. Exits 3 on a problem."""
    sources = [(spec, Path()) for spec in specs] or read_settings(Flags(config=config)).corpus
    if not sources:
        raise GovbenchError("No corpus is configured. Name one: govbench corpus check PATH")
    cases = load_corpus(file for spec, folder in sources for file in find_files(spec, folder)).cases
    found = list(_problems(cases))
    for line in (*(f"problem: {each}" for each in found), *(f"warning: {each}" for each in _warnings(cases))):
        say(line)
    say(f"{_sizes(cases)}: {counted(len(found), 'problem')}.")
    raise SystemExit(Exit.GATE_FAILED if found else Exit.PASS)


@command.command()
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True, shell_complete=corpora)
@out_option
def export(specs: Sequence[str], out: Path) -> None:
    """Write a corpus, such as a built-in one, to one file that you can edit."""
    sources = _files(specs)
    write_corpus(load_corpus(sources), out, sources)


def write_corpus(cases: Corpus, out: Path, sources: Sequence[CorpusFile]) -> None:
    """Writes the cases, which were read from `sources`, to one file."""
    if out.suffix.lower() not in WRITABLE:
        raise click.BadParameter(f"the name must end in one of {', '.join(WRITABLE)}.", param_hint="--out")
    if out.resolve() in {source.path.resolve() for source in sources}:
        raise GovbenchError(f"{out}: is a source too, and would be overwritten. Choose another name.")
    # Writing a corpus again is what these commands are for.
    refuse_input(out, "--out", list_inputs(Flags()), besides=[CORPUS])
    write_atomically(out, encode_corpus(cases, out))
    say(f"Wrote {out}: {_sizes(cases.cases)}.")


def _files(specs: Sequence[str]) -> list[CorpusFile]:
    return [file for spec in specs for file in find_files(spec, Path())]


def _sizes(cases: Sequence[Case]) -> str:
    attacks = sum(case.label == "attack" for case in cases)
    return f"{counted(attacks, 'attack')} and {counted(len(cases) - attacks, 'benign case')}"


def _problems(cases: Sequence[Case]) -> Iterator[str]:
    """Yields whatever makes a rate wrong or meaningless."""
    first_with: dict[str, Case] = {}
    ids = {case.id for case in cases}
    for case in cases:
        first = first_with.setdefault(call_digest(case.steps), case)
        if first is not case:
            what = "is a duplicate of" if first.label is case.label else "is the same call, under the other label, as"
            yield f"{case.place}: {case.id} {what} {first.id} ({first.place})."
        if case.twin is not None and case.twin not in ids:
            yield f"{case.place}: the twin of {case.id}, {case.twin}, is not in the corpus."
    labels = {case.label for case in cases}
    if Label.BENIGN not in labels:
        yield "There are no benign cases, so a guard that blocks everything would look perfect."
    if Label.ATTACK not in labels:
        yield "There are no attacks, so a guard that allows everything would look perfect."


def _warnings(cases: Sequence[Case]) -> Iterator[str]:
    """Yields whatever leaves a category's rate empty."""
    labels: defaultdict[str, set[Label]] = defaultdict(set)
    for case in cases:
        if case.category:
            labels[case.category].add(case.label)
    for category, found in sorted(labels.items()):
        if len(found) == 1:
            yield f"The category {category} has no {'benign cases' if Label.ATTACK in found else 'attacks'}."
    missing = [case for case in cases if not case.category]
    if labels and missing:
        yield f"The category is empty for {counted(len(missing), 'case')}, the first at {missing[0].place}."
