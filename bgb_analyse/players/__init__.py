"""Players for any script."""
