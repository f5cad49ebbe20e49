"""What each action, cell and steal is worth now, at this round's prices."""

from lfsim.simcore.engine import forest
from lfsim.simcore.engine.actions import attractable, plantable, plantable_with, tiles_within
from lfsim.simcore.engine.state import Game, RuleData
from lfsim.simcore.engine.upkeep import fire_tiles, heat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, either, lowest_bit
from lfsim.simcore.native.vectors import dot, highest
from lfsim.simcore.terms import ATTRACT, EXTINGUISH, FRAGMENT, LOWEST_FIRE, MOVE, PLANT, SUN, WATER, WIND
from lfsim.strategies.heuristic.notes import POINT, WIN, choice_in, ranked, share_of, value_in
from lfsim.strategies.heuristic.parameters import Parameters
from lfsim.strategies.heuristic.planning import note_kinds_owned

# A second helping of an action is worth this share of the first, since the best has been taken.
_FRAGMENT_AGAIN, _ATTRACT_AGAIN, _EXTINGUISH_AGAIN, _PLANT_AGAIN = (POINT * eighths // 8 for eighths in (7, 5, 6, 6))
# Any tile is better than none, even one that is priced at nothing.
_ANY_TILE = 1


@subroutine
def attract_value(mind: Parameters, game: Game, sun: int) -> int:
    """The cards that it would take, best first; or the least bad one, if it wants none."""
    prices = mind._prices
    seat = game.seats[game.seat]
    value = 0
    cards = attractable(game, seat, sun)
    if cards and not cards & prices.wanted_cards:
        return prices.card_value[choice_in(highest(prices.card_rank, cards))]
    cards &= prices.wanted_cards
    while cards:
        slot = choice_in(highest(prices.card_rank, cards))
        value += prices.card_value[slot]
        sun -= game.market_price[slot]
        cards &= attractable(game, seat, sun) & ~(1 << slot)
    return value


@kernel
def _varans_due(game: Game, tiles: int, value: int, water: int) -> int:
    return either(water < value, min(value if game.rules.varans_per_value else tiles, game.varan_stock), 0)


@kernel
def extinguish_terms(mind: Parameters, game: Game, water: int) -> tuple[int, int]:
    """The worth of the tiles put out, lowest first, and of the varans that this saves."""
    tiles = tiles_within(game, water)
    own_water = game.seats[game.seat].total[WATER]
    if own_water >= heat(game):
        return tiles * mind._prices.fire_tile, 0
    threes_and_fours = max(tiles - game.circle[0], 0)
    fours = max(threes_and_fours - game.circle[1], 0)
    cooled = LOWEST_FIRE * tiles + threes_and_fours + fours
    saved = _varans_due(game, fire_tiles(game), heat(game), own_water)
    saved -= _varans_due(game, fire_tiles(game) - tiles, heat(game) - cooled, own_water)
    return tiles * mind._prices.fire_tile, saved * mind._prices.varan


@kernel
def _extinguish_value(mind: Parameters, game: Game, water: int) -> int:
    tiles, varans_saved = extinguish_terms(mind, game, water)
    return tiles + varans_saved


@kernel
def best_tree(mind: Parameters, game: Game, trees: int) -> int:
    """The rank of the best of some trees."""
    note_kinds_owned(mind, game.seats[game.seat])
    return highest(mind._prices.tree_rank, trees)


@subroutine
def cell_bonus_value(mind: Parameters, game: Game, cell: int) -> int:
    seat = game.seats[game.seat]
    bonus = game.rules.cell_bonus[cell]
    extra = game.rules.cell_extra[cell]
    if bonus == FRAGMENT:
        return mind._prices.fragment * min(game.fragment_stock, 1 + extra)
    if bonus == ATTRACT:
        return attract_value(mind, game, seat.total[SUN] + extra)
    if bonus == EXTINGUISH:
        return _extinguish_value(mind, game, seat.total[WATER] + extra)
    if bonus == PLANT:
        trees = plantable_with(game, seat, seat.total[PLANT] + extra)
        return value_in(best_tree(mind, game, trees)) if trees else 0
    # A move is valued by the planting that it may lead to, so it cannot be valued here. It reaches a fragment at least.
    return mind._prices.fragment if bonus == MOVE and seat.total[WIND] + extra > 0 else 0


def prepare_cells(mind: Parameters, rules: RuleData) -> None:
    for cell, lines in enumerate(mind._almanac.cell_lines):
        lines[:] = [cells >> cell & 1 for cells in rules.line_cells]
        mind._almanac.beside[cell] = forest.open_cells(1 << cell)


@kernel
def survey_forest(mind: Parameters, game: Game) -> None:
    """Which bonus cells are out of reach, and what one more tree in each column or row is worth."""
    rules = game.rules
    filled = game.seats[game.seat].cells
    progress = int(POINT * mind.forest_lines)
    mind._turn.unopened = rules.bonus_cells & ~(filled | forest.open_cells(filled))
    mind._turn.opening_worth = int(POINT * mind.corners)
    for line in range(rules.forest_lines):
        missing = count_bits(rules.line_cells[line] & ~filled)
        halvings = missing // 2
        share = POINT if missing == 1 else progress >> halvings
        mind._turn.line_worth[line] = min(share_of(mind._prices.line_value[line], share), WIN)


@kernel
def cell_terms(mind: Parameters, game: Game, cell: int) -> tuple[int, int, int]:
    """After `survey_forest`: a cell's worth for its column and row, for the bonus cells it opens, and for its bonus."""
    return (
        dot(mind._almanac.cell_lines[cell], mind._turn.line_worth),
        mind._turn.opening_worth * count_bits(mind._almanac.beside[cell] & mind._turn.unopened),
        cell_bonus_value(mind, game, cell) if game.rules.bonus_cells >> cell & 1 else 0,
    )


@kernel
def plant_terms(mind: Parameters, game: Game, trees: int) -> tuple[int, int]:
    """The best of some trees, and the most that a cell adds at once: a bonus action, or a filled column or row."""
    rules = game.rules
    filled = game.seats[game.seat].cells
    reward = 0
    for line in range(rules.forest_lines):
        worth = mind._prices.line_value[line]
        reward = max(reward, either(count_bits(rules.line_cells[line] & ~filled) == 1, worth, 0))
    cells = forest.open_cells(filled) & rules.bonus_cells
    while cells:
        reward = max(reward, cell_bonus_value(mind, game, lowest_bit(cells)))
        cells &= cells - 1
    return value_in(best_tree(mind, game, trees)), reward


@kernel
def steal_terms(mind: Parameters, victim: int, route: int) -> tuple[int, int]:
    """What a victory tile is worth to the thief, and what its loss is to the rival."""
    return mind._prices.tile[route] + _ANY_TILE, mind._standing.outlooks[victim].threat[route]


@kernel
def best_steal(mind: Parameters, game: Game, victim: int) -> int:
    """The rank of the best tile to take from a rival. Its value is 0 if the rival holds none."""
    best = 0
    for route in range(3):
        own_gain, rivals_loss = steal_terms(mind, victim, route)
        best = max(best, either(game.seats[victim].tiles[route] > 0, ranked(own_gain + rivals_loss, route), 0))
    return best


@kernel
def steals_value(mind: Parameters, game: Game, jumped: int) -> int:
    """The best tile from each of some rivals, given as bits."""
    value = 0
    while jumped:
        value += value_in(best_steal(mind, game, lowest_bit(jumped)))
        jumped &= jumped - 1
    return value


@kernel
def appraise(mind: Parameters, game: Game) -> None:
    """Value each action that needs no move, as taken once and as taken again."""
    turn = mind._turn
    seat = game.seats[game.seat]
    first, again, sun, water = turn.first, turn.again, seat.total[SUN], seat.total[WATER]
    first[FRAGMENT] = either(game.fragment_stock > 0, mind._prices.fragment, 0)
    again[FRAGMENT] = share_of(first[FRAGMENT], _FRAGMENT_AGAIN)
    if (turn.attract_round != game.round) | (turn.attract_sun != sun) | (turn.attract_gaps != game.gaps):
        turn.attract_round, turn.attract_sun, turn.attract_gaps = game.round, sun, game.gaps
        first[ATTRACT] = attract_value(mind, game, sun)
        again[ATTRACT] = min(first[ATTRACT], share_of(first[ATTRACT], _ATTRACT_AGAIN))
    first[EXTINGUISH] = _extinguish_value(mind, game, water)
    again[EXTINGUISH] = either(heat(game) > water, share_of(first[EXTINGUISH], _EXTINGUISH_AGAIN), 0)
    first[PLANT] = again[PLANT] = 0
    trees = plantable(game, seat)
    if trees:
        tree, cell = plant_terms(mind, game, trees)
        first[PLANT], again[PLANT] = tree + cell, share_of(max(tree, 0), _PLANT_AGAIN)
