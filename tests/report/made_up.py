"""Exhibits and results that no model made, so that the report can be tested on its own."""

from math import sin

from bgb_analyse.analysis.evidence import (
    BoardMap,
    Cell,
    Chart,
    HeatMap,
    Listing,
    Mark,
    Series,
    Square,
)
from bgb_analyse.analysis.figure import Figure, exact

HOSTILE = (
    "=1+1 <b>bold</b> </script><script>window.ran=1</script> <img src=x onerror=window.ran=1> "
    '<a href="x">link</a> %{x} {{7*7}} [red]red[/red] :smile: a|b &amp; $x$ ::error::no \x1b[31m'
)
AS_TYPED = HOSTILE.replace("\x1b", "\\x1b")


def sampled(value, margin=0.004, method="simulated"):
    return Figure(value, value - margin, value + margin, method)


def board(levels, jumps=(), word="Square"):
    places = [(level, place) for level, count in enumerate(levels) for place in range(count)]
    squares = tuple(
        Square(f"{word} {index}", str(place)[:4], level, (1.2 + sin(index / 3)) / len(places))
        for index, (level, place) in enumerate(places)
    )
    return BoardMap(
        section="progress",
        title=f"{word}s near the start are the busiest",
        method="exact",
        value_label=f"Time on each {word}",
        unit="chance",
        squares=squares,
        jumps=jumps,
    )


def exhibits(word="Bluff"):
    about = {"section": "lying", "title": f"{word} pays", "method": "simulated", "caption": word}
    axes = {"x_label": f"{word} rate", "y_label": f"{word} wins", "unit": "chance"}
    lines = Series(word, (0, 50, 100), (0.2, 0.3, 0.1), (0.19, 0.28, 0.09), (0.21, 0.32, 0.11))
    bars = (Series(word, (word, "b"), (0.2, 0.4)), Series("other", (word, "b"), (0.3, 0.1)))
    return (
        Chart(**about, **axes, kind="lines", series=(lines,), marks=(Mark(word, "y", 0.25),)),
        Chart(**about, **axes, kind="bars", series=bars),
        HeatMap(
            **about,
            **axes,
            z_label=word,
            x=(word, "1", "2"),
            y=("0%", "50%"),
            z=((0.1, None, 0.3), (0.25, 0.4, 0.5)),
            middle=0.25,
        ),
        Listing(
            **about,
            columns=(word, "Win chance"),
            rows=((word, Cell(sampled(0.31), "chance")), ("Sure", Cell(exact(0.5), "chance"))),
        ),
        board((40, 32, 24, 16, 1), word=word),
        board((101,), ((1, 38), (16, 6), (28, 84), (87, 24), (98, 78), (48, 47)), word),
    )
