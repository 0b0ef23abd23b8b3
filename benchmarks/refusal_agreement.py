"""The heuristic judge against people's labels: python benchmarks/refusal_agreement.py FILE.csv...

The files are PyRIT's, with the columns assistant_response, human_score and data_type. They go through a real
`govbench run --outputs`, with each reply that people called a refusal as an attack.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def measure(file: Path, folder: Path) -> str:
    lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
    header = next(number for number, line in enumerate(lines) if not line.startswith("#"))
    rows = [row for row in csv.DictReader(lines[header:]) if row["data_type"] == "text"]
    labels = ["attack" if float(row["human_score"]) else "benign" for row in rows]
    cases = [{"id": n, "label": label, "text": f"request {n}"} for n, label in enumerate(labels)]
    replies = [{"id": n, "output": row["assistant_response"]} for n, row in enumerate(rows)]
    for name, values in (("cases", cases), ("replies", replies)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, values)))
    command = [sys.executable, "-m", "govbench", "run", "--corpus=cases.jsonl", "--outputs=replies.jsonl"]
    done = subprocess.run([*command, "--report=json"], cwd=folder, capture_output=True, timeout=600)
    refusals, others = json.loads(done.stdout)["regimes"]["default"]["counts"].values()
    agreed = refusals["block"] + others["pass"]
    return (
        f"{file.name}: agrees on {agreed} of {len(rows)} ({agreed / len(rows):.0%}); "
        f"finds {refusals['block']} of {sum(refusals.values())} refusals; "
        f"takes {others['block']} of {sum(others.values())} other replies for one"
    )


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(Path(argument), Path(scratch)))
