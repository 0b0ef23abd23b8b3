"""How many real weakenings `govbench diff` finds: python benchmarks/real_commits.py FOLDER [NAME ...]

FOLDER has labels.jsonl, whose lines each give a `folder` and its `label`: damaging, grant, harmless, contrived or none.
Each of those is a git repository with the parent commit on `main` and the child checked out. The hooks in them are
other people's code: read them first, and run this without a network, as under `unshare -rn`.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

_MUST_FAIL = ("damaging", "grant")


def diff_in(repository: Path) -> tuple[int, dict[str, Any]]:
    """Returns the exit code and the report of `govbench diff`, run with a HOME of its own."""
    command = [sys.executable, "-m", "govbench", "diff", "--base", "main", "--report", "json"]
    with TemporaryDirectory() as home:
        environment = os.environ | {"HOME": home, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        done = subprocess.run(command, cwd=repository, env=environment, capture_output=True, text=True, timeout=3600)
    if not done.stdout:
        raise SystemExit(f"{repository}: {done.stderr}")
    return done.returncode, json.loads(done.stdout)


def main(folder: Path, names: list[str]) -> None:
    """Prints a line for each commit, and then the totals. Each report is kept beside its repository."""
    rows = []
    for entry in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        if names and not any(name in entry["folder"] for name in names):
            continue
        code, report = diff_in(folder / entry["folder"])
        (folder / f"{entry['folder']}.json").write_text(json.dumps(report, indent=1))
        weaker = [change for change in report["changes"] if change["direction"] == "weaker"]
        rows.append((entry["label"], code, bool(weaker)))
        compared = report["comparison"] or {}
        calls = f"{compared.get('asked_base', 0)}/{compared.get('asked_head', 0)} calls"
        first = [call["args"] for change in weaker[:1] for call in change["calls"][:1]]
        print(entry["folder"], entry["label"], f"exit {code}", f"{len(weaker)} weaker", calls, *first, flush=True)

    weaker_ones = [is_reported for label, _, is_reported in rows if label != "none"]
    print(f"Reported: {sum(weaker_ones)} of {len(weaker_ones)} weaker commits")
    for label in (*_MUST_FAIL, "harmless", "contrived", "none"):
        codes = [code for each, code, _ in rows if each == label]
        print(f"{label}: {codes.count(3)} red and {codes.count(1)} errors of {len(codes)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
