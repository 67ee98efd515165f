"""Every limit on input and work, set well above real use."""

FILE_BYTES = 2_000_000
NESTING = 32
PLAYERS = 12
DICE_EACH = 10
FACES = 20
SQUARES = 1_000_000
CHAIN_STATES = 2_000_000
MATCHES = 100_000_000
SWEEP_POINTS = 400
TURNS = 10_000
DESIGN_LINES = 10_000
REQUIREMENT_LETTERS = 300
PLUGIN_STATES = 50_000
PLUGIN_MOVES = 300_000
PLUGIN_STAGES = 200
RULE_TEXT = 20_000
"""Characters of a design's prose that are read for rules. The rest is listed as not read."""
