"""The other files that a source names in its strings: the scripts that it loads, and the rule files that it reads."""

import glob
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from govbench.sources import shapes
from govbench.sources.files import SourceFile
from govbench.sources.literals import HOLE
from govbench.sources.rules import Literal
from govbench.sources.syntax import BY_SUFFIX, Language

_SCRIPT_ENDINGS = ("", ".js", ".ts", ".mjs", ".cjs", ".json", "/index.js", "/index.ts")
# Guards name these in order to protect them, not to read rules from them.
_NEVER_RULES = re.compile(
    r"(^|/)(package(-lock)?\.json|[jt]sconfig\.json|pyproject\.toml|govbench[^/]*|\.?(pre-commit|gitlab-ci|docker-)[^/]*"
    r"|settings(\.local)?\.json|setup\.py|conftest\.py|__init__\.py|setup\.cfg|tox\.ini|requirements[^/]*\.txt"
    r"|\.env(\.[^/]*)?|\.git(ignore|attributes)|(README|LICENSE|CHANGELOG)[^/]*|[^/]*\.(log|jsonl|lock|pem|key|pyc))$"
    r"|(^|/)\.git/|(^|/)\.github/(workflows/|dependabot)"
)
_LISTS_A_FOLDER = re.compile(rb"glob|listdir|iterdir|scandir|readdir|\.walk\(|iter_modules|/\*")
_LOADS_CODE = re.compile(rb"import_module|iter_modules|spec_from_file|run_path|__import__|\b(require|import)\([^'\"]")
_COMPARING_CALLS = {"is_relative_to", "relative_to", "startswith", "startsWith", "endswith", "endsWith", "includes"}
# What follows a redirection, grep's -f, or a command that takes its files as operands.
_SHELL_READS = re.compile(
    r"(?:(?<!<)<(?![<(])|grep\b[^|;&]*?\s(?:-\w*f|--file)\b|(?:^|[;&|(`{]|\b(?:do|then))\s*(?:cat|source|\.)(?=\s))"
    r"((?:\$\([^)]*\)|[^|;&>)])*)"
)
_SKIPPED_FOLDERS = {"node_modules", "__pycache__", "venv", "site-packages", "tests", "test", "__tests__"}
_TEST_FILE = re.compile(r"^test_|_test\.|\.(test|spec|d)\.|^conftest\.")
_BUNDLE_BYTES = 200_000
_MOST_WALKED = 5000
_MOST_IN_A_FOLDER = 100
_LONGEST_PATH = 200


def named_files(file: SourceFile, project: Path) -> Iterator[Path]:
    """Yields the source files that this one's strings name, from its own folder or the project's."""
    if file.language.is_data or (file.language is Language.JAVASCRIPT and _is_bundle(file)):
        return
    folders = list(dict.fromkeys([file.path.parent, project, file.path.parent.parent]))
    lists_a_folder = file.language is not Language.SHELL and _LISTS_A_FOLDER.search(file.root.source)
    for literal in file.literals:
        # What comes before a hole is a folder that is only known when the guard runs.
        text = literal.text.rpartition(HOLE)[2].lstrip("/") if HOLE in literal.text else literal.text
        if not re.fullmatch(rf"[\w.*@-][\w./*@ -]{{0,{_LONGEST_PATH}}}", text) or _NEVER_RULES.search(text):
            continue
        language = BY_SUFFIX.get(os.path.splitext(text)[1])
        if text.startswith(("./", "../")) and file.language in (Language.JAVASCRIPT, Language.TYPESCRIPT):
            yield from _imported_script(file.path.parent, text)
        if language is Language.TEXT:
            yield from _files_called(text, folders) if _builds_a_path(literal) else ()
        elif language and not (literal.is_listed and ("*" in text or not language.is_data)):
            yield from _files_called(text, folders)
        elif not language and lists_a_folder and text.strip("./*") and _builds_a_path(literal):
            yield from _files_in(text, folders, also_code=bool(_LOADS_CODE.search(file.root.source)))
    if file.language is Language.SHELL:
        for name in re.findall(r"([\w.-]+(?:/[\w.-]+)*\.(?:sh|bash|py|js|json|ya?ml|toml))\b", file.root.text):
            if not _NEVER_RULES.search(name):
                yield from _files_called(name, folders) or _files_called(name.partition("/")[2] or name, folders)
        yield from _read_by_script(file.root.text, folders)


def may_hold_rules(path: Path) -> bool:
    """Tells whether a file could be a guard's rules, rather than its keys, its log or a file that it protects."""
    return path.name == "__init__.py" or not _NEVER_RULES.search(path.as_posix())


def _builds_a_path(literal: Literal) -> bool:
    """Tells whether the string is made into a path, rather than compared with one."""
    value = shapes.outermost(literal.node)
    if value.parent is None or (literal.is_listed and not shapes.call_of(value)):
        return False
    while value.parent and (value.parent.operator in ("/", "+") or value.parent.type == "parenthesized_expression"):
        value = value.parent
    call = shapes.call_of(value)
    is_compared = value.parent is not None and shapes.operator_of(value.parent)
    return not is_compared and not (call and shapes.callee_name(call) in _COMPARING_CALLS)


def _read_by_script(script: str, folders: list[Path]) -> Iterator[Path]:
    """Yields the files that a shell script's commands read, by name, by glob or through variables."""
    lines = [line for line in script.splitlines() if not line.lstrip().startswith("#")]
    texts = [match[1] for line in lines for match in _SHELL_READS.finditer(line)]
    followed: set[str] = set()
    for text in texts:
        for name in sorted(set(re.findall(r"\$\{?(\w+)", text)) - followed):
            followed.add(name)
            texts += re.findall(rf"(?m)(?:\b{name}=|\bfor {name} in )(.*)", "\n".join(lines))
    for text in texts:
        for word in re.findall(r"[\w.*][\w./*@-]*", re.sub(r"\$(\{\w+|\w+)", " ", text)):
            # The folder that a glob is used in may be in another variable.
            patterns = [word, f"{word}/*"] if any(re.search(r"\$\{?\w+\}?\"?/\*", each) for each in texts) else [word]
            for pattern in patterns if word.strip("./*") and not word.startswith("*") else ():
                found = (sorted(glob.glob(pattern, root_dir=folder)) for folder in folders)
                paths = [folder / name for folder, names in zip(folders, found, strict=True) for name in names]
                yield from (path for path in paths[:_MOST_IN_A_FOLDER] if path.is_file() and may_hold_rules(path))


def sources_below(folder: Path) -> list[Path]:
    """Returns the files in a folder that may hold rules, leaving out tests, hidden folders and installed packages."""
    return sorted(
        path
        for path in _walk(folder)
        if path.suffix.lower() in BY_SUFFIX
        and not _TEST_FILE.search(path.name)
        and may_hold_rules(path.relative_to(folder))
    )


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in islice(os.walk(folder), _MOST_WALKED):
        folders[:] = sorted(name for name in folders if name not in _SKIPPED_FOLDERS and not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names))


def _imported_script(folder: Path, text: str) -> list[Path]:
    # TypeScript imports a .ts file by the name that it will have once it is compiled.
    names = [*(text + ending for ending in _SCRIPT_ENDINGS), re.sub(r"\.([mc]?)js$", r".\1ts", text)]
    return [folder / name for name in names if os.path.isfile(folder / name)][:1]


def _files_called(text: str, folders: list[Path]) -> list[Path]:
    if "*" in text and "/" not in text:
        # The folder that such a pattern is used in has its own string.
        return []
    for folder in folders:
        found = [folder / name for name in sorted(glob.glob(text, root_dir=folder)) if os.path.isfile(folder / name)]
        if found:
            return found
    # As in `HERE / "rules" / "shell.yaml"`, the string may be only the end of the path.
    language = BY_SUFFIX.get(os.path.splitext(text)[1], Language.PYTHON)
    if not language.is_data and language is not Language.REGO:
        return []
    return [path for folder in folders[:2] for path in sorted(folder.glob(f"*/{glob.escape(text)}"))][:1]


def _files_in(name: str, folders: list[Path], also_code: bool) -> list[Path]:
    """A folder with very many files is one that the guard watches over, and not its rules."""
    for folder in folders:
        path = folder / name.rstrip("/*")
        if os.path.isdir(path) and path.name not in _SKIPPED_FOLDERS and path.name != ".git":
            is_data = {each: BY_SUFFIX[each.suffix.lower()].is_data for each in sources_below(path)}
            files = [each for each in is_data if also_code or is_data[each] or each.suffix == ".rego"]
            return files if len(files) <= _MOST_IN_A_FOLDER else []
    return []


def _is_bundle(file: SourceFile) -> bool:
    """A bundle has all that it needs, unless it is split into chunks."""
    source = file.root.source
    return len(source) > _BUNDLE_BYTES and not any(
        node.type == "import_statement" and '"./' in node.text for node in file.root.children
    )
