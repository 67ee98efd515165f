"""Markov chains of track games. `study.py` chooses among them."""
