"""The flow of `govbench verify`: a statement against the files here."""

import os
from collections.abc import Collection, Iterator
from contextlib import chdir
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from govbench.corpus.sources import BUILTIN
from govbench.documents.json import parse_value
from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.flows.evidence import (
    INVOCATION,
    UNCOMMITTED,
    UNTRACKED,
    GivenFlags,
    RunInvocation,
    bound_resources,
    evidence_root,
    file_resource,
)
from govbench.flows.inputs import SOURCE
from govbench.report.formats.intoto import COMMIT, PASSED, PREDICATE_TYPE, STATEMENT_TYPE, Resource, Statement
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.store.ownership import is_report
from govbench.system.host import Host


class Verification(Struct, frozen=True):
    """Says how a statement compares with the files here."""

    problems: list[str]
    files: int
    remarks: list[str]


def verify(path: Path, host: Host) -> Verification:
    """Compares a statement with the files here."""
    statement = _read_statement(path)
    root = evidence_root()
    bound = {each.name: each for each in statement.predicate.configuration}
    problems = []
    if statement.predicate.result != PASSED:
        problems.append(f"The run did not pass: its result is {statement.predicate.result}.")
    invocation = _invocation_in(bound.pop(INVOCATION, None))
    if invocation is None:
        return Verification([*problems, "The statement does not say what the run read."], 0, [])

    commits = [each for each in statement.subject if "gitCommit" in each.digest]
    if any(each != bound.get(COMMIT) for each in commits):
        problems.append("The statement's subject is another commit than the one that the run was of.")
    saved = [each for each in statement.subject if each not in commits and each.annotations.get("saved", True)]
    problems += filter(None, (_report_problem(each, root, path.parent, must_pass=not problems) for each in saved))
    try:
        with chdir(root / invocation.folder):
            settings = load_settings(Flags(**asdict(invocation.flags)))
            now = {each.name: each for each in bound_resources(settings, host, root, invocation.written)}
    except (GovbenchError, OSError) as error:
        problems.append(f"The run's inputs can't be read here: {error}")
        on_disk = {name: file_resource(root / name, name, "") for name in bound}
        now = {name: each for name, each in bound.items() if name == COMMIT or name.startswith(BUILTIN)}
        now |= {name: each for name, each in on_disk.items() if each}
    remarks = [] if saved else ["The run saved no JSON report, so none was checked."]
    if COMMIT in bound and not commits:
        # It is from a release that bound fewer of the guard's files.
        now = {name: each for name, each in now.items() if name in bound or each.annotations.get("role") != SOURCE}
        remarks.append("The statement doesn't say whether the run's tree was as committed.")
    problems += _differences(bound, now)
    if commits and COMMIT in now:
        problems += _differences_of_tree(commits[0], now[COMMIT], named=bound.keys() | now.keys())
        remarks += _remarks_on_tree(commits[0], root)
    if COMMIT not in bound:
        remarks.append("The run was not in a git repository, so no commit was checked.")
    if invocation.flags != GivenFlags():
        remarks.append(f"Flags overrode the run's settings: {msgspec.json.encode(invocation.flags).decode()}")
    return Verification(problems, len(bound.keys() - {COMMIT}) + len(saved), remarks)


def _read_statement(path: Path) -> Statement:
    value = parse_value(read_text(path, str(path)), str(path), 1)
    try:
        statement = msgspec.convert(value, Statement)
    except msgspec.ValidationError as error:
        raise GovbenchError(f"{path}: is no in-toto statement of a run: {error}.") from None
    if (statement.type, statement.predicate_type) != (STATEMENT_TYPE, PREDICATE_TYPE) or not statement.subject:
        raise GovbenchError(f"{path}: is no in-toto statement with the test-result predicate and a subject.")
    return statement


def _invocation_in(resource: Resource | None) -> RunInvocation | None:
    try:
        return msgspec.convert(resource.annotations, RunInvocation) if resource else None
    except msgspec.ValidationError:
        return None


def _report_problem(subject: Resource, root: Path, beside: Path, must_pass: bool) -> str | None:
    """A report that was downloaded with its statement lies beside that, and no longer where it was written."""
    path = root / subject.name if os.path.isfile(root / subject.name) else beside / os.path.basename(subject.name)
    now = file_resource(path, subject.name, "")
    if now is None or now.digest != subject.digest:
        return f"{subject.name}, the report, {'differs' if now else 'is missing'}."
    text = read_text(path, subject.name)
    if must_pass and not (is_report(text) and parse_value(text, subject.name, 1)["status"] == "pass"):
        return f"{subject.name}, the report, is not of a pass, though the statement says so."
    return None


def _differences_of_tree(then: Resource, now: Resource, named: Collection[str]) -> Iterator[str]:
    """Files that are `named` have been compared already."""
    before, here = (each.annotations.get(UNCOMMITTED, {}) for each in (then, now))
    for name in sorted(name for name in {*before, *here} if name not in named and before.get(name) != here.get(name)):
        yield f"{name} differs: it {'had uncommitted changes in the run' if name in before else 'has changes here'}."


def _remarks_on_tree(commit: Resource, root: Path) -> Iterator[str]:
    if changed := commit.annotations.get(UNCOMMITTED):
        yield f"The run was not of the commit alone. These had uncommitted changes: {', '.join(changed)}."
    if gone := [name for name in commit.annotations.get(UNTRACKED, ()) if not os.path.lexists(root / name)]:
        yield f"The run's tree also had untracked files, which the guard is not known to read: {', '.join(gone)}."


def _differences(bound: dict[str, Resource], now: dict[str, Resource]) -> Iterator[str]:
    for name, resource in (now | bound).items():
        if name == COMMIT:
            here = now[name].digest["gitCommit"] if name in now else "none"
            if name in bound and resource.digest.get("gitCommit") != here:
                yield f"The commit differs: the run was of {resource.digest.get('gitCommit')}, and here is {here}."
            continue
        subject = f"{name}, {resource.annotations.get('role', 'an input')},"
        if name not in bound:
            yield f"{subject} is new since the run."
        elif name not in now:
            yield f"{subject} is missing, or no longer read."
        elif now[name].digest != resource.digest:
            yield f"{subject} differs."
