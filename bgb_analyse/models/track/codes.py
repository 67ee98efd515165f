"""The numbers by which a compiled board names its instructions, counters and endings."""

# Questions: play rests here until an option is given. Option 1 is "yes".
TURN = 0  # a go begins; it has one option
THROW = 1  # the option is an outcome of the dice
DECIDE = 2  # a player says yes or no
LUCK = 3  # chance says yes or no
DRAW = 4  # the option is a card of a deck
PICK = 5  # the option is a seat
SAY = 6  # the option is the outcome of the dice that a liar claims
LAST_QUESTION = SAY

# The flow of a go.
TEST = 7
SETTLE = 8  # a list of effects has run out: play the square, go again or pass the dice
SET = 9
ADD = 10
JUMP = 11
GO_AGAIN = 12
END_GO = 13
STAY = 14
FACE = 15  # turn to a neighbour
LAST_FLOW = FACE

# Effects on each player whom the instruction names.
MOVE = 16
REPEAT = 17
GO_TO = 18
LEVEL = 19  # go to the start of a level, so many above the present one
MATCHING = 20
SWAP = 21
GAIN = 22
LOSE = 23
TAKE = 24
MISS = 25
WIN = 26
DROP_OUT = 27

# Whom an instruction names.
YOU, OTHER, EVERYONE, EVERYONE_ELSE, LEADER, LAST = range(6)

# A player's counters. The designer's own follow these.
POSITION, MISSES, LAPS, FIRST_COUNTER = range(4)
COUNTERS = 11

# The numbers that a go keeps. An amount is a multiple of one of them.
ONE, THROWN, SAID, TOTAL, PUSHES, DICE, ORIGIN = range(7)
NUMBERS = 7

# What a test measures, besides a counter.
A_NUMBER, A_PATTERN, ON_LEVEL, INTO_LEVEL, LEAD, OVER_LAST, SEAT = range(-7, 0)

# What a throw past the end does.
REACH, STAND, BOUNCE, RESTART, WRAP = range(5)
FINISHES = {"reach": REACH, "stay": STAND, "bounce": BOUNCE, "restart": RESTART, "wrap": WRAP}

# How a match stands. A lone player who misses the goal has LOST; only play can be CAPPED.
PLAYING, WON, DEADLOCK, ENDLESS, LOST, CAPPED = range(6)

NONE = -1
MOST = 10**9
"""Stands for "no bound"; no number in a board is larger."""

LEVELS = 64
OUTCOMES = 256
INSTRUCTIONS = 100_000
