"""The first phase of a round: turning cards into a line."""

from lfsim.simcore.engine.abilities import keep_current
from lfsim.simcore.engine.state import Aside, Game, Pile, Piles, RuleData, Seat
from lfsim.simcore.engine.streams import pick
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import BLOCK, copy_block, count_bits, either
from lfsim.simcore.native.vectors import add, subtract
from lfsim.simcore.terms import (
    BETWEEN_ACTIONS,
    BUSTS,
    DISCARD,
    DRAW,
    DRAWING,
    FRAGMENTS_SPENT,
    IGNORE,
    LONELINESS,
    READS_PILES,
    SOLITARY,
    STOP,
)


@kernel
def next_seat(game: Game, seat: int) -> int:
    return seat + 1 if seat + 1 < game.players else 0


@kernel
def copy_cards(target: Pile, to: int, source: Pile, count: int) -> None:
    copy_block(target, to, source, 0)
    done = BLOCK
    while done < count:
        copy_block(target, to + done, source, done)
        done += BLOCK


@kernel
def _copy_piles(game: Game, target: Piles, source: Piles, count: int) -> None:
    if game.hiding == READS_PILES:
        copy_cards(target.deck, 0, source.deck, count)
        copy_cards(target.discard, 0, source.discard, count)
        copy_cards(target.line, 0, source.line, count)
        if game.rules.fragment_ignores:
            copy_cards(target.ignored, 0, source.ignored, count)


@kernel
def card_count(seat: Seat) -> int:
    return seat.deck_size + seat.line_size + seat.discard_size


@kernel
def last_card(game: Game) -> int:
    return game.piles[game.seat].line[game.seats[game.seat].line_size - 1]


@kernel
def next_cards(seat: Seat, piles: Piles) -> tuple[Pile, int, int]:
    """The cards that the next draw could turn up, each as likely: a pile, and a range of places in it."""
    if seat.deck_size:
        return piles.deck, either(seat.known > 0, seat.deck_size - 1, 0), seat.deck_size
    return piles.discard, 0, seat.discard_size


@kernel
def bust_chance(game: Game) -> float:
    """The exact chance that one more card brings the player to the bust limit."""
    seat = game.seats[game.seat]
    if seat.total[LONELINESS] != seat.bust_limit - 1:
        return 0.0
    pile, first, end = next_cards(seat, game.piles[game.seat])
    solitary = 0
    for position in range(first, end):
        solitary += game.rules.card_yield[pile[position]][SOLITARY]
    return solitary / max(end - first, 1)


@kernel
def _can_draw(seat: Seat) -> bool:
    return (seat.total[LONELINESS] < seat.bust_limit) & (seat.deck_size + seat.discard_size > 0)


@kernel
def offer_drawing(game: Game, seat: Seat, just_drawn: bool) -> None:
    rules = game.rules
    keep_current(game)
    can_stop = just_drawn or seat.line_size > 0
    can_spend = can_stop & (seat.fragments > 0) & (just_drawn | rules.fragment_chain)
    game.options = _can_draw(seat) << DRAW | can_stop << STOP | can_spend << DISCARD
    if rules.fragment_ignores and just_drawn and can_spend and rules.card_yield[last_card(game)][SOLITARY]:
        game.options |= 1 << IGNORE


@kernel
def is_carefree(seat: Seat, is_varan: bool) -> bool:
    """After a draw: no card could bust the line, and no fragment could banish a varan."""
    could_bust = seat.total[LONELINESS] >= seat.bust_limit - 1
    could_banish = is_varan & (seat.fragments > 0)
    return (not could_bust | could_banish) & (seat.deck_size + seat.discard_size > 0)


@kernel
def _is_last_to_draw(game: Game) -> bool:
    return count_bits(game.drawn) == game.players - 1


@kernel
def remember_seat(game: Game, aside: Aside) -> None:
    """Keep the drawing seat as it stands, to show to those who draw after it."""
    seat = game.seats[game.seat]
    aside.seat_before = seat
    _copy_piles(game, aside.piles_before, game.piles[game.seat], card_count(seat))


@kernel
def begin_line(game: Game, aside: Aside, who: int) -> None:
    game.seat = who
    game.decision = DRAWING
    game.options = 1 << DRAW
    if game.hiding and not _is_last_to_draw(game):
        remember_seat(game, aside)


@kernel
def turn_card(rules: RuleData, seat: Seat, piles: Piles, luck: int) -> int:
    """Move the deck's top card to the line, and say which it was."""
    if not seat.deck_size:
        copy_cards(piles.deck, 0, piles.discard, seat.discard_size)
        seat.deck_size, seat.discard_size = seat.discard_size, 0
    top = seat.deck_size - 1
    is_known = seat.known > 0
    position = either(is_known, top, pick(luck, top + 1))
    card = piles.deck[position]
    length = seat.line_size
    seat.known -= is_known
    seat.deck_size = top
    seat.line_size = length + 1
    piles.deck[position] = piles.deck[top]
    piles.line[length] = card
    if rules.fragment_ignores:
        piles.ignored[length] = False
    if rules.must_recount:
        seat.gains_can_change |= rules.lasting.of_card[card].can_change
    add(seat.total, rules.card_yield[card])
    return card


@kernel
def spend_fragment(game: Game, option: int) -> None:
    seat = game.seats[game.seat]
    piles = game.piles[game.seat]
    card = last_card(game)
    seat.fragments -= 1
    seat.spent += 1
    if option == IGNORE:
        piles.ignored[seat.line_size - 1] = True
        seat.ignored_count += 1
        seat.total[LONELINESS] -= 1
    else:
        seat.line_size -= 1
        subtract(seat.total, game.rules.card_yield[card])
        if seat.ignored_count and piles.ignored[seat.line_size]:
            seat.ignored_count -= 1
            seat.total[LONELINESS] += 1
        if card == game.rules.varan:
            seat.banished += 1
            subtract(seat.owned_total, game.rules.card_yield[card])
        else:
            piles.discard[seat.discard_size] = card
            seat.discard_size += 1
    offer_drawing(game, seat, False)


@kernel
def _show_lines(game: Game, aside: Aside) -> None:
    """Everyone has stopped: lines become public, and what was spent returns to the stocks."""
    for who in range(game.players):
        seat = game.seats[who]
        if game.hiding and who != game.seat:
            game.seats[who] = aside.seats[who]
            _copy_piles(game, game.piles[who], aside.piles[who], card_count(seat))
        busted = seat.total[LONELINESS] >= seat.bust_limit
        seat.actions = 2 - busted
        game.counts[who][BUSTS] += busted
        game.counts[who][FRAGMENTS_SPENT] += seat.spent
        game.fragment_stock += seat.spent
        game.varan_stock += seat.banished
        seat.spent = seat.banished = 0
    game.drawn = game.used = 0
    game.seat = game.sacred_tree
    game.decision = BETWEEN_ACTIONS


@kernel
def stop(game: Game, aside: Aside) -> None:
    if _is_last_to_draw(game):
        _show_lines(game, aside)
        return
    who = game.seat
    if game.hiding:
        count = card_count(aside.seat_before)
        aside.seats[who] = game.seats[who]
        _copy_piles(game, aside.piles[who], game.piles[who], count)
        game.seats[who] = aside.seat_before
        _copy_piles(game, game.piles[who], aside.piles_before, count)
    game.drawn |= 1 << who
    begin_line(game, aside, next_seat(game, who))
