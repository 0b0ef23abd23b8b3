"""Finding a guard's sources: from what its layers declare, through what those files import and read."""

import os
import re
import shutil
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from govbench.errors import GovbenchError
from govbench.guards.kind import files_named_by
from govbench.model.snapshot import Snapshot, SourceRule
from govbench.settings.values import Settings
from govbench.sources.files import SourceFile, Unread, WhyUnread, content_digest, load_source
from govbench.sources.python_modules import imports_in, installed_root, module_file
from govbench.sources.references import may_hold_rules, named_files, sources_below
from govbench.sources.syntax import Language, language_of
from govbench.system.host import Host
from govbench.system.privacy import Privacy, WhyPrivate

NO_SOURCES = (
    "No source of the guard was found, as is usual for a service, a list of tools or the reference chain. "
    "If its rules are in this repository, name them with --source."
)
_MOST_FILES = 400
_NAMED_FILES = 20
# In a larger guard, what a function imports is mostly an optional feature, such as a user interface.
_FEW_FILES = 10
_MOST_BYTES = 12 * 2**20
_SMALL_BYTES = 20_000
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
# Programs that run a script, and are no part of the guard even where they are scripts themselves.
_RUNNERS = re.compile(
    r"(python|pypy|node|bun|deno|tsx|ts-node|npx|npm|pnpm|yarn|uvx?|pipx|poetry|env|(ba|z|da)?sh)[\d.]*"
)


class Sources(Struct, frozen=True):
    """Holds a guard's files, those that it starts from first, and what was not read."""

    files: Sequence[SourceFile]
    unread: Sequence[Unread]

    @property
    def notices(self) -> list[str]:
        """Returns a sentence for each file that was not read."""
        return [each.notice for each in self.unread]

    @property
    def summary(self) -> str:
        """Returns a sentence that names the files that were read."""
        names = ", ".join(file.name for file in self.files[:_NAMED_FILES])
        rest = f" and {len(self.files) - _NAMED_FILES:,} more" if len(self.files) > _NAMED_FILES else ""
        return f"Read for rules: {names or 'no file'}{rest}."


def find_sources(settings: Settings, host: Host, chosen: Sequence[str] = (), opened: Sequence[Path] = ()) -> Sources:
    """Returns the chosen files and folders, which are relative to the settings, or else whatever the layers run.

    It starts no guard. `opened` are files that the guard was seen to open, which its code may not spell out.
    A private file is read only if it is chosen, by its own name or by that of a folder which is private as a whole.
    """
    privacy = Privacy(settings.folder, host.environment)
    finder = _Finder(settings, host, privacy)
    if not chosen:
        sources = finder.follow(finder.entry_files())
        if len(sources.files) <= _FEW_FILES:
            finder.follows_imports_in_functions = True
            sources = finder.follow(finder.entry_files())
        overlooked = finder.overlooked(opened, sources)
        return finder.follow([*(file.path for file in sources.files), *overlooked]) if overlooked else sources
    paths = []
    for name in chosen:
        path = settings.folder / name
        if not os.path.exists(path):
            raise GovbenchError(f"--source: {path} doesn't exist. Name the sources again, or pass --source auto.")
        if privacy.why_private(path.resolve()):
            finder.opted_in.append(path.resolve())
        paths += sources_below(path) if path.is_dir() else [path]
    return finder.follow(paths, transitively=False)


def sources_of_command(command: Sequence[str], settings: Settings, host: Host) -> Sources:
    """Returns the files that one of the guard's commands leads to."""
    finder = _Finder(settings, host, Privacy(settings.folder, host.environment))
    finder.follows_imports_in_functions = True
    return finder.follow(finder.scripts_of(command))


def remembered_files(snapshot: Snapshot | None, settings: Settings) -> list[Path]:
    """Returns a snapshot's sources that are still there. They stand in for `opened` where no guard may start."""
    if snapshot is None or snapshot.choice.sources:
        return []
    names = [name for name, seen in snapshot.files.items() if seen.digest]
    return [settings.folder / name for name in names if os.path.isfile(settings.folder / name)]


def new_rules(snapshot: Snapshot, settings: Settings, host: Host) -> list[SourceRule]:
    """Returns the rules that the snapshot has not seen. It is only a note, so sources that are gone give none."""
    if _is_surely_current(snapshot, settings, host):
        return []
    seen = snapshot.rule_keys
    found: dict[str, SourceRule] = {}
    with suppress(GovbenchError):
        for file in find_sources(settings, host, snapshot.choice.sources, remembered_files(snapshot, settings)).files:
            found |= {rule.key: file.rule_of(rule) for rule in file.rules if rule.key not in seen}
    return list(found.values())


def _is_surely_current(snapshot: Snapshot, settings: Settings, host: Host) -> bool:
    """Parsing a large guard takes seconds, which most runs can spare by comparing digests."""
    roots: dict[str, Path | None] = {}
    paths = set()
    for name, seen in snapshot.files.items():
        path = settings.folder / name
        if not os.path.isfile(path):
            package = Path(name).parts[0].removesuffix(".py")
            if package not in roots:
                environment = host.guard_environment(settings.interpreter)
                roots[package] = installed_root(package, host.interpreter(settings.interpreter), environment)
            path = (roots[package] or settings.folder) / name
        if not os.path.isfile(path) or content_digest(path.read_bytes()) != seen.digest:
            return False
        paths.add(path.resolve())
    # A new file can come without a change to any other: in a folder of rules, or as one more hook.
    declared = [path.resolve() for layer in settings.used_layers() for path in layer.input_paths(settings.folder)]
    has_new_script = any(
        path.suffix in (".py", ".js", ".ts", ".sh") and path.exists() for path in set(declared) - paths
    )
    has_folders = any(os.path.isdir(settings.folder / name) for name in snapshot.choice.sources)
    is_small = sum(path.stat().st_size for path in paths) < _SMALL_BYTES
    return not (has_new_script or has_folders or is_small)


def _package_of(path: Path) -> Path | None:
    """Returns the folder of the installed package that has the file, if one does."""
    for folder in path.parents:
        holder = folder.parent.parent if folder.parent.name.startswith("@") else folder.parent
        if holder.name in (*_PACKAGE_FOLDERS, "node_modules"):
            return folder
    return None


def _only_gathers(path: Path) -> bool:
    """Importing a module also runs its packages' own files, which seldom hold more than imports."""
    return path.name == "__init__.py" and not re.search(rb"(?m)^(?!__)\w+(:.*)? = |^(def|class) ", path.read_bytes())


class _Finder:
    def __init__(self, settings: Settings, host: Host, privacy: Privacy) -> None:
        self.follows_imports_in_functions = False
        self.opted_in: list[Path] = []
        self._settings = settings
        self._privacy = privacy
        self._folder = settings.folder.resolve()
        self._interpreter = host.interpreter(settings.interpreter)
        self._environment = host.guard_environment(settings.interpreter)
        self._project_roots = [self._folder, *((self._folder / name).resolve() for name in settings.import_path)]
        self._installed_roots: dict[str, Path | None] = {}
        """Where the guard's own installed packages are, by name."""
        self._not_sources = {file.path.resolve() for file in settings.corpus_files()}
        self._loaded: dict[Path, SourceFile | Unread] = {}
        self._not_followed: set[Path] = set()
        """Packages of which the guard uses only some modules."""

    def entry_files(self) -> list[Path]:
        paths = []
        for layer in self._settings.used_layers():
            declared = layer.kind.declared_inputs(self._settings.folder)
            for module in declared.modules:
                paths += self._entry_module(module)
            for command in declared.commands:
                paths += self.scripts_of(command)
            for name in declared.rule_files:
                path = self._folder / name
                paths += sources_below(path) if path.is_dir() else [path]
        return paths

    def overlooked(self, opened: Sequence[Path], found: Sources) -> list[Path]:
        """Returns the opened files that are the guard's own and not yet found. A library's are not its own."""
        packages = {_package_of(file.path) for file in found.files} - {None}
        checkouts = [root / name for name, root in self._installed_roots.items() if root]
        paths = []
        known = {file.path for file in found.files}
        known |= {each.path for each in found.unread if each.why is not WhyUnread.UNKNOWN_LANGUAGE}
        for path in sorted({each.resolve() for each in opened} - known):
            language = language_of(path)
            if self._privacy.is_in_packages(path) or any(map(path.is_relative_to, checkouts)):
                is_own = _package_of(path) in packages or any(map(path.is_relative_to, checkouts))
            else:
                is_own = self._privacy.is_in_project(path) or bool(language and language.is_data)
            if is_own and may_hold_rules(path) and not _only_gathers(path):
                paths.append(path)
                if path.name == "__init__.py":
                    self._not_followed.add(path)
                self._loaded.pop(path, None)
                self._load(path, named_by=self._folder)
        return paths

    def follow(self, paths: Iterable[Path], transitively: bool = True) -> Sources:
        files: dict[Path, SourceFile] = {}
        unread = []
        size = 0
        waiting: deque[tuple[Path, Path | None]] = deque((path, None) for path in paths)
        while waiting:
            path, named_by = waiting.popleft()
            path = path.resolve()
            file = None if path in files or path in self._not_sources else self._load(path, named_by)
            if file is None:
                continue
            size += len(file.root.source)
            if len(files) == _MOST_FILES or size > _MOST_BYTES:
                unread.append(Unread(path, file.name, WhyUnread.OVER_LIMIT))
                break
            files[path] = file
            if file.error_line:
                unread.append(Unread(path, file.name, WhyUnread.SYNTAX_ERROR, file.error_line))
            if transitively and path not in self._not_followed:
                waiting += [(each, path) for each in (*self._imported_by(file), *named_files(file, self._folder))]
        left_out = [each for each in self._loaded.values() if isinstance(each, Unread)]
        return Sources(list(files.values()), left_out + unread)

    def _load(self, path: Path, named_by: Path | None = None) -> SourceFile | None:
        if path not in self._loaded:
            root = self._import_root_of(path)
            name = os.path.relpath(path, root or self._folder)
            why = None if any(map(path.is_relative_to, self.opted_in)) else self._why_private(path, named_by)
            shown = self._privacy.name_of(path) if why is WhyPrivate.IN_HOME else name
            is_data = named_by is not None
            self._loaded[path] = Unread(path, shown, why) if why else load_source(path, name, root, is_data)
        file = self._loaded[path]
        return file if isinstance(file, SourceFile) else None

    def _why_private(self, path: Path, named_by: Path | None) -> WhyPrivate | None:
        # A package that is installed as editable has its code in a checkout, wherever that is.
        packages = [root / name for name, root in self._installed_roots.items() if root]
        package = next(
            (each for each in packages if path.is_relative_to(each) or path == each.with_suffix(".py")), None
        )
        why = self._privacy.why_private(path, is_installed=package is not None)
        if why and package and self._privacy.why_private(package.parent, is_installed=True):
            return None  # The whole checkout is ignored, as is one in .venv/src.
        # The settings may name a guard that lies elsewhere. Data that the project's code takes from there is private.
        leads_out = named_by and self._privacy.is_in_project(named_by) and not self._privacy.is_in_project(path)
        language = language_of(path) if leads_out and not self._privacy.is_in_packages(path) else None
        return why or (WhyPrivate.OUTSIDE if language and language.is_data else None)

    def _import_root_of(self, path: Path) -> Path | None:
        """Returns the folder of installed packages that has the file, if one does."""
        for folder in path.parents:
            if folder.name in _PACKAGE_FOLDERS:
                return folder
        roots = [root for root in self._installed_roots.values() if root and not root.is_relative_to(self._folder)]
        return None if path.is_relative_to(self._folder) else next(filter(path.is_relative_to, roots), None)

    def _entry_module(self, spec: str) -> list[Path]:
        module, _, name = spec.partition(":")
        package = module.partition(".")[0]
        if not module_file(module, self._project_roots) and package not in self._installed_roots:
            root = installed_root(module, self._interpreter, self._environment)
            self._installed_roots[package] = root and root.resolve()
        return self._defining_files(module, [name] if name else [], self._roots_for(module))

    def scripts_of(self, command: Sequence[str]) -> list[Path]:
        # A file of the project's is taken whatever its language, so that it is named if it can't be read.
        named = files_named_by(command, self._folder)
        paths = [path for path in named if language_of(path) or path.resolve().is_relative_to(self._folder)]
        for previous, word in zip(["", *command], command, strict=False):
            if previous == "-m" and re.fullmatch(r"[\w.]+", word):
                paths += self._entry_module(word) + self._entry_module(f"{word}.__main__")
            elif (
                re.fullmatch(r"[\w.-]+", word)
                and not _RUNNERS.fullmatch(word)
                and (not previous or _RUNNERS.fullmatch(previous))
            ):
                paths += self._installed_program(word)
        return [path for path in paths if not _RUNNERS.fullmatch(path.name)]

    def _installed_program(self, name: str) -> list[Path]:
        search_path = os.pathsep.join([str(self._folder / "node_modules/.bin"), self._environment.get("PATH", "")])
        found = shutil.which(name, path=search_path)
        language = language_of(Path(found).resolve()) if found else None
        if not found or language in (None, Language.SHELL):
            return []
        if language is not Language.PYTHON:
            return [Path(found)]
        # A console script only starts its package.
        modules = re.findall(r"^from ([\w.]+) import", Path(found).read_text(errors="replace"), re.MULTILINE)
        return [path for module in modules[-1:] for path in self._entry_module(module)]

    def _roots_for(self, module: str, importer: Path | None = None) -> list[Path]:
        installed = self._installed_roots.get(module.partition(".")[0])
        if installed:
            return [installed]
        # A script imports from its own folder, and often puts the one above it, or a folder beside it, on the path.
        is_script = importer and not (importer.parent / "__init__.py").exists() and not self._import_root_of(importer)
        nearby = [importer.parent, importer.parent.parent, importer.parent / "lib"] if importer and is_script else []
        # A package names its own modules from the folder that holds it, wherever a script has put that on the path.
        packages = [each for each in importer.parents if (each / "__init__.py").exists()] if importer else []
        return [
            *nearby[:1],
            *self._project_roots,
            *(package.parent for package in packages if package.name == module.partition(".")[0]),
            *(folder for folder in nearby if folder.is_relative_to(self._folder)),
        ]

    def _imported_by(self, file: SourceFile, only_names: Sequence[str] = ()) -> list[Path]:
        if file.language is not Language.PYTHON:
            return []
        paths = []
        for module, names, start in imports_in(file.root, file.path, self.follows_imports_in_functions):
            wanted = [name for name in names if name in only_names] if only_names else names
            if wanted or not only_names:
                roots = [start] if start else self._roots_for(module, file.path)
                paths += self._defining_files(module, wanted, roots, file.path)
        return paths

    def _defining_files(
        self, module: str, names: Sequence[str], roots: Sequence[Path], importer: Path | None = None
    ) -> list[Path]:
        """From a package, only the modules that define these names are taken, and not all that it gathers."""
        submodules = {name: module_file(f"{module}.{name}".lstrip("."), roots) for name in names}
        paths = [path for path in submodules.values() if path]
        other_names = [name for name, path in submodules.items() if not path]
        file = module_file(module, roots)
        if file is None or (names and not other_names):
            return paths
        is_package = file.name == "__init__.py" and names and file.resolve() != importer
        package = self._load(file.resolve()) if is_package else None
        gathered = self._imported_by(package, other_names) if package else []
        return [*paths, *gathered] if len(gathered) >= len(other_names) > 0 else [*paths, *gathered, file]
