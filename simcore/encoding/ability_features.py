"""What abilities give, as counts: to each seat as it stands, and through each card or tree that could be taken.

A clause is described by what it would give now, so one never seen before reads like any other. A fixed `+1 sun` is in
the yields instead. Users' strategies read these as they are, and encoding 2 holds a summary.
"""

from typing import Annotated

from lfsim.simcore.encoding.forecast_layout import QUARTERS, SeatAbilities, SeatForecast, TurnEffects
from lfsim.simcore.encoding.layout import ByAction
from lfsim.simcore.encoding.observation import places_after
from lfsim.simcore.encoding.option_features import MOST_OPTIONS
from lfsim.simcore.engine import abilities, forest
from lfsim.simcore.engine.abilities import Gains, new_gains
from lfsim.simcore.engine.drawing import card_count
from lfsim.simcore.engine.start_state import copy_game
from lfsim.simcore.engine.state import Ability, Game, Pile, Totals
from lfsim.simcore.limits import MAX_GAIN, MAX_PLAYERS, MAX_YIELD
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import I16, Record, record, size_of
from lfsim.simcore.native.vectors import add
from lfsim.simcore.rulebook.abilities import EFFECTS, REPEAT_ANY
from lfsim.simcore.terms import ATTRACTING, ENOUGH, FRAGMENT, PLANTING

_REPEAT = EFFECTS.index("repeat attract")
_REPEAT_ANY = EFFECTS.index(REPEAT_ANY)
_FIREPROOF = EFFECTS.index("fireproof")
_FRAGMENTS = EFFECTS.index("fragment")
_ACTIONS = EFFECTS.index("action")
_scratch_game = scratch(Game)


@record
class Effects(Record):
    elements: Annotated[list[I16], 5]
    repeats: ByAction  # clauses that let the action be repeated
    fireproof: I16  # clauses
    fragments: I16  # as a turn starts, as are the rest
    actions: I16
    bonuses: ByAction  # bonus actions
    bonus_extras: ByAction  # what they add to their actions' totals


@record
class OptionAbilities(Record):
    """Of a card as if it were in the line, or a tree as if it were planted. Zeros for any other option."""

    own: Effects  # what its own clauses give
    through_others: Effects  # what the seat's other abilities gain or lose by counting it


@record
class AbilitiesSeen(Record):
    seats: Annotated[list[Effects], MAX_PLAYERS]  # the player to move first, then clockwise
    options: Annotated[list[OptionAbilities], MOST_OPTIONS]


EFFECT_COUNTS = size_of(Effects) // 2
_new_effects, _new_option = scratch(Effects), scratch(OptionAbilities)
# A summary counts an effect up to this.
_MOST_SUMMED = 8


@kernel
def _bounded(amount: int) -> int:
    return max(-MAX_GAIN, min(amount, MAX_GAIN))


@subroutine
def _count(effects: Effects, gains: Gains, sign: int) -> None:
    amounts = gains.amounts
    for at in range(5):
        effects.elements[at] += sign * _bounded(amounts[at])
        effects.repeats[at] += sign * (amounts[_REPEAT + at] + amounts[_REPEAT_ANY])
    effects.fireproof += sign * amounts[_FIREPROOF]
    effects.fragments += sign * _bounded(amounts[_FRAGMENTS])
    effects.actions += sign * _bounded(amounts[_ACTIONS])
    for at in range(gains.bonuses.count):
        effects.bonuses[gains.bonuses.action[at]] += sign
        effects.bonus_extras[gains.bonuses.action[at]] += sign * gains.bonuses.extra[at]


@subroutine
def _count_seat(effects: Effects, game: Game, who: int, sign: int) -> None:
    gains = new_gains()
    abilities.gather(game, who, game.rules.lasting, gains)
    _count(effects, gains, sign)
    abilities.gather(game, who, game.rules.at_turn_start, gains)
    _count(effects, gains, sign)


@kernel
def _see_piece(seen: OptionAbilities, before: Game, after: Game, lasting: Ability, at_turn_start: Ability) -> None:
    own = new_gains()
    abilities.clear(own)
    abilities.add_gains(after, after.seat, lasting, own)
    abilities.add_gains(after, after.seat, at_turn_start, own)
    _count(seen.own, own, 1)
    _count_seat(seen.through_others, after, after.seat, 1)
    _count_seat(seen.through_others, before, before.seat, -1)
    _count(seen.through_others, own, -1)


@subroutine
def _see_option(seen: OptionAbilities, game: Game, option: int) -> None:
    rules = game.rules
    after = _scratch_game()
    copy_game(after, game)
    seat = after.seats[game.seat]
    if game.decision == PLANTING:
        forest.grow(after, game.seat, option, lowest_bit(forest.open_cells(seat.cells)))
        _see_piece(seen, game, after, rules.lasting.of_tree[option], rules.at_turn_start.of_tree[option])
    else:
        card = game.market[option]
        after.piles[game.seat].line[seat.line_size] = card
        seat.line_size += 1
        add(seat.total, rules.card_yield[card])
        _see_piece(seen, game, after, rules.lasting.of_card[card], rules.at_turn_start.of_card[card])


@subroutine
def describe_abilities(seen: AbilitiesSeen, game: Game) -> None:
    """The options are in the order in which `describe` lists them."""
    clear(seen)
    for who in range(game.players):
        _count_seat(seen.seats[places_after(game, game.seat, who)], game, who, 1)
    left = game.options if game.decision in (ATTRACTING, PLANTING) else 0
    for at in range(count_bits(left)):
        if lowest_bit(left) != ENOUGH:
            _see_option(seen.options[at], game, lowest_bit(left))
        left &= left - 1


@kernel
def _summed(count: int, more: int) -> int:
    return max(-_MOST_SUMMED, min(count + more, _MOST_SUMMED))


@subroutine
def _sum_up(summary: TurnEffects, effects: Effects) -> None:
    fragments = effects.fragments + effects.bonuses[FRAGMENT] + effects.bonus_extras[FRAGMENT]
    summary.free_fragments = _summed(summary.free_fragments, fragments)
    summary.fireproof = _summed(summary.fireproof, effects.fireproof)
    summary.further_actions = _summed(summary.further_actions, effects.actions)
    for action in range(FRAGMENT):
        summary.repeats[action] = _summed(summary.repeats[action], effects.repeats[action])
        summary.bonuses[action] = _summed(summary.bonuses[action], effects.bonuses[action])
        summary.bonus_extras = _summed(summary.bonus_extras, effects.bonus_extras[action])


@subroutine
def _count_cards(effects: Effects, game: Game, who: int, pile: Pile, count: int) -> None:
    gains = new_gains()
    for at in range(count):
        lasting, at_turn_start = game.rules.lasting.of_card[pile[at]], game.rules.at_turn_start.of_card[pile[at]]
        if lasting.end or at_turn_start.end:
            abilities.clear(gains)
            abilities.add_gains(game, who, lasting, gains)
            abilities.add_gains(game, who, at_turn_start, gains)
            _count(effects, gains, 1)


@subroutine
def expect_abilities(seen: SeatAbilities, forecast: SeatForecast, game: Game, who: int) -> None:
    """After `expect_lines`: sum up a seat's abilities, and add the elements that they give to its expected totals."""
    seat, piles = game.seats[who], game.piles[who]
    in_force, in_cards = _new_effects(), _new_effects()
    clear(seen)
    clear(in_force)
    clear(in_cards)
    _count_seat(in_force, game, who, 1)
    _count_cards(in_cards, game, who, piles.line, seat.line_size)
    for element in range(5):
        in_force.elements[element] -= in_cards.elements[element]
    _count_cards(in_cards, game, who, piles.deck, seat.deck_size)
    _count_cards(in_cards, game, who, piles.discard, seat.discard_size)
    _sum_up(seen.in_force, in_force)
    _sum_up(seen.in_cards, in_cards)
    for element in range(5):
        drawn = QUARTERS * in_cards.elements[element] * forecast.next_cards // max(card_count(seat), 1)
        quarters = _bounded(QUARTERS * in_force.elements[element] + drawn)
        forecast.next_total[element] += quarters
        forecast.usual_total[element] += quarters


@subroutine
def note_option_abilities(summary: TurnEffects, gain: Totals, game: Game, option: int) -> None:
    seen = _new_option()
    clear(seen)
    _see_option(seen, game, option)
    _sum_up(summary, seen.own)
    _sum_up(summary, seen.through_others)
    for element in range(5):
        more = seen.own.elements[element] + seen.through_others.elements[element]
        gain[element] += max(-MAX_YIELD, min(more, MAX_YIELD))
