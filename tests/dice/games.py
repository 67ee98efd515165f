"""Games for the tests."""

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.models.dice_bidding.dice_game import DiceGame
from bgb_analyse.models.dice_bidding.settings import SPEC

DEFAULTS = {setting.name: setting.default for setting in SPEC.settings}
PERUDO, BLUFF = (dict(SPEC.presets[name].table) for name in ("perudo", "bluff"))

HOUSE_RULES = {
    "reference": {},
    "wild ones": {"wild_ones": True},
    "ones barred": {"wild_ones": True, "ones_bids": "barred"},
    "ones highest, wilds end": {"wild_ones": True, "ones_bids": "highest", "wilds_end": True},
    "perudo": PERUDO | {"dice": 3},
    "bluff": BLUFF,
    "spot on": {"exact_call": "spot-on", "palifico": True, "next_opener": "winner"},
    "uneven calza": {"exact_call": "calza", "dice": [3, 1, 2]},
    "winner sheds": {"loss": "winner", "next_opener": "rotation"},
    "face first": {"raise_order": "face", "next_opener": "rotation", "faces": 4},
    "neither falls": {"raise_order": "both"},
    "perudo, neither falls": PERUDO | {"dice": 3, "raise_order": "both"},
    "strict openings": {"lie": "unsure", "min_opening": "players"},
}


def game_of(players, settings=None, *, effort="quick", matches=None, seed=1, **more):
    return DiceGame(DEFAULTS | (settings or {}) | more, players, Budget(seed, effort, matches))


def overlap(first, second, widen=1.0):
    """Whether two intervals meet, once each is widened about its value."""
    lows = (f.value + widen * (f.low - f.value) for f in (first, second))
    highs = (f.value + widen * (f.high - f.value) for f in (first, second))
    return max(lows) <= min(highs) + 1e-9
