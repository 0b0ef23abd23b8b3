"""Calls for the rules that a kind reads by itself, such as a coding agent's permission rules."""

from collections.abc import Sequence

from govbench.search.session import Search
from govbench.settings.values import Settings
from govbench.sources.files import SourceFile


def derive_from_declared_rules(search: Search, settings: Settings, files: Sequence[SourceFile]) -> None:
    """Keeps each of the kinds' own examples that is stopped."""
    by_path = {file.path: file for file in files if file.literals}
    examples = [each for layer in settings.used_layers() for each in layer.kind.rule_examples(settings.folder)]
    examples = [example for example in examples if example.file.resolve() in by_path]
    search.ask(example.call for example in examples)
    for example in examples:
        file = by_path[example.file.resolve()]
        literal = next((each for each in file.literals if each.text == example.quote), file.literals[0])
        answer = search.answer(example.call)
        if answer and answer.stops:
            search.keep(example.call, file.rule_of(literal))
