#!/usr/bin/env bash
# Installs the later Nodes that this suite runs, from conda-forge. Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")"

for version in 22 24 26; do
  [ -x ".nodes/$version/bin/node" ] || micromamba create -q -y -p "$PWD/.nodes/$version" -c conda-forge "nodejs=$version"
done
