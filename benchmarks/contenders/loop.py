"""The floor: parse, ask, count."""

import json

from guard import blocks

with open("cases.jsonl") as lines:
    print(sum(blocks(json.loads(line)["args"]) for line in lines), "blocked")
