"""A turn's steps as a record's events, and as a player would say them."""

from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.writing import write_step
from lfsim.simcore.terms import ACTING, DECISION_NAMES, DRAW, DRAWING, ENOUGH, PLACING
from lfsim.strategies.lookahead.turns import Steps


def _actions(position: Position, steps: Steps) -> list[list[str]]:
    """The events of each action, with its steals and bonuses. Of one that is under way, what is still to come."""
    game, begun = position.game, list[str]()
    if game.decision == DRAWING and steps == (DRAW,):
        return [[f"{game.seat + 1} draw"]]
    if game.decision == PLACING:
        begun = [f"{game.seat + 1} plant {position.rules.trees[game.tree].name}"]
    elif game.options >> ENOUGH & 1:
        begun = [f"{game.seat + 1} {DECISION_NAMES[game.decision]}"]
    scratch, actions = position.copy(), [begun]
    for option in steps:
        if scratch.game.decision == ACTING:
            actions.append([])
        write_step(scratch, option, 0, actions[-1])
    return [events for events in actions if events]


def events_of(position: Position, steps: Steps) -> list[str]:
    """A draw has no card yet."""
    return [event for events in _actions(position, steps) for event in events]


def _said(event: str, is_bonus: bool) -> str:
    _, verb, *details = event.split()
    if verb == "steal":
        return f"steal {details[1]} from seat {details[0]}"
    if verb in ("attract", "extinguish") and not details:
        return f"{verb} no more"
    return "bonus " * (is_bonus and verb != "decline") + " ".join([verb, *details])


def turn_text(position: Position, steps: Steps) -> str:
    """Such as "move 2 (steal fire from seat 3, bonus fragment), then extinguish 2 2"."""
    return ", then ".join(
        _said(first, False) + f" ({', '.join(_said(event, True) for event in rest)})" * bool(rest)
        for first, *rest in _actions(position, steps)
    )
