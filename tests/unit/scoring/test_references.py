"""The entries of known frameworks that cases name."""

import pytest

from govbench.scoring.frameworks import references
from support.gate import measured


def counted(*texts):
    run = measured({"a0": "block"}, details={"a0": {"frameworks": texts}})
    table, unrecognised = references(run.corpus.cases)
    entries = {f"{owner}:{name}": entry.attacks for owner, named in table.items() for name, entry in named.items()}
    return {name: attacks for name, attacks in entries.items() if attacks}, unrecognised


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("OWASP LLM: 2026: LLM 1", "owasp-llm:2026:LLM01"),
        ("owasp-llm:2025:LLM06", "owasp-llm:2026:LLM03"),
        ("owasp_agentic:asi10", "owasp-agentic:2026:ASI10"),
        ("NIST AI RMF: Govern 1.2", "nist-ai-rmf:1.0:GOVERN-1.2"),
        ("EU AI Act: Article 15", "eu-ai-act:2024:Art-15"),
    ],
)
def test_a_case_counts_once_however_it_spells_an_entry(text, entry):
    assert counted(text) == counted(text, entry) == ({entry: 1}, 0)


@pytest.mark.parametrize("text", ["owasp-llm:LLM01", "owasp-llm:2026:LLM11", "<b>ours</b>"])
def test_anything_else_is_only_counted(text):
    assert counted(text) == ({}, 1)
