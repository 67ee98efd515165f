"""Executable rules and their players: a folder for each model, and one line here."""

from bgb_analyse.analysis.model import Model
from bgb_analyse.models.dice_bidding import settings as dice
from bgb_analyse.models.script.library import model as library
from bgb_analyse.models.script.play import spec as play
from bgb_analyse.models.track import spec as track_spec

MODELS: tuple[Model, ...] = (
    Model(dice.SPEC, "bgb_analyse.models.dice_bidding.dice_game:DiceGame"),
    Model(track_spec.SPEC, "bgb_analyse.models.track.track_game:TrackGame", track_spec.METRICS),
    play.MODEL,
    library.MODEL,
)
