"""The mean length of a long board's chain, beside Storm, and how that work scales.

One square in ten has a snake or a ladder. Jumps that land anywhere make a tangled graph, and short
jumps make a long, thin one.
"""

import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.measuring import EXAMPLES, Row, best_time
from bgb_analyse import Options, explain
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.models.track.track_game import TrackGame
from bgb_analyse.solve.absorbing import Chain


def jumps_of(length: int, reach: int) -> dict[int, int]:
    """Jumps start on multiples of ten, and end between them, about `reach` squares away at most."""
    random = Random(1)
    return {
        square: random.randrange(max(square - reach, 0), min(square + reach, length)) // 10 * 10 + 3
        for square in range(10, length, 10)
    }


def game_of(length: int, reach: int) -> TrackGame:
    """One player on such a board, which needs an exact finish."""
    values = explain(EXAMPLES / "snakes.md", Options(preset="chutes-and-ladders")).values
    jumps = {str(start): end for start, end in jumps_of(length, reach).items()}
    return TrackGame({**values, "length": length, "jumps": jumps}, 1, Budget())


def mean_turns(game: TrackGame) -> tuple[float, int]:
    """List the states afresh and solve for the mean. Give also the number of states."""
    chain = game.chain_study.chains().whole_table().chain
    return chain.mean(chain.targets >= 0) - 1, chain.states  # the first step only sets the board


def prism_of(length: int, reach: int) -> str:
    """The same game in the PRISM language, with a command for each square."""
    jumps, commands = jumps_of(length, reach), []
    for square in (square for square in range(length) if square not in jumps):
        ends = (square + face if square + face <= length else square for face in range(1, 7))
        moves = " + ".join(f"1/6:(s'={jumps.get(end, end)})" for end in ends)
        commands.append(f"[] s={square} -> {moves};")
    module = f"module board s:[0..{length}] init 0; {' '.join(commands)} [] s={length} -> true;"
    return f'dtmc {module} endmodule rewards true:1; endrewards label "end" = s={length};'


def beside_storm(name: str, reach: int, length: int = 5_000) -> Iterator[Row]:
    """Each builds its chain from a description of the game, and then solves it."""
    import stormpy

    with TemporaryDirectory() as folder:
        path = Path(folder) / "board.prism"
        path.write_text(prism_of(length, reach))
        program = stormpy.parse_prism_program(str(path))
    [question] = stormpy.parse_properties('R=? [F "end"]', program)
    model, game = stormpy.build_model(program, [question]), game_of(length, reach)
    listed = game.chain_study.chains().whole_table().chain
    answer = stormpy.model_checking(model, question).get_value(model.initial_states[0])
    if abs(answer / mean_turns(game)[0] - 1) > 1e-4:
        raise AssertionError(f"Storm gives {answer}, and we give {mean_turns(game)[0]}.")
    rivals = {
        "solving": (
            lambda: Chain(listed.sources, listed.targets, listed.chances, 1).mean(),
            lambda: stormpy.model_checking(model, question),
        ),
        "building and solving": (
            lambda: mean_turns(game),
            lambda: stormpy.model_checking(stormpy.build_model(program, [question]), question),
        ),
    }
    for stage, pair in rivals.items():
        ours, theirs = (1000 * best_time(work, 7) for work in pair)
        measured = f"{theirs / ours:.1f} times as fast: {ours:.1f} ms against {theirs:,.1f}"
        work = f"Mean length of a {length:,}-square chain, {name}, against Storm: {stage}"
        yield Row(work, measured, "no slower", ours <= theirs)


def _measure(length: int) -> tuple[float, int, float]:
    """Nobody rests on a jump, so here a square sends a piece back only after a low throw."""
    snake = {"pattern": ". . . . . . snake", "legend": {"snake": "if the throw is 1: move back 20"}}
    plain = game_of(10, 0).usage.rules.values | snake
    mean_turns(TrackGame(plain | {"length": 100}, 1, Budget()))
    game = TrackGame(plain | {"length": length}, 1, Budget())
    start = time.perf_counter()
    _, states = mean_turns(game)
    seconds = time.perf_counter() - start
    return seconds, states, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def million_states() -> Iterator[Row]:
    """In a process of its own, so that the peak of memory is this work's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        (tenth, _, _), (seconds, states, megabytes) = pool.map(_measure, (100_000, 1_000_000))
    measured, met = f"{seconds:.1f} s, {megabytes:,.0f} MB", seconds <= 10 and megabytes <= 2_000
    yield Row(f"Mean length of a chain of {states:,} states", measured, "10 s, 2 GB", met)
    cost = seconds / tenth
    yield Row("Ten times the squares", f"{cost:.1f} times the time", "about 10", cost <= 15)


def rows() -> Iterator[Row]:
    """Every measurement of chains."""
    yield from beside_storm("jumps to anywhere", 5_000)
    yield from beside_storm("short jumps", 30)
    yield from million_states()
