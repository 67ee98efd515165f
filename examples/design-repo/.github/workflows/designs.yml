name: Designs

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # --against needs the commit before
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install bgb-analyse
        env:
          SOURCE: ${{ vars.BGB_ANALYSE_GIT }}
        run: pip install "git+${SOURCE:?Set the repository variable BGB_ANALYSE_GIT}"
      # A pull request is checked out merged, so its first parent is the branch that it targets.
      - name: Check the designs
        env:
          AGAINST: ${{ github.event_name == 'pull_request' && '--against=HEAD^' || '' }}
        run: bgb-analyse check designs $AGAINST -o "$RUNNER_TEMP/reports"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: ${{ runner.temp }}/reports
