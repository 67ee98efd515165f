"""Dice bidding: Liar's Dice and its house rules."""
