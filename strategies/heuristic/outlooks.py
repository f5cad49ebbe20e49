"""How far each player is from each goal, and who must be stopped."""

from lfsim.simcore.engine import circle
from lfsim.simcore.engine.actions import plantable, tiles_within
from lfsim.simcore.engine.drawing import card_count
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import Game, Seat
from lfsim.simcore.engine.upkeep import fire_tiles
from lfsim.simcore.limits import MAX_ROCKS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.terms import FIRE, FLOWER, FLOWERS, LONELINESS, PLANT, SUN, TREES, VARANS, WATER, WIND
from lfsim.strategies.heuristic.notes import POINT, WIN, Outlook
from lfsim.strategies.heuristic.parameters import ANY_ROUTE, Parameters
from lfsim.strategies.heuristic.points_in_reach import slack_of

# A good line holds this many times the usual number of flowers.
_LUCKY_LINE = 1.35
_USUAL_SHARE = 0.5
# A line stops about this far below the bust limit, and nearer for each fragment in hand.
_CAUTION, _DARING_PER_FRAGMENT = 0.6, 0.3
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
    who = game.seat + steps
    return who - game.players if who >= game.players else who


@kernel
def lateness(game: Game, rounds_on: int) -> float:
    """From 0 for the player who acts first, this round or next, to 1 for the last."""
    place = game.seat - game.sacred_tree - rounds_on
    return (place + game.players if place < 0 else place) / (game.players - 1)


def prepare_outlooks(mind: Parameters) -> None:
    """A named strategy does not study its rivals' decks. It takes each to keep the usual pace."""
    for outlook in mind._standing.outlooks:
        outlook.share = _USUAL_SHARE
        outlook.rounds_per_point[:] = [1 / mind.tree_pace, 1 / mind.fire_pace, 1 / mind.flower_pace]


@kernel
def size_up(mind: Parameters, game: Game, seat: Seat, outlook: Outlook) -> None:
    """The share of its cards that a player will draw, the totals these give, and so its pace on each route."""
    symbols_dared = seat.bust_limit - _CAUTION + _DARING_PER_FRAGMENT * min(seat.fragments, 3)
    outlook.share = lesser(symbols_dared / max(seat.owned_total[LONELINESS] + 1, 1), 1.0)
    for element in range(4):
        outlook.usual[element] = greater(seat.forest[element] + outlook.share * seat.owned_total[element], 0.0)
    outlook.rounds_per_point[TREES] = 10.0 / (mind.tree_pace * (4.0 + outlook.usual[PLANT]))
    outlook.rounds_per_point[FIRE] = 8.0 / (mind.fire_pace * (3.0 + outlook.usual[WATER]))
    outlook.rounds_per_point[FLOWERS] = 14.0 / (mind.flower_pace * (7.0 + outlook.usual[SUN]))


@kernel
def measure(game: Game, seat: Seat, outlook: Outlook) -> None:
    """How many rounds a player is from each goal."""
    goal = seat.goal
    for route in (TREES, FIRE):
        outlook.distance[route] = max(goal[route] - score(seat, route), 0) * outlook.rounds_per_point[route]
    from_cards = lesser(outlook.share * _LUCKY_LINE, 1.0) * seat.owned_total[FLOWER]
    missing = goal[FLOWERS] - seat.tiles[FLOWERS] - seat.forest[FLOWER] - from_cards
    outlook.distance[FLOWERS] = greater(missing * outlook.rounds_per_point[FLOWERS], 0.5)


@kernel
def _note_imminent_wins(game: Game, seat: Seat, outlook: Outlook) -> None:
    """A rival's line, now face up, may show that it has just reached a goal or is about to."""
    goal = seat.goal
    can_act = seat.actions > 0
    trees_short, fire_short = goal[TREES] - score(seat, TREES), goal[FIRE] - score(seat, FIRE)
    outlook.threat[TREES] = outlook.threat[FIRE] = 0
    outlook.threat[FLOWERS] = _URGENT if score(seat, FLOWERS) == goal[FLOWERS] else 0
    if trees_short == 0 or (trees_short == 1 and can_act and plantable(game, seat) & ~seat.kinds):
        outlook.threat[TREES] = _URGENT
    if fire_short == 0 or (0 < fire_short <= fire_tiles(game) and can_act):
        outlook.threat[FIRE] = _URGENT if tiles_within(game, seat.total[WATER]) >= fire_short else 0


@kernel
def weigh_threats(mind: Parameters, outlook: Outlook) -> None:
    """What taking a point from a rival is worth."""
    for route in range(3):
        distance = outlook.distance[route]
        outlook.threat[route] = int(POINT * mind._standing.blocking * 3.0 / (2.0 + distance * (1.0 + 0.2 * distance)))


@subroutine
def _read_line(mind: Parameters, game: Game, who: int) -> None:
    """Whether a rival's actions could reach a goal this round, and whether one point would foil it."""
    seat, outlook = game.seats[who], mind._standing.outlooks[who]
    measure(game, seat, outlook)
    weigh_threats(mind, outlook)
    danger = int(POINT * mind.dodge)
    foil = int(POINT * mind.foil)
    most_gain = seat.actions * (game.players + 1)
    for route in range(3):
        if seat.goal[route] - score(seat, route) <= most_gain:
            slack = slack_of(mind, game, who, route)
            fire_can_be_taken_first = route == FIRE and seat.actions > 0
            if slack == 0 or (slack > 0 and fire_can_be_taken_first):
                outlook.threat[route] += foil
                danger += foil // 2 if game.seats[game.seat].tiles[route] else 0
    if seat.actions:
        rock = seat.rock
        for _ in range(circle.longest_move(game, seat.total[WIND])):
            rock = circle.next_rock(game, rock)
            mind._standing.danger[rock] += danger


@subroutine
def watch_rivals(mind: Parameters, game: Game) -> None:
    """Once the lines are face up: who must be stopped, and so what a fire tile is worth."""
    standing = mind._standing
    fire_threat = 0
    standing.watched_in = game.round
    if mind._route == ANY_ROUTE:
        for rock in range(MAX_ROCKS):
            standing.danger[rock] = 0
    for step in range(1, game.players):
        who = seat_after(game, step)
        if mind._route == ANY_ROUTE:
            _read_line(mind, game, who)
        else:
            _note_imminent_wins(game, game.seats[who], standing.outlooks[who])
        fire_threat = max(fire_threat, standing.outlooks[who].threat[FIRE])
    mind._prices.fire_tile = mind._prices.point[FIRE] + int(mind.deny_fire * fire_threat)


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
    standing = mind._standing
    own = mind._standing.outlooks[game.seat]
    nearest = FAR
    attracted = 0
    water = FAR
    for route in range(3):
        standing.heading[route] = 0.0
    for who in range(game.players):
        if who != game.seat:
            seat, outlook = game.seats[who], standing.outlooks[who]
            nearest = lesser(nearest, nearest_goal(outlook))
            water = lesser(water, outlook.usual[WATER])
            attracted += card_count(seat) - seat.owned_total[VARANS] - game.rules.starters
            for route in range(3):
                closeness = closeness_of(outlook, route)
                standing.heading[route] = greater(standing.heading[route], closeness * closeness * closeness)
    fires_per_turn = lesser((attracted + 0.5) / ((game.players - 1) * game.round), 1.5)
    crowding = mind.shun_fire * standing.heading[FIRE]
    supply = mind.fire_supply * (fires_per_turn - 0.5)
    own.distance[FIRE] *= greater(1.0 + crowding - supply, 0.2)
    own.distance[TREES] *= greater(1.0 + mind.shun_trees * standing.heading[TREES], 0.2)
    lead = lesser(greater(0.5 * (nearest - nearest_goal(own)), -1.0), 1.0)
    standing.blocking = mind.block * (1.0 - mind.race * lead)
    standing.urgency = 3.0 / (3.0 + nearest)
    standing.dryness = 3.0 / (3.0 + water)
