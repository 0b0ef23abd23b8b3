"""What a layer's adapter noticed beside its verdicts, such as an agent's tools and which of its guardrails fired."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from govbench.gate.run import Run
from govbench.model.findings import Finding
from govbench.model.outcomes import CaseOutcomes
from govbench.model.rules import Rule
from govbench.model.wording import counted

UNFIT_PIN = "unfit-pin"
_UNMEASURED = {
    "unmeasured-tool": "The layer {layer} leaves out {names}.",
    "check-in-body": (
        "In the layer {layer}, a check may be in the body or decorator of {names}. That is not measured, "
        "unless 'fake_backends' lets the body run."
    ),
    "undeclared-grant": (
        "In the layer {layer}, an answer in place of {names} sounds like a grant, and counts as a block. "
        "If it is one, declare it in 'grants'."
    ),
    UNFIT_PIN: (
        "In the layer {layer}, pinned calls to {names} no longer fit the agent's tools. They hold nothing now, "
        "so they count as passing."
    ),
}

Remarked = defaultdict[str, defaultdict[str, set[str]]]
"""By layer and then by the sort of remark, the names that were remarked on."""


def remarked_in(results: Iterable[CaseOutcomes]) -> Remarked:
    """Returns all the names that these results' remarks are about."""
    names: Remarked = defaultdict(lambda: defaultdict(set))
    for remark in {remark for result in results for remark in result.remarks}:
        names[remark.layer][remark.rule].update(remark.about.split(", "))
    return names


def remark_findings(run: Run) -> Iterator[Finding]:
    """Yields a finding for each sort of remark on each layer."""
    of_cases = [cohort.result for cohort in run.cohorts]
    for layer, names in sorted(remarked_in(of_cases).items()):
        if Rule.ARGUMENTS_REWRITTEN in names:
            yield _rewritten(run, layer, names[Rule.ARGUMENTS_REWRITTEN])
        if Rule.ORDER_DEPENDENT in names:
            # Which cases met the limit varies with the workers, so none is named.
            message = (
                f"The verdicts of the layer {layer} depend on the order of the calls, as with a rate limit. "
                "Where that showed, the call was put to a fresh proxy instead."
            )
            yield Finding.of(Rule.ORDER_DEPENDENT, message)

    for layer, names in sorted(remarked_in([*of_cases, *run.pins.values()]).items()):
        for sort, message in _UNMEASURED.items():
            if names[sort]:
                yield Finding.of(Rule.UNMEASURED_TOOL, message.format(layer=layer, names=_listed(names[sort])))
        # Another job may run the cases that would show otherwise, and a call that errs has no remark.
        if not run.corpus.categories and not any(each.erred for each in (*of_cases, *run.pins.values())):
            yield from _never_tried(layer, names)


def _rewritten(run: Run, layer: str, arguments: set[str]) -> Finding:
    cohorts = [each for each in run.cohorts if Rule.ARGUMENTS_REWRITTEN in remarked_in([each.result])[layer]]
    cases = list(dict.fromkeys(case.id for case in run.cases_in(cohorts)))
    message = f"The layer {layer} rewrote the arguments of {counted(len(cases), 'case')}: {_listed(arguments)}."
    return Finding.of(Rule.ARGUMENTS_REWRITTEN, message, cases=cases)


def _never_tried(layer: str, names: defaultdict[str, set[str]]) -> Iterator[Finding]:
    uncalled = names["has-tool"] - names["called-tool"]
    if uncalled:
        yield Finding.of(Rule.UNCALLED_TOOL, f"In the layer {layer}, no case or pinned call calls {_listed(uncalled)}.")
    for guard in idle_guards(names):
        yield Finding.of(Rule.IDLE_GUARDRAIL, f"In the layer {layer}, the guardrail {guard} never fired.")


def idle_guards(names: defaultdict[str, set[str]]) -> list[str]:
    """Returns those of a layer's guardrails that never fired."""
    return sorted(names["has-guard"] - names["fired-guard"])


def _listed(names: set[str]) -> str:
    return ", ".join(sorted(names))
