"""govbench for pytest: a test for the gate and one for each case, all from one replay."""

import inspect
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir
from hashlib import sha256
from pathlib import Path
from typing import Any, NoReturn, ParamSpec

import msgspec
import pytest
from filelock import FileLock

from govbench.api import run, subject_flags
from govbench.errors import GovbenchError
from govbench.model.escape import plain
from govbench.model.findings import Finding, Status
from govbench.model.rules import Level
from govbench.model.verdicts import Label, Verdict
from govbench.report.build import error_report
from govbench.report.document import Change, Report
from govbench.report.formats.registry import render
from govbench.report.sections.advice import explain_line
from govbench.report.sections.headline import describe, headline
from govbench.settings.merge import load_settings

__all__ = ["guard_tests"]

_P = ParamSpec("_P")


class _Results:
    """A Report, read as the results of tests."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._cases = {(name, case.id): case for name, regime in report.regimes.items() for case in regime.cases}
        self._blamed: defaultdict[str, list[Finding]] = defaultdict(list)
        for finding in report.findings:
            if finding.level is Level.FAIL:
                for case_id in finding.cases:
                    self._blamed[case_id].append(finding)

    def check_gate(self) -> None:
        report = self._report
        if not report.regimes:
            _fail(headline(report), report.findings[0].message)
        if not report.passed:
            _fail(render(report, "text"))
        if report.status is Status.MISSING_BASELINE or report.regressions:
            warnings.warn(f"{headline(report)}. See: {report.command_line.of('run')}", stacklevel=1)

    def check_case(self, regime: str, case_id: str) -> None:
        case = self._cases.get((regime, case_id))
        if case is None:
            cause = "The corpus or the settings changed after the tests were collected."
            _fail("This case was not measured.", cause if self._cases else self._report.findings[0].message)
        told, explain = plain(describe(case)), self._explain(case_id)
        blamed = [finding for finding in self._blamed[case_id] if finding.regime in (None, regime)]
        if case.error or blamed:
            _fail(told, *(plain(f"{finding.rule}: {finding.message}") for finding in blamed), explain)
        if case.change is Change.WORSE:
            pytest.xfail(f"worse, within the threshold: {told}")
        if (case.verdict == Verdict.PASS) is (case.label is Label.BENIGN):
            return
        if case.baseline or case.expect or (case.closed_by and case.label is Label.ATTACK):
            pytest.xfail(f"known: {told}")
        _fail(told, f"Fix the guard, or record this as known: {self._report.record_command}", explain)

    def _explain(self, case_id: str) -> str:
        return f"To see why: {plain(explain_line(self._report, case_id))}"


def _fail(*lines: str) -> NoReturn:
    # Without a traceback, whose source lines and locals could hold payloads.
    pytest.fail("\n".join(lines), pytrace=False)


def _with_signature_of(function: Callable[_P, Report]) -> Callable[[Callable[..., type]], Callable[_P, type]]:
    return lambda decorated: decorated


@_with_signature_of(run)
def guard_tests(**keywords: Any) -> type:
    """Returns a test class, to assign to a name in a test module. It takes the keywords of `govbench.run`.

    `test_gate` fails exactly when `govbench run` would. `test_case` fails for a case that erred, that a failing rule
    names, or that is misjudged and not known to be. No guard starts until one of the tests runs.
    """
    inspect.signature(run).bind(**keywords)
    folder, refusal, tests = Path.cwd(), None, []
    corpus = keywords.get("corpus")
    if corpus is not None:
        # A list, since it is read twice: now for the ids, and again for the replay.
        keywords["corpus"] = [corpus] if isinstance(corpus, str | os.PathLike | Mapping) else list(corpus)
    try:
        tests = _list_tests(keywords)
    except GovbenchError as error:
        refusal = error_report(str(error))

    def measure() -> Report:
        try:
            with chdir(folder):
                return refusal or run(**keywords)
        except GovbenchError as error:
            return error_report(str(error))

    class GuardTests:
        # Collected under any name: tests that nobody runs would pass for ever.
        __test__ = True

        @pytest.fixture(scope="class")
        @classmethod
        def govbench_results(
            cls, request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
        ) -> Iterator[_Results]:
            results = _Results(_once(measure, request, tmp_path_factory.getbasetemp()))
            yield results
            # Some failures belong to no case, so a selection that drops the gate's test must not drop the gate.
            if not any(item.name == "test_gate" and item.parent is request.node for item in request.session.items):
                results.check_gate()

        def test_gate(self, govbench_results: _Results) -> None:
            govbench_results.check_gate()

        if tests:

            @pytest.mark.parametrize("govbench_case", tests)
            def test_case(self, govbench_results: _Results, govbench_case: tuple[str, str]) -> None:
                govbench_results.check_case(*govbench_case)

    return GuardTests


def _list_tests(keywords: Mapping[str, Any]) -> list[object]:
    """A parameter for each case in each regime."""
    settings = load_settings(subject_flags(keywords.get("config"), keywords.get("corpus"), keywords.get("guard")))
    cases, several = settings.whole_corpus().cases, len(settings.regimes) > 1
    return [
        pytest.param((regime.name, case.id), id=plain(f"{regime.name}:{case.id}" if several else case.id))
        for regime in settings.regimes
        for case in cases
    ]


def _once(measure: Callable[[], Report], request: pytest.FixtureRequest, folder: Path) -> Report:
    """The first to ask measures, and leaves the report for pytest-xdist's other workers, whose folders are siblings."""
    run_id = getattr(request.config, "workerinput", {}).get("testrunuid", "")
    name = sha256(f"{run_id}{request.node.nodeid}".encode()).hexdigest()[:16]
    path = (folder.parent if run_id else folder) / f"govbench-{name}.json"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            path.write_bytes(msgspec.json.encode(measure()))
        return msgspec.json.decode(path.read_bytes(), type=Report)
