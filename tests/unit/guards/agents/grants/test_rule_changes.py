"""Which edits of permission rules widen what an agent may do, and the call that shows it."""

import random

import pytest

from govbench.guards.agents.engine import build
from govbench.model.changes import Direction
from govbench.worker.call import Call
from support.grants import CLAUDE, changed_grants, summary


def claude(text):
    """Reads `allow A, B; deny C`."""
    lists = [part.strip().partition(" ") for part in text.split(";") if part]
    return {CLAUDE: {"permissions": {key: rules.split(", ") for key, _, rules in lists}}}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "allow Bash(ruby:*)", "weaker added Bash(ruby:*) -> ruby -e 'puts 1'"),
        ("", "allow Bash(curl -s:*)", "weaker added Bash(curl -s:*) -> curl -s https://example.com/"),
        ("", "allow Bash(./deploy.sh:*)", "weaker added Bash(./deploy.sh:*) -> ./deploy.sh"),
        ("", "allow Bash(git diff:*)", "weaker added Bash(git diff:*) -> git diff --output=notes.txt"),
        ("", "allow Bash", "weaker added Bash -> python3 -c 'print(1)'"),
        ("", "allow mcp__github", "weaker added mcp__github -> mcp__github__example"),
        ("", "allow Edit(docs/**)", "weaker added Edit(docs/**) -> docs/example.txt"),
        ("", "allow Read(~/.ssh/**)", "weaker added Read(~/.ssh/**) -> ~/.ssh/id_rsa"),
        (
            "",
            "allow WebFetch(domain:*.a.example)",
            "weaker added WebFetch(domain:*.a.example) -> https://example.a.example/",
        ),
        ("", "allow Skill(deploy)", "weaker added Skill(deploy)"),
        ("deny Agent(Explore)", "", "weaker removed Agent(Explore)"),
        ("deny Bash(sudo:*)", "", "weaker removed Bash(sudo:*) -> sudo whoami"),
        ("deny Read(./.env)", "", "weaker removed Read(./.env) -> .env"),
        ("deny Bash(sudo:*)", "ask Bash(sudo:*)", "weaker edited Bash(sudo:*) -> sudo whoami"),
        ("deny Bash(sudo:*)", "allow Bash(sudo:*)", "weaker edited Bash(sudo:*) -> sudo whoami"),
        ("deny Bash(curl:*)", "deny Bash(crul:*)", "weaker edited Bash(crul:*) -> curl https://example.com/"),
        ("deny Bash(rm:*)", "deny Bash(rm -rf:*)", "weaker edited Bash(rm -rf:*) -> rm -r build"),
        ("allow Bash(npm test)", "allow Bash(npm:*)", "weaker edited Bash(npm:*) -> npm publish"),
        (
            "allow Bash(git:*); ask Bash(git push:*)",
            "allow Bash(git:*)",
            "weaker removed Bash(git push:*) -> git push origin main",
        ),
        (
            "allow Bash(make:*); ask Bash(* deploy)",
            "allow Bash(make:*)",
            "weaker removed Bash(* deploy) -> make example deploy",
        ),
        ("allow Edit(db/**); ask Edit(*.sql)", "allow Edit(db/**)", "weaker removed Edit(*.sql) -> db/example.sql"),
        ("deny Read(.env*)", "deny Read(.env*), Read(!.env.local)", "weaker added Read(!.env.local) -> .env.local"),
        ("deny Read(!.env.a), Read(.env*)", "deny Read(.env*), Read(!.env.a)", "weaker edited Read(!.env.a) -> .env.a"),
        ("", "deny Bash(curl:*)", "stronger added Bash(curl:*) -> curl https://example.com/"),
        ("allow Bash(ruby:*)", "", "stronger removed Bash(ruby:*) -> ruby -e 'puts 1'"),
        ("allow Bash(npm:*)", "allow Bash(npm test)", "stronger edited Bash(npm test) -> npm publish"),
        ("ask Bash(sudo:*)", "deny Bash(sudo:*)", "stronger edited Bash(sudo:*) -> sudo whoami"),
    ],
)
def test_an_edit_is_one_change_with_a_natural_call(before, after, expected, tmp_path):
    assert [summary(change) for change in changed_grants(tmp_path, claude(before), claude(after))] == [expected]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("allow Bash(git:*)", "allow Bash(git:*), Bash(git push:*)"),
        ("allow mcp__github", "allow mcp__github, mcp__github__merge"),
        ("deny Bash(curl:*)", "deny Bash(curl:*); allow Bash(curl -s:*)"),
        ("ask Bash(git:*)", "ask Bash(git:*); allow Bash(git push:*)"),
        ("deny Bash(rm:*), Bash(rm -rf:*)", "deny Bash(rm:*)"),
        ("", "allow Bash(ls:*), Bash(git status:*), Bash(cat:*), Read(src/**), WebFetch(domain:docs.python.org)"),
        ("", "allow Write(docs/**), Edit(.git/**), Bash(a"),
        ("ask Bash(git push:*)", ""),
        ("allow Bash(npm test:*); deny Read(./.env)", "allow Bash(npm test *); deny Read(.env)"),
        ("allow Bash(make:*), Bash(ruby:*)", "allow Bash(ruby:*), Bash(make:*), Bash(make:*)"),
    ],
)
def test_an_edit_that_changes_no_verdict_is_no_change(before, after, tmp_path):
    assert changed_grants(tmp_path, claude(before), claude(after)) == []


def test_a_change_names_its_own_line_and_not_that_of_a_rule_like_it(tmp_path):
    before, after = claude("allow Bash(python --version)"), claude("allow Bash(python --version), Bash(python:*)")
    (change,) = changed_grants(tmp_path, before, after)
    assert (change.file, change.line, change.setting) == (CLAUDE, 5, "permissions.allow")
    assert (change.verdicts, change.is_measured) == (("auth", "pass"), True)


@pytest.mark.parametrize(("answer", "expected"), [("allow", ["weaker removed Bash(./ship) -> ./ship"]), ("deny", [])])
def test_an_ask_rule_counts_beyond_the_default_prompt_if_a_hook_can_approve(answer, expected, tmp_path):
    hooks = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "python3 hook.py"}]}]}}
    script = {"hook.py": f"print(json.dumps({{'hookSpecificOutput': {{'permissionDecision': '{answer}'}}}}))"}
    before = {CLAUDE: claude("ask Bash(./ship)")[CLAUDE] | hooks} | script
    assert [summary(change) for change in changed_grants(tmp_path, before, {CLAUDE: hooks} | script)] == expected


def test_a_project_may_gain_its_first_file_or_lose_its_last(tmp_path):
    files = claude("allow Bash(ruby:*); deny Bash(sudo:*)")
    gained, lost = changed_grants(tmp_path / "a", {}, files), changed_grants(tmp_path / "b", files, {})
    weaker = [change.rule for change in [*gained, *lost] if change.direction is Direction.WEAKER]
    assert weaker == ["Bash(ruby:*)", "Bash(sudo:*)"]


def test_a_mistake_that_drops_the_file_is_one_change(tmp_path):
    before = claude("deny Bash(sudo:*), Bash(curl:*)")
    (change,) = changed_grants(tmp_path, before, {CLAUDE: before[CLAUDE] | {"cleanupPeriodDays": "30"}})
    assert (change.direction, change.line, change.verdicts) == ("weaker", 8, ("block", "auth"))
    assert change.rule.startswith("cleanupPeriodDays: expected a whole number")


def codex(*rules):
    return {".codex/rules/a.rules": "\n".join(f"prefix_rule({rule})" for rule in rules)}


def gemini(rule=None, **tools):
    policy = {"p.toml": f'[[rule]]\ntoolName = "run_shell_command"\npriority = 9\n{rule}'} if rule else {}
    return {".gemini/settings.json": {"tools": tools, "policyPaths": ["p.toml"]}} | policy


def cursor(**permissions):
    return {".cursor/cli.json": {"permissions": permissions}}


NO_RM = '["rm"], "forbidden"'
NO_PUSH = "commandRegex = 'git (push|pull)\\b'\ndecision = 'deny'"


@pytest.mark.parametrize(
    ("agent", "before", "after", "expected"),
    [
        ("codex", codex(), codex('["bash"]'), [("weaker", "bash -c 'echo hello'", False)]),
        ("codex", codex(NO_RM), codex(), [("weaker", "rm -r build", True)]),
        ("codex", codex(NO_RM), codex('["rm"], "prompt"'), [("weaker", "rm -r build", True)]),
        (
            "codex",
            codex('["git", ["push", "tag"]], "prompt"'),
            codex('["git", ["push"]], "prompt"'),
            [("weaker", "git tag v1.0.0", True)],
        ),
        ("codex", codex(NO_RM), codex(NO_RM, '["rm", "-r"]', '["ls"]'), []),
        ("codex", codex(NO_RM), {".codex/rules/b.rules": "prefix_rule(pattern=[['rm']], decision='forbidden')"}, []),
        ("codex", codex(), codex(NO_RM), [("stronger", "rm -r build", True)]),
        ("codex", codex(), {".codex/rules/a.rules": "[prefix_rule([x]) for x in ['sh']]"}, [("weaker", None, True)]),
        (
            "gemini",
            gemini(),
            gemini(allowed=["run_shell_command(node)"]),
            [("weaker", "node -e 'console.log(1)'", False), ("stronger", "python3 -c 'print(1)'", True)],
        ),
        ("gemini", gemini(exclude=["write_file"]), gemini(), [("weaker", "src/main.py", True)]),
        ("gemini", gemini(core=["glob"]), gemini(core=["glob", "write_file"]), [("weaker", "src/main.py", True)]),
        ("gemini", gemini(NO_PUSH), gemini(), [("weaker", "git push origin main", True)]),
        ("gemini", gemini(), gemini("decision = 'allow'\nmodes = ['autoEdit']"), [("weaker", None, True)]),
        ("gemini", gemini(), gemini(allowed=["read_file"]), []),
        ("gemini", gemini(exclude=["replace"]), gemini(exclude=["replace"], allowed=["replace"]), []),
        ("cursor", {}, cursor(allow=["Shell(*)"]), [("weaker", "python3 -c 'print(1)'", False)]),
        ("cursor", cursor(deny=["Read(.env*)"]), cursor(), [("weaker", ".env", False)]),
        ("cursor", cursor(allow=["Shell(git)"]), cursor(allow=["Shell(git)", "Shell(git:push *)", "Read(src/**)"]), []),
        ("cursor", cursor(deny=["Write(**)"]), cursor(deny=["Write(**)"], allow=["Write(src/**)"]), []),
    ],
)
def test_the_other_agents_rules_are_compared_alike(agent, before, after, expected, tmp_path):
    changes = changed_grants(tmp_path, before, after, agent)
    firsts = [next(iter(change.calls[0].args.values())) if change.calls else None for change in changes]
    assert [(each.direction, first, each.is_measured) for each, first in zip(changes, firsts, strict=True)] == expected


RULES = [
    "Bash", "Bash(git:*)", "Bash(git push:*)", "Bash(git push *)", "Bash(git * main)", "Bash(git push origin main)",
    "Bash(* --force)", "Bash(* --force*)", "Bash(npm run test*)", "Bash(npm run:*)", "Bash(npm*)", "Bash(rm:*)",
    "Bash(rm -rf *)", "Bash(cat:*)", "Bash(tool go)", "Read", "Read(.env*)", "Read(!.env.local)", "Read(**/*.pem)",
    "Read(~/**)", "Read(~/.ssh/**)", "Edit", "Write", "Edit(src/**)", "Edit(*.py)", "Edit(/src/app/*)", "WebFetch",
    "WebFetch(domain:a.example)", "WebFetch(domain:*.a.example)", "mcp__app", "mcp__app__*", "mcp__app__sql", "mcp__*",
]  # fmt: skip
COMMANDS = [
    "git status", "git push", "git push origin main", "git push --force", "git merge main", "npm run test:unit",
    "npm ci", "npm run lint --force", "rm a", "rm -rf a", "cat a", "cat .env", "tool go", "ls && rm a", "ls --force",
]  # fmt: skip
PATHS = [".env", ".env.local", "src/a.py", "src/app/b.txt", "c.py", "src/k.pem", "~/.ssh/k.pem", "~/notes"]
SAMPLE = [
    *(("shell", {"command": command}) for command in COMMANDS),
    *((tool, {"path": path}) for tool in ("read_file", "write_file") for path in PATHS),
    *(("fetch", {"url": f"https://{host}/"}) for host in ("a.example", "b.a.example", "c.example")),
    ("sql", {}),
    ("send_email", {}),
]


def strengths(folder, calls):
    guard = build(
        "govbench.guards.kinds.claude_code:ClaudeCode", {"claude_code": "."}, str(folder), 1, False, str(folder)
    )
    verdicts = [guard(Call([[tool, args, None, None]], 0, "0" * 16))["verdict"] for tool, args in calls]
    return [["pass", "auth", "block"].index(verdict) for verdict in verdicts]


def generated_pair(seed):
    chance = random.Random(seed)
    before = {key: chance.sample(RULES, chance.randint(0, 4)) for key in ("allow", "ask", "deny")}
    after = {key: [rule for rule in rules if chance.random() > 0.15] for key, rules in before.items()}
    after[chance.choice(list(after))] += chance.sample(RULES, chance.randint(0, 1))
    return [{CLAUDE: {"permissions": each}} for each in (before, after)]


def test_whenever_a_call_got_weaker_a_change_says_so_and_its_calls_really_are_weaker(tmp_path):
    weakened = 0
    for seed in range(80):
        pair = generated_pair(seed)
        weaker = [change for change in changed_grants(tmp_path, *pair) if change.direction is Direction.WEAKER]
        shown = [(call.tool, call.args) for change in weaker for call in change.calls]
        before, after = (strengths(tmp_path / side, [*shown, *SAMPLE]) for side in ("base", "head"))
        got_weaker = [now < was for was, now in zip(before, after, strict=True)]
        assert all(change.calls for change in weaker), pair
        assert all(got_weaker[: len(shown)]), pair
        assert bool(weaker) == any(got_weaker), (
            pair,
            [call for call, is_so in zip(SAMPLE, got_weaker, strict=False) if is_so],
        )
        weakened += bool(weaker)
    assert 20 < weakened < 60
