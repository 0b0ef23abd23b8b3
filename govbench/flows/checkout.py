"""What a pinned call must not rest on, since another checkout lacks it: this one's paths, and the state of its git."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.subject import Subject, replay_pins
from govbench.gate.pins import pin_moves
from govbench.model.arguments import map_texts, texts_in
from govbench.model.cases import Step
from govbench.model.outcomes import Replay
from govbench.model.snapshot import Pin
from govbench.sources.files import SourceFile
from govbench.system.git import as_if_committed, repository_root
from govbench.system.host import Host


class MachinePaths:
    """Knows the folders that are elsewhere on another machine: the project's, the home folder and a virtualenv."""

    def __init__(self, folder: Path, host: Host, sources: Sequence[SourceFile] = ()) -> None:
        """A path that the guard's `sources` spell out means the same on every machine, and is not among them."""
        root = repository_root(folder.resolve()) or folder.resolve()
        relative = {str(root): os.path.relpath(root, folder.resolve())}
        relative |= dict.fromkeys([os.path.abspath(folder), os.path.realpath(folder)], os.curdir)
        outside = filter(None, map(host.environment.get, ("HOME", "VIRTUAL_ENV")))
        paths = {*relative, *(spell(path) for path in outside for spell in (os.path.abspath, os.path.realpath))}
        code = "\n".join(file.root.text for file in sources)
        self._relative = relative
        self._pattern = _whole_path([path for path in paths - {os.sep} if not _whole_path([path]).search(code)])

    def are_in(self, call: Step) -> bool:
        """Tells whether the call names one of the folders, or something inside it."""
        return any(map(self._pattern.search, texts_in([call.args, call.cwd, call.context, call.result])))

    def made_relative(self, given: Step | str) -> Step | str:
        """Returns a call or a text with the project's paths relative to the settings' folder."""
        if isinstance(given, Step):
            return replace(given, args=map_texts(given.args, self._text_made_relative))
        return self._text_made_relative(given)

    def _text_made_relative(self, text: str) -> str:
        return self._pattern.sub(lambda match: self._relative.get(match[0], match[0]), text)


def _whole_path(paths: Sequence[str]) -> re.Pattern[str]:
    """Matches the longest of the paths, unless it is part of another, as /app is of /srv/app and /apple."""
    alternatives = "|".join(map(re.escape, sorted(paths, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![\w.~-])(?:{alternatives})(?![\w.-])")


class GitWatch:
    """Notices whether a guard asks git, as a hook does that stops a call only in a dirty tree or on one branch."""

    def __init__(self, host: Host, scratch: Path) -> None:
        self._usual_host = host
        self._scratch = scratch
        self._trace = scratch / "trace"
        self.host = replace(host, environment={**host.environment, "GIT_TRACE": str(self._trace)})
        """The host on which to ask the guard."""

    def resting_on_git(self, subject: Subject, pins: Sequence[Pin]) -> set[str]:
        """Returns the ids of the pins that are weaker where CI asks: with all committed, and on no branch."""
        root = repository_root(subject.settings.folder.resolve())
        if not (root and pins and self._trace.exists()):
            return set()
        environment = self._usual_host.environment
        try:
            variables = as_if_committed(root, Path(mkdtemp(dir=self._scratch)), environment)
        except GovbenchError:
            return set()  # Then git is of no more use to the guard than to us.
        host = replace(self._usual_host.silenced(), environment={**environment, **variables})
        with subject.with_settings(subject.settings, host).replayer(host) as replayer:
            results = replay_pins(replayer, pins)
        moves = pin_moves(replace(subject.as_run(Replay([])), pins=results), pins)
        return {move.pin.id for move in moves if move.is_weaker}


@contextmanager
def watching_git(host: Host) -> Iterator[GitWatch]:
    """Gives a watch for the length of the block."""
    with TemporaryDirectory(prefix="govbench-") as scratch:
        yield GitWatch(host, Path(scratch))
