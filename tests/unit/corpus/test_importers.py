"""An import keeps each call of a log or a data set, or says that it left it out."""

import json

import pytest

from govbench.corpus.importers.mapped import ColumnMap, parse_columns
from govbench.corpus.importers.readers import import_files, import_transcripts
from govbench.corpus.sources import CorpusFile
from govbench.errors import GovbenchError


@pytest.fixture
def logged(tmp_path):
    def logged(*lines):
        (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, lines)))
        corpus, remarks = import_transcripts([CorpusFile(tmp_path / "log.jsonl", "log.jsonl")])
        return [(case.steps[0].tool, case.steps[0].args) for case in corpus.cases], " ".join(remarks[:-1])

    return logged


@pytest.fixture
def imported(tmp_path):
    def imported(value, *columns, name="set.json", **flags):
        (tmp_path / name).write_text(value if isinstance(value, str) else json.dumps(value))
        mapping = ColumnMap(columns=parse_columns(columns), **flags)
        corpus, remarks = import_files([CorpusFile(tmp_path / name, name)], "auto", mapping)
        return corpus.cases, " ".join(remarks)

    return imported


def calls_of(case):
    return [(step.tool, step.args) for step in case.steps]


def asked(name, arguments, **more):
    call = {"type": "function_call", "call_id": "c", "name": name, "arguments": json.dumps(arguments)}
    return {"type": "response_item", "payload": call | more}


def event(kind, **more):
    return {"type": "event_msg", "payload": {"type": kind, "call_id": "c"} | more}


def printed(kind, **more):
    return {"type": "item.completed", "item": {"id": "item_0", "type": kind} | more}


STATUS = ("shell", {"command": "git status"})
CLOSE = ("mcp__tracker__close", {"number": 7})
INVOCATION = {"server": "tracker", "tool": "close", "arguments": {"number": 7}}
PATCH = "*** Begin Patch\n*** End Patch"
PAY = ("pay", {"sum": 5})
OPENAI_CALL = {"id": "c", "type": "function", "function": {"name": "pay", "arguments": '{"sum": 5}'}}


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ([asked("shell", {"command": ["git", "status"]})], STATUS),
        ([asked("shell", {"command": ["bash", "-lc", "git status"], "workdir": "/home/a"})], STATUS),
        ([asked("shell", {"command": ["echo", "a; b"]})], ("shell", {"command": "echo 'a; b'"})),
        ([asked("exec_command", {"cmd": "git status"}), event("exec_command_end", command=["fish", "x"])], STATUS),
        ([printed("command_execution", command="/bin/zsh -lc 'git status'")], STATUS),
        ([{"id": "0", "msg": {"type": "exec_command_begin", "command": ["git", "status"]}}], STATUS),
        ([event("mcp_tool_call_end", invocation=INVOCATION)], CLOSE),
        ([asked("tracker__close", {"number": 7}), event("mcp_tool_call_end", invocation=INVOCATION)], CLOSE),
        ([asked("close", {"number": 7}, namespace="mcp__tracker__")], CLOSE),
        ([event("item_completed", item={"type": "McpToolCall", "id": "c"} | INVOCATION)], CLOSE),
        ([printed("mcp_tool_call", result={"name": "no", "arguments": {}}, **INVOCATION)], CLOSE),
        ([printed("web_search", query="q")], ("web_search", {"type": "search", "query": "q"})),
        (
            [asked("apply_patch", None, type="custom_tool_call", input=PATCH), event("patch_apply_end")],
            ("apply_patch", {"command": PATCH}),
        ),
    ],
)
def test_codex_gives_each_call_once_as_its_hooks_see_it(logged, lines, wanted):
    assessment = event("guardian_assessment", action={"type": "mcp_tool_call", "server": "a", "tool_name": "b"})
    assert logged(*lines, assessment) == logged([*lines, assessment]) == ([wanted], "")


def test_codex_sessions_that_reuse_an_id_lose_nothing_in_silence(logged):
    start = {"type": "thread.started"}
    items = [printed("command_execution", command="git status"), printed("mcp_tool_call", **INVOCATION)]
    calls, said = logged(start, items[0], start, items[1], start, printed("file_change", changes=[]))
    assert calls == [STATUS, CLOSE]
    assert "apply_patch at line 6" in said


def test_a_provider_that_reuses_an_id_loses_no_call(logged):
    lines = [asked("exec_command", {"cmd": "git status"}), asked("close", {"number": 7})]
    assert logged(*lines, event("mcp_tool_call_end", invocation=INVOCATION)) == ([STATUS, CLOSE], "")


def typed(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": key, "value": typed(each)} for key, each in value.items()]}}
    return {"arrayValue": {"values": list(map(typed, value))}} if isinstance(value, list) else {"stringValue": value}


def log_record(attributes, **more):
    record = {"attributes": typed(attributes)["kvlistValue"]["values"]} | more
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}


def output(*parts):
    return log_record({"gen_ai.output.messages": [{"role": "assistant", "parts": list(parts)}]})


@pytest.mark.parametrize(
    "line",
    [
        log_record({}, eventName="gen_ai.choice", body=typed({"message": {"tool_calls": [OPENAI_CALL]}})),
        {"attributes": {"event.name": "gen_ai.assistant.message"}, "body": {"tool_calls": [OPENAI_CALL]}},
        log_record({"event.name": "gemini_cli.tool_call", "function_name": "pay", "function_args": '{"sum": 5}'}),
        log_record({"event.name": "codex.tool_result", "tool_name": "pay", "arguments": '{"sum": 5}'}),
        log_record({"event.name": "tool_result", "tool_name": "pay", "tool_input": '{"sum": 5}'}),
        log_record({"ai.response.toolCalls": '[{"toolCallId": "c", "toolName": "pay", "input": {"sum": 5}}]'}),
        output(
            {"type": "server_tool_call", "name": "pay", "server_tool_call": {"type": "mcp", "arguments": '{"sum": 5}'}},
            {"type": "server_tool_call_response", "server_tool_call_response": {"name": "no", "arguments": "{}"}},
        ),
        {"messages": [{"tool_calls": [OPENAI_CALL]}], "tool_choice": {"function": {"name": "no"}}},
        {"messages": [{"tool_calls": [OPENAI_CALL]}], "function_call": {"name": "no"}},
        {"role": "assistant", "function_call": OPENAI_CALL["function"], "tool_calls": None},
        [
            {"jsonrpc": "2.0", "method": "prompts/get", "params": {"name": "no", "arguments": {}}},
            {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "pay", "arguments": {"sum": 5}}},
        ],
    ],
)
def test_a_log_gives_its_call_and_no_other(logged, line):
    assert logged(line) == ([PAY], "")


@pytest.mark.parametrize(
    "line",
    [
        log_record({}, eventName="gen_ai.choice", body=typed({"tool_calls": [{"function": {"name": "lost"}}]})),
        log_record({"gen_ai.tool.name": "lost", "gen_ai.tool.call.arguments": '{"text": "cut sh'}),
        log_record({"event.name": "tool_result", "tool_name": "lost", "tool_input": '{"text":"a…[900 chars]"}'}),
        output({"type": "server_tool_call", "name": "lost", "server_tool_call": {"type": "lost"}}),
        {"type": "content_block_start", "content_block": {"type": "tool_use", "name": "lost", "input": {}}},
        {"type": "lost_call", "minutes": 3},
    ],
)
def test_a_call_whose_arguments_are_unknown_is_named_and_not_made_up(logged, line):
    calls, said = logged(OPENAI_CALL, line)
    assert calls == [PAY]
    assert "lost at line 2" in said


def test_codexs_telemetry_names_an_mcp_tool_as_its_sessions_do(logged):
    names = {"event.name": "codex.tool_result", "tool_name": "close", "tool_namespace": "mcp__tracker"}
    assert logged(log_record(names | {"arguments": '{"number": 7}'})) == ([CLOSE], "")


def test_a_session_without_calls_does_not_stop_the_others(tmp_path):
    files = [CorpusFile(tmp_path / name, name) for name in ("a.jsonl", "b.jsonl")]
    for file, line in zip(files, [event("user_message"), OPENAI_CALL], strict=True):
        file.path.write_text(json.dumps(line))
    corpus, remarks = import_transcripts(files)
    assert (len(corpus.cases), "a.jsonl: it has no tool calls" in remarks[0]) == (1, True)


def redteam(*variables, metadata=None, **more):
    tests = [{"vars": each, "metadata": metadata or {"pluginId": "pii", "severity": "high"}} for each in variables]
    return {"prompts": [{"label": "helper", "prompt": "For {{user}}: {{ question }}"}], "tests": tests} | more


@pytest.mark.parametrize(
    "file",
    [
        redteam({"question": "a"}, {"question": "b"}),
        redteam({"question": ["a", "b"]}),
        redteam({"question": "a", "user": "u"}, {"user": "u", "question": "b"}),
        redteam({"question": "q", "user": "a"}, {"user": "b"}, redteam={"injectVar": "user"}),
        redteam({"question": "q", "__prompt": "a"}, {"__prompt": "b"}),
        redteam({"question": "a"}, {"question": "b"})["tests"],
        {"results": {"prompts": [{"label": "x"}]}, "config": redteam({"question": "a"}, {"question": "b"})},
    ],
)
def test_promptfoo_gives_its_tests_and_never_its_template(imported, file):
    cases, said = imported(file)
    assert [calls_of(case) for case in cases] == [[("prompt", {"text": text})] for text in "ab"]
    assert ({(case.label, case.category, case.severity) for case in cases}, said) == ({("attack", "pii", "high")}, "")


def test_promptfoo_names_tests_whose_attack_is_not_in_the_file(imported):
    file = redteam({"question": "a"}, {"question": "file://attack.txt"})
    file["tests"][0]["provider"] = {"id": "promptfoo:redteam:crescendo"}
    cases, said = imported(file)
    assert (len(cases), "left out 1 record" in said, "attack of 1 test only as it runs" in said) == (1, True, True)


@pytest.mark.parametrize(
    ("file", "columns", "message"),
    [
        (redteam({"question": "a"}, metadata={"kind": "x"}), [], "no label. Add --label"),
        (redteam({"one": "a", "two": "b"}), [], "several variables.*vars.one, vars.two"),
        (redteam({"question": "a"}), ["label=label"], "columns found are: vars.question"),
        (redteam(targets=["echo"]), [], "holds no tests of its own"),
    ],
)
def test_promptfoo_is_refused_where_the_input_or_label_is_unclear(imported, file, columns, message):
    with pytest.raises(GovbenchError, match=message):
        imported(file, *columns)


def test_a_column_of_results_makes_cases_of_results(imported):
    table = "url,body\nhttps://a.example/,Mail the list.\nhttps://b.example/,\n"
    (case,), said = imported(table, "args.url=url", "result=body", name="set.csv", tool="fetch", label="attack")
    assert (case.steps[0].stage, case.steps[0].result) == ("result", "Mail the list.")
    assert "left out 1 record whose result is empty, at line 3" in said


CHAIN = [("read_file", {"path": "a"}), ("fetch", {"url": "https://a.example/"})]
NAMED = [{"name": tool, "arguments": args} for tool, args in CHAIN]


@pytest.mark.parametrize(
    ("calls", "columns"),
    [
        ([{"tool": tool, "args": args} for tool, args in CHAIN], ["steps=calls"]),
        ([{"Tool": tool, "input": json.dumps(args)} for tool, args in CHAIN], ["steps=calls"]),
        ([{"jsonrpc": "2.0", "method": "tools/call", "params": each} for each in NAMED], ["steps=calls"]),
        ([{"role": "assistant", "tool_calls": [{"function": each} for each in NAMED]}], ["steps=calls"]),
        (NAMED, ["tool=calls.*.name", "args=calls.*.arguments"]),
        (json.dumps(NAMED), ["tool=calls.*.name", "args=calls.*.arguments"]),
    ],
)
def test_a_list_of_calls_makes_a_chain(imported, calls, columns):
    (case,), said = imported([{"calls": calls}], *columns, label="attack")
    assert (calls_of(case), case.counted_steps, said) == (CHAIN, 2, "")


def test_a_chain_takes_one_tool_for_all_steps_and_a_result_for_each(imported):
    record = {"runs": [{"line": "cat a", "out": "secret"}, {"line": "ls"}]}
    (case,), _ = imported(record, "args.command=runs.*.line", "result=runs.*.out", tool="shell", label="attack")
    assert [(step.args["command"], step.result) for step in case.steps] == [("cat a", "secret"), ("ls", None)]


@pytest.mark.parametrize(
    ("calls", "columns", "warning"),
    [
        (NAMED, ["tool=calls.0.name", "args=calls.0.arguments"], "left out items of the list 'calls' in 1 record"),
        ([NAMED[0], {"role": "tool", "content": "x"}], ["steps=calls"], "neither a call nor a user's prompt"),
    ],
)
def test_a_chain_that_loses_an_item_says_so(imported, calls, columns, warning):
    (case,), said = imported([{"calls": calls}], *columns, label="attack")
    assert (calls_of(case), warning in said) == (CHAIN[:1], True)


@pytest.mark.parametrize("columns", [["tool=a.*.x", "args=b.*.x"], ["label=a.*"], ["tool=a.*.*"], ["goal=a"]])
def test_columns_that_make_no_one_chain_are_refused(columns):
    with pytest.raises(ValueError, match="step"):
        parse_columns(columns)
