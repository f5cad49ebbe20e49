"""Why an event is illegal, in the game's words. The engine alone decides that it is."""

from lfsim.simcore import terms
from lfsim.simcore.engine import actions
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.position import Position


def task(game: Game) -> str:
    if game.decision == terms.STEALING:
        return f"steal a tile from seat {actions.victim(game) + 1}"
    if game.decision == terms.DRAWING:
        return "draw its line, and to end it with 'stop'"
    if game.decision == terms.ACTING:
        return "take an action"
    verb = "take or decline" if game.decision == terms.BONUS else "take"
    why = ". Abilities give theirs before the ordinary actions" if game.rules.starts_turns and not game.used else ""
    return f"{verb} its bonus action, {terms.ACTION_NAMES[game.bonus]}{why}"


def drawing(position: Position, option: int) -> str:
    if option == terms.DRAW and position.is_at_bust_limit(position.game.seat):
        return f"cannot draw at loneliness {position.mover.total[terms.LONELINESS]}"
    if option == terms.DRAW:
        return "has no card left to draw"
    if not position.mover.line_size:
        return f"cannot {'stop' if option == terms.STOP else 'spend a fragment'} with an empty line"
    if not position.mover.fragments:
        return "has no fragment to spend"
    if option == terms.IGNORE and position.rules.fragment_effect == "discard":
        return "cannot ignore a symbol: that needs the rule fragment_effect=discard-or-ignore"
    return f"can spend a fragment only on a {'solitary card' if option == terms.IGNORE else 'card'} just drawn"


def card_not_on_top(position: Position, card: int) -> str:
    name = position.name(card)
    seat, piles = position.mover, position.game.piles[position.game.seat]
    if seat.known:
        return f"must draw the {position.name(piles.deck[seat.deck_size - 1])}, which it attracted onto its deck"
    if card in piles.discard[: seat.discard_size]:
        return f"cannot draw the {name}: it is in the discard pile, and the deck is not yet empty"
    is_drawn = card in piles.line[: seat.line_size]
    return f"cannot draw the {name}: it is {'already in the line' if is_drawn else 'not in its deck'}"


def action(position: Position, kind: int) -> str:
    total = position.mover.total
    if position.game.used >> kind & 1 and not actions.can_repeat(position.mover, kind):
        return f"has already taken the {terms.ACTION_NAMES[kind]} action this turn"
    return {
        terms.ATTRACT: f"can afford no card with {total[terms.SUN]} sun",
        terms.EXTINGUISH: f"can put out no fire tile on the circle with {total[terms.WATER]} water",
        terms.PLANT: f"can plant no tree with {total[terms.PLANT]} plant, or has no room for one",
        terms.MOVE: f"cannot move with {total[terms.WIND]} wind",
        terms.FRAGMENT: "cannot take a fragment: the stock is empty",
        terms.DECLINE: "must act while it can: passing needs the rule actions=optional",
    }[kind]


def card(position: Position, number: int) -> str:
    animal = position.rules.animals[number]
    if animal.name not in position.market():
        return f"cannot attract the {animal.name}: it is not face up"
    if animal.cost <= position.game.budget:
        return f"is barred from attracting the {animal.name}"
    return f"cannot attract the {animal.name}: it costs {animal.cost}, with {position.game.budget} sun left"


def fire_tile(position: Position, value: int) -> str:
    if value not in position.circle():
        return f"cannot put out a fire of value {value}: there is none on the circle"
    return f"cannot put out a fire of value {value} with {position.game.budget} water left"


def move(position: Position, rocks: int) -> str:
    return f"can move 1 to {bits_of(position.game.options)[-1]} free rocks, not {rocks}"


def tile(position: Position, route: int) -> str:
    return f"cannot steal a {terms.ROUTE_NAMES[route]} tile: seat {actions.victim(position.game) + 1} holds none"


def tree(position: Position, number: int, extra: int) -> str:
    kind = position.rules.trees[number]
    if not position.game.tree_stock[number]:
        return f"cannot plant {kind.name}: it is out of stock"
    if position.mover.barred_trees >> number & 1:
        return f"is barred from planting {kind.name}"
    return f"cannot plant {kind.name}: it costs {kind.cost}, with {position.mover.total[terms.PLANT] + extra} plant"


def cell(position: Position, number: int) -> str:
    reason = "a tree stands there" if position.mover.cells >> number & 1 else "no tree is next to it"
    return f"cannot plant on {terms.CELL_NAMES[number]}: {reason}"
