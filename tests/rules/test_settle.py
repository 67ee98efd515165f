import shutil
import tomllib
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bgb_analyse import InputError, Options, explain, init
from bgb_analyse.common.toml import as_toml
from bgb_analyse.models import MODELS
from bgb_analyse.rules.overrides import parse_toml


@pytest.fixture
def design(examples, tmp_path):
    return shutil.copy(examples / "liars_dice.md", tmp_path / "dice.md")


def add_fence(design, toml):
    text = design.read_text(encoding="utf-8")
    fenced = text.replace("## Its blocks", f"```bgb-analyse\n{toml}\n```\n\n## Its blocks")
    design.write_text(fenced, encoding="utf-8")


def add_rules(design, toml, encoding="utf-8"):
    design.with_name("dice.rules.toml").write_bytes(toml.encode(encoding))


def test_later_layers_win_and_each_value_keeps_its_source(design):
    assert explain(design).settings["dice"].source == "stated"
    add_fence(design, "dice = 4\nfaces = 4\npace.bid = 4")
    add_rules(design, "faces = 5\n[pace]\nbid = 5")
    settings = explain(design, Options(settings={"pace.bid": 6})).settings
    assert [settings[name].value for name in ("dice", "faces", "pace.bid")] == [4, 5, 6]
    assert design.read_text(encoding="utf-8").splitlines()[settings["dice"].line - 1] == "dice = 4"
    assert settings["faces"].origin == "dice.rules.toml, line 1"
    assert (settings["pace.bid"].source, settings["pace.reveal"].source) == ("override", "assumed")


def test_a_named_preset_lies_over_the_text_and_under_the_keys_beside_it(design):
    add_fence(design, "faces = 4\ntable.lie_rate = 0.3")
    add_rules(design, 'dice = 2\npreset = "perudo"')
    rules = explain(design)
    assert rules.basis == "configured"
    assert [rules.values[name] for name in ("dice", "faces", "wild_ones")] == [2, 6, True]
    assert rules.values["table.lie_rate"] == 0.3
    assert rules.settings["players"].source == "stated"


def test_a_named_rules_file_replaces_the_one_beside_the_design(design, tmp_path):
    add_rules(design, "faces = 5")
    (tmp_path / "other.toml").write_text("dice = 2")
    values = explain(design, Options(rules=tmp_path / "other.toml")).values
    assert (values["dice"], values["faces"]) == (2, 6)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "toml",
    [
        '```toml\nwild_ones = true\ntable.lie_rate = 0.25\ntable.style = "trusting"\ndice = 4\n```',
        "wild_ones = yes\r\ntable.lie_rate = 25% # often\r\ntable.style = trusting\r\ndice = 4.0",
        'wild_ones = True\ndice = "4"\n[table]\nlie_rate = "25%"\nstyle = “Trusting”\n',
    ],
)
def test_values_as_people_type_them(design, toml, encoding):
    add_rules(design, toml, encoding)
    values = explain(design).values
    assert [values[k] for k in ("wild_ones", "table.lie_rate", "table.style", "dice")] == [
        True,
        0.25,
        "trusting",
        4,
    ]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("\nwild_one = true", r"toml:2: Unknown setting 'wild_one'\. Did you mean 'wild_ones'"),
        ("[table]\nstile = 1", r"toml:2: .*Did you mean 'table\.style'"),
        ("faces = 900", r"toml:1: faces must be a whole number from 2 to 20, not 900"),
        ("faces = true", "faces must be"),
        ("pace.bid = nan", "pace.bid must be"),
        ("pace.bid = 1979-05-27", "pace.bid must be"),
        ("table.lie_rate = 25", "chance from 0 to 1"),
        ("dice = 3\ndice = 4", "toml:2: This is not valid TOML"),
        ('preset = "peruda"', "Did you mean 'perudo'"),
        ('model = "track"\npreset = "perudo"', "no game of the model 'track'"),
        ('players = "6-2"', "players must rise"),
        ("players = 1", "These rules are for 2 to 12 players"),
        ("dice = [2, 3]\nplayers = 3", "These rules are for 2 players"),
        ("x = " + "[" * 5000 + "]" * 5000, "nests more than"),
        ("a." * 5000 + "a = 1", "nests more than"),
        ("dice = " + "9" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_rules_file_names_the_cause(design, toml, message):
    add_rules(design, toml)
    with pytest.raises(InputError, match=message):
        explain(design)


def test_dice_by_seat_fix_the_table_size(design):
    assert explain(design, Options(settings={"dice": [2, 3, 3]})).sizes == (3,)


def test_a_dotted_flag_edits_one_entry_and_a_table_replaces_all(design):
    def jumps(**settings):
        return explain(design, Options(preset="chutes-and-ladders", settings=settings)).values[
            "jumps"
        ]

    assert jumps(**{"jumps.79": 81}) == {**jumps(), "79": 81}
    assert jumps(jumps={"3": 9}) == {"3": 9}


@pytest.mark.parametrize(
    ("toml", "name", "expected"),
    [
        ("jumps.79 = 81", "jumps", {"3": 9, "79": 81}),
        ("[jumps]\n79 = 81", "jumps", {"79": 81}),
        ("jumps = { 79 = 81 }", "jumps", {"79": 81}),
        ("table.lie_rate.risk_it = 1", "table.lie_rate", {"other": 0.1, "risk_it": 1}),
        ("[table]\n lie_rate . risk_it = 1", "table.lie_rate", {"other": 0.1, "risk_it": 1}),
    ],
)
def test_a_dotted_key_in_a_file_edits_one_entry_too(design, toml, name, expected):
    add_fence(design, 'preset = "liar-liar"\njumps = { 3 = 9 }\ntable.lie_rate = 0.1')
    add_rules(design, toml)
    assert explain(design).values[name] == expected


BOARD = """model = "track"
length = 20
[counters]
points = 0
coins = { start = 1 }
[squares]
3 = "move 1"
"5 7" = "claim risk it"
[jumps]
2 = 4
9 = 11
[claims.first]
lie_believed = "move 1"
[claims.Risk-It]
form = "statement"
lie_believed = [
    "move 2",
]
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"claim risk it"', '"clam risk it"', 8, "unknown effect"),
        ("9 = 11", "9 = 21", 11, "off the board"),
        ("9 = 11", "9 = 9", 11, "loop"),
        ('"5 7"', '"5 70"', 8, "off the board"),
        ('"move 2"', '"mov 2"', 16, "unknown effect"),
        ("lie_believed = [", "lie_beleived = [", 16, "Did you mean 'lie_believed'"),
        ("lie_believed = [", "fooled = [", 16, "part of the form"),
        ('"statement"', '"sentence"', 15, "must be one of"),
        ("start = 1", "stort = 1", 5, "Did you mean 'start'"),
    ],
)
def test_a_fault_inside_a_table_is_told_at_its_own_line(design, old, new, line, words):
    add_rules(design, BOARD.replace(old, new))
    with pytest.raises(InputError, match=words) as refusal:
        explain(design)
    assert (refusal.value.path.name, refusal.value.line) == ("dice.rules.toml", line)


def test_a_fault_in_a_flag_is_not_blamed_on_the_file(design):
    add_rules(design, BOARD)
    with pytest.raises(InputError, match="the command line"):
        explain(design, Options(settings={"jumps.9": 21}))


def test_a_setting_that_no_rule_uses_gets_a_note(design):
    settings = {"push.bust_on": 2, "pace.throw": 9, "squares": {}}
    note, _ = explain(design, Options(preset="chutes-and-ladders", settings=settings)).notes
    assert note.startswith("push.bust_on was set in the command line, but no rule")


@pytest.mark.parametrize("players", [2.5, {"a": 1}, ""])
def test_players_of_the_wrong_type_are_refused(design, players):
    with pytest.raises(InputError, match="players must be"):
        explain(design, Options(players=players))


def test_init_refuses_a_folder_with_no_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="folder"):
        init(".")


def test_init_changes_nothing_until_it_is_edited_and_never_overwrites(design):
    before = explain(design).settings
    path = init(design)
    assert explain(design).settings == before
    path.write_text(
        path.read_text(encoding="utf-8").replace("# dice = 3", "dice = 5"), encoding="utf-8"
    )
    with pytest.raises(InputError, match="already exists"):
        init(design)
    assert explain(design).values["dice"] == 5


@pytest.mark.parametrize("preset", [*MODELS[0].spec.presets, *MODELS[1].spec.presets, "cheat"])
def test_every_line_that_init_offers_gives_the_value_in_force(design, preset):
    expected = explain(design, Options(preset=preset)).values
    path = init(design, Options(preset=preset))
    assert explain(design).values == expected
    lines = path.read_text(encoding="utf-8").splitlines()
    path.write_text("\n".join(line.removeprefix("# ") for line in lines), encoding="utf-8")
    assert explain(design).values == expected


TOML_VALUES = st.recursive(
    st.booleans()
    | st.integers(-3, 40)
    | st.floats(-1, 2)
    | st.text(max_size=8)
    | st.sampled_from(["d6", "2d6", "S", "move 3", "25%"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text("ab12", max_size=2), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(TOML_VALUES)
@example({"a b": ["\x1b\x7f", float("inf"), 1e-7], "é": {}})
def test_as_toml_round_trips(value):
    assert tomllib.loads(f"x = {as_toml(value)}") == {"x": value}


@given(st.text("ab1=.[]{}\"'“#%, \n\\", max_size=40))
def test_any_text_is_a_table_or_a_clear_error(text):
    with suppress(InputError):
        assert isinstance(parse_toml(text, None), dict)


@given(data=st.data())
def test_any_value_of_any_setting_is_playable_or_a_clear_error(examples, data):
    spec = data.draw(st.sampled_from([model.spec for model in MODELS if model.spec.presets]))
    settings = data.draw(
        st.dictionaries(st.sampled_from(list(spec.declared)), TOML_VALUES, max_size=2)
    )
    options = Options(preset=data.draw(st.sampled_from(list(spec.presets))), settings=settings)
    with suppress(InputError):
        rules = explain(examples / "liars_dice.md", options)
        assert rules.sentences
        assert rules.sizes
