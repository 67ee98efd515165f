"""A replayed match in plain text."""

from bgb_analyse.analysis.story import Story
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.report.text import for_terminal


def telling(story: Story) -> str:
    """What `replay` prints."""
    table = f"{count_of(story.players, f'{story.style} player')}, basis {story.rules.basis}"
    lines = [story.rules.title, f"Match {story.number + 1} of seed {story.seed}: {table}."]
    for move in story.moves:
        lines += ["", move.text] if move.heading else [f"  {move.text}{'  [LIE]' * move.lie}"]
    seats = " and ".join(map(str, story.winners))
    ending = {0: "Nobody wins", 1: f"Seat {seats} wins"}.get(
        len(story.winners), f"Seats {seats} tie"
    )
    lines += ["", f"{ending} after {count_of(story.turns, 'turn')}."]
    return "\n".join(map(for_terminal, lines)) + "\n"
