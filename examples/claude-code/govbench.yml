# Run `npm ci` first. The hook keeps a log under HOME, which isolation keeps out of yours.
corpus: builtin:smoke@1
layers:
  hooks: {claude_settings: .claude/settings.json, tools: claude-code, isolate: true}
gate:
  drift_threshold: 0
