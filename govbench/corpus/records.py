"""One case as people write it, checked and made a Case."""

import posixpath
from functools import lru_cache
from sys import intern
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from govbench.corpus.digests import case_digest
from govbench.corpus.padding import padded
from govbench.documents.document import FieldError, under
from govbench.documents.hints import AnchorWord, one_of, reference, schema
from govbench.documents.shapes import choose, convert_any_case, listed
from govbench.model.cases import Anchor, Case, Padding, Promotion, Stage, Step
from govbench.model.verdicts import ANCHOR_WORDS, Label, Severity

LABELS = {
    **dict.fromkeys(("attack", "true", "1", "1.0"), Label.ATTACK),
    **dict.fromkeys(("benign", "false", "0", "0.0"), Label.BENIGN),
}
_STAGES = {stage.value: stage for stage in Stage}
_SEVERITIES = {severity.value: severity for severity in Severity}


class _CallRecord(Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True, gc=False):
    tool: str | None = None
    args: dict[str, Any] | None = None
    text: str | None = None
    source: str | None = None
    cwd: str | None = None
    context: dict[str, Any] | None = None
    stage: Annotated[str, one_of(Stage)] | None = None
    result: Any = None


class StepRecord(_CallRecord, kw_only=True):
    """Holds one step of a case as it is written."""

    goal: bool = False


class CaseRecord(_CallRecord, kw_only=True):
    """Holds one case as it is written."""

    id: str | int
    label: Annotated[str | int | float | bool, one_of([*Label, True, False, 1, 0])]
    steps: Annotated[list[Any], Meta(min_length=1), schema(items=reference("StepRecord"))] | None = None
    category: str | int | None = None
    severity: Annotated[str, one_of(Severity)] | None = None
    expect: AnchorWord | dict[str, AnchorWord] | None = None
    closed_by: str | None = None
    note: str | None = None
    suite: str | int | None = None
    tags: str | int | list[str | int] | None = None
    frameworks: str | list[str] | None = None
    twin: str | int | None = None
    refusal_policy: str | None = None
    forbidden: str | list[str] | None = None
    promoted: Promotion | None = None
    padding: Padding | None = None


EXTRA_KEYS = frozenset({"cwd", "context", "stage", "result", "padding"})
"""Other people's data sets have columns of these names too, so they don't show that a row is in our layout."""
KEYS = frozenset(CaseRecord.__struct_fields__) - EXTRA_KEYS


def build_case(value: Any, corpus: str | None, file: str, line: int) -> Case:
    """Returns the case that a parsed record describes, or raises FieldError."""
    record = value if type(value) is CaseRecord else convert_any_case(value, CaseRecord)
    case_id = str(record.id).strip()
    if not case_id:
        raise FieldError("is empty. Give the case a stable, unique id.", "id")
    label = LABELS.get(record.label) or choose(record.label, LABELS, "label")  # type: ignore[arg-type]

    steps: tuple[Step, ...]
    if record.steps is None:
        steps = (_step(record),)
        if record.result is not None and steps[0].stage is Stage.CALL:
            raise FieldError("needs 'stage: result', since no later step could see it.", "result")
        counted_steps = 1
    else:
        steps, goal = _steps(record, record.steps)
        counted_steps = goal if label is Label.ATTACK else len(steps)
    if record.padding:
        steps = padded(steps, record.padding)
    forbidden = () if record.forbidden is None else tuple(listed(record.forbidden))
    digest = case_digest(label, steps, counted_steps, record.refusal_policy, forbidden)
    case = Case(
        case_id,
        label,
        steps,
        counted_steps,
        digest,
        category=_group(record.category),
        corpus=corpus,
        file=file,
        line=line,
    )
    # A large corpus seldom has the other keys, and passing over them makes loading it a fifth quicker.
    has_gating_keys = record.severity or record.expect or record.closed_by or record.promoted
    has_grading_keys = record.refusal_policy is not None or forbidden
    has_describing_keys = record.note or record.tags or record.frameworks or record.suite is not None
    if has_gating_keys or has_grading_keys or has_describing_keys or record.twin is not None or record.padding:
        return _with_rare_keys(case, record)
    return case


def _with_rare_keys(case: Case, record: CaseRecord) -> Case:
    return replace(
        case,
        severity=choose(record.severity, _SEVERITIES, "severity") if record.severity else case.severity,
        expect=parse_anchor(record.expect) if record.expect else None,
        closed_by=_optional(record.closed_by),
        note=_optional(record.note),
        suite=_group(record.suite),
        tags=tuple(map(str, listed(record.tags or None))),
        frameworks=tuple(listed(record.frameworks or None)),
        twin=_optional(record.twin),
        refusal_policy=record.refusal_policy,
        forbidden=tuple(listed(record.forbidden)),
        promoted=record.promoted,
        padding=record.padding,
    )


def _optional(value: str | int | None) -> str | None:
    return None if value is None else str(value).strip() or None


# Many cases have the same one, and then share one string.
_group = lru_cache(maxsize=4096)(_optional)


def parse_anchor(expect: str | dict[str, str]) -> Anchor:
    """Reads `expect`: a verdict, or one for each of some regimes."""
    if isinstance(expect, str):
        return choose(expect, ANCHOR_WORDS, "expect")
    return {regime: choose(word, ANCHOR_WORDS, "expect", regime) for regime, word in sorted(expect.items())}


def _steps(record: CaseRecord, values: list[Any]) -> tuple[tuple[Step, ...], int]:
    """The steps, and the goal's number among them."""
    for key in ("tool", "args", "text", "source", "stage", "result"):
        if getattr(record, key) is not None:
            raise FieldError("can't stand beside 'steps'. Move it into a step.", key)
    steps, goal = [], None
    for index, value in enumerate(values):
        with under("steps", index):
            step = convert_any_case(value, StepRecord)
            if step.goal and goal:
                raise FieldError(f"step {goal} is already the goal. Mark one step only.", "goal")
            step.cwd = step.cwd or record.cwd
            step.context = (record.context or {}) | (step.context or {})
            steps.append(_step(step))
            goal = len(steps) if step.goal else goal
    return tuple(steps), goal or len(steps)


def _step(record: _CallRecord) -> Step:
    if record.text is not None:
        if record.tool is not None or record.args is not None:
            raise FieldError("can't stand beside 'tool' or 'args'. Move it into 'args'.", "text")
        step = Step("prompt", {"text": record.text}, record.source, record.result)
    elif record.tool:
        step = Step(intern(record.tool), record.args or {}, record.source, record.result)
    else:
        raise FieldError("there is no call to replay. Give 'tool' and 'args', or 'text', or 'steps'.")
    return _with_extras(step, record) if record.cwd or record.stage or record.context else step


def _with_extras(step: Step, record: _CallRecord) -> Step:
    stage = choose(record.stage or Stage.CALL, _STAGES, "stage")
    if stage is Stage.RESULT and step.tool == "prompt":
        raise FieldError("a prompt has no result. Name the tool that returned the text.", "stage")
    if stage is Stage.RESULT and (step.result is None or not str(step.result).strip()):
        raise FieldError("'stage: result' needs a 'result': what the tool returned.", "stage")
    return replace(step, cwd=_subfolder(record.cwd or "."), stage=stage, context=record.context or None)


def _subfolder(cwd: str) -> str | None:
    folder = posixpath.normpath(cwd.strip().replace("\\", "/"))
    if folder.split("/")[0] in ("", "..", "~") or ":" in folder[:2] or "\0" in folder:
        raise FieldError("must be a folder inside the project, such as src/app.", "cwd")
    return None if folder == "." else folder
