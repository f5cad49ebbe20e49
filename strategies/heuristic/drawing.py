"""Whether to draw: each card that could come, weighed by what it would let the player do."""

from lfsim.simcore.engine.actions import longest_move, next_rock
from lfsim.simcore.engine.drawing import bust_chance, last_card
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import NOBODY, Game, Totals
from lfsim.simcore.engine.upkeep import fire_tiles, heat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits
from lfsim.simcore.terms import (
    ATTRACT,
    DISCARD,
    DRAW,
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
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.acting import CHOICE, CHOICE_BITS, best_steal
from lfsim.strategies.heuristic.weights import POINT, TOP_TOTAL, WIN, ByTotal, Weights

_BEYOND = TOP_TOTAL + 1
# Rivals may get there first, so a win that needs actions is not yet sure.
_LIKELY_WIN = WIN // 4
# With more flowers missing than this, one more makes no difference.
_FLOWERS_IN_SIGHT = 5


@kernel
def _offer(worth: ByTotal, price: int, value: int) -> None:
    at = min(price, _BEYOND)
    worth[at] = max(worth[at], value)


@kernel
def _fill_upwards(worth: ByTotal) -> None:
    best = 0
    for total in range(_BEYOND):
        worth[total] = best = max(best, worth[total])


@kernel
def _table_sun(mind: Weights, game: Game) -> None:
    plan, worth = mind._plan, mind._plan.worth[ATTRACT]
    for slot in range(3 * count_bits(game.rules.level_slots[0])):
        price = game.market_price[slot]
        _offer(worth, price, plan.card_value[slot] << CHOICE_BITS | price & CHOICE)
    _fill_upwards(worth)
    weight = int(POINT * mind.second_card)
    for sun in range(TOP_TOTAL, -1, -1):
        leftover = worth[sun - (worth[sun] & CHOICE)] >> CHOICE_BITS
        worth[sun] = (worth[sun] >> CHOICE_BITS) + (leftover * weight >> 8)


@kernel
def _table_water(mind: Weights, game: Game) -> None:
    plan, worth = mind._plan, mind._plan.worth[EXTINGUISH]
    missing, water = game.rules.goal[FIRE] - score(game.seats[game.seat], FIRE), 0
    for tile in range(fire_tiles(game)):
        water += LOWEST_FIRE + (tile >= game.circle[0]) + (tile >= game.circle[0] + game.circle[1])
        _offer(worth, water, (tile + 1) * plan.fire_tile + _LIKELY_WIN * (tile + 1 >= missing))
    _fill_upwards(worth)


@kernel
def _table_plant(mind: Weights, game: Game) -> None:
    plan, seat, worth = mind._plan, game.seats[game.seat], mind._plan.worth[PLANT]
    new_kind = plan.point[TREES] + _LIKELY_WIN * (game.rules.goal[TREES] - score(seat, TREES) == 1)
    if count_bits(seat.cells) < 15:
        for tree in range(game.rules.tree_kinds):
            value = (plan.tree_rank[tree] >> CHOICE_BITS) + new_kind * (~seat.kinds >> tree & 1)
            _offer(worth, game.tree_price[tree], value)
    _fill_upwards(worth)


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
        worth[steps] = stolen + value
    _fill_upwards(worth)


@subroutine
def _tabulate(mind: Weights, game: Game) -> None:
    """What each action would be worth at each total."""
    plan = mind._plan
    plan.tabled = game.round
    for action in range(4):
        for total in range(_BEYOND + 1):
            plan.worth[action][total] = 0
    _table_sun(mind, game)
    _table_water(mind, game)
    _table_plant(mind, game)
    _table_wind(mind, game)
    plan.heat, plan.burn = heat(game), plan.varan * min(fire_tiles(game), game.varan_stock)
    # One flower past the goal is safe from a steal.
    plan.flower_worth[0], value = WIN + WIN // 8, float(WIN)
    for missing in range(_FLOWERS_IN_SIGHT):
        plan.flower_worth[missing + 1] = int(value)
        value *= mind.flower_chase


@kernel
def _line_value(mind: Weights, game: Game, card: Totals, sign: int, actions: int) -> int:
    """The worth of the line with a card added (sign 1), removed (-1) or left out of account (0)."""
    plan, seat = mind._plan, game.seats[game.seat]
    best, second = plan.fragment, 0
    for element in (SUN, WATER, PLANT, WIND):
        value = plan.worth[element][max(0, min(seat.total[element] + sign * card[element], TOP_TOTAL))]
        best, second = max(best, value), max(second, min(best, value))
    missing = game.rules.goal[FLOWERS] - score(seat, FLOWERS) - sign * card[FLOWER]
    value = plan.flower_worth[max(0, min(missing + 1, _FLOWERS_IN_SIGHT + 1))]
    value += plan.burn * (seat.total[WATER] + sign * card[WATER] >= plan.heat)
    return value + best + second * (actions - 1)


@kernel
def _fragment_cost(mind: Weights) -> int:
    return int(mind.spend * mind._plan.fragment)


@kernel
def _escape_bust(mind: Weights, game: Game) -> int:
    card = game.rules.card_yield[last_card(game)]
    can_ignore = game.options >> IGNORE & 1
    escaped = _line_value(mind, game, card, can_ignore - 1, 2) - _fragment_cost(mind)
    if escaped < _line_value(mind, game, card, 0, 1):
        return STOP
    return IGNORE if can_ignore else DISCARD


@kernel
def _gain_from_drawing(mind: Weights, game: Game) -> float:
    """The gain from one more card, summed over the cards that it could be."""
    plan, rules, seat, piles = mind._plan, game.rules, game.seats[game.seat], game.piles[game.seat]
    pile, size = piles.deck, seat.deck_size
    if not size:
        pile, size = piles.discard, seat.discard_size
    now = _line_value(mind, game, seat.total, 0, 2)
    at_risk = seat.total[LONELINESS] == rules.bust_limit - 1
    undone = -_fragment_cost(mind) if seat.fragments else -WIN * 4
    safe = risky = 0
    for position in range(size - 1 if seat.known else 0, size):
        card = rules.card_yield[pile[position]]
        busts = card[SOLITARY] * at_risk
        gain = _line_value(mind, game, card, 1, 2 - busts) - now
        risky += busts * max(gain, undone + plan.varan * (pile[position] == rules.varan))
        safe += (1 - busts) * gain
    return safe * mind.greed + risky


@kernel
def is_plain_draw(game: Game) -> bool:
    """Most draws risk nothing and need no thought."""
    seat, rules = game.seats[game.seat], game.rules
    safe = (seat.total[LONELINESS] < rules.bust_limit - 1) & (game.options >> DRAW & 1)
    varan_to_banish = (last_card(game) == rules.varan) & (game.options >> DISCARD & 1)
    return safe & ~varan_to_banish & (score(seat, FLOWERS) < rules.goal[FLOWERS]) != 0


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
    chance = bust_chance(game)
    if chance > mind.risk and not seat.fragments:
        return STOP
    return DRAW if _gain_from_drawing(mind, game) >= 0 else STOP
