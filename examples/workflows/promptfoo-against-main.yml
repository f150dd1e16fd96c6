# Blocks a pull request that is worse than main by more than chance. Each push to main uploads the next base run.
# Make "evals" the required check.
name: Evals
on:
  pull_request:
  push:
    branches: [main]
permissions: {}

jobs:
  evals:
    name: ${{ github.event_name == 'push' && 'base run' || 'evals' }} # a push gates nothing, so it must not count as the check
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # main's artifact
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: npm ci
      - run: npx promptfoo eval --repeat 4 --no-cache --output results.json
        continue-on-error: true # promptfoo exits 100 when any test fails
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: promptfoo-results
          path: results.json
          if-no-files-found: error
      - uses: OWNER/liftgate@v1
        id: gate
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          results: results.json
          base-artifact: promptfoo-results
          fail-on-regression: true
          html-outputs: true
          allow-missing-base: true # holds only until main has had a run
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.gate.outputs.html-path }}
        with:
          name: eval-report
          path: ${{ steps.gate.outputs.html-path }}
