"""The report as an in-toto Statement with the test-result predicate."""

from hashlib import sha256
from typing import Any

from msgspec import Struct, field

from govbench.model.findings import Status
from govbench.model.rules import Level
from govbench.report.document import Report, as_json

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "https://in-toto.io/attestation/test-result/v0.1"
PASSED = "PASSED"
COMMIT = "commit"


class Resource(Struct, frozen=True, omit_defaults=True):
    """Holds one of in-toto's resource descriptors."""

    name: str
    digest: dict[str, str]
    annotations: dict[str, Any] = {}


class Evidence(Struct, frozen=True):
    """Holds what a run rests on, as it was before any guard started."""

    report_files: tuple[str, ...] = ()
    """Where the run writes its JSON report."""
    configuration: tuple[Resource, ...] = ()


class Predicate(Struct, frozen=True, rename="camel"):
    """Holds the result. A test, to in-toto, is a rule of the gate."""

    result: str
    configuration: tuple[Resource, ...] = ()
    warned_tests: tuple[str, ...] = ()
    failed_tests: tuple[str, ...] = ()


class Statement(Struct, frozen=True, kw_only=True, rename="camel"):
    """Holds the whole file."""

    type: str = field(name="_type")
    predicate_type: str
    subject: tuple[Resource, ...]
    predicate: Predicate


def render_intoto(report: Report, evidence: Evidence) -> str:
    """Returns the Statement about the commit and the report. A run without a baseline has not passed."""
    digest = {"sha256": sha256(report.to_json().encode()).hexdigest()}
    commits = [each for each in evidence.configuration if each.name == COMMIT and "gitCommit" in each.digest]
    subjects = (*commits, *(Resource(name, digest) for name in evidence.report_files))
    result = PASSED if report.status is Status.PASS else "WARNED" if report.passed else "FAILED"
    statement = Statement(
        type=STATEMENT_TYPE,
        predicate_type=PREDICATE_TYPE,
        subject=subjects or (Resource("report.json", digest, {"saved": False}),),
        predicate=Predicate(
            result=result,
            configuration=evidence.configuration,
            warned_tests=_rules(report, Level.WARN),
            failed_tests=_rules(report, Level.ERROR, Level.FAIL),
        ),
    )
    return as_json(statement)


def _rules(report: Report, *levels: Level) -> tuple[str, ...]:
    return tuple(dict.fromkeys(finding.rule.value for finding in report.findings if finding.level in levels))
