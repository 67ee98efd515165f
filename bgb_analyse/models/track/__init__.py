"""The track engine: boards, squares, effects and decisions as data."""
