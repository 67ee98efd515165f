"""The named players of a track game, in plain words."""

from bgb_analyse.analysis.wording import listed
from bgb_analyse.models.track.plans import table_rate, usual_hold
from bgb_analyse.models.track.program import Decision, Program


def styles_of(program: Program, *, solved: bool) -> dict[str, str]:
    """Only those that differ in this game."""
    if not program.decisions:
        return dict.fromkeys(("random", "typical"), "Throws and moves: there is nothing to decide.")
    styles = {
        "random": "Settles every decision by the toss of a coin, and picks any player as a target.",
        "typical": f"{listed(_habits(program)).capitalize()}, whatever the position.",
    }
    if program.named("lie"):
        styles |= {
            "honest": "The typical player, but never lies where there is a choice.",
            "trusting": "The typical player, challenging half as often.",
            "suspicious": "The typical player, challenging twice as often.",
        }
    styles["strong"] = (
        "Plays perfectly: no opponent can do better against it than by doing the same."
        if solved
        else "The best reply found to a typical table. It is not proved to be the best."
    )
    return styles


def what_is_a_lie(program: Program) -> str:
    """A sentence or two for the report."""
    claims = program.rules.claims
    chosen = listed([c.title for name, c in claims.items() if name in program.named("lie")])
    in_use = {step.name for step in program.steps}
    forced = [c.title for name, c in claims.items() if not c.optional and name in in_use]
    invented = f" On {listed(forced)} an invented answer is compulsory, so it is no lie."
    return (
        f"A lie is a false claim on {chosen}, made when the player could have told the truth or "
        f"kept quiet.{invented if forced else ''}"
    )


def _habits(program: Program) -> list[str]:
    habits = []
    for kind, words in (("lie", "lies {} of the time"), ("challenge", "challenges {} of claims")):
        rates = [table_rate(program, d) for d in program.decisions if d.kind == kind]
        if rates:
            span = " to ".join(dict.fromkeys(f"{pick(rates):.0%}" for pick in (min, max)))
            habits.append(words.format(span))
    if program.named("push"):
        habits.append(f"banks at a total of {usual_hold(program)}")
    if program.named("re-roll"):
        habits.append("throws again after a poor throw")
    if program.named("choice"):
        habits.append("takes each choice half the time")
    if Decision("aim") in program.decisions:
        habits.append(
            f"aims at the leader {program.rules.values['table.leader_rate']:.0%} of the time"
        )
    return habits or ["picks any listener"]
