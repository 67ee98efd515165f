"""Players who read the bids before them, and how they are trained at run time."""
