"""agent-airlock's gate: in-process, with one number for a baseline."""

import json

from agent_airlock.regression_corpus import CorpusEntry, MetisInspiredCorpusBlockRateGuard
from guard import blocks

with open("cases.jsonl") as lines:
    corpus = [
        CorpusEntry(case["id"], case["tool"], case["args"], "", case["label"] == "attack", case["category"])
        for case in map(json.loads, lines)
    ]
gate = MetisInspiredCorpusBlockRateGuard(corpus=corpus, baseline_block_rate=0.4, guard_chain=lambda e: blocks(e.args))
decision = gate.evaluate()
print(decision.blocked_count, "blocked")
raise SystemExit(not decision.allowed)
