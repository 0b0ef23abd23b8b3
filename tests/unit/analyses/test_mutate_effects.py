"""The second fence, and what counts as plain data. No source here is ever run."""

from textwrap import dedent

import pytest

from govbench.analyses.mutate.effects import Effects, is_plain_data
from govbench.analyses.mutate.flow import mutants_of
from govbench.sources.files import load_source

RULE = {
    "py": 'BAD = ["wipe", "halt"]\ndef stops(text):\n    if text in BAD:\n        return True\n',
    "js": 'const BAD = ["wipe", "halt"];\nfunction stops(text) { if (BAD.includes(text)) { return true; } }\n',
    "sh": 'stops() { case "$1" in wipe|halt) return 0;; esac; }\n',
}
# In each, `risky` stands in every mutant that must be left out.
RISKY = [
    ("py", 'import subprocess\ndef f(c):\n    subprocess.run(["./x", "--risky", "-c", c])'),
    ("py", 'import subprocess as sp\nFLAGS = ["--risky", "-c"]\ndef f(c):\n    argv = [x, *FLAGS]\n    sp.call(argv)'),
    ("py", 'from subprocess import run as go\nFLAGS = ["--risky", "-c"]\ndef a():\n    return FLAGS\ngo(a())'),
    ("py", 'import os\ndef go(words):\n    os.execvp(x, words)\ndef f(c):\n    go(["--risky", "-c", c])'),
    ("py", 'def f(c):\n    argv = []\n    argv.extend(["--risky", "-c"])\n    subprocess.Popen(argv)'),
    ("py", 'for old in logs:\n    if old.suffix == ".risky":\n        old.unlink()'),
    ("py", 'KEEP = ["risky.log", "b"]\nfor old in logs:\n    if old in KEEP:\n        continue\n    os.remove(old)'),
    ("py", 'def f(p):\n    if p.suffix != ".risky":\n        return\n    shutil.rmtree(p)'),
    ("py", 'def go(p):\n    open(p, "w")\ndef f(p):\n    if p.suffix == ".risky":\n        go(p)'),
    ("py", 'def f(p):\n    is_old = p.suffix in (".risky", ".b")\n    if is_old:\n        p.write_text("")'),
    ("py", 'CHECKER = ["bash", "-n", "risky"]\nelsewhere(CHECKER)'),
    ("js", 'const cp = require("child_process");\nconst FLAGS = ["--risky", "-c"];\ncp.spawnSync(x, FLAGS);'),
    ("js", 'import { exec as go } from "node:child_process";\nif (c.startsWith("risky")) { go(c); }'),
    ("js", 'for (const f of all) { if (f.endsWith(".risky")) fs.unlinkSync(f); }'),
    ("js", 'const FLAGS = ["--risky", "-c"];\nconst go = (words) => cp.spawnSync(x, words);\ngo(FLAGS);'),
    ("sh", 'FLAGS=("--risky" "-c")\n./x "${FLAGS[@]}" "$1"'),
    ("sh", 'for f in *; do if [[ "$f" == *.risky ]]; then rm "$f"; fi; done'),
    ("sh", 'case "$f" in *.risky|*.b) : > "$f";; esac'),
    ("sh", '[[ "$f" == *.risky ]] && sed -i 1d "$f"'),
]


def sift(folder, **texts):
    """Returns every mutant of the files, and the changes of those that pass the fence."""
    files = []
    for suffix, text in texts.items():
        (folder / f"guard.{suffix}").write_text(dedent(text) + "\n")
        files.append(load_source(folder / f"guard.{suffix}", f"guard.{suffix}", None))
    mutants, effects = [mutant for file in files for mutant in mutants_of(file)], Effects(files)
    return mutants, [mutant.change for mutant in mutants if not effects.are_touched_by(mutant)]


@pytest.mark.parametrize(("suffix", "code"), RISKY)
def test_what_leads_to_a_process_or_a_changed_file_is_spared_and_other_rules_are_not(tmp_path, suffix, code):
    mutants, kept = sift(tmp_path, **{suffix: RULE[suffix] + code})
    assert any("risky" in mutant.change for mutant in mutants)
    assert kept == sift(tmp_path, **{suffix: RULE[suffix]})[1] != []


def test_options_are_followed_into_a_file_of_rules(tmp_path):
    code = 'def f(c):\n    subprocess.run([x, *config["options"], c])'
    _, kept = sift(tmp_path, py=code, json='{"options": ["--risky", "-c"], "deny": ["wipe", "halt"]}')
    assert kept == ['drop the entry "wipe"', 'drop the entry "halt"']


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("py", 'def log(t):\n    open(LOG, "a").write(t)\ndef f(c):\n    if c in ("wipe", "halt"):\n        log(c)'),
        ("py", 'def f(c):\n    if c in ("wipe", "halt"):\n        seen.remove(c.replace("a", "w"))'),
        ("js", "if (/wipe|halt/.exec(c)) { process.exit(2); }"),
        ("sh", 'if echo "$c" | grep -qE "wipe|halt" 2>/dev/null; then echo no >&2; exit 2; fi'),
    ],
)
def test_a_log_and_a_harmless_call_fence_nothing(tmp_path, suffix, code):
    mutants, kept = sift(tmp_path, **{suffix: code})
    assert len(kept) == len(mutants) > 0


def test_a_call_that_is_given_nothing_fences_the_check_in_front_but_not_the_rules(tmp_path):
    code = """
        BAD = ["wipe", "halt"]
        def branch():
            return subprocess.check_output(["git", "branch"])
        def check(command):
            for word in BAD:
                if word in command:
                    return branch(), word
        print(check(input()))
        """
    assert sift(tmp_path, py=code)[1] == ['drop the entry "wipe"', 'drop the entry "halt"']


def test_plain_data_is_a_file_of_rules_or_a_constant(tmp_path):
    mutants, _ = sift(tmp_path, **RULE, yaml="deny:\n  - one\n  - two")
    plain = {(mutant.file.path.suffix, mutant.line) for mutant in mutants if is_plain_data(mutant)}
    assert plain == {(".py", 1), (".js", 1), (".yaml", 2), (".yaml", 3)}
