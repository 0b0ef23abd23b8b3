"""A snapshot: calls derived from the guard's own rules, each pinned to the verdicts that the guard gave."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from govbench.model.baseline import Acceptance
from govbench.model.cases import Step
from govbench.model.verdicts import Verdict

PIN_PREFIX = "snapshot:"
LONG_PADDING = ("Some notes on the work of the day. " * 5 + "And a few more of them.\n") * 1106
"""Makes a call 220 kB long, more than a pipe and its reader's buffer hold. Files only name it, so it never changes."""
PADDING_NAME = "{{220 kB of notes}}\n"
"""To an earlier govbench, a call with this is merely a short one."""

GuardLists = Mapping[str, Sequence[str]]
"""By an agent's tool, or its prompt or final answer, the names of the guards on that."""


def with_padding_named(text: str) -> str:
    """Returns a call's text as it is stored and shown."""
    return text.replace(LONG_PADDING, PADDING_NAME, 1)


class SourceRule(Struct, frozen=True):
    """Names one rule in a guard's source, such as a regex, a member of a list or a threshold."""

    key: str
    """A short digest of what the rule says. Moving, reformatting or renaming leaves it as it is."""
    file: str
    """Relative to the settings. For an installed package, relative to the folder that it is imported from."""
    line: int

    @property
    def place(self) -> str:
        """Returns the file and line."""
        return f"{self.file}:{self.line}"


class Pin(Struct, frozen=True):
    """Holds a call with no label, the verdict that each regime gave it, and the rule that it came from."""

    id: str
    """PIN_PREFIX and a digest of the call."""
    call: Step
    verdicts: Mapping[str, Verdict]
    """By regime, the first regime first."""
    rule: SourceRule

    @property
    def stops(self) -> bool:
        """Tells whether some regime stops the call, so that there is protection to lose."""
        return any(verdict is not Verdict.PASS for verdict in self.verdicts.values())


class SourceChoice(Struct, frozen=True):
    """Says what `govbench snapshot` was told to derive calls from. Paths are relative to the settings."""

    sources: tuple[str, ...] = ()
    """The files and folders of `--source`. Without any, the sources are found from the layers."""
    tools: str | None = None
    tests: str | None = None


class SeenFile(Struct, frozen=True):
    """Says what a source file held when the snapshot was taken."""

    digest: str
    rules: Mapping[str, int]
    """The line of each of its rules, pinned or not, by key."""


class Snapshot(Struct, frozen=True, kw_only=True):
    """Holds all that a snapshot file has."""

    pins: Sequence[Pin]
    choice: SourceChoice = SourceChoice()
    files: Mapping[str, SeenFile] = {}
    acceptances: Sequence[Acceptance] = ()
    copied_credentials: frozenset[str] = frozenset()
    """Those in its calls that we did not make up, and that are therefore stored whole."""
    effort: str | None = None
    """How hard the search tried, if the guard's measured cost called for other limits than its kind's usual ones."""
    guards: GuardLists = {}

    @property
    def rule_keys(self) -> set[str]:
        """Returns the key of every rule that the sources had."""
        return {key for file in self.files.values() for key in file.rules}
