"""How many points a turn could bring on each route, judged at a glance."""

from lfsim.simcore.engine import forest
from lfsim.simcore.engine.actions import affordable, can_repeat, longest_move, next_rock
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import NOBODY, Game, Seat, Totals
from lfsim.simcore.engine.upkeep import fire_tiles
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.terms import FIRE, FLOWER, FLOWERS, LOWEST_FIRE, PLANT, TREES, WATER, WIND
from lfsim.strategies.heuristic.parameters import POINT, TOP_TOTAL, Parameters, Reach

FLOWER_ROW = forest.cells_in("2")
_OUT_OF_REACH = -99
# A finish is graded from this many points short of the goal to as many past it.
_GRADES = 2


@kernel
def tiles_within(game: Game, water: int) -> int:
    """The most fire tiles that one action puts out."""
    tiles, water = 0, max(water, 0)
    for level in range(3):
        taken = min(game.circle[level], (water & 0xFFFF) // (LOWEST_FIRE + level))
        tiles += taken
        water -= taken * (LOWEST_FIRE + level)
    return tiles


@kernel
def _paying(route: int) -> int:
    """The element, and so the action, that gains points on a route."""
    return WATER if route == FIRE else PLANT


@kernel
def _points(mind: Parameters, game: Game, seat: Seat, route: int, total: int) -> tuple[int, int]:
    """The points that a total buys with one action, and with two."""
    if route == FIRE:
        once = tiles_within(game, total)
        return once, min(tiles_within(game, 2 * total), 2 * once)
    trees = affordable(game.tree_price, total) * (seat.cells != forest.ALL_CELLS)
    if route == TREES:
        kinds = count_bits(trees & ~seat.kinds)
        return min(kinds, 1), min(kinds, 2)
    row, flowers = count_bits(FLOWER_ROW & ~seat.cells) * (trees != 0), 0
    trees &= mind._plan.yielding[FLOWER]
    while trees:
        flowers = max(flowers, game.rules.tree_yield[lowest_bit(trees)][FLOWER])
        trees &= trees - 1
    return flowers + 2 * (row == 1), 2 * flowers + 2 * (0 < row <= 2)


@kernel
def _table_moves(game: Game, seat: Seat, route: int, wind: int, reach: Reach) -> None:
    rock, steps, stolen = seat.rock, 0, 0
    reach.passing[0], reach.landing[0] = 0, _OUT_OF_REACH
    while steps < longest_move(game, min(wind, TOP_TOTAL)):
        rock = next_rock(game, rock)
        if game.spirit_on[rock] != NOBODY:
            stolen += game.seats[game.spirit_on[rock]].tiles[route] > 0
            continue
        steps += 1
        reach.passing[steps] = stolen
        reach.landing[steps] = stolen if game.rules.rock_bonus[rock] == _paying(route) else reach.landing[steps - 1]
    reach.steps = steps


@kernel
def _gains(reach: Reach, once: int, twice: int, wind: int, repeats: bool) -> tuple[int, int]:
    """The most points from one action, and from two."""
    steps = max(0, min(wind, reach.steps))
    passing, landing = reach.passing[steps], reach.landing[steps]
    return max(once, passing, landing + once), max(once + passing, landing + twice, twice * repeats)


@subroutine
def slack_of(mind: Parameters, game: Game, who: int, route: int) -> int:
    """How far past a goal a rival, its line face up, could end this round. Negative if it falls short."""
    seat, reach = game.seats[who], mind._plan.rivals_reach
    slack = score(seat, route) - game.rules.goal[route]
    if not seat.actions:
        return slack
    _table_moves(game, seat, route, seat.total[WIND], reach)
    once, twice = _points(mind, game, seat, route, seat.total[_paying(route)])
    one, two = _gains(reach, once, twice, seat.total[WIND], can_repeat(game, seat))
    return slack + (two if seat.actions > 1 else one)


@subroutine
def table_finishes(mind: Parameters, game: Game) -> None:
    """Before drawing on: on which routes some line could finish the game, and what each total would bring."""
    plan, seat = mind._plan, game.seats[game.seat]
    plan.finishing = 0
    for route in range(3):
        reach, best = plan.reaches[route], seat.owned_total[FLOWER] if route == FLOWERS else 0
        reach.gap = game.rules.goal[route] - score(seat, route)
        if route == FLOWERS:
            reach.gap += seat.total[FLOWER]
            best += seat.forest[FLOWER]
        if reach.gap - best > game.players + (fire_tiles(game) if route == FIRE else 2):
            continue
        plan.finishing |= 1 << route
        _table_moves(game, seat, route, seat.forest[WIND] + seat.owned_total[WIND] + 1, reach)
        for total in range(TOP_TOTAL + 1):
            reach.once[total], reach.twice[total] = _points(mind, game, seat, route, total)
    finish = POINT * mind.finish * (1.0 + mind.desperation * plan.urgency)
    plan.finish_worth[_GRADES - 1], plan.finish_worth[_GRADES] = int(finish * mind.near_finish), int(finish)
    plan.finish_worth[_GRADES + 1] = int(finish * (1.0 + mind.past_finish))
    plan.finish_worth[_GRADES + 2] = int(finish * (1.0 + 1.5 * mind.past_finish))


@subroutine
def finish_values(mind: Parameters, game: Game, line: Totals, flowers: int) -> tuple[int, int]:
    """What a line's chance to finish is worth with one action, and with two."""
    plan, routes, first, both = mind._plan, mind._plan.finishing, 0, 0
    repeats = can_repeat(game, game.seats[game.seat])
    while routes:
        route = lowest_bit(routes)
        routes &= routes - 1
        reach, total = plan.reaches[route], line[_paying(route)]
        one, two = _gains(reach, reach.once[total], reach.twice[total], line[WIND], repeats)
        grade = _GRADES - reach.gap + flowers * (route == FLOWERS)
        first = max(first, plan.finish_worth[max(0, min(grade + one, 2 * _GRADES))])
        both = max(both, plan.finish_worth[max(0, min(grade + two, 2 * _GRADES))])
    return first, both
