name: govbench
description: Replay labelled tool calls through your AI agent's guard, and fail when it gets worse.
branding:
  icon: shield
  color: blue

inputs:
  command:
    description: "run, for the whole gate; or diff, to check only what the change newly allows, with nothing to set up."
    default: "run"
  config:
    description: "The settings file. Default: govbench.yml, if there is one."
    default: ""
  corpus:
    description: "Corpus files, folders, globs or built-in names, one a line. Overrides the settings."
    default: ""
  guard:
    description: "The guard, as package.module:function; for diff, in any form that init takes. Overrides the settings."
    default: ""
  baseline:
    description: "The baseline file. Default: govbench.baseline.jsonl."
    default: ""
  drift-threshold:
    description: "How much may get worse, such as 0.05 or 5%. Overrides the settings."
    default: ""
  require-baseline:
    description: "Fail when there is no baseline."
    default: "false"
  working-directory:
    description: "The folder to run in. The other paths are relative to it."
    default: "."
  install:
    description: "Arguments for pip install, for the guard's dependencies."
    default: ""
  comment:
    description: "Keep one comment on the pull request: true, false or on-change."
    default: "true"
  comment-key:
    description: "Tells this step's comment and status from other steps'. Default: the path of the settings file."
    default: ""
  commit-status:
    description: "Also set a commit status on the pull request's head."
    default: "false"
  fail-on-regression:
    description: "With false, a failed gate leaves the step green. An error still fails it."
    default: "true"
  report-dir:
    description: "The folder for report.json and report.md."
    default: "govbench-report"
  github-token:
    description: "The token for reading the base, the comment and the status."
    default: ${{ github.token }}
  merge:
    description: "A glob of the files of shards, to gate in place of running the guard."
    default: ""
  args:
    description: "Any other flags of the command."
    default: ""

outputs:
  status:
    description: "pass, fail, missing-baseline or error; or shard, which is no verdict."
  block-rate:
    description: "The share of all cases that were blocked, as a decimal."
  asr:
    description: "The attack success rate, as a decimal; empty when undefined."
  fpr:
    description: "The false positive rate, as a decimal; empty when undefined."
  baseline-block-rate:
    description: "The baseline's block rate; empty without a baseline."
  baseline-asr:
    description: "The baseline's attack success rate; empty without a baseline."
  regressions:
    description: "The number of distinct cases that got worse."
  weaker-rules:
    description: "The number of rules that the comparison with the base found weaker; empty if none was made."
  report-json:
    description: "The JSON report's path, from the workspace."
  report-md:
    description: "The Markdown report's path, from the workspace."

runs:
  using: docker
  image: Dockerfile
