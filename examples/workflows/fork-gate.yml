# With fork-evals.yml. Make the status "liftgate (default) / status" the required check, not this job.
name: Eval gate
on: # zizmor: ignore[dangerous-triggers] runs none of the fork's code, and reads its artifact only as data
  workflow_run:
    workflows: [Evals]
    types: [completed]
permissions: {}

jobs:
  gate:
    runs-on: ubuntu-latest
    permissions:
      actions: read # the artifact
      checks: write # the check run
      pull-requests: write # the comment
      statuses: write # the required status
    steps:
      - uses: OWNER/liftgate@v1
        with:
          artifact: eval-results
          # Set the rules here: otherwise they come from the record, which the fork wrote.
          gate: 80%
          compare-gate: variants
