"""Executable rules and their players: a folder for each model, and one line here."""

from bgb_analyse.analysis.model import Model

MODELS: tuple[Model, ...] = ()
