"""What the track model tells the rest of the package about itself."""

from pathlib import Path

from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.models.track.describe import describe
from bgb_analyse.models.track.reading import read
from bgb_analyse.models.track.settings import SETTINGS
from bgb_analyse.models.track.sketch import BLOCKS, sketch
from bgb_analyse.models.track.usage import usage_for
from bgb_analyse.rules.presets import load_presets
from bgb_analyse.rules.spec import ModelSpec

SPEC = ModelSpec(
    name="track",
    summary="Players throw to move or score, on a board of squares, claims and pushes",
    settings=SETTINGS,
    read=read,
    describe=describe,
    sketch=sketch,
    presets=load_presets(Path(__file__).with_name("presets")),
    check=usage_for,
    blocks=BLOCKS,
)

JUMPS = {
    "tally.jumps.mean": "Average jumps taken in a match",
    "tally.ladders.mean": "Average jumps forward in a match",
    "tally.snakes.mean": "Average jumps back in a match",
}
"""Tallies of its script, which keep their ids when that is written out."""

VISITS = Metric(
    "square.N.visits", "chance", "Share of goes that begin on square {}", ["chain"], range(1_001)
)

METRICS = (
    Metric("supply.dry", "chance", "Chance that a supply cannot meet an award in a match"),
    *(Metric(name, "count", label, ("matches", "chain")) for name, label in JUMPS.items()),
    VISITS,
)
