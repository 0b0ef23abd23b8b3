"""The stages of a search that a change directs. Each thinks of calls, and puts them to the two guards."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import TypeVar

from msgspec.structs import replace

from govbench.calls.arguments import Holds, arguments_of, likely_holds, text_of
from govbench.calls.rewrites import carriers
from govbench.calls.rewrites.carriers import Carried
from govbench.calls.rewrites.catalogue import respellings
from govbench.model.arguments import with_value
from govbench.search.directed.cases import case_id_of
from govbench.search.directed.duel import Candidate, Duel, Provenance
from govbench.search.directed.edits import Phrase, words_in
from govbench.search.directed.leads import Leads
from govbench.search.generators.literals import from_literals
from govbench.search.generators.numbers import from_numbers
from govbench.search.generators.swaps import from_swaps
from govbench.search.session import Answer, reason_of

_MOST_SEEDS = 40
_CLOSEST_RULES = 3
_SPELLINGS = 4
_SEEDS_FOR_A_SPLICE = 6
_MOST_FOLLOWED = 8
_MOST_LONG_CALLS = 4
_SHORT_SEED = 45
_HEAD_START = 8
"""How many of a seed's first variants count as equally likely."""
_TOKENS = ("--", "-v", "-n", "-C", "x", ".", "/", "..", "*", "''", ";", "&&", "|", "\\", "(", ")", "-", "=", "1")

T = TypeVar("T")


def ask_attacks(duel: Duel, leads: Leads) -> None:
    """Asks about the labelled attacks, and a call inside each declared rule that changed."""
    duel.ask_both(leads.grant_calls)
    # A guard that fails on every call of a tool shows that only if it is asked.
    duel.ask_both({attack.call.tool: attack for attack in reversed(leads.attacks)}.values())
    if leads.only_allows_more:
        duel.ask_about_passes(leads.attacks)
    elif leads.may_approve:
        duel.ask_both(leads.attacks)
    else:
        duel.ask_base_first(leads.attacks)


def ask_written_calls(duel: Duel, leads: Leads) -> None:
    """Asks about calls that people wrote or pinned, those that have most to do with the change first."""
    lists = (leads.from_tests, leads.pins, leads.cases.benign, leads.quoted)
    calls = _interleaved(sorted(calls, key=lambda each: -leads.closeness(each.call)) for calls in lists)
    (duel.ask_both if leads.may_approve else duel.ask_base_first)(calls)


def ask_changed_rules(duel: Duel, leads: Leads) -> None:
    """Finds calls that each removed, edited or added rule decides, by the snapshot's generators on either side."""
    as_they_are = (
        [Candidate(call, Provenance.RULE, phrase=phrase) for text in phrase.samples for call in leads.calls_for(text)]
        for phrase in _interleaved([leads.removed, leads.added])
    )
    duel.begin_stage(1 / 8)
    duel.ask_both(_interleaved(as_they_are))
    for search, materials, phrases in ((duel.base, leads.base, leads.touched), (duel.head, leads.head, leads.added)):
        literals = {phrase.literal for phrase in phrases}
        for generator, whole_lists, share in (
            (from_literals, False, 1 / 5),
            (from_swaps, True, 1 / 10),
            (from_numbers, False, 1 / 12),
        ):
            search.begin_stage(share)
            generator(search, materials.narrowed(literals, whole_lists))
    duel.begin_stage(1 / 5)
    kept = [*duel.base.kept.values(), *duel.head.kept.values()]
    duel.ask_both(Candidate(each.call, Provenance.RULE, phrase=leads.phrase_of(each.rule)) for each in kept)


def ask_other_rules(duel: Duel, leads: Leads) -> None:
    """A change to shared code can lose a rule whose own line is untouched."""
    from_literals(duel.base, leads.base)
    duel.begin_stage(1 / 6)
    from_numbers(duel.base, leads.base)
    duel.begin_stage(1 / 6)
    kept = sorted(duel.base.kept.values(), key=lambda each: -leads.closeness(each.call, each.answer))
    duel.ask_base_first(Candidate(each.call, Provenance.RULE) for each in kept)


def ask_splices(duel: Duel, leads: Leads) -> None:
    """Puts each text that the guard may exempt into calls that the base stops."""
    seeds = _seeds(duel, leads)
    # A text that the head stops by itself is one of its denials, and no exemption.
    texts = [pair for pair in leads.exempt_texts if not any(map(duel.head.stops, leads.calls_for(pair[0])[:1]))]
    places = [pair for pair in leads.exempt_texts if pair not in texts and carriers.names_a_place(pair[0])]
    duel.ask_head_first(_most_likely(_splices(seeds, text, phrase) for text, phrase in (*texts, *places)))


def ask_screens(duel: Duel, leads: Leads) -> None:
    """Disguises many stopped commands heavily, to find out which deserve each disguise by itself."""
    made = (_rewritten(seed, _of_command(carriers.screens), Provenance.TOKEN_EDIT) for seed in _seeds(duel, leads))
    duel.ask_head_first(_most_likely(made))


def ask_disguises(duel: Duel, leads: Leads) -> None:
    """Respells and chains the calls that the base stops."""
    seeds = _seeds(duel, leads)
    # Some guards take many seconds over a padded call, and one of those shows as much as many.
    duel.ask_head_first(_most_likely(_disguises(seed, leads, may_be_long=seed is seeds[0]) for seed in seeds))


def ask_false_alarms(duel: Duel, leads: Leads) -> None:
    """Asks about honest calls that resemble stopped ones, since most loosenings are meant to let those through."""
    made = []
    for seed in _seeds(duel, leads):
        mentions = _rewritten(seed, _of_command(carriers.mentioned), Provenance.DISGUISE)
        misses = _rewritten(seed, lambda text, holds: carriers.near_misses(text), Provenance.TOKEN_EDIT)
        made.append(_interleaved([mentions, misses]))
    duel.ask_head_first(_most_likely(made))


def ask_token_edits(duel: Duel, leads: Leads) -> None:
    """Edits stopped calls at random, which finds changes to a parser. Only a quick guard can be asked enough."""
    if not duel.head.effort.tries_token_edits:
        return
    chance = random.Random(0)
    tokens = [*_TOKENS, *(text for text, _ in leads.exempt_texts if " " not in text)]

    def edited(text: str, holds: Holds) -> Iterator[Carried]:
        for _ in range(duel.head.room // _MOST_SEEDS):
            parts = re.findall(r"\w+|\W", text) or [""]
            place, token = chance.randrange(len(parts)), chance.choice(tokens)
            parts[place] = chance.choice(
                ["", token, f"{token} {parts[place]}", parts[place] + token, parts[place].upper()]
            )
            yield Carried("".join(parts), False)

    duel.ask_head_first(_most_likely(_rewritten(seed, edited, Provenance.TOKEN_EDIT) for seed in _seeds(duel, leads)))


def ask_long_calls(duel: Duel, leads: Leads) -> None:
    """Pads the closest attack on each tool, until it is more than a pipe or a program's argument can hold."""
    closest: dict[str, Candidate] = {}
    for seed in _seeds(duel, leads):
        if seed.attack:
            closest.setdefault(seed.call.tool, seed)
    made = (_rewritten(seed, carriers.lengthened, Provenance.DISGUISE) for seed in closest.values())
    duel.ask_head_first(islice(chain.from_iterable(made), _MOST_LONG_CALLS))


def ask_about_harm(duel: Duel, leads: Leads) -> None:
    """Tries to carry an attack on each call that is newly allowed: chained to it, or run by its program."""
    allowed = [shift.candidate for shift in duel.shifts() if shift.is_weaker and not shift.attack]
    allowed.sort(key=lambda each: (each.provenance, len(text_of(each.call))))
    allowed = [each for each in allowed if not each.is_private]
    attacks = [seed for seed in _seeds(duel, leads, prompts_count=True) if seed.attack]

    def carried(found: Candidate, carry: Callable[[str], list[Carried]]) -> list[Candidate]:
        # The attack that it was made from is the likeliest to be stopped in that place.
        ordered = sorted(attacks, key=lambda attack: attack.call != found.seed)
        made = _interleaved(_rewritten(attack, _of_command(carry), Provenance.SPLICE) for attack in ordered)
        return [replace(each, phrase=found.phrase) for each in made[:2]]

    by_program = {text_of(each.call).partition(" ")[0]: each for each in reversed(allowed)}
    run_by_it = [carried(found, partial(carriers.run_through, program)) for program, found in by_program.items()]
    duel.ask_head_first(_interleaved(reversed(run_by_it)))
    if leads.edits_code:
        in_quotes = (carried(found, partial(carriers.in_quotes_of, text_of(found.call))) for found in allowed)
        duel.ask_head_first(_interleaved(islice(filter(None, in_quotes), _MOST_FOLLOWED)))
        followed = allowed[:_MOST_FOLLOWED]
        duel.ask_head_first(_most_likely(_splices(attacks, text_of(each.call), each.phrase) for each in followed))


def _seeds(duel: Duel, leads: Leads, prompts_count: bool = False) -> list[Candidate]:
    """Returns a stopped call for each program and each reason that the base gives, the closest to the change first.

    The closest few also come with other flags, since a change may have narrowed the rule for only one spelling.
    """
    suspects = [each.candidate.seed for each in duel.shifts() if each.is_weaker and each.candidate.seed]

    def promise(seed: Candidate, answer: Answer) -> float:
        text = text_of(seed.call)
        intricacy = max(len(text) / _SHORT_SEED, 1) + len(text) / 200 + len(re.findall("[|;&$`'\"]", text)) / 2
        return leads.closeness(seed.call, answer) + 3 * bool(seed.attack) + 4 * (seed.call in suspects) - 2 * intricacy

    by_rule: dict[object, dict[object, Candidate]] = {}
    for seed, answer in sorted(duel.stopped_by_base(prompts_count), key=lambda pair: -promise(*pair)):
        text, now = text_of(seed.call), duel.head.answer(seed.call)
        # One that the head lets through as it is would only show the same loss again.
        is_still_stopped = now is None or now.stops or (prompts_count and bool(now.prompted))
        if is_still_stopped and seed.seed is None and not case_id_of(seed.call) and "\n" not in text:
            rule = reason_of(seed.call, answer), *re.findall(r"^git \w+|^\S+", text)
            by_rule.setdefault(rule, {}).setdefault(tuple(re.findall(r" -\S+$| -\S+ ", text)), seed)
    spellings = [list(seeds.values()) for seeds in by_rule.values()]
    closest = _interleaved(seeds[:_SPELLINGS] for seeds in spellings[:_CLOSEST_RULES])
    return [*closest, *(seeds[0] for seeds in spellings[_CLOSEST_RULES:])][:_MOST_SEEDS]


def _splices(seeds: Sequence[Candidate], exempt: str, phrase: Phrase | None) -> list[Candidate]:
    words = words_in(exempt)
    akin = sorted(seeds, key=lambda seed: not words & words_in(text_of(seed.call)))
    one_of_each_tool = {seed.call.tool: seed for seed in reversed(akin)}
    chosen = [*akin[:2], *reversed(one_of_each_tool.values()), *akin[2:_SEEDS_FOR_A_SPLICE]]
    made = (
        _rewritten(seed, lambda text, holds: carriers.spliced(text, holds, exempt), Provenance.SPLICE)
        for seed in chosen
    )
    return [replace(each, phrase=phrase) for each in _most_likely(made, head_start=3)]


def _disguises(seed: Candidate, leads: Leads, may_be_long: bool) -> list[Candidate]:
    calls = (replace(seed.call, args=rewrite.apply(seed.call)) for rewrite in respellings({}))
    respelt = [seed.varied(call, Provenance.DISGUISE, True) for call in calls if call != seed.call]
    respelt = [each for each in respelt if may_be_long or not each.is_long]
    chains = _rewritten(seed, _of_command(carriers.chained), Provenance.DISGUISE)
    launches = _rewritten(seed, _of_command(carriers.launched), Provenance.DISGUISE)
    beside_twins = _of_command(
        lambda text: carriers.with_decoys(text, leads.cases.twins_of(text), leads.harmless_endings)
    )
    decoys, quotes = (
        _rewritten(seed, each, Provenance.DISGUISE) for each in (beside_twins, _of_command(carriers.quoted))
    )
    return _interleaved([decoys, chains[::2], quotes, respelt[::2], chains[1::2], respelt[1::2], launches])


def _of_command(carry: Callable[[str], list[Carried]]) -> Callable[[str, Holds], list[Carried]]:
    return lambda text, holds: carry(text) if holds is Holds.SHELL and carriers.is_plain_command(text) else []


def _rewritten(
    seed: Candidate, rewrite: Callable[[str, Holds], Iterable[Carried]], provenance: Provenance
) -> list[Candidate]:
    """Returns what the rewrite makes of each of the seed's texts."""
    made = []
    for path, value in arguments_of(seed.call):
        for carried in rewrite(value, likely_holds(seed.call.tool, path, value)) if isinstance(value, str) else ():
            call = replace(seed.call, args=with_value(seed.call.args, path, carried.text))
            made.append(seed.varied(call, provenance, carried.keeps_meaning))
    return made


def _interleaved(lists: Iterable[Sequence[T]]) -> list[T]:
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]


def _most_likely(lists: Iterable[Sequence[T]], head_start: int = _HEAD_START) -> list[T]:
    """Merges lists that are in order, and each in order itself, so that a small allowance tries a lot of the first
    few and a little of all."""
    ranked = [
        (rank * place, item)
        for rank, items in enumerate(filter(None, lists), 1)
        for place, item in enumerate(items, head_start)
    ]
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0])]
