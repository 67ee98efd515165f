name: Designs

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Fill this in: the git URL of bgb-analyse, then @ and a commit. It is kept in this file because
  # a pull request from a fork does not see the repository's variables.
  BGB_ANALYSE_GIT: ""

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # --against needs the commit before
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install bgb-analyse
        run: pip install "git+${BGB_ANALYSE_GIT:?Fill it in at the top of .github/workflows/designs.yml}"
      # A pull request is checked out merged, so its first parent is the branch that it targets.
      - name: Check the designs
        env:
          AGAINST: ${{ github.event_name == 'pull_request' && 'HEAD^' || '' }}
        run: bgb-analyse check designs ${AGAINST:+"--against=$AGAINST"} -o "$RUNNER_TEMP/reports"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: ${{ runner.temp }}/reports
