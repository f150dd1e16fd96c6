name: A recheck under act
on: pull_request
permissions: {}

jobs:
  evals:
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - run: HICCUP=greeting jest --json --outputFile=results.json || true
      - uses: ./
        with:
          results: results.json
          recheck: jest
