"""The engine's steps as events: those that a step produces, and those that are legal next."""

from collections.abc import Callable
from dataclasses import replace

from lfsim.simcore import terms
from lfsim.simcore.engine import actions, drawing
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.position import Position, Steps

DRAWING_OPTIONS = {"draw": terms.DRAW, "stop": terms.STOP, "discard": terms.DISCARD, "ignore": terms.IGNORE}


def verbs_at(game: Game) -> list[str]:
    """The kinds of event that belong to a player's decision, legal or not."""
    if game.decision == terms.DRAWING:
        return list(DRAWING_OPTIONS)
    if game.decision == terms.ACTING:
        return [*terms.ACTION_NAMES, "pass"]
    if game.decision == terms.BONUS:
        return [terms.ACTION_NAMES[game.bonus], "decline"]
    return ["plant" if game.decision == terms.PLACING else terms.DECISION_NAMES[game.decision]]


def _continued(action: Event, position: Position, option: int) -> Event:
    game = position.game
    if option == terms.ENOUGH:
        return action
    if game.decision == terms.ATTRACTING:
        return replace(action, cards=(*action.cards, position.name(game.market[option])))
    if game.decision == terms.EXTINGUISHING:
        return replace(action, fire=(*action.fire, option))
    if game.decision == terms.MOVING:
        return replace(action, rocks=option)
    if game.decision == terms.PLANTING:
        return replace(action, tree=position.rules.trees[option].name)
    return replace(action, tree=position.rules.trees[game.tree].name, cell=terms.CELL_NAMES[option])


def _note_choice(position: Position, option: int, events: list[Event]) -> None:
    game = position.game
    seat = game.seat + 1
    if game.decision == terms.DRAWING:
        spent_on = position.name(drawing.last_card(game)) if option in (terms.DISCARD, terms.IGNORE) else None
        events.append(Event(seat, terms.WORDS[option], spent_on=spent_on))
    elif game.decision == terms.STEALING:
        events.append(Event(seat, "steal", victim=actions.victim(game) + 1, tile=terms.ROUTE_NAMES[option]))
    elif option == terms.DECLINE:
        events.append(Event(seat, verbs_at(game)[-1]))
    elif game.decision == terms.ACTING:
        events.append(Event(seat, terms.ACTION_NAMES[option]))
    elif events and (events[-1].is_unfinished or position.allows(terms.ENOUGH)):
        events[-1] = _continued(events[-1], position, option)
    else:
        bonus = Event(seat, verbs_at(game)[0], is_bonus=True)
        events.append(bonus if game.decision == terms.BONUS else _continued(bonus, position, option))


def fragments_gained(position: Position, before: list[int]) -> list[Event]:
    held = position.fragments()
    gainers = (who for who in position.turn_order() for _ in range(held[who] - before[who]))
    return [Event(who + 1, "fragment", is_bonus=True) for who in gainers]


def take_step(position: Position, option: int, luck: int, events: list[Event]) -> None:
    """Take one step of the engine, and add all that it brings about to `events`.

    An action of several steps is one event, which grows. Each fragment that any seat gains is an event too.
    """
    game = position.game
    decision = game.decision
    gaps = game.gaps
    accounted = position.fragments()
    if decision < terms.REVEALING:
        _note_choice(position, option, events)
        if events[-1].verb == "fragment":
            accounted[game.seat] += 1
    position.step(option, luck)
    if decision == terms.REVEALING:
        events.append(Event(None, "reveal", cards=(position.name(game.market[bits_of(gaps)[0]]),)))
    elif decision == terms.DRAWING and option == terms.DRAW:
        events[-1] = replace(events[-1], cards=(position.name(drawing.last_card(game)),))
    else:
        events += fragments_gained(position, accounted)


def play_to_outside_choice(game: Game, choose: Callable[[], int | None], take: Callable[[int], None]) -> None:
    """Play chance, and the options that `choose` gives, until it gives none or the game is over."""
    while game.decision != terms.GAME_OVER:
        option = choose() if game.decision < terms.REVEALING else 0
        if option is None:
            return
        take(option)


def foreseen(position: Position, steps: Steps) -> list[Event]:
    """The events that steps would produce. A draw has no card yet."""
    scratch = position.copy()
    events: list[Event] = []
    for option in steps:
        take_step(scratch, option, 0, events)
    return [replace(event, cards=()) if event.verb == "draw" else event for event in events]


def legal_moves(position: Position, begun: Steps = ()) -> dict[Event, Steps]:
    """Each event that the seat to move may choose, with the steps that play it.

    An attract or extinguish names one card or tile. The position after it offers the next, or the event with none.
    """
    moves: dict[Event, Steps] = {}
    for option in bits_of(position.after(*begun).game.options) if position.is_at_choice else ():
        steps = (*begun, option)
        event = foreseen(position, steps)[0]
        moves |= legal_moves(position, steps) if event.is_unfinished and option != terms.ENOUGH else {event: steps}
    return moves
