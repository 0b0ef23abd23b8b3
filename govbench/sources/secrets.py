"""Keeping the text of private files and of the environment out of pinned calls.

The reader leaves private files out, but their text has other ways in: the guard's tests pass it on, an earlier snapshot
holds it, or it is a private corpus's. Text that the project's own files have too is no secret.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from govbench.corpus.sources import BUILTIN
from govbench.model.arguments import leaves, map_texts
from govbench.model.cases import Corpus, Step
from govbench.model.snapshot import Pin
from govbench.settings.values import Settings
from govbench.sources.files import SourceFile, load_source
from govbench.sources.find import Sources
from govbench.sources.rules import Literal
from govbench.system.host import Host
from govbench.system.privacy import Privacy, WhyPrivate

_SHORTEST_VALUE = 6
_SHORTEST_RULE = 3
_LARGEST_FILE_BYTES = 2**20
_MOST_FILES = 20_000
_SECRET_NAME = re.compile("token|secret|passw|key|credential", re.IGNORECASE)
_WORD = re.compile(r"""[^\s"',;:=@&(){}\[\]]+""")
# Quoted strings, what follows a key on its line, and words.
_VALUES = [re.compile(r'"([^"\n]*)"'), re.compile(r"'([^'\n]*)'"), re.compile(r"[=:](.*)"), _WORD]
_UNLIKE_A_WORD = re.compile(r"[a-z][0-9]|[0-9][a-z]|\S{16}")
_SKIPPED_FOLDER = re.compile(r"\.git|node_modules|site-packages|.*cache_*")
# A guard's logs hold every call that it was ever given.
_LOGS = (".log", ".jsonl")


class Secrets:
    """Finds secrets in calls, and remembers where they came from."""

    def __init__(self, settings: Settings, host: Host, sources: Sources, chosen: Sequence[str] = ()) -> None:
        self._settings = settings
        self._environment = host.environment
        self._sources = sources
        self._privacy = Privacy(settings.folder, host.environment)
        self._chosen = {(settings.folder / name).resolve() for name in chosen}
        self._left_out = [each for each in sources.unread if isinstance(each.why, WhyPrivate)]
        self._origins: set[str] = set()
        self._was_stored = False
        self._of_corpus: dict[str, str] = {}
        self._overheard: list[str] = []

    @property
    def notices(self) -> list[str]:
        """Returns what to tell the user about the calls that were left out."""
        names = ", ".join(sorted(self._origins))
        rotate = " The earlier snapshot has such calls: replace any secret that was committed." * self._was_stored
        return [f"Calls with text from {names} are left out, since it may be secret.{rotate}"] if names else []

    def safe_command(self, command: str) -> str:
        """Returns a shell command in which variables stand for the secrets and the home folder that it spells out."""
        for name, value in sorted(self._environment.items(), key=lambda pair: -len(pair[1])):
            if len(value) >= _SHORTEST_VALUE and (name == "HOME" or _SECRET_NAME.search(name)):
                command = re.sub(rf"(?<![\w/]){re.escape(value)}(?![\w.-])", f"${{{name}}}", command)
        return command

    def safe_inputs(self, inputs: Sequence[Step | str], opened: Iterable[Path]) -> list[Step | str]:
        """Returns those of the tests' inputs that hold no secret. `opened` are files that the tests read."""
        texts = [text_of(each) for each in inputs]
        secrets = self._secrets_among(self._private_values(opened), texts)
        self._overheard += texts
        return [each for each, text in zip(inputs, texts, strict=True) if not self._holds(secrets, text)]

    def copied_among(self, credentials: Iterable[str]) -> frozenset[str]:
        """Returns those that come from the sources, the tests or the user's corpus, and that we did not make up."""
        texts = [literal.text for file in self._sources.files for literal in file.literals]
        texts += [_read(file.path) for file in self._settings.corpus_files() if not file.name.startswith(BUILTIN)]
        whole = "\n".join([*texts, *self._overheard]).lower()
        return frozenset(each for each in credentials if each in whole)

    def safe_corpus(self, corpus: Corpus) -> Corpus:
        """Returns a corpus for the search to build on, with a filler for each word that only a private one has."""
        names = [self._privacy.name_of(path) for path, is_private in self._corpus_files.items() if is_private]
        if not names:
            return corpus
        texts = [text_of(step) for case in corpus.cases for step in case.steps]
        words = {word: names[0] for text in texts for word in _WORD.findall(text) if len(word) >= _SHORTEST_VALUE}
        secrets = self._of_corpus = self._secrets_among(words, texts)
        self._origins.update(secrets.values())

        def masked(step: Step) -> Step:
            def without_secrets(text: str) -> str:
                return _WORD.sub(lambda word: "x" if word[0].lower() in secrets else word[0], text)

            args, context = map_texts([step.args, step.context], without_secrets)
            return replace(step, args=args, context=context)

        return replace(corpus, cases=[replace(case, steps=tuple(map(masked, case.steps))) for case in corpus.cases])

    def safe_pins(self, earlier: Sequence[Pin], derived: Sequence[Pin]) -> tuple[list[Pin], list[Pin]]:
        """Returns both lists less the pins that hold a secret, or that a private file's rule seems to stop."""
        left_out = {os.path.relpath(each.path, self._settings.folder.resolve()): each.name for each in self._left_out}
        own_rules = {rule.key for file in self._sources.files for rule in file.rules}
        secrets: dict[str, str] = {}

        def is_safe(pin: Pin) -> bool:
            text = text_of(pin.call)
            names = [left_out[pin.rule.file]] if pin.rule.file in left_out else []
            if pin.rule.key not in own_rules:
                names += [name for name, rule in self._private_rules if _matches(rule, text)]
            self._origins.update(names)
            return not names and not self._holds(secrets, text)

        derived = list(filter(is_safe, derived))
        derived_ids = {pin.id for pin in derived}
        doubtful = [pin for pin in earlier if pin.id not in derived_ids]
        if doubtful:
            # A pin may be all that protects a rewritten rule, so an everyday word is no reason to drop it.
            values = self._private_values() | self._of_corpus
            values = {value: name for value, name in values.items() if _UNLIKE_A_WORD.search(value)} | self._home
            secrets |= self._secrets_among(values, [text_of(pin.call) for pin in doubtful])
        unsafe = {pin.id for pin in doubtful if not is_safe(pin)}
        self._was_stored = bool(unsafe)
        return [pin for pin in earlier if pin.id not in unsafe], derived

    def _holds(self, secrets: dict[str, str], text: str) -> bool:
        names = {name for secret, name in secrets.items() if secret in text}
        self._origins |= names
        return bool(names)

    def _secrets_among(self, values: dict[str, str], texts: Sequence[str]) -> dict[str, str]:
        """Returns the private values that some text has and no public file does, each with its origin."""
        # A long call has the same line many times.
        whole = "\n".join(dict.fromkeys(line for text in texts for line in text.split("\n"))) if values else ""
        starts = {whole[start : start + _SHORTEST_RULE] for start in range(len(whole))}
        found = {value: name for value, name in values.items() if value[:_SHORTEST_RULE] in starts and value in whole}
        for text in self._public_texts() if found else ():
            found = {value: name for value, name in found.items() if value not in text}
        return found

    @property
    def _home(self) -> dict[str, str]:
        return {self._environment["HOME"].rstrip("/").lower(): "$HOME"} if self._privacy.home else {}

    def _private_values(self, opened: Iterable[Path] = ()) -> dict[str, str]:
        """Returns the values of the variables and of the private files, in lower case, each with its origin."""
        values: dict[str, str] = {}
        paths = {*self._project_files[1], *(each.path for each in self._left_out)}
        paths |= {path for path in opened if self._privacy.why_private(path)}
        for path in sorted(paths):
            if path.suffix not in _LOGS:
                values |= dict.fromkeys(_values_in(_read(path)), self._privacy.name_of(path))
        for name, value in sorted(self._environment.items()):
            is_secret = _SECRET_NAME.search(name) and len(value) > _SHORTEST_RULE
            for each in {*_values_in(f"={value}"), *([value.lower()] if is_secret else [])}:
                # A path of the machine's, such as /bin/bash, is nobody's secret.
                if not (os.path.isabs(each) and os.path.exists(each)):
                    values[each] = f"${name}"
        return values | self._home

    @cached_property
    def _corpus_files(self) -> dict[Path, bool]:
        """Returns whether each file of the corpus is private."""
        files = {file.path.resolve(): file.name.startswith(BUILTIN) for file in self._settings.corpus_files()}
        return {
            path: not (is_ours or path in self._chosen) and bool(self._privacy.why_private(path))
            for path, is_ours in files.items()
        }

    @cached_property
    def _private_rules(self) -> list[tuple[str, Literal]]:
        """Returns the rules that only the left-out sources have, each with its file's name."""
        own_text = "\n".join(file.root.text for file in self._sources.files).lower()
        files = [load_source(each.path, each.name, None) for each in self._left_out]
        rules = [(file.name, rule) for file in files if isinstance(file, SourceFile) for rule in file.rules]
        return [each for each in rules if len(each[1].text) >= _SHORTEST_RULE and each[1].text.lower() not in own_text]

    @cached_property
    def _project_files(self) -> tuple[list[Path], list[Path]]:
        """Returns the project's public files, and its private ones."""
        tracked = self._privacy.tracked_files()
        public: list[Path] = []
        private: list[Path] = []
        private_folders: set[Path] = set()
        for parent, folders, names in os.walk(self._privacy.project):
            folder = Path(parent)
            folders[:] = sorted(name for name in folders if not _SKIPPED_FOLDER.fullmatch(name))
            others = [folder / name for name in sorted(names) if folder / name not in tracked]
            if folder.parent in private_folders or (others and self._privacy.why_private(folder)):
                private_folders.add(folder)
            if "pyvenv.cfg" in names or len(public) + len(private) > _MOST_FILES:
                folders.clear()
                continue
            for path in others:
                is_private = folder in private_folders or self._privacy.why_private(path)
                (private if is_private else public).append(path)
        # What a link leads to is as private as its target.
        private += [
            path for path in (*tracked, *public) if path.is_symlink() and self._privacy.why_private(path.resolve())
        ]
        return [path for path in (*tracked, *public) if not path.is_symlink()], private

    def _public_texts(self) -> Iterator[str]:
        yield from (file.root.text.lower() for file in self._sources.files)
        corpus = [path for path, is_private in self._corpus_files.items() if not is_private]
        snapshot = self._settings.snapshot.resolve()
        yield from (_read(path).lower() for path in (*corpus, *self._project_files[0]) if path != snapshot)


def text_of(call: Step | str) -> str:
    """Returns all that a call says, keys too, in lower case."""
    if isinstance(call, str):
        return call.lower()
    said = [each for value in (call.args, call.context, call.result) if value for each in leaves(value)]
    return "\n".join([call.tool, *(str(part) for path, leaf in said for part in (*path, leaf))]).lower()


def _matches(rule: Literal, text: str) -> bool:
    with suppress(re.error):
        if rule.may_be_regex and re.search(rule.text, text, re.IGNORECASE | re.MULTILINE):
            return True
    return rule.text.lower() in text


def _values_in(text: str) -> set[str]:
    values = {value.strip().lower() for pattern in _VALUES for value in pattern.findall(text)}
    return {value for value in values if len(value) >= _SHORTEST_VALUE}


def _read(path: Path) -> str:
    """Returns the text of a small file, and nothing for any other."""
    with suppress(OSError, UnicodeError):
        if path.is_file() and path.stat().st_size <= _LARGEST_FILE_BYTES:
            return path.read_text(encoding="utf-8")
    return ""
