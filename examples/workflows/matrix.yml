# Shards of one suite, collected into one verdict and one comment. Make "gate" the required check.
name: Evals
on:
  pull_request:
  merge_group:
permissions: {}

jobs:
  evals:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2] # two runs of 2 attempts pool into one of 4
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: npm ci
      - run: npx reeval run --trials 2 # --runs, in older versions
        continue-on-error: true
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: eval-results-${{ matrix.shard }}
          path: .reeval/runs/*.json
          include-hidden-files: true
          if-no-files-found: error

  gate:
    needs: evals
    if: always() # a skipped job counts as a pass
    runs-on: ubuntu-latest
    permissions:
      actions: read # the artifacts
      pull-requests: write # the comment
    steps:
      - uses: OWNER/liftgate@v1
        with:
          artifact: eval-results-*
          expected-shards: 2 # a crashed shard must not turn the check green
