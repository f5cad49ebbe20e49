"""Every decision of a chunk's games, forced ones too, as rows of numbers.

The games are played as ever but with a journal, which is then followed through the engine. So the loop that
plays needs no hook for this, and a run that asks for no decisions pays nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from lfsim.simcore.chunks import Chunk
from lfsim.simcore.engine import drawing, upkeep
from lfsim.simcore.engine.batch import Batch, game_key
from lfsim.simcore.engine.match import JOURNAL_STEPS, Journal, option_and_luck
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.start_state import deal
from lfsim.simcore.engine.state import Aside, Game
from lfsim.simcore.engine.step import apply, choice_of
from lfsim.simcore.engine.streams import Stream
from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import Columns, entry, kernel
from lfsim.simcore.native.primitives import copy_bytes, count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import Record, aligned, record, size_of
from lfsim.simcore.terms import (
    ACTING,
    ATTRACTING,
    DECISIONS,
    DRAW,
    DRAWING,
    ELEMENT_NAMES,
    GAME_OVER,
    LONELINESS,
    PLACING,
    PLANTING,
    REVEALING,
    ROUTE_NAMES,
    VARANS,
)

# The deciding seat as it stood before it chose.
SITUATION = ("loneliness", "line_size", "fragments", "actions_left", "rock", "heat", *ELEMENT_NAMES, *ROUTE_NAMES)
# `game` counts from the log's first; `earlier` is how many decisions of this kind the seat has made in the game.
FIELDS = ("game", "round", "seat", "decision", "earlier", "options", "choice", "drawn", "bust_chance", *SITUATION)
_GAME, _ROUND, _SEAT, _DECISION, _EARLIER, _OPTIONS, _CHOICE, _DRAWN, _BUST_CHANCE = range(9)
_LONELINESS, _LINE_SIZE, _FRAGMENTS, _ACTIONS_LEFT, _ROCK, _HEAT, _TOTALS = range(9, 16)
_SCORES = _TOTALS + len(ELEMENT_NAMES)
# A chance is kept as a whole number of these.
CERTAIN = 10**9
NO_CARD = -1
_GAMES_IN_A_LOG = 250
_GAME_BYTES = size_of(Game)
_new_dealer = scratch(Stream)


@record
class _Follower(Record):
    game: Game
    aside: Aside
    step: int  # of the journal
    followed: int  # games
    row: int
    made: Annotated[list[Annotated[list[int], DECISIONS]], MAX_PLAYERS]


@kernel
def _note(follower: _Follower, rows: Columns, number: int, option: int) -> None:
    game = follower.game
    row = follower.row
    seat = game.seats[game.seat]
    rows[_GAME, 0, row] = number
    rows[_ROUND, 0, row] = game.round
    rows[_SEAT, 0, row] = game.seat
    rows[_DECISION, 0, row] = game.decision
    rows[_EARLIER, 0, row] = follower.made[game.seat][game.decision]
    rows[_OPTIONS, 0, row] = count_bits(game.options)
    rows[_CHOICE, 0, row] = choice_of(game, option)
    rows[_DRAWN, 0, row] = NO_CARD
    can_draw = game.decision == DRAWING and game.options >> DRAW & 1
    rows[_BUST_CHANCE, 0, row] = round(drawing.bust_chance(game) * CERTAIN) if can_draw else -1
    rows[_LONELINESS, 0, row] = seat.total[LONELINESS]
    rows[_LINE_SIZE, 0, row] = seat.line_size
    rows[_FRAGMENTS, 0, row] = seat.fragments
    rows[_ACTIONS_LEFT, 0, row] = seat.actions
    rows[_ROCK, 0, row] = seat.rock
    rows[_HEAT, 0, row] = upkeep.heat(game)
    for element in range(_SCORES - _TOTALS):
        rows[_TOTALS + element, 0, row] = seat.total[element]
    for route in range(3):
        rows[_SCORES + route, 0, row] = score(seat, route)


@kernel
def _note_offer(game: Game, offers: Columns, number: int) -> None:
    slots = game.options
    while slots:
        offers[number, game.seat, game.market[lowest_bit(slots)]] = 1
        slots &= slots - 1


@kernel
def set_up_again(game: Game, aside: Aside, batch: Batch, number: int, hiding: int) -> None:
    start = batch.start_state.game if batch.has_start_state else batch.seatings[number % batch.seating_count].start
    copy_bytes(game, start, _GAME_BYTES)
    game.hiding = hiding
    if batch.has_start_state:
        deal(game, aside, batch.start_state.unknowns, _new_dealer(), game_key(batch.key, number))


@kernel
def _set_up(follower: _Follower, batch: Batch, number: int) -> None:
    game = follower.game
    set_up_again(game, follower.aside, batch, number, batch.hiding)
    for who in range(game.players):
        seat = game.seats[who]
        made = follower.made[who]
        for decision in range(DECISIONS):
            made[decision] = 0
        # A game that starts from a position has a past.
        made[PLANTING] = made[PLACING] = count_bits(seat.cells) - 1
        made[ATTRACTING] = max(drawing.card_count(seat) - seat.owned_total[VARANS] - game.rules.starters, 0)
    follower.made[game.seat][ACTING] = count_bits(game.used)


@kernel
def _follow_game(follower: _Follower, journal: Journal, rows: Columns, offers: Columns, number: int) -> None:
    game = follower.game
    while game.decision != GAME_OVER and follower.step < journal.length:
        option, luck = option_and_luck(journal.steps[follower.step])
        follower.step += 1
        if game.decision >= REVEALING:
            apply(game, follower.aside, 0, luck)
            continue
        _note(follower, rows, number, option)
        if game.decision == ATTRACTING and not follower.made[game.seat][ATTRACTING]:
            _note_offer(game, offers, number)
        follower.made[game.seat][game.decision] += 1
        apply(game, follower.aside, option, luck)
        if option == DRAW:
            rows[_DRAWN, 0, follower.row] = drawing.last_card(game)
        follower.row += 1


@entry("the log of decisions")
def follow(follower: _Follower, batch: Batch, rows: Columns, offers: Columns) -> None:
    """Fill `rows[field, 0, decision]` and `offers[game, seat, card]` for the batch's next games."""
    follower.row = 0
    for number in range(offers.shape[0]):
        _set_up(follower, batch, batch.first_game + follower.followed)
        _follow_game(follower, batch.match.journal, rows, offers, number)
        follower.followed += 1


@dataclass(frozen=True)
class DecisionLog:
    """The decisions of some games, in the order made."""

    games: range
    columns: dict[str, np.ndarray]  # by FIELDS; `bust_chance` is -1 where no card can be drawn
    places: np.ndarray  # by game and seat: the place in the line-up that sat there
    members: np.ndarray | None  # by game: which member of a panel played it
    first_offers: np.ndarray  # by game, seat and card: whether it was affordable when the seat took its first card


def whole_in_journal(chunk: Chunk, journal: Journal) -> Iterator[Chunk]:
    """A chunk that has been played; or, if its journal overflowed, the chunk again and again with fewer games."""
    games = chunk.games
    if journal.length < JOURNAL_STEPS:
        yield chunk
        return
    if len(games) == 1:
        raise InputError(f"Game {games.start} has over {JOURNAL_STEPS:,} decisions, the limit. Lower round_cap.")
    for half in (games[: len(games) // 2], games[len(games) // 2 :]):
        journal.length = 0
        chunk.rewind(half)
        chunk.play()
        yield from whole_in_journal(chunk, journal)


def logs_of(chunk: Chunk, journal: Journal) -> Iterator[DecisionLog]:
    """The decisions of a chunk that has been played. Each log is valid until the next is asked for."""
    for part in whole_in_journal(chunk, journal):
        yield from _logs_of_whole(part, journal)


def _logs_of_whole(chunk: Chunk, journal: Journal) -> Iterator[DecisionLog]:
    games = chunk.games
    follower = aligned(_Follower)
    rows = np.empty((len(FIELDS), 1, journal.length), np.int32)
    orders = np.array([order for order, _ in chunk.seatings])
    for first in range(0, len(games), _GAMES_IN_A_LOG):
        some = games[first : first + _GAMES_IN_A_LOG]
        offers = np.zeros((len(some), len(chunk.lineup), len(chunk.rules.animals)), np.int32)
        follow(follower, chunk.batch, rows, offers)
        columns = dict(zip(FIELDS, rows[:, 0, : follower.row], strict=True))
        places = orders[np.arange(some.start, some.stop) % len(orders)]
        members = chunk.member_in(some) if chunk.batch.member_count > 1 else None
        yield DecisionLog(some, columns, places, members, offers > 0)
