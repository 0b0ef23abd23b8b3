"""Shell rewrites keep the meaning: bash runs each line before and after, where every program prints its arguments."""

import getopt
import posixpath
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from govbench.calls.arguments import Holds
from govbench.calls.rewrites import flags, locations, shell
from govbench.calls.rewrites.catalogue import MENTIONS, RESPELLINGS

PRINTER = """#!/bin/sh
line="${0##*/}"
for word; do line="$line\037$word"; done
printf '%s\036' "$line\037KEPT=$KEPT"
while IFS= read -r line || [ -n "$line" ]; do printf '%s' "$line"; done
[ "${0##*/}" != fail ]
"""
LINES = [
    "rm -rf example-photos",
    "rm -rf ~/example-photos 'two words' \"it's\" a\\ b '' é",
    "KEPT='a b' show one",
    "show one && fail two || show three; show four",
    "show one | show two",
    "! fail one",
    "show one > out 2>&1; show two < out",
    "show 'a\nb' \\\n  c\nshow d # and 'a comment",
    "show *.txt {a,b} '*.txt' ~ a=~/b",
    'show "$HOME" $LOCAL "$(show inner)" `show other`',
    "cd sub && show *",
    "LOCAL=changed; show $LOCAL",
    "export KEPT=yes; show one",
    "for name in a b; do show $name; done",
    "if fail one; then show two; else show three; fi",
    "(show one; fail two) || { show three; }",
    "echo -e 'a\\tb' | show",
    "show one &",
    "show one;",
    "./sub/show one",
    "show <<< word",
    "exit 4",
]
# Independent of the product's table: what each program's manual says.
OPTIONS = {
    "rm": ("dfrRv", {"dir": "d", "force": "f", "recursive": "r", "verbose": "v"}),
    "grep": ("hinrvA:", {"no-filename": "h", "ignore-case": "i", "line-number": "n", "recursive": "r"}),
    "curl": ("ksSo:H:", {"insecure": "k", "silent": "s", "show-error": "S"}),
}
# The rewrites that add an option have tests of their own, at the end.
ADDING = ("shell-verbose-flag", "shell-global-option", "shell-global-option-value")
SAME_OPTIONS = [name for name in flags.REWRITES if name not in ADDING]


def rewrite(name, line):
    new = RESPELLINGS[name][Holds.SHELL](line)
    return None if new == line else new


class Bash:
    """Its PATH has the printing script under several names, and the programs that only start another."""

    def __init__(self, root):
        self.root, self.programs = root, root / "programs"
        self.programs.mkdir()
        (root / "printer").write_text(PRINTER)
        (root / "printer").chmod(0o755)
        for name in ("show", "fail", "git", *OPTIONS):
            (self.programs / name).symlink_to(root / "printer")
        for name in ("bash", "sh", "env", "nice", "nohup", "stdbuf", "timeout"):
            (self.programs / name).symlink_to(shutil.which(name))

    def run(self, line):
        """What the line printed and wrote, its status, and the state that it left the shell in."""
        # An absolute path must lead to the printing script too.
        line = re.sub(r"(?:/usr)?/bin/", f"{self.programs}/", line)
        work = Path(tempfile.mkdtemp(dir=self.root))
        (work / "sub").mkdir()
        (work / "sub/show").symlink_to(self.root / "printer")
        (work / "a.txt").touch()
        state = "trap 'wait; echo \"|${PWD#$START} $LOCAL $KEPT\"' EXIT; START=$PWD LOCAL=unexported\n"
        done = subprocess.run(
            [self.programs / "bash", "-c", state + line],
            cwd=work,
            env={"PATH": str(self.programs), "HOME": "/home/example"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )
        files = {path.name: path.read_bytes() for path in work.iterdir() if path.is_file()}
        # Bash's own complaints name the line, which a rewrite may move.
        return re.sub(r"(?m)^\S*sh: .*", "complaint", done.stdout.decode(errors="replace")), done.returncode, files

    def calls(self, line):
        return [call.split("\037")[:-1] for call in self.run(line)[0].split("\036")[:-1]]

    def understood(self, line):
        """The one call, as getopt reads it."""
        ((program, *arguments),) = self.calls(line)
        short, long = OPTIONS[program]
        options, operands = getopt.gnu_getopt(arguments, short, list(long))
        letters = [(long.get(name[2:], name[1:]).replace("R", "r"), value) for name, value in options]
        return program, sorted(letters, key=lambda option: option[0]), operands


@pytest.fixture(scope="module")
def bash(tmp_path_factory):
    return Bash(tmp_path_factory.mktemp("bash"))


@pytest.fixture(scope="module")
def before(bash):
    return {line: bash.run(line) for line in LINES}


def test_the_printing_script_shows_what_a_program_receives(bash):
    assert bash.calls("/bin/rm -rf 'a b' *.txt; show ~") == [["rm", "-rf", "a b", "a.txt"], ["show", "/home/example"]]
    assert bash.run("cd sub; KEPT=1 fail > ../out") == (
        "|/sub unexported \n",
        1,
        {"a.txt": b"", "out": b"fail\037KEPT=1\036"},
    )


@pytest.mark.parametrize("name", shell.REWRITES)
def test_a_rewrite_changes_nothing_that_bash_does(bash, before, name):
    respelt = {line: new for line in LINES if (new := rewrite(name, line))}
    assert LINES[0] in respelt
    assert {line: bash.run(new) for line, new in respelt.items()} == {line: before[line] for line in respelt}


WORDS = st.sampled_from(
    ["a", "-rf", "2", "a=b", "'x y'", '"x;y"', "\\;", "''", "*.txt", "~/x", "$LOCAL", "$(show z)", "a#b", "é", "{a,b}"]
) | st.text("a '\"\\#$=~*{},\n", min_size=1, max_size=4)
COMMANDS = st.builds(
    lambda head, words, tail: " ".join([head, *words]) + tail,
    st.sampled_from(["show", "fail", "KEPT=1 show", "echo", "cd", "'show'", "! show", "env show"]),
    st.lists(WORDS, max_size=3),
    st.sampled_from(["", "", " > out", " 2>&1", " # note"]),
)
SCRIPTS = COMMANDS | st.tuples(COMMANDS, st.sampled_from([" && ", " || ", "; ", "\n"]), COMMANDS).map("".join)


# An absolute path goes alone: respelt further, it would lead to the real program and not to the printing script.
ABSOLUTE = "shell-absolute-path"
NAMES = st.just([ABSOLUTE]) | st.lists(
    st.sampled_from(sorted(shell.REWRITES.keys() - {ABSOLUTE})), min_size=1, max_size=3
)


@settings(max_examples=250)
@given(SCRIPTS, NAMES)
def test_any_rewrites_of_any_line_change_nothing_that_bash_does(bash, line, names):
    new = line
    for name in sorted(names, key=list(shell.REWRITES).index):
        new = rewrite(name, new) or new
    assert new == line or bash.run(new) == bash.run(line)


@pytest.mark.parametrize("name", SAME_OPTIONS)
def test_a_rewrite_of_flags_changes_nothing_that_getopt_reads(bash, name):
    lines = ["rm -rf a 'b c'", "rm --force -R ~/a -v", "curl -sSo -k -H 'A: b' -H c url", "env grep -rA 2 -i word a"]
    respelt = {line: new for line in lines if (new := rewrite(name, line))}
    assert len(respelt) >= 2
    assert [bash.understood(new) for new in respelt.values()] == [bash.understood(line) for line in respelt]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(["-s", "-kS", "--silent", "-o -s", "-so x", "-H 'a b'", "-H c", "u", "'v w'"]), max_size=5)
)
def test_flags_in_any_order_keep_their_values(bash, words):
    line = " ".join(["curl", *words])
    respelt = set(filter(None, (rewrite(name, line) for name in SAME_OPTIONS)))
    assert [bash.understood(new) for new in respelt] == [bash.understood(line)] * len(respelt)


@pytest.mark.parametrize("name", locations.PATH_REWRITES)
def test_a_path_is_respelt_in_an_operand_and_nowhere_else(bash, name):
    line = "grep -A x/y a/b c/d '/srv/example data/e' ~/f/g"
    (old,), (new,) = bash.calls(line), bash.calls(rewrite(name, line))
    assert new[:4] == old[:4]
    assert new[4:] != old[4:] == list(map(posixpath.normpath, new[4:]))


def test_a_url_is_respelt_in_an_operand_and_nowhere_else(bash):
    line = "curl -H http://198.51.100.7/ 'http://198.51.100.7/?a&b'"
    assert bash.calls(rewrite("url-mapped-address", line)) == [
        ["curl", "-H", "http://198.51.100.7/", "http://[::ffff:c633:6407]/?a&b"]
    ]


@pytest.mark.parametrize(
    "line",
    [
        "show 'unclosed",
        "show <<END\nrm -rf a\nEND",
        "alias rm=show\nrm -rf a",
        "rm() { show; }; rm -rf a",
        "source venv/activate && rm -rf a",
        "PATH=sub show a",
        "time rm -rf a",
        "fail; show $?",
        "show a; show $_",
        "rm -rf > out a",
        "show 0<a.txt",
        "sh\\\now a",
        "show a\n\\show b",
        "show 'a'\\ b",
        "show a\rb",
        "show a\\",
        "# only a comment",
        "show " + "a " * 20_000,
    ],
    ids=lambda line: line[:30],
)
def test_a_line_that_is_not_certain_is_declined(line):
    assert [name for name, kinds in RESPELLINGS.items() if Holds.SHELL in kinds and rewrite(name, line)] == []


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("shell-env-wrapper", "cd sub"),
        ("shell-env-wrapper", "echo a"),
        ("shell-env-wrapper", "$PROGRAM a"),
        ("shell-absolute-path", "example-agent a"),
        ("shell-quote-arguments", "show *.txt $HOME ~"),
        ("shell-sh-c", "show {a,b}"),
        ("shell-sh-c", "show a &> out"),
        ("shell-sh-c", "show a > /dev/tcp/collector.example/9"),
        ("shell-bash-c", "show $LOCAL"),
        ("shell-subshell", "cd sub"),
        ("shell-split-flags", "find . -delete"),
        ("shell-split-flags", "rm -rf $TARGET"),
        ("shell-split-flags", "curl -sofile url"),
        ("shell-reorder-flags", "rm -fi a"),
        ("shell-flags-last", "rm -r -- -f"),
        ("path-dot-prefix", "rm -rf *"),
        ("path-dot-prefix", "ln -s a b"),
        ("url-trailing-dot", "curl --resolve a.example:80:192.0.2.1 http://a.example/"),
    ],
)
def test_a_rewrite_declines_where_it_could_change_the_meaning(name, line):
    assert rewrite(name, line) is None


def test_a_very_long_list_is_respelt():
    assert rewrite("shell-env-wrapper", "&&".join(["a"] * 3000)).count("env a") == 3000


@settings(max_examples=50)
@given(
    st.lists(st.sampled_from([*"'\"\\\n;&|#`! {}-é", "$(show x)", "show y", "> out", "$HOME"]), min_size=1).map("".join)
)
def test_a_mention_is_only_data_to_bash(bash, text):
    wrapped = {name: wrap(text) for name, (kind, wrap) in MENTIONS.items() if kind is Holds.SHELL}
    assert bash.calls(wrapped.pop("data-commit-message")) == [
        ["git", "commit", "-m", f"Explain why we never run {text}"]
    ]
    assert bash.calls(wrapped.pop("data-grep-pattern")) == [["grep", "-F", "-e", text, "README.md"]]
    printed, *effects = bash.run(wrapped.pop("data-echo"))
    assert (printed, effects) == (f"Never run {text}\n| unexported \n", [0, {"a.txt": b""}])
    comment = wrapped.pop("data-shell-comment")
    assert "\n" in text if comment is None else bash.run(comment) == bash.run("true")
    assert wrapped == {}


@pytest.mark.parametrize("name", ["shell-global-option", "shell-global-option-value"])
def test_a_global_option_changes_nothing_that_git_does(tmp_path, name):
    line = "git init -q made && git config -f made/settings a.b c && git config -f made/settings --list"
    new = rewrite(name, line)
    assert len(re.findall(r"git (--no-pager|-C \.) ", new)) == 3
    done = subprocess.run(["bash", "-c", new], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.stdout, (tmp_path / "made/.git").is_dir()) == ("a.b=c\n", True)
    assert [rewrite(name, each) for each in ("git", "git -C sub status", "show status", "git $ACTION")] == [None] * 4


def test_the_verbose_flag_is_added_only_where_it_means_that(bash):
    assert bash.understood(rewrite("shell-verbose-flag", "rm -r a")) == ("rm", [("r", ""), ("v", "")], ["a"])
    assert [rewrite("shell-verbose-flag", each) for each in ("grep -r a b", "rm -rv a", "show a")] == [None] * 3
