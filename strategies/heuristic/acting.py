"""Choosing actions by what the round's plan says they are worth."""

from lfsim.simcore.engine import forest
from lfsim.simcore.engine.actions import affordable, can_repeat, longest_move, next_rock, plantable
from lfsim.simcore.engine.state import NOBODY, SLOTS, Game
from lfsim.simcore.engine.upkeep import fire_tiles, heat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.native.vectors import LOWEST, four_dots, highest
from lfsim.simcore.terms import (
    ATTRACT,
    DONE,
    ENOUGH,
    EXTINGUISH,
    FRAGMENT,
    LOWEST_FIRE,
    MOVE,
    NO_BONUS,
    PLANT,
    SUN,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.parameters import POINT, WIN, Parameters
from lfsim.strategies.heuristic.planning import note_kinds_owned
from lfsim.strategies.heuristic.points_in_reach import tiles_within

# A rank is a value with a choice in its low bits, so that `max` picks both at once.
CHOICE_BITS, CHOICE = 5, SLOTS - 1
_WORTHLESS = -100 * WIN
# Each corner's cell, and the cells beside it.
_CORNERS = tuple(
    (forest.cells_in(corner), forest.cells_in(*beside))
    for corner, *beside in (("a1", "b1", "a2"), ("e1", "d1", "e2"), ("a3", "b3", "a2"), ("e3", "d3", "e2"))
)
_ALL_CORNERS = sum(corner for corner, _ in _CORNERS)


@kernel
def choose_card(mind: Parameters, game: Game) -> int:
    plan = mind._plan
    wanted = game.options & plan.wanted_cards
    if wanted:
        return game.market[highest(plan.card_rank, wanted) & CHOICE]
    return DONE if game.options >> ENOUGH & 1 else game.market[highest(plan.card_rank, game.options) & CHOICE]


@subroutine
def attract_value(mind: Parameters, game: Game, sun: int) -> int:
    plan, value = mind._plan, 0
    cards = affordable(game.market_price, sun)
    if cards and not cards & plan.wanted_cards:
        return plan.card_value[highest(plan.card_rank, cards) & CHOICE]
    cards &= plan.wanted_cards
    while cards:
        slot = highest(plan.card_rank, cards) & CHOICE
        value += plan.card_value[slot]
        sun -= game.market_price[slot]
        cards &= affordable(game.market_price, sun) & ~(1 << slot)
    return value


@kernel
def _varans_due(game: Game, tiles: int, value: int, water: int) -> int:
    return min(value if game.rules.varans_per_value else tiles, game.varan_stock) * (water < value)


@kernel
def extinguish_value(mind: Parameters, game: Game, water: int) -> int:
    """The tiles put out, lowest first, and the varans that this saves."""
    tiles, own_water = tiles_within(game, water), game.seats[game.seat].total[WATER]
    if own_water >= heat(game):
        return tiles * mind._plan.fire_tile
    above_lowest = max(tiles - game.circle[0], 0)
    cooled = LOWEST_FIRE * tiles + above_lowest + max(above_lowest - game.circle[1], 0)
    saved = _varans_due(game, fire_tiles(game), heat(game), own_water)
    saved -= _varans_due(game, fire_tiles(game) - tiles, heat(game) - cooled, own_water)
    return tiles * mind._plan.fire_tile + saved * mind._plan.varan


@kernel
def best_tree(mind: Parameters, game: Game, trees: int) -> int:
    """The rank of the best of some trees."""
    note_kinds_owned(mind, game.seats[game.seat])
    return highest(mind._plan.tree_rank, trees)


@kernel
def _corner_value(mind: Parameters, game: Game, cell: int) -> int:
    total = game.seats[game.seat].total
    if cell == forest.ATTRACT_CORNER:
        return attract_value(mind, game, total[SUN] + forest.ATTRACT_CORNER_SUN)
    if cell == forest.EXTINGUISH_CORNER:
        return extinguish_value(mind, game, total[WATER] + forest.EXTINGUISH_CORNER_WATER)
    return mind._plan.fragment * min(game.fragment_stock, forest.CORNER_FRAGMENTS)


def prepare_cells(mind: Parameters) -> None:
    groups = [cells for cells, _, _ in forest.FOREST_BONUSES] + [beside for _, beside in _CORNERS]
    for cell, traits in enumerate(mind._plan.cell_traits):
        traits[:] = [cells >> cell & 1 for cells in groups]


@kernel
def _value_cells(mind: Parameters, filled: int) -> None:
    plan, cells = mind._plan, mind._plan.cell_traits
    progress, opening = int(POINT * mind.forest_lines), int(POINT * mind.corners)
    for at in range(4):
        (line, element, amount), (corner, beside) = forest.FOREST_BONUSES[at], _CORNERS[at]
        missing = count_bits(line & ~filled)
        share = POINT if missing == 1 else progress >> (missing >> 1)
        plan.cell_weights[at] = min(plan.tree_weights[element] * amount * share >> 8, WIN)
        plan.cell_weights[4 + at] = opening * ((corner | beside) & filled == 0)
    for at in range(0, 16, 4):
        four_dots(plan.cell_value, at, plan.cell_weights, cells[at], cells[at + 1], cells[at + 2], cells[at + 3])


@subroutine
def _best_corner(mind: Parameters, game: Game, corners: int) -> int:
    best = LOWEST
    while corners:
        cell = lowest_bit(corners)
        corners &= corners - 1
        best = max(best, _corner_value(mind, game, cell) << CHOICE_BITS | cell)
    return best


@kernel
def best_cell(mind: Parameters, game: Game, cells: int) -> int:
    """The rank of the best of some open cells."""
    _value_cells(mind, game.seats[game.seat].cells)
    best = _best_corner(mind, game, cells & _ALL_CORNERS) if cells & _ALL_CORNERS else LOWEST
    cells &= ~_ALL_CORNERS
    while cells:
        best = max(best, mind._plan.cell_value[lowest_bit(cells)] << CHOICE_BITS | lowest_bit(cells))
        cells &= cells - 1
    return best


@kernel
def _planting_reward(mind: Parameters, game: Game, filled: int) -> int:
    """The most that the choice of cell adds at once: a corner's bonus action, or a forest bonus."""
    corners, best = forest.open_cells(filled) & _ALL_CORNERS, 0
    for line, element, amount in forest.FOREST_BONUSES:
        best = max(best, mind._plan.tree_weights[element] * amount * (count_bits(line & ~filled) == 1))
    return max(best, _best_corner(mind, game, corners) >> CHOICE_BITS) if corners else best


@kernel
def best_steal(mind: Parameters, game: Game, victim: int) -> int:
    """The rank of the best tile to take from a rival. Its value is 0 if the rival holds none."""
    plan, best = mind._plan, 0
    for route in range(3):
        value = plan.tile[route] + plan.outlooks[victim].threat[route] + 1
        best = max(best, (value << CHOICE_BITS | route) * (game.seats[victim].tiles[route] > 0))
    return best


@kernel
def _appraise(mind: Parameters, game: Game) -> None:
    """Value each action that needs no move, as taken once and as taken again."""
    plan, seat = mind._plan, game.seats[game.seat]
    first, again = plan.first, plan.again
    first[FRAGMENT] = plan.fragment * (game.fragment_stock > 0)
    again[FRAGMENT] = first[FRAGMENT] * 7 >> 3
    market = (game.round << 16 | seat.total[SUN] & 0xFFFF) << SLOTS | game.gaps
    if plan.market_seen != market:
        plan.market_seen, first[ATTRACT] = market, attract_value(mind, game, seat.total[SUN])
        again[ATTRACT] = min(first[ATTRACT], first[ATTRACT] * 5 >> 3)
    first[EXTINGUISH] = extinguish_value(mind, game, seat.total[WATER])
    again[EXTINGUISH] = first[EXTINGUISH] * (heat(game) > seat.total[WATER]) * 3 >> 2
    first[PLANT] = again[PLANT] = 0
    trees = plantable(game, seat)
    if trees:
        tree = best_tree(mind, game, trees) >> CHOICE_BITS
        first[PLANT], again[PLANT] = tree + _planting_reward(mind, game, seat.cells), max(tree, 0) * 3 >> 2


@kernel
def _best_move(mind: Parameters, game: Game) -> int:
    """The rank of the best move, counting the action that would go with it."""
    plan, seat = mind._plan, game.seats[game.seat]
    rock, steps, stolen, best = seat.rock, 0, 0, LOWEST
    least = 0 if game.rules.bonus_optional else _WORTHLESS
    while steps < longest_move(game, seat.total[WIND]):
        rock = next_rock(game, rock)
        if game.spirit_on[rock] != NOBODY:
            stolen += best_steal(mind, game, game.spirit_on[rock]) >> CHOICE_BITS
            continue
        steps += 1
        bonus = game.rules.rock_bonus[rock]
        value = (
            stolen + plan.companion[bonus] + max(plan.first[bonus], least) - plan.danger[rock] + plan.danger[seat.rock]
        )
        best = max(best, value << CHOICE_BITS | steps)
    return best


@kernel
def _moment(game: Game, actions_left: int) -> int:
    return game.round * 4 + actions_left


@subroutine
def choose_action(mind: Parameters, game: Game, legal: int, actions_left: int) -> int:
    """The first action of the best pair, or the best single one. A move's length is kept for later."""
    plan, seat = mind._plan, game.seats[game.seat]
    _appraise(mind, game)
    best = second = _WORTHLESS << CHOICE_BITS
    for action in (ATTRACT, EXTINGUISH, PLANT, FRAGMENT):
        rank = (plan.first[action] if legal >> action & 1 else _WORTHLESS) << CHOICE_BITS | action
        best, second = max(best, rank), max(second, min(best, rank))
    choice, value, has_two = best & CHOICE, best >> CHOICE_BITS, actions_left > 1
    for bonus in range(NO_BONUS + 1):
        plan.companion[bonus] = max(value, 0) * has_two
    plan.companion[choice] = max(second >> CHOICE_BITS, plan.again[choice], 0) * has_two
    if has_two:
        if can_repeat(game, seat):
            second = max(second, plan.again[choice] << CHOICE_BITS | choice)
        value += max(second >> CHOICE_BITS, 0)
        # A tree yields at once, so planting goes before whatever it is paired with.
        if second & CHOICE == PLANT and second > 0:
            choice = PLANT
    if legal >> MOVE & 1:
        move = _best_move(mind, game)
        plan.move_for, plan.steps = _moment(game, actions_left - 1), move & CHOICE
        if move >> CHOICE_BITS > value:
            return PLANT if has_two and best & CHOICE == PLANT else MOVE
    return choice


@kernel
def choose_steps(mind: Parameters, game: Game) -> int:
    seat = game.seats[game.seat]
    if mind._plan.move_for != _moment(game, seat.actions):
        choose_action(mind, game, 1 << MOVE, 1)
    return mind._plan.steps if game.options >> mind._plan.steps & 1 else 1
