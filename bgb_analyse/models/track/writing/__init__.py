"""Write a track game out as a rule script: `script.py` frames what the other modules word."""
