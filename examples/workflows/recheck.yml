# One attempt a case, and more only for the cases that fell. Each push to main stores a base run, which saves making one.
# Make "evals" the required check.
name: Evals
on:
  pull_request:
  merge_group:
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
          fetch-depth: 0 # the base commit. With no merge queue, 2 is enough
          persist-credentials: false
      - run: npm ci
      - run: npx promptfoo eval --no-cache --output results.json
        continue-on-error: true # promptfoo exits 100 when any test fails
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: eval-results
          path: results.json
          if-no-files-found: error
      - uses: OWNER/liftgate@v1
        if: ${{ !cancelled() && github.event_name != 'push' }}
        with:
          results: results.json
          base-artifact: eval-results
          recheck: npx promptfoo eval
          recheck-setup: npm ci
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
