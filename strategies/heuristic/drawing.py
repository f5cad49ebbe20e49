"""Whether to draw: each card that could come, weighed by what it would let the player do."""

from lfsim.simcore.engine.actions import longest_move, next_rock
from lfsim.simcore.engine.drawing import last_card, next_cards
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import NOBODY, Game, Totals
from lfsim.simcore.engine.upkeep import fire_tiles, heat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import add, clamped_sum, count_bits, raise_from, subtract
from lfsim.simcore.terms import (
    ATTRACT,
    DISCARD,
    DRAW,
    DRAW_ON,
    EXTINGUISH,
    FIRE,
    FLOWER,
    FLOWERS,
    FRAGMENT,
    IGNORE,
    LONELINESS,
    LOWEST_FIRE,
    MOVE,
    PLANT,
    SOLITARY,
    STOP,
    TREES,
    VARANS,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.acting import CHOICE_BITS, best_steal
from lfsim.strategies.heuristic.planning import lateness
from lfsim.strategies.heuristic.reach import finish_values, table_finishes
from lfsim.strategies.heuristic.weights import ANY_ROUTE, POINT, TOP_TOTAL, WIN, ByTotal, Weights

# The most that the tables of worth hold.
_MOST = 30_000
# Rivals may get there first, so a win that needs actions is not yet sure. `adaptive` judges it in reach.py.
_LIKELY_WIN = WIN // 4
_FAR_OFF = 1000
# With more flowers missing than this, one more makes no difference.
_FLOWERS_IN_SIGHT = 5


@kernel
def _offer(worth: ByTotal, price: int, value: int) -> None:
    """Any total from `price` up can have `value`."""
    raise_from(worth, price, max(-_MOST, min(value, _MOST)), 0)


@kernel
def _table_sun(mind: Weights, game: Game) -> None:
    plan, spare = mind._plan, int(POINT * mind.spare_sun)
    for slot in range(3 * count_bits(game.rules.level_slots[0])):
        value = max(-_MOST, min(plan.card_value[slot], _MOST))
        raise_from(plan.worth[ATTRACT], game.market_price[slot], value, spare)


@kernel
def _table_water(mind: Weights, game: Game) -> None:
    plan, worth = mind._plan, mind._plan.worth[EXTINGUISH]
    missing, water = game.rules.goal[FIRE] - score(game.seats[game.seat], FIRE), 0
    each = plan.fire_tile
    if mind._route == ANY_ROUTE:
        each, missing = int(each * (1.0 - mind.late_fire * lateness(game, 0))), _FAR_OFF
    for tile in range(fire_tiles(game)):
        water += LOWEST_FIRE + (tile >= game.circle[0]) + (tile >= game.circle[0] + game.circle[1])
        _offer(worth, water, (tile + 1) * each + _LIKELY_WIN * (tile + 1 >= missing))


@kernel
def _table_plant(mind: Weights, game: Game) -> None:
    plan, seat, worth = mind._plan, game.seats[game.seat], mind._plan.worth[PLANT]
    wins = (game.rules.goal[TREES] - score(seat, TREES) == 1) & (mind._route != ANY_ROUTE)
    new_kind = plan.point[TREES] + _LIKELY_WIN * wins
    if count_bits(seat.cells) < 15:
        for tree in range(game.rules.tree_kinds):
            value = (plan.tree_rank[tree] >> CHOICE_BITS) + new_kind * (~seat.kinds >> tree & 1)
            _offer(worth, game.tree_price[tree], value)


@kernel
def _table_wind(mind: Weights, game: Game) -> None:
    plan, seat, worth = mind._plan, game.seats[game.seat], mind._plan.worth[MOVE]
    rock, steps, stolen = seat.rock, 0, 0
    while steps < longest_move(game, seat.forest[WIND] + seat.owned_total[WIND]):
        rock = next_rock(rock)
        if game.spirit_on[rock] != NOBODY:
            stolen += best_steal(mind, game, game.spirit_on[rock]) >> CHOICE_BITS
            continue
        steps += 1
        bonus, value = game.rules.rock_bonus[rock], plan.fragment
        if bonus != FRAGMENT:
            value = plan.worth[bonus][min(int(plan.outlooks[game.seat].usual[bonus]), TOP_TOTAL)]
        _offer(worth, steps, stolen + value)


@subroutine
def _tabulate(mind: Weights, game: Game) -> None:
    """What each action would be worth at each total."""
    plan = mind._plan
    plan.tabled = game.round
    for action in range(4):
        for total in range(TOP_TOTAL + 1):
            plan.worth[action][total] = 0
    _table_sun(mind, game)
    _table_water(mind, game)
    _table_plant(mind, game)
    _table_wind(mind, game)
    if mind._route == ANY_ROUTE:
        table_finishes(mind, game)
    plan.heat, plan.burn = min(heat(game), TOP_TOTAL), plan.varan * min(fire_tiles(game), game.varan_stock)
    plan.shift[FLOWER] = game.seats[game.seat].tiles[FLOWERS] - game.rules.goal[FLOWERS] + _FLOWERS_IN_SIGHT


def prepare_drawing(mind: Weights) -> None:
    """What stays the same all game."""
    # One flower past the goal is safe from a steal.
    worth = [int(WIN * 1.125), WIN]
    while len(worth) <= _FLOWERS_IN_SIGHT:
        worth.append(int(worth[-1] * mind.flower_chase))
    mind._plan.flower_worth[: len(worth) + 1] = [0, *reversed(worth)]
    mind._plan.tops[:5] = [TOP_TOTAL] * 4 + [_FLOWERS_IN_SIGHT + 1]


@kernel
def _line_values(mind: Weights, game: Game, line: Totals, card: Totals) -> tuple[int, int]:
    """The worth of a line with one more card: with one action, and what a second would add."""
    plan = mind._plan
    clamped_sum(plan.imagined, line, card, plan.tops)
    best, second = plan.fragment, 0
    for element in range(4):
        value = plan.worth[element][plan.imagined[element]]
        best, second = max(best, value), max(second, min(best, value))
    if plan.finishing:
        flowers = line[FLOWER] + card[FLOWER] - plan.shift[FLOWER]
        with_one, with_two = finish_values(mind, game, plan.imagined, flowers)
        best, second = best + with_one, second + with_two - with_one
    safe_from_fire = plan.burn * (plan.imagined[WATER] >= plan.heat)
    return best + safe_from_fire + plan.flower_worth[plan.imagined[FLOWER]], second


@kernel
def _line_so_far(mind: Weights, game: Game) -> Totals:
    """The line's totals, with flowers counted from where they begin to matter."""
    plan, seat = mind._plan, game.seats[game.seat]
    plan.line = seat.total
    add(plan.line, plan.shift)
    return plan.line


@kernel
def _fragment_cost(mind: Weights) -> int:
    return int(mind.spend * mind._plan.fragment)


@kernel
def _escape_bust(mind: Weights, game: Game) -> int:
    line, can_ignore = _line_so_far(mind, game), game.options >> IGNORE & 1
    busted, _ = _line_values(mind, game, line, mind._plan.no_card)
    if not can_ignore:
        subtract(line, game.rules.card_yield[last_card(game)])
    first, second = _line_values(mind, game, line, mind._plan.no_card)
    if first + second - _fragment_cost(mind) < busted:
        return STOP
    return IGNORE if can_ignore else DISCARD


@kernel
def _draw_or_stop(mind: Weights, game: Game) -> int:
    plan, rules, seat, line = mind._plan, game.rules, game.seats[game.seat], _line_so_far(mind, game)
    first, second = _line_values(mind, game, line, plan.no_card)
    now, at_risk = first + second, seat.total[LONELINESS] == rules.bust_limit - 1
    undone = -_fragment_cost(mind) if seat.fragments else -4 * WIN
    pile, start, end = next_cards(seat, game.piles[game.seat])
    safe = risky = busts = 0
    for position in range(start, end):
        card = rules.card_yield[pile[position]]
        first, second = _line_values(mind, game, line, card)
        bust = card[SOLITARY] & at_risk
        busts += bust
        risky += max(first - now, undone + plan.varan * card[VARANS]) & -bust
        safe += first + second - now & bust - 1
    too_risky = (busts > mind.risk * (end - start)) & (seat.fragments == 0)
    return STOP if too_risky | (safe * mind.greed + risky < 0) else DRAW


@kernel
def is_plain_draw(game: Game) -> bool:
    """Most draws risk nothing and need no thought."""
    seat, rules = game.seats[game.seat], game.rules
    safe = (seat.total[LONELINESS] < rules.bust_limit - 1) & (game.options >> DRAW & 1)
    varan_to_banish = (last_card(game) == rules.varan) & (game.options >> DISCARD & 1)
    return safe & ~varan_to_banish & (score(seat, FLOWERS) < rules.goal[FLOWERS]) != 0


@kernel
def plain_draw(game: Game) -> int:
    """Card by card if the flowers goal could be reached, since a further card might lose it again."""
    seat = game.seats[game.seat]
    flowers = seat.owned_total[FLOWER] + seat.forest[FLOWER] + seat.tiles[FLOWERS]
    return DRAW if flowers + 1 >= game.rules.goal[FLOWERS] else DRAW_ON


@subroutine
def choose_draw(mind: Weights, game: Game) -> int:
    plan, seat = mind._plan, game.seats[game.seat]
    busted = seat.total[LONELINESS] >= game.rules.bust_limit
    if last_card(game) == game.rules.varan and game.options >> DISCARD & 1:
        # A varan is a solitary card and nothing else, and this is the one way to be rid of it.
        return DISCARD
    if plan.tabled != game.round:
        _tabulate(mind, game)
    if busted:
        return _escape_bust(mind, game)
    if not game.options >> DRAW & 1:
        return STOP
    return _draw_or_stop(mind, game)
