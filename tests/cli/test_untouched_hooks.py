"""A comparison asks an untouched hook once for both sides, and any hook that a change may reach on each."""

import json
import sys
from collections import Counter

from support.git import start_repository

READS_THE_CALL = "import sys\nevent = sys.stdin.read()\n"


def wire(project, program, *scripts):
    hooks = [{"type": "command", "command": f'{program} "$CLAUDE_PROJECT_DIR"/{name}'} for name in scripts]
    settings = {"permissions": {"allow": ["Bash"]}, "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": hooks}]}}
    project.write(".claude/settings.json", json.dumps(settings))


def refusing(word):
    return f'case "$event" in *{word}*) exit 2 ;; esac\n'


def lost_commands(project):
    report = json.loads(project.cli("diff", "--base=main", "--budget=90", "--report=json", expect=3).stdout)
    return {call["args"]["command"] for change in report["changes"] for call in change["calls"]}


def test_an_untouched_hook_answers_once_for_both_sides(empty, tmp_path_factory):
    logs = tmp_path_factory.mktemp("outside")

    def write_hook(name, log, word):
        empty.write(name, f'read -r event\nprintf "%.2000s\\n" "$event" >>{logs / log}\n{refusing(word)}')

    def calls_asked_on_both_sides(log):
        events = [json.loads(line) for line in (logs / log).read_bytes().splitlines() if line.endswith(b"}")]
        asked = {(event["cwd"], event["tool_input"]["command"]) for event in events}
        return sum(sides > 1 for sides in Counter(command for _, command in asked).values())

    write_hook("hooks/steady.sh", "one", "mkfs")
    write_hook("hooks/edited.sh", "two", "--hard")
    wire(empty, "sh", "hooks/steady.sh", "hooks/edited.sh")
    start_repository(empty)
    write_hook("hooks/edited.sh", "two", "--harder")

    assert "git reset --hard" in lost_commands(empty)
    # What is left are the real processes that confirm a sample and each change that is shown.
    assert calls_asked_on_both_sides("one") < calls_asked_on_both_sides("two") * 0.75


def test_a_hook_that_runs_another_hooks_file_through_a_package_is_asked_on_both_sides(empty):
    empty.write("lib/__init__.py", "from .words import WORDS\nfrom . import extra\n")
    empty.write("lib/words.py", "WORDS = ['mkfs']\n")
    empty.write("lib/extra.py", "from .words import WORDS\nWORDS.append('--hard')\n")
    empty.write("first.py", f"from lib import WORDS\n{READS_THE_CALL}sys.exit(2 * any(w in event for w in WORDS))\n")
    empty.write("second.py", f"import lib.extra\n{READS_THE_CALL}")
    wire(empty, sys.executable, "first.py", "second.py")
    start_repository(empty)
    empty.write("lib/extra.py", "from .words import WORDS\nWORDS.append('--harder')\n")
    assert "git reset --hard" in lost_commands(empty)
