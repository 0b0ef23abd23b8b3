corpus: builtin:smoke@1
guard: builtin:airlock
gate:
  drift_threshold: 0
