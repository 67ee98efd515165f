"""Chains, match statistics, lying, comparison and requirements, for any game."""
