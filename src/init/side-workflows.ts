// The two small workflows that serve the main one.

import { WORKFLOW_FILE } from './workflow.js';

export const ACCEPT_FILE = '.github/workflows/evals-accept.yml';
export const SCHEDULE_FILE = '.github/workflows/evals-schedule.yml';

/** It only starts the gate again. Whether the comment counts is for the gate to say. */
export const ACCEPT_TEXT = `# Runs the gate again when a maintainer accepts a drop. The evals are not run again.
name: Accept an eval drop
on:
  issue_comment:
    types: [created]
permissions: {}

jobs:
  accept:
    if: \${{ github.event.issue.pull_request && startsWith(github.event.comment.body, '/liftgate accept') }}
    runs-on: ubuntu-latest
    permissions:
      actions: write # to run the gate again
      pull-requests: read
    steps:
      - name: Check the commenter, and run the failed job again
        shell: bash
        env:
          TOKEN: \${{ github.token }}
          COMMENTER: \${{ github.event.comment.user.login }}
          NUMBER: \${{ github.event.issue.number }}
        run: |
          api() { curl -gfsS -X "$1" -H "Authorization: Bearer $TOKEN" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$2"; }
          permission=$(api GET "collaborators/$COMMENTER/permission" | jq -r .permission)
          if [ "$permission" != admin ] && [ "$permission" != write ]; then echo "$COMMENTER may not accept a drop."; exit 0; fi
          commit=$(api GET "pulls/$NUMBER" | jq -r .head.sha)
          run=$(api GET "actions/workflows/evals.yml/runs?event=pull_request&head_sha=$commit" |
            jq -r '.workflow_runs[0] | select(.conclusion == "failure") | .id')
          if [ -z "$run" ]; then echo "The newest run has not failed, so there is nothing to run again."; exit 0; fi
          api POST "actions/runs/$run/rerun-failed-jobs"
`;

export function scheduleText(secrets: string[]): string {
  const passed = secrets.map((name) => `\n      ${name}: \${{ secrets.${name} }}`).join('');
  return `# Renews the base run before its artifact expires. This is a file of its own, since GitHub
# disables a whole scheduled workflow after 60 days in which nothing happens in the repository.
name: Renew the base run
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
permissions: {}

jobs:
  renew:
    uses: ./${WORKFLOW_FILE}
    permissions: # as much as its jobs ask for, although the gate does not run
      contents: read
      actions: read
      pull-requests: write${passed && `\n    secrets:${passed}`}
`;
}
