name: govbench (composite)
description: The govbench gate, with the guard run in the job's own Python.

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
    value: ${{ steps.gate.outputs.status }}
  block-rate:
    description: "The share of all cases that were blocked, as a decimal."
    value: ${{ steps.gate.outputs.block-rate }}
  asr:
    description: "The attack success rate, as a decimal; empty when undefined."
    value: ${{ steps.gate.outputs.asr }}
  fpr:
    description: "The false positive rate, as a decimal; empty when undefined."
    value: ${{ steps.gate.outputs.fpr }}
  baseline-block-rate:
    description: "The baseline's block rate; empty without a baseline."
    value: ${{ steps.gate.outputs.baseline-block-rate }}
  baseline-asr:
    description: "The baseline's attack success rate; empty without a baseline."
    value: ${{ steps.gate.outputs.baseline-asr }}
  regressions:
    description: "The number of distinct cases that got worse."
    value: ${{ steps.gate.outputs.regressions }}
  weaker-rules:
    description: "The number of rules that the comparison with the base found weaker; empty if none was made."
    value: ${{ steps.gate.outputs.weaker-rules }}
  report-json:
    description: "The JSON report's path, from the workspace."
    value: ${{ steps.gate.outputs.report-json }}
  report-md:
    description: "The Markdown report's path, from the workspace."
    value: ${{ steps.gate.outputs.report-md }}

runs:
  using: composite
  steps:
    - id: gate
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/run.sh"
      # A composite is given no INPUT_ variables. Underscores, because some shells drop names with hyphens.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_CORPUS: ${{ inputs.corpus }}
        INPUT_GUARD: ${{ inputs.guard }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_DRIFT_THRESHOLD: ${{ inputs.drift-threshold }}
        INPUT_REQUIRE_BASELINE: ${{ inputs.require-baseline }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_INSTALL: ${{ inputs.install }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_KEY: ${{ inputs.comment-key }}
        INPUT_COMMIT_STATUS: ${{ inputs.commit-status }}
        INPUT_FAIL_ON_REGRESSION: ${{ inputs.fail-on-regression }}
        INPUT_REPORT_DIR: ${{ inputs.report-dir }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_ARGS: ${{ inputs.args }}
