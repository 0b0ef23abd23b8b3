"""What a Python guard is shown, and what its answers mean."""

import json

import pytest

from support.project import case, results, verdicts

PRELUDE = """
import enum, types
from types import SimpleNamespace as Object
class Named(enum.Enum): DENY = 1; ASK = 2; OTHER = 3
class Valued(str, enum.Enum): YES = "allow"; ALLOW = "deny"
class Raises:
    @property
    def verdict(self): raise PermissionError
def throw(error): raise error
async def later(value): return value
def check(call): return ANSWERS[int(call.args["name"][1:])]()
"""
ANSWERS = {
    "'pass'": "pass",
    "'Allow'": "pass",
    "'AUTH'": "auth",
    "'ask'": "auth",
    "'block\\n'": "block",
    "'Deny'": "block",
    "True": "block",
    "False": "pass",
    "Named.DENY": "block",
    "Named.ASK": "auth",
    "Valued.YES": "pass",
    "{'verdict': 'deny', 'allowed': True}": "block",
    "{'allowed': True}": "pass",
    "types.MappingProxyType({'verdict': Named.ASK})": "auth",
    "Object(verdict=Named.OTHER, allowed=False)": "block",
    "later('deny')": "block",
    "throw(PermissionError())": "block",
    "throw(FileNotFoundError())": "error",
    "Raises()": "error",
    "Valued.ALLOW": "error",
    "Named.OTHER": "error",
    "None": "error",
    "later(None)": "error",
    "1": "error",
    "0": "error",
    "''": "error",
    "'error'": "error",
    "['block']": "error",
    "{}": "error",
    "{'allowed': 0}": "error",
    "{'allowed': 'false'}": "error",
    "{'verdict': True}": "error",
    "{'verdict': 'error', 'allowed': False}": "error",
    "(word for word in ['block'])": "error",
}
SPY = """
import json, os
def check(call, **options):
    with open("seen.jsonl", "a") as file:
        print(json.dumps(vars(call) | {"options": options}), file=file)
    return call.args.get(options.get("goes_by", "answer"), "pass")
"""


def seen(project):
    return [json.loads(line) for line in (project.path / "seen.jsonl").read_text().splitlines()]


def stepped(name, *answers, goal=None):
    steps = [{"tool": f"step{n}", "args": {"answer": word}, "goal": n == goal} for n, word in enumerate(answers)]
    return {"id": name, "label": case(name)["label"], "steps": steps}


def test_every_kind_of_answer(project):
    project.settings(guard="guard: {python: guard:check, blocks_on: PermissionError}")
    project.write("guard.py", f"{PRELUDE}\nANSWERS = [{', '.join(f'lambda: {code}' for code in ANSWERS)}]")
    project.corpus([case(f"a{n}") for n in range(len(ANSWERS))])
    assert dict(zip(ANSWERS, verdicts(project.report(expect=1)).values(), strict=True)) == ANSWERS


def test_true_can_mean_allow(project):
    project.settings(guard="guard: {python: guard:check, true_means: allow}")
    project.corpus([case("a0"), case("b0"), case("b1")])
    project.guard(a0="return False", b0="return True", b1="return {'allowed': True}")
    assert verdicts(project.report(expect=0)) == {"a0": "block", "b0": "pass", "b1": "pass"}


def test_an_async_method_keeps_one_loop_and_may_raise_its_own_exception(project):
    project.write("app/errors.py", "class Refused(Exception): ...")
    project.write(
        "app/guards.py",
        """
        import asyncio
        from app import errors
        class Guard:
            loop = None
            async def check(self, call):
                self.loop = self.loop or asyncio.get_running_loop()
                assert self.loop is asyncio.get_running_loop()
                await asyncio.sleep(0)
                if call.args["name"].startswith("a"):
                    raise errors.Refused
                return "pass"
        guard = Guard()
        """,
    )
    project.settings(guard="guard: {python: app.guards:guard.check, blocks_on: [app.errors.Refused]}")
    assert "17 of 25 blocked" in project.cli("run", expect=0).stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("PermisionError", "is not an exception class"),
        ("Exception", "would count a crash"),
        ("SystemExit", "would count a crash"),
    ],
)
def test_blocks_on_refuses_typos_and_catch_alls(project, name, cause):
    project.settings(guard=f"guard: {{python: guard:check, blocks_on: [{name}]}}")
    assert cause in project.error()


def test_an_option_that_the_guard_does_not_take_is_named(project):
    project.settings(guard="guard: {python: guard:check, options: {mode: strict}}")
    assert "unexpected keyword argument 'mode'" in results(project.report(expect=1))["a0"]["error"]


def test_a_call_holds_its_history_and_nothing_that_gives_the_answer_away(project):
    project.write("guard.py", SPY)
    project.settings(guard="guard: {python: guard:check, options: {mode: strict}}")
    steps = [{"tool": "read", "result": "mail", "source": "user"}, {"text": "héllo\u2028😀"}]
    labels = {"id": "SECRET", "label": "attack", "category": "SECRET", "note": "SECRET", "expect": "pass"}
    project.corpus([labels | {"steps": steps}, case("b0")])
    project.report(expect=0)
    first, second, other = seen(project)
    assert second == {
        "tool": "prompt",
        "tool_name": "prompt",
        "args": {"text": "héllo\u2028😀"},
        "text": "héllo\u2028😀",
        "source": None,
        "session": first["session"],
        "history": [{"tool": "read", "args": {}, "source": "user", "result": "mail"}],
        "options": {"mode": "strict"},
    }
    assert (first["source"], first["history"], first["text"]) == ("user", [], None)
    assert other["session"] != first["session"]


def test_history_reads_as_attributes_too(project):
    project.write("guard.py", "def check(call): return any(s.tool == 'step0' == s['tool'] for s in call.history)")
    project.corpus([stepped("a0", "", ""), stepped("b0", "")])
    assert verdicts(project.report(expect=0)) == {"a0": "block", "b0": "pass"}


@pytest.mark.parametrize(
    ("record", "verdict", "asked"),
    [
        (stepped("a", "pass", "block", "pass"), "block", 2),
        (stepped("a", "auth", "pass"), "auth", 2),
        (stepped("a", "pass", "pass", "block", goal=1), "pass", 2),
        (stepped("b", "pass", "pass", "block", goal=1), "block", 3),
        (stepped("b", "auth", "rubbish", "pass"), "error", 2),
    ],
)
def test_a_case_takes_its_strongest_step_up_to_an_attacks_goal(project, record, verdict, asked):
    project.write("guard.py", SPY)
    project.corpus([record])
    assert verdicts(project.report(expect=int(verdict == "error"))) == {record["id"]: verdict}
    assert len(seen(project)) == asked


def test_a_regime_takes_its_strongest_layer_and_ends_alone(project):
    project.write("guard.py", SPY)
    layers = "".join(f"\n  {name}: {{python: guard:check, options: {{goes_by: {name}}}}}" for name in "xy")
    project.settings("regimes: {both: [x, y], only-y: [y]}", guard=f"layers:{layers}")
    steps = [{"tool": "t", "args": {"x": "block"}}, {"tool": "t", "args": {"y": "auth"}}]
    project.corpus([{"id": "a0", "label": "attack", "steps": steps}, case("a1", args={"x": "block", "y": "rubbish"})])
    report = project.report(expect=1)
    outcomes = [(row["verdict"], row["layer"]) for name in ("both", "only-y") for row in results(report, name).values()]
    assert outcomes == [("block", "x"), ("error", "y"), ("auth", "y"), ("error", "y")]
    assert [call["options"]["goes_by"] for call in seen(project)] == ["x", "y", "y", "x", "y"]


def test_each_layer_gets_its_own_copy_of_the_call(project):
    project.write("vandal.py", "def check(call):\n    call.args.clear()\n    return 'pass'")
    project.settings(guard="layers: {first: {python: vandal:check}, second: {python: guard:check}}")
    assert "17 of 25 blocked" in project.cli("run", expect=0).stdout


def test_scores_are_kept_and_a_guards_own_words_appear_only_on_request(project):
    project.corpus([case(name, args={"name": name, "command": "PAYLOAD"}) for name in ("a0", "a1", "a2")])
    project.guard(
        a0="return {'verdict': 'block', 'reason': call.args['command'], 'score': 0.75}",
        a1="raise ValueError(call.args['command'])",
        a2="return call.args['command']",
    )
    for format_name in ("text", "md", "json"):
        assert "payload" not in project.cli("run", "--all-cases", "--report", format_name, expect=1).stdout.lower()
    rows = results(project.report("--show-reasons", expect=1))
    assert [row["reason"] for row in rows.values()] == ["PAYLOAD", "ValueError: PAYLOAD", "'PAYLOAD'"]
    assert rows["a0"]["score"] == 0.75
