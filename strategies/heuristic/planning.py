"""Once a round: what points, elements, cards and trees are worth, given how the race stands."""

from lfsim.simcore.engine.actions import can_repeat
from lfsim.simcore.engine.drawing import card_count
from lfsim.simcore.engine.state import SLOTS, Game, Seat, Totals
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.native.vectors import dot, four_dots, slots_above_zero
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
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
from lfsim.strategies.heuristic.parameters import ANY_ROUTE, POINT, Outlook, Parameters

# Weights are per this many rounds of use.
_TYPICAL_ROUNDS = 5.0
# In a tree's traits, what follows its five elements.
_COST, _REPEATS, _IS_NEW = range(5, 8)


@kernel
def _choose_focus(mind: Parameters, game: Game, own: Outlook) -> None:
    plan = mind._plan
    if mind._route == ANY_ROUTE:
        read_rivals(mind, game)
        for route in range(3):
            closeness = closeness_of(own, route)
            steep = closeness * closeness
            plan.focus[route] = closeness + mind.commitment * (steep * steep * steep - closeness)
    else:
        for route in range(3):
            plan.focus[route] = 1.0 if route == mind._route else 0.3 * (1.0 - mind.commitment)
    plan.point[TREES] = int(POINT * (mind.any_point + plan.focus[TREES] * mind.tree_point))
    plan.point[FIRE] = int(POINT * (mind.any_point + plan.focus[FIRE] * mind.fire_point))
    plan.point[FLOWERS] = int(POINT * (mind.any_point + plan.focus[FLOWERS] * mind.flower_point))


@kernel
def _weigh(weights: Totals, element: int, points: float) -> None:
    weights[element] = int(greater(lesser(points * POINT, 32000.0), -32000.0))


@kernel
def _weigh_elements(
    mind: Parameters, own: Outlook, cards: Totals, for_trees: float, for_cards: float, rival_fire: float
) -> None:
    plan, focus, usual = mind._plan, mind._plan.focus, own.usual
    sun = mind.sun + focus[FLOWERS] * mind.sun_for_flowers
    water = mind.water + focus[FIRE] * mind.water_for_fire + rival_fire * mind.water_for_defence
    water += plan.heading[FIRE] * mind.water_against_fire
    plant = mind.plant + focus[TREES] * mind.plant_for_trees + plan.heading[TREES] * mind.plant_against_trees
    wind = mind.wind + plan.urgency * mind.wind_against_leader
    for element, points in (
        (SUN, sun / (1.0 + mind.sun_glut * usual[SUN])),
        (WATER, water / (1.0 + mind.water_glut * usual[WATER])),
        (PLANT, plant / (1.0 + mind.plant_glut * usual[PLANT])),
        (WIND, wind / (1.0 + mind.wind_glut * usual[WIND])),
    ):
        _weigh(plan.tree_weights, element, points * for_trees)
        _weigh(plan.card_weights, element, points * for_cards)
    lasting = focus[FLOWERS] * mind.flower_point + plan.heading[FLOWERS] * mind.flower_against_flowers
    _weigh(plan.tree_weights, FLOWER, mind.flower + lasting)
    _weigh(plan.card_weights, FLOWER, (mind.flower + lasting * mind.flower_card) * (0.5 + 0.5 * own.share))
    company = for_cards * (1.0 + focus[FLOWERS] * mind.company_for_flowers)
    # One symbol more or less changes the share of the whole deck that a line holds.
    plan.card_weights[LONELINESS] = plan.card_weights[SOLITARY] = 0
    deck = mind.symbols_by_deck * own.share * dot(cards, plan.card_weights) * (1 / (8 * POINT))
    _weigh(plan.card_weights, LONELINESS, -mind.gregarious * company - deck)
    _weigh(plan.card_weights, SOLITARY, (mind.gregarious - mind.solitary) * company)


@kernel
def _rank_market(mind: Parameters, game: Game, rival_fire: float) -> None:
    plan, rules = mind._plan, game.rules
    earliness = 0.5 - lateness(game, 1)
    feeding = plan.focus[FIRE] * mind.feed_own - rival_fire * mind.feed_rival
    feeding += earliness * mind.feed_first * (plan.focus[FIRE] + rival_fire)
    feeding += plan.dryness * mind.scorch - plan.heading[FIRE] * rival_fire * mind.starve
    fire, heat, thrift = int(POINT * feeding), int(POINT * mind.feed_heat), int(POINT * mind.thrift)
    width, cards, market = count_bits(rules.level_slots[0]), rules.card_yield, game.market
    for at in range(0, 3 * width, 4):
        one, two, three, four = market[at], market[at + 1], market[at + 2], market[at + 3]
        four_dots(plan.card_value, at, plan.card_weights, cards[one], cards[two], cards[three], cards[four])
    for level in range(3):
        for slot in range(level * width, level * width + width):
            plan.card_value[slot] += fire - heat * (LOWEST_FIRE + level)
            plan.card_rank[slot] = (plan.card_value[slot] - thrift * game.market_price[slot]) * SLOTS + slot
    plan.wanted_cards = slots_above_zero(plan.card_value)


def prepare_trees(mind: Parameters, rules: Rules) -> None:
    for traits, tree in zip(mind._plan.tree_traits, rules.trees, strict=False):
        traits[:] = [*tree.elements, tree.cost, tree.repeat_action, True]


@kernel
def note_kinds_owned(mind: Parameters, seat: Seat) -> None:
    """A kind that it has planted since it last looked no longer adds a point."""
    plan = mind._plan
    while seat.kinds != plan.kinds_owned:
        tree = lowest_bit(seat.kinds & ~plan.kinds_owned)
        plan.kinds_owned |= 1 << tree
        plan.tree_traits[tree][_IS_NEW] = False
        plan.tree_rank[tree] -= plan.point[TREES] * SLOTS


@kernel
def _rank_trees(mind: Parameters, game: Game, for_trees: float) -> None:
    plan, seat, trees = mind._plan, game.seats[game.seat], mind._plan.tree_traits
    _weigh(plan.tree_weights, _COST, mind.dear_first * plan.focus[TREES])
    _weigh(plan.tree_weights, _REPEATS, mind.repeat_tree * for_trees * (not can_repeat(game, seat)))
    plan.tree_weights[_IS_NEW] = plan.point[TREES]
    note_kinds_owned(mind, seat)
    for at in range(0, game.rules.tree_kinds, 4):
        four_dots(plan.tree_rank, at, plan.tree_weights, trees[at], trees[at + 1], trees[at + 2], trees[at + 3])
    for tree in range(game.rules.tree_kinds):
        plan.tree_rank[tree] = plan.tree_rank[tree] * SLOTS + tree


@kernel
def _weigh_tiles(mind: Parameters, rounds_left: float) -> None:
    share = mind.tile_early + (mind.tile_late - mind.tile_early) * 2.0 / (2.0 + rounds_left)
    for route in range(3):
        mind._plan.tile[route] = int(mind._plan.point[route] * share)


@subroutine
def plan_round(mind: Parameters, game: Game) -> None:
    plan, seat, own = mind._plan, game.seats[game.seat], mind._plan.outlooks[game.seat]
    plan.planned, plan.steps_to_win = game.round, 0
    size_up(mind, game, seat, own)
    measure(game, seat, own)
    rounds_left, rival_fire_distance = nearest_goal(own), FAR
    for step in range(1, game.players):
        rival, outlook = game.seats[seat_after(game, step)], plan.outlooks[seat_after(game, step)]
        if mind._route == ANY_ROUTE:
            size_up(mind, game, rival, outlook)
        measure(game, rival, outlook)
        rounds_left = lesser(rounds_left, nearest_goal(outlook))
        rival_fire_distance = lesser(rival_fire_distance, outlook.distance[FIRE])
    _choose_focus(mind, game, own)
    _weigh_tiles(mind, rounds_left)

    for_trees = (lesser(rounds_left, mind.patience) + 0.3) * (1 / _TYPICAL_ROUNDS)
    for_cards = for_trees * own.share + mind.fresh_card * lesser(rounds_left, 1.0)
    rival_fire = 2.0 / (2.0 + rival_fire_distance)
    _weigh_elements(mind, own, seat.owned_total, for_trees, for_cards, rival_fire)
    _rank_market(mind, game, rival_fire)
    _rank_trees(mind, game, for_trees)

    infested = 4.0 * seat.owned_total[VARANS] / card_count(seat)
    fragment = mind.fragment + mind.fragment_for_varans * infested * for_trees
    plan.fragment = int(POINT * fragment / (1.0 + mind.hoard * seat.fragments))
    plan.varan = int(POINT * mind.varan * for_trees * (1.0 + plan.focus[FLOWERS] * mind.company_for_flowers))
    plan.fire_tile = plan.point[FIRE]
    for step in range(1, game.players * (mind._route == ANY_ROUTE)):
        outlook = plan.outlooks[seat_after(game, step)]
        weigh_threats(mind, outlook)
        plan.fire_tile = max(plan.fire_tile, plan.point[FIRE] + int(mind.deny_fire * outlook.threat[FIRE]))
