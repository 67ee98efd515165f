"""The one interpreter that runs every rule script, and the ways of driving it."""
