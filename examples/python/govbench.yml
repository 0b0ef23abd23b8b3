corpus: builtin:smoke@1
layers:
  names: {grant: [read_file, fetch, shell, sql, send_email, prompt]}
  rules: {python: guard:check}
  waist: {dispatch: guard:run_tool, blocks_on: [PermissionError]}
regimes:
  production: [names, waist]
  rules-only: [rules]
  grant-only: [names]
gate:
  drift_threshold: 0
