"""Calculating a round's last turn. The victory check follows it at once, so a win or a block is certain."""

from typing import Annotated

from lfsim.simcore.engine import circle, forest
from lfsim.simcore.engine.abilities import has_abilities
from lfsim.simcore.engine.actions import plantable_with, tiles_within
from lfsim.simcore.engine.drawing import next_seat
from lfsim.simcore.engine.scoring import score, winners
from lfsim.simcore.engine.state import BOARD_BYTES, Game, Seat
from lfsim.simcore.engine.step import copy_board, step_in_turn
from lfsim.simcore.native.compiling import kernel, shared, subroutine
from lfsim.simcore.native.primitives import copy_bytes, count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import U8, Record, record
from lfsim.simcore.terms import (
    ACTING,
    ATTRACTING,
    BONUS,
    DRAWING,
    ENOUGH,
    EXTINGUISH,
    EXTINGUISHING,
    FIRE,
    FLOWER,
    FLOWERS,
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

# How the round ends for the mover. A shared win counts as surviving, so that the player may weigh it against going on.
LOSES, SURVIVES, WINS = range(3)
# Past these the search keeps what it has found. Abilities make turns longer and harder to rule out, so it ends sooner.
_MOST_STEPS, _MOST_STEPS_WITH_ABILITIES, _MOST_DEPTH = 200_000, 3000, 40
# What a planting may add to any total through abilities, as far as the search cares.
_ABILITY_GAIN = 2


@record
class _Node(Record):
    board: Annotated[list[U8], BOARD_BYTES]
    untried: int  # bits


@record
class _Search(Record):
    steps_left: int
    game: Game
    path: Annotated[list[_Node], _MOST_DEPTH]


_new_search = scratch(_Search)


@kernel
def ending_for(game: Game, who: int) -> int:
    won = winners(game)
    if won == 1 << who:
        return WINS
    return LOSES if won and not won >> who & 1 else SURVIVES


@kernel
def _most_yield(game: Game, trees: int, element: int, plantings: int) -> int:
    if not (trees and plantings > 0):
        return 0
    best = 0
    while trees:
        best = max(best, game.rules.tree_yield[lowest_bit(trees)][element])
        trees &= trees - 1
    best += _ABILITY_GAIN * game.rules.must_recount
    return plantings * best + forest.yield_within(game, game.seats[game.seat].cells, element, plantings)


@kernel
def _most_extra(game: Game, action: int) -> int:
    extra = max(game.rules.most_extra[action], game.bonus_extra if game.decision == BONUS else 0)
    for at in range(game.due.count):
        extra = max(extra, game.due.extra[at])
    return extra


@kernel
def _trees_in_sight(game: Game, seat: Seat, plantings: int) -> int:
    plant = seat.total[PLANT] + _most_extra(game, PLANT)
    trees = plantable_with(game, seat, plant)
    if game.decision == PLANTING:
        trees |= game.options
    elif game.decision == PLACING:
        trees |= 1 << game.tree
    for earlier in range(1, plantings):
        trees |= plantable_with(game, seat, plant + _most_yield(game, trees, PLANT, earlier))
    return trees


@kernel
def _moves_in_sight(game: Game, seat: Seat, steps: int) -> tuple[int, int]:
    """The spirits that it could still rob and, as bits, the bonuses that it could land on."""
    is_robbing = game.decision == STEALING
    jumps = game.jumps - game.robbed if is_robbing else 0
    bonuses = is_robbing << game.rules.rock_bonus[seat.rock]
    rock = seat.rock
    for _ in range(steps):
        rock, jumped = circle.next_free_rock(game, game.seat, rock)
        jumps += count_bits(jumped)
        bonuses |= 1 << game.rules.rock_bonus[rock]
    return jumps, bonuses


@subroutine
def _best_in_sight(game: Game) -> int:
    """No worse than the best ending that the rest of the turn could reach."""
    rules, decision, seat = game.rules, game.decision, game.seats[game.seat]
    chains = (rules.cells_giving[PLANT] | rules.cells_giving[MOVE]) & ~seat.cells != 0
    to_begin = seat.actions + game.due.count + chains
    # Each action ends in at most one planting, and then in at most one extinguishing.
    actions = to_begin + (decision not in (ACTING, ATTRACTING, EXTINGUISHING))
    trees = _trees_in_sight(game, seat, actions)
    repeats = seat.repeats or trees & rules.repeat_trees or game.due.count or chains or rules.must_recount

    moves = to_begin if repeats else min(to_begin, ~game.used >> MOVE & 1)
    wind = seat.total[WIND] + _most_extra(game, MOVE) + _most_yield(game, trees, WIND, actions - 1)
    steps = (moves + (decision == BONUS)) * circle.longest_move(game, wind)
    steals, bonuses = _moves_in_sight(game, seat, steps + (count_bits(game.options) if decision == MOVING else 0))

    plantings = actions
    if not repeats:
        ordinary = min(to_begin, ~game.used >> PLANT & 1)
        plantings = min(actions, ordinary + (bonuses >> PLANT & 1) + (decision in (PLANTING, PLACING, BONUS)))
    plantings = plantings if trees else 0
    cells = seat.cells
    for _ in range(plantings):
        cells |= forest.open_cells(cells)
    water = seat.total[WATER] + _most_yield(game, trees, WATER, plantings)
    dousings = actions
    if repeats or decision == BONUS or rules.cells_giving[EXTINGUISH] & cells & ~seat.cells:
        water += _most_extra(game, EXTINGUISH)
    else:
        dousings = min(actions, min(to_begin, ~game.used >> EXTINGUISH & 1) + (bonuses >> EXTINGUISH & 1))
    water = dousings * max(water, 0) + (game.budget if decision == EXTINGUISHING else 0)
    flowers = _most_yield(game, trees, FLOWER, plantings) + _ABILITY_GAIN * rules.flowers_vary
    if (
        seat.goal[TREES] - score(seat, TREES) <= steals + min(plantings, count_bits(trees & ~seat.kinds))
        or seat.goal[FIRE] - score(seat, FIRE) <= steals + tiles_within(game, water)
        or seat.goal[FLOWERS] - score(seat, FLOWERS) <= steals + flowers
    ):
        return WINS
    return LOSES if winners(game) and not steals else SURVIVES


@kernel
def _options_to_try(game: Game) -> int:
    """Cards score nothing this round, and the turn's last tree needs only one plain cell."""
    seat = game.seats[game.seat]
    if game.decision == ATTRACTING:
        return 1 << ENOUGH
    if game.decision != PLACING or seat.actions or game.due.count:
        return game.options
    plain = game.options & ~game.rules.bonus_cells & ~forest.completing_cells(game, seat.cells)
    return game.options & ~plain | plain & -plain


@subroutine
def _best_ending(search: _Search, start: Game, option: int, least: int, most: int) -> int:
    """After `option`, by a depth-first search. It looks only for endings from `least` to `most`."""
    game = search.game
    copy_board(game, start)
    step_in_turn(game, option)
    best = least - 1
    depth = 0
    while search.steps_left:
        search.steps_left -= 1
        if game.decision == ROUND_OVER:
            best = max(best, ending_for(game, start.seat))
        elif depth < _MOST_DEPTH and _best_in_sight(game) > best:
            copy_bytes(search.path[depth].board, game, BOARD_BYTES)
            search.path[depth].untried = _options_to_try(game)
            depth += 1
        while depth and not search.path[depth - 1].untried:
            depth -= 1
        if not depth or best >= most:
            break
        node = search.path[depth - 1]
        copy_bytes(game, node.board, BOARD_BYTES)
        step_in_turn(game, lowest_bit(node.untried))
        node.untried &= node.untried - 1
    return best


@shared("the network")
def _soundest(game: Game, favourite: int) -> int:
    most = _best_in_sight(game)
    if most == LOSES or (most == SURVIVES and not winners(game)):
        return 1 << favourite
    search = _new_search()
    search.steps_left = _MOST_STEPS_WITH_ABILITIES if has_abilities(game) else _MOST_STEPS
    best = _best_ending(search, game, favourite, SURVIVES, most)
    sound = 1 << favourite
    others = 0 if best >= most else game.options & ~sound
    while others:
        option = lowest_bit(others)
        others &= others - 1
        least = best + (sound >> favourite & 1)
        ending = _best_ending(search, game, option, least, most)
        if ending >= least:
            sound = 1 << option | (sound if ending == best else 0)
            best = ending
    return sound


@kernel
def sound_options(game: Game, favourite: int) -> int:
    """As bits: `favourite`, unless other options reach a better ending. Then it is those that reach the best."""
    if game.decision in (DRAWING, ATTRACTING) or next_seat(game, game.seat) != game.sacred_tree:
        return 1 << favourite
    return _soundest(game, favourite)
