"""How far each player is from each goal, and who must be stopped."""

from lfsim.simcore.engine.actions import longest_move, next_rock, plantable
from lfsim.simcore.engine.drawing import card_count
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import Game, Seat
from lfsim.simcore.engine.upkeep import fire_tiles
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.terms import (
    FIRE,
    FLOWER,
    FLOWERS,
    LONELINESS,
    PLANT,
    SUN,
    TREES,
    VARANS,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.parameters import ANY_ROUTE, POINT, WIN, Outlook, Parameters
from lfsim.strategies.heuristic.points_in_reach import slack_of, tiles_within

# A good line holds this many times the usual number of flowers.
_LUCKY_LINE = 1.35
_USUAL_SHARE = 0.5
FAR = 99.0
_URGENT = WIN // 4


@kernel
def lesser(first: float, second: float) -> float:
    """`min`, without the tests for not-a-number."""
    return first if first < second else second


@kernel
def greater(first: float, second: float) -> float:
    return first if first > second else second


@kernel
def seat_after(game: Game, steps: int) -> int:
    return game.seat + steps - game.players * (game.seat + steps >= game.players)


@kernel
def lateness(game: Game, rounds_on: int) -> float:
    """From 0 for the player who acts first, this round or next, to 1 for the last."""
    place = game.seat - game.sacred_tree - rounds_on
    return (place + game.players * (place < 0)) / (game.players - 1)


def prepare_outlooks(mind: Parameters) -> None:
    """A named strategy does not study its rivals' decks. It takes each to keep the usual pace."""
    for outlook in mind._plan.outlooks:
        outlook.share = _USUAL_SHARE
        outlook.rounds_per_point[:] = [1 / mind.tree_pace, 1 / mind.fire_pace, 1 / mind.flower_pace]


@kernel
def size_up(mind: Parameters, game: Game, seat: Seat, outlook: Outlook) -> None:
    draws = game.rules.bust_limit - 0.6 + 0.3 * min(seat.fragments, 3)
    outlook.share = lesser(draws / max(seat.owned_total[LONELINESS] + 1, 1), 1.0)
    for element in range(4):
        outlook.usual[element] = greater(seat.forest[element] + outlook.share * seat.owned_total[element], 0.0)
    outlook.rounds_per_point[TREES] = 10.0 / (mind.tree_pace * (4.0 + outlook.usual[PLANT]))
    outlook.rounds_per_point[FIRE] = 8.0 / (mind.fire_pace * (3.0 + outlook.usual[WATER]))
    outlook.rounds_per_point[FLOWERS] = 14.0 / (mind.flower_pace * (7.0 + outlook.usual[SUN]))


@kernel
def measure(game: Game, seat: Seat, outlook: Outlook) -> None:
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
def weigh_threats(mind: Parameters, outlook: Outlook) -> None:
    """What taking a point from a rival is worth."""
    for route in range(3):
        distance = outlook.distance[route]
        outlook.threat[route] = int(POINT * mind._plan.blocking * 3.0 / (2.0 + distance * (1.0 + 0.2 * distance)))


@subroutine
def _read_line(mind: Parameters, game: Game, who: int) -> None:
    """Whether a rival's actions could reach a goal this round, and whether one point would foil it."""
    plan, seat, outlook = mind._plan, game.seats[who], mind._plan.outlooks[who]
    measure(game, seat, outlook)
    weigh_threats(mind, outlook)
    danger = int(POINT * mind.dodge)
    for route in range(3):
        if game.rules.goal[route] - score(seat, route) <= seat.actions * (game.players + 1):
            slack = slack_of(mind, game, who, route)
            if slack == 0 or (slack > 0 and route == FIRE and seat.actions):
                outlook.threat[route] += int(POINT * mind.foil)
                danger += int(POINT * mind.foil) * (game.seats[game.seat].tiles[route] > 0) >> 1
    rock = seat.rock
    for _ in range(longest_move(game, seat.total[WIND]) * (seat.actions > 0)):
        rock = next_rock(game, rock)
        plan.danger[rock] += danger


@subroutine
def watch_rivals(mind: Parameters, game: Game) -> None:
    """Once the lines are face up: who must be stopped, and so what a fire tile is worth."""
    plan, fire_threat = mind._plan, 0
    for rock in range(game.rules.rocks):
        plan.danger[rock] = 0
    for step in range(1, game.players):
        who = seat_after(game, step)
        if mind._route == ANY_ROUTE:
            _read_line(mind, game, who)
        else:
            _note_imminent_wins(game, game.seats[who], plan.outlooks[who])
        fire_threat = max(fire_threat, plan.outlooks[who].threat[FIRE])
    plan.fire_tile = plan.point[FIRE] + int(mind.deny_fire * fire_threat)


@kernel
def nearest_goal(outlook: Outlook) -> float:
    return lesser(lesser(outlook.distance[TREES], outlook.distance[FIRE]), outlook.distance[FLOWERS])


@kernel
def closeness_of(outlook: Outlook, route: int) -> float:
    """1 for a player's nearest goal, and less for the others."""
    ratio = (nearest_goal(outlook) + 1.0) / (outlook.distance[route] + 1.0)
    return ratio * ratio


@subroutine
def read_rivals(mind: Parameters, game: Game) -> None:
    """Where the rivals are heading, what that does to its own prospects, and whether to race or block."""
    plan, own = mind._plan, mind._plan.outlooks[game.seat]
    nearest, attracted, water = FAR, 0, FAR
    for route in range(3):
        plan.heading[route] = 0.0
    for who in range(game.players):
        if who != game.seat:
            seat, outlook = game.seats[who], plan.outlooks[who]
            nearest, water = lesser(nearest, nearest_goal(outlook)), lesser(water, outlook.usual[WATER])
            attracted += card_count(seat) - seat.owned_total[VARANS] - game.rules.starters
            for route in range(3):
                closeness = closeness_of(outlook, route)
                plan.heading[route] = greater(plan.heading[route], closeness * closeness * closeness)
    supply = lesser((attracted + 0.5) / ((game.players - 1) * game.round), 1.5)
    own.distance[FIRE] *= greater(1.0 + mind.shun_fire * plan.heading[FIRE] - mind.fire_supply * (supply - 0.5), 0.2)
    own.distance[TREES] *= greater(1.0 + mind.shun_trees * plan.heading[TREES], 0.2)
    lead = lesser(greater(0.5 * (nearest - nearest_goal(own)), -1.0), 1.0)
    plan.blocking = mind.block * (1.0 - mind.race * lead)
    plan.urgency, plan.dryness = 3.0 / (3.0 + nearest), 3.0 / (3.0 + water)
