"""An oracle: the rules in plain Python, sharing no code with the kernel, checking its matches."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

from bgb_analyse.models.dice_bidding.matches import Sitting
from bgb_analyse.models.dice_bidding.rulebook import CALL, face_of, quantity_of


@dataclass
class PlayedRound:
    """What the kernel did. A move is (seat, (quantity, face) or "call" or "exact", lie)."""

    hands: list[list[int]]
    moves: list[tuple]
    after: list[int]


def record(rules, seats, seed, number):
    """One match's rounds, and its score."""
    sitting, rounds = Sitting(rules, seats, seed, range(number, number + 1)), []
    while sitting.play(rounds=1):
        view = sitting.view
        movers, (*bids, call) = view.movers.tolist(), view.bids[1 : view.turn + 1].tolist()
        moves = [
            (movers[turn], (quantity_of(bid), face_of(bid)), bool(sitting.lies[turn]))
            for turn, bid in enumerate(bids)
        ]
        moves.append((movers[len(bids)], "call" if call == CALL else "exact", False))
        counts = sitting.hands[: len(seats)].tolist()
        hands = [list(Counter(dict(enumerate(row))).elements()) for row in counts]
        rounds.append(
            PlayedRound(hands, moves, sitting.positions["dice"][0, : len(seats)].tolist())
        )
    return rounds, sitting.scores[0]


def bluff_track(bid):
    """A bid's field on Bluff's board, where every third is of stars: 1, 1*, 2, 3, 2*, 4, 5, 3*."""
    fields = [field for n in range(1, 121) for field in (2 * n - 1, f"{n}*", 2 * n)]
    return fields.index(f"{bid[0]}*" if bid[1] == 1 else bid[0])


class Referee:
    """Follows one match, and fails on anything that the rules do not allow."""

    def __init__(self, rules):
        self.rules, self.dice, self.opener, self.palifico = rules, list(rules.dice), 0, False
        self.claims = [[0, 0, 0] for _ in rules.dice]
        self.seen = Counter()

    @property
    def players(self):
        return [seat for seat, dice in enumerate(self.dice) if dice]

    @property
    def winner(self):
        if self.rules.loss == "winner":
            return self.dice.index(0) if 0 in self.dice else None
        return self.players[0] if len(self.players) == 1 else None

    def first_in(self, seat):
        return min(self.players, key=lambda other: (other - seat) % len(self.dice))

    def legal(self, last, bid):
        rules, (quantity, face) = self.rules, bid
        ones = "lowest" if self.palifico else rules.ones_bids
        if not 1 <= quantity <= sum(self.dice) or (face == 1 and ones == "barred"):
            return False
        if last is None:
            least = len(self.players) if rules.min_opening == "players" else rules.min_opening
            return quantity >= min(least, sum(self.dice)) and (face > 1 or ones != "perudo")
        if self.palifico:
            return face == last[1] and quantity > last[0]
        if ones == "perudo" and (face == 1) != (last[1] == 1):
            return quantity >= ((last[0] + 1) // 2 if face == 1 else 2 * last[0] + 1)
        if ones == "bluff" and (face == 1) != (last[1] == 1):
            return bluff_track(bid) > bluff_track(last)
        old, new = ((q, 99 if f == 1 and ones == "highest" else f) for q, f in (last, bid))
        if rules.raise_order == "both":
            return new != old and new[0] >= old[0] and new[1] >= old[1]
        return new > old if rules.raise_order == "quantity" else new[::-1] > old[::-1]

    def allows_exact(self):
        if self.palifico and not self.rules.exact_call_in_palifico:
            return False
        if len(self.players) == 2 and not self.rules.exact_call_with_two:
            return False
        return self.rules.exact_call != "none"

    def count(self, hand, face, earlier):
        ended = self.rules.wilds_end and any(bid[1] == 1 for bid in earlier)
        wild = self.rules.wild_ones and not self.palifico and not ended
        return sum(die == face or (wild and die == 1) for die in hand)

    def is_lie(self, hand, bid, earlier):
        def backed(bid):
            return self.count(hand, bid[1], earlier) >= (
                bid[0] if self.rules.lie == "unsure" else 1
            )

        def short(bid):
            return bid[0] - self.count(hand, bid[1], earlier)

        if backed(bid) or earlier:
            return not backed(bid)
        bids = product(range(1, sum(self.dice) + 1), range(1, self.rules.faces + 1))
        openings = [other for other in bids if self.legal(None, other)]
        forced = not any(map(backed, openings)) and short(bid) == min(map(short, openings))
        self.seen["forced"] += forced
        return not forced

    def check(self, played):
        assert self.winner is None
        assert [len(hand) for hand in played.hands] == self.dice
        table = [die for hand in played.hands for die in hand]
        assert set(table) <= set(range(1, self.rules.faces + 1))
        mover, bids = self.opener, []
        for seat, bid, lie in played.moves[:-1]:
            assert seat == mover
            assert self.legal(bids[-1] if bids else None, bid)
            assert lie == self.is_lie(played.hands[seat], bid, bids)
            spare = self.count(table, bid[1], bids) - bid[0]
            for kind, counts in enumerate((True, lie, spare < 0)):
                self.claims[seat][kind] += counts
            bids.append(bid)
            bidder, mover = seat, self.first_in(seat + 1)
        caller, call, _ = played.moves[-1]
        assert bids and caller == mover
        before = list(self.dice)
        opener = self.exact(caller, spare) if call == "exact" else self.call(bidder, caller, spare)
        assert played.after == self.dice
        self.opener = self.first_in(opener)
        dropped = [seat for seat in self.players if self.dice[seat] == 1 < before[seat]]
        self.palifico = bool(self.rules.palifico and dropped and len(self.players) > 2)
        if self.palifico:
            self.opener = min(dropped, key=lambda seat: (seat - self.opener) % len(self.dice))
        self.seen["palifico"] += self.palifico
        self.seen["several out"] += self.dice.count(0) - before.count(0) > 1
        self.seen["regained"] += sum(self.dice) > sum(before)
        self.seen["called on the count"] += call == "call" and spare == 0
        self.seen["exact"] += call == "exact"

    def call(self, bidder, caller, spare):
        winner, loser = (caller, bidder) if spare < 0 else (bidder, caller)
        match self.rules.loss:
            case "loser":
                self.dice[loser] -= 1
            case "winner":
                self.dice[winner] -= 1
            case "difference" if spare:
                self.dice[loser] -= min(abs(spare), self.dice[loser])
            case "difference":
                self.all_but(bidder)
        openers = {"loser": loser, "winner": winner, "rotation": self.opener + 1}
        return openers[self.rules.next_opener]

    def exact(self, caller, spare):
        assert self.allows_exact()
        self.seen["exact in palifico"] += self.palifico
        self.seen["exact with two"] += len(self.players) == 2
        if spare:
            self.dice[caller] -= 1
        elif self.rules.exact_call == "spot-on":
            self.all_but(caller)
        elif self.dice[caller] < self.rules.dice[caller]:
            self.dice[caller] += 1
        return caller

    def all_but(self, spared):
        for seat in self.players:
            self.dice[seat] -= seat != spared


def check_matches(rules, seats, matches):
    """Referee some matches. Gives the rare events that they held, and the lies by seat."""
    seen = Counter()
    for number in range(matches):
        referee = Referee(rules)
        rounds, score = record(rules, seats, 5, number)
        for played in rounds:
            referee.check(played)
        assert score["winner"] == referee.winner
        assert score["now"].tolist() == [sum(len(played.moves) for played in rounds), len(rounds)]
        assert score["claims"][: len(seats)].tolist() == referee.claims
        seen += referee.seen + Counter(dict(enumerate(lies for _, lies, _ in referee.claims)))
    return seen
