# Any file may change a guard's verdicts, so both hooks always run. pre-commit hides the output of a hook that
# passes, and with it the warning that there is no baseline, so both require one.
- id: govbench
  name: govbench
  description: Fail when the guard got worse. The guard runs in pre-commit's environment, or the settings' interpreter.
  entry: govbench run --require-baseline
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: govbench-system
  name: govbench
  description: The same with the govbench on your PATH. The guard runs in your own environment.
  entry: govbench run --require-baseline
  language: system
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
