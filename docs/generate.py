"""Write the files that come from the declarations: `python docs/generate.py`.

A test fails when they are out of date.
"""

import json
import re
from pathlib import Path
from typing import Any

from bgb_analyse.api.catalogue import Row, catalogue
from bgb_analyse.models import MODELS
from bgb_analyse.rules.spec import SCRIPT, ModelSpec

ROOT = Path(__file__).parents[1]

INTRODUCTION = """\
# Reference

`bgb-analyse list settings`, `list presets` and `list metrics` print these tables, and
`python docs/generate.py` writes this page. A script also has the settings that it declares, which
`bgb-analyse explain` lists. In a metric, N is a seat, NAME is a script's tally or side, and T is
`typical`, `trusting`, `suspicious` or, for two players where the game is solved, `perfect`. In JSON
and in requirements, chances are on a scale of 0 to 1, as are *points*, their differences.
"""

COVERAGE = """\
# What becomes of each download and block

`bgb-analyse list games` and `list blocks` print these tables, and `python docs/generate.py` writes
this page.

## Downloads

{played} of the builder's {downloads} are analysed as written, and `--preset` takes their ids. The
rest are refused, for the reason given.

{games}
## Blocks

{count} of the {blocks} have a rule in at least one [sketch](sketches.md).

{ruled}
A report names each block that is not modelled. Themes and kinds of fun have no bearing on a figure.

{others}"""


def table(rows: list[Row], code: tuple[str, ...]) -> str:
    """Rows as a Markdown table, with some columns in code type."""
    lines = [[key.capitalize() for key in rows[0]], ["---"] * len(rows[0])]
    lines += [[f"`{v}`" if v and k in code else v for k, v in row.items()] for row in rows]
    return "".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |\n" for line in lines
    )


def limits() -> list[Row]:
    """Each limit with the sentence under it."""
    source = (ROOT / "bgb_analyse" / "common" / "limits.py").read_text(encoding="utf-8")
    found = re.findall(r'= ([\d_]+)\n"""(.*)"""', source)
    return [{"most": f"{int(most):,}", "of what": words} for most, words in found]


def reference() -> str:
    """The text of docs/reference.md."""
    settings: dict[str, list[Row]] = {}
    for row in catalogue("settings"):
        settings.setdefault(row.pop("model"), []).append(row)
    presets = [row for row in catalogue("presets") if row["model"] != SCRIPT]
    sections = {
        **{
            f"Settings: {model}": table(rows, ("setting", "default"))
            for model, rows in settings.items()
        },
        "Presets": table(presets, ("preset", "model")),
        "Limits": table(limits(), ()),
        "Metrics": table(catalogue("metrics"), ("metric",)),
    }
    return INTRODUCTION + "".join(f"\n## {title}\n\n{body}" for title, body in sections.items())


def coverage() -> str:
    """The text of docs/coverage.md."""
    games, blocks = catalogue("games"), catalogue("blocks")
    played = sum(row["status"] != "refused" for row in games)
    ruled = [
        {key: row[key] for key in ("block", "rule")}
        for row in blocks
        if row["status"] == "modelled"
    ]
    rest: dict[tuple[str, str], list[str]] = {}
    for row in blocks:
        if row["status"] != "modelled":
            rest.setdefault((row["status"], row["slot"]), []).append(f"`{row['block']}`")
    others = [
        {"status": status, "slot": slot, "blocks": ", ".join(names)}
        for (status, slot), names in sorted(rest.items())
    ]
    return COVERAGE.format(
        played=played,
        downloads=len(games),
        games=table(games, ("game",)),
        count=len(ruled),
        blocks=len(blocks),
        ruled=table(ruled, ("block",)),
        others=table(others, ()),
    )


def model_schema(spec: ModelSpec) -> dict[str, Any]:
    """The schema of one model's rules file, nested as TOML nests dotted keys."""
    root: dict[str, Any] = {"title": spec.name, "properties": {}, "additionalProperties": False}
    for name, setting in spec.declared.items():
        *groups, leaf = name.split(".")
        node = root
        for group in groups:
            empty = {"type": "object", "properties": {}, "additionalProperties": False}
            node = node["properties"].setdefault(group, empty)
        node["properties"][leaf] = {**setting.schema, "title": setting.help}
    root["properties"]["model"]["const"] = spec.name
    if spec.name == SCRIPT:
        root["additionalProperties"] = {
            "title": "A setting that the script declares",
            "type": ["integer", "boolean", "string", "object"],
        }
        # In a file that does not say it is for a script, an unknown key is most likely a typo.
        root["if"] = {"required": ["model"]}
        root["else"] = {"propertyNames": {"enum": list(root["properties"])}}
    return root


def generated() -> dict[Path, str]:
    """Each generated file and its text."""
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "bgb-analyse rules file",
        "type": "object",
        "anyOf": [model_schema(model.spec) for model in MODELS],
    }
    return {
        ROOT / "docs" / "reference.md": reference(),
        ROOT / "docs" / "coverage.md": coverage(),
        ROOT / "schemas" / "rules.schema.json": json.dumps(schema, indent=1) + "\n",
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
