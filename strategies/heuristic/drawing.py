"""Whether to draw: each card that could come, weighed by what it would let the player do."""

from lfsim.simcore.engine.actions import longest_move, next_rock
from lfsim.simcore.engine.drawing import last_card, next_cards
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import NOBODY, Game, Totals
from lfsim.simcore.engine.upkeep import fire_tiles, heat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits
from lfsim.simcore.native.vectors import add, clamped_sum, running_max, subtract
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
    SUN,
    TREES,
    VARANS,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.acting import CHOICE_BITS, best_steal
from lfsim.strategies.heuristic.outlooks import lateness
from lfsim.strategies.heuristic.parameters import ANY_ROUTE, POINT, TOP_TOTAL, WIN, ByTotal, Parameters
from lfsim.strategies.heuristic.points_in_reach import finish_values, table_finishes

# The most that the tables of worth hold.
_MOST = 24_000
# Rivals may get there first, so a win that needs actions is not yet sure. `adaptive` judges it in points_in_reach.py.
_LIKELY_WIN = WIN // 4
_FAR_OFF = 1000
# With more flowers missing than this, one more makes no difference.
_FLOWERS_IN_SIGHT = 5


@kernel
def _offer(mind: Parameters, price: int, value: int) -> None:
    """Any total from `price` up can have `value`."""
    offers, price = mind._plan.offers, min(price, TOP_TOTAL + 1)
    offers[price] = min(max(offers[price], value), _MOST)


@kernel
def _close_offers(mind: Parameters, worth: ByTotal, floor: int, slope: int) -> None:
    running_max(worth, mind._plan.offers, floor, slope)
    for price in range(TOP_TOTAL + 1):
        mind._plan.offers[price] = -_MOST


@kernel
def _table_sun(mind: Parameters, game: Game) -> None:
    for slot in range(3 * count_bits(game.rules.level_slots[0])):
        _offer(mind, game.market_price[slot], mind._plan.card_value[slot])


@kernel
def _table_water(mind: Parameters, game: Game) -> None:
    each, water = mind._plan.fire_tile, 0
    missing = game.rules.goal[FIRE] - score(game.seats[game.seat], FIRE)
    if mind._route == ANY_ROUTE:
        each, missing = int(each * (1.0 - mind.late_fire * lateness(game, 0))), _FAR_OFF
    for tile in range(fire_tiles(game)):
        water += LOWEST_FIRE + (tile >= game.circle[0]) + (tile >= game.circle[0] + game.circle[1])
        _offer(mind, water, (tile + 1) * each + _LIKELY_WIN * (tile + 1 >= missing))


@kernel
def _table_plant(mind: Parameters, game: Game) -> None:
    seat = game.seats[game.seat]
    if count_bits(seat.cells) == 15:
        return
    for tree in range(game.rules.tree_kinds):
        _offer(mind, game.tree_price[tree], mind._plan.tree_rank[tree] >> CHOICE_BITS)
    if game.rules.goal[TREES] - score(seat, TREES) == 1 and mind._route != ANY_ROUTE:
        for tree in range(game.rules.tree_kinds):
            _offer(mind, game.tree_price[tree], _LIKELY_WIN * (~seat.kinds >> tree & 1))


@kernel
def _table_wind(mind: Parameters, game: Game) -> None:
    plan, seat = mind._plan, game.seats[game.seat]
    rock, steps, stolen, usual = seat.rock, 0, 0, plan.outlooks[game.seat].usual
    plan.usual_bonus[FRAGMENT] = plan.fragment
    for bonus in range(MOVE):
        plan.usual_bonus[bonus] = plan.worth[bonus][min(int(usual[bonus]), TOP_TOTAL)]
    while steps < longest_move(game, seat.forest[WIND] + seat.owned_total[WIND]):
        rock = next_rock(game, rock)
        if game.spirit_on[rock] != NOBODY:
            victim = game.spirit_on[rock]
            if mind._route == ANY_ROUTE:
                stolen += best_steal(mind, game, victim) >> CHOICE_BITS
            else:
                stolen += plan.tile[mind._route] * (game.seats[victim].tiles[mind._route] > 0)
            continue
        steps += 1
        _offer(mind, steps, stolen + plan.usual_bonus[game.rules.rock_bonus[rock]])


@subroutine
def _tabulate(mind: Parameters, game: Game) -> None:
    """What each action would be worth at each total."""
    plan = mind._plan
    plan.tabled = game.round
    # No action is worth less than the fragment that could be taken in its place.
    floor = min(plan.fragment, _MOST)
    _table_sun(mind, game)
    _close_offers(mind, plan.worth[ATTRACT], floor, int(POINT * mind.spare_sun))
    _table_water(mind, game)
    _close_offers(mind, plan.worth[EXTINGUISH], floor, 0)
    _table_plant(mind, game)
    _close_offers(mind, plan.worth[PLANT], floor, 0)
    _table_wind(mind, game)
    _close_offers(mind, plan.worth[MOVE], floor, 0)
    _offer(mind, min(heat(game), TOP_TOTAL), plan.varan * min(fire_tiles(game), game.varan_stock))
    _close_offers(mind, plan.unburnt, 0, 0)
    if mind._route == ANY_ROUTE:
        table_finishes(mind, game)
    plan.shift[FLOWER] = game.seats[game.seat].tiles[FLOWERS] - game.rules.goal[FLOWERS] + _FLOWERS_IN_SIGHT


def prepare_drawing(mind: Parameters) -> None:
    """What stays the same all game."""
    # One flower past the goal is safe from a steal.
    worth = [int(WIN * 1.125), WIN]
    while len(worth) <= _FLOWERS_IN_SIGHT:
        worth.append(int(worth[-1] * mind.flower_chase))
    mind._plan.flower_worth[: len(worth) + 1] = [0, *reversed(worth)]
    mind._plan.offers[:] = [-_MOST] * len(mind._plan.offers)
    mind._plan.tops[:5] = [TOP_TOTAL] * 4 + [_FLOWERS_IN_SIGHT + 1]


@kernel
def _line_values(mind: Parameters, game: Game, line: Totals, card: Totals, finishing: bool) -> tuple[int, int]:
    """The worth of a line with one more card: with one action, and what a second would add."""
    plan = mind._plan
    clamped_sum(plan.imagined, line, card, plan.tops)
    sun, water = plan.worth[ATTRACT][plan.imagined[SUN]], plan.worth[EXTINGUISH][plan.imagined[WATER]]
    plant, wind = plan.worth[PLANT][plan.imagined[PLANT]], plan.worth[MOVE][plan.imagined[WIND]]
    best = max(sun, water, plant, wind)
    second = max(min(max(sun, water), max(plant, wind)), min(sun, water), min(plant, wind))
    if finishing:
        flowers = line[FLOWER] + card[FLOWER] - plan.shift[FLOWER]
        with_one, with_two = finish_values(mind, game, plan.imagined, flowers)
        best, second = best + with_one, second + with_two - with_one
    return best + plan.unburnt[plan.imagined[WATER]] + plan.flower_worth[plan.imagined[FLOWER]], second


@kernel
def _line_so_far(mind: Parameters, game: Game) -> Totals:
    """The line's totals, with flowers counted from where they begin to matter."""
    plan, seat = mind._plan, game.seats[game.seat]
    plan.line = seat.total
    add(plan.line, plan.shift)
    return plan.line


@kernel
def _fragment_cost(mind: Parameters) -> int:
    return int(mind.spend * mind._plan.fragment)


@kernel
def _escape_bust(mind: Parameters, game: Game) -> int:
    line, can_ignore = _line_so_far(mind, game), game.options >> IGNORE & 1
    busted, _ = _line_values(mind, game, line, mind._plan.no_card, mind._plan.finishing != 0)
    if not can_ignore:
        subtract(line, game.rules.card_yield[last_card(game)])
    first, second = _line_values(mind, game, line, mind._plan.no_card, mind._plan.finishing != 0)
    if first + second - _fragment_cost(mind) < busted:
        return STOP
    return IGNORE if can_ignore else DISCARD


@kernel
def _draw_or_stop(mind: Parameters, game: Game, finishing: bool) -> int:
    plan, rules, seat, line = mind._plan, game.rules, game.seats[game.seat], _line_so_far(mind, game)
    first, second = _line_values(mind, game, line, plan.no_card, finishing)
    now, at_risk = first + second, seat.total[LONELINESS] == rules.bust_limit - 1
    undone = now - _fragment_cost(mind) if seat.fragments else -4 * WIN
    pile, start, end = next_cards(seat, game.piles[game.seat])
    safe = risky = busts = 0
    for position in range(start, end):
        card = rules.card_yield[pile[position]]
        first, second = _line_values(mind, game, line, card, finishing)
        bust = card[SOLITARY] & at_risk
        busts += bust
        risky += max(first, undone + plan.varan * card[VARANS]) * bust
        safe += first + second & bust - 1
    safe, risky = safe - now * (end - start - busts), risky - now * busts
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
def choose_draw(mind: Parameters, game: Game) -> int:
    plan, seat = mind._plan, game.seats[game.seat]
    busted = seat.total[LONELINESS] >= game.rules.bust_limit
    if last_card(game) == game.rules.varan and game.options >> DISCARD & 1:
        # A varan is a solitary card and nothing else, and this is the one way to be rid of it.
        return DISCARD
    if busted and not (
        game.options >> IGNORE & 1 or plan.finishing or score(seat, FLOWERS) >= game.rules.goal[FLOWERS]
    ):
        # A second action is worth a fragment, unless this very line ends the game.
        return DISCARD
    if plan.tabled != game.round:
        _tabulate(mind, game)
    if busted:
        return _escape_bust(mind, game)
    if not game.options >> DRAW & 1:
        return STOP
    # Two copies, so that the usual one holds no call.
    return _draw_or_stop(mind, game, True) if plan.finishing else _draw_or_stop(mind, game, False)
