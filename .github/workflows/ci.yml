name: ci

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions: {}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: ${{ matrix.python }}
      - run: make lint test

  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      # The $/ form that zizmor prefers is behind a feature flag in the runner.
      - name: The reference chain, in the container
        uses: ./ # zizmor: ignore[self-repository]
        with:
          working-directory: examples/reference
          require-baseline: true
      - name: The same, in the job's Python
        uses: ./composite # zizmor: ignore[self-repository]
        with:
          working-directory: examples/reference
          require-baseline: true
          comment: false
