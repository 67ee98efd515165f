"""Which sketch a canvas gets, what its report says, and how it becomes the designer's script."""

import base64
import json
import subprocess
from pathlib import Path

import pytest
from pytest import approx

from bgb_analyse import InputError, Options, analyse, check, compare, explain, init, sweep
from bgb_analyse.analysis.comparison import rule_changes
from bgb_analyse.report.verdicts import verdicts
from bgb_analyse.rules.choose import RefusedError
from tests.cli.conftest import bgb as bgb
from tests.play.canvases import play_sketch, saved
from tests.sketch.canvas import sketch_of

RACE = "roll-and-move race-to-finish"
RANDOM = {"table.style": "random"}


def at_random(players=3, **settings):
    return Options(players=players, matches=400, effort="quick", settings=RANDOM | settings)


class TestWhichSketch:
    @pytest.mark.parametrize(
        ("tags", "settings", "model"),
        [
            (RACE, {}, "track"),
            (f"{RACE} traitor", {}, "track"),
            (f"{RACE} drafting", {}, "play"),
            (f"{RACE} drafting", {"length": 30}, "track"),
            (f"{RACE} drafting", {"claims.my_throw.form": "roll", "pace.card": 9}, "track"),
            (f"{RACE} drafting", {"pace.throw": 9, **RANDOM}, "play"),
            (RACE, {"model": "play"}, "play"),
            (RACE, {"start_rotates": False}, "play"),
            (f"{RACE} drafting", {"players": "2-6"}, "track"),
            ("roll-and-move", {}, "play"),
            ("roll-and-move one-loser", {}, "play"),
            ("cooperative-survival", {}, "play"),
            ("shared-resource", {}, "play"),
            ("bidding bluffing last-standing", {}, "dice-bidding"),
            ("bidding bluffing last-standing drafting", {}, "play"),
            ("bidding bluffing last-standing roll-and-move", {"dice": 2}, "dice-bidding"),
        ],
    )
    def test_the_choice(self, tags, settings, model):
        tags += " bluffing" * ("pace.card" in settings)
        rules = sketch_of(tags, settings=settings)
        assert (rules.model, rules.basis) == (model, "sketch")

    def test_each_says_how_to_get_the_other_and_that_works(self, bgb):
        for tags, other in ((RACE, "play"), (f"{RACE} drafting", "track")):
            note = explain(saved(".", tags)).notes[0]
            flags = note.partition("sketch, add ")[2].rstrip(".").split()
            found = json.loads(bgb("explain", "canvas.md", *flags, "--json", "-").out)
            assert (found["model"], found["basis"]) == (other, "sketch")

    def test_plain_rolls_alone_must_be_asked_for(self):
        with pytest.raises(RefusedError, match=r"(?s)only roll a die.*--set model=play"):
            sketch_of("dexterity most-points")
        assert [each.text for each in play_sketch("dexterity most-points").not_modelled] == [
            "dexterity"
        ]

    def test_both_sides_of_a_comparison_have_one_model(self, tmp_path):
        plain, more = saved(tmp_path, RACE, "a.md"), saved(tmp_path, f"{RACE} drafting", "b.md")
        found = compare(plain, more, options=at_random(), metrics="seat.gap")
        assert (found.before.rules.model, found.after.rules.model) == ("play", "play")
        assert any("play sketch" in note for note in found.notes)
        assert [change.name for change in rule_changes(found.before.rules, found.after.rules)] == [
            "drafting"
        ]
        with pytest.raises(InputError, match="one model"):
            compare(plain, options=Options(settings={"model": "play"}))
        options = Options(players=2, matches=400, settings={"length": 9})
        found = compare(more, options=options, metrics="seat.gap")
        assert (found.before.rules.model, found.after.rules.model) == ("track", "track")

    @pytest.mark.parametrize(("tags", "offered"), [(RACE, True), ("most-points", False)])
    def test_a_comparison_offers_only_a_sketch_that_exists(self, tmp_path, tags, offered):
        files = (
            saved(tmp_path, f"{tags} {more}", f"{more}.md") for more in ("drafting", "bidding")
        )
        found = compare(*files, options=at_random(), metrics="seat.gap")
        assert ("--set model=track" in " ".join(found.notes)) == offered

    def test_an_earlier_commit_does_not_change_the_model_that_is_checked(self, tmp_path):
        path = saved(tmp_path, f"{RACE} drafting")
        for words in (
            "init -q",
            "add .",
            "-c user.name=a -c user.email=a@example.org commit -qm a",
        ):
            subprocess.run(["git", *words.split()], cwd=tmp_path, check=True)
        saved(tmp_path, RACE)
        [design] = check(path, at_random(2), require="seat.gap<=0.1", against="HEAD").designs
        assert (design.result.rules.model, design.status) == ("track", "failed")
        assert design.comparison.before.rules.model == design.comparison.after.rules.model == "play"


class TestNotes:
    def test_the_answers_that_the_play_screen_ignores_are_named(self):
        rules = play_sketch(f"{RACE}.length=long roll-and-move.events=none drafting.format=open")
        [note] = (note for note in rules.notes if "ignores" in note)
        assert "events = none" in note and "format = open" in note and "length" not in note
        assert (rules.settings["squares"].source, rules.values["squares"]) == ("answer", 40)

    def test_an_answer_with_no_rule_is_left_out(self):
        rules = play_sketch("drafting.format=snake race-to-finish.comeback=some")
        assert len(rules.not_modelled) == 2

    def test_an_oddity_names_its_mend_until_it_is_mended(self):
        mend = 'who_answers = "next player"'
        assert mend in " ".join(play_sketch("bluffing").notes)
        assert mend not in " ".join(play_sketch("bluffing", who_answers="next player").notes)


class TestOutcomes:
    def figures(self, folder, tags, **given):
        result = analyse(saved(folder, tags), at_random(**given), metrics="length.turns.mean")
        found = {name: figure.value for name, figure in result.featured.metrics.items()}
        assert found["unfinished"] == 0 and {each.kind for each in result.findings} <= {"unlisted"}
        return found, verdicts(result)[-1]

    def test_a_game_that_nobody_wins_has_its_length(self, tmp_path):
        found, verdict = self.figures(tmp_path, "area-control no-objective")
        assert (found["length.turns.mean"], found["no_winner"]) == approx((21, 1))
        assert verdict.answer == "Nobody wins"

    def test_a_cooperative_game_has_its_chance_of_success(self, tmp_path):
        given = {"round_limit": 2, "team_goal": 5, "model": "play"}
        found, verdict = self.figures(tmp_path, "fully-cooperative", players=2, **given)
        assert (found["success"], found["length.turns.mean"]) == approx((1 / 6, 2))
        assert verdict.topic == "Success" and "(exact)" in verdict.text

    def test_those_who_are_out_still_win_together(self, tmp_path):
        found, _ = self.figures(tmp_path, "fully-cooperative last-standing", model="play")
        # Dozens of dice are thrown before two are out, and the table needs only 36 points.
        assert found["success"] == 1
        assert [found[f"seat.{seat}.win"] for seat in (1, 2, 3)] == approx([1 / 3] * 3)

    def test_one_loser_is_judged_by_the_chance_to_lose(self, tmp_path):
        # The last of those tied for the lowest throw: 91, 70 and 55 ways in 216.
        _, verdict = self.figures(tmp_path, "one-loser", round_limit=2)
        assert "seat 3 loses 42.1% and seat 1 loses 25.5%: 16.6 more matches in 100" in verdict.text

    @pytest.mark.parametrize(
        ("tags", "settings", "metrics", "status"),
        [
            ("fully-cooperative", {"team_goal": 99}, ["success"], "failed"),
            ("team-vs-team", {}, ["side.the_odd_seats.win", "side.the_even_seats.win"], "warning"),
            ("one-loser", {}, ["seat.gap"], "failed"),  # by 16.7 points of the chance to lose
            ("no-objective", {}, [], "passed"),
        ],
    )
    def test_checks_and_sweeps_look_at_what_players_are_after(
        self, tmp_path, tags, settings, metrics, status
    ):
        path, settings = saved(tmp_path, tags), {"model": "play", "round_limit": 2, **settings}
        options = Options(players=3, matches=20_000, settings=settings)
        [design] = check(path, options).designs
        asked = {outcome.requirement.metric for outcome in design.outcomes}
        assert (asked - {"unfinished", "length.minutes.mean"}, design.status) == (
            {*metrics},
            status,
        )
        swept = sweep(path, {"dice": [1, 2]}, options)
        assert [metric.id for metric in swept.metrics] == ["length.minutes.mean", *metrics]

    def test_the_threat_is_charted_and_its_working_total_is_not(self, tmp_path):
        result = analyse(saved(tmp_path, "cooperative-survival"), at_random(2))
        charts = result.featured.studies["insights"].exhibits
        assert [chart.y_label for chart in charts] == ["score", "threat"]

    def test_a_far_goal_comes_with_a_word_on_the_round_limit(self, tmp_path):
        path = saved(tmp_path, "drafting race-to-finish")
        for goal in (30, 200):
            notes = " ".join(explain(path, Options(settings={"goal": goal})).notes)
            assert ("raise round_limit" in notes) == (goal == 200)

    def test_teams_have_their_sides_chances(self, tmp_path):
        found, verdict = self.figures(tmp_path, "team-vs-team", round_limit=2, model="play")
        # Two dice against one.
        sides = found["side.the_odd_seats.win"], found["side.the_even_seats.win"]
        assert (*sides, found["no_winner"]) == approx((181 / 216, 20 / 216, 15 / 216))
        assert verdict.answer == "Uneven sides"


@pytest.mark.parametrize(
    "tags", ["drafting set-collection.set-type=running", "worker-placement bluffing last-standing"]
)
def test_the_script_that_init_writes_gives_the_same_figures(tmp_path, tags):
    design = saved(tmp_path, tags, narrative="The game lasts five rounds.")
    sketch = analyse(design, at_random(), metrics="seat.gap")
    text = init(design, script=True).read_text(encoding="utf-8")
    own = analyse(design, at_random(), metrics="seat.gap")
    assert (sketch.rules.model, own.rules.model) == ("play", "script")
    assert own.featured.metrics == sketch.featured.metrics
    assert text.startswith('game("canvas"') and "round_limit = setting(5," in text
    assert text.count("\n") < 120 and "tile" not in text


class TestLinks:
    def link(self, **state):
        code = base64.urlsafe_b64encode(json.dumps(state).encode()).decode().rstrip("=")
        return f"https://example.org/#play/{code}"

    @pytest.fixture
    def areas(self):
        return self.link(
            b={"core-mechanic": ["area-control", "traitor", "new-thing"], "odd": ["drafting"]},
            a={"area-control": {"scoring": "endgame"}},
            f=["lucky"],
            q=["Was it fun? " * 30],
        )

    def test_it_is_read_as_the_builder_opens_it(self, areas):
        rules = explain(areas)
        assert (rules.design.blocks, rules.design.unknown_blocks) == (
            ("area-control",),
            ("new-thing",),
        )
        assert rules.script_text == play_sketch("area-control.scoring=endgame").script_text
        assert explain(f" <{areas[areas.index('#') :]}==> ").script_text == rules.script_text

    @pytest.mark.parametrize(
        "words",
        [
            ["analyse"],
            ["explain"],
            ["replay"],
            ["compare", "--set", "round_limit=3"],
            ["sweep", "--vary", "round_limit=2..3"],
            ["check", "--require", "unfinished<=5%"],
        ],
        ids=lambda words: words[0],
    )
    def test_every_command_takes_one(self, bgb, words):
        link = self.link(b={"core-mechanic": ["roll-and-move"]}, q=["Was it fun? " * 30])
        done = bgb(
            words[0], link, *words[1:], "--players", 3, "--matches", 200, "--effort", "quick"
        )
        assert (done.code, done.err) == (0, "")
        assert all(len(path.name) < 40 for path in Path().rglob("*"))

    def test_what_init_writes_is_found_again_and_the_command_keeps_the_link(self, bgb, areas):
        assert bgb("init", areas, "--script").code == 0
        result = analyse(areas, at_random(), metrics="seat.gap")
        assert result.rules.model == "script" and areas in result.command

    @pytest.mark.parametrize("tail", ["#play/", "#play/eyJiIjp7", "#play/W10", "#play/é", "games"])
    def test_a_bad_one_says_what_to_do(self, bgb, tail):
        done = bgb(f"https://example.org/{tail}")
        assert done.code == 2 and "Copy the whole link again" in done.err


class TestNarrative:
    def read(self, folder, tags, text):
        rules = explain(saved(folder, tags, narrative=text))
        return {k: s.value for k, s in rules.settings.items() if s.source == "stated"}, rules

    @pytest.mark.parametrize(
        ("tags", "text", "stated"),
        [
            ("drafting most-points", "First to 30 wins.", {"goal": 30}),
            (
                "drafting race-to-finish",
                "The first player to reach fifty points wins!",
                {"goal": 50},
            ),
            (f"{RACE} drafting", "Snails race on a track of 40 squares.", {"squares": 40}),
            (f"{RACE} drafting", "Roll two dice, first to 30.", {"dice": 2, "squares": 31}),
            (RACE, "A 40-square track. We each throw 2d6.", {"length": 40, "throw": "2d6"}),
            ("push-your-luck most-points", "first to 30", {"target": 30}),
            (
                "trick-taking",
                "Hands of 7 cards, for 3–4 players.",
                {"hand_size": 7, "players": "3-4"},
            ),
            ("bidding", "Everyone starts with ten coins", {"start_coins": 10}),
            (
                "area-control",
                "It lasts 10 rounds and takes 20 minutes.",
                {"round_limit": 10, "minutes": 20},
            ),
            ("push-your-luck last-standing", "3 lives each", {"counters": {"lives": 3}}),
        ],
    )
    def test_plain_numbers_are_read(self, tmp_path, tags, text, stated):
        assert self.read(tmp_path, tags, text)[0] == stated

    @pytest.mark.parametrize(
        "text",
        [
            "If you are last, roll two dice.",
            "The leader rolls two dice.",
            "Not a track of 40 squares.",
            "A track of 40 squares?",
            "After 3 rounds the tide comes in.",
            "First to 3 laps.",
            "Move back 3 squares.",
            "Roll two dice, keep the higher.",
            "Roll two dice and move by the lower one.",
            "A track of 30 squares. A track of 40 squares.",
            "Roll 99 dice.",
            "The last player rolls two dice.",
            "Each turn takes 2 minutes.",
            "Each player has 2 minutes.",
            "Each player has a 5 square track for health.",
            "A shortcut is a path of 3 squares.",
            "The first player to reach square 10, takes a card.",
            "For 9 players.",
            "Whoever is first to 5, draws a card.",
        ],
    )
    def test_anything_else_is_quoted(self, tmp_path, text):
        stated, rules = self.read(tmp_path, f"{RACE} drafting", text)
        [omission] = rules.not_modelled
        assert (stated, omission.text) == ({}, text) and "init --script" in omission.reason

    @pytest.mark.parametrize(
        "text",
        [
            "Each turn you take 2 coins.",
            "Each player wins 2 coins.",
            "Each turn deal 2 cards.",
            "First to 5000 wins.",
        ],
    )
    def test_a_gain_is_no_starting_amount(self, tmp_path, text):
        stated, rules = self.read(tmp_path, "bidding trick-taking most-points", text)
        assert (stated, rules.values["round_limit"]) == ({}, 8)

    @pytest.mark.parametrize("text", ["When you land on red:\n- roll two dice", "Old:\n3 laps."])
    def test_a_list_under_a_condition_is_not_read(self, tmp_path, text):
        assert self.read(tmp_path, f"{RACE} drafting roll-and-move.path=loop", text)[0] == {}

    def test_each_has_its_line_and_only_the_rest_is_quoted(self, tmp_path):
        text = "```bgb-analyse\nminutes = 5\n```\nFoxes steal hens.\n\nFirst to 30. Then we eat."
        _, rules = self.read(tmp_path, "drafting most-points", text)
        lines, goal = rules.design.text.split("\n"), rules.settings["goal"]
        assert goal.origin == "First to 30." and goal.origin in lines[goal.line - 1]
        [omission] = rules.not_modelled
        assert omission.text == "Foxes steal hens. … Then we eat."
        assert lines[omission.line - 1] == "Foxes steal hens."
        assert rules.values["round_limit"] == 20
