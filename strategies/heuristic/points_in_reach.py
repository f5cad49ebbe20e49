"""How many points a turn could bring on each route, judged at a glance."""

from lfsim.simcore.engine import circle, forest
from lfsim.simcore.engine.actions import can_repeat, plantable_with, tiles_within
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import Game, Seat, Totals
from lfsim.simcore.engine.upkeep import fire_tiles
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.terms import FIRE, FLOWER, FLOWERS, PLANT, TREES, WATER, WIND
from lfsim.strategies.heuristic.notes import POINT, TOP_TOTAL, Reach
from lfsim.strategies.heuristic.parameters import Parameters

_OUT_OF_REACH = -99
# A finish is graded from this many points short of the goal to as many past it.
_GRADES = 2


@kernel
def _paying(route: int) -> int:
    """The element, and so the action, that gains points on a route."""
    return WATER if route == FIRE else PLANT


@kernel
def best_yield(mind: Parameters, game: Game, trees: int, element: int) -> int:
    """The most that one of some trees yields in an element."""
    best = 0
    trees = trees & mind._almanac.yielding[element]
    while trees:
        best = max(best, game.rules.tree_yield[lowest_bit(trees)][element])
        trees &= trees - 1
    return best


@kernel
def holders(game: Game, route: int) -> int:
    """As bits, the seats that hold a victory tile of a route."""
    seats = 0
    for who in range(game.players):
        seats |= (game.seats[who].tiles[route] > 0) << who
    return seats


@kernel
def _points(mind: Parameters, game: Game, seat: Seat, route: int, total: int) -> tuple[int, int]:
    """The points that a total buys with one action, and with two."""
    if route == FIRE:
        once = tiles_within(game, total)
        return once, min(tiles_within(game, 2 * total), 2 * once)
    trees = plantable_with(game, seat, total)
    if route == TREES:
        kinds = count_bits(trees & ~seat.kinds)
        return min(kinds, 1), min(kinds, 2)
    if not trees:
        return 0, 0
    flowers = best_yield(mind, game, trees, FLOWER)
    once = flowers + forest.yield_within(game, seat.cells, FLOWER, 1)
    return once, 2 * flowers + forest.yield_within(game, seat.cells, FLOWER, 2)


@kernel
def _list_moves(game: Game, who: int, route: int, wind: int, reach: Reach) -> None:
    rock = game.seats[who].rock
    stolen = 0
    victims = holders(game, route)
    reach.steps = circle.longest_move(game, min(wind, TOP_TOTAL))
    reach.passing[0], reach.landing[0] = 0, _OUT_OF_REACH
    for steps in range(1, reach.steps + 1):
        rock, jumped = circle.next_free_rock(game, who, rock)
        stolen += count_bits(jumped & victims)
        reach.passing[steps] = stolen
        reach.landing[steps] = stolen if game.rules.rock_bonus[rock] == _paying(route) else reach.landing[steps - 1]


@kernel
def _gains(reach: Reach, once: int, twice: int, wind: int, repeats: bool) -> tuple[int, int]:
    """The most points from one action, and from two."""
    steps = max(0, min(wind, reach.steps))
    passing, landing = reach.passing[steps], reach.landing[steps]
    repeated = twice if repeats else 0
    return max(once, passing, landing + once), max(once + passing, landing + twice, repeated)


@subroutine
def slack_of(mind: Parameters, game: Game, who: int, route: int) -> int:
    """How far past a goal a rival, its line face up, could end this round. Negative if it falls short."""
    seat = game.seats[who]
    reach = mind._tables.rivals_reach
    slack = score(seat, route) - seat.goal[route]
    if not seat.actions:
        return slack
    _list_moves(game, who, route, seat.total[WIND], reach)
    once, twice = _points(mind, game, seat, route, seat.total[_paying(route)])
    with_one, with_two = _gains(reach, once, twice, seat.total[WIND], can_repeat(seat, _paying(route)))
    return slack + (with_two if seat.actions > 1 else with_one)


@subroutine
def list_finishes(mind: Parameters, game: Game) -> None:
    """Before drawing on: on which routes some line could finish the game, and what each total would bring."""
    tables = mind._tables
    seat = game.seats[game.seat]
    tables.finishing = 0
    for route in range(3):
        reach = tables.reaches[route]
        best = seat.owned_total[FLOWER] if route == FLOWERS else 0
        reach.gap = seat.goal[route] - score(seat, route)
        if route == FLOWERS:
            reach.gap += seat.total[FLOWER]
            best += seat.forest[FLOWER]
        if reach.gap - best > game.players + (fire_tiles(game) if route == FIRE else 2):
            continue
        tables.finishing |= 1 << route
        _list_moves(game, game.seat, route, seat.forest[WIND] + seat.owned_total[WIND] + 1, reach)
        for total in range(TOP_TOTAL + 1):
            reach.once[total], reach.twice[total] = _points(mind, game, seat, route, total)
    finish = POINT * mind.finish * (1.0 + mind.desperation * mind._standing.urgency)
    tables.finish_worth[_GRADES - 1] = int(finish * mind.near_finish)
    tables.finish_worth[_GRADES] = int(finish)
    tables.finish_worth[_GRADES + 1] = int(finish * (1.0 + mind.past_finish))
    tables.finish_worth[_GRADES + 2] = int(finish * (1.0 + 1.5 * mind.past_finish))


@subroutine
def finish_values(mind: Parameters, game: Game, line: Totals, flowers: int) -> tuple[int, int]:
    """What a line's chance to finish is worth with one action, and with two."""
    tables = mind._tables
    routes = tables.finishing
    first = 0
    both = 0
    while routes:
        route = lowest_bit(routes)
        routes &= routes - 1
        reach = tables.reaches[route]
        total = line[_paying(route)]
        repeats = can_repeat(game.seats[game.seat], _paying(route))
        with_one, with_two = _gains(reach, reach.once[total], reach.twice[total], line[WIND], repeats)
        grade = _GRADES - reach.gap + (flowers if route == FLOWERS else 0)
        first = max(first, tables.finish_worth[max(0, min(grade + with_one, 2 * _GRADES))])
        both = max(both, tables.finish_worth[max(0, min(grade + with_two, 2 * _GRADES))])
    return first, both
