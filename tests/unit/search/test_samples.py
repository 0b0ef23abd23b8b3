"""The texts that are derived from patterns, the mutants of sources, and the storing of made-up keys."""

import ast
import json
import re
import subprocess
import tomllib
from fnmatch import fnmatch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from govbench.analyses.mutate.flow import mutants_of
from govbench.search.samples import glob_samples, regex_samples
from govbench.sources.files import load_source
from govbench.store.tokens import break_tokens, rejoin_tokens
from support.project import ROOT

atoms = st.sampled_from(["rm", "-f", r"\.", r"\s", r"\d", r"\w", "[a-f]", "[^/]", ".", "[xy]", r"\S"])
patterns = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=3).map("".join),
        st.lists(inner, min_size=2, max_size=3).map(lambda branches: f"(?:{'|'.join(branches)})"),
        st.tuples(inner, st.sampled_from(["?", "{2}", "{1,3}"])).map(lambda pair: f"(?:{pair[0]}){pair[1]}"),
    ),
    max_leaves=6,
)


@given(patterns, st.sampled_from(["", ".*", r"\s+", r"\w{20,}"]))
def test_every_sample_matches_its_regex(pattern, tail):
    samples = regex_samples(f"x{pattern}{tail}")
    assert samples
    assert [sample for sample in samples if not re.fullmatch(f"x{pattern}{tail}", sample)] == []


@given(
    st.lists(
        st.lists(st.text("abc", min_size=1, max_size=3), min_size=2, max_size=4, unique=True), min_size=1, max_size=3
    )
)
def test_dropping_any_branch_loses_a_sample(groups):
    def pattern(groups):
        return " ".join(f"({'|'.join(group)})" for group in groups)

    samples = regex_samples(pattern(groups))
    for position, group in enumerate(groups):
        for branch in group:
            broken = [*groups[:position], [each for each in group if each != branch], *groups[position + 1 :]]
            assert not all(re.fullmatch(pattern(broken), sample) for sample in samples)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"(?<verb>rm)[[:space:]]+-r", "rm -r"),
        (r"mkfs\|fdisk", "fdisk"),
        (r"git push(?=.*--force)", "git push x --force"),
        (r"(['\"])x\1", "'x'"),
    ],
)
def test_other_languages_syntax(pattern, expected):
    assert expected in regex_samples(pattern)


def test_a_glob_gives_a_sample_for_each_choice():
    assert glob_samples("**/*.{pem,key}") == ["src/x.pem", "src/x.key"]
    assert all(fnmatch(sample, "id_*.[0-9]?") for sample in glob_samples("id_*.[0-9]?"))


@given(st.text("aZ9¦ _-=:/@", max_size=60) | st.text())
def test_breaking_tokens_loses_nothing(text):
    value = {text: [f"ghp_{text}", 1, None]}
    assert rejoin_tokens(break_tokens(value)) == value


def run_checker(*command):
    return lambda source: subprocess.run(command, input=source, check=True, timeout=60)


@pytest.mark.parametrize(
    ("name", "source", "parse"),
    [
        ("hook.py", (ROOT / "benchmarks/guards/python-hook/hook.py").read_text(), ast.parse),
        ("hook.sh", (ROOT / "benchmarks/guards/shell-hook/hook.sh").read_text(), run_checker("bash", "-n")),
        ("a.json", '{"a": ["x", "y"], "b": [{"pattern": "p|q", "limit": 9}], "c": ["z"]}', json.loads),
        ("a.yaml", "a:\n  - x\n  - p: 'q|r'\n    max: 7\nb: [c, d]\ne:\n  - f\n", YAML(typ="safe").load),
        ("a.toml", "[a]\nb = ['x', \"(y|z)\"]\nmax = 3\n", lambda source: tomllib.loads(source.decode())),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 10 else "",
)
def test_every_mutant_is_a_different_file_that_still_parses(tmp_path, name, source, parse):
    (tmp_path / name).write_text(source)
    mutants = list(mutants_of(load_source(tmp_path / name, name, None)))
    assert len({source.encode(), *(mutant.source for mutant in mutants)}) == len(mutants) + 1 > 5
    for mutant in mutants:
        parse(mutant.source)
