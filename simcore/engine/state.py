"""A game as flat records. Seats count from 0 here, and from 1 wherever a user sees them.

A `Game` holds nothing that the player to move may not know. Decks and stacks have no order: an unknown
card is picked at random when it is turned up. Finished lines wait in an `Aside` until all have drawn.
"""

from typing import Annotated

from lfsim.simcore import limits
from lfsim.simcore.native.primitives import BLOCK
from lfsim.simcore.native.structs import I8, I16, I32, LINK, U8, Record, offset_of, record
from lfsim.simcore.rulebook.board import LINE_NAMES
from lfsim.simcore.terms import ACTION_NAMES, CELL_NAMES, COUNT_NAMES, ELEMENT_NAMES

SLOTS = 32
# The price of an empty market slot or a sold-out tree, which no budget reaches.
UNAVAILABLE = 127
NOBODY = -1
# One seat may come to own every card and a gift; piles are copied in whole blocks.
_MOST_CARDS = limits.MAX_STARTERS + limits.MAX_MARKET_CARDS + limits.MAX_VARANS + 1
_PILE = (_MOST_CARDS // BLOCK + 2) * BLOCK
# A lap passes every rival, and at least two free rocks.
_MOST_JUMPS = (limits.MAX_MOVE + 1) // 2 * (limits.MAX_PLAYERS - 1)

Totals = Annotated[list[I16], 8]
Pile = Annotated[list[U8], _PILE]
Prices = Annotated[list[I8], SLOTS]
Three = Annotated[list[I32], 3]

# Every card and tree may have an ability, and a spirit has its own and everyone's.
_MOST_CLAUSES = limits.MAX_CLAUSES * (limits.MAX_ANIMAL_KINDS + limits.MAX_TREE_KINDS + 2 * limits.MAX_PLAYERS)


@record
class ClauseData(Record):
    """It gives `amount` of `effect` for each of `per`, while `count` lies within the bounds."""

    effect: U8
    amount: I8
    per: U8
    count: U8
    at_least: I16
    at_most: I16


@record
class Ability(Record):
    """A range of `RuleData.clauses`. Both ends are 0 if there are none."""

    first: I16
    end: I16
    can_change: bool  # between a round's start and a planting, by a count or as its card leaves the line


@record
class Abilities(Record):
    trees: int  # bits: the kinds that have one
    of_spirit: Annotated[list[Ability], limits.MAX_PLAYERS]
    of_tree: Annotated[list[Ability], limits.MAX_TREE_KINDS]
    of_card: Annotated[list[Ability], limits.MAX_ANIMAL_KINDS]


@record
class RuleData(Record):
    """The rules and components in force. They are data, so changing them compiles nothing."""

    circle_capacity: I32
    round_cap: I32
    market_width: I32
    varans_per_value: bool
    fragment_ignores: bool
    fragment_chain: bool
    bonus_optional: bool
    actions_optional: bool
    must_recount: bool  # some lasting ability is more than a fixed yield, or a tree's `repeat any`
    starts_turns: bool  # some ability gives something as a turn starts
    flowers_vary: bool  # some ability's flowers depend on a count
    varan: I32
    starters: I32
    animal_kinds: I32
    tree_kinds: I32
    repeat_trees: int  # bits: the kinds that let every action be repeated, whatever any count
    level_slots: Annotated[list[int], 3]
    slot_level: Annotated[list[U8], SLOTS]
    rocks: I32  # the circle's length
    longest_move: I32  # whatever the wind
    rock_bonus: Annotated[list[U8], limits.MAX_ROCKS]  # an action, or NO_BONUS
    cell_bonus: Annotated[list[U8], len(CELL_NAMES)]  # the same
    cell_extra: Annotated[list[U8], len(CELL_NAMES)]  # what a cell adds to its action's total, or to the one fragment
    bonus_cells: I32  # bits: the cells that give a bonus action
    cells_giving: Annotated[list[I32], len(ACTION_NAMES)]  # bits: those that give each action
    most_extra: Annotated[list[U8], len(ACTION_NAMES)]  # that any of them adds
    lines_yielding: Annotated[list[U8], len(ELEMENT_NAMES)]  # bits: the lines below that yield each element
    forest_lines: I32  # how many columns and rows yield something once filled
    line_cells: Annotated[list[I32], len(LINE_NAMES)]  # bits
    line_yield: Annotated[list[Totals], len(LINE_NAMES)]
    tree_cost: Prices
    tree_yield: Annotated[list[Totals], limits.MAX_TREE_KINDS]
    card_cost: Annotated[list[I8], limits.MAX_ANIMAL_KINDS]
    card_level: Annotated[list[I8], limits.MAX_ANIMAL_KINDS]
    card_yield: Annotated[list[Totals], limits.MAX_ANIMAL_KINDS]
    spirit_yield: Annotated[list[Totals], limits.MAX_PLAYERS]
    tree_repeats: Annotated[list[U8], limits.MAX_TREE_KINDS]  # bits: actions
    tagged_trees: int  # bits: the kinds that have any tag
    tree_tags: Annotated[list[int], limits.MAX_TREE_KINDS]  # bits
    card_tags: Annotated[list[int], limits.MAX_ANIMAL_KINDS]  # bits
    lasting: Abilities
    at_turn_start: Abilities
    clauses: Annotated[list[ClauseData], _MOST_CLAUSES]


@record
class Seat(Record):
    """It fills two cache lines exactly, and is copied often."""

    total: Totals  # line, forest and abilities
    forest: Totals  # trees, filled columns and rows, and the spirit's fixed yield
    owned_total: Totals  # deck, line and discard pile
    kinds: int  # bits: the kinds of tree planted
    cells: I32  # bits: the cells filled
    deck_size: I32
    known: I32  # attracted cards on top of the deck, which is the end of its array
    discard_size: I32
    line_size: I32
    fragments: I16
    spent: I16  # this round's fragments and varans, not yet back in their stocks
    banished: I16
    ignored_count: I16
    rock: I16
    fire: I16
    tiles: Three
    goal: Annotated[list[I16], 3]
    bust_limit: I8
    actions: I8  # left this round
    repeats: U8  # bits: the actions that it may take again in one turn
    is_fireproof: bool
    gains_can_change: bool  # as for `Ability`, of any that is lasting and in force
    barred_slots: int  # bits: the market slots that it may not take from
    barred_trees: int  # bits


@record
class Piles(Record):
    deck: Pile
    discard: Pile
    line: Pile
    ignored: Pile  # for each card of the line, whether a fragment cancelled its symbol


@record
class DueBonuses(Record):
    """The bonus actions that abilities gave as the turn started, and that are still to be offered."""

    count: U8
    action: Annotated[list[U8], limits.MAX_BONUSES]
    extra: Annotated[list[U8], limits.MAX_BONUSES]


@record
class Interrupt(Record):
    """Raised by another thread to end play at once. A strategy that thinks for long should watch it."""

    raised: bool


@record
class Game(Record):
    rules: Annotated[RuleData, LINK]
    interrupt: Annotated[Interrupt, LINK]
    options: int  # bits: the legal answers to `decision`
    decision: I32
    seat: I32  # whose decision it is
    players: I32
    round: I32
    sacred_tree: I32  # NOBODY until a random first seat is drawn
    drawn: I32  # bits: the seats that have stopped drawing
    hiding: I32  # the most that any player reads of its rivals
    used: I32  # bits: the kinds of action taken this turn
    budget: I32  # the sun or water left in this action
    bonus: I32  # the kind of bonus action on offer
    bonus_extra: I32  # what it adds to its action's total, or to the one fragment
    tree: I32  # the kind being planted
    jumped: Annotated[list[I8], _MOST_JUMPS]  # the seats jumped, in order
    jumps: I32
    robbed: I32  # how many of them have been dealt with
    varan_stock: I32
    fragment_stock: I32
    fire_stock: Three
    circle: Three  # fire tiles of value 2, 3 and 4
    attracted: Three  # this round, by level
    ran_out: I32
    winners: I32  # bits
    barred_seat: I8  # the seat that may not attract `barred_card`, or NOBODY
    barred_card: U8
    due: DueBonuses
    behind: Annotated[list[I16], limits.MAX_PLAYERS]  # as the round began; kept only where there are abilities
    gaps: int  # bits: the market slots to refill
    spirit_on: Annotated[list[I8], limits.MAX_ROCKS]
    market: Annotated[list[U8], SLOTS]
    market_price: Prices
    tree_price: Prices
    tree_stock: Annotated[list[I16], limits.MAX_TREE_KINDS]
    seats: Annotated[list[Seat], limits.MAX_PLAYERS]
    # Only abilities read what follows within a turn, so `step.copy_board` leaves most of it out.
    planted: Annotated[list[Annotated[list[U8], len(CELL_NAMES)]], limits.MAX_PLAYERS]  # each forest's trees
    counts: Annotated[list[Annotated[list[I32], len(COUNT_NAMES)]], limits.MAX_PLAYERS]
    stack_size: Three
    stacks: Annotated[list[Annotated[list[U8], limits.MAX_MARKET_CARDS]], 3]
    piles: Annotated[list[Piles], limits.MAX_PLAYERS]


BOARD_BYTES = offset_of(Game, "planted")


@record
class Aside(Record):
    """What drawing keeps out of sight: seats as they began the round, and lines that are finished."""

    seats: Annotated[list[Seat], limits.MAX_PLAYERS]
    piles: Annotated[list[Piles], limits.MAX_PLAYERS]
    seat_before: Seat
    piles_before: Piles
