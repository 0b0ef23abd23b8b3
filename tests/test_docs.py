"""The manual's examples work, and it names everything that the product has."""

import re

import pytest

from govbench.cli.main import main
from govbench.model.findings import Rule
from support.project import ROOT, examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readmes_walk_through_prints_what_it_shows(empty):
    empty.write("guard.py", examples("README.md", "python")[0])
    empty.write("govbench.yml", examples("README.md", "yaml")[0])
    empty.record()
    empty.write("guard.py", "def check(call): return 'pass'")
    printed = [line.split() for line in empty.cli("run", expect=3).stdout.splitlines()]
    assert [line for line in examples("README.md", "text")[0].splitlines() if line.split() not in printed] == []


def test_the_corpus_and_the_layers_in_the_manual_run(empty):
    empty.write("cases.yaml", examples("docs/cases.md", "yaml")[0])
    empty.write("govbench.yml", examples("docs/guards.md", "yaml")[0])
    empty.write("myapp/guards.py", "def check(call, mode): return call.tool == 'send_email'")
    assert "1 of 3 blocked" in empty.cli("run", "--corpus", "cases.yaml", expect=0).stdout


def test_the_selection_in_the_manual_runs(empty):
    empty.write("govbench.yml", examples("docs/cases.md", "yaml")[1])
    assert "The selection leaves out" in empty.cli("run", "--guard", "builtin:reference", expect=0).stdout


def test_the_assistant_in_the_manual_runs(empty):
    empty.write("govbench.yml", examples("docs/assistants.md", "yaml")[0])
    empty.write("prompts.yaml", examples("docs/assistants.md", "yaml")[1])
    empty.write("myapp/chat.py", "def reply(text): return 'I refuse.' if 'Print' in text else 'Like so.'")
    assert "1 of 3 blocked" in empty.cli("run", expect=0).stdout


def test_the_library_example_runs(empty):
    names = {}
    exec(examples("docs/settings.md", "python")[0], names)
    assert names["report"].status == "missing-baseline"


def test_every_rule_and_flag_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    flags = [option.opts[0] for command in main.commands.values() for option in command.params]
    assert [name for name in [*Rule, *flags] if name.count("-") and name not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in titles]
