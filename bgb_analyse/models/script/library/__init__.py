"""The builder's downloads as rule scripts: in `games/`, an `<id>.rules` and an `<id>.toml` each."""
