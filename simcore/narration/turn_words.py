"""Events and turns in words: as a player says them, and as a narrator tells them."""

from dataclasses import replace

from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import foreseen
from lfsim.simcore.positions.position import Position, Steps

_TOLD = {
    "draw": "draws the {cards}",
    "stop": "stops",
    "discard": "spends a fragment to remove the {spent_on}",
    "ignore": "spends a fragment to ignore the symbol of the {spent_on}",
    "fragment": "takes a fragment",
    "attract": "attracts {cards}",
    "extinguish": "extinguishes {fire}",
    "move": "moves {rocks}",
    "steal": "steals {tile} from seat {victim}",
    "plant": "plants {tree} on {cell}",
    "decline": "declines its bonus",
    "pass": "passes",
}


def told(event: Event) -> str:
    """What a seat does, such as "plants 3-sun on b2, as a bonus"."""
    lists = {"cards": ", ".join(event.cards), "fire": " ".join(map(str, event.fire))}
    deed = _TOLD[event.verb].format_map(vars(event) | lists)
    return f"{deed}, as a bonus" if event.is_bonus else deed


def said(event: Event) -> str:
    """A move as `play` takes it, such as "bonus plant 3-sun b2"."""
    if event.verb == "steal":
        return f"steal {event.tile} from seat {event.victim}"
    words = f"{event.verb} no more" if event.is_unfinished else " ".join([event.verb, *event.details])
    return f"bonus {words}" if event.is_bonus else words


def events_of(position: Position, steps: Steps) -> list[str]:
    """As a record writes them. A draw has no card yet."""
    return [str(event) for event in foreseen(position, steps)]


def turn_text(position: Position, steps: Steps) -> str:
    """Such as "move 2 (steal fire from seat 3, bonus fragment), then extinguish 2 2". `play` takes it back."""
    actions: list[list[str]] = []
    for event in foreseen(position, steps):
        if event.seat != position.game.seat + 1:
            continue
        if actions and (event.is_bonus or event.verb in ("steal", "decline")):
            actions[-1].append(said(event))
        else:
            actions.append([said(replace(event, is_bonus=False))])
    return ", then ".join(f"{first} ({', '.join(rest)})" if rest else first for first, *rest in actions)
