"""Finding a win within the turn, by trying its actions on a copy of the board."""

from typing import Annotated

from lfsim.simcore.engine import circle, forest
from lfsim.simcore.engine.actions import can_repeat, plantable, plantable_with, tiles_within
from lfsim.simcore.engine.scoring import BELOW_ANY_SCORE, score, score_sum, winners
from lfsim.simcore.engine.state import Game, Seat
from lfsim.simcore.engine.step import apply_to_turn, copy_board
from lfsim.simcore.engine.upkeep import fire_tiles
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, lowest_bit, scratch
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
    MOVE,
    MOVING,
    NO_BONUS,
    PLACING,
    PLANT,
    PLANTING,
    ROUND_OVER,
    STEALING,
    TREES,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.notes import TOP_TOTAL, WIN_STEPS
from lfsim.strategies.heuristic.parameters import ANY_ROUTE, Parameters
from lfsim.strategies.heuristic.points_in_reach import best_yield, holders

NO_WIN = -1
_ALL_ROUTES = 1 << TREES | 1 << FIRE | 1 << FLOWERS
# A bound on the time spent in odd variants; the standard game stays well below it.
_MOST_STEPS = 2000
_STEPS_FOR_FIRMER = 150
# In firmness, what each point by which steals could leave it short of the goal costs, and a point of the nearest rival.
_EXPOSED, _CHASED = 6, 2


@record
class _Trail(Record):
    boards: Annotated[list[Game], WIN_STEPS]
    untried: Annotated[list[int], WIN_STEPS]
    taken: Annotated[list[int], WIN_STEPS]


_new_trail = scratch(_Trail)


@kernel
def _chaining_cells(game: Game) -> int:
    """The cells whose bonus is itself an action that can score: none on the standard board."""
    return game.rules.cells_giving[PLANT] | game.rules.cells_giving[MOVE]


@kernel
def _actions_in_sight(game: Game, seat: Seat) -> int:
    """The actions left, and one more if a cell that it could plant on gives a tree or a move."""
    return seat.actions + (_chaining_cells(game) != 0 and _chaining_cells(game) & forest.open_cells(seat.cells) != 0)


@kernel
def _in_reach(game: Game, wind: int, route: int) -> tuple[int, int]:
    """The tiles of a route that a move could steal and, as bits, the bonuses it could land on."""
    rock = game.seats[game.seat].rock
    passed = 0
    bonuses = 0
    victims = holders(game, route)
    for _ in range(circle.longest_move(game, wind)):
        rock, jumped = circle.next_free_rock(game, game.seat, rock)
        passed += count_bits(jumped & victims)
        bonuses |= 1 << game.rules.rock_bonus[rock]
    return passed, bonuses


@kernel
def _most_yield(mind: Parameters, game: Game, trees: int, element: int, plants: int) -> int:
    """The most that planting some trees could add to a total, with the columns and rows that they fill."""
    from_lines = forest.yield_within(game, game.seats[game.seat].cells, element, plants)
    return plants * best_yield(mind, game, trees, element) + from_lines


@subroutine
def _most_gain(mind: Parameters, game: Game, route: int) -> int:
    """No less than what the actions left could add to a score. Chains of cells' bonuses count for one link."""
    seat = game.seats[game.seat]
    most_extra = game.rules.most_extra
    trees = plantable(game, seat)
    actions = _actions_in_sight(game, seat)
    repeats = seat.repeats != 0 or trees & game.rules.repeat_trees != 0 or actions > seat.actions
    plant, wind = seat.total[PLANT], seat.total[WIND]
    if actions > 1 and trees:
        # A tree planted first adds to the totals of what follows.
        plant += _most_yield(mind, game, trees, PLANT, 1) + most_extra[PLANT]
        wind += _most_yield(mind, game, trees, WIND, 1) + most_extra[MOVE]
    later_trees = plantable_with(game, seat, plant) if trees else 0
    moves = (repeats or not game.used >> MOVE & 1) + (actions > 1 and repeats)
    stolen, bonuses = _in_reach(game, wind * moves, route)
    stolen *= moves
    plants = min(1 + (repeats or bonuses >> PLANT & 1), actions) if trees else 0
    if route == TREES:
        return stolen + min(plants, count_bits(later_trees & ~seat.kinds))
    if route == FLOWERS:
        return stolen + _most_yield(mind, game, later_trees, FLOWER, plants)
    fire_cells = game.rules.cells_giving[EXTINGUISH] & ~seat.cells
    by_cell = fire_cells != 0 if plants > 1 else plants > 0 and fire_cells & forest.open_cells(seat.cells) != 0
    water = seat.total[WATER] + _most_yield(mind, game, later_trees, WATER, plants)
    water += most_extra[EXTINGUISH] if by_cell else 0
    dousings = min(1 + (repeats or by_cell or bonuses >> EXTINGUISH & 1), actions)
    return stolen + tiles_within(game, water * dousings)


@kernel
def _routes_in_sight(mind: Parameters, game: Game) -> int:
    """As bits, the routes that a glance cannot rule out."""
    seat = game.seats[game.seat]
    goal = seat.goal
    actions = _actions_in_sight(game, seat)
    plant = max(0, min(seat.total[PLANT] + 1, TOP_TOTAL))
    flowers = actions * mind._almanac.best_flowers[plant] + forest.yield_within(game, seat.cells, FLOWER, actions)
    moves = 2 if can_repeat(seat, MOVE) else 1
    steals = moves * circle.most_jumps(game, seat.total[WIND] + 1)
    return (
        (goal[TREES] - score(seat, TREES) <= actions + steals) << TREES
        | (goal[FIRE] - score(seat, FIRE) <= fire_tiles(game) + steals) << FIRE
        | (goal[FLOWERS] - score(seat, FLOWERS) <= flowers + steals) << FLOWERS
    )


@kernel
def _could_reach(mind: Parameters, game: Game, route: int) -> bool:
    seat = game.seats[game.seat]
    return seat.goal[route] - score(seat, route) <= _most_gain(mind, game, route)


@kernel
def _cells_to_try(game: Game, route: int) -> int:
    seat = game.seats[game.seat]
    fire_cells = game.rules.cells_giving[EXTINGUISH]
    useful = forest.completing_cells(game, seat.cells) | _chaining_cells(game)
    if route == FIRE:
        useful |= fire_cells | (forest.open_cells(fire_cells) if seat.actions else 0)
    elif route == FLOWERS and seat.actions:
        useful |= forest.cells_yielding(game, FLOWER)
    return useful


@kernel
def _moves_to_try(game: Game, route: int) -> int:
    """Unless another move may follow, only the shortest move to each bonus past each rival."""
    seat = game.seats[game.seat]
    useful = 0
    seen = 0
    if seat.actions and can_repeat(seat, MOVE):
        return game.options
    rock = seat.rock
    for steps in range(1, count_bits(game.options) + 1):
        rock, jumped = circle.next_free_rock(game, game.seat, rock)
        seen = 0 if jumped else seen
        bonus = game.rules.rock_bonus[rock]
        bonus = bonus if bonus == PLANT or (bonus == EXTINGUISH and route == FIRE) else NO_BONUS
        useful |= (~seen >> bonus & 1) << steps
        seen |= 1 << bonus
    return useful


@kernel
def _first_of(options: int) -> int:
    return options & -options


@kernel
def _options_to_try(mind: Parameters, game: Game, route: int) -> int:
    """The options that could lead to a goal; any one option where the choice cannot matter."""
    decision, options, yielding = game.decision, game.options, mind._almanac.yielding
    seat = game.seats[game.seat]
    if decision == ACTING:
        is_at_goal = score(seat, route) >= seat.goal[route]
        useful = 1 << PLANT | 1 << MOVE | (route == FIRE or is_at_goal) << EXTINGUISH
        if is_at_goal and game.rules.flowers_vary:
            useful = options
        return options & useful if _could_reach(mind, game, route) else 0
    if decision == PLANTING:
        useful = ~seat.kinds if route == TREES else yielding[WATER] if route == FIRE else yielding[FLOWER]
        # One new kind scores like another, unless it helps the action that follows.
        useful = _first_of(useful & options) if route == TREES else useful
        useful |= yielding[WIND] | yielding[PLANT] | game.rules.repeat_trees if seat.actions else 0
    elif decision == PLACING:
        useful = _cells_to_try(game, route)
    elif decision == STEALING:
        useful = 1 << route
    elif decision == ATTRACTING:
        useful = 1 << ENOUGH
    elif decision == EXTINGUISHING:
        # Lowest first puts out the most, unless a second action could use the low ones better.
        useful = ~(1 << ENOUGH) if seat.actions and route == FIRE else 0
    elif decision == MOVING:
        useful = _moves_to_try(game, route)
    else:
        useful = options
    return options & useful or _first_of(options)


@kernel
def _keep_route(mind: Parameters, trail: _Trail, depth: int) -> None:
    turn = mind._turn
    turn.steps_to_win = 0
    for at in range(depth, -1, -1):
        # The engine takes forced steps without asking.
        if count_bits(trail.boards[at].options) > 1:
            step = turn.winning_steps[turn.steps_to_win]
            step.decision, step.option = trail.boards[at].decision, trail.taken[at]
            turn.steps_to_win += 1


@kernel
def _firmness(game: Game, me: int, route: int) -> int:
    """How well a win would stand up to the rivals still to act: to their steals, and in the tie-break."""
    seat = game.seats[me]
    jumpers = 0
    nearest = BELOW_ANY_SCORE
    for who in range(game.players):
        if who != me:
            rival = game.seats[who]
            ahead = circle.rocks_between(game, rival.rock, seat.rock)
            jumpers += rival.actions > 0 and ahead <= rival.total[WIND] + 1
            for other in range(3):
                nearest = max(nearest, score(rival, other) - rival.goal[other])
    spare = score(seat, route) - seat.goal[route] - min(jumpers, seat.tiles[route])
    return _EXPOSED * min(spare, 0) + score_sum(seat) - _CHASED * nearest


@subroutine
def _search(mind: Parameters, game: Game, route: int) -> None:
    """A named strategy takes the first win it finds. `adaptive` looks on for a firmer one."""
    trail = _new_trail()
    depth = 0
    me = game.seat
    goal = game.seats[me].goal[route]
    steps_left, firmest = _MOST_STEPS, BELOW_ANY_SCORE
    trail.untried[0] = _options_to_try(mind, game, route)
    if not trail.untried[0]:
        return
    if winners(game) >> me & 1:
        if mind._route != ANY_ROUTE or score(game.seats[me], route) < goal:
            return
        steps_left, firmest = _STEPS_FOR_FIRMER, _firmness(game, me, route)
    copy_board(trail.boards[0], game)
    while steps_left:
        steps_left -= 1
        while not trail.untried[depth]:
            if not depth:
                return
            depth -= 1
        trail.taken[depth] = lowest_bit(trail.untried[depth])
        trail.untried[depth] &= trail.untried[depth] - 1
        board = trail.boards[depth + 1]
        copy_board(board, trail.boards[depth])
        apply_to_turn(board, trail.taken[depth])
        is_over = board.seat != me or board.decision == ROUND_OVER
        # Where flowers depend on a count, an action that it must still take could undo the win.
        is_settled = is_over or not game.rules.flowers_vary
        if is_settled and score(board.seats[me], route) >= goal and winners(board) >> me & 1:
            firmness = _firmness(board, me, route)
            if firmness > firmest:
                _keep_route(mind, trail, depth)
                if mind._route != ANY_ROUTE:
                    return
                firmest, steps_left = firmness, min(steps_left, _STEPS_FOR_FIRMER)
        if not is_over and depth + 2 < WIN_STEPS:
            depth += 1
            trail.untried[depth] = _options_to_try(mind, board, route)


@kernel
def winning_option(mind: Parameters, game: Game) -> int:
    """An option on the way to a win this turn, or NO_WIN."""
    turn = mind._turn
    routes = 0
    if turn.steps_to_win:
        step = turn.winning_steps[turn.steps_to_win - 1]
        # A strategy built on this one may have made a choice of its own, and left the route.
        if step.decision != game.decision or not game.options >> step.option & 1:
            turn.steps_to_win = 0
            routes = _ALL_ROUTES
    elif game.decision == ACTING:
        routes = _routes_in_sight(mind, game)
    while routes and not turn.steps_to_win:
        _search(mind, game, lowest_bit(routes))
        routes &= routes - 1
    turn.is_winning = turn.steps_to_win > 0
    if not turn.is_winning:
        return NO_WIN
    turn.steps_to_win -= 1
    return turn.winning_steps[turn.steps_to_win].option
