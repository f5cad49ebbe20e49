"""Taking up a game in the middle: dealing what nobody remembers, and playing the steps that are already chosen."""

from typing import Annotated

from lfsim.simcore.engine.abilities import recount
from lfsim.simcore.engine.drawing import remember_seat
from lfsim.simcore.engine.match import Match
from lfsim.simcore.engine.state import Aside, Game, Pile, Piles, Seat
from lfsim.simcore.engine.step import apply
from lfsim.simcore.engine.streams import Stream, next_luck, pick, start_stream
from lfsim.simcore.engine.upkeep import level_to_reveal, note_barred_slots, reveal
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import copy_bytes
from lfsim.simcore.native.structs import I32, LINK, U8, Record, record, size_of
from lfsim.simcore.native.vectors import add
from lfsim.simcore.terms import DRAW, DRAWING, LONELINESS

# A turn can take every card and fire tile, and chain a bonus from each cell.
MAX_STEPS = 1024
_GAME_BYTES = size_of(Game)
_DEALER = 2 * MAX_PLAYERS + 1  # the first stream that no deck, market or mind has


@record
class Unknown(Record):
    """What a position leaves open about one seat. The cards concerned wait in its deck, under the known ones."""

    line: bool
    split: bool  # which of them are in the discard pile
    to_discard: I32  # how many go there; -1 if that is not known
    to_keep: I32  # or how many stay


@record
class Unknowns(Record):
    seats: Annotated[list[Unknown], MAX_PLAYERS]


@record
class StartState(Record):
    """Where the games of a batch begin, and what the seat to move does first."""

    game: Annotated[Game, LINK]
    unknowns: Unknowns
    dealer: Stream
    step_count: int
    steps: Annotated[list[U8], MAX_STEPS]


@kernel
def _take_unknown_card(seat: Seat, piles: Piles, dealer: Stream) -> int:
    place = pick(next_luck(dealer), seat.deck_size - seat.known)
    card = piles.deck[place]
    seat.deck_size -= 1
    for at in range(place, seat.deck_size):
        piles.deck[at] = piles.deck[at + 1]
    return card


@kernel
def _deal_line(game: Game, seat: Seat, piles: Piles, dealer: Stream) -> None:
    """The line of a player who stops as soon as one more card could bust it."""
    while seat.deck_size > seat.known and (not seat.line_size or seat.total[LONELINESS] < seat.bust_limit - 1):
        card = _take_unknown_card(seat, piles, dealer)
        piles.line[seat.line_size], piles.ignored[seat.line_size] = card, False
        seat.line_size += 1
        add(seat.total, game.rules.card_yield[card])
    if seat.actions and seat.total[LONELINESS] >= seat.bust_limit:
        seat.actions = 1


@kernel
def _deal_discards(seat: Seat, piles: Piles, unknown: Unknown, dealer: Stream) -> None:
    cards = seat.deck_size - seat.known
    count = unknown.to_discard
    if count < 0:
        count = cards - unknown.to_keep if unknown.to_keep >= 0 else pick(next_luck(dealer), cards + 1)
    for _ in range(min(count, cards)):
        piles.discard[seat.discard_size] = _take_unknown_card(seat, piles, dealer)
        seat.discard_size += 1


@kernel
def deal_market(game: Game, dealer: Stream) -> None:
    while game.gaps:
        if game.stack_size[level_to_reveal(game)]:
            reveal(game, next_luck(dealer))
        else:
            game.gaps &= game.gaps - 1
    note_barred_slots(game)


@kernel
def _put_back(seat: Seat, deck: Pile, card: int) -> None:
    deck[seat.deck_size] = card
    seat.deck_size += 1
    seat.known = 0


@kernel
def hide_line(game: Game, aside: Aside) -> None:
    """The others draw after the seat to move, afresh if they had drawn, and see it as it began the round.

    A game does not hold which of the cards drawn had lain on top, or whether the discards were shuffled in meanwhile.
    """
    game.drawn = 0
    remember_seat(game, aside)
    seat, piles, deck = aside.seat_before, game.piles[game.seat], aside.piles_before.deck
    discarded = max(min(seat.spent - seat.banished - seat.ignored_count, seat.discard_size), 0)
    for at in range(seat.line_size):
        _put_back(seat, deck, piles.line[at])
    for _ in range(discarded):
        seat.discard_size -= 1
        _put_back(seat, deck, piles.discard[seat.discard_size])
    for _ in range(seat.banished):
        _put_back(seat, deck, game.rules.varan)
        add(seat.owned_total, game.rules.card_yield[game.rules.varan])
    seat.total = seat.forest
    seat.fragments += seat.spent
    seat.line_size = seat.ignored_count = seat.spent = seat.banished = 0
    if game.rules.must_recount:
        # A recount works on a seat in the game, so the two change places for a moment.
        aside.seats[game.seat] = game.seats[game.seat]
        game.seats[game.seat] = seat
        recount(game, game.seat)
        aside.seat_before = game.seats[game.seat]
        game.seats[game.seat] = aside.seats[game.seat]


@kernel
def deal(game: Game, aside: Aside, unknowns: Unknowns, dealer: Stream, key: int) -> None:
    """Give every card its place, for the game that has this key."""
    start_stream(dealer, key, _DEALER)
    for who in range(game.players):
        if unknowns.seats[who].line:
            _deal_line(game, game.seats[who], game.piles[who], dealer)
            recount(game, who)
        if unknowns.seats[who].split:
            _deal_discards(game.seats[who], game.piles[who], unknowns.seats[who], dealer)
    if game.decision == DRAWING:
        deal_market(game, dealer)
        hide_line(game, aside)


@kernel
def copy_game(copy: Game, game: Game) -> None:
    copy_bytes(copy, game, _GAME_BYTES)


@kernel
def take_option(match: Match, option: int, spares_luck: bool) -> None:
    """With `spares_luck` only a draw uses luck up, so that options meet the same cards for as long as they can."""
    game = match.game
    needs_luck = game.decision == DRAWING and (option == DRAW or not spares_luck)
    apply(game, match.aside, option, next_luck(match.chance[game.seat]) if needs_luck else 0)


@subroutine
def take_up(match: Match, start_state: StartState, key: int) -> None:
    """Put the start state in the place of a new game, once chance has been started with `key`."""
    game = match.game
    interrupt, hiding = game.interrupt, game.hiding
    copy_game(game, start_state.game)
    game.interrupt, game.hiding = interrupt, hiding
    deal(game, match.aside, start_state.unknowns, start_state.dealer, key)
    for step in range(start_state.step_count):
        take_option(match, start_state.steps[step], False)
