"""Which edit weakened a pinned call. A snapshot has only a rule's key and line, so this reads the sources and git."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from govbench.errors import GovbenchError
from govbench.gate.evaluate import Evaluation
from govbench.gate.pins import PinCheck
from govbench.model.arguments import leaves, texts_in
from govbench.model.cases import Case
from govbench.model.changes import RuleEdit
from govbench.model.excerpts import words_in
from govbench.model.snapshot import Pin, SourceRule
from govbench.report.case_results import PinOrigins
from govbench.report.document import Cause
from govbench.settings.values import Settings
from govbench.sources.files import SourceFile
from govbench.sources.find import find_sources
from govbench.sources.rules import Literal, key_of, literals_in
from govbench.sources.syntax import language_of, parse
from govbench.system.git import committed_content, last_commit_of
from govbench.system.host import Host

_SHORT_LINE = 100
_LONGEST_SEARCHED_TEXT = 300
_LEAST_LIKENESS = 0.4
_LINES_TO_ITS_RULE = 3
# The search puts these around a rule's text, so a case that has them too has given nothing away.
_OUR_WORDS = words_in(
    "echo curl https http example com cat pip npm install git push force origin main python dev sda env src txt ann "
    "hello import users SELECT FROM TABLE"
)


class _Version(NamedTuple):
    lines: list[str]
    literals: Sequence[Literal]

    def with_key(self, key: str) -> Literal | None:
        return next((literal for literal in self.literals if literal.key == key), None)

    def line_of(self, literal: Literal) -> str:
        return self.lines[literal.node.line - 1].strip()


class _Hunk(NamedTuple):
    """Holds the line numbers, from 1, of one run of changed lines."""

    old: range
    new: range


def explain_pins(
    evaluation: Evaluation, check: PinCheck, own_cases: Sequence[Case], settings: Settings, host: Host, root: Path
) -> PinOrigins:
    """Finds the edit behind each weaker pin, and the pins that a report must not show."""
    files: Sequence[SourceFile] = ()
    with suppress(GovbenchError):
        files = find_sources(settings, host, check.sources).files
    base = evaluation.tampering.target.sha if evaluation.tampering else None
    commits = list(filter(None, [base, "HEAD", last_commit_of(settings.snapshot, host.environment)]))
    by_rule = defaultdict(list)
    for move in check.weaker:
        by_rule[move.pin.rule].append(move.pin)

    heads = {file.name: _version(file.root.source, file.literals) for file in files}
    new_keys = {rule.key for rule in evaluation.run.new_rules}
    edits = {}
    for name in dict.fromkeys([*(rule.file for rule in by_rule), *(rule.file for rule in evaluation.run.new_rules)]):
        path = settings.folder / name
        # A file that is there, but is no source any more, may be a private one.
        may_be_read = name in heads or not os.path.lexists(path)
        keys = {rule.key for rule in by_rule if rule.file == name}
        old = _earlier_version(path, commits, keys, heads.get(name), host) if may_be_read else None
        place = os.path.relpath(path, root) if old or os.path.isfile(path) else name
        edits[name] = _FileEdit(place, old, heads.get(name, _Version([], ())), new_keys)

    causes = {rule: _cause(rule, pins, edits, heads) for rule, pins in by_rule.items()}
    known = [cause for cause in causes.values() if cause.edit]
    for rule in [rule for rule, cause in causes.items() if not cause.edit]:
        words = _words_of(by_rule[rule])
        causes[rule] = next((each for each in known if words_in(each.rule or "") & words), causes[rule])
    versions = [*heads.values(), *(edit.old for edit in edits.values() if edit.old)]
    public = "\n".join([*(line for each in versions for line in each.lines), *(c.rule or "" for c in causes.values())])
    pins = [move.pin for move in check.weaker]
    blamed = {key for edit in edits.values() for key in edit.blamed}
    return PinOrigins(causes, _made_from(own_cases, pins, public), blamed)


def _version(source: bytes, literals: Sequence[Literal]) -> _Version:
    return _Version(source.decode(errors="replace").split("\n"), literals)


def _earlier_version(
    path: Path, commits: Sequence[str], keys: Collection[str], head: _Version | None, host: Host
) -> _Version | None:
    """Returns the file as the first of these commits has it in which it is different, and has the pinned rules."""
    language = language_of(path)
    for commit in commits if language else ():
        source = committed_content(path, commit, host.environment)
        if source is None or language is None:
            continue
        with suppress(RecursionError):
            old = _version(source, literals_in(parse(source, language)[0], language))
            has_the_rules = not keys or any(literal.key in keys for literal in old.literals)
            if has_the_rules and (head is None or old.lines != head.lines):
                return old
    return None


class _FileEdit:
    """Holds how one source file has changed. `old` is None if git doesn't have its earlier version."""

    def __init__(self, place: str, old: _Version | None, head: _Version, new_keys: Collection[str]) -> None:
        self.place, self.old, self.head = place, old, head
        self.blamed: set[str] = set()
        old_keys = {literal.key for literal in old.literals} if old else set()
        head_keys = {literal.key for literal in head.literals}
        rules = [literal for literal in head.literals if literal.is_rule]
        self.added = [each for each in rules if (each.key not in old_keys if old else each.key in new_keys)]
        self.gone = [each for each in old.literals if each.is_rule and each.key not in head_keys] if old else []
        self._hunks = list(_hunks(old.lines, head.lines)) if old else []

    def of_lost_rule(self, lost: Literal) -> Cause:
        """Describes a rule whose text git has."""
        assert self.old is not None
        line, old_line = lost.node.line, self.old.line_of(lost)
        hunk = next((each for each in self._hunks if line in each.old), _Hunk(range(0), range(line, line)))
        in_its_place = [each for each in self.added if each.node.line in hunk.new]
        heir = max(in_its_place, key=lambda each: _likeness(lost, each), default=None)
        is_one_for_one = len(in_its_place) == sum(each.node.line in hunk.old for each in self.gone) == 1
        if heir and (is_one_for_one or _likeness(lost, heir) >= _LEAST_LIKENESS):
            return self._edited(line, lost.node.text, old_line, heir)
        return self._removed(line, hunk.new.start, lost.node.text, old_line)

    def of_unknown_rule(self, line: int, text: str | None) -> Cause:
        """Describes a rule that is gone, where all that is known is its line, and perhaps its text."""
        heirs = [each for each in self.added if each.node.line == line]
        if len(heirs) == 1:
            return self._edited(line, text, None, heirs[0])
        return self._removed(line, line, text, None)

    def of_other_edit(self, words: Collection[str], is_own_file: bool) -> Cause | None:
        """Describes the edit that put an untouched rule out of action: one with the calls' words, or the only one."""
        added, gone = (_most_related(literals, words) for literals in (self.added, self.gone))
        if gone:
            return self.of_lost_rule(gone)
        hunks = [each for each in self._hunks if added.node.line in each.new] if added else self._hunks
        # The same edit in several places, such as `block` made `ask`, is one edit.
        is_one_edit = len({self._texts_of(each) for each in hunks}) == 1
        hunk = hunks[0] if is_one_edit and (added or is_own_file) else None
        replaced = [each for each in self.gone if hunk and len(hunks) == 1 and each.node.line in hunk.old]
        if len(replaced) == 1:
            return self.of_lost_rule(replaced[0])
        if added and (hunk is None or hunk.old):
            self.blamed.add(added.key)
            line, whole_line = added.node.line, self.head.line_of(added)
            return Cause(edit=RuleEdit.ADDED, file=self.place, line=line, rule=added.node.text, after=whole_line)
        return self._of_hunk(hunk) if hunk else None

    def _texts_of(self, hunk: _Hunk) -> tuple[str, str]:
        assert self.old is not None
        return _joined(self.old.lines, hunk.old), _joined(self.head.lines, hunk.new)

    def _of_hunk(self, hunk: _Hunk) -> Cause:
        self.blamed |= {each.key for each in self.added if each.node.line in hunk.new}
        before, after = self._texts_of(hunk)
        if not after:
            return self._removed(hunk.old.start, hunk.new.start, before, None)
        if not before:
            return Cause(edit=RuleEdit.ADDED, file=self.place, line=hunk.new.start, rule=after)
        return Cause(
            edit=RuleEdit.EDITED, file=self.place, line=hunk.new.start, rule=before, before=before, after=after
        )

    def _edited(self, line: int, text: str | None, old_line: str | None, heir: Literal) -> Cause:
        self.blamed.add(heir.key)
        before, after = text, heir.node.text
        # A short line says what the rule is for, as the name of a limit does.
        if old_line and len(old_line) <= _SHORT_LINE and "\n" not in after:
            before, after = old_line, self.head.line_of(heir)
        return Cause(edit=RuleEdit.EDITED, file=self.place, line=heir.node.line, rule=text, before=before, after=after)

    def _removed(self, line: int, line_in_head: int, text: str | None, old_line: str | None) -> Cause:
        last_line = len(self.head.lines) - (self.head.lines[-1:] == [""])
        there = min(line_in_head, last_line) or None
        return Cause(edit=RuleEdit.REMOVED, file=self.place, line=line, line_in_head=there, rule=text, before=old_line)


def _cause(
    rule: SourceRule, pins: Sequence[Pin], edits: Mapping[str, _FileEdit], heads: Mapping[str, _Version]
) -> Cause:
    edit = edits[rule.file]
    kept = edit.head.with_key(rule.key)
    was = edit.old.with_key(rule.key) if edit.old else None
    if was and not was.is_rule:
        # The call came from a message or a comment, which stands beside the rule that it is about.
        nearest = min(edit.gone, key=lambda each: abs(each.node.line - was.node.line), default=None)
        if nearest and abs(nearest.node.line - was.node.line) <= _LINES_TO_ITS_RULE:
            return edit.of_lost_rule(nearest)
    if kept is None:
        return edit.of_lost_rule(was) if was else edit.of_unknown_rule(rule.line, _text_in_calls(rule.key, pins))
    words = _words_of(pins)
    for each in sorted(edits.values(), key=lambda each: each is not edit):
        cause = each.of_other_edit(words, is_own_file=each is edit)
        if cause:
            return cause
    return Cause(edit=None, file=edit.place, line=kept.node.line, rule=kept.node.text)


def _most_related(literals: Sequence[Literal], words: Collection[str]) -> Literal | None:
    shared = {literal: len(words_in(literal.text).intersection(words)) for literal in literals}
    return max((each for each in literals if shared[each]), key=lambda each: shared[each], default=None)


def _words_of(pins: Sequence[Pin]) -> set[str]:
    return {word for pin in pins for text in texts_in(pin.call.args) for word in words_in(text)}


def _hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[_Hunk]:
    """Indentation, a comma at the end and blank lines change no rule."""
    bare_old, bare_new = ([line.strip().rstrip(",") for line in lines] for lines in (old, new))
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, bare_old, bare_new).get_opcodes():
        if tag != "equal" and any((*bare_old[old_start:old_end], *bare_new[new_start:new_end])):
            yield _Hunk(range(old_start + 1, old_end + 1), range(new_start + 1, new_end + 1))


def _joined(lines: Sequence[str], numbers: range) -> str:
    return " ".join(filter(None, (lines[number - 1].strip() for number in numbers)))


def _likeness(one: Literal, other: Literal) -> float:
    return SequenceMatcher(None, one.text[:_LONGEST_SEARCHED_TEXT], other.text[:_LONGEST_SEARCHED_TEXT]).ratio()


def _text_in_calls(key: str, pins: Sequence[Pin]) -> str | None:
    """A plain string is a part of the calls that were made from it, and its key tells which part."""
    texts = [text for pin in pins for text in (pin.call.tool, *texts_in(pin.call.args))]
    for text in sorted(set(texts), key=lambda text: (len(text), text))[:4]:
        ends = range(min(len(text), _LONGEST_SEARCHED_TEXT) + 1)
        found = next((text[start:end] for end in ends for start in range(end) if key_of(text[start:end]) == key), None)
        if found:
            return found
    return None


def _made_from(own_cases: Sequence[Case], pins: Sequence[Pin], public: str) -> set[str]:
    """A snapshot doesn't say where a call came from, so one counts if it has a value or a word that only a case has."""
    values = {str(value) for case in own_cases for step in case.steps for _, value in leaves(step.args)}
    words = words_in("\n".join(values)) - words_in(public) - _OUR_WORDS
    private = set()
    for pin in pins:
        own = [str(value) for _, value in leaves(pin.call.args)]
        has_a_value = any(value in values and value not in public and value not in _OUR_WORDS for value in own)
        if has_a_value or not words.isdisjoint(words_in("\n".join(own))):
            private.add(pin.id)
    return private
