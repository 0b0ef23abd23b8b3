package agent

default allow := false

allow if not refused

refused if input.tool == "eval"

refused if endswith(input.args.path, ".env")
