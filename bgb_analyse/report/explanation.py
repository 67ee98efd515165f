"""The rules as understood: what an analysis rests on, what it left out, and `explain`'s text."""

from collections.abc import Iterable, Iterator

from bgb_analyse.analysis.fit_wording import playtest_sentences
from bgb_analyse.analysis.wording import listed
from bgb_analyse.common.text import shortened
from bgb_analyse.common.toml import as_toml
from bgb_analyse.report.text import for_terminal
from bgb_analyse.rules.settle import Rules, where
from bgb_analyse.rules.spec import PLAY, Basis, Omission

BASIS_NAMES: dict[Basis, str] = {
    "as-written": "As written",
    "partial": "Partly understood",
    "configured": "Configured",
    "sketch": "A sketch",
}
_HOW_READ: dict[Basis, str] = {
    "as-written": "Every step of the file was understood.",
    "partial": "Some of the file was not understood, and the figures leave it out.",
    "sketch": "The game was put together from your blocks and answers, with assumed numbers. "
    "The figures are this sketch's, and may be far from your game's.",
}
_WIDEST_COLUMN = 32


def basis_sentence(rules: Rules) -> str:
    """How far the game that was analysed is the game in the file."""
    changes = _origins_of_changes(rules)
    by_preset = f"the preset {rules.preset.name}" if rules.preset else ""
    changed = _changed(rules)
    script = rules.spec.script
    if script and rules.design.shape == "script":
        return f"The rules came from the script {script.origin}.{changed}"
    if script and rules.basis == "configured" and not by_preset:
        return (
            f"The rules came from the script in {script.origin}, so the text of "
            f"{rules.design.path.name} was not read for them.{changed}"
        )
    if rules.basis == "configured":
        if rules.spec.notes:
            return " ".join(rules.spec.notes) + changed
        sources = listed([*filter(None, [by_preset]), *changes]) or "the model's defaults"
        return f"The rules came from {sources}, so edits to the file's text were not read."
    sentence = _HOW_READ[rules.basis]
    if rules.model == PLAY:
        sentence = (
            "The game is the one that the builder's Play screen makes of your blocks (the model "
            "play). The figures are this sketch's, and may be far from your game's."
        )
    elif script:
        sentence += f" It is played by a script, {script.origin}."
    if by_preset and rules.settings["preset"].source == "override":
        sentence += f" Its rules were then replaced by {by_preset}."
    return sentence + changed


def basis_in_short(rules: Rules) -> str:
    """What the name of the basis leaves unsaid, for the terminal."""
    if rules.basis == "sketch":
        return f"Its numbers are assumed, so your game may differ.{_changed(rules)}"
    sentence = basis_sentence(rules).removeprefix(_HOW_READ.get(rules.basis, "")).strip()
    shorter = sentence.replace("The rules came from", "From")
    return shorter.replace(", so edits to the file's text were not read", ", not from the text")


def _changed(rules: Rules) -> str:
    changes = _origins_of_changes(rules)
    return f" Some settings were changed in {listed(changes)}." * bool(changes)


def reading_notes(rules: Rules) -> list[str]:
    """The notes on how the design was read, less those that the basis has told already."""
    told = basis_sentence(rules)
    return [note for note in rules.notes if note not in told]


def left_out(rules: Rules) -> list[Omission]:
    """All that the analysis leaves out, the designer's own account of the game among it."""
    omissions = list(rules.not_modelled)
    narrative = rules.design.narrative
    if (
        narrative
        and rules.basis != "sketch"
        and all(omission.line != narrative.line for omission in omissions)
    ):
        omissions.append(Omission(narrative.text, "your description was not read", narrative.line))
    return omissions


def _origins_of_changes(rules: Rules) -> list[str]:
    changed = (rules.settings[name] for name in rules.values)
    origins = (s.origin.partition(", line ")[0] for s in changed if s.source == "override")
    return list(dict.fromkeys(origins))


def explanation(rules: Rules) -> str:
    """What `explain` prints."""
    settings = (
        (name, shortened(as_toml(settled.value)), where(settled))
        for name, settled in rules.in_force.items()
    )
    sections = {
        "Not modelled": [
            f"{f'line {left.line}: ' if left.line else ''}“{left.text}” ({left.reason})"
            for left in rules.not_modelled
        ],
        "Warnings": list(rules.design.warnings),
        "Rules": rules.spec.script.numbered
        if rules.spec.script
        else [f"{n}. {sentence}" for n, sentence in enumerate(rules.sentences, 1)],
        "Settings": list(columns(settings)),
        "Playtests": playtest_sentences(rules),
        "Notes": list(rules.notes),
    }
    lines = [rules.title, f"Model: {rules.model}", f"Basis: {rules.basis}. {basis_sentence(rules)}"]
    for heading, body in sections.items():
        lines += ["", heading, *(f"  {line}" for line in body)] if body else []
    return "\n".join(map(for_terminal, lines))


def columns(rows: Iterable[Iterable[str]], widest: int = _WIDEST_COLUMN) -> Iterator[str]:
    """Rows with their cells lined up. A very long cell pushes its own row along, not all."""
    cells = [list(row) for row in rows]
    widths = [
        max((len(cell) for cell in column if len(cell) <= widest), default=0)
        for column in zip(*cells, strict=True)
    ]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
