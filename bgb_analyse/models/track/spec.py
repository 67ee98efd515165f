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

METRICS = (Metric("supply.dry", "chance", "Chance that a supply cannot meet an award in a match"),)
