"""Skill against luck, lead changes and comebacks, all measured on win chances."""

import numpy as np

from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import approximate
from bgb_analyse.analysis.interface import Game, Player
from bgb_analyse.analysis.tally import Tally
from bgb_analyse.analysis.trial import trial
from bgb_analyse.common.arrays import Floats

_CLEAR_LEAD = 0.02
"""The lead changes hands only when the new favourite is this far ahead of the old one."""


def skill(game: Game[Player]) -> Evidence:
    """A strong player and a random one, each among typical players."""
    if game.players < 2 or "strong" not in game.styles:
        return Evidence()
    sharers = game.players if game.aim == "together" else 1
    strong, random = (
        trial(game, game.player(style), game.player("typical")).win.scaled(sharers)
        for style in ("strong", "random")
    )
    return Evidence(
        {"skill.strong_win": strong, "skill.random_win": random, "skill.edge": strong - random}
    )


def drama(game: Game[Player]) -> Evidence:
    """How often the favourite changes, and how often the winner came from behind."""
    followed = range(game.budget.by_effort(400, 2_000, 10_000))
    chances = game.win_chances(game.budget.seed, followed) if game.players > 1 else None
    if not chances or not chances.paths:
        return Evidence()
    tally, numbers = Tally(), range(len(chances.paths))
    tally.add("changes", numbers, np.array([lead_changes(path) for path in chances.paths]))
    tally.add("comeback", numbers, np.array([came_from_behind(path) for path in chances.paths]))
    figures = {
        "drama.lead_changes": tally.mean("changes"),
        "drama.comeback": tally.chance("comeback"),
    }
    if chances.method == "approximate":
        figures = {name: approximate(figure.value) for name, figure in figures.items()}
    return Evidence(figures)


def lead_changes(path: Floats) -> int:
    """How often the favourite changes. The first to be clearly ahead takes the lead from no one."""
    leader, changes = None, 0
    for chances in path.tolist():
        best = max(chances)
        if best - (sorted(chances)[-2] if leader is None else chances[leader]) > _CLEAR_LEAD:
            changes += leader is not None
            leader = chances.index(best)
    return changes


def came_from_behind(path: Floats) -> bool:
    """Whether the winner's chance was ever down to half a fair share."""
    return bool(path[:, path[-1].argmax()].min() <= 0.5 / path.shape[1])
