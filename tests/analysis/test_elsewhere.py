from bgb_analyse import Options, explain
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.elsewhere import perfect_elsewhere
from bgb_analyse.api.understand import available_models


def test_another_process_gives_the_same_figures_and_imports_nothing_from_the_folder(
    examples, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "msgspec.py").write_text("raise SystemExit")
    rules = explain(examples / "liars_dice.md", Options(settings={"dice": 1}))
    model = available_models()[rules.model]
    there = perfect_elsewhere(model.maker, rules.values, 2, Budget())
    assert there.figures == model.game(rules.values, 2, Budget()).perfect().figures
    assert "seat.1.win.perfect" in there.figures


def test_a_process_that_fails_leaves_the_work_to_this_one():
    assert perfect_elsewhere("no.such:game", {}, 2, Budget()) is None
