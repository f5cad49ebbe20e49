"""Once a round: what points, elements, cards and trees are worth, given how the race stands."""

from lfsim.simcore.engine.drawing import card_count
from lfsim.simcore.engine.state import Game, RuleData, Seat, Totals
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import lowest_bit
from lfsim.simcore.native.vectors import dot, four_dots, slots_above_zero
from lfsim.simcore.terms import (
    ELEMENT_NAMES,
    EVERY_ACTION,
    FIRE,
    FLOWER,
    FLOWERS,
    LONELINESS,
    LOWEST_FIRE,
    PLANT,
    SOLITARY,
    SUN,
    TREES,
    VARANS,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.notes import POINT, TOP_TOTAL, WIN, Outlook, ranked, value_in
from lfsim.strategies.heuristic.outlooks import (
    FAR,
    closeness_of,
    greater,
    lateness,
    lesser,
    measure,
    nearest_goal,
    read_rivals,
    seat_after,
    size_up,
    weigh_threats,
)
from lfsim.strategies.heuristic.parameters import ANY_ROUTE, Parameters

# Weights are per this many rounds of use.
_TYPICAL_ROUNDS = 5.0
# In a tree's traits, what follows its five elements.
_COST, _REPEATS, _IS_NEW = range(5, 8)
# The value of a card or tree that the seat is barred from.
_BARRED = -WIN


@kernel
def _choose_focus(mind: Parameters, game: Game, own: Outlook) -> None:
    """How much it cares for each route, and so what a point there is worth."""
    if mind._route == ANY_ROUTE:
        read_rivals(mind, game)
        for route in range(3):
            closeness = closeness_of(own, route)
            steep = closeness * closeness
            nearest_only = steep * steep * steep
            mind._standing.focus[route] = closeness + mind.commitment * (nearest_only - closeness)
    else:
        for route in range(3):
            mind._standing.focus[route] = 1.0 if route == mind._route else 0.3 * (1.0 - mind.commitment)
    mind._prices.point[TREES] = int(POINT * (mind.any_point + mind._standing.focus[TREES] * mind.tree_point))
    mind._prices.point[FIRE] = int(POINT * (mind.any_point + mind._standing.focus[FIRE] * mind.fire_point))
    mind._prices.point[FLOWERS] = int(POINT * (mind.any_point + mind._standing.focus[FLOWERS] * mind.flower_point))


@kernel
def _weigh(weights: Totals, element: int, points: float) -> None:
    weights[element] = int(greater(lesser(points * POINT, 32000.0), -32000.0))


@kernel
def _weigh_elements(
    mind: Parameters, own: Outlook, cards: Totals, for_trees: float, for_cards: float, rival_fire: float
) -> None:
    """What one more of each element is worth on a tree and on a card, and what a card's symbol is."""
    standing = mind._standing
    prices = mind._prices
    focus = mind._standing.focus
    usual = own.usual
    sun = mind.sun + focus[FLOWERS] * mind.sun_for_flowers
    water = mind.water + focus[FIRE] * mind.water_for_fire + rival_fire * mind.water_for_defence
    water += standing.heading[FIRE] * mind.water_against_fire
    plant = mind.plant + focus[TREES] * mind.plant_for_trees + standing.heading[TREES] * mind.plant_against_trees
    wind = mind.wind + standing.urgency * mind.wind_against_leader
    for element, points in (
        (SUN, sun / (1.0 + mind.sun_glut * usual[SUN])),
        (WATER, water / (1.0 + mind.water_glut * usual[WATER])),
        (PLANT, plant / (1.0 + mind.plant_glut * usual[PLANT])),
        (WIND, wind / (1.0 + mind.wind_glut * usual[WIND])),
    ):
        _weigh(prices.tree_weights, element, points * for_trees)
        _weigh(prices.card_weights, element, points * for_cards)
    lasting = focus[FLOWERS] * mind.flower_point + standing.heading[FLOWERS] * mind.flower_against_flowers
    _weigh(prices.tree_weights, FLOWER, mind.flower + lasting)
    _weigh(prices.card_weights, FLOWER, (mind.flower + lasting * mind.flower_card) * (0.5 + 0.5 * own.share))
    company = for_cards * (1.0 + focus[FLOWERS] * mind.company_for_flowers)
    # One symbol more or less changes the share of the whole deck that a line holds.
    prices.card_weights[LONELINESS] = prices.card_weights[SOLITARY] = 0
    deck = mind.symbols_by_deck * own.share * dot(cards, prices.card_weights) * (1 / (8 * POINT))
    _weigh(prices.card_weights, LONELINESS, -mind.gregarious * company - deck)
    _weigh(prices.card_weights, SOLITARY, (mind.gregarious - mind.solitary) * company)


@kernel
def _fire_started(mind: Parameters, game: Game, rival_fire: float) -> int:
    """The worth of the fire tile that any attracted card puts on the circle, by who is likely to get it."""
    standing = mind._standing
    earliness = 0.5 - lateness(game, 1)
    feeds_own, feeds_rival = standing.focus[FIRE] * mind.feed_own, rival_fire * mind.feed_rival
    gets_there_first = earliness * mind.feed_first * (standing.focus[FIRE] + rival_fire)
    burns_rival, feeds_racer = standing.dryness * mind.scorch, standing.heading[FIRE] * rival_fire * mind.starve
    return int(POINT * (feeds_own - feeds_rival + gets_there_first + (burns_rival - feeds_racer)))


@kernel
def _rank_market(mind: Parameters, game: Game, rival_fire: float) -> None:
    prices = mind._prices
    cards = game.rules.card_yield
    market = game.market
    fire = _fire_started(mind, game, rival_fire)
    heat = int(POINT * mind.feed_heat)
    thrift = int(POINT * mind.thrift)
    width = game.rules.market_width
    barred = game.seats[game.seat].barred_slots
    for at in range(0, 3 * width, 4):
        first, second, third, fourth = market[at], market[at + 1], market[at + 2], market[at + 3]
        four_dots(prices.card_value, at, prices.card_weights, cards[first], cards[second], cards[third], cards[fourth])
    while barred:
        prices.card_value[lowest_bit(barred)] = _BARRED
        barred &= barred - 1
    for level in range(3):
        for slot in range(level * width, level * width + width):
            prices.card_value[slot] += fire - heat * (LOWEST_FIRE + level)
            prices.card_rank[slot] = ranked(prices.card_value[slot] - thrift * game.market_price[slot], slot)
    prices.wanted_cards = slots_above_zero(prices.card_value)


def prepare_trees(mind: Parameters, rules: RuleData) -> None:
    elements = len(ELEMENT_NAMES)
    kinds = range(rules.tree_kinds)
    for tree in kinds:
        repeats = rules.repeat_trees >> tree & 1
        mind._prices.tree_traits[tree][:] = [*rules.tree_yield[tree][:elements], rules.tree_cost[tree], repeats, True]
    for element in range(elements):
        mind._almanac.yielding[element] = sum(1 << tree for tree in kinds if rules.tree_yield[tree][element] > 0)
    mind._almanac.best_flowers[:] = [
        max(rules.tree_yield[tree][FLOWER] if min(rules.tree_cost[tree], TOP_TOTAL) <= plant else 0 for tree in kinds)
        for plant in range(TOP_TOTAL + 1)
    ]


@kernel
def note_kinds_owned(mind: Parameters, seat: Seat) -> None:
    """A kind that it has planted since it last looked no longer adds a point."""
    prices = mind._prices
    while seat.kinds != prices.kinds_owned:
        tree = lowest_bit(seat.kinds & ~prices.kinds_owned)
        prices.kinds_owned |= 1 << tree
        prices.tree_traits[tree][_IS_NEW] = False
        prices.tree_rank[tree] = ranked(value_in(prices.tree_rank[tree]) - prices.point[TREES], tree)


@kernel
def _rank_trees(mind: Parameters, game: Game, for_trees: float) -> None:
    prices = mind._prices
    seat = game.seats[game.seat]
    trees = mind._prices.tree_traits
    _weigh(prices.tree_weights, _COST, mind.dear_first * mind._standing.focus[TREES])
    _weigh(prices.tree_weights, _REPEATS, 0.0 if seat.repeats == EVERY_ACTION else mind.repeat_tree * for_trees)
    prices.tree_weights[_IS_NEW] = prices.point[TREES]
    note_kinds_owned(mind, seat)
    for at in range(0, game.rules.tree_kinds, 4):
        four_dots(prices.tree_rank, at, prices.tree_weights, trees[at], trees[at + 1], trees[at + 2], trees[at + 3])
    if seat.barred_trees:
        prices.tree_rank[lowest_bit(seat.barred_trees)] = _BARRED
    for tree in range(game.rules.tree_kinds):
        prices.tree_rank[tree] = ranked(prices.tree_rank[tree], tree)


@kernel
def _price_lines(mind: Parameters, game: Game) -> None:
    """A filled column or row yields as a tree does."""
    prices = mind._prices
    lines = game.rules.line_yield
    for at in range(0, game.rules.forest_lines, 4):
        four_dots(prices.line_value, at, prices.tree_weights, lines[at], lines[at + 1], lines[at + 2], lines[at + 3])


@kernel
def _price_tiles(mind: Parameters, game: Game, rounds_left: float) -> None:
    """Victory tiles, which are safer late in the game, and fire tiles, which a rival may be after."""
    prices = mind._prices
    share = mind.tile_early + (mind.tile_late - mind.tile_early) * 2.0 / (2.0 + rounds_left)
    for route in range(3):
        prices.tile[route] = int(prices.point[route] * share)
    prices.fire_tile = prices.point[FIRE]
    if mind._route == ANY_ROUTE:
        for step in range(1, game.players):
            rival = mind._standing.outlooks[seat_after(game, step)]
            weigh_threats(mind, rival)
            prices.fire_tile = max(prices.fire_tile, prices.point[FIRE] + int(mind.deny_fire * rival.threat[FIRE]))


@kernel
def _price_fragments_and_varans(mind: Parameters, seat: Seat, for_trees: float) -> None:
    infested = 4.0 * seat.owned_total[VARANS] / card_count(seat)
    fragment = mind.fragment + mind.fragment_for_varans * infested * for_trees
    mind._prices.fragment = int(POINT * fragment / (1.0 + mind.hoard * seat.fragments))
    shortens_lines = 1.0 + mind._standing.focus[FLOWERS] * mind.company_for_flowers
    mind._prices.varan = int(POINT * mind.varan * for_trees * shortens_lines)


@subroutine
def plan_round(mind: Parameters, game: Game) -> None:
    seat = game.seats[game.seat]
    own = mind._standing.outlooks[game.seat]
    mind._prices.set_in = game.round
    mind._turn.steps_to_win = 0
    size_up(mind, game, seat, own)
    measure(game, seat, own)
    rounds_left = nearest_goal(own)
    rival_fire_distance = FAR
    for step in range(1, game.players):
        rival, outlook = game.seats[seat_after(game, step)], mind._standing.outlooks[seat_after(game, step)]
        if mind._route == ANY_ROUTE:
            size_up(mind, game, rival, outlook)
        measure(game, rival, outlook)
        rounds_left = lesser(rounds_left, nearest_goal(outlook))
        rival_fire_distance = lesser(rival_fire_distance, outlook.distance[FIRE])
    _choose_focus(mind, game, own)

    # A tree yields in every round that is left; a card only when it is drawn, which is sure the first time.
    for_trees = (lesser(rounds_left, mind.patience) + 0.3) * (1 / _TYPICAL_ROUNDS)
    for_cards = for_trees * own.share + mind.fresh_card * lesser(rounds_left, 1.0)
    rival_fire = 2.0 / (2.0 + rival_fire_distance)
    _weigh_elements(mind, own, seat.owned_total, for_trees, for_cards, rival_fire)
    _rank_market(mind, game, rival_fire)
    _rank_trees(mind, game, for_trees)
    _price_lines(mind, game)
    _price_tiles(mind, game, rounds_left)
    _price_fragments_and_varans(mind, seat, for_trees)
