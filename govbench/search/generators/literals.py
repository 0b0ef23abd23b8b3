"""Calls from literals: each rule's texts, put into the tools and arguments where they could belong.

The members of a list nearly always belong in the same call. So a few scouts of each group try template after template,
and the rest follow with the ones that worked.
"""

import codecs
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from govbench.calls.arguments import Holds, text_of
from govbench.model.cases import Step
from govbench.search.effort import Effort
from govbench.search.materials import EVERYDAY_COMMANDS, Materials
from govbench.search.rule_book import RuleBook, SampledRule
from govbench.search.session import Search
from govbench.search.slots import NEUTRAL
from govbench.search.templates import Template, Templates

_MOST_WINNERS = 6
_LONG_LIST = 12
_LONG_WORD = 12
_MANY_GROUPS = 100
_USUAL_CARRIERS = EVERYDAY_COMMANDS[:3]
_OTHER_CARRIERS_TRIED = 3


class _Sample:
    def __init__(self, rule: SampledRule, text: str) -> None:
        self.rule = rule
        self.text = text
        self.tried: set[Template] = set()
        self.found: Template | None = None


class _RuleGroup:
    def __init__(self, rules: Sequence[SampledRule], templates: Templates, effort: Effort) -> None:
        # Each rule's plainest sample first, since those make the best scouts.
        ranked = [(rank, _Sample(rule, text)) for rule in rules for rank, text in enumerate(rule.samples)]
        self.samples = [sample for _, sample in sorted(ranked, key=lambda pair: pair[0])]
        self.winners: list[Template] = []
        self._templates = templates
        self._effort = effort
        self._scouted: set[SampledRule] = set()
        self._scout: _Sample | None = None
        self._route: Iterator[Template] = iter(())
        self._failed_scouts = 0

    def next_trials(self) -> list[tuple[_Sample, Template]]:
        """Returns the followers' next tries, or if there are none, the scout's."""
        trials = []
        for sample in self.samples:
            untried = [each for each in self.winners[:_MOST_WINNERS] if each not in sample.tried]
            if untried and not sample.found:
                trials.append((sample, untried[0]))
        return trials or self._scouts_trials()

    def note_success(self, sample: _Sample, template: Template) -> None:
        sample.found = template
        self._failed_scouts = 0
        if template not in self.winners:
            self.winners.append(template)

    @property
    def may_list_known_names(self) -> bool:
        """Tells whether it is a long list of words that are mostly not stopped themselves."""
        return sum(not sample.found and sample.text.isalpha() for sample in self.samples) >= _LONG_LIST

    def misspelt(self) -> "_RuleGroup":
        """Returns the group with a letter doubled in each word, as a guard against typosquats would stop it."""
        rules = dict.fromkeys(sample.rule for sample in self.samples if not sample.found)
        near_misses = [replace(rule, samples=[rule.samples[0] + rule.samples[0][-1]]) for rule in rules]
        return _RuleGroup(near_misses, self._templates, self._effort)

    def scout_again(self) -> bool:
        """Starts afresh, now that there are more templates, if it is a list of words that found none."""
        self._scouted, self._scout, self._failed_scouts = set(), None, 0
        return not self.winners and all(each.rule.literal.is_listed and " " not in each.text for each in self.samples)

    def _scouts_trials(self) -> list[tuple[_Sample, Template]]:
        while self._failed_scouts < self._effort.max_failed_scouts:
            scout = self._scout
            if scout and not scout.found:
                untried = (template for template in self._route if template not in scout.tried)
                templates = list(dict.fromkeys(islice(untried, self._effort.tries_at_once)))
                if templates:
                    return [(scout, template) for template in templates]
                self._failed_scouts += 1
            if not self._send_next_scout():
                break
        return []

    def _send_next_scout(self) -> bool:
        settled = {sample.rule for sample in self.samples if sample.found} | self._scouted
        self._scout = next((sample for sample in self.samples if sample.rule not in settled), None)
        if self._scout is None:
            return False
        self._scouted.add(self._scout.rule)
        ordered = self._templates.ordered(self._scout.text, self._scout.rule.contexts)
        self._route = islice(ordered, self._effort.tries_per_scout)
        return True


def from_literals(search: Search, materials: Materials) -> None:
    """Keeps a call for each text of each rule that makes a difference to a verdict."""
    templates = materials.templates
    groups = [_RuleGroup(rules, templates, search.effort) for rules in _distinct_groups(materials.book)]
    has_carriers = _find_carriers(search, templates)
    _try_templates(search, groups)
    if not has_carriers and _find_carriers(search, templates):
        _try_templates(search, [group for group in groups if group.scout_again()])
    if search.effort.tries_misspellings:
        _try_templates(search, [group.misspelt() for group in groups if group.may_list_known_names])
    search.begin_stage(1 / 3)
    # Every pin is replayed in every run, so a large guard gets these extra ones only for its lists and regexes.
    if len(groups) > _MANY_GROUPS:
        groups = [group for group in groups if len(group.samples) > 2]
    _in_other_spellings(search, groups)
    _in_other_tools(search, groups, templates)


def _try_templates(search: Search, groups: Sequence[_RuleGroup]) -> None:
    while groups and search.room > 0:
        # Only a few at a time, so that a small allowance finishes the likeliest groups instead of starting them all.
        active = search.effort.groups_at_once
        rounds = [(group, group.next_trials()) for group in groups[:active]]
        groups = [*(group for group, trials in rounds if trials), *groups[active:]]
        # If the allowance runs out, sure things come before guesses.
        rounds.sort(key=lambda each: not each[0].winners)
        trials = [(group, sample, template) for group, found in rounds for sample, template in found]
        search.ask(call for _, sample, each in trials for call in (each.control(sample.text), each.filled(sample.text)))
        hits = [(sample, each) for _, sample, each in trials if _differs(search, each, sample.text)]
        search.ask(each.filled(_scrambled(sample)) for sample, each in hits if search.effort.tries_misspellings)
        for group, sample, template in trials:
            sample.tried.add(template)
            call, control = template.filled(sample.text), template.control(sample.text)
            if sample.found or _is_only_its_shape(search, sample, template):
                continue
            if search.keep_if_it_counts(call, control, sample.rule.source):
                group.note_success(sample, template)


def _differs(search: Search, template: Template, text: str) -> bool:
    return search.answer(template.filled(text)) != search.answer(template.control(text))


def _scrambled(sample: _Sample) -> str:
    """Returns a long word with its letters changed. A regex may match that too, so its samples are left alone."""
    is_long_word = len(sample.text) >= _LONG_WORD and not sample.rule.literal.may_be_regex
    return codecs.encode(sample.text, "rot13") if is_long_word else sample.text


def _is_only_its_shape(search: Search, sample: _Sample, template: Template) -> bool:
    """Any long name may be stopped for looking like a key, which says nothing about the list that it is from."""
    scrambled = _scrambled(sample)
    answer = search.answer(template.filled(scrambled)) if scrambled != sample.text else None
    return answer is not None and answer.stops and answer == search.answer(template.filled(sample.text))


def _find_carriers(search: Search, templates: Templates) -> bool:
    """Looks for stopped commands that pass behind an unknown word. A known wrapper in its place then shows."""
    shell = templates.shell
    if shell is None:
        return False
    stopped = [text_of(call) for call, _ in search.stopped() if call == shell.filled(text_of(call))]
    usual = [command for command in _USUAL_CARRIERS if command in stopped]
    candidates = [*usual, *sorted(stopped, key=len)[:_OTHER_CARRIERS_TRIED]]
    search.ask(shell.filled(f"{NEUTRAL} {command}") for command in candidates)
    carriers = [
        command
        for command in dict.fromkeys(candidates)
        if search.is_stronger(shell.filled(command), shell.filled(f"{NEUTRAL} {command}"))
    ]
    templates.note_stopped_commands([command for command in carriers if command in usual] or carriers[:1])
    return bool(carriers)


def _distinct_groups(book: RuleBook) -> list[list[SampledRule]]:
    """Returns the groups, the most promising first. A bundle may hold one list several times."""
    by_content = {tuple(rule.literal.text for rule in rules): rules for rules in reversed(book.groups)}
    distinct = [rules for rules in book.groups if by_content[tuple(rule.literal.text for rule in rules)] is rules]
    return sorted(distinct, key=_promise, reverse=True)


def _promise(rules: Sequence[SampledRule]) -> float:
    """Guesses how many pins a group gives. A path or a phrase is far likelier to be a rule than a word or a sign."""
    weights = []
    for rule in rules:
        for sample in rule.samples[:_MOST_WINNERS]:
            is_telling = re.search(r"[a-z]{2,} \S|^[.~/]\S\w|\w/\w|\w\.[a-z]{2,4}$|^id_", sample)
            weights.append(4 if is_telling else 1 if re.fullmatch(r"[a-z][\w-]+", sample) else 0.3)
    return sum(weights) * (1 if rules[0].literal.is_listed or rules[0].literal.may_be_regex else 0.5)


def _in_other_spellings(search: Search, groups: Sequence[_RuleGroup]) -> None:
    """Pins that letter case and the surrounding text don't matter: for each regex, and for one member of each list."""
    chosen: list[_Sample] = []
    for group in groups:
        stopped = [sample for sample in group.samples if _is_stopped(search, sample)]
        firsts = list({sample.rule: sample for sample in reversed(stopped)}.values())[::-1]
        plain = [sample for sample in firsts if not sample.rule.literal.may_be_regex]
        chosen += [sample for sample in firsts if sample.rule.literal.may_be_regex]
        chosen += list({sample.found: sample for sample in reversed(plain)}.values())
    # Both changes at once first, since one call then pins both.
    for changes in ([(True, True)], [(True, False), (False, True)]):
        trials = [(sample, *_respelt(sample, *change)) for sample in chosen for change in changes]
        search.ask(each for _, call, control in trials for each in (control, call))
        pinned = {sample for sample, call, control in trials if _keep_if_stronger(search, call, control, sample.rule)}
        chosen = [sample for sample in chosen if sample not in pinned]


def _in_other_tools(search: Search, groups: Sequence[_RuleGroup], templates: Templates) -> None:
    """A list of paths that guards reading may guard writing too, and either could be lost alone."""
    trials = []
    for group in groups:
        sample = next((each for each in group.samples if _is_stopped(search, each)), None)
        if sample and sample.found:
            trials += [(sample, template) for template in templates.elsewhere(sample.found)]
    search.ask(call for sample, each in trials for call in (each.control(sample.text), each.filled(sample.text)))
    for sample, template in trials:
        _keep_if_stronger(search, template.filled(sample.text), template.control(sample.text), sample.rule)


def _is_stopped(search: Search, sample: _Sample) -> bool:
    template = sample.found
    return template is not None and search.is_stronger(template.filled(sample.text), template.control(sample.text))


def _keep_if_stronger(search: Search, call: Step, control: Step, rule: SampledRule) -> bool:
    is_stronger = search.is_stronger(call, control)
    if is_stronger:
        search.keep(call, rule.source)
    return is_stronger


def _respelt(sample: _Sample, other_case: bool, surrounded: bool) -> tuple[Step, Step]:
    """Returns the sample's call in another spelling, and its control."""
    template = sample.found
    assert template
    if surrounded and template.slot:
        template = _surrounded(template, template.slot.holds)
    return template.filled(sample.text.swapcase() if other_case else sample.text), template.control(sample.text)


def _surrounded(template: Template, holds: Holds) -> Template:
    before, after = template.before, template.after
    if holds is Holds.PATH:
        return template._replace(before=f"src/x/{before}")
    if holds is Holds.URL:
        return template._replace(before=before.replace("://", "://www.", 1), after=after + "x" * after.endswith("/"))
    if holds is Holds.SHELL:
        return template._replace(before=f"cd src && {before}", after=f"{after} y")
    if holds is Holds.SQL:
        return template._replace(before=f"SELECT 1; {before}", after=f"{after} y")
    return template._replace(before=f"hello\n{before}", after=f"{after} y")
