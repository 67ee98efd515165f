"""Balance analysis for board games designed in boardgameBuilder."""
