"""Turn a `Result` into text and pictures."""
