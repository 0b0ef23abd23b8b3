"""entrypoint.py, run as the runner would run it, against a stand-in for GitHub."""

import json

import pytest

from govbench.github.inputs import DEFAULTS
from support.github import BOT, TOKEN, GitHub, manifest, run_action
from support.project import ROOT, cases


def test_a_pass_then_a_regression_keep_one_comment(recorded, github):
    step = run_action(recorded, github)
    assert step.code == 0
    assert step.outputs == {
        "status": "pass",
        "block-rate": "0.68",
        "asr": "0",
        "fpr": "0",
        "baseline-block-rate": "0.68",
        "baseline-asr": "0",
        "regressions": "0",
        "weaker-rules": "",
        "report-json": "govbench-report/report.json",
        "report-md": "govbench-report/report.md",
    }
    assert step.outputs.keys() == manifest()["outputs"].keys()
    assert step.summary.startswith("## ✅ govbench passed")
    recorded.answers(a3="pass")
    step = run_action(recorded, github)
    assert (step.code, step.outputs["status"], step.outputs["asr"], step.outputs["regressions"]) == (
        3,
        "fail",
        "0.058824",
        "1",
    )
    assert (recorded.path / step.outputs["report-md"]).read_text() == step.summary
    assert json.loads((recorded.path / step.outputs["report-json"]).read_text())["status"] == "fail"
    (comment,) = github.comments
    assert step.summary.partition("<details>")[0] in comment["body"]
    assert ("| --- |" in step.summary, "| --- |" in comment["body"]) == (True, False)
    assert "`a3`" in comment["body"]


def test_inputs_stand_in_for_a_settings_file_and_undefined_rates_are_empty(project, github):
    (project.path / "govbench.yml").unlink()
    project.corpus(cases(2, 0))
    inputs = {
        "corpus": "cases.json\n\n  *.json\n",
        "guard": "guard:check",
        "comment": "",
        "report_dir": "",
        "working_directory": "",
    }
    step = run_action(project, github, **inputs)
    assert (step.code, step.outputs["status"], step.outputs["fpr"], step.outputs["baseline-asr"]) == (
        0,
        "missing-baseline",
        "",
        "",
    )
    assert "govbench baseline --corpus cases.json --corpus '*.json' --guard guard:check" in github.comments[0]["body"]
    assert "::warning" in step.log
    assert run_action(project, github, require_baseline="TRUE", **inputs).code == 3


def test_fail_on_regression_false_turns_only_3_into_0(recorded, github):
    recorded.answers(a3="pass")
    step = run_action(recorded, github, fail_on_regression="False")
    assert (step.code, step.outputs["status"]) == (0, "fail")
    assert run_action(recorded, github, drift_threshold="10%").outputs["status"] == "pass"
    recorded.answers(a3=None)
    assert run_action(recorded, github, fail_on_regression="false").code == 1


@pytest.mark.parametrize(
    ("inputs", "code", "cause"),
    [
        ({"config": "absent.yml", "comment_key": "govbench.yml"}, 1, "can't be read"),
        ({"working_directory": "absent", "comment_key": "govbench.yml"}, 1, "Is the code checked out?"),
        ({"drift_threshold": "5"}, 1, "above 1"),
        ({"comment": "ture"}, 1, "Use true or false or on-change"),
        ({"fail_on_regression": "no"}, 1, "Use true or false"),
        ({"require_basline": "true"}, 1, "Did you mean 'require-baseline'?"),
        ({"args": "--help"}, 2, "No such option"),
        ({"args": "--jobs 0"}, 2, "--jobs"),
        ({"args": "'unclosed"}, 1, "can't be split"),
        ({"install": "--no-index ./absent"}, 1, "pip exited with code 1"),
        ({"report_dir": "cases.json/reports"}, 1, "can't be written"),
        ({"event": "pull_request_target"}, 1, "Use pull_request"),
    ],
)
def test_anything_that_stops_the_measurement_turns_the_comment_red(recorded, github, inputs, code, cause):
    run_action(recorded, github)
    step = run_action(recorded, github, **inputs)
    assert (step.code, step.outputs["status"], step.outputs["asr"]) == (code, "error", "")
    (comment,) = github.comments
    assert "## ❌ govbench error" in comment["body"]
    assert cause in step.summary.replace("`", "")


def test_the_job_s_own_variables_are_not_taken_for_mistyped_inputs(recorded, github):
    assert run_action(recorded, github, env={"INPUT_DIR": "data"}).code == 0


@pytest.mark.parametrize(
    "refusals",
    [{"GET": [403]}, {"POST": [403]}, {"POST": [422]}, {"POST": [502, 502]}, {"GET": [(429, {"Retry-After": "600"})]}],
)
def test_a_comment_that_cannot_be_posted_changes_nothing(recorded, github, refusals):
    for code, answers in ((0, {}), (3, {"a0": "pass"})):
        github.refusals = {method: list(statuses) for method, statuses in refusals.items()}
        recorded.answers(**answers)
        step = run_action(recorded, github)
        assert (step.code, bool(step.summary), github.comments) == (code, True, [])
        assert "::warning title=govbench::The comment was not posted: GitHub" in step.log


def test_an_unreachable_api_changes_nothing(recorded):
    gone = GitHub()
    gone.close()
    step = run_action(recorded, gone)
    assert (step.code, "could not be reached" in step.log) == (0, True)


def test_a_passing_server_error_is_retried_and_a_deleted_comment_replaced(recorded, github):
    run_action(recorded, github)
    github.refusals = {"GET": [502], "PATCH": [404]}
    assert "::warning" not in run_action(recorded, github).log
    assert [method for method, _ in github.requests[2:]] == ["GET", "GET", "PATCH", "POST"]


@pytest.mark.parametrize("login", [BOT, "release-robot"])
def test_our_comment_is_found_on_page_3_and_a_copy_of_it_is_left_alone(recorded, github, login):
    github.login = login
    run_action(recorded, github)
    green = github.comments.pop()["body"]
    copy, quote = github.add_comment(green, "someone"), github.add_comment(f"> {green}", BOT)
    for number in range(220):
        github.add_comment(str(number), "someone")
    ours = github.add_comment(green, login)
    recorded.answers(a0="pass")
    run_action(recorded, github)
    assert (len(github.comments), copy["body"], quote["body"], "❌" in ours["body"]) == (223, green, f"> {green}", True)


def test_the_token_is_not_sent_to_a_next_page_elsewhere(recorded, github):
    elsewhere = GitHub()
    github.next_page_url = elsewhere.url
    for number in range(101):
        github.add_comment(str(number), "someone")
    step = run_action(recorded, github)
    elsewhere.close()
    assert (step.code, elsewhere.requests) == (0, [])


def test_a_proxy_is_used_unless_the_host_is_exempt(recorded, github):
    proxy = GitHub()
    variables = {"http_proxy": proxy.url.removesuffix("/api/v3")}
    run_action(recorded, github, env=variables)
    run_action(recorded, github, env=variables | {"NO_PROXY": "localhost, 127.0.0.1"})
    proxy.close()
    assert (len(proxy.comments), len(github.comments)) == (1, 1)


def test_steps_in_other_folders_keep_their_own_comments_and_reports(project, github):
    project.guard("api/guard")
    project.write("api/govbench.yml", "corpus: ../cases.json\nguard: guard:check")
    run_action(project, github)
    step = run_action(project, github, working_directory="api")
    run_action(project, github, working_directory="./api/")
    assert (len(github.comments), step.outputs["report-md"]) == (2, "api/govbench-report/report.md")
    assert "cd api && govbench baseline" in step.summary


@pytest.mark.parametrize("inputs", [{"event": "push"}, {"event": "merge_group"}, {"comment": "false"}])
def test_no_request_is_made_without_a_pull_request_or_a_wish_to_comment(recorded, github, inputs):
    step = run_action(recorded, github, **inputs)
    assert (step.code, step.outputs["status"], github.requests) == (0, "pass", [])


def test_5000_worse_cases_fit_the_comment_and_the_summary(project, github):
    project.corpus([each | {"note": "ü" * 150} for each in cases(5000, 1)])
    project.record()
    project.write("guard.py", "def check(call): return 'pass'")
    step = run_action(project, github)
    comment = github.comments[0]["body"]
    assert (len(comment.encode()) <= 65_536, len(step.summary.encode()) <= 2**20) == (True, True)
    assert "and 4,990 more" in comment
    assert f"{5000 - step.summary.count('block → **pass**'):,} more left out" in step.summary
    assert (project.path / step.outputs["report-md"]).read_text().count("block → **pass**") == 5000


def test_the_token_reaches_no_guard_and_no_output(recorded, github):
    recorded.guard(a0="open('environment', 'w').write(repr(os.environ))")
    step = run_action(recorded, github, env={"GITHUB_TOKEN": TOKEN, "GH_TOKEN": TOKEN})
    assert (
        TOKEN not in (recorded.path / "environment").read_text() + step.log + step.summary + github.comments[0]["body"]
    )


def test_a_line_break_in_a_path_cannot_forge_an_output(recorded, github):
    recorded.answers(a0="pass")
    step = run_action(recorded, github, report_dir="out\nstatus=pass\n#")
    assert (step.outputs["status"], step.outputs["report-md"]) == ("fail", "out\nstatus=pass\n#/report.md")


def test_both_actions_declare_what_the_code_reads_and_the_docs_list():
    container, composite = manifest(), manifest("composite/action.yml")
    assert composite["inputs"] == container["inputs"]
    defaults = {name: spec["default"] for name, spec in container["inputs"].items()}
    assert defaults == DEFAULTS | {"github-token": "${{ github.token }}"}
    # act, unlike GitHub, would hide a missing mapping.
    assert composite["runs"]["steps"][0]["env"] == {
        f"INPUT_{name.upper().replace('-', '_')}": f"${{{{ inputs.{name} }}}}" for name in DEFAULTS
    }
    assert composite["outputs"] == {
        name: spec | {"value": f"${{{{ steps.gate.outputs.{name} }}}}"} for name, spec in container["outputs"].items()
    }
    page = (ROOT / "docs/reference/action.md").read_text()
    assert [name for name in [*DEFAULTS, *container["outputs"]] if f"`{name}`" not in page] == []
