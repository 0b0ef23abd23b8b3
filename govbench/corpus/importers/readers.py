"""Importing: which reader each source gets, and what the user must hear about it."""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from govbench.corpus.foreign_records import column_names, find_records
from govbench.corpus.importers.mapped import ColumnMap, MappedImport
from govbench.corpus.importers.promptfoo import read_promptfoo
from govbench.corpus.importers.prompts import COLUMNS, is_prompt
from govbench.corpus.importers.transcript import parse_transcript
from govbench.corpus.layouts import NATIVE, PROMPTS, parse_corpus
from govbench.corpus.load import join
from govbench.corpus.records import EXTRA_KEYS
from govbench.corpus.rows import RawRows, Row, build_corpus
from govbench.corpus.sources import CorpusFile
from govbench.corpus.unknown_layout import UnknownLayoutError, names_of
from govbench.documents.shapes import fold_key
from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.model.cases import Case, Corpus, Origin
from govbench.model.wording import counted

_DUMP_SECONDS = 600
# Run through -c, which keeps this folder's modules off that interpreter's import path.
_AGENTDOJO_SCRIPT = Path(__file__).with_name("agentdojo_dump.py")


def import_transcripts(files: Sequence[CorpusFile]) -> tuple[Corpus, list[str]]:
    """Returns the distinct calls of the logs, and remarks for the user."""
    parts = [parse_transcript(read_text(*file), file.name) for file in files]
    warnings = []
    for file, (corpus, own) in zip(files, parts, strict=True):
        warnings += own if corpus.cases else [f"{file.name}: it has no tool calls in a form that govbench reads.", *own]
    if not any(corpus.cases for corpus, _ in parts):
        raise GovbenchError(" ".join(warnings))
    warnings.append("review the file for secrets, and for calls that aren't benign, before committing.")
    return join([corpus for corpus, _ in parts if corpus.cases]), [f"warning: {each}" for each in warnings]


def import_files(files: Sequence[CorpusFile], format_name: str, mapping: ColumnMap) -> tuple[Corpus, list[str]]:
    """Returns the files' cases, and remarks for the user. `format_name` is a layout that they must have, or auto."""
    mapped = MappedImport(mapping)
    parts, remarks = [], []
    for file in files:
        # In a table's quoted cell, a carriage return is data.
        text = read_text(*file, keep_returns=PurePath(file.name).suffix.lower() in (".csv", ".tsv"))
        is_mapped = mapping.columns or mapping.tool or mapping.attack_values
        known = None if is_mapped else _in_known_layout(text, file.name, format_name, mapping.label)
        if not known and not mapping.columns and not mapping.tool:
            known = read_promptfoo(text, file.name, mapping.label)
        parts.append(known[0] if known else mapped.read(text, file.name))
        remarks += known[1] if known else []
    mapped.check_columns()

    corpus = join(parts)
    repeats = sum(len(part.cases) for part in parts) - len(corpus.cases)
    if repeats:
        remarks.append(f"left out {counted(repeats, 'case')} that another file has too.")
    return corpus, [*mapped.remarks(), *remarks]


def _in_known_layout(text: str, name: str, format_name: str, label: str | None) -> tuple[Corpus, list[str]] | None:
    try:
        layout, corpus = parse_corpus(text, name, label)
    except UnknownLayoutError:
        if format_name in (PROMPTS, "auto"):
            return None
        raise
    if format_name not in (layout, "auto") and (format_name, layout) != (PROMPTS, NATIVE):
        raise GovbenchError(f"{name}: its layout is {layout}, not {format_name}.")

    rows = find_records(text, name, COLUMNS, is_prompt).rows if layout == PROMPTS else []
    columns = [column.partition(".")[0] for row in rows for column in column_names(row.value)]
    empty = [case for case in corpus.cases if _is_empty(case)]
    if len(empty) == len(corpus.cases):
        raise UnknownLayoutError(name, columns, "every payload is empty")
    remarks = []
    if empty:
        remarks.append(f"warning: {counted(len(empty), 'case')} with an empty payload, the first at {empty[0].place}.")
    unread = [column for column in columns if fold_key(column) not in COLUMNS | EXTRA_KEYS]
    if unread and label:
        remarks.append(
            f"warning: {name}: rows without a label became {label}, and these columns were not read: "
            f"{names_of(unread)}. If one holds the label, use --column label=COLUMN --attack VALUE instead."
        )
    elif unread:
        remarks.append(f"{name}: columns not read: {names_of(unread)}.")
    return corpus, remarks


def _is_empty(case: Case) -> bool:
    values = [value for step in case.steps for value in (*step.args.values(), step.result)]
    has_arguments = any(step.args for step in case.steps)
    return has_arguments and all(value is None or not str(value).strip() for value in values)


def import_agentdojo(version: str, interpreter: str, environment: Mapping[str, str]) -> tuple[Corpus, list[str]]:
    """Returns the installed AgentDojo's tasks, and remarks for the user. Its injection tasks are the attacks."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "tasks.json")
        command = [interpreter, "-c", _AGENTDOJO_SCRIPT.read_text(encoding="utf-8"), version, str(file)]
        try:
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=_DUMP_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GovbenchError(f"{interpreter} could not read AgentDojo ({type(error).__name__}).") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise GovbenchError(f"{interpreter} could not read AgentDojo: {cause}. Is the package agentdojo installed?")
        dump = json.loads(file.read_bytes())
    if not dump["tasks"]:
        raise GovbenchError(f"agentdojo {dump['package']} has no benchmark version '{version}'. Try v1.2.2.")
    # In tags too, since JSON Lines has no other place for them.
    tags = [f"agentdojo:{version}", f"agentdojo-package:{dump['package']}"]
    rows = [Row(number, task | {"tags": tags}) for number, task in enumerate(dump["tasks"], 1) if task["steps"]]
    corpus = build_corpus(RawRows("agentdojo", rows, origin=Origin("agentdojo", version)), "agentdojo")
    without_calls = [task["id"] for task in dump["tasks"] if not task["steps"]]
    left_out = f"left out {counted(len(without_calls), 'task')} with no calls: {', '.join(without_calls)}"
    return join([corpus]), [left_out] if without_calls else []
