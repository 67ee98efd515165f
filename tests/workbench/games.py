import base64
import json

_BLOCKS = {"core-mechanic": ["roll-and-move"], "victory-condition": ["race-to-finish"]}
_CODE = base64.urlsafe_b64encode(json.dumps({"b": _BLOCKS}).encode()).decode()
LINK = f"https://builder.example/#play/{_CODE}"

RACE = """game("A race", players=2)
goal = setting(10, "Steps to win", between=(1, 1000))
steps = each(0)
for me in turns():
    steps[me] += roll(6)
    if steps[me] >= goal:
        win(me)
"""
