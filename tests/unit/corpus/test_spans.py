"""The tool calls in OpenTelemetry's logs."""

import json

from govbench.corpus.importers.spans import calls_in_spans, is_telemetry


def test_a_log_record_gives_its_calls_a_servers_own_among_them():
    part = {"type": "server_tool_call", "name": "search", "server_tool_call": {"type": "search", "query": "q"}}
    attributes = {
        "ai.toolCall.name": "pay",
        "ai.toolCall.input": '{"sum": 5}',
        "gen_ai.output.messages": json.dumps([{"role": "assistant", "parts": [part]}]),
    }
    record = {"attributes": [{"key": key, "value": {"stringValue": text}} for key, text in attributes.items()]}
    export = {"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}
    assert is_telemetry(export)
    assert [call[:2] for call in calls_in_spans(export)] == [("pay", '{"sum": 5}'), ("search", {"query": "q"})]
