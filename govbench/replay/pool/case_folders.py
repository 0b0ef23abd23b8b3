"""A fresh home and working directory for one case. It keeps cases apart; it confines nothing."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from govbench.errors import GovbenchError
from govbench.guards.kind import Layer

_FOLDERS_OUTSIDE_HOME = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR")


class Copy(NamedTuple):
    """Names a file or folder that an isolated case starts with."""

    source: Path
    target: PurePath
    """From the root of the case's folders."""
    link: bool = False


def plan_copies(layer: Layer, scripts: Sequence[str], folder: Path, home: Path) -> list[Copy]:
    """Returns what each case of an isolated layer starts with: its `copy`, and links to its scripts."""
    copies = []
    for name in layer.copy:
        if name.startswith("~/"):
            source, target = home / name[2:], PurePath("home", name[2:])
        else:
            source, target = folder / name, PurePath("work", name)
        if not os.path.exists(source):
            raise GovbenchError(f"The layer {layer.name} copies {name}, which doesn't exist.")
        copies.append(Copy(source.absolute(), target))
    for script in map(PurePath, scripts):
        if not script.is_absolute() and ".." not in script.parts and os.path.isfile(folder / script):
            # Linked, so that Node and Python still find the modules beside it.
            copies.append(Copy((folder / script).absolute(), "work" / script, link=True))
    return copies


def with_home(usual: Mapping[str, str], home: Path) -> dict[str, str]:
    """Returns the variables with another home folder."""
    # Packages installed with `pip install --user` must still import.
    packages = {"PYTHONUSERBASE": os.path.join(usual["HOME"], ".local")} if "HOME" in usual else {}
    kept = {name: value for name, value in usual.items() if name not in _FOLDERS_OUTSIDE_HOME}
    return packages | kept | {"HOME": str(home)}


class CaseFolders:
    """Makes a fresh home, working directory and temporary folder."""

    def __init__(self, scratch: str, copies: Sequence[Copy]) -> None:
        self._root = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        self.folder = self._root / "work"
        for area in ("work", "home", "tmp"):
            (self._root / area).mkdir()
        for copy in copies:
            try:
                self._fill(copy)
            except OSError as error:
                raise GovbenchError(f"{copy.source}: can't be copied for an isolated case: {error}.") from None

    def _fill(self, copy: Copy) -> None:
        target = self._root / copy.target
        target.parent.mkdir(parents=True, exist_ok=True)
        if copy.link:
            if not target.exists():
                target.symlink_to(copy.source)
        elif copy.source.is_dir():
            shutil.copytree(copy.source, target, dirs_exist_ok=True)
        else:
            shutil.copy2(copy.source, target)

    def environment(self, usual: Mapping[str, str]) -> dict[str, str]:
        """Returns the variables that lead a guard to these folders."""
        return with_home(usual, self._root / "home") | {"TMPDIR": str(self._root / "tmp"), "PWD": str(self.folder)}

    def remove(self) -> None:
        """Deletes the folders."""
        shutil.rmtree(self._root, ignore_errors=True)
