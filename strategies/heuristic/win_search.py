"""Finding a win within the turn, by trying its actions on a copy of the board."""

from typing import Annotated

from lfsim.simcore.engine import forest
from lfsim.simcore.engine.actions import affordable, can_repeat, longest_move, next_rock, plantable
from lfsim.simcore.engine.scoring import BELOW_ANY_SCORE, score, score_sum, winners
from lfsim.simcore.engine.state import BOARD_BYTES, NOBODY, Game
from lfsim.simcore.engine.step import apply_to_turn
from lfsim.simcore.engine.upkeep import fire_tiles
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import copy_bytes, count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.terms import (
    ACTING,
    ATTRACTING,
    ENOUGH,
    EXTINGUISH,
    EXTINGUISHING,
    FIRE,
    FLOWER,
    FLOWERS,
    FRAGMENT,
    MOVE,
    MOVING,
    PLACING,
    PLANT,
    PLANTING,
    ROUND_OVER,
    STEALING,
    TREES,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.parameters import ANY_ROUTE, TOP_TOTAL, WIN_STEPS, Parameters
from lfsim.strategies.heuristic.points_in_reach import FLOWER_ROW, tiles_within

NO_WIN = -1
# A bound on the time spent in odd variants; the standard game stays well below it.
_MOST_STEPS = 2000
_STEPS_FOR_FIRMER = 150
_FIRE_CORNER = forest.cells_in("e3")
_TOWARD_FIRE_CORNER = forest.cells_in("d3", "e2")
_WATER_COLUMN, _WIND_COLUMN = forest.cells_in("b"), forest.cells_in("d")


@record
class _Trail(Record):
    boards: Annotated[list[Game], WIN_STEPS]
    untried: Annotated[list[int], WIN_STEPS]
    taken: Annotated[list[int], WIN_STEPS]


_new_trail = scratch(_Trail)


@kernel
def _tree_gain(mind: Parameters, plant: int, element: int) -> int:
    return mind._plan.best_yield[element][max(0, min(plant, TOP_TOTAL))]


@kernel
def _best_in_stock(mind: Parameters, game: Game, trees: int, element: int) -> int:
    best, trees = 0, trees & mind._plan.yielding[element]
    while trees:
        best = max(best, game.rules.tree_yield[lowest_bit(trees)][element])
        trees &= trees - 1
    return best


@kernel
def _in_reach(game: Game, wind: int, route: int) -> tuple[int, int]:
    """The tiles of a route that a move could steal and, as bits, the bonuses it could land on."""
    rock, steps, tiles, bonuses = game.seats[game.seat].rock, longest_move(game, wind), 0, 0
    while steps:
        rock = next_rock(game, rock)
        if game.spirit_on[rock] == NOBODY:
            steps -= 1
            bonuses |= 1 << game.rules.rock_bonus[rock]
        else:
            tiles += game.seats[game.spirit_on[rock]].tiles[route] > 0
    return tiles, bonuses


@subroutine
def _most_gain(mind: Parameters, game: Game, route: int) -> int:
    """No less than what the actions left could add to a score."""
    seat = game.seats[game.seat]
    trees, twice = plantable(game, seat), seat.actions > 1
    repeats = can_repeat(game, seat) or trees & game.rules.repeat_trees != 0
    boosted = twice and trees != 0
    # A tree planted first may add to a total, and so may the column that it completes.
    plant = seat.total[PLANT] + boosted * _best_in_stock(mind, game, trees, PLANT)
    later = affordable(game.tree_price, plant) * (trees != 0)
    column = count_bits(_WIND_COLUMN & ~seat.cells) == 1
    wind = seat.total[WIND] + boosted * (_best_in_stock(mind, game, trees, WIND) + column)
    moves = (repeats or not game.used >> MOVE & 1) + (twice and repeats)
    stolen, bonuses = _in_reach(game, wind * moves, route)
    stolen *= moves
    plants = (trees != 0) * min(1 + (repeats or bonuses >> PLANT & 1), seat.actions)
    if route == TREES:
        return stolen + min(plants, count_bits(later & ~seat.kinds))
    if route == FLOWERS:
        row = count_bits(FLOWER_ROW & ~seat.cells)
        return stolen + plants * _best_in_stock(mind, game, later, FLOWER) + 2 * (0 < row <= plants)
    corner = plants > 0 and seat.cells & _FIRE_CORNER == 0 and (plants > 1 or seat.cells & _TOWARD_FIRE_CORNER != 0)
    column = 0 < count_bits(_WATER_COLUMN & ~seat.cells) <= plants
    water = seat.total[WATER] + plants * _best_in_stock(mind, game, later, WATER) + column + 2 * corner
    dousings = min(1 + (repeats or corner or bonuses >> EXTINGUISH & 1), seat.actions)
    return stolen + tiles_within(game, water * dousings)


@kernel
def _routes_in_sight(mind: Parameters, game: Game) -> int:
    """As bits, the routes that a glance cannot rule out."""
    seat, goal = game.seats[game.seat], game.rules.goal
    row = count_bits(FLOWER_ROW & ~seat.cells)
    flowers = seat.actions * _tree_gain(mind, seat.total[PLANT] + 1, FLOWER) + 2 * ((row > 0) & (row <= seat.actions))
    steals = (game.players - 1) << can_repeat(game, seat)
    return (
        (goal[TREES] - score(seat, TREES) <= seat.actions + steals) << TREES
        | (goal[FIRE] - score(seat, FIRE) <= fire_tiles(game) + steals) << FIRE
        | (goal[FLOWERS] - score(seat, FLOWERS) <= flowers + steals) << FLOWERS
    )


@kernel
def _could_reach(mind: Parameters, game: Game, route: int) -> bool:
    return game.rules.goal[route] - score(game.seats[game.seat], route) <= _most_gain(mind, game, route)


@kernel
def _cells_to_try(game: Game, route: int) -> int:
    seat = game.seats[game.seat]
    useful = _FIRE_CORNER if route == FIRE else 0
    if seat.actions:
        useful |= _TOWARD_FIRE_CORNER if route == FIRE else FLOWER_ROW if route == FLOWERS else 0
    return useful | forest.completing_cells(game, seat.cells)


@kernel
def _moves_to_try(game: Game, route: int) -> int:
    """Unless another move may follow, only the shortest move to each bonus past each rival."""
    seat, useful, seen = game.seats[game.seat], 0, 0
    if seat.actions and can_repeat(game, seat):
        return game.options
    rock, steps = seat.rock, 0
    while game.options >> steps + 1:
        rock = next_rock(game, rock)
        if game.spirit_on[rock] != NOBODY:
            seen = 0
            continue
        steps += 1
        bonus = game.rules.rock_bonus[rock]
        bonus = bonus if bonus == PLANT or (bonus == EXTINGUISH and route == FIRE) else FRAGMENT
        useful |= (~seen >> bonus & 1) << steps
        seen |= 1 << bonus
    return useful


@kernel
def _options_to_try(mind: Parameters, game: Game, route: int) -> int:
    """The options that could lead to a goal; any one option where the choice cannot matter."""
    decision, options, yielding = game.decision, game.options, mind._plan.yielding
    seat = game.seats[game.seat]
    if decision == ACTING:
        useful = 1 << PLANT | 1 << MOVE | (route == FIRE or score(seat, route) >= game.rules.goal[route]) << EXTINGUISH
        return options & useful if _could_reach(mind, game, route) else 0
    if decision == PLANTING:
        useful = ~seat.kinds if route == TREES else yielding[WATER] if route == FIRE else yielding[FLOWER]
        # One new kind scores like another, unless it helps the action that follows.
        useful &= options
        useful &= -useful if route == TREES else useful
        useful |= (yielding[WIND] | yielding[PLANT] | game.rules.repeat_trees) * (seat.actions > 0)
    elif decision == PLACING:
        useful = _cells_to_try(game, route)
    elif decision == STEALING:
        useful = 1 << route
    elif decision == ATTRACTING:
        useful = 1 << ENOUGH
    elif decision == EXTINGUISHING:
        # Lowest first puts out the most, unless a second action could use the low ones better.
        useful = ~(1 << ENOUGH) * (seat.actions > 0 and route == FIRE)
    elif decision == MOVING:
        useful = _moves_to_try(game, route)
    else:
        useful = options
    return options & useful or options & -options


@kernel
def _keep_route(mind: Parameters, trail: _Trail, depth: int) -> None:
    plan = mind._plan
    plan.steps_to_win = 0
    for at in range(depth, -1, -1):
        # The engine takes forced steps without asking.
        if count_bits(trail.boards[at].options) > 1:
            step = plan.winning_steps[plan.steps_to_win]
            step.decision, step.option = trail.boards[at].decision, trail.taken[at]
            plan.steps_to_win += 1


@kernel
def _firmness(game: Game, me: int, route: int) -> int:
    """How well a win would stand up to the rivals still to act: to their steals, and in the tie-break."""
    seat, jumpers, nearest = game.seats[me], 0, BELOW_ANY_SCORE
    for who in range(game.players):
        if who != me:
            rival = game.seats[who]
            ahead = seat.rock - rival.rock + game.rules.rocks * (seat.rock < rival.rock)
            jumpers += rival.actions > 0 and ahead <= rival.total[WIND] + 1
            for other in range(3):
                nearest = max(nearest, score(rival, other) - game.rules.goal[other])
    spare = score(seat, route) - game.rules.goal[route] - min(jumpers, seat.tiles[route])
    return 6 * min(spare, 0) + score_sum(seat) - 2 * nearest


@subroutine
def _search(mind: Parameters, game: Game, route: int) -> None:
    """A named strategy takes the first win it finds. `adaptive` looks on for a firmer one."""
    trail, depth, me, goal = _new_trail(), 0, game.seat, game.rules.goal[route]
    steps_left, firmest = _MOST_STEPS, BELOW_ANY_SCORE
    trail.untried[0] = _options_to_try(mind, game, route)
    if not trail.untried[0]:
        return
    if winners(game) >> me & 1:
        if mind._route != ANY_ROUTE or score(game.seats[me], route) < goal:
            return
        steps_left, firmest = _STEPS_FOR_FIRMER, _firmness(game, me, route)
    copy_bytes(trail.boards[0], game, BOARD_BYTES)
    while steps_left:
        steps_left -= 1
        while not trail.untried[depth]:
            if not depth:
                return
            depth -= 1
        trail.taken[depth] = lowest_bit(trail.untried[depth])
        trail.untried[depth] &= trail.untried[depth] - 1
        board = trail.boards[depth + 1]
        copy_bytes(board, trail.boards[depth], BOARD_BYTES)
        apply_to_turn(board, trail.taken[depth])
        if score(board.seats[me], route) >= goal and winners(board) >> me & 1:
            firmness = _firmness(board, me, route)
            if firmness > firmest:
                _keep_route(mind, trail, depth)
                firmest, steps_left = (firmness, min(steps_left, _STEPS_FOR_FIRMER * (mind._route == ANY_ROUTE)))
        if board.seat == me and board.decision != ROUND_OVER and depth + 2 < WIN_STEPS:
            depth += 1
            trail.untried[depth] = _options_to_try(mind, board, route)


@kernel
def winning_option(mind: Parameters, game: Game) -> int:
    """An option on the way to a win this turn, or NO_WIN."""
    plan, routes = mind._plan, 0
    if plan.steps_to_win:
        step = plan.winning_steps[plan.steps_to_win - 1]
        # A strategy built on this one may have made a choice of its own, and left the route.
        if step.decision != game.decision or not game.options >> step.option & 1:
            plan.steps_to_win, routes = 0, 0b111
    elif game.decision == ACTING:
        routes = _routes_in_sight(mind, game)
    while routes and not plan.steps_to_win:
        _search(mind, game, lowest_bit(routes))
        routes &= routes - 1
    if not plan.steps_to_win:
        return NO_WIN
    plan.steps_to_win -= 1
    return plan.winning_steps[plan.steps_to_win].option
