"""The figures that need no sampling: those of a game's chain, and those of perfect play."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial

from msgspec.structs import replace

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Cell, Evidence, Listing
from bgb_analyse.analysis.figure import Figure, approximate, exact
from bgb_analyse.analysis.interface import WinChances
from bgb_analyse.analysis.wording import show
from bgb_analyse.common.arrays import Ints
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.chain_figures import chain_evidence, trap_findings
from bgb_analyse.solve.double_oracle import Allowance, solve_hidden
from bgb_analyse.solve.graph import StateGraph
from bgb_analyse.solve.linear import UnsolvedError
from bgb_analyse.solve.solution import Solution, Strategy, UnsolvableGameError
from bgb_analyse.solve.unfolding import cut_at_public_states
from bgb_analyse.solve.value_iteration import solve_open

Solver = Callable[[int | None], Solution]
"""Given the seat that is known never to lie, if there is one."""

BY_STAGES = (
    "Perfect play was solved stage by stage, and its figures were proved by "
    "each seat's best reply to the other."
)
_BY_VALUES = "Perfect play was solved state by state, by what each seat can make sure of winning."

_DISTRIBUTION_STEPS = (100_000_000, 400_000_000, 4_000_000_000)
"""By effort: steps of the chain that are followed for each distribution."""
_OPEN_MOVES = (3_000_000_000, 10_000_000_000, 100_000_000_000)
"""By effort: moves that value iteration weighs."""
_ALLOWANCES = (
    Allowance(exits=20_000_000, enough=0.01),
    Allowance(exits=50_000_000, enough=0.002),
    Allowance(exits=500_000_000, enough=0.0002),
)
"""By effort, for a game with secrets."""


def graph_evidence(
    graph: StateGraph, throw: float, decision: float, budget: Budget, work: float | None = None
) -> tuple[Evidence, Chain]:
    """The figures and the chain of a random table, given the seconds of a throw and a choice.
    Each distribution may take `work` steps, or else what the effort allows."""
    work = work or budget.by_effort(*_DISTRIBUTION_STEPS)
    chain = graph.chain(graph.chance)
    counts = graph.counts
    seconds = counts["seconds"] + counts["throws"] * throw + counts["decisions"] * decision
    return chain_evidence(chain, graph.label, {**counts, "seconds": seconds}, work), chain


class TableChain:
    """What a report takes from `graph_evidence`, even if the chain cannot be solved."""

    def __init__(
        self,
        graph: StateGraph,
        pace: tuple[float, float],
        budget: Budget,
        work: float | None = None,
    ) -> None:
        self._players = graph.players
        self._evidence = Evidence(notes=("Matches are too long for the chain to be solved.",))
        self._chain: Chain | None = None
        with suppress(UnsolvedError):  # matches so long that only playing them says anything
            self._evidence, self._chain = graph_evidence(graph, *pace, budget, work)

    def evidence(self, describe: Callable[[int], str]) -> Evidence:
        """Its figures, and any trap, of which `describe` gives a sentence on one state."""
        traps = trap_findings(self._chain, describe) if self._chain else ()
        return replace(self._evidence, findings=traps)

    def win_chances(self, matches: Iterable[Ints]) -> WinChances | None:
        """At each of the states that some matches went through."""
        if self._chain and self._evidence.figures:
            with suppress(UnsolvedError):
                chances = self._chain.outcome_chances[:, : self._players]
                return WinChances([chances[states] for states in matches], "exact")
        return None


def perfect_play(
    graph: StateGraph, budget: Budget, describe: Callable[[int], str] | None = None
) -> tuple[Evidence, Strategy | None]:
    """Seats and lying under perfect play, and how it is played. Or a note that says why not, in
    which `describe` gives a sentence on a state that is to blame."""
    try:
        solver, method = _solver(graph, budget)
        solve = cache(solver)
        if graph.players == 1:
            evidence = Evidence({"seat.1.win.perfect": solve(None).first_wins}, notes=(method,))
        else:
            evidence = duel_evidence(solve, method, has_claims=bool(graph.adds_to("claims").any()))
        return evidence, solve(None).strategy
    except UnsolvableGameError as why:
        return Evidence(notes=((why.shown(describe) if describe else why).note,)), None


def _solver(graph: StateGraph, budget: Budget) -> tuple[Solver, str]:
    """The solver that suits the game, and its method in words."""
    if graph.players > 2:
        raise UnsolvableGameError("only games for one or two are solved")
    if graph.players == 2 and graph.can_be_lost:
        raise UnsolvableGameError("both players can lose, so one's loss is not the other's gain")
    if graph.public[graph.mover >= 0].all():
        return partial(solve_open, graph, budget.by_effort(*_OPEN_MOVES)), _BY_VALUES
    if graph.players == 1:
        raise UnsolvableGameError("a game for one is solved only if nothing in it is hidden")
    allowance = budget.by_effort(*_ALLOWANCES)
    return partial(solve_hidden, cut_at_public_states(graph), allowance), BY_STAGES


def duel_evidence(solve: Solver, method: str, *, has_claims: bool) -> Evidence:
    """Seats and lying when two play perfectly. `method` says how they were solved."""
    free = solve(None)
    wins = (free.first_wins, exact(1) - free.first_wins)
    figures = {f"seat.{seat}.win.perfect": win for seat, win in enumerate(wins, 1)}
    if not has_claims:
        return Evidence(figures, notes=(method,))
    honest = (solve(0).first_wins, exact(1) - solve(1).first_wins)
    # Averaged over the seats, two free players win half each.
    honest_win = _average(*honest)
    figures |= {
        "lying.free_win.perfect": exact(0.5),
        "lying.honest_win.perfect": honest_win,
        "lying.value.perfect": (exact(0.5) - honest_win).within(0, 1),
    }
    for name, count in (("rate", "lies"), ("false_rate", "false")):
        if count in free.counts and (claims := free.counts["claims"]):
            figures[f"lying.{name}.perfect"] = approximate(free.counts[count] / claims)
    listing = Listing(
        section="lying",
        title=f"Under perfect play seat 1 wins {show(wins[0], 'chance')}, or "
        f"{show(honest[0], 'chance')} if it never lies",
        method="exact" if wins[0].method == honest_win.method == "exact" else "bounded",
        caption="The opponent is free to lie, and knows whether this seat may.",
        columns=("Seat", "Free to lie", "Never lying"),
        rows=tuple(
            (f"Seat {seat + 1}", Cell(wins[seat], "chance"), Cell(honest[seat], "chance"))
            for seat in (0, 1)
        ),
    )
    rates = (
        "Rates of lying under perfect play are rough: there may be several perfect ways to play."
    )
    return Evidence(figures, exhibits=(listing,), notes=(method, rates))


def _average(one: Figure, other: Figure) -> Figure:
    value, low, high = (
        (getattr(one, part) + getattr(other, part)) / 2 for part in ("value", "low", "high")
    )
    return Figure(value, low, high, "exact" if low == high else "bounded")
