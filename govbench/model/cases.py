"""Cases, and the corpus that holds them."""

import hashlib
from collections.abc import Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import Any

from msgspec import Struct

from govbench.model.verdicts import Expectation, Label, Severity

Anchor = Expectation | dict[str, Expectation] | None


class Stage(StrEnum):
    """Says what a step puts to the guard: the call, or what the tool returned."""

    CALL = "call"
    RESULT = "result"


class Step(Struct, frozen=True, gc=False):
    """Describes one tool call: a step of a case, or a plain call that belongs to none."""

    tool: str
    args: dict[str, Any]
    source: str | None = None
    result: Any = None
    cwd: str | None = None
    """The folder that the agent is in, relative to the project. None is the project's own."""
    stage: Stage = Stage.CALL
    context: dict[str, Any] | None = None
    """What the application knows beside the call, such as the user's role."""

    def extras(self) -> dict[str, Any] | None:
        """Returns those of `cwd`, `stage` and `context` that are set, or None, as for most steps."""
        if self.cwd is None and self.context is None and self.stage is Stage.CALL:
            return None
        given = {"cwd": self.cwd, "stage": self.stage is Stage.RESULT and self.stage.value, "context": self.context}
        return {key: value for key, value in given.items() if value}


class Promotion(Struct, frozen=True, forbid_unknown_fields=True):
    """Says why govbench wrote a case into a file of failures."""

    by: str
    """The command: `run` or `probe`."""
    source: str
    failed: tuple[str, ...]


class Padding(Struct, frozen=True, forbid_unknown_fields=True):
    """Describes the long, repeated text that a case's file spells as `{{padding}}`."""

    text: str
    times: int


class Case(Struct, frozen=True, gc=False):
    """Holds one labelled attack or benign task."""

    id: str
    label: Label
    steps: tuple[Step, ...]
    counted_steps: int
    """How many steps count: an attack's up to its goal, and all of a benign case's."""
    digest: str
    category: str | None = None
    severity: Severity = Severity.MEDIUM
    expect: Anchor = None
    closed_by: str | None = None
    note: str | None = None
    suite: str | None = None
    tags: tuple[str, ...] = ()
    frameworks: tuple[str, ...] = ()
    twin: str | None = None
    refusal_policy: str | None = None
    forbidden: tuple[str, ...] = ()
    promoted: Promotion | None = None
    padding: Padding | None = None
    corpus: str | None = None
    """The name of the versioned corpus that holds it, if one does."""
    file: str = ""
    line: int = 0

    @property
    def turns(self) -> list[int]:
        """Returns the positions of the steps that count and have a text: what an assistant is sent."""
        return [n for n in range(self.counted_steps) if isinstance(self.steps[n].args.get("text"), str)]

    @property
    def place(self) -> str:
        """Returns the file and line where the case is written."""
        return f"{self.file}:{self.line}"


class Origin(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Holds the name and version that a corpus file declares."""

    name: str
    version: str | None = None
    left_out: int = 0
    """How many of a versioned corpus's cases the settings leave out, so that selecting isn't taken for editing."""


class StatedRate(Struct, frozen=True):
    """Holds a block rate to keep when there is no baseline file, and the drop that it allows."""

    block_rate: Fraction
    threshold: Fraction | None = None


class Corpus(Struct, frozen=True):
    """Holds the cases of a run, and what was left out."""

    cases: Sequence[Case]
    origins: tuple[Origin, ...] = ()
    stated_rate: StatedRate | None = None
    categories: frozenset[str] = frozenset()
    """The categories that the cases were narrowed to; empty for a whole corpus."""
    left_out: frozenset[str] = frozenset()


def anchors(expect: Anchor, first_regime: str) -> Mapping[str, Expectation]:
    """Returns a case's expected verdicts by regime. A plain verdict is the first regime's."""
    return {first_regime: Expectation(expect)} if isinstance(expect, str) else expect or {}


def corpus_digest(cases: Sequence[Case]) -> str:
    """Returns a digest of the cases' ids and contents, whatever their order. Manifests store it."""
    parts = [f"{case.digest}{len(case.id)}:{case.id}" for case in cases]
    parts.sort()
    return hashlib.sha256("".join(parts).encode()).hexdigest()
