- id: bgb-analyse-check
  name: Check board game designs
  description: Hold boardgameBuilder designs to their requirements.
  language: python
  entry: bgb-analyse check --no-reports --tracked
  # A rules file or script bears on a design that was not edited, so the whole folder is checked.
  args: ["."]
  pass_filenames: false
  # pre-commit matches no pattern against a deleted file, and hides the warnings of a hook that passes.
  always_run: true
  verbose: true
