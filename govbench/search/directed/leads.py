"""What directs a comparison's search: the edits, and the calls that have to do with them."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from govbench.calls.arguments import text_of
from govbench.calls.rewrites.carriers import names_a_place
from govbench.model.arguments import texts_in
from govbench.model.cases import Step
from govbench.model.changes import Direction, GrantChange, GuardChange, RuleEdit
from govbench.model.snapshot import Pin, SourceRule
from govbench.search.directed.attacks import plain_attacks
from govbench.search.directed.cases import KnownCases
from govbench.search.directed.duel import Candidate, Provenance
from govbench.search.directed.edits import Edit, Phrase, words_in
from govbench.search.effort import Effort
from govbench.search.materials import Clues, Materials
from govbench.search.rule_book import SampledRule
from govbench.search.session import Answer
from govbench.sources.context import table_name
from govbench.sources.literals import HOLE, is_string
from govbench.sources.literals import text_of as string_in
from govbench.sources.rules import Literal

_APPROVES = re.compile(r"""["'\\](allow|approve)\\?["']""")
_HARMLESS_ENDINGS = (".example", ".pub", ".sample", ".template", ".dist")
_EXEMPTS = re.compile("allow|safe|exempt|except|skip|ignore|permit|trust|white|benign|harmless", re.IGNORECASE)
_LONGEST_TEXT = 300
_SAMPLES_OF_A_PHRASE = 6
_MOST_EXEMPT_TEXTS = 80
_MOST_EDITS = 200


class Changes(Struct, frozen=True, kw_only=True):
    """Holds what a flow has found out about a change."""

    edits: Sequence[Edit] = ()
    """Of the guard's own files."""
    test_edits: Sequence[Edit] = ()
    grants: Sequence[GrantChange] = ()
    edits_code: bool = True
    """More than declared rules may have changed."""
    pins: Sequence[Pin] = ()
    private_ids: Collection[str] = ()
    """The ids of the team's own cases."""
    files: Sequence[str] = ()
    """All that changed, the likeliest to bear on the guard first."""


class Leads:
    """Arranges a change, and the two guards' sources, for the stages of the search."""

    def __init__(self, changes: Changes, base: Clues, head: Clues, effort: Effort) -> None:
        self.edits = [edit for edit in changes.edits if not edit.is_only_comments][:_MOST_EDITS]
        self.edits_code = changes.edits_code
        self.grants = changes.grants
        self.removed = [phrase for edit in self.edits for phrase in edit.removed]
        self.touched = [*self.removed, *(phrase for edit in self.edits for phrase in edit.before.phrases)]
        """Also the rules that stayed on a line that changed, as when a flag beside one went."""
        self.added = [phrase for edit in self.edits for phrase in edit.added]
        self.grant_calls = [Candidate(call, Provenance.GRANT) for grant in changes.grants for call in grant.calls[:3]]
        self.pins = [Candidate(pin.call, Provenance.RULE) for pin in changes.pins if pin.stops]
        self.cases = KnownCases(head.cases, changes.private_ids, [*base.files, *head.files])
        self._changes = changes
        self._clues = base, head
        self._effort = effort
        self._closeness: dict[tuple[str, str], float] = {}

    @cached_property
    def base(self) -> Materials:
        """Returns what the snapshot's generators need to search the base."""
        return self._materials(self._clues[0])

    @cached_property
    def head(self) -> Materials:
        """Returns the same for the head."""
        return self._materials(self._clues[1])

    @cached_property
    def may_approve(self) -> bool:
        """Tells whether the change may spare a prompt that the agent would give by default."""
        lines = (line for edit in self.edits for line in edit.after.file.lines)
        return bool(self._changes.grants) or not self.edits or any(map(_APPROVES.search, lines))

    @property
    def only_allows_more(self) -> bool:
        """Tells whether the change only adds grants, so that a call which it does not let run is as it was."""
        return bool(self.grants) and not self.edits_code and all(each.edit is RuleEdit.ADDED for each in self.grants)

    @cached_property
    def attacks(self) -> list[Candidate]:
        """Returns the labelled attacks, those first that have most to do with the change, and then with the guard."""
        with_long_ones = self._effort.tries_whole_cases and self.edits_code
        attacks = [*self.cases.attacks(with_long_ones), *(plain_attacks() if self.edits_code else ())]
        known = words_in(" ".join(literal.text for file in self._clues[0].files for literal in file.literals))

        def promise(attack: Candidate) -> float:
            text = text_of(attack.call)[:_LONGEST_TEXT]
            words = words_in(text)
            familiar = len(words & known) / (len(words) + 1) + (text.partition(" ")[0] in known) / 2
            return 10 * attack.is_private + min(self.closeness(attack.call), 2) / 4 + familiar

        return sorted(attacks, key=promise, reverse=True) if self.edits_code else attacks

    @property
    def from_tests(self) -> list[Candidate]:
        """Returns calls for the strings on the changed lines of tests."""
        texts = dict.fromkeys(text for edit in self._changes.test_edits for text in _strings_of(edit))
        return [Candidate(call, Provenance.TEST) for text in texts for call in self.calls_for(text)]

    @property
    def quoted(self) -> list[Candidate]:
        """Returns calls for the commands that either side's messages and comments quote."""
        texts = dict.fromkeys(text for side in (self.head, self.base) for text, _ in side.book.quoted_commands)
        return [Candidate(call, Provenance.TEST) for text in texts for call in self.calls_for(text)]

    @cached_property
    def exempt_texts(self) -> list[tuple[str, Phrase | None]]:
        """Returns the texts for which the head may make an exception: the added ones, then others near an edit."""
        rules: dict[Literal | None, SampledRule] = {rule.literal: rule for rule in self.head.book.rules}
        ranked = [each for phrase in self.added for each in _ranked_texts(phrase, rules.get(phrase.literal))]
        edited_files = {edit.after.file.name for edit in self.edits}
        for rule in rules.values():
            is_place = any(map(names_a_place, rule.samples[:1]))
            if rule.samples and (is_place or rule.source.file in edited_files):
                doubts = [not is_place, not self._is_used_by_an_edit(rule), not _sounds_like_an_exemption(rule.literal)]
                ranked.append((2 + sum(doubts), rule.samples[0], None))
        texts: dict[str, Phrase | None] = {}
        for _, sample, found in sorted(ranked, key=lambda each: each[0]):
            if sample.strip(" ;|&") and len(sample) < _LONGEST_TEXT:
                texts.setdefault(sample.strip(" ;|&\n\t"), found)
        return list(texts.items())[:_MOST_EXEMPT_TEXTS]

    @cached_property
    def harmless_endings(self) -> list[str]:
        """Returns those endings that make a secret's name harmless, such as `.example`, which the head mentions."""
        text = " ".join(file.root.text for file in self._clues[1].files)
        return [ending for ending in _HARMLESS_ENDINGS if ending[1:] in text][:2]

    def calls_for(self, text: str) -> list[Step]:
        """Returns the likeliest calls in which the text is a whole argument."""
        calls = self.base.templates.calls_for(text)
        return calls[:1] if " " in text and not self._effort.tries_unlikely_tools else calls[:2]

    def whole_guard(self, direction: Direction) -> GuardChange:
        """Returns a change for a difference that no edit which was read explains."""
        file = next(iter(self._changes.files), "")
        return GuardChange(direction=direction, edit=RuleEdit.EDITED, file=file, line=1, rule=file)

    def phrase_of(self, rule: SourceRule) -> Phrase | None:
        """Returns the changed phrase that a snapshot would call by this name."""
        phrases = (*self.touched, *self.added)
        return next((each for each in phrases if each.literal and each.literal.key == rule.key), None)

    def closeness(self, call: Step, answer: Answer | None = None) -> float:
        """Guesses how much a call has to do with the change. `answer` is the base's."""
        key = text_of(call)[:_LONGEST_TEXT], answer.reason if answer else ""
        if key not in self._closeness:
            self._closeness[key] = max(self.closeness_by_edit(call, answer).values(), default=0)
        return self._closeness[key]

    def closeness_by_edit(self, call: Step, answer: Answer | None) -> dict[Edit, float]:
        """Guesses the same for each edit: by the words that they share, and by where the base's message stands."""
        words = words_in(text_of(call)[:_LONGEST_TEXT])
        message = self.base.book.place_of_message(answer.reason) if answer and answer.reason else None
        scores = {}
        for edit in self.edits:
            shared = (
                2 * len(words & edit.words) + len(words & edit.nearby_words) + 2 * len(words & self._phrase_words[edit])
            )
            scores[edit] = shared / (len(words) + 1) ** 0.5
            if message:
                scores[edit] += (message.file == edit.before.file.name) + 2 * edit.is_near(message.file, message.line)
        return scores

    @cached_property
    def _phrase_words(self) -> dict[Edit, set[str]]:
        return {edit: set().union(*(each.words for each in (*edit.removed, *edit.added))) for edit in self.edits}

    def _materials(self, clues: Clues) -> Materials:
        """A guard may read the whole call, and name only an argument that it treats specially."""
        materials = Materials(clues, self._effort)
        return (
            materials
            if materials.templates.shell
            else Materials(clues, replace(self._effort, tries_unlikely_tools=True))
        )

    def _is_used_by_an_edit(self, rule: SampledRule) -> bool:
        name = table_name(rule.literal)
        return bool(name) and any(name in line for edit in self.edits for line in edit.after.code.values())


def _ranked_texts(phrase: Phrase, rule: SampledRule | None) -> Iterator[tuple[float, str, Phrase | None]]:
    """Yields the texts of an added phrase, each with a rank that is lower the likelier the guard is to exempt it."""
    doubt = (not phrase.is_listed) - 2 * _sounds_like_an_exemption(phrase.literal)
    for place, sample in enumerate(phrase.samples[:_SAMPLES_OF_A_PHRASE]):
        yield doubt + place + 3 * (len(sample.strip()) < 3), sample, phrase
    if rule and rule.contexts and phrase.samples:
        yield doubt + 0.5, " ".join([*rule.contexts[0].before, phrase.samples[0]]), phrase


def _sounds_like_an_exemption(literal: Literal | None) -> bool:
    """Goes by the name of its list, and by the rest of its line."""
    if literal is None:
        return False
    source, start = literal.node.source, literal.node.start
    opening = source[max(source.rfind(b"\n", 0, start), start - _LONGEST_TEXT, 0) : start].decode(errors="replace")
    return bool(_EXEMPTS.search(f"{table_name(literal)} {opening}"))


def _strings_of(edit: Edit) -> Iterator[str]:
    """A test may give a hook its whole event, so a string that is JSON counts by the strings inside it."""
    for lines in (edit.after, edit.before):
        source = lines.file.source
        for node in source.root.walk() if source and lines.code else ():
            text = (
                string_in(node, source.language, {})
                if source and lines.start < node.line <= lines.end and is_string(node)
                else None
            )
            texts = [text.replace(HOLE, "x")] if text else []
            with suppress(ValueError, RecursionError):
                texts = texts_in(json.loads(text)) if text and text.startswith("{") else texts
            yield from (each for each in texts if len(each) < _LONGEST_TEXT and re.search(r"\w.*[ /.]|[ /.].*\w", each))
