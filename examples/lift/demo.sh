#!/usr/bin/env bash
# Five runs of a mock agent cannot tell whether a skill helps. The recheck buys attempts until the lift is proven.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"
cp "$here/evals.cjs" .
gate() { node "$here/../../dist/cli/index.js" results.jsonl --gate lift-only --min-lift 0 "$@"; }

node evals.cjs
echo 'The first run alone:' >&2
gate >&2 || true
printf '\nWith a recheck:\n' >&2
gate --recheck 'node evals.cjs' --recheck-base none --recheck-budget '$5' "$@"
