"""What reports say, and that other people's text stays text in them."""

import json
import os
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import govbench
from govbench.model.escape import plain
from govbench.report.formats.markdown import render_markdown
from support.github import commands_in, run_action
from support.project import ROOT, case, cases

HOSTILE = [
    "::error::boom",
    "x ##[error]boom",
    "a|b\\|c",
    "<script>alert(1)</script>",
    "@someone",
    "one\n::error::two\r::error::three",
    "`` [x](https://link.example) www.link.example a@link.example #1 GH-1 :smile: **b** ~~s~~ $x$ &amp; </details> `",
]
OUR_TAGS = {
    "h2",
    "h3",
    "p",
    "table",
    "thead",
    "tbody",
    "tr",
    "th",
    "td",
    "code",
    "pre",
    "strong",
    "ul",
    "li",
    "details",
    "summary",
}


class Page(HTMLParser):
    """Markdown as GitHub's parser renders it, with raw HTML let through so that a leak would show."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.rows, self.outside_code, self._open = set(), [], "", []
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._open.append(tag)
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        if "code" not in self._open:
            self.outside_code += data
        if {"td", "th"} & set(self._open):
            self.rows[-1][-1] += data

    def assert_inert(self):
        assert self.tags <= OUR_TAGS
        # GitHub makes mentions, references, emoji and maths out of text that the parser leaves alone.
        assert not [mark for mark in ("@", "#1", "GH-1", ":smile:", "$", "<") if mark in self.outside_code]


@pytest.fixture
def regressed(empty):
    layers = "".join(f"\n  {name}: {{builtin: reference/{name}}}" for name in ("eval-injection", "secret-paths"))
    empty.write("govbench.yml", f"corpus: builtin:smoke@1\nlayers:{layers}")
    empty.record()
    empty.write("guard.py", "def check(call): return 'ask' if '.env' in str(call.args) else call.tool == 'fetch'")
    empty.write(
        "govbench.yml",
        f"corpus: builtin:smoke@1\nlayers:{layers.replace('builtin: reference/secret-paths', 'python: guard:check')}",
    )
    return empty


@pytest.mark.parametrize(
    ("format_name", "suffix"), [("text", "txt"), ("md", "md"), ("json", "json"), ("junit", "xml"), ("sarif", "sarif")]
)
def test_each_format_matches_its_golden_file(regressed, format_name, suffix):
    output = regressed.cli(
        "run", "--report", format_name, "--out", f"out/r.{suffix}", env={"LC_ALL": "C"}, expect=3
    ).stdout
    golden = ROOT / "tests" / "golden" / f"regression.{suffix}"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(output, encoding="utf-8")
    assert (
        output == golden.read_text(encoding="utf-8") == (regressed.path / f"out/r.{suffix}").read_text(encoding="utf-8")
    )


def test_every_case_is_listed_only_on_request(recorded):
    for format_name in ("text", "md"):
        assert "a16" not in recorded.cli("run", "--report", format_name, expect=0).stdout
        assert "a16" in recorded.cli("run", "--report", format_name, "--all-cases", expect=0).stdout


def test_an_unknown_extension_is_a_usage_error(project):
    assert "must end in one of" in project.cli("run", "--out", "report.pdf", expect=2).stderr


def test_hostile_text_stays_text_in_the_log_the_outputs_and_the_markdown(project, github):
    names = [f"a{n}" for n in range(len(HOSTILE))]
    texts = zip(names, HOSTILE, strict=True)
    project.corpus(
        [case(name, id=text, note=text, category=text, closed_by=text, expect="block") for name, text in texts]
    )
    weird = json.dumps(HOSTILE[-1] + HOSTILE[1])
    project.settings(f"regimes: {{{weird}: [{weird}], second: [{weird}]}}", guard=f"layers: {{{weird}: guard:check}}")
    project.record()
    project.guard(
        **{
            name: f"print({HOSTILE[n]!r}); return {{'verdict': 'pass', 'reason': {HOSTILE[n]!r}}}"
            for n, name in enumerate(names)
        }
    )
    for arguments in (
        ["run"],
        ["run", "--report", "md"],
        ["run", "--report", "json"],
        ["run", "--report", "junit"],
        ["run", "--report", "sarif"],
        ["baseline"],
    ):
        result = project.cli(*arguments, "--show-reasons", expect=3)
        assert commands_in(result.stdout + result.stderr) == []
    assert [row["id"] for row in project.report(expect=3)["regimes"]["second"]["cases"]] == HOSTILE

    step = run_action(project, github, args="--show-reasons --all-cases")
    stop, resume, *annotations = commands_in(step.log)
    assert stop == f"::stop-commands::{resume.strip(':')}"
    assert [line.partition(",line=")[0] for line in annotations] == ["::error file=cases.json"] * 7
    assert "##[" not in step.log
    assert "guard: ::error::boom" in step.log
    assert (len(step.outputs), step.outputs["status"], step.outputs["regressions"]) == (10, "fail", "7")
    assert step.summary.partition("\n")[0] in github.comments[0]["body"]
    Page(github.comments[0]["body"].partition("\n")[2].rpartition("<sub>")[0]).assert_inert()
    page = Page(step.summary)
    page.assert_inert()
    for text in map(plain, HOSTILE):
        assert [
            text,
            "second",
            "attack",
            "block → pass",
            plain(json.loads(weird)),
            "medium",
            text,
            text,
            text,
        ] in page.rows


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text_in_an_error(project, github, text):
    project.corpus([case("a0", id=text), case("a1", id=text)])
    assert commands_in(project.error()) == []
    step = run_action(project, github)
    assert [line[:8] for line in commands_in(step.log)[2:]] == ["::error "]
    assert "##[" not in step.log
    Page(step.summary).assert_inert()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"`|\\*_~<>[]()!&#@:;.,-'\"/$ \n\x00\u202eaé1", "www.", "http://", "amp;", "x.example"]),
        min_size=1,
        max_size=12,
    )
)
def test_any_id_and_note_render_as_themselves(empty, pieces):
    text = "".join(pieces).strip() or "x"
    page = Page(govbench.run(corpus=[case("a0", id=text, note=text)], guard=lambda call: "pass").to_markdown())
    page.assert_inert()
    assert [plain(text), "medium", " ".join(plain(text).split())] in page.rows


def test_a_size_limit_cuts_lists_and_says_by_how_much(project):
    project.corpus([each | {"note": "é" * 50} for each in cases(300, 1)])
    project.record()
    report = govbench.run(guard=lambda call: "pass")
    assert "left out" not in report.to_markdown()
    for limit in (3_000, 20_000):
        markdown = render_markdown(report, limit_bytes=limit)
        assert limit - 400 < len(markdown.encode()) <= limit
        assert f"{300 - markdown.count('block → **pass**')} more left out" in markdown
        assert "govbench accept" in markdown
    assert render_markdown(report, limit_bytes=300).startswith(
        "## ❌ govbench failed: 300 attacks now get through\n\nEverything else"
    )
