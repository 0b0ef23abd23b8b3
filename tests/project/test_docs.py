"""The manual's examples work, and it names everything that the product has."""

import re
import runpy
import shlex

import click
import pytest

from govbench.cli.main import main
from govbench.model.rules import Rule
from govbench.settings.file import FileRecord
from govbench.settings.gate import GateRecord
from support.project import ROOT, examples

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
GENERATOR = runpy.run_path(str(ROOT / "docs/generate.py"))


def name_of(page):
    return str(page.relative_to(ROOT))


def run_lines(project, script, code):
    """Runs an example's govbench commands, the last of which must exit with `code`."""
    *first, last = [shlex.split(line, comments=True)[1:] for line in script.splitlines() if line.startswith("govbench")]
    for arguments in first:
        project.cli(*arguments, expect=0)
    return project.cli(*last, expect=code).stdout


def test_the_readmes_commands_write_its_workflow_and_the_guides_commands_work_after_them(empty):
    empty.write("guard.py", "def check(call): return 'git clean' in str(call.args) or 'reset --hard' in str(call.args)")
    run_lines(empty, examples("README.md", "sh")[0], 0)
    assert (empty.path / ".github/workflows/govbench.yml").read_text() == examples("README.md", "yaml")[0]
    run_lines(empty, examples("docs/guides/releases.md", "sh")[0], 0)
    empty.write("guard.py", "def check(call): return 'pass'")
    _, explain, accept_all, accept_some = examples("docs/guides/red-check.md", "sh")
    assert "core/git-reset-hard" in run_lines(empty, examples("docs/guides/large-runs.md", "sh")[-1], 3)
    assert "worse" in run_lines(empty, explain, 0)
    assert "Accepted 1 change" in run_lines(empty, accept_some, 0)
    empty.write("guard.py", "def check(call): return 'git clean' in str(call.args)")
    run_lines(empty, accept_all + "govbench run", 0)


@pytest.mark.parametrize("page", GENERATOR["PAGES"], ids=name_of)
def test_what_is_generated_or_shown_as_real_output_is_current(page):
    assert page.read_text() == GENERATOR["generated"](page), "Run: make docs"


def test_the_tutorial_goes_from_green_to_red_and_back_twice():
    statuses = re.findall(r"^(pass|fail|error): ", (ROOT / "docs/tutorial.md").read_text(), re.MULTILINE)
    assert statuses == ["pass", "fail", "pass", "fail", "pass"]


@pytest.mark.parametrize("page", sorted((ROOT / "docs/guides").glob("*.md")), ids=name_of)
def test_a_guides_settings_come_from_an_example_that_a_test_names(page):
    tests = "".join(file.read_text() for file in (ROOT / "tests").rglob("test_*.py"))
    for above, block in re.findall(r"([^\n]*)\n```yaml\n(.*?)```", page.read_text(), re.DOTALL):
        if re.search("^(guard|layers):", block, re.MULTILINE):
            name = re.fullmatch(r"<!-- from examples/([\w-]+)/govbench.yml -->", above)[1]
            assert re.search(rf'["/]{name}"', tests)


def test_no_page_says_to_install_govbench_by_name():
    assert [
        page.name for page in PAGES if re.search(r"(pipx?|tool) (install|add) ['\"]?govbench", page.read_text())
    ] == []


def test_the_corpus_and_the_layers_in_the_manual_run(empty):
    empty.write("cases.yaml", examples("docs/reference/cases.md", "yaml")[0])
    empty.write("govbench.yml", examples("docs/reference/guards.md", "yaml")[0])
    empty.write("myapp/guards.py", "def check(call, mode): return call.tool == 'send_email'")
    assert "1 of 3 blocked" in empty.cli("run", "--corpus", "cases.yaml", expect=0).stdout


def test_the_selection_in_the_manual_runs(empty):
    empty.write("govbench.yml", examples("docs/reference/cases.md", "yaml")[1])
    assert "The selection leaves out" in empty.cli("run", "--guard", "builtin:reference", expect=0).stdout


def test_the_library_example_runs(empty):
    names = {}
    exec(examples("docs/reference/python.md", "python")[0], names)
    assert names["report"].status == "missing-baseline"


def flags_of(command):
    """The flags of the command, and of all the commands under it."""
    flags = [option.opts[0] for option in command.params if isinstance(option, click.Option)]
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            flags += flags_of(command.get_command(context, name))
    return flags


def test_every_rule_and_flag_is_in_the_manual():
    # Whole words, so that `--outputs` doesn't stand in for `--out`.
    words = {word for page in PAGES for word in re.findall(r"[\w-]+", page.read_text())}
    flags = flags_of(main)
    assert {"--out", "--outputs"} <= set(flags)
    assert [name for name in [*Rule, *flags] if name not in words] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in titles]


def test_every_page_is_linked_from_the_readme_and_no_cell_says_the_same():
    readme = (ROOT / "README.md").read_text()
    assert [name_of(page) for page in PAGES if name_of(page) not in readme and page.name != "README.md"] == []
    assert [name_of(page) for page in PAGES if "| The same" in page.read_text()] == []


def test_every_setting_is_in_the_manual():
    page = (ROOT / "docs/reference/settings.md").read_text()
    keys = [*FileRecord.__struct_encode_fields__, *(f"gate.{key}" for key in GateRecord.__struct_encode_fields__)]
    assert [key for key in keys if not re.search(rf"`{key}[`.]", page)] == []
