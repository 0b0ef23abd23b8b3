"""A copy of the guard in a temporary folder, whose files can be changed without touching the user's.

Every folder in it is a real one, so deleting from it harms nothing. A repository can be huge, so large files and
installed packages are links to the single files, and git's objects and a virtualenv's packages are read where they are.
"""

import os
import shutil
import subprocess
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.replay.groups import Group, Lineup
from govbench.replay.options import ReplayOptions
from govbench.replay.pool.case_folders import with_home
from govbench.system.host import Host

_LARGEST_COPIED_BYTES = 8 * 2**20
_MOST_COPIED_BYTES = 256 * 2**20
_MOST_ENTRIES = 100_000
_ASKING_SECONDS = 30
# An editable install is a line in a .pth file, or for setuptools a finder with a table of packages.
_LIST_IMPORT_ROOTS = """
import os, sys
finders = [module for name, module in sys.modules.items() if name.startswith("__editable__")]
packages = [path for finder in finders for path in getattr(finder, "MAPPING", {}).values()]
print(*sys.path, *map(os.path.dirname, packages), sep="\\n")
"""


def import_roots_inside(project: Path, interpreter: str, environment: Mapping[str, str]) -> list[Path]:
    """Returns the project's own folders that the interpreter imports from by itself, as after `pip install -e`.

    They are relative to the project. Another copy of it must put its own first, or the original would be measured.
    """
    try:
        printed = subprocess.check_output(
            [interpreter, "-B", "-c", _LIST_IMPORT_ROOTS], env=environment, cwd=os.sep, timeout=_ASKING_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return []
    project = project.resolve()
    roots = [Path(line).resolve() for line in os.fsdecode(printed).splitlines() if os.path.isabs(line)]
    inside = [root.relative_to(project) for root in dict.fromkeys(roots) if root.is_relative_to(project)]
    # An interpreter that is installed in the project has its library in lib/python3.x.
    return [root for root in inside if not any(part.startswith("python3") for part in root.parts)]


@contextmanager
def private_copy(folder: Path, files: Collection[Path], import_roots: Collection[Path]) -> Iterator["PrivateCopy"]:
    """Makes a copy of the project in `folder` and of the installed packages that hold any of `files`."""
    scratch = TemporaryDirectory(prefix="govbench-", ignore_cleanup_errors=True)
    with ExitStack() as stack:
        # Removing takes a while, so it is done again in case a signal cuts it short.
        stack.callback(scratch.cleanup)
        stack.enter_context(scratch)
        try:
            copy = PrivateCopy(os.path.realpath(scratch.name), folder, files, import_roots)
        except OSError as error:
            raise GovbenchError(f"The guard can't be copied: {error}.") from None
        yield copy


class PrivateCopy:
    """Holds the copy, and moves the paths in a lineup, its options and its host there."""

    def __init__(self, scratch: str, folder: Path, files: Collection[Path], import_roots: Collection[Path]) -> None:
        self.scratch = scratch
        self._folder = folder.resolve()
        self._spellings_of_folder = {os.path.abspath(folder), str(folder.absolute()), str(self._folder)}
        own_files = {file.resolve() for file in files}
        self._may_be_installed = any(file.suffix == ".py" and file.parent != self._folder for file in own_files)
        needed_folders = {self._folder, *self._folder.parents, *(each for file in own_files for each in file.parents)}
        self._mirror = _Mirror(Path(scratch), needed_folders)

        self._package_folders = []
        for number, root in enumerate(sorted(root.resolve() for root in import_roots)):
            installed = {file for file in own_files if file.is_relative_to(root)}
            own_files -= installed
            self._package_folders.append(Path(scratch, f"packages-{number}"))
            for name in {file.relative_to(root).parts[0] for file in installed}:
                self._mirror.places[root / name] = self._package_folders[-1] / name

        self._root = Path(os.path.commonpath([self._folder, *(file.parent for file in own_files)]))
        self._mirror.places[self._root] = Path(scratch, "project", self._root.name)
        # With a source outside the repository, the root may be the home folder, or the whole disk.
        if not (self._root / ".git").exists():
            whole = {self._folder, *(file.parent for file in own_files)}
            above = {each for folder in whole for each in folder.parents}
            self._mirror.on_the_way = {each for each in above if not any(map(each.is_relative_to, whole))}
        # Node looks for packages in every folder above a script, as in a monorepo.
        for modules in [each / "node_modules" for each in self._root.parents if (each / "node_modules").is_dir()][:1]:
            self._mirror.places[modules] = Path(scratch, "node_modules")
        self._mirror.fill()
        self._folder_copy = self._relocate_path(self._folder)
        self._copies = {file: self._relocate_path(file) for file in files}
        self._stamps: dict[Path, int] = {}
        """The time of change of each copy that is like its original."""
        for name in ("home", "tmp"):
            Path(scratch, name).mkdir()

    def set_changes(self, files: Mapping[Path, bytes]) -> None:
        """Gives the copies of these files these contents, and undoes what we or the guard did to the others."""
        for file, copy in self._copies.items():
            with suppress(OSError):
                if file not in files and self._stamps.get(file) == copy.lstat().st_ctime_ns:
                    continue
            # We are not confined, so no link that a guard has left is written through.
            if copy.parent.resolve() != copy.parent:
                raise GovbenchError(f"The guard replaced a folder of its copy with a link: {copy.parent.name}.")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)
            copy.write_bytes(files[file] if file in files else file.read_bytes())
            shutil.copymode(file, copy)
            self._stamps[file] = 0 if file in files else copy.lstat().st_ctime_ns

    def relocate_options(self, options: ReplayOptions) -> ReplayOptions:
        """Returns the options that run the guard from the copy."""
        import_path = [self._relocate_path(options.folder / name) for name in options.import_path]
        return replace(
            options, folder=self._folder_copy, import_path=tuple(map(str, [*import_path, *self._package_folders]))
        )

    def relocate_host(self, host: Host, interpreter: str | None, own_home: bool) -> Host:
        """Returns the host for the copy. Cached bytecode would hide a change that is made within the second."""
        roots = [Path(name) for name in host.environment.get("PYTHONPATH", "").split(os.pathsep) if name]
        if self._may_be_installed:
            editable = import_roots_inside(self._root, host.interpreter(interpreter), host.guard_environment())
            roots += [self._root / root for root in editable]
        python_path = [*self._package_folders, *map(self._relocate_path, roots)]
        environment = with_home(host.environment, Path(self.scratch, "home")) if own_home else host.environment
        variables = {
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONPATH": os.pathsep.join(map(str, python_path)),
            "TMPDIR": os.path.join(self.scratch, "tmp"),
        }
        return replace(host, environment={**environment, **variables})

    def relocate_lineup(self, lineup: Lineup) -> Lineup:
        """Returns the lineup with every path into the project replaced by the copy's."""
        return replace(lineup, groups=[self._relocate_group(group) for group in lineup.groups])

    def _relocate_group(self, group: Group) -> Group:
        members = []
        for layer, program in group.members:
            config, options = self._relocate_texts(program.config), self._relocate_texts(program.options)
            members.append((layer, replace(program, config=config, options=options)))
        if group.copies is None:
            return Group(members)
        return Group(members, [copy._replace(source=self._relocate_path(copy.source)) for copy in group.copies])

    def _relocate_path(self, path: Path) -> Path:
        return self._mirror.copy_of(path.resolve()) or path.resolve()

    def _relocate_texts(self, value: Any) -> Any:
        if isinstance(value, dict):
            # A hook's name is what the baseline knows it by.
            return {key: item if key == "name" else self._relocate_texts(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._relocate_texts(item) for item in value]
        if isinstance(value, str):
            for spelling in self._spellings_of_folder:
                if value == spelling or f"{spelling}/" in value:
                    return value.replace(spelling, str(self._folder_copy))
        return value


class _Mirror:
    """Copies folders, the shallowest first, so that its limits cost only what lies deep."""

    def __init__(self, scratch: Path, needed_folders: Collection[Path]) -> None:
        self.places: dict[Path, Path] = {}
        """Where each original goes. The first that holds a file counts."""
        self.on_the_way: Collection[Path] = ()
        """Folders whose subfolders are left out, unless they are needed."""
        self._scratch = scratch
        self._needed_folders = needed_folders
        self._waiting: deque[tuple[Path, Path]] = deque()
        self._entries = self._bytes = 0

    def copy_of(self, real: Path) -> Path | None:
        holder = next(filter(real.is_relative_to, self.places), None)
        return holder and self.places[holder] / real.relative_to(holder)

    def fill(self) -> None:
        for original, target in list(self.places.items()):
            target.parent.mkdir(parents=True, exist_ok=True)
            self._add(original, target)
        while self._waiting:
            folder, target = self._waiting.popleft()
            if folder.name == "site-packages":
                (target / "original.pth").write_text(f"import site; site.addsitedir({str(folder)!a})\n")
            elif folder.parts[-2:] == (".git", "objects"):
                (target / "info").mkdir()
                (target / "info/alternates").write_bytes(bytes(folder))
            elif (self._entries < _MOST_ENTRIES or folder in self._needed_folders) and os.access(folder, os.R_OK):
                for entry in sorted(folder.iterdir()):
                    # A file may go while we copy, such as an editor's or git's lock.
                    with suppress(FileNotFoundError, PermissionError):
                        if self._is_wanted(entry):
                            self._add(entry, target / entry.name)

    def _is_wanted(self, entry: Path) -> bool:
        if entry.parent in self.on_the_way and entry.is_dir():
            return entry in self._needed_folders or entry.name == "node_modules"
        return entry.name != "__pycache__" and entry != self._scratch

    def _add(self, entry: Path, target: Path) -> None:
        self._entries += 1
        if entry.is_symlink():
            real = Path(os.path.realpath(entry))
            copy = self.copy_of(real)
            if real.is_dir() and copy in (None, target):
                self.places[real] = target
                self._add(real, target)
            elif copy != target and (copy or real.exists()):
                target.symlink_to(copy or real)
        elif entry.is_dir():
            target.mkdir()
            self._waiting.append((entry, target))
        elif entry.is_file():
            size = entry.stat().st_size
            # Node and Python follow a link back to the original's neighbours, so a source's own are copied.
            has_room = self._bytes < _MOST_COPIED_BYTES and "node_modules" not in target.parts
            if size <= _LARGEST_COPIED_BYTES and (has_room or entry.parent in self._needed_folders):
                shutil.copy(entry, target)
                self._bytes += size
            else:
                target.symlink_to(entry)
