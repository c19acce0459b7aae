# Copy to .github/workflows/. It needs a self-hosted runner with the label "gpu"; docs/ci.md has the settings.
name: Performance

# No pull_request trigger: it would run a stranger's code on your machine. Only those who may push can start these,
# and a pull request from a branch of this repository shows the result of its last push.
on:
  push:
    branches-ignore: [warpmark-history]
  workflow_dispatch:

permissions: {}

# A newer push cancels nothing, and each branch's runs wait for each other.
concurrency: performance-${{ github.ref }}

jobs:
  check:
    if: github.ref_name != github.event.repository.default_branch
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
      - run: ci/gate.sh

  check-and-record:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    permissions:
      contents: write # To push to the history's branch.
    steps:
      - uses: actions/checkout@v4
      - run: ci/gate.sh --record
