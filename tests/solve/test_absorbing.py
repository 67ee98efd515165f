import numpy as np
import pytest
from scipy import sparse
from scipy.stats import nbinom

from bgb_analyse.solve import linear
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.linear import UnsolvedError, forward_order, solver


def chain_of(*steps, outcomes=1):
    return Chain(*map(np.array, zip(*steps, strict=True)), outcomes)


def test_gamblers_ruin():
    # States 0, 1 and 2 hold 1, 2 and 3 coins of 4.
    steps = [(0, ~0, 0.5), (0, 1, 0.5), (1, 0, 0.5), (1, 2, 0.5), (2, 1, 0.5), (2, ~1, 0.5)]
    chain = chain_of(*steps, outcomes=2)
    assert chain.outcome_chances[:, 1] == pytest.approx([1 / 4, 2 / 4, 3 / 4])
    assert chain.to_come() == pytest.approx([3, 4, 3])
    assert chain.visits_from(1) == pytest.approx([1, 2, 1])
    assert (chain.mean(), chain.unfinished) == (pytest.approx(3), 0)


def test_lengths_count_only_matches_that_finish():
    chain = chain_of((0, 0, 0.5), (0, ~0, 0.125), (0, 1, 0.375), (1, 2, 1.0), (2, 1, 1.0))
    assert chain.trapped.tolist() == [False, True, True]
    assert chain.unfinished == pytest.approx(0.75)
    assert chain.mean() == pytest.approx(2)
    assert chain.distribution(np.ones(5, int), 3) == pytest.approx([0, 1 / 2, 1 / 4, 1 / 8])


def test_a_chain_that_never_ends_is_not_singular():
    assert chain_of((0, 1, 1.0), (1, 0, 1.0)).unfinished == 1


def test_a_step_with_no_chance_is_no_way_out():
    assert chain_of((0, 0, 1.0), (0, ~0, 0.0)).unfinished == 1


def test_free_steps_add_nothing_to_a_length():
    steps = [(n, target, p) for n in range(3) for target, p in ((n, 0.6), (n + 1, 0.4))]
    chain = chain_of(*steps, (3, ~0, 1.0))
    failures = chain.distribution((chain.sources == chain.targets).astype(int), 200)
    assert failures == pytest.approx(nbinom.pmf(np.arange(len(failures)), 3, 0.4))
    assert failures.sum() == pytest.approx(1)


def test_a_chain_beyond_floating_point_is_refused():
    with pytest.raises(UnsolvedError, match="too long"):
        chain_of((0, 0, 1.0), (0, ~0, 1e-20)).mean()


def random_steps(states, offsets):
    rng = np.random.default_rng(0)
    sources = np.arange(states).repeat(4)
    targets = offsets(rng, sources)
    inside = (targets >= 0) & (targets < states)
    entries = (np.full(inside.sum(), 0.249), (sources[inside], targets[inside]))
    return sparse.csr_array(entries, shape=(states, states))


SHAPES = {
    "no loops": lambda rng, at: at + rng.integers(1, 3000, len(at)),
    "short loops": lambda rng, at: at // 8 * 8 + rng.choice([1, 5, 6, 90, 3003], len(at)),
    "long and thin": lambda rng, at: at + np.tile([1, 2, 3, -4], len(at) // 4),
    "wide": lambda rng, at: rng.integers(0, at.max(), len(at)),
}


@pytest.mark.parametrize("states", [400, 20_000])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_graph_is_solved(shape, states):
    steps = random_steps(states, SHAPES[shape])
    right = np.column_stack([np.ones(states), np.eye(1, states)[0], np.zeros(states)])
    solve = solver(steps)
    for how, matrix in (("N", steps), ("T", steps.T)):
        found = solve(right, how)
        assert np.abs(found - matrix @ found - right).max() < 1e-7


@pytest.mark.parametrize("shape", ["no loops", "leaky loops", "wide"])
def test_a_huge_graph_is_solved_loop_by_loop_or_else_as_any_other(shape, monkeypatch):
    monkeypatch.setattr(linear, "_HUGE", 0)
    leaky = {"leaky loops": lambda rng, at: at // 500 * 500 + rng.integers(0, 700, len(at))}
    steps = random_steps(20_000, (SHAPES | leaky)[shape])
    right = np.column_stack([np.ones(20_000), np.eye(1, 20_000)[0]])
    solve = solver(steps)
    for how, matrix in (("N", steps), ("T", steps.T)):
        found = solve(right, how)
        assert np.abs(found - matrix @ found - right).max() < 1e-7


def test_steps_outside_loops_lead_forwards():
    shuffle = np.random.default_rng(1).permutation(5_000)
    steps = random_steps(5_000, SHAPES["no loops"])[shuffle][:, shuffle]
    order, loops = forward_order(steps)
    assert (np.diff(loops).max(), sparse.tril(steps[order][:, order]).nnz) == (1, 0)
