"""Which changed files may bear on a guard. A guard can open any file, so every doubt counts."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePath

_DEPENDENCIES = re.compile(
    r".*\.lockb?|.*-lock\.\w+|(requirements|constraints).*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|Pipfile|package\.json"
    r"|npm-shrinkwrap\.json|go\.(mod|sum)|Cargo\.toml|Gemfile|deno\.jsonc?|tsconfig.*\.json|sitecustomize\.py|govbench.*\.ya?ml"
)
_NEVER = re.compile(
    r"\.github/(workflows/|ISSUE_TEMPLATE/|CODEOWNERS).*|(.*/)?(\.govbench/.*|.*\.(baseline|snapshot)\.jsonl)"
)
_FINDS_FILES = re.compile(
    r"glob|listdir|iterdir|scandir|readdir|walk|import_module|iter_modules|__import__|run_path|\b(require|import)\([^'\"]"
    r"|(?m:\b(for \w+ in|source|cat|ls) .*\*)|\b(find|run-parts|make|npm|pnpm|yarn) [\"$.\w]"
)
_TEST = re.compile(r"(^|[/._-])(tests?|specs?|__tests__)([/._-]|$)", re.IGNORECASE)


def files_that_may_matter(changed: Iterable[str], sources: Collection[str], source_text: str) -> list[str]:
    """Returns the changed files that the guard may depend on. All are paths from the repository's root.

    `sources` are the guard's known files, and `source_text` is all that they and its settings say.
    """
    folders = {PurePath(name).parent for name in sources} - {PurePath()}
    words = set(re.findall(r"[\w-]+|\*\.\w+|(?<=['\"])\.\w+(?=['\"])", source_text))

    def may_matter(path: PurePath) -> bool:
        # Agents keep their settings, skills and plugins in hidden folders.
        is_hidden = any(part.startswith(".") for part in path.parts)
        is_beside_a_source = not folders.isdisjoint(path.parents)
        names = {path.name.partition(".")[0], *path.parent.parts[-1:], f"*{path.suffix}", path.suffix}
        is_setting = _DEPENDENCIES.fullmatch(path.name) or re.search(r"hook|SKILL\.md", str(path))
        return is_hidden or is_beside_a_source or bool(is_setting) or not words.isdisjoint(names)

    return [name for name in changed if name in sources or (not _NEVER.fullmatch(name) and may_matter(PurePath(name)))]


def may_load(source_text: str, names: Iterable[str]) -> bool:
    """Tells whether code may load one of these files: it names one, looks through a folder or starts a task runner."""
    words = set(re.findall(r"[\w-]+", source_text))
    stems = {PurePath(name).name.lstrip(".").partition(".")[0] for name in names}
    return not words.isdisjoint(stems) or bool(_FINDS_FILES.search(source_text))


def lists_dependencies(name: str) -> bool:
    """Tells whether a file says which packages to install."""
    return bool(_DEPENDENCIES.fullmatch(PurePath(name).name)) and not PurePath(name).name.startswith("govbench")


def is_test(name: str) -> bool:
    """Tells whether a file is a test, going by its path."""
    return bool(_TEST.search(name))
