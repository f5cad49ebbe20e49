"""The named parts that encoding 2 adds. They follow from what a seat may know, but a network is slow to work them out.

An expected total is in quarters. A margin is a total less what something needs, in quarters, with EVEN_MARGIN added.
"""

from typing import Annotated

from lfsim.simcore.encoding.layout import Four, Three
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.structs import I16, Record, record, size_of

Elements = Annotated[list[I16], 5]
QUARTERS = 4
# A margin stays between 0 and twice this.
EVEN_MARGIN = 4 * QUARTERS
# What the next card could bring: one more new kind in reach, safety from varans, a fire tile, a steal, a rock that
# scores, more flowers, the flowers goal within a point, fewer flowers, a gregarious symbol, a varan.
NEW_KIND, SAFETY, FIRE_TILE, STEAL, SCORING_ROCK, MORE_FLOWERS, FLOWERS_GOAL, FEWER_FLOWERS, COMPANY, VARAN = range(10)
NextCard = Annotated[list[I16], 10]


@record
class TableForecast(Record):
    next_circle: Three  # if nothing more is attracted or put out
    next_heat: I16
    meets_others: I16  # only in training: some rival is not this network, playing for any win
    next_card_brings: NextCard  # chances in CHANCE_PARTS; but for a varan, only without a bust
    most_cards: I16  # that its sun buys
    dearest_card: I16  # the cost of the dearest that it can pay for
    card_margin: I16  # for the cheapest that it cannot
    best_yields: Elements  # among those that it can pay for, solitary ones apart
    gregarious_cards: I16  # face up
    gregarious_margin: I16  # for the cheapest of them
    to_corners: Four  # how near its forest is to a cell that attracts, extinguishes, plants or gives fragments
    scarce_kinds: I16  # that it lacks, with too few in stock for all who do
    rivals_to_act: I16  # this round
    rivals_before: I16  # it, in the next round


@record
class SeatForecast(Record):
    """`next` is about the next line that the seat begins. `usual` is about a line from all its cards, shuffled."""

    next_total: Elements
    usual_total: Elements
    next_cards: I16
    cheapest_kind: I16  # the cost, among those that it lacks
    dearest_kind: I16  # among the cheapest that would take it to the goal
    next_kind_margins: Annotated[list[I16], 2]  # for the cheapest, and for the one after
    usual_kind_margin: I16  # for the dearest
    next_heat_margin: I16
    next_fire: I16  # tiles put out, summed over a little less water, the expected, and a little more
    next_fire_margin: I16  # for the goal
    next_flowers_margin: I16
    best_flowers_margin: I16  # with every flower that it owns
    next_steal_margin: I16
    next_rock_margins: Annotated[list[I16], 2]  # for a rock that extinguishes, and one that plants
    heat_margin: I16  # this round, as are the rest
    steal_margin: I16
    can_jump: Four  # each seat, from the player to move clockwise
    to_fire_corner: I16  # how near its forest is
    to_flower_line: I16


@record
class TurnEffects(Record):
    """What abilities give besides elements, which are counted with the totals."""

    repeats: Four  # attract, extinguish, plant, move
    fireproof: I16
    free_fragments: I16
    further_actions: I16
    bonuses: Four
    bonus_extras: I16


@record
class SeatAbilities(Record):
    in_force: TurnEffects
    in_cards: TurnEffects  # of all that it owns


@record
class Forecast(Record):
    table: TableForecast
    seats: Annotated[list[SeatForecast], MAX_PLAYERS]  # the player to move first, then clockwise
    abilities: Annotated[list[SeatAbilities], MAX_PLAYERS]


@record
class Consequences(Record):
    """What one option leaves open. Each part belongs to one decision, and is 0 in the others."""

    effects: TurnEffects  # of a card or a tree
    # Of a card:
    still_affordable: Elements  # the best yields, solitary cards apart
    further_cards: I16
    leaves_gregarious: I16  # affordable
    unspent_sun: I16  # if no further card can be paid for
    # Of a move:
    jumpers: Three  # clockwise: those who may still jump it this round
    next_jumpers: I16  # the rivals' margins for that next round, summed
    next_steal_margin: I16
    next_rock_margins: Annotated[list[I16], 2]
    # Of a fire tile, or of stopping:
    is_burnt: I16
    rivals_burnt: I16
    rivals_fire: I16  # tiles left in reach of those still to act
    further_tiles: I16
    # Of a tree:
    next_kind_margin: I16


FORECAST_INPUTS, CONSEQUENCE_INPUTS = size_of(Forecast) // 2, size_of(Consequences) // 2
