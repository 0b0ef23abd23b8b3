corpus: builtin:smoke@1
guard: {command: [node, guard.js]}
gate:
  drift_threshold: 0
