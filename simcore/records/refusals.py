"""Why an event is illegal, in the game's words. The engine alone decides that it is."""

from lfsim.simcore.engine import actions
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.terms import (
    ACTION_NAMES,
    ATTRACT,
    CELL_NAMES,
    DRAW,
    EXTINGUISH,
    IGNORE,
    LONELINESS,
    MOVE,
    PLANT,
    STOP,
    SUN,
    WATER,
    WIND,
)


def drawing(position: Position, option: int) -> str:
    game = position.game
    seat = game.seats[game.seat]
    if option == DRAW:
        busted = seat.total[LONELINESS] >= position.rules.bust_limit
        return f"cannot draw at loneliness {seat.total[LONELINESS]}" if busted else "has no card left to draw"
    if not seat.line_size:
        return f"cannot {'stop' if option == STOP else 'spend a fragment'} with an empty line"
    if not seat.fragments:
        return "has no fragment to spend"
    if option == IGNORE and position.rules.fragment_effect == "discard":
        return "cannot ignore a symbol: that needs the rule fragment_effect=discard-or-ignore"
    return f"can spend a fragment only on a {'solitary ' * (option == IGNORE)}card just drawn"


def card_not_on_top(position: Position, card: int) -> str:
    game, name = position.game, position.name(card)
    seat, piles = game.seats[game.seat], game.piles[game.seat]
    if seat.known:
        return f"must draw the {position.name(piles.deck[seat.deck_size - 1])}, which it attracted onto its deck"
    if card in piles.discard[: seat.discard_size]:
        return f"cannot draw the {name}: it is in the discard pile, and the deck is not yet empty"
    is_drawn = card in piles.line[: seat.line_size]
    return f"cannot draw the {name}: it is {'already in the line' if is_drawn else 'not in its deck'}"


def action(position: Position, kind: int) -> str:
    game = position.game
    seat = game.seats[game.seat]
    if game.used >> kind & 1 and not actions.can_repeat(game, seat):
        return f"has already taken the {ACTION_NAMES[kind]} action this turn"
    return {
        ATTRACT: f"can afford no card with {seat.total[SUN]} sun",
        EXTINGUISH: f"can put out no fire tile on the circle with {seat.total[WATER]} water",
        PLANT: f"can plant no tree with {seat.total[PLANT]} plant, or has no room for one",
        MOVE: f"cannot move with {seat.total[WIND]} wind",
    }.get(kind, "cannot take a fragment: the stock is empty")


def card(position: Position, number: int, sun: int) -> str:
    animal = position.rules.animals[number]
    if animal.name not in position.market():
        return f"cannot attract the {animal.name}: it is not face up"
    if animal.cost <= sun:
        return f"is barred from attracting the {animal.name}"
    return f"cannot attract the {animal.name}: it costs {animal.cost}, with {sun} sun left"


def fire_tile(position: Position, value: int, water: int) -> str:
    if value not in position.circle():
        return f"cannot put out a fire of value {value}: there is none on the circle"
    return f"cannot put out a fire of value {value} with {water} water left"


def move(position: Position, steps: int) -> str:
    return f"can move 1 to {bits_of(position.game.options)[-1]} free rocks, not {steps}"


def tree(position: Position, number: int) -> str:
    game, kind = position.game, position.rules.trees[number]
    if not game.tree_stock[number]:
        return f"cannot plant {kind.name}: it is out of stock"
    if game.seats[game.seat].barred_trees >> number & 1:
        return f"is barred from planting {kind.name}"
    return f"cannot plant {kind.name}: it costs {kind.cost}, with {game.seats[game.seat].total[PLANT]} plant"


def cell(position: Position, number: int) -> str:
    is_full = position.game.seats[position.game.seat].cells >> number & 1
    return f"cannot plant on {CELL_NAMES[number]}: {'a tree stands there' if is_full else 'no tree is next to it'}"
