"""What a heuristic writes down during a game: the race, its prices, its tables for drawing, and the turn at hand.

Values are whole numbers, of which POINT make a point: about one step on the player's own route.
"""

from typing import Annotated

from lfsim.simcore.engine.state import SLOTS, UNAVAILABLE, Totals
from lfsim.simcore.limits import MAX_PLAYERS, MAX_ROCKS
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.structs import I8, I16, I32, Record, record
from lfsim.simcore.rulebook.board import LINE_NAMES
from lfsim.simcore.terms import CELL_NAMES, ELEMENT_NAMES, NO_BONUS

_POINT_BITS = 8
POINT = 1 << _POINT_BITS
WIN = 40 * POINT
# Totals from here up are judged alike while drawing.
TOP_TOTAL = 15
WIN_STEPS = 24
_CHOICE_BITS = 5

BySlot = Annotated[list[I32], SLOTS]
ByRoute = Annotated[list[float], 3]
ValueByRoute = Annotated[list[int], 3]
ByTotal = Annotated[list[I16], TOP_TOTAL + 1]
ByAction = Annotated[list[int], NO_BONUS + 1]


@kernel
def ranked(value: int, choice: int) -> int:
    """A rank: a value with a choice attached, so that `max` picks both at once. A tie goes to the higher choice."""
    return value << _CHOICE_BITS | choice


@kernel
def value_in(rank: int) -> int:
    return rank >> _CHOICE_BITS


@kernel
def choice_in(rank: int) -> int:
    return rank & ((1 << _CHOICE_BITS) - 1)


@kernel
def share_of(value: int, share: int) -> int:
    """A share of a value, where POINT is the whole of it."""
    return value * share >> _POINT_BITS


@record
class Outlook(Record):
    """What one player can expect of a round."""

    share: float  # of its cards that a line holds
    usual: Annotated[list[float], 4]  # totals of sun, water, plant and wind
    rounds_per_point: ByRoute
    distance: ByRoute  # in rounds
    threat: ValueByRoute  # the worth of taking a point from it


@record
class Standing(Record):
    """How the game stands, and which route it is on."""

    watched_in: int  # the last round in which it read the rivals' lines
    focus: ByRoute  # how much it cares for each route, from 0 to 1
    heading: ByRoute  # how clearly some rival heads for each goal, from 0 to 1
    urgency: float  # how near the nearest rival is to any goal, from 0 to 1
    dryness: float  # how little water the driest rival has, from 0 to 1
    blocking: float
    outlooks: Annotated[list[Outlook], MAX_PLAYERS]
    danger: Annotated[list[I32], MAX_ROCKS]  # the cost of standing where a rival can jump it this round


@record
class Prices(Record):
    """What things are worth this round."""

    set_in: int  # the round
    point: ValueByRoute
    tile: ValueByRoute  # a victory tile may be stolen back, so it is not worth a point
    fire_tile: int
    varan: int
    fragment: int
    wanted_cards: int  # bits: the market slots worth more than nothing
    kinds_owned: int  # bits: the kinds that `tree_traits` no longer calls new
    card_weights: Totals  # of each element and symbol on a card
    tree_weights: Totals  # of each of a tree's traits
    line_value: Annotated[list[I32], len(LINE_NAMES)]  # of the yield of each column or row that has one
    card_value: BySlot
    card_rank: BySlot  # of its value less the thrift on its price
    tree_rank: BySlot
    tree_traits: Annotated[list[Totals], SLOTS]


@record
class Reach(Record):
    """The points that a turn could bring on one route."""

    gap: int  # the points missing; for flowers, before the line's and the forest's
    steps: int  # the longest move that is listed
    once: ByTotal  # by the total that pays: from one action,
    twice: ByTotal  # and from two
    passing: ByTotal  # by wind: the tiles stolen,
    landing: ByTotal  # and those stolen when landing on the route's own bonus


@record
class LookupTables(Record):
    """What each total would buy this round, to look a line's worth up in while drawing."""

    filled_in: int  # the round
    finishing: int  # bits: the routes on which this round could end the game
    usual_bonus: ByAction  # the worth of landing on each bonus with its usual totals
    worth: Annotated[list[ByTotal], 4]  # of each action, by the total that pays for it
    unburnt: ByTotal  # by water: the worth of taking no varans
    flower_worth: Annotated[list[I32], 8]  # by flowers, counted from where they begin to matter
    offers: Annotated[list[I16], UNAVAILABLE + 1]  # the best at each price, while a table is being filled
    line: Totals  # its totals, as the tables count them,
    shift: Totals  # which is this much more than they are,
    tops: Totals  # and at most this
    imagined: Totals  # the same with one more card
    no_card: Totals
    finish_worth: Annotated[list[int], 5]  # from two points short of a goal to two past it
    reaches: Annotated[list[Reach], 3]
    rivals_reach: Reach


@record
class Step(Record):
    decision: I8
    option: I8


@record
class TurnNotes(Record):
    """The turn at hand."""

    first: ByAction  # what each action is worth now,
    again: ByAction  # and if taken a second time this turn
    companion: ByAction  # the best action to go with a move that lands on each bonus
    line_worth: Totals  # of one more tree in each column or row that yields
    unopened: int  # bits: the empty bonus cells with no tree beside them
    opening_worth: int  # of planting beside one of them
    attract_round: int  # the round, sun and gaps in the market for which attracting was last valued
    attract_sun: int
    attract_gaps: int
    move_round: int  # the round, and the actions then left, for which the best move is `steps`
    move_actions: int
    steps: int
    is_winning: bool  # whether its last choice was a step of a win
    steps_to_win: int
    winning_steps: Annotated[list[Step], WIN_STEPS]  # the last first


@record
class Almanac(Record):
    """What follows from the rules alone, worked out before the game."""

    yielding: Annotated[list[int], len(ELEMENT_NAMES)]  # bits: the trees that yield each element
    best_flowers: Annotated[list[I8], TOP_TOTAL + 1]  # the most that any tree yields, by plant total
    beside: Annotated[list[I32], len(CELL_NAMES)]  # bits: the cells next to each
    cell_lines: Annotated[list[Totals], len(CELL_NAMES)]  # 1 for each yielding column or row that a cell is in
