"""The named parts of an observation. All are 16-bit counts in the game's own units; a flag is 0 or 1."""

import ctypes
from collections.abc import Iterator
from typing import Annotated, Any

from lfsim.simcore.engine.state import Totals
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.primitives import view_as
from lfsim.simcore.native.structs import I16, Record, record, size_of
from lfsim.simcore.terms import CELL_NAMES, DECISIONS

Three = Annotated[list[I16], 3]
Four = Annotated[list[I16], 4]
Flags = Annotated[list[I16], 6]
ByAction = Annotated[list[I16], 5]
# Chances are counted in parts of this, and a card's mean yield in parts of MEAN_PARTS.
CHANCE_PARTS, MEAN_PARTS = 64, 16


@record
class Shared(Record):
    """The decision, the rules and the middle of the table; then what only the player to move needs."""

    decision: Annotated[list[I16], DECISIONS]
    players: Three  # flags for two, three and four
    aim: Three  # left at 0, unless only one route counts for the player
    round: I16
    goals: Three
    circle_capacity: I16
    readings: Four  # flags: varans per value, fragments that ignore, fragments in a chain, optional bonuses
    circle: Three
    heat: I16
    attracted: Three  # this round, by level
    varan_stock: I16
    fire_stock: Three  # counted up to 8, as is the next
    fragment_stock: I16
    market: Annotated[list[Totals], 3]  # the summed yields of each level
    cheap_cards: Four  # face up at a cost of at most 2, 3, 5 and 8
    affordable: Totals  # the summed yields of the cards that it can pay for, solitary ones apart
    affordable_cards: I16
    budget: I16  # what the action under way still brings: sun, water, a bonus's extra, or a new kind's point
    used: ByAction
    legal: ByAction
    bonus: ByAction
    victim: Three  # clockwise from the player
    last_card: Totals  # the yield of the piece in hand, be it a card or a tree
    next_card: Totals  # the mean of those that could come
    bust_chance: I16
    room: Three  # flags: busted, one symbol short of it, two short
    cells: Annotated[list[I16], len(CELL_NAMES)]
    is_drawing: I16  # 0 once the line is stopped


@record
class SeatSeen(Record):
    total: Totals  # line and forest
    forest: Totals
    owned: Totals
    deck: Totals
    on_top: Totals  # attracted cards, which are drawn next
    deck_size: I16
    on_top_size: I16
    discard_size: I16
    line_size: I16
    fragments: I16
    has_fragment: I16
    actions: I16
    can_repeat: I16
    missing: Three  # points, on each route
    score_sum: I16
    nearly: Annotated[list[Three], 3]  # flags by route: at the goal, within 1 point, within 3
    tiles: Three
    slack: Three  # 4 if this turn could just reach the goal, more with points to spare, down to 0 if far off
    could_finish: Three
    fire_in_reach: I16  # tiles that its water puts out
    is_burnt: I16
    new_kinds: Four  # in stock at a cost of at most 4, 6, 9, and at any cost
    kinds_in_reach: I16
    plant_short: I16  # of one more new kind
    trees: I16
    line_in_reach: I16  # a row or column lacks one cell
    cell_bonuses: Four  # on open cells: attract, extinguish, plant, fragment
    rock_bonuses: Three  # within its wind: attract, extinguish, plant
    steals_in_reach: I16
    to_rocks: Three  # how near the next rock with each of those bonuses is, from 6 down to 0
    to_spirit: I16  # how near the next spirit ahead is
    to_player: I16  # how near it is to jumping the player to move
    from_player: I16
    place: I16  # in this round's order, from 0
    acts_first_next: I16


@record
class Observation(Record):
    shared: Shared
    seats: Annotated[list[SeatSeen], MAX_PLAYERS]  # the player to move first, then clockwise


@record
class OptionSeen(Record):
    """One legal option, described by what it is and does. Trees and cells have records of their own, of this size."""

    kind: Flags  # the draw, action, level, fire value or route; or the bonus that it leads to
    declines: I16
    cost: I16
    gain: Totals
    more: I16  # options that are open afterwards: the player's in this action, or rivals' to jump it
    points: I16  # scored at once
    extra: I16
    is_last: I16  # of its kind
    rivals: Three  # clockwise: those jumped
    tiles: Three  # that it could steal, by route
    exposed: I16  # to rivals who may still jump it this round
    to_spirit: I16
    near: Four  # how near it comes to each bonus: attract, extinguish, plant, fragment


@record
class TreeSeen(Record):
    """A kind of tree. Its yield counts at once, so it may change what the rest of the turn can do."""

    more_rock_bonuses: Flags  # that its wind brings in reach
    _declines: I16
    cost: I16
    gain: Totals
    new_kinds_in_reach: I16  # afterwards
    points: I16
    gives_repeat: I16
    is_last: I16  # in stock
    rivals_denied: Three  # clockwise: those who lack a kind that is running out
    _trees: I16
    more_fire: I16  # tiles that its water brings in reach
    meets_flowers_goal: I16
    is_burnt: I16  # afterwards
    more_spirits: I16  # 4 for each that its wind brings in reach
    more_cards: I16  # that its sun brings in reach
    _extinguish: I16
    cheap_new_kinds: I16
    _fragment: I16


@record
class CellSeen(Record):
    bonus: Flags
    _declines_and_cost: Annotated[list[I16], 2]
    line_yield: Totals  # of its row and column, in twelfths, by how near it brings them
    _more: I16
    points: I16
    bonus_extra: I16
    _is_last_to_spirit: Annotated[list[I16], 9]
    near: Four


as_tree, as_cell = view_as(TreeSeen), view_as(CellSeen)
INPUTS, OPTION_INPUTS = size_of(Observation) // 2, size_of(OptionSeen) // 2


def inputs_for(players: int) -> int:
    """Those after them stay 0."""
    return (size_of(Shared) + players * size_of(SeatSeen)) // 2


def parts_of(layout: Any, prefix: str = "", first: int = 0) -> Iterator[tuple[str, slice]]:
    """Each part's name, such as `shared.heat` or `seats.0.total`, and its place among the counts."""
    for name, kind in layout._fields_:
        start = first + getattr(layout, name).offset // 2
        if issubclass(kind, ctypes.Structure):
            yield from parts_of(kind, f"{prefix}{name}.", start)
        elif issubclass(kind, ctypes.Array) and issubclass(item := vars(kind)["_type_"], ctypes.Structure):
            for at in range(size_of(kind) // size_of(item)):
                yield from parts_of(item, f"{prefix}{name}.{at}.", start + at * size_of(item) // 2)
        elif not name.startswith("_padding"):
            yield prefix + name, slice(start, start + size_of(kind) // 2)
