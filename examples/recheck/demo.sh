#!/usr/bin/env bash
# Commits a small agent to a temporary repository, drops a line from its prompt, and rechecks that change.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"
cp "$here/evals.cjs" "$here/prompt.txt" .
git init --quiet --initial-branch main
git add .
git -c user.name=demo -c user.email=demo@example.com -c commit.gpgsign=false commit --quiet --message 'Add the agent'

grep -v manager "$here/prompt.txt" >prompt.txt
SLIP=greeting node evals.cjs # two cases fail, and only one is broken
node "$here/../../dist/cli/index.js" results.jsonl --recheck 'node evals.cjs' "$@"
