"""Every limit on input and work, set well above real use. The reference page quotes each line."""

FILE_BYTES = 2_000_000
"""Bytes in a design or a rules file. More is refused."""
DESIGN_LINES = 10_000
"""Lines of text in a design. More is refused."""
RULE_TEXT = 20_000
"""Characters of a design's prose that are read for rules. The rest is listed as not read."""
LISTED = 200
"""Items, such as jumps, in one list of a design's sentence. More need another sentence."""
NESTING = 32
"""Depth of JSON or TOML. More is refused."""
PLAYERS = 12
"""Players. More is refused."""
DICE_EACH = 10
"""Dice for each player in dice bidding. More is refused."""
FACES = 20
"""Faces of a die in dice bidding. More is refused."""
TRAINED_BIDS = 480
"""Dice on the table times faces. Beyond it there is no strong player, only habits."""
SQUARES = 1_000_000
"""Squares of a board. More is refused."""
TURNS = 10_000
"""Turns in a match. A longer one counts as unfinished."""
MATCHES = 100_000_000
"""Matches behind a figure. More is refused."""
PLUGIN_STATES = 50_000
"""States of a plugin's game up to which every length's whole spread is worked out."""
PLUGIN_MOVES = 300_000
"""Moves of a plugin's game that are listed (ten times as many when thorough); then matches."""
SCRIPT_LETTERS = 100_000
"""Characters of a rule script. More is refused."""
SCRIPT_DEPTH = 100
"""Depth of a script's brackets, blocks and calls, or of lists within lists. More is refused."""
SCRIPT_INSTRUCTIONS = 20_000
"""Instructions that a script compiles to, a function counting once a call. More is refused."""
SCRIPT_NAMES = 32
"""Tallies in a script, and fields of its things. More is refused."""
SCRIPT_NUMBER = 1_000_000_000
"""The size of a number in a script. More is refused."""
SCRIPT_ITEMS = 5_000
"""Items in a list or pile, and things in a script. More is refused."""
SCRIPT_MEMORY = 250_000
"""Items in all of a match's lists and piles at one time. More is refused."""
SCRIPT_STEPS = 5_000_000
"""Steps that a script takes between one throw or choice and the next. More is refused."""
SCRIPT_MATCH_STEPS = 100_000_000
"""Steps that a script takes in a whole match. More is refused."""
SCRIPT_MOVES = 100_000
"""Throws and choices in a script's match. A longer one counts as unfinished."""
SCRIPT_STATES = 3_000_000
"""States of a script's game that are listed, for one or two players; then matches."""
SWEEP_POINTS = 400
"""Points of a sweep. More is refused."""
TUNE_TRIES = 5_000
"""Versions of a game that `tune --tries` may ask for. More is refused."""
REQUIREMENT_LETTERS = 300
"""Characters of a requirement. More is refused."""
