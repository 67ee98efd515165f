# ruff: noqa: E501
"""Wordings of each step of Liar's Dice. Any one from each list makes the same game."""

ROLL = [
    "Deal out four dice to each player. Shake your cup and peek underneath.",
    "**Roll.** Everyone rolls four dice and hides them under a cup.",
    "Each player takes four dice and a cup. Roll your dice and look at them without letting anyone else see.",
    "All players shake their 4 dice in their cups, turn the cups over, and peek at their own dice.",
    "Give every player four dice. At the start of each round, everybody rolls in secret.",
    "Roll four dice each, keeping them hidden behind your hand.",
    "Every player secretly throws four six-sided dice. You may look at your own dice only.",
    "Each player starts with four dice, rolls them and keeps the result hidden from the other players.",
    "Everyone rolls their four dice at the same time, behind a screen, so that only they can see them.",
]
BID = [
    "Take turns guessing how many of one number there are altogether.",
    "**Bid.** The first player bids a quantity and a face, such as 'three 4s'.",
    "The youngest player starts. They say how many dice of one face they think are on the table, for example “two fives”.",
    "Choose a starting player, who makes the first bid: a number of dice and a face value (e.g. three 2s). The bid counts everyone's dice.",
    "A bid is a claim that there are at least that many dice of that face among all the dice.",
    "The starting player announces a quantity and a face. 'Three sixes' means at least three 6s under all the cups.",
    "One player opens the bidding by guessing how many of a certain face there are in total.",
    "The first player makes a bid, naming a face and how many dice show it across the whole table.",
]
RAISE = [
    "On your turn, raise the bid or call 'Codswallop'.",
    "**Raise or call.** In turn, each player raises the bid or calls 'Liar!'.",
    "The next player must either make a higher bid or challenge the previous bid.",
    "Going round the table, players take turns to raise or call. To raise, bid more dice of any face, or the same number of dice of a higher face.",
    "On your turn you have two choices: raise the bid, or shout “Dudo!”.",
    "Play moves clockwise. Each bid must be higher than the last. If you think the last bid is false, call 'Liar' instead.",
    "The player on the left can raise (a higher quantity, or the same quantity with a higher face) or accuse the bidder of lying.",
    "Each player in turn must bid higher or call the previous player a liar.",
]
REVEAL = [
    "Cups are lifted. Too few? The bidder loses a die. Enough? The caller loses a die.",
    "Show your dice. If the bidder lied, they lose a die, but if they told the truth the caller does.",
    "**Reveal.** Everyone shows their dice. If the bid is true, the caller loses a die; if not, the bidder does.",
    "When someone calls, all the cups are lifted. If there are at least as many as were bid, the challenger loses one die. Otherwise the bidder loses one.",
    "After a call, reveal all dice and count that face. Whoever was wrong loses a die.",
    "All dice are revealed. The bidder loses a die if there are not enough; otherwise the player who called loses a die.",
    "Lift the cups and count. If the bid was too high, the bidder puts one die aside. If the bid is met, the caller puts one aside.",
    "If a bid is challenged, everybody reveals. If the count is less than the bid, the challenger wins; otherwise the bidder wins. The loser of the challenge discards one of their dice.",
    "Show all the dice. If there are as many as the bid or more, the caller loses a die. If there are fewer, the bidder loses a die.",
]
AGAIN = [
    "**Next round.** Everyone rolls again, and the loser starts.",
    "Start a new round. Whoever lost the die bids first.",
    "The loser of the last round opens the next one. If they are out, the next player to their left opens.",
    "Re-roll all the dice. The player who lost makes the first bid.",
    "Everyone who still has dice rolls again; the player who just lost a die goes first.",
    "A new round begins with the loser of the challenge.",
]
WIN = [
    "**Goal.** Be the last player with any dice.",
    "**Win.** The last player with any dice wins.",
    "If you lose all your dice, you are out of the game. The last player standing wins!",
    "Players with no dice are eliminated. Keep playing until only one player has dice left. That player wins.",
    "The winner is the last player who still has dice.",
    "When you run out of dice you are out. Last one left wins the game.",
    "The game ends when only one player is left, and they win.",
    "A player who loses their last die drops out. The last remaining player is the winner.",
]
WORDINGS = [ROLL, BID, RAISE, REVEAL, AGAIN, WIN]

WILD = {"wild_ones": True}
HOUSE_RULES = {
    "Aces are wild.": WILD,
    "**Wild ones.** 1s are wild and count towards every bid.": WILD,
    "**Ones are wild.**": WILD,
    "When counting, ones count as the face that was bid.": WILD,
    "Bids on ones are not allowed.": {"ones_bids": "barred"},
    "A 1 counts as any face.": WILD,
    "Treat each 1 as a joker.": WILD,
    "Don't forget that ones can be anything!": WILD,
    "Ones ~~are not~~ are wild.": WILD,
    "**Wild ones.** Ones have no special meaning.": {"wild_ones": False},
    "We use d10s.": {"faces": 10},
    "We play without palifico or calza.": {"palifico": False, "exact_call": "none"},
    "Nobody may open with fewer than three dice.": {"min_opening": 3},
    "There are no wild ones.": {"wild_ones": False},
    "Ones aren’t wild in this version.": {"wild_ones": False},
    "The dice have eight faces.": {"faces": 8},
    "Ones are wild, but you cannot bid on them.": WILD | {"ones_bids": "barred"},
    "Ones are wild and rank above sixes.": WILD | {"ones_bids": "highest"},
    "To switch to ones, halve the quantity and round up. To switch back, double it and add one. You cannot open on ones.": {
        "ones_bids": "perudo"
    },
    "Once ones are bid, they are no longer wild for the rest of the round.": {"wilds_end": True},
    "Ones are wild until someone bids on them.": WILD | {"wilds_end": True},
    "When a player drops to one die, the next round is special: they open, ones are not wild, and the face cannot be changed.": {
        "palifico": True
    },
    "**Palifico.** The first time a player is down to one die, they start the next round. In that round ones are not wild and nobody may change the face.": {
        "palifico": True
    },
    "Instead of raising, a player may call 'Calza', claiming the bid is exactly right. If it is, they regain a die (up to the starting number); if not, they lose one.": {
        "exact_call": "calza"
    },
    "A player may instead call 'spot on'. If the count equals the bid exactly, everyone else loses a die; otherwise the caller loses one.": {
        "exact_call": "spot-on"
    },
    "The winner of the challenge starts the bidding.": {"next_opener": "winner"},
    "The opening bid passes to the left each round.": {"next_opener": "rotation"},
    "To raise, bid a higher quantity of the same face, or any quantity of a higher face.": {
        "raise_order": "face"
    },
    "Neither the quantity nor the face may go down.": {"raise_order": "both"},
    "The opening bid must be at least two dice.": {"min_opening": 2},
    "The first bid must be at least the number of players still in.": {"min_opening": "players"},
}
REMARKS = [
    "Good luck, and keep a straight face!",
    "Hint: watch who hesitates.",
    "You do not have to hold the face that you bid.",
    "~~Ones are wild.~~",
]
TWISTS = [
    "Sixes are wild.",
    "**Sixes are wild.** Everyone rolls again.",
    "Ones are wild in the first round.",
    "In the last round, ones are wild.",
    "If everyone agrees, ones are wild.",
    "Ones are wild, unless you hold three.",
    "It is not true that ones are wild.",
    "Ones are wild or sixes are.",
    "Should ones be wild?",
    "Your own ones are wild.",
    "You may look at their dice.",
    "Anyone may call 'Liar'.",
    "You must always call.",
    "On your turn, everyone raises the bid or calls.",
    "The bidder starts the bidding.",
    "The oldest player always starts.",
    "Everyone rolls again, and a random player starts.",
    "**Aces wild.** Everyone rolls again.",
    "**Take five dice.** Everyone rolls again.",
    "Tip: you may pass once.",
    "If you call 'exact' and are right, your neighbour loses a die.",
    "**Optional.** Ones are wild.",
    "**Palifico.** When a player has one die left, things change. Ones are not wild.",
    "**Calza.**",
    "A player may call 'exact'. If they are right, they gain two dice.",
    "The caller starts the next round.",
    "You cannot open on ones.",
    "After bidding, you may show one die and re-roll the rest.",
    "The loser sings a song.",
    "Проигравший поёт.",
]
