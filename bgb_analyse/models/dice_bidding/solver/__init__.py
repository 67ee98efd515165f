"""Perfect play for two, with proved bounds. `docs/solver.md` gives the method."""
