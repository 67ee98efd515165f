"""Rule scripts: parsed, checked for types and secrets, and compiled to a program of numbers."""
