"""Once a round, before the first risky draw: what each action would be worth at each total."""

from lfsim.simcore.engine import circle, forest
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import UNAVAILABLE, Game
from lfsim.simcore.engine.upkeep import fire_tiles, heat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits
from lfsim.simcore.native.vectors import running_max
from lfsim.simcore.terms import (
    ATTRACT,
    EXTINGUISH,
    FIRE,
    FLOWER,
    FLOWERS,
    FRAGMENT,
    LOWEST_FIRE,
    MOVE,
    PLANT,
    TREES,
    WIND,
)
from lfsim.strategies.heuristic.appraising import steals_value
from lfsim.strategies.heuristic.notes import POINT, TOP_TOTAL, WIN, ByTotal, value_in
from lfsim.strategies.heuristic.outlooks import lateness
from lfsim.strategies.heuristic.parameters import ANY_ROUTE, Parameters
from lfsim.strategies.heuristic.points_in_reach import holders, list_finishes

# The most that a table holds.
_MOST = 24_000
# Rivals may get there first, so a win that needs actions is not yet sure. `adaptive` judges it in points_in_reach.py.
_LIKELY_WIN = WIN // 4
# With more flowers missing than this, one more makes no difference.
_FLOWERS_IN_SIGHT = 5


@kernel
def _offer(mind: Parameters, price: int, value: int) -> None:
    """Any total from `price` up can have `value`. An offer dearer than TOP_TOTAL is never read."""
    offers = mind._tables.offers
    offers[price] = min(max(offers[price], value), _MOST)


@kernel
def _close_offers(mind: Parameters, table: ByTotal, floor: int, per_spare: int) -> None:
    """Write the best offer within each total on a table, with `per_spare` for each point left over."""
    running_max(table, mind._tables.offers, floor, per_spare)
    for price in range(TOP_TOTAL + 1):
        mind._tables.offers[price] = -_MOST


@kernel
def _offer_cards(mind: Parameters, game: Game) -> None:
    for slot in range(3 * game.rules.market_width):
        _offer(mind, game.market_price[slot], mind._prices.card_value[slot])


@kernel
def _offer_fire(mind: Parameters, game: Game) -> None:
    each = mind._prices.fire_tile
    water = 0
    win = _LIKELY_WIN
    seat = game.seats[game.seat]
    missing = seat.goal[FIRE] - score(seat, FIRE)
    if mind._route == ANY_ROUTE:
        each = int(each * (1.0 - mind.late_fire * lateness(game, 0)))
        win = 0
    for tiles in range(1, fire_tiles(game) + 1):
        water += LOWEST_FIRE + (tiles > game.circle[0]) + (tiles > game.circle[0] + game.circle[1])
        _offer(mind, min(water, UNAVAILABLE), tiles * each + (win if tiles >= missing else 0))


@kernel
def _offer_trees(mind: Parameters, game: Game) -> None:
    seat = game.seats[game.seat]
    if seat.cells == forest.ALL_CELLS:
        return
    for tree in range(game.rules.tree_kinds):
        _offer(mind, game.tree_price[tree], value_in(mind._prices.tree_rank[tree]))
    if seat.goal[TREES] - score(seat, TREES) == 1 and mind._route != ANY_ROUTE:
        new_kinds = ~(seat.kinds | seat.barred_trees)
        for tree in range(game.rules.tree_kinds):
            _offer(mind, game.tree_price[tree], _LIKELY_WIN if new_kinds >> tree & 1 else 0)


@kernel
def _offer_moves(mind: Parameters, game: Game) -> None:
    tables = mind._tables
    seat = game.seats[game.seat]
    usual = mind._standing.outlooks[game.seat].usual
    tables.usual_bonus[FRAGMENT] = mind._prices.fragment
    for bonus in range(MOVE):
        tables.usual_bonus[bonus] = tables.worth[bonus][min(int(usual[bonus]), TOP_TOTAL)]
    rock = seat.rock
    stolen = 0
    for steps in range(1, circle.longest_move(game, seat.forest[WIND] + seat.owned_total[WIND]) + 1):
        rock, jumped = circle.next_free_rock(game, game.seat, rock)
        if jumped and mind._route == ANY_ROUTE:
            stolen += steals_value(mind, game, jumped)
        elif jumped:
            stolen += mind._prices.tile[mind._route] * count_bits(jumped & holders(game, mind._route))
        _offer(mind, steps, stolen + tables.usual_bonus[game.rules.rock_bonus[rock]])


@subroutine
def fill_tables(mind: Parameters, game: Game) -> None:
    tables = mind._tables
    tables.filled_in = game.round
    # No action is worth less than the fragment that could be taken in its place.
    floor = min(mind._prices.fragment, _MOST)
    _offer_cards(mind, game)
    _close_offers(mind, tables.worth[ATTRACT], floor, int(POINT * mind.spare_sun))
    _offer_fire(mind, game)
    _close_offers(mind, tables.worth[EXTINGUISH], floor, 0)
    _offer_trees(mind, game)
    _close_offers(mind, tables.worth[PLANT], floor, 0)
    _offer_moves(mind, game)
    _close_offers(mind, tables.worth[MOVE], floor, 0)
    _offer(mind, min(heat(game), TOP_TOTAL), mind._prices.varan * min(fire_tiles(game), game.varan_stock))
    _close_offers(mind, tables.unburnt, 0, 0)
    if mind._route == ANY_ROUTE:
        list_finishes(mind, game)
    seat = game.seats[game.seat]
    tables.shift[FLOWER] = seat.tiles[FLOWERS] - seat.goal[FLOWERS] + _FLOWERS_IN_SIGHT


def prepare_tables(mind: Parameters) -> None:
    """What stays the same all game."""
    tables = mind._tables
    # One flower past the goal is safe from a steal.
    worth = [int(WIN * 1.125), WIN]
    while len(worth) <= _FLOWERS_IN_SIGHT:
        worth.append(int(worth[-1] * mind.flower_chase))
    tables.flower_worth[: len(worth) + 1] = [0, *reversed(worth)]
    tables.offers[:] = [-_MOST] * len(tables.offers)
    tables.tops[:5] = [TOP_TOTAL] * 4 + [_FLOWERS_IN_SIGHT + 1]
