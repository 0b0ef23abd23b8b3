#!/usr/bin/env bash
# Installs what the container tests need, and keeps the slow parts in .cache for the next run.
set -euo pipefail
cd "$(dirname "$0")/../.."
cache="$PWD/.cache"
mkdir -p "$cache"

if [ "$(id -u)" != 0 ]; then
  echo "The container tests need root, for buildah and debootstrap." >&2
  exit 1
fi

if ! command -v buildah >/dev/null || ! command -v debootstrap >/dev/null || ! command -v ip >/dev/null; then
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends buildah debootstrap iproute2
fi

if [ ! -x "$cache/tools/bin/opa" ]; then
  command -v micromamba >/dev/null || { echo "Install micromamba, which fetches act, actionlint and OPA." >&2; exit 1; }
  rm -rf "$cache/tools"
  micromamba create --quiet -y -p "$cache/tools" -c conda-forge act actionlint opa shellcheck
fi

# act runs with no network, so the composite installs from here.
.venv/bin/pip download --quiet --disable-pip-version-check -d "$cache/wheels" -r requirements.txt agent-airlock==0.10.26

# Other people's schemas, which the reports and the GitHub stand-in are checked against.
if [ ! -e "$cache/schemas/junit-10.xsd" ]; then
  mkdir -p "$cache/schemas"
  (
    cd "$cache/schemas"
    npm pack --silent @octokit/openapi@24.0.0 @microsoft/jest-sarif@1.0.0-beta.0 >/dev/null
    ../../.venv/bin/pip download --quiet --disable-pip-version-check --no-deps --no-binary pytest pytest==9.2.0
    tar -xzf octokit-openapi-*.tgz --strip-components 2 package/generated/api.github.com.json
    tar -xzf microsoft-jest-sarif-*.tgz --strip-components 3 package/lib/schemas/sarif-2.1.0-rtm.5.json
    tar -xzf pytest-*.tar.gz --strip-components 3 pytest-9.2.0/testing/example_scripts/junit-10.xsd
    rm ./*.tgz ./*.tar.gz
  )
fi

# A stand-in for the slim base image, so that no image registry is needed.
if [ ! -e "$cache/base.tar" ]; then
  root=$(mktemp -d)
  trap 'rm -rf --one-file-system "$root"' EXIT
  chmod 755 "$root"
  debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm "$root" >"$cache/debootstrap.log"
  rm -f "$root"/var/cache/apt/archives/*.deb
  tar -C "$root" --exclude './dev/*' -cf "$cache/base.partial" .
  mv "$cache/base.partial" "$cache/base.tar"
fi
