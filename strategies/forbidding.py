"""Forbidding choices to any strategy, as in `expert:never=wolf`. It is asked as usual, but with fewer options."""

from typing import Annotated

from lfsim.simcore.engine import actions, circle, drawing, forest
from lfsim.simcore.engine.match import HOOK_DEPTH, Hooks, Mind
from lfsim.simcore.engine.state import NOBODY, Game
from lfsim.simcore.engine.step import ILLEGAL, choice_of, option_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key
from lfsim.simcore.limits import MAX_ANIMAL_KINDS
from lfsim.simcore.messages import Value, suggestion
from lfsim.simcore.native.compiling import entry, kernel, subroutine
from lfsim.simcore.native.primitives import call_hook, count_bits, either, lowest_bit, view_as
from lfsim.simcore.native.structs import Record, aligned, record
from lfsim.simcore.rulebook.components import MARKET_LEVELS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
    ACTING,
    ACTION_NAMES,
    ATTRACT,
    ATTRACTING,
    CELL_NAMES,
    DECISIONS,
    DISCARD,
    DRAWING,
    ENOUGH,
    IGNORE,
    INHERIT,
    MOVE,
    MOVING,
    NO_CHOICE,
    PLACING,
    PLANT,
    PLANTING,
    SUN,
    VARANS,
    WIND,
)

NEVER = "never"
FIRST, AWAY_FROM = "first", "away from"
MOST_LETTERS = 2000
_COLUMNS = 5


@record
class _Choices(Record):
    """All but the cards are bits."""

    actions: int
    trees: int
    cells: int
    rocks: int
    cards: Annotated[list[bool], MAX_ANIMAL_KINDS]


@record
class Ban(Record):
    hooks: Hooks  # the strategy's own
    always: _Choices
    at_first: _Choices  # as its first tree or card; an action or a rock, in the first round
    while_drawing: int  # bits
    goal_cell: int  # that it must plant towards, or NOBODY


_as_ban = view_as(Ban)


@kernel
def _forbidden_slots(ban: Ban, game: Game, slots: int) -> int:
    seat = game.seats[game.seat]
    is_first = drawing.card_count(seat) - seat.owned_total[VARANS] <= game.rules.starters
    forbidden = 0
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        forbidden |= (ban.always.cards[game.market[slot]] | (is_first & ban.at_first.cards[game.market[slot]])) << slot
    return forbidden


@kernel
def _is_first_tree(game: Game) -> bool:
    return count_bits(game.seats[game.seat].cells) == 1


@kernel
def _forbidden_trees(ban: Ban, game: Game) -> int:
    return ban.always.trees | either(_is_first_tree(game), ban.at_first.trees, 0)


@kernel
def _forbidden_cells(ban: Ban, game: Game) -> int:
    filled, goal = game.seats[game.seat].cells, ban.goal_cell
    forbidden = ban.always.cells | either(_is_first_tree(game), ban.at_first.cells, 0)
    if goal == NOBODY or filled >> goal & 1:
        return forbidden
    left = forest.open_cells(filled) & ~forbidden
    nearest, least = 0, 99
    while left:
        cell = lowest_bit(left)
        left &= left - 1
        distance = abs(cell % _COLUMNS - goal % _COLUMNS) + abs(cell // _COLUMNS - goal // _COLUMNS)
        if distance <= least:
            nearest, least = 1 << cell | either(distance == least, nearest, 0), distance
    return ~nearest


@kernel
def _forbidden_moves(ban: Ban, game: Game, moves: int) -> int:
    rocks = ban.always.rocks | either(game.round == 1, ban.at_first.rocks, 0)
    rock, forbidden = game.seats[game.seat].rock, 0
    for steps in range(1, count_bits(moves) + 1):
        rock, _ = circle.next_free_rock(game, game.seat, rock)
        forbidden |= (rocks >> rock & 1) << steps
    return forbidden


@kernel
def _forbidden_actions(ban: Ban, game: Game) -> int:
    """With those that could lead only to something forbidden."""
    seat = game.seats[game.seat]
    slots = actions.attractable(game, seat, seat.total[SUN])
    trees = actions.plantable(game, seat) & ~_forbidden_trees(ban, game)
    cells = forest.open_cells(seat.cells) & ~_forbidden_cells(ban, game)
    moves = (2 << circle.longest_move(game, seat.total[WIND])) - 2
    forbidden = ban.always.actions | either(game.round == 1, ban.at_first.actions, 0)
    forbidden |= (_forbidden_slots(ban, game, slots) == slots) << ATTRACT | (not (trees and cells)) << PLANT
    return forbidden | (_forbidden_moves(ban, game, moves) == moves) << MOVE


@subroutine
def _forbidden(ban: Ban, game: Game) -> int:
    if game.decision == ACTING:
        return _forbidden_actions(ban, game)
    if game.decision == ATTRACTING:
        return _forbidden_slots(ban, game, game.options & ~(1 << ENOUGH))
    if game.decision == PLANTING:
        return _forbidden_trees(ban, game)
    if game.decision == PLACING:
        return _forbidden_cells(ban, game)
    if game.decision == MOVING:
        return _forbidden_moves(ban, game, game.options)
    return ban.while_drawing if game.decision == DRAWING else 0


@entry("forbidden choices")
def _decide_within_ban(mind: Mind, game: Game) -> int:
    ban = _as_ban(mind._ban)
    legal = game.options
    allowed = legal & ~_forbidden(ban, game)
    allowed = allowed if allowed else legal
    if count_bits(allowed) == 1:
        return choice_of(game, lowest_bit(allowed))
    game.options = allowed
    choice, depth = INHERIT, 0
    while choice == INHERIT and depth < HOOK_DEPTH and ban.hooks.address[depth][game.decision]:
        choice = call_hook(ban.hooks.address[depth][game.decision], mind, game, NO_CHOICE)
        depth += 1
    is_heeded = option_of(game, choice) != ILLEGAL
    game.options = legal
    # A strategy may follow a plan without looking at its options.
    return choice if is_heeded or option_of(game, choice) == ILLEGAL else choice_of(game, lowest_bit(allowed))


def _things(rules: Rules) -> dict[str, tuple[str, int]]:
    """By name, the field and the number of all that can be forbidden. The game's own words win over a card's name."""
    things = {card.name: ("cards", at) for at, card in enumerate(rules.animals) if card.level in MARKET_LEVELS}
    things |= {tree.name: ("trees", at) for at, tree in enumerate(rules.trees)}
    things |= {f"rock {rock}": ("rocks", rock) for rock in range(len(rules.rocks))}
    for field, names in (("cells", CELL_NAMES), ("actions", ACTION_NAMES)):
        things |= {name: (field, at) for at, name in enumerate(names)}
    return things


def ban_of(text: str, rules: Rules) -> Ban:
    things = _things(rules)
    by_key = {fold_key(name): thing for name, thing in things.items()}
    goals = {fold_key(f"{AWAY_FROM} {name}"): cell for cell, name in enumerate(CELL_NAMES)}
    ban = aligned(Ban)
    ban.goal_cell = NOBODY
    for item in text.split("+"):
        key = fold_key(item)
        plain = key if key in by_key else key.removeprefix(f"{FIRST}_")
        if key == "discard":
            ban.while_drawing = 1 << DISCARD | 1 << IGNORE
        elif key in goals and ban.goal_cell in (NOBODY, goals[key]):
            ban.goal_cell = goals[key]
        elif key in goals:
            raise InputError(f"{NEVER} can hold a player to one cell only. Keep one '{AWAY_FROM}'.")
        elif plain not in by_key:
            kinds = "It takes animals, trees, cells, rocks and actions, joined by +."
            raise InputError(
                f"{NEVER}: nothing is called ", Value(item.strip()), f". {kinds} ", suggestion(plain, things)
            )
        else:
            choices, (field, number) = ban.always if plain == key else ban.at_first, by_key[plain]
            if field == "cards":
                choices.cards[number] = True
            else:
                setattr(choices, field, getattr(choices, field) | 1 << number)
    return ban


def hooks_within(ban: Ban, own: Hooks) -> Hooks:
    """Those that ask `own` within a ban, for a mind that links to it."""
    ban.hooks = own
    hooks = Hooks()
    hooks.address[0][:] = [_decide_within_ban.address] * DECISIONS
    return hooks
