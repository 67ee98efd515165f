"""Executable rules and their players, a folder for each model."""
