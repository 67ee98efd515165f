- id: bgb-analyse-check
  name: Check board game designs
  description: Hold boardgameBuilder designs to their requirements.
  language: python
  entry: bgb-analyse check --no-reports
  # A rules file bears on designs that were not themselves edited, so the whole folder is checked.
  args: ["."]
  pass_filenames: false
  files: '(?i)(\.(md|markdown|txt|rules\.toml)|(^|/)bgb-analyse\.toml)$'
