"""Every limit on input and work, set well above real use. The reference page quotes each line."""

FILE_BYTES = 2_000_000
"""Bytes in a design or a rules file. More is refused."""
DESIGN_LINES = 10_000
"""Lines of text in a design. More is refused."""
RULE_TEXT = 20_000
"""Characters of a design's prose that are read for rules. The rest is listed as not read."""
NESTING = 32
"""Depth of JSON or TOML. More is refused."""
PLAYERS = 12
"""Players. More is refused."""
DICE_EACH = 10
"""Dice for each player in dice bidding. More is refused."""
FACES = 20
"""Faces of a die in dice bidding. More is refused."""
TRAINED_BIDS = 480
"""Dice on the table times faces. Beyond it there is no expert or strong player, only habits."""
SQUARES = 1_000_000
"""Squares of a board. More is refused."""
TURNS = 10_000
"""Turns in a match. A longer one counts as unfinished."""
MATCHES = 100_000_000
"""Matches behind a figure. More is refused."""
CHAIN_STATES = 2_000_000
"""States of a chain, at any effort. A larger game falls back to matches, and says so."""
PLUGIN_STATES = 50_000
"""States of a plugin's game that are listed (ten times as many when thorough); then matches."""
PLUGIN_MOVES = 300_000
"""Moves of a plugin's game that are listed, likewise."""
PLUGIN_STAGES = 200
"""Stretches of hidden play in a plugin's game that are solved, likewise; then no perfect play."""
SWEEP_POINTS = 400
"""Points of a sweep. More is refused."""
REQUIREMENT_LETTERS = 300
"""Characters of a requirement. More is refused."""
