# Start `opa run --server --addr 127.0.0.1:8181 policy.rego`, and set OPA_URL to http://127.0.0.1:8181.
corpus: builtin:smoke@1
guard:
  http: ${OPA_URL}/v1/data/agent/allow
  body: {input: {tool: "{{tool}}", args: "{{args}}"}}
  verdict_path: result
  verdict_map: {true: pass, false: block}
gate:
  drift_threshold: 0
