import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bgb_analyse import InputError, Options, analyse, explain, init, render_page
from bgb_analyse.analysis.judgement import agree
from bgb_analyse.api.analyse import analyse_rules
from bgb_analyse.design.vocabulary import BLOCKS, QUESTIONS
from bgb_analyse.models.track.sketch import BLOCKS as MODELLED
from bgb_analyse.rules.choose import RefusedError
from tests.sketch.canvas import saved_game, sketch_of, track_sketch


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("bidding-bluffing-oldest", "dice-bidding"),
        ("push-your-luck-points", "track"),
        ("race-with-answers", "track"),
        ("race-with-bluffing", "track"),
        ("cooperative-shared-resource", "play"),
    ],
)
def test_real_canvases_are_sketched(corpus, name, outcome):
    result = analyse(corpus / "saved" / f"{name}.md", Options(players=2), metrics=["seat.gap"])
    assert (result.rules.basis, result.rules.model) == ("sketch", outcome)
    assert result.featured.metrics["unfinished"].value == 0


def test_an_empty_canvas_is_refused_with_the_reason(corpus):
    with pytest.raises(RefusedError, match=r"no core mechanic.*with a rule: roll and move"):
        explain(corpus / "saved" / "empty-canvas.md")


@pytest.mark.parametrize(
    ("tags", "reason"),
    [
        ("roll-and-move", "no victory condition"),
        ("roll-and-move fewest-points", r"\(fewest points\) is not one that it plays"),
        ("roll-and-move last-standing playing-alone", "does not go with its other blocks"),
    ],
)
def test_a_track_sketch_needs_a_victory_condition_with_a_rule(tags, reason):
    with pytest.raises(RefusedError, match=reason):
        track_sketch(tags)


@pytest.mark.parametrize("model", ["track", "dice-bidding"])
def test_a_refusal_points_to_the_sketch_that_plays_the_block(model):
    with pytest.raises(RefusedError, match=f"(?s)model {model}.* --set model=play") as refusal:
        sketch_of("bidding most-points", settings={"model": model}, sketch=True)
    assert "no rule" not in str(refusal.value)


def test_wild_cards_in_dice_bidding_are_wild_ones():
    assert sketch_of("bidding bluffing last-standing wild-cards").values["wild_ones"] is True


def test_whatever_has_no_rule_is_named():
    rules = track_sketch("drafting roll-and-move.path=linear most-points.visibility=hidden")
    assert {left.text for left in rules.not_modelled} == {
        "drafting",
        "roll and move: path = linear",
        "most points: visibility = hidden",
    }


def test_numbers_are_assumed_unless_an_answer_gave_them():
    sources = sketch_of("roll-and-move special-squares race-to-finish.length=long").settings
    assert (sources["length"].source, sources["pattern"].source) == ("answer", "assumed")


def test_a_designer_puts_their_own_numbers_in_what_init_writes(tmp_path):
    design = tmp_path / "canvas.md"
    design.write_text(saved_game("roll-and-move race-to-finish bluffing"))
    path = init(design)
    text = path.read_text(encoding="utf-8").replace("# length = 25", "length = 31")
    path.write_text(
        text.replace(
            '# claims.my_throw.truth_challenged = "the listener moves back 2"',
            'claims.my_throw.truth_challenged = "move 1"',
        ),
        encoding="utf-8",
    )
    rules = explain(design)
    claim = rules.values["claims"]["my_throw"]
    assert (rules.basis, rules.values["length"]) == ("sketch", 31)
    assert (claim["form"], claim["truth_challenged"]) == ("roll", "move 1")


@pytest.mark.slow
def test_taking_a_block_off_shows_what_it_does():
    options = {"players": 2, "effort": "quick"}
    rules = sketch_of(
        "roll-and-move race-to-finish landing-sends-back bluffing take-turns", **options
    )
    [listing] = analyse_rules(rules, Options(**options)).featured.studies["blocks"].exhibits
    rows = {name: cells for name, *cells in listing.rows}
    assert set(rows) == {"roll and move", "landing sends a piece back", "bluffing"}
    assert rows["landing sends a piece back"][0].figure.high < 0
    assert rows["bluffing"][-1] == "nothing to lie about"


@st.composite
def canvases(draw):
    core = draw(
        st.sampled_from(["roll-and-move", "push-your-luck", "chance-alone-decides", "drafting"])
    )
    victory = draw(st.sampled_from([b for b in MODELLED if BLOCKS[b].slot == "victory-condition"]))
    others = draw(st.lists(st.sampled_from([*MODELLED, "traitor", "one-loser"]), max_size=8))
    blocks = [core, victory, *others]
    answers = [
        f"{block}.{key}={draw(st.sampled_from(values))}"
        for block in blocks
        for key, values in QUESTIONS.get(block, {}).items()
        if draw(st.booleans())
    ]
    return " ".join(blocks + answers)


def sketch_or_refusal(tags, **options):
    try:
        return track_sketch(tags, **options)
    except InputError as error:
        assert error.message.startswith("No game can be sketched"), error
        return None


@settings(max_examples=300)
@given(canvases())
def test_any_canvas_composes_or_is_refused(tags):
    if rules := sketch_or_refusal(tags):
        assert "{" not in " ".join(rules.sentences)


@pytest.mark.slow
@settings(max_examples=40)
@given(canvases(), st.integers(2, 3))
def test_any_sketch_gives_a_report_whose_matches_agree_with_an_exact_chain(tags, players):
    options = {"effort": "quick", "players": 1 if "playing-alone" in tags else players}
    if rules := sketch_or_refusal(tags, **options):
        result = analyse_rules(rules, Options(**options))
        assert "sketch" in render_page(result)
        chain, matches = (result.featured.studies[name].figures for name in ("chain", "matches"))
        for name in ("length.turns.mean", "length.minutes.mean", "seat.1.win"):
            if name in chain and chain[name].method == "exact":
                assert agree(chain[name], matches[name]), name
