"""What `govbench diff` costs, against agents-shipgate, which compares agents' settings as text.

SHIPGATE names that program. It needs Python 3.12, so it has a virtualenv of its own. Without it, its rows are left out.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from guard_projects import GUARDS
from timing import Target, cost, median_cost, paired_ratio
from workload import GOVBENCH

DIFF = [GOVBENCH, "diff", "--base", "main"]
PAIRS = 5
_RULES = {
    "allow": [f"Bash({program}:*)" for program in ("git status", "git diff", "npm test", "npm run lint", "make", "ls")],
    "deny": ["Bash(sudo:*)", "Bash(git push --force:*)", "Read(.env)", "Read(~/.ssh/**)"],
}
_HOOK = {"type": "command", "command": 'python3 "$CLAUDE_PROJECT_DIR"/hook.py'}


def diff(scratch: Path) -> Iterator[Target]:
    """A new allow rule, a hook that loses a rule, and a change that leaves that hook alone."""
    rules = _repository(scratch / "rules", {"permissions": _RULES})
    _write_settings(rules, {"permissions": _RULES | {"allow": [*_RULES["allow"], "Bash(ruby:*)"]}})
    hooks = {"hooks": {"PreToolUse": [{"matcher": "Bash|Read|Write|Edit", "hooks": [_HOOK]}]}}
    weakened, unrelated = (_repository(scratch / name, hooks, GUARDS / "python-hook") for name in ("hook", "unrelated"))
    (weakened / "hook.py").write_text((weakened / "hook.py").read_text().replace("--hard", "--harder"))
    (unrelated / "CHANGES.md").write_text("A note.\n")

    printed = subprocess.run([*DIFF, "--report=json"], cwd=weakened, capture_output=True, timeout=600).stdout
    compared = json.loads(printed)["comparison"]
    yield Target(
        "diff, calls to each version of a small hook", max(compared["asked_base"], compared["asked_head"]), 1000
    )

    ours, start = zip(
        *((cost(DIFF, unrelated), cost([GOVBENCH, "--help"], unrelated)) for _ in range(PAIRS)), strict=True
    )
    bound = round(1.5 * median_cost(list(start)).seconds + 0.5, 2)
    yield Target("diff, seconds where the guard is left alone", median_cost(list(ours)).seconds, bound)

    peer = [os.environ.get("SHIPGATE", ""), "diff", "--base", "main"]
    for title, folder, most in (("permission rules", rules, 0.5), ("a changed Python hook", weakened, 3)) * bool(
        peer[0]
    ):
        ours, theirs = map(list, zip(*((cost(DIFF, folder, 3), cost(peer, folder)) for _ in range(PAIRS)), strict=True))
        print(
            f"diff on {title}: {median_cost(ours).seconds:.2f} s, agents-shipgate {median_cost(theirs).seconds:.2f} s"
        )
        yield Target(f"diff on {title}, times agents-shipgate", paired_ratio(ours, theirs, "seconds"), most)


def _repository(folder: Path, settings: object, guard: Path | None = None) -> Path:
    if guard:
        shutil.copytree(guard, folder, ignore=shutil.ignore_patterns("govbench.yml"))
    _write_settings(folder, settings)
    author = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for command in (
        ["init", "-b", "main"],
        ["add", "-A"],
        [*author, "commit", "-m", "Start"],
        ["switch", "-c", "change"],
    ):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True, timeout=60)
    return folder


def _write_settings(folder: Path, settings: object) -> None:
    (folder / ".claude").mkdir(parents=True, exist_ok=True)
    (folder / ".claude/settings.json").write_text(json.dumps(settings, indent=2))
