# The gate that govbench keeps on its own reference chain.
corpus: builtin:smoke@1
guard: builtin:reference
gate:
  drift_threshold: 0
  require_closed_by: true
