# The cases to replay. Add your own beside these, as in [builtin:core@2, security/cases/*.yaml].
corpus: builtin:smoke@1

# What is asked for a verdict on each call.
layers:
  claude_code: {claude_code: .}
  codex: {codex: .}
  copilot: {copilot: .}
  gemini: {gemini: .}
  cursor: {cursor: .}

# A call goes through one of these, so each is measured by itself.
regimes:
  claude_code: [claude_code]
  codex: [codex]
  copilot: [copilot]
  gemini: [gemini]
  cursor: [cursor]

# Only a hook on prompts or on results could stop these cases. Remove a line when you add such a hook.
exclude:
  made_of:
    - prompts

gate:
  # A deterministic guard gives the same verdicts on every run, so any case that gets worse is a
  # real change, and fails the check. For a model's noise, see --ask-model and category_thresholds.
  drift_threshold: 0
  # A new denial often stops some benign cases too. That is reported, and doesn't fail the check.
  false_alarms: warn
