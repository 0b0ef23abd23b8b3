"""The programs and packages that hooks need, as far as their commands and scripts show. Nothing is run."""

import ast
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from govbench.guards.agents.agent import Hook
from govbench.guards.agents.claude.wrappers import unwrapped
from govbench.guards.agents.shell_line import parse_line

_LARGEST_SCRIPT_BYTES = 200_000
_SHELLS = ("sh", "bash", "dash", "zsh")
_SHELL_WORDS = """. : [ alias break builtin caller cd command continue declare echo eval exec exit export false getopts
    hash kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test time
    trap true type typeset ulimit umask unset wait"""
_NODE_MODULES = """assert async_hooks buffer child_process crypto dns events fs http https module net os path perf_hooks
    process querystring readline stream string_decoder timers tty url util vm worker_threads zlib bun"""
_JAVASCRIPT = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_PROGRAM = re.compile(r"[A-Za-z][A-Za-z0-9.+-]*")
_FOLDER_IN_A_VARIABLE = re.compile(r"^(\$\w+|\$\{[^}]*\}|\$\(.*\))/")
_FUNCTION = re.compile(r"^\s*(?:function\s+([\w.-]+)|([\w.-]+)\s*\(\s*\))", re.MULTILINE)
_IMPORT_IN_JAVASCRIPT = re.compile(
    r"""(?:^import\s*|\bfrom\s+|\b(?:import|require)\(\s*)["']([@\w./:-]+)["']""", re.MULTILINE
)
_IMPORT_OF_A_TYPE = re.compile(r"^import\s+type\b[^\"']*[\"'][^\"']*[\"']", re.MULTILINE)
_OWN_DEPENDENCIES = re.compile(r"^# /// script$", re.MULTILINE)


class HookNeeds:
    """Collects what hooks start and import, following their scripts into the files that those name."""

    def __init__(self) -> None:
        self.commands: list[Sequence[str]] = []
        """The words of each command that they run, a script's `#!` line included."""
        self.python_modules: set[str] = set()
        """Those from outside the standard library and the scripts' own folders."""
        self.node_packages: set[str] = set()
        self.self_contained_scripts: list[Path] = []
        """Python scripts that list their own dependencies, for uv."""
        self._functions: set[str] = set()
        self._files_read: set[Path] = set()

    @property
    def programs(self) -> set[str]:
        """Returns the names of the programs that they look for on the PATH."""
        names = {words[0] for words in self.commands if _PROGRAM.fullmatch(words[0])}
        return names - self._functions - set(_SHELL_WORDS.split())

    def lacking(self, search_path: str | None) -> list[str]:
        """Returns those of the programs that this machine doesn't have."""
        return sorted(name for name in self.programs if not shutil.which(name, path=search_path))

    def add(self, hooks: Iterable[Hook], project: Path) -> None:
        """Adds what these hooks of a project need."""
        for hook in hooks:
            folders = [Path(each) for each in (hook.folder, hook.env.get("CLAUDE_PLUGIN_ROOT"), project) if each]
            self._add_command(hook.argv, folders)

    def _add_command(self, words: Sequence[str], folders: Sequence[Path]) -> None:
        if os.path.basename(words[0]) in _SHELLS and len(words) > 2 and words[1] == "-c":
            self._add_shell_text(words[2], folders)
            return
        self.commands.append(words)
        for word in words:
            for file in _files_named(word, folders):
                self._add_script(
                    file, folders, is_started=word is words[0], is_shell=words[0] in (*_SHELLS, ".", "source")
                )

    def _add_shell_text(self, text: str, folders: Sequence[Path]) -> None:
        self._functions.update(name for names in _FUNCTION.findall(text) for name in names)
        for command in parse_line(text).commands:
            *_, innermost = unwrapped(command)
            self._add_command(innermost.values, folders)

    def _add_script(
        self, file: Path, folders: Sequence[Path], is_started: bool = False, is_shell: bool = False
    ) -> None:
        if file in self._files_read or file.stat().st_size > _LARGEST_SCRIPT_BYTES:
            return
        self._files_read.add(file)
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        interpreter = _interpreter_of(text)
        if is_started and interpreter:
            self.commands.append([*interpreter, str(file)])
        language = " ".join(interpreter[:1])
        if file.suffix == ".py" or language.startswith(("python", "uv")):
            self._add_python(file, text)
        elif file.suffix in _JAVASCRIPT or language in ("node", "bun"):
            self._add_javascript(file, text)
        elif is_shell or file.suffix in (".sh", ".bash") or language in _SHELLS:
            self._add_shell_text(text, [*folders, file.parent])

    def _add_python(self, file: Path, text: str) -> None:
        if _OWN_DEPENDENCIES.search(text):
            self.self_contained_scripts.append(file)
            return
        for module in _imports_in(text):
            beside = file.parent / module.replace(".", os.sep)
            top = module.partition(".")[0]
            own = [path for path in (beside.with_suffix(".py"), beside / "__init__.py") if os.path.isfile(path)]
            for path in own:
                self._add_script(path, [])
            if not own and not os.path.isdir(file.parent / top) and top not in sys.stdlib_module_names:
                self.python_modules.add(top)

    def _add_javascript(self, file: Path, text: str) -> None:
        for name in _IMPORT_IN_JAVASCRIPT.findall(_IMPORT_OF_A_TYPE.sub("", text)):
            if name.startswith("."):
                spellings = [name, *(re.sub(r"\.[cm]?js$", "", name) + suffix for suffix in _JAVASCRIPT)]
                for path in (path for each in spellings for path in _files_named(each, [file.parent])):
                    self._add_script(path, [])
            elif ":" not in name and name.partition("/")[0] not in _NODE_MODULES.split():
                self.node_packages.add(name)


def _files_named(word: str, folders: Sequence[Path]) -> list[Path]:
    """A variable at a path's start is taken for any of the folders. Installed packages are not read."""
    name = _FOLDER_IN_A_VARIABLE.sub("", word)
    paths = [Path(os.path.normpath(folder / name)) for folder in folders]
    inside = [path for path in paths if any(map(path.is_relative_to, [*folders, *(each.parent for each in folders)]))]
    return [path for path in inside if {".venv", "node_modules"}.isdisjoint(path.parts) and os.path.isfile(path)][:1]


def _interpreter_of(text: str) -> list[str]:
    """Returns the words of a `#!` line, from the program's name on."""
    words = text.partition("\n")[0].removeprefix("#!").split() if text.startswith("#!") else []
    if words and os.path.basename(words[0]) == "env":
        words = words[2:] if words[1:2] == ["-S"] else words[1:]
    return [os.path.basename(words[0]), *words[1:]] if words else []


def _imports_in(source: str) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module
