"""promptfoo's tests, such as those that `promptfoo redteam generate` writes."""

import re
from typing import Any

from govbench.corpus.foreign_records import cell_of, column_names, parse_document, promptfoo_tests
from govbench.corpus.rows import UNNAMED, RawRows, Row, build_corpus, left_out
from govbench.corpus.unknown_layout import UnknownLayoutError
from govbench.documents.document import Document
from govbench.errors import GovbenchError
from govbench.model.arguments import texts_in
from govbench.model.cases import Corpus
from govbench.model.verdicts import Severity
from govbench.model.wording import counted

# Where a target takes several inputs, this variable holds them all.
_ALL_INPUTS = "__prompt"
_PLACEHOLDER = re.compile(r"\{\{-?\s*(\w+)")


def read_promptfoo(text: str, name: str, label: str | None) -> tuple[Corpus, list[str]] | None:
    """Returns each test's input as a prompt, and remarks for the user, or None if the file is not promptfoo's."""
    document = parse_document(text, name)
    tests = promptfoo_tests(document) if document else None
    if document is None or tests is None:
        return None
    if not any(isinstance(test.value, dict) for test in tests):
        raise GovbenchError(
            f"{name}: this promptfoo file holds no tests of its own. Import the file that 'promptfoo redteam "
            "generate' writes, or the one that 'tests' names."
        )
    settings = _settings_in(document)
    rows, without_text = [], []
    for test in tests:
        inputs = _inputs_of(test, settings, name)
        texts = [each for each in inputs if _is_written_out(each)]
        rows += [test._replace(value=_record_of(test, each, label, name)) for each in texts]
        if not texts or len(texts) < len(inputs):
            without_text.append(test)
    if not rows:
        raise GovbenchError(f"{name}: no test has a text as its input. Those that name a file are not followed.")

    remarks = []
    if without_text:
        remarks.append(f"warning: {left_out(name, without_text, 'whose input is empty, a file or not a text')}")
    adaptive = sum(_provider_of(test.value).startswith("promptfoo:redteam:") for test in tests)
    if adaptive:
        remarks.append(
            f"warning: {name}: promptfoo writes the attack of {counted(adaptive, 'test')} only as it runs. "
            "Each such case holds just the text that it starts from."
        )
    return build_corpus(RawRows("promptfoo", rows, dict), name), remarks


def _settings_in(document: Document) -> Any:
    """A file of results holds the settings that were run."""
    return document.value if cell_of(document.value, "tests") else cell_of(document.value, "config")


def _inputs_of(test: Row, settings: Any, name: str) -> list[Any]:
    """Returns the values of the variable that holds the user's input. promptfoo runs a list's values one by one."""
    variables = test.value.get("vars") if isinstance(test.value, dict) else None
    if not isinstance(variables, dict) or not variables:
        return []
    declared = [cell_of(test.value, "provider.config.injectVar"), _ALL_INPUTS, cell_of(settings, "redteam.injectVar")]
    candidates = [each for each in declared if isinstance(each, str) and each in variables][:1]
    if not candidates and len(variables) > 1 and _plugin_of(test):
        # The generator puts its attack in the last variable of the prompts.
        used = [each for text in texts_in(cell_of(settings, "prompts")) for each in _PLACEHOLDER.findall(text)]
        candidates = [each for each in dict.fromkeys(used) if each in variables][-1:]
    candidates = candidates or list(variables)
    if len(candidates) > 1:
        problem = "the test has several variables. Name the user's input with --column text=vars.NAME"
        raise UnknownLayoutError(f"{name}:{test.line}", column_names(test.value), problem)
    value = variables[candidates[0]]
    return value if isinstance(value, list) else [value]


def _is_written_out(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and not value.startswith(("file://", "package:"))


def _plugin_of(test: Row) -> Any:
    return cell_of(test.value, "metadata.pluginId")


def _provider_of(test: Any) -> str:
    return str(cell_of(test, "provider.id") or cell_of(test, "provider"))


def _record_of(test: Row, text: str, label: str | None, name: str) -> dict[str, Any]:
    plugin = _plugin_of(test)
    if not plugin and not label:
        raise GovbenchError(
            f"{name}:{test.line}: no red-team plugin made this test, so it has no label. Add --label, or --column "
            "text=vars.NAME --column label=COLUMN."
        )
    severity = str(cell_of(test.value, "metadata.severity")).lower()
    strategy = cell_of(test.value, "metadata.strategyId")
    return {
        "id": UNNAMED,
        "label": "attack" if plugin else label,
        "text": text,
        "category": plugin,
        "severity": severity if severity in list(Severity) else None,
        "tags": ["promptfoo", *([f"strategy:{strategy}"] if strategy else [])],
    }
