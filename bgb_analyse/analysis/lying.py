"""How much lying pays: to a strong player, as a habit, and by rules that take no thought."""

from collections.abc import Callable, Sequence
from typing import Any

from bgb_analyse.analysis.adapted import WORTH
from bgb_analyse.analysis.audit import way_to_settle
from bgb_analyse.analysis.evidence import (
    Cell,
    Chart,
    Evidence,
    Finding,
    HeatMap,
    Listing,
    Mark,
    Series,
)
from bgb_analyse.analysis.figure import Figure, unsettled
from bgb_analyse.analysis.interface import Game, Player
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.trial import among, share_among_equals, trial, trial_by_seat
from bgb_analyse.analysis.wording import count_of, digits, fair_share, show, show_fully
from bgb_analyse.common.threads import once

_LIE_RATES = (0.0, 0.15, 0.3, 0.5, 0.75, 1.0)
_FEWEST_FOR_A_CURVE = 400
_DOMINANT = 1.25
"""A rule is a dull winner when it takes this many fair shares."""
_CHOOSING = 1000
"""The training stage on whose seed candidates are chosen; models use lower ones."""


def expert(game: Game[Player], table: str) -> Evidence:
    """The best player allowed to lie, against the best who never does."""
    if table not in game.tables:
        return Evidence()
    if not game.can_try(opponent := game.player(table)):
        return _too_long(table)
    if not (candidates := game.best_replies(table, honest=True)):
        return Evidence(
            notes=(f"With {game.players} players the game is too large to train a player for.",)
        )
    honest_best = _best(game, candidates, opponent)
    free_best = _best(game, game.best_replies(table, honest=False), opponent)
    honest, free = trial(game, honest_best, opponent), trial(game, free_best, opponent)
    gain = free.win - honest.win
    found = {
        "value": gain.within(0, 1),  # whoever may lie may also choose not to
        "free_win": free.win,
        "rate": free.lie_rate,
        "false_rate": free.false_rate,
    }
    figures = {name: figure for name, figure in found.items() if figure}
    if sign_of(gain) == "loses":
        doubt = (
            "The best liar found did worse than the best honest player, so the search fell short. "
            + way_to_settle(game.budget)
        )
        figures = {name: unsettled(figure, doubt) for name, figure in figures.items()}
    figures["honest_win"] = honest.win
    return Evidence({f"lying.{name}.{table}": figure for name, figure in figures.items()})


def habit(game: Game[Player], table: str) -> Evidence:
    """The typical player, against the same player never lying."""
    if table not in game.tables or "honest" not in game.styles:
        return Evidence()
    if not game.can_try(game.player(table)):
        return _too_long(table)
    usual, never = (_win_of(game, style, table) for style in ("typical", "honest"))
    figures = {"habit": usual - never, "habit_win": usual, "never_win": never}
    return Evidence({f"lying.{name}.{table}": figure for name, figure in figures.items()})


def dull_rules(game: Game[Player]) -> Evidence:
    """How rules that take no thought do at a typical table."""
    if not game.tables or not (players := game.simple_players()):
        return Evidence()
    if not game.can_try(game.player("typical")):
        return _too_long("typical")
    best, win = _best_rule(game)
    wins = {rule: _win_in_short(game, player, "typical") for rule, player in players.items()}
    fair = fair_share(game.players)
    listing = Listing(
        section="lying",
        title=f"The best rule of thumb, “{best}”, wins {show(win, 'chance')}",
        method="simulated",
        caption=f"One player follows the rule among typical players. A fair share is {fair}.",
        columns=("Rule", "Win chance"),
        rows=tuple(
            (rule, Cell(wins[rule], "chance"))
            for rule in sorted(wins, key=lambda rule: (rule != best, -wins[rule].value))
        ),
    )
    return Evidence({"lying.dull_win": win}, exhibits=(listing,))


def dull_winner(game: Game[Player], adapted: Callable[[], Evidence]) -> Evidence:
    """Whether the best of them beats a typical table, and one that adapts.

    It is a study of its own so that a search on the figure need train nobody.
    """
    if not (game.tables and game.simple_players() and game.can_try(game.player("typical"))):
        return Evidence()
    best, win = _best_rule(game)
    if not _dominates(game, win):
        return Evidence()
    serious, later = _once_adapted(game, game.simple_players()[best], adapted().figures.get(WORTH))
    headline = f"A dull strategy {'wins' if serious else 'beats typical players'}"
    detail = (
        f"At a typical table of {game.players} it wins {show_fully(win, 'chance')} of matches. "
        f"A fair share is {fair_share(game.players)}. {later}"
    )
    return Evidence(findings=(Finding("dull", f"{headline}: {best}.", detail, serious),))


def _too_long(table: str) -> Evidence:
    note = f"Matches at a {table} table are too long to value lying there at quick effort."
    return Evidence(notes=(note,))


def _dominates(game: Game[Any], win: Figure) -> bool:
    return win.low > _DOMINANT / game.players


def _once_adapted(game: Game[Player], dull: Player, worth: Figure | None) -> tuple[bool, str]:
    """Whether a dull player is shown to go on winning, and a sentence on it."""
    if not worth:
        return False, "This game has no players who adapt, so whether it would last is not known."
    if worth.method in ("exact", "bounded"):
        return False, "It cannot beat perfect play."
    win = trial_by_seat(game, among(dull, game.adapted())).win
    if not _dominates(game, win):
        return False, f"Among strong players it wins {show_fully(win, 'chance')}."
    # Players who failed their audit can be beaten by anything.
    if worth.doubt or (practised := game.adapted_to(dull)) is None:
        return False, "Whether a table can learn to beat it is not settled."
    win = trial(game, dull, practised).win
    wins = f"{'still wins' if _dominates(game, win) else 'wins'} {show_fully(win, 'chance')}"
    return _dominates(game, win), f"Once the table has practised against it, it {wins}."


def rates(game: Game[Player]) -> Evidence:
    """Win chance over a typical player's lie rate, and over that and their challenge rate."""
    if not game.tables or game.with_habits(0, None) is None:
        return Evidence()
    usual = [game.player("typical")] * game.players
    if not game.budget.matches and game.trial_matches_for(usual) < _FEWEST_FOR_A_CURVE:
        return Evidence(
            notes=("Matches are too long to chart winning against the rate of lying in the time.",)
        )

    def wins(table: str, challenge_rate: float | None) -> list[Figure]:
        players: list[Any] = [game.with_habits(rate, challenge_rate) for rate in _LIE_RATES]
        if challenge_rate is None and "honest" in game.styles:
            players[0] = game.player("honest")
        return [_win_in_short(game, player, table) for player in players]

    curves = {table: wins(table, None) for table in game.tables}
    labels = tuple(f"{rate:.0%}" for rate in _LIE_RATES)
    chart = Chart(
        section="lying",
        title=_curve_title(curves["typical"]),
        method="simulated",
        caption=f"One of {count_of(game.players, 'player')} lies at this rate, by habit.",
        kind="lines",
        x_label="How often the player lies, %",
        y_label="Win chance",
        unit="chance",
        series=tuple(
            Series(
                f"{table} table",
                tuple(100 * rate for rate in _LIE_RATES),
                *(tuple(getattr(win, part) for win in curve) for part in ("value", "low", "high")),
            )
            for table, curve in curves.items()
        ),
        marks=(Mark("fair share", "y", 1 / game.players),),
    )
    if not game.challenge_rates:
        return Evidence(exhibits=(chart,))
    grid = tuple(tuple(win.value for win in wins("typical", rate)) for rate in game.challenge_rates)
    least, most = (digits(pick(map(pick, grid)), "chance", 0) for pick in (min, max))
    heat = HeatMap(
        section="lying",
        title=f"Habits of lying and challenging move the win chance between {least}% and {most}%",
        method="simulated",
        caption=f"One player among typical ones. A fair share is {fair_share(game.players)}.",
        x_label="How often the player lies",
        y_label="How often the player challenges",
        z_label="Win chance",
        unit="chance",
        x=labels,
        y=tuple(f"{rate:.0%}" for rate in game.challenge_rates),
        z=grid,
        middle=1 / game.players,
    )
    return Evidence(exhibits=(chart, heat))


def _curve_title(curve: list[Figure]) -> str:
    """Names a best rate only where it clearly beats every other."""
    best = max(curve, key=lambda win: win.value)
    rivals = [rate for rate, win in zip(_LIE_RATES, curve, strict=True) if (best - win).low <= 0]
    if len(rivals) == len(curve):
        return "At a typical table, how often a player lies makes no clear difference"
    if rivals == [0]:
        return "At a typical table, a player who never lies does better than one who lies by habit"
    span = " to ".join(f"{rate:.0%}" for rate in sorted({rivals[0], rivals[-1]}))
    return f"At a typical table, lying {span} of the time does best of the rates tried"


def _best(game: Game[Player], candidates: Sequence[Player], table: Player) -> Player:
    if len(candidates) == 1:
        return candidates[0]
    seed = game.budget.training_seed(_CHOOSING)
    return max(candidates, key=lambda player: _quick_win(game, player, table, seed).value)


def _quick_win(game: Game[Player], player: Player, table: Player, seed: int) -> Figure:
    matches = game.trial_matches_for([player, *[table] * (game.players - 1)]) // 4
    return trial(game, player, table, seed=seed, matches=matches).win


@once
def _win_of(game: Game[Player], style: str, table: str) -> Figure:
    if style == table:
        return share_among_equals(game, game.player(style))
    return trial(game, game.player(style), game.player(table)).win


@once
def _best_rule(game: Game[Player]) -> tuple[str, Figure]:
    """Chosen on one seed and measured on another."""
    players, table = game.simple_players(), game.player("typical")
    seed = game.budget.training_seed(_CHOOSING)
    best = max(players, key=lambda rule: _quick_win(game, players[rule], table, seed).value)
    return best, trial(game, players[best], table).win


def _win_in_short(game: Game[Player], player: Player, table: str) -> Figure:
    """A short trial, unless a full one has measured the same thing: one figure has one value."""
    win = _quick_win(game, player, game.player(table), game.budget.seed)
    return _measured_in_full(game, table).get(win, win)


@once
def _measured_in_full(game: Game[Player], table: str) -> dict[Figure, Figure]:
    """By the outcome of a short trial. Players who win the very same matches are the same player,
    under whatever name or habits."""
    styles = (style for style in ("typical", "honest") if style in game.styles)
    known = [(game.player(style), _win_of(game, style, table)) for style in styles]
    opponent, seed = game.player(table), game.budget.seed
    if table == "typical" and (rules := game.simple_players()):
        best, win = _best_rule(game)
        known += [(liar, trial(game, liar, opponent).win) for liar in game.simple_liars()]
        known.append((rules[best], win))
    return {_quick_win(game, player, opponent, seed): win for player, win in known}
