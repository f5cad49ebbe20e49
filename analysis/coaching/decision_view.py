"""What the seat to move may do, as plain data. A move is the engine's options, which a page only hands back."""

from typing import Any

from lfsim.analysis.coaching.table_view import View, deed
from lfsim.simcore import terms
from lfsim.simcore.engine import actions, drawing
from lfsim.simcore.messages import counted
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import legal_moves, verbs_at
from lfsim.simcore.positions.position import Position, Steps

SAFE = "safe"
_LABELS = {
    "discard": "Spend a fragment to remove the {spent_on}",
    "ignore": "Spend a fragment to ignore the symbol",
    "attract": "Attract {cards}",
    "extinguish": "Extinguish {fire}",
    "plant": "Plant {tree} on {cell}",
    "move": "Move {rocks}",
    "fragment": "Take a fragment",
    "steal": "Steal the {tile} tile from seat {victim}",
}
_PAID_ACTIONS = (terms.ATTRACT, terms.EXTINGUISH, terms.PLANT, terms.MOVE)


def _label(event: Event) -> str:
    lists = {"cards": ", ".join(event.cards), "fire": ", ".join(map(str, event.fire))}
    return _LABELS.get(event.verb, event.verb.capitalize()).format_map(vars(event) | lists)


def _choice(position: Position, event: Event, steps: Steps) -> View:
    choice: dict[str, Any] = deed(event) | {"label": _label(event), "move": steps}
    if event.verb == "move":
        game = position.after(*steps).game
        jumps = [who + 1 for who in game.jumped[: game.jumps]]
        return choice | {"to_rock": game.seats[position.game.seat].rock, "jumps": jumps}
    if (event.cards or event.fire) and position.after(*steps).allows(terms.ENOUGH):
        return choice | {"move": (*steps, terms.ENOUGH), "more": steps}
    return choice


def choices_view(position: Position, begun: Steps = ()) -> list[View]:
    """After `begun`, the further cards or tiles of one action."""
    moves = legal_moves(position, begun).items()
    return [_choice(position, event, steps) for event, steps in moves if steps[-1] != terms.ENOUGH]


def _budgets(position: Position) -> dict[str, int]:
    """What each action on offer may spend."""
    game = position.game
    extra = 0 if game.decision == terms.ACTING else game.bonus_extra
    totals = {terms.ACTION_NAMES[action]: position.mover.total[action] + extra for action in _PAID_ACTIONS}
    return {verb: total for verb, total in totals.items() if verb in verbs_at(game)}


def _kind_and_prompt(position: Position) -> tuple[str, str]:
    game = position.game
    if game.decision == terms.DRAWING:
        is_stuck = position.is_at_bust_limit(game.seat)
        return "draw", "Your line has bust. Spend a fragment, or stop." if is_stuck else "Draw another card, or stop."
    if game.decision == terms.ACTING:
        return "action", f"Choose an action. You have {counted(position.mover.actions, 'action')} left."
    if game.decision == terms.STEALING:
        return "steal", f"You jumped over seat {actions.victim(game) + 1}. Choose a victory tile to steal."
    return "bonus", f"You have a bonus action: {verbs_at(game)[0]}."


def decision_view(position: Position) -> View:
    """Of a position at a player's choice, between two events."""
    kind, prompt = _kind_and_prompt(position)
    choices = choices_view(position)
    risk = drawing.bust_chance(position.game) if position.allows(terms.DRAW) else None
    if risk == 0:
        choices.insert(0, {"verb": SAFE, "label": "Draw while it is safe", "move": SAFE})
    return {"kind": kind, "prompt": prompt, "bust_chance": risk, "budgets": _budgets(position), "choices": choices}
