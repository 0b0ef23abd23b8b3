#!/usr/bin/env bash
# Gives govbench a virtualenv of its own, then starts the action with the job's Python as the guard's.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
own="$RUNNER_TEMP/govbench-$(cksum <"$root/requirements.txt" | cut -d ' ' -f 1)"

give_up() {
  echo "status=error" >>"$GITHUB_OUTPUT"
  printf '## ❌ govbench error: nothing was measured\n\n%s\n' "$1" >>"$GITHUB_STEP_SUMMARY"
  echo "::error title=govbench::$1"
  exit 1
}

# The guard may need a Python that is too old for govbench, so look further than the job's.
recent_python() {
  local python
  for python in python python3 /usr/bin/python3 python3.{14,13,12,11} "${RUNNER_TOOL_CACHE:-}"/Python/3.*/*/bin/python; do
    if "$python" -I -c 'import ensurepip, sys; assert sys.version_info >= (3, 11); print(sys.executable)' 2>/dev/null; then
      return
    fi
  done
  return 1
}

if [ ! -e "$own/installed" ]; then
  python=$(recent_python) || give_up "No Python 3.11 or later was found. Add actions/setup-python before this step."
  "$python" -I -m venv --clear "$own" || give_up "A virtualenv for govbench could not be made."
  "$own/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-deps -r "$root/requirements.txt" ||
    give_up "The dependencies of govbench could not be installed. The log has pip's output."
  touch "$own/installed"
fi

if [ -n "${VIRTUAL_ENV:-}" ]; then
  guard_python="$VIRTUAL_ENV/bin/python"
else
  guard_python=$(command -v python || command -v python3) || give_up "The job has no python on its PATH."
fi
[[ $guard_python == /* ]] || guard_python="$PWD/$guard_python"

# -E and -s: the job's PYTHONPATH and user packages are for the guard alone.
exec "$own/bin/python" -E -s "$root/entrypoint.py" "$guard_python"
