corpus: builtin:smoke@1
layers:
  doberman:
    builtin: doberman
    sweep: {mode: [balanced, light, strict, paranoid]}  # the first is the headline
gate:
  drift_threshold: 0
