- id: bgb-analyse-check
  name: Check board game designs
  description: Hold boardgameBuilder designs to their requirements.
  language: python
  entry: bgb-analyse check --no-reports
  # A rules file or script bears on a design that was not edited, so the whole folder is checked.
  args: ["."]
  pass_filenames: false
  files: '(?i)(\.(md|markdown|txt|rules|rules\.toml)|(^|/)bgb-analyse\.toml)$'
