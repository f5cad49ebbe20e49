"""The legal options: each described by its features, and as one flat list of actions with a mask."""

from typing import Annotated

from lfsim.simcore.encoding.layout import CellSeen, OptionSeen, TreeSeen, as_cell, as_tree
from lfsim.simcore.encoding.observation import (
    add_tiles_held,
    bonus_place,
    nearness_of_spirit,
    places_after,
    points_missing,
    rocks_ahead,
)
from lfsim.simcore.engine import actions, circle, forest, upkeep
from lfsim.simcore.engine.state import NOBODY, SLOTS, Game, Seat
from lfsim.simcore.limits import MAX_MOVE, MAX_TREE_KINDS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import bits_of, count_bits, either, lowest_bit
from lfsim.simcore.native.structs import U8, Record, record
from lfsim.simcore.terms import (
    ATTRACTING,
    BONUS,
    CELL_NAMES,
    DECLINE,
    DRAW,
    DRAWING,
    ENOUGH,
    EVERY_ACTION,
    EXTINGUISHING,
    FLOWER,
    FLOWERS,
    IGNORE,
    LOWEST_FIRE,
    MOVING,
    NO_BONUS,
    PLACING,
    PLANT,
    PLANTING,
    SUN,
    TAKE,
    WATER,
    WIND,
)

MOST_OPTIONS = SLOTS + 1
# For each decision, every option that it can ever have.
_EVER_LEGAL = (
    range(DRAW, IGNORE + 1),
    (*range(5), DECLINE),
    (*range(SLOTS), ENOUGH),
    (*range(LOWEST_FIRE, LOWEST_FIRE + 3), ENOUGH),
    range(1, MAX_MOVE + 1),
    range(3),
    range(MAX_TREE_KINDS),
    range(len(CELL_NAMES)),
    (TAKE, DECLINE),
)
# The flat list: each action is a decision and one of its options.
ACTIONS = tuple((decision, option) for decision, options in enumerate(_EVER_LEGAL) for option in options)
_PLACES = {action: place for place, action in enumerate(ACTIONS)}


def legal_actions(game: Game) -> list[int]:
    """The places in ACTIONS that the mask allows, in the order in which `describe` lists the options."""
    return [_PLACES[game.decision, option] for option in bits_of(game.options)]


@record
class Options(Record):
    count: int
    option: Annotated[list[U8], MOST_OPTIONS]
    seen: Annotated[list[OptionSeen], MOST_OPTIONS]


@kernel
def _see_card(seen: OptionSeen, game: Game, slot: int) -> None:
    seen.kind[game.rules.slot_level[slot]] = True
    seen.cost = game.market_price[slot]
    seen.gain = game.rules.card_yield[game.market[slot]]
    seen.more = min(count_bits(actions.affordable(game.market_price, game.budget - seen.cost) & ~(1 << slot)), 3)


@kernel
def _see_fire(seen: OptionSeen, game: Game, value: int) -> None:
    seen.kind[value - LOWEST_FIRE] = True
    seen.cost = value
    seen.more = count_bits(actions.extinguishable(game, game.budget - value))
    seen.is_last = game.circle[value - LOWEST_FIRE] == 1


@kernel
def _see_further_rocks(seen: TreeSeen, game: Game, wind: int, more: int) -> None:
    rock = game.seats[game.seat].rock
    reached = circle.longest_move(game, wind)
    steps = 0
    while steps < circle.longest_move(game, wind + more):
        rock = circle.next_rock(game, rock)
        if circle.rival_on(game, rock, game.seat) != NOBODY:
            seen.more_spirits += either(steps >= reached, 4, 0)
        else:
            seen.more_rock_bonuses[game.rules.rock_bonus[rock]] |= steps >= reached
            steps += 1


@kernel
def _see_what_a_tree_allows(seen: TreeSeen, game: Game, seat: Seat, tree: int) -> None:
    total, gain = seat.total, seen.gain
    new = ~seat.kinds & ~(1 << tree)
    seen.new_kinds_in_reach = min(count_bits(actions.plantable_with(game, seat, total[PLANT] + gain[PLANT]) & new), 3)
    seen.cheap_new_kinds = count_bits(actions.affordable(game.tree_price, 5) & new)
    seen.meets_flowers_goal = gain[FLOWER] >= points_missing(seat, FLOWERS)
    seen.is_burnt = total[WATER] + gain[WATER] < upkeep.heat(game)
    if gain[WATER]:
        after = actions.tiles_within(game, total[WATER] + gain[WATER])
        seen.more_fire = after - actions.tiles_within(game, total[WATER])
    if gain[SUN]:
        cards = actions.attractable(game, seat, total[SUN] + gain[SUN]) & ~actions.attractable(game, seat, total[SUN])
        seen.more_cards = count_bits(cards)
    if gain[WIND]:
        _see_further_rocks(seen, game, total[WIND], gain[WIND])


@kernel
def _see_tree(seen: TreeSeen, game: Game, tree: int) -> None:
    seat = game.seats[game.seat]
    seen.cost = game.tree_price[tree]
    seen.gain = game.rules.tree_yield[tree]
    seen.points = ~seat.kinds >> tree & 1
    seen.is_last = game.tree_stock[tree] == 1
    seen.gives_repeat = game.rules.repeat_trees >> tree & (seat.repeats != EVERY_ACTION)
    _see_what_a_tree_allows(seen, game, seat, tree)
    for who in range(game.players):
        # Only a short stock lets one player deny a kind to another.
        if who != game.seat and game.tree_stock[tree] < game.players:
            seen.rivals_denied[places_after(game, game.seat, who) - 1] = ~game.seats[who].kinds >> tree & 1


@kernel
def _see_cell(seen: CellSeen, game: Game, cell: int) -> None:
    rules = game.rules
    filled = game.seats[game.seat].cells
    seen.bonus[rules.cell_bonus[cell]] = True
    seen.bonus_extra = rules.cell_extra[cell]
    for line in range(rules.forest_lines):
        if rules.line_cells[line] >> cell & 1:
            lacking = count_bits(rules.line_cells[line] & ~filled)
            seen.points += either(lacking == 1, rules.line_yield[line][FLOWER], 0)
            share = 12 if lacking == 1 else 6 - lacking
            for element in range(5):
                seen.line_yield[element] += rules.line_yield[line][element] * share
    before = filled | forest.open_cells(filled)
    after = filled | 1 << cell | forest.open_cells(filled | 1 << cell)
    opened = after & ~before
    neared = forest.open_cells(after) & ~forest.open_cells(before)
    cells = (opened | neared) & rules.bonus_cells
    while cells:
        other = lowest_bit(cells)
        cells &= cells - 1
        seen.near[bonus_place(rules.cell_bonus[other])] += either(opened >> other & 1 == 1, 3, 1)


@kernel
def _see_move(seen: OptionSeen, game: Game, steps: int) -> None:
    rock = game.seats[game.seat].rock
    seen.cost = steps
    while steps:
        rock = circle.next_rock(game, rock)
        who = circle.rival_on(game, rock, game.seat)
        if who == NOBODY:
            steps -= 1
        else:
            seen.rivals[places_after(game, game.seat, who) - 1] += 1
            add_tiles_held(seen.tiles, game.seats[who])
    seen.kind[game.rules.rock_bonus[rock]] = True
    seen.to_spirit = nearness_of_spirit(game, game.seat, rock)
    for who in range(game.players):
        rival = game.seats[who]
        can_jump = rocks_ahead(game, rival.rock, rock) <= rival.total[WIND]
        seen.exposed += (who != game.seat) & (rival.actions > 0) & can_jump
        seen.more += (who != game.seat) & (rocks_ahead(game, rival.rock, rock) <= 2)
    for nearness in range(3, 0, -1):
        rock = circle.next_rock(game, rock)
        bonus = game.rules.rock_bonus[rock]
        seen.near[bonus_place(bonus)] += either(bonus != NO_BONUS, nearness, 0)


@subroutine
def describe(options: Options, game: Game) -> None:
    decision = game.decision
    left = game.options
    options.count = count_bits(left)
    for at in range(options.count):
        seen = options.seen[at]
        option = lowest_bit(left)
        left &= left - 1
        options.option[at] = option
        clear(seen)
        if option >= DECLINE:  # or ENOUGH
            seen.declines = True
        elif decision == DRAWING:
            seen.kind[option - DRAW] = True
        elif decision == ATTRACTING:
            _see_card(seen, game, option)
        elif decision == PLANTING:
            _see_tree(as_tree(seen), game, option)
        elif decision == PLACING:
            _see_cell(as_cell(seen), game, option)
        elif decision == MOVING:
            _see_move(seen, game, option)
        elif decision == EXTINGUISHING:
            _see_fire(seen, game, option)
        else:
            seen.kind[game.bonus if decision == BONUS else option] = True
