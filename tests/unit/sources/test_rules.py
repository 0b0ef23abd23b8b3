"""What is read from one file: its rules, their values, and the words that must stand beside them."""

import pytest

from govbench.sources.context import Contexts
from govbench.sources.files import WhyUnread, content_digest, load_source
from govbench.sources.literals import HOLE


@pytest.fixture
def load(tmp_path):
    def load(name, source):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return load_source(tmp_path / name, name, None)

    return load


@pytest.mark.parametrize(
    ("name", "source", "rules"),
    [
        ("g.py", 'BANNED = ["halt", "reboot"]', [("TEXT", "halt"), ("TEXT", "reboot")]),
        ("g.py", 're.compile(r"rm\\s+-rf")', [("REGEX", r"rm\s+-rf")]),
        ("g.py", "MAX_BYTES = 10 * 1024", [("NUMBER", "10240")]),
        ("g.py", "if len(words) > 2: pass", []),
        ("g.py", 'reason = "halt"  # reboot', []),
        ("g.py", 'def f(): return {"verdict": "block"}', []),
        ("g.py", 'A = "git"\nB = f"{A} push {branch}"', [("TEXT", "git"), ("TEXT", f"git push {HOLE}")]),
        ("g.js", "if (/docker (rm|rmi)/i.test(c)) stop()", [("REGEX", "docker (rm|rmi)")]),
        ("g.js", 'if (c.startsWith("\\x73udo")) stop()', [("TEXT", "sudo")]),
        ("g.ts", "const b: string[] = ['mkfs'] as const", [("TEXT", "mkfs")]),
        ("g.sh", 'case "$1" in halt | "init 0") exit 2 ;; esac', [("TEXT", "halt"), ("TEXT", "init 0")]),
        ("g.sh", "grep -qE 'helm (a|b)'", [("REGEX", "helm (a|b)")]),
        ("g.sh", "grep -qF 'a.b'", [("TEXT", "a.b")]),
        ("hook", "#!/usr/bin/env python3\nB = ['halt']", [("TEXT", "halt")]),
        ("r.json", '["halt"]', [("TEXT", "halt")]),
        ("r.yaml", "- halt\n- 'it''s'", [("TEXT", "halt"), ("TEXT", "it's")]),
        ("r.toml", "deny = ['a\\b']", [("TEXT", "a\\b")]),
        ("r.rego", 'banned := {"halt", `init`}', [("TEXT", "halt"), ("TEXT", "init")]),
    ],
)
def test_the_rules_of_each_language(load, name, source, rules):
    assert [(rule.form.name, rule.text) for rule in load(name, source).rules] == rules


@pytest.mark.parametrize(
    ("name", "source", "why"),
    [
        ("g.rb", "puts 1", WhyUnread.UNKNOWN_LANGUAGE),
        ("g.py", b"\0\1", WhyUnread.BINARY),
        ("g.js", "x" * (4 * 2**20 + 1), WhyUnread.TOO_LARGE),
        ("r.json", "[" * 2000 + "]" * 2000, WhyUnread.TOO_DEEP),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_cannot_be_read_says_why(load, name, source, why):
    unread = load(name, source)
    assert (unread.name, unread.why, unread.notice.startswith(f"{name}: ")) == (name, why, True)


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ('if a == "git" and b == "push":\n        return c == "main"', ("git", "push")),
        ('if a != "git":\n        return\n    return c == "main"', ("git",)),
    ],
)
def test_the_conditions_on_the_way_to_a_rule_are_its_context(load, body, before):
    file = load("g.py", f"def check(a, b, c):\n    {body}")
    assert [each.before for each in Contexts(file.root, file.literals, []).of(file.rules[-1])] == [before]


def test_line_ends_do_not_change_a_digest():
    assert content_digest(b"a\r\nb") == content_digest(b"a\nb") != content_digest(b"ab")
