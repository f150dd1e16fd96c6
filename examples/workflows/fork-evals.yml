# With fork-gate.yml, for a repository that takes pull requests from forks.
#
# A fork's run gets no secrets. To give it them, a maintainer reads the change, workflows included,
# and pushes that very commit to a branch here:
#
#   git fetch origin pull/123/head
#   git push origin REVIEWED_COMMIT:refs/heads/approved/123
#
# The evals then run on the same commit, so the new status lands on the pull request.
name: Evals
on:
  pull_request:
  push:
    branches: ["approved/**"]
permissions: {}

jobs:
  evals:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: npm ci
      - run: npx reeval run
        continue-on-error: true
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: eval-results
          path: .reeval/runs/*.json
          include-hidden-files: true
          if-no-files-found: error
