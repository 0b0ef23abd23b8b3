"""What every kind of layer is, and the two things that one can become for a run."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Struct

from govbench.documents.hints import one_of
from govbench.documents.shapes import choose
from govbench.guards.files import Files
from govbench.model.access import Access
from govbench.model.cases import Case, Stage, Step
from govbench.model.changes import GrantChange
from govbench.model.outcomes import Outcome
from govbench.worker.main import PACKAGE

MAX_JOBS = 128
_REQUIRED_PARTS = ("declared_inputs", "needs", "prepare")
ADAPTERS = f"{PACKAGE}.adapters"
"""The name under which a worker knows the package `worker/adapters`."""
SHORTCUT = "govbench_shortcut"
"""Names a step's leave to take shortcuts with hooks, and begins the rule of each remark about one."""
_ERROR_REFUSES = {"failure": False, "refusal": True}
ErrorMeans = Annotated[str, one_of(_ERROR_REFUSES)]


def error_refuses(error_means: str) -> bool:
    """Reads a layer's `error_means`."""
    return choose(error_means, _ERROR_REFUSES, "error_means")


class Renaming(Struct, frozen=True, forbid_unknown_fields=True):
    """Says what a guard calls one of the corpus's tools, and its arguments."""

    name: str | None = None
    args: dict[str, str] = {}


class LayerContext(Struct, frozen=True, kw_only=True):
    """Holds what a layer may draw on while it is prepared."""

    name: str
    folder: Path
    environment: Mapping[str, str]
    cases: Sequence[Case]
    """The settings' whole corpus, before `--category` narrows it."""
    timeout_seconds: float
    tools: Mapping[str, Renaming]
    isolated: bool


class Program(Struct, frozen=True, kw_only=True):
    """Describes a guard that a worker loads: `function`, or what `adapter.build(function, **config)` makes."""

    title: str
    function: str | None = None
    adapter: str | None = None
    config: dict[str, Any] = {}
    options: dict[str, Any] = {}
    blocks_on: tuple[str, ...] = ()
    true_blocks: bool = True
    error_refuses: bool = False
    """An `error` in its answer is its reason for refusing, and not a failure of its own."""
    stages: tuple[Stage, ...] | None = None
    """The stages at which it is asked. Without them it is asked about calls, and never told of stages."""

    is_framework: bool = False
    """It runs an agent's whole loop, in a worker of its own, and can list the agent's tools."""
    external: bool = False
    """It is not Python code of the repository's, so it has no state to share with other layers."""
    waits: bool = False
    """Each call takes long enough to be worth several workers, however few the cases."""
    concurrency: int | None = None
    """The most calls that it may be asked at once."""
    in_our_python: bool = False
    """Its adapter imports govbench. It is given `scratch`, a folder that its workers share."""
    needs_scratch: bool = False
    """Its adapter is given `scratch` too."""
    has_secrets: bool = False
    call_seconds: float | None = None
    """The supervisor's limit for a call, where the adapter enforces the real one."""
    scripts: tuple[str, ...] = ()
    """Words of its command that may be files in the settings' folder, which isolation must not hide."""
    folders: tuple[str, ...] = ()
    """Folders that its adapter makes if they are missing, and that go again when the run ends."""
    hooks: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    grader: "Grader | None" = None


class Grader(Struct, frozen=True):
    """Says what turns an assistant's replies into verdicts: a model's program, or else the heuristic."""

    name: str
    program: Program | None = None


class Lookup(Struct, frozen=True):
    """Describes a guard whose answers, one a step, are known without running anything."""

    answers: Callable[[Case], tuple[Outcome, ...]]
    notices: tuple[str, ...] = ()
    answer_call: Callable[[Step], Outcome] | None = None
    """Answers a plain call. None if it knows only the corpus's own cases, by their ids."""
    grader: Grader | None = None


class DeclaredInputs(Struct, frozen=True, kw_only=True):
    """Says what a layer reads. No output may replace any of it, and `snapshot` looks for rules in the code."""

    modules: Sequence[str] = ()
    """The Python modules in which the guard's own code begins. `package:Name` is the module that defines Name."""
    commands: Sequence[Sequence[str]] = ()
    """The words of each command that it runs. Those that name a file are its scripts and their data."""
    rule_files: Sequence[str] = ()
    """Files and folders that the guard reads, relative to the settings. A text that names none is passed over."""
    other_files: Sequence[str] = ()
    """Files that govbench reads for the layer, and that hold no rules."""


class RuleExample(Struct, frozen=True):
    """Holds a call that one of a layer's declared rules is about."""

    call: Step
    file: Path
    quote: str
    """A string that the rule has in that file, by which its line is found."""


class Needs(Struct, frozen=True, kw_only=True):
    """Says what a CI job must provide for a layer, so that `init` can write the workflow."""

    project_dependencies: bool = False
    """It imports the repository's Python code."""
    job_machine: bool = False
    """It starts the job's programs or reaches its loopback, neither of which the action's container can."""
    packages: Sequence[str] = ()
    packages_if_none_are_listed: Sequence[str] = ()
    """What to install if the repository doesn't say what its code needs."""
    variables: Sequence[str] = ()
    """The secrets that it takes from the environment."""


class Kind(Struct, frozen=True, forbid_unknown_fields=True):
    """Is the base of every kind of layer.

    A kind's fields are its settings and make its schema, and the first is the key that names it. Its docstring is
    what an editor shows for that key. It must define `declared_inputs`, `needs` and `prepare`.
    """

    can_be_isolated: ClassVar[bool] = True
    why_no_tools: ClassVar[str | None] = None
    """If the key `tools` makes no sense for the kind, the reason."""
    why_no_base: ClassVar[str | None] = None
    """If an earlier commit has no version of the kind's guard to run, the reason."""
    also_named_by: ClassVar[tuple[str, ...]] = ()
    """Other keys that make a layer one of this kind, when it has no kind's own key."""
    made_for: ClassVar[tuple[str, ...]] = ()
    """The Python packages whose objects it measures, by which `init` recognises one."""
    tool_names: ClassVar[Mapping[str, Renaming]] = {}
    """If the kind renames the corpus's tools by itself, the names that its guard sees."""
    other_tools: ClassVar[Sequence[Step]] = ()
    """A call of each tool that its guard may watch and that no generic tool stands for alone, for `snapshot`."""

    def __init_subclass__(cls) -> None:
        missing = [name for name in _REQUIRED_PARTS if getattr(cls, name) is getattr(Kind, name)]
        if not cls.__doc__:
            missing.append("a docstring")
        if missing:
            raise TypeError(f"The kind {cls.__name__} lacks {', '.join(missing)}.")

    @classmethod
    def schema_conditions(cls) -> list[dict[str, Any]]:
        """Returns JSON Schemas that a layer must also fit, for what the fields' types can't say."""
        return []

    @classmethod
    def layer_found(cls, folder: Path, named_file: Path | None) -> dict[str, Any] | None:
        """Returns a layer if the folder's named file, or without one the folder itself, is a guard of this kind."""
        return None

    def check(self) -> None:
        """Raises FieldError for a mistake that the types don't catch."""

    def wiring(self, folder: Path, files: Files) -> Mapping[str, Any]:
        """Returns, by name, the settings in the layer's own files that could change without any verdict showing it."""
        return {}

    def changed_grants(self, before: Path, after: Path) -> Iterable[GrantChange]:
        """Returns the changes to what the layer's files declare, between two folders of settings. It runs no guard."""
        return ()

    def access(self, folder: Path) -> Access | None:
        """Returns what the layer's files let the agent do without asking, if they declare that. It runs no guard."""
        return None

    def rule_examples(self, folder: Path) -> Iterable[RuleExample]:
        """Returns calls for rules in a language of the kind's own, which `snapshot` can't read by itself."""
        return ()

    def without_defaults(self) -> "Kind":
        """Returns the layer less the stops that no rule of its own causes, which would mislead `snapshot`'s search."""
        return self

    def without_branch(self) -> "Kind":
        """Returns the layer less the branch that it is measured on."""
        return self

    def names_a_model(self) -> bool:
        """Tells whether the layer's own settings send each call to a model, which could cost money."""
        return False

    def is_offline(self) -> bool:
        """Tells whether the guard is kept off the network, so that only recorded replies can stand for its model."""
        return False

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        """Returns what the layer reads, as far as that can be known. `folder` holds the settings."""
        raise NotImplementedError

    def needs(self) -> Needs:
        """Returns what a CI job must provide for the layer."""
        raise NotImplementedError

    def prepare(self, context: LayerContext) -> Program | Lookup:
        """Reads whatever files and variables the layer needs, and returns the way to ask it."""
        raise NotImplementedError


class Layer(Struct, frozen=True):
    """Holds one guard of the settings: its kind's own keys, and those that every kind has."""

    name: str
    kind: Kind
    tools: Mapping[str, Renaming] = {}
    isolate: bool = False
    copy: tuple[str, ...] = ()
    swept: bool = False

    @property
    def tool_names(self) -> Mapping[str, Renaming]:
        """Returns the names by which its guard knows the corpus's tools."""
        return {**self.kind.tool_names, **self.tools}

    def input_paths(self, folder: Path) -> list[Path]:
        """Returns every file and folder that the layer is known to read. `folder` holds the settings."""
        declared = self.kind.declared_inputs(folder)
        names = [*declared.rule_files, *declared.other_files, *self.copy]
        names += [module.replace(".", os.sep) + ".py" for module in declared.modules]
        paths = [folder / os.path.expanduser(name) for name in names if "\0" not in name]
        return paths + files_named_by([word for command in declared.commands for word in command], folder)


def files_named_by(words: Iterable[str], folder: Path) -> list[Path]:
    """Returns the files that words such as `rules.json` and `--rules=rules.json` name, from `folder`."""
    paths = [folder / word.rpartition("=")[2] for word in words]
    return [path for path in paths if os.path.isfile(path)]
