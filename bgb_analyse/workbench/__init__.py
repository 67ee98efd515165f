"""The local page that `serve` opens: tweak a design, edit its script and play it."""
