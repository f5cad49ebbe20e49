"""Once a round: how far each player is from each goal, and so what everything is worth."""

from lfsim.simcore.engine.actions import can_repeat, longest_move, next_rock, plantable
from lfsim.simcore.engine.drawing import card_count
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import SLOTS, Game, Seat, Totals
from lfsim.simcore.engine.upkeep import fire_tiles
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, dot, four_dots, lowest_bit, slots_above_zero
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
    FIRE,
    FLOWER,
    FLOWERS,
    LONELINESS,
    LOWEST_FIRE,
    PLANT,
    ROCKS,
    SOLITARY,
    SUN,
    TREES,
    VARANS,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.reach import slack_of, tiles_within
from lfsim.strategies.heuristic.weights import ANY_ROUTE, POINT, WIN, Outlook, Weights

# A good line holds this many times the usual number of flowers.
_LUCKY_LINE = 1.35
# Weights are per this many rounds of use.
_TYPICAL_ROUNDS = 5.0
# In a tree's traits, what follows its five elements.
_COST, _REPEATS, _IS_NEW = range(5, 8)
_USUAL_SHARE = 0.5
_FAR = 99.0
_URGENT = WIN // 4


@kernel
def lesser(first: float, second: float) -> float:
    """`min`, without the tests for not-a-number."""
    return first if first < second else second


@kernel
def greater(first: float, second: float) -> float:
    return first if first > second else second


@kernel
def _seat_after(game: Game, steps: int) -> int:
    return game.seat + steps - game.players * (game.seat + steps >= game.players)


@kernel
def lateness(game: Game, rounds_on: int) -> float:
    """From 0 for the player who acts first, this round or next, to 1 for the last."""
    place = game.seat - game.sacred_tree - rounds_on
    return (place + game.players * (place < 0)) / (game.players - 1)


def prepare_outlooks(mind: Weights) -> None:
    """A named strategy does not study its rivals' decks. It takes each to keep the usual pace."""
    for outlook in mind._plan.outlooks:
        outlook.share = _USUAL_SHARE
        outlook.rounds_per_point[:] = [1 / mind.tree_pace, 1 / mind.fire_pace, 1 / mind.flower_pace]


@kernel
def _size_up(mind: Weights, game: Game, seat: Seat, outlook: Outlook) -> None:
    draws = game.rules.bust_limit - 0.6 + 0.3 * min(seat.fragments, 3)
    outlook.share = lesser(draws / max(seat.owned_total[LONELINESS] + 1, 1), 1.0)
    for element in range(4):
        outlook.usual[element] = greater(seat.forest[element] + outlook.share * seat.owned_total[element], 0.0)
    outlook.rounds_per_point[TREES] = 10.0 / (mind.tree_pace * (4.0 + outlook.usual[PLANT]))
    outlook.rounds_per_point[FIRE] = 8.0 / (mind.fire_pace * (3.0 + outlook.usual[WATER]))
    outlook.rounds_per_point[FLOWERS] = 14.0 / (mind.flower_pace * (7.0 + outlook.usual[SUN]))


@kernel
def _measure(game: Game, seat: Seat, outlook: Outlook) -> None:
    goal = game.rules.goal
    for route in (TREES, FIRE):
        outlook.distance[route] = max(goal[route] - score(seat, route), 0) * outlook.rounds_per_point[route]
    from_cards = lesser(outlook.share * _LUCKY_LINE, 1.0) * seat.owned_total[FLOWER]
    missing = goal[FLOWERS] - seat.tiles[FLOWERS] - seat.forest[FLOWER] - from_cards
    outlook.distance[FLOWERS] = greater(missing * outlook.rounds_per_point[FLOWERS], 0.5)


@kernel
def _note_imminent_wins(game: Game, seat: Seat, outlook: Outlook) -> None:
    """A rival's line, now face up, may show that it has just reached a goal or is about to."""
    goal, acts = game.rules.goal, seat.actions > 0
    trees, fire = goal[TREES] - score(seat, TREES), goal[FIRE] - score(seat, FIRE)
    outlook.threat[TREES] = outlook.threat[FIRE] = 0
    outlook.threat[FLOWERS] = _URGENT * (goal[FLOWERS] == score(seat, FLOWERS))
    if 0 <= trees <= acts:
        outlook.threat[TREES] = _URGENT * (trees == 0 or plantable(game, seat) & ~seat.kinds != 0)
    if 0 <= fire <= acts * fire_tiles(game):
        outlook.threat[FIRE] = _URGENT * (tiles_within(game, seat.total[WATER]) >= fire)


@kernel
def _weigh_threats(mind: Weights, outlook: Outlook) -> None:
    """What taking a point from a rival is worth."""
    for route in range(3):
        distance = outlook.distance[route]
        outlook.threat[route] = int(POINT * mind._plan.blocking * 3.0 / (2.0 + distance * (1.0 + 0.2 * distance)))


@subroutine
def _read_line(mind: Weights, game: Game, who: int) -> None:
    """Whether a rival's actions could reach a goal this round, and whether one point would foil it."""
    plan, seat, outlook = mind._plan, game.seats[who], mind._plan.outlooks[who]
    _measure(game, seat, outlook)
    _weigh_threats(mind, outlook)
    danger = int(POINT * mind.dodge)
    for route in range(3):
        if game.rules.goal[route] - score(seat, route) <= seat.actions * (game.players + 1):
            slack = slack_of(mind, game, who, route)
            if slack == 0 or (slack > 0 and route == FIRE and seat.actions):
                outlook.threat[route] += int(POINT * mind.foil)
                danger += int(POINT * mind.foil) * (game.seats[game.seat].tiles[route] > 0) >> 1
    rock = seat.rock
    for _ in range(longest_move(game, seat.total[WIND]) * (seat.actions > 0)):
        rock = next_rock(rock)
        plan.danger[rock] += danger


@subroutine
def watch_rivals(mind: Weights, game: Game) -> None:
    """Once the lines are face up: who must be stopped, and so what a fire tile is worth."""
    plan, fire_threat = mind._plan, 0
    for rock in range(ROCKS):
        plan.danger[rock] = 0
    for step in range(1, game.players):
        who = _seat_after(game, step)
        if mind._route == ANY_ROUTE:
            _read_line(mind, game, who)
        else:
            _note_imminent_wins(game, game.seats[who], plan.outlooks[who])
        fire_threat = max(fire_threat, plan.outlooks[who].threat[FIRE])
    plan.fire_tile = plan.point[FIRE] + int(mind.deny_fire * fire_threat)


@kernel
def _nearest(outlook: Outlook) -> float:
    return lesser(lesser(outlook.distance[TREES], outlook.distance[FIRE]), outlook.distance[FLOWERS])


@kernel
def _closeness(outlook: Outlook, route: int) -> float:
    """1 for a player's nearest goal, and less for the others."""
    ratio = (_nearest(outlook) + 1.0) / (outlook.distance[route] + 1.0)
    return ratio * ratio


@subroutine
def _read_rivals(mind: Weights, game: Game) -> None:
    """Where the rivals are heading, what that does to its own prospects, and whether to race or block."""
    plan, own = mind._plan, mind._plan.outlooks[game.seat]
    nearest, attracted, water = _FAR, 0, _FAR
    for route in range(3):
        plan.heading[route] = 0.0
    for who in range(game.players):
        if who != game.seat:
            seat, outlook = game.seats[who], plan.outlooks[who]
            nearest, water = lesser(nearest, _nearest(outlook)), lesser(water, outlook.usual[WATER])
            attracted += card_count(seat) - seat.owned_total[VARANS] - game.rules.starters
            for route in range(3):
                closeness = _closeness(outlook, route)
                plan.heading[route] = greater(plan.heading[route], closeness * closeness * closeness)
    supply = lesser((attracted + 0.5) / ((game.players - 1) * game.round), 1.5)
    own.distance[FIRE] *= greater(1.0 + mind.shun_fire * plan.heading[FIRE] - mind.fire_supply * (supply - 0.5), 0.2)
    own.distance[TREES] *= greater(1.0 + mind.shun_trees * plan.heading[TREES], 0.2)
    lead = lesser(greater(0.5 * (nearest - _nearest(own)), -1.0), 1.0)
    plan.blocking = mind.block * (1.0 - mind.race * lead)
    plan.urgency, plan.dryness = 3.0 / (3.0 + nearest), 3.0 / (3.0 + water)


@kernel
def _choose_focus(mind: Weights, game: Game, own: Outlook) -> None:
    plan = mind._plan
    if mind._route == ANY_ROUTE:
        _read_rivals(mind, game)
        for route in range(3):
            closeness = _closeness(own, route)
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
    mind: Weights, own: Outlook, cards: Totals, for_trees: float, for_cards: float, rival_fire: float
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
def _rank_market(mind: Weights, game: Game, rival_fire: float) -> None:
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


def prepare_trees(mind: Weights, rules: Rules) -> None:
    for traits, tree in zip(mind._plan.tree_traits, rules.trees, strict=False):
        traits[:] = [*tree.elements, tree.cost, tree.repeat_action, True]


@kernel
def note_kinds_owned(mind: Weights, seat: Seat) -> None:
    """A kind that it has planted since it last looked no longer adds a point."""
    plan = mind._plan
    while seat.kinds != plan.kinds_owned:
        tree = lowest_bit(seat.kinds & ~plan.kinds_owned)
        plan.kinds_owned |= 1 << tree
        plan.tree_traits[tree][_IS_NEW] = False
        plan.tree_rank[tree] -= plan.point[TREES] * SLOTS


@kernel
def _rank_trees(mind: Weights, game: Game, for_trees: float) -> None:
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
def _weigh_tiles(mind: Weights, rounds_left: float) -> None:
    share = mind.tile_early + (mind.tile_late - mind.tile_early) * 2.0 / (2.0 + rounds_left)
    for route in range(3):
        mind._plan.tile[route] = int(mind._plan.point[route] * share)


@subroutine
def plan_round(mind: Weights, game: Game) -> None:
    plan, seat, own = mind._plan, game.seats[game.seat], mind._plan.outlooks[game.seat]
    plan.planned, plan.steps_to_win = game.round, 0
    _size_up(mind, game, seat, own)
    _measure(game, seat, own)
    rounds_left, rival_fire_distance = _nearest(own), _FAR
    for step in range(1, game.players):
        rival, outlook = game.seats[_seat_after(game, step)], plan.outlooks[_seat_after(game, step)]
        if mind._route == ANY_ROUTE:
            _size_up(mind, game, rival, outlook)
        _measure(game, rival, outlook)
        rounds_left = lesser(rounds_left, _nearest(outlook))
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
        outlook = plan.outlooks[_seat_after(game, step)]
        _weigh_threats(mind, outlook)
        plan.fire_tile = max(plan.fire_tile, plan.point[FIRE] + int(mind.deny_fire * outlook.threat[FIRE]))
