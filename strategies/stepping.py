"""Many games that each wait at an agent's decision, and are all moved on by one compiled call.

A game takes its luck from the same texts as `lfsim.env.env` does, so both play the same game for a seed.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from lfsim.simcore.chunks import fault_of
from lfsim.simcore.encoding.agent_view import AgentView, arrays_of, fill_view, option_of_action
from lfsim.simcore.engine.batch import FreshMind
from lfsim.simcore.engine.match import Hooks, Match, ask
from lfsim.simcore.engine.start_state import StartState, copy_game, deal
from lfsim.simcore.engine.step import ILLEGAL, apply
from lfsim.simcore.engine.streams import LUCK_BITS, Stream, start_stream
from lfsim.simcore.errors import InputError, StrategyError
from lfsim.simcore.limits import MAX_ENVS, MAX_MEMBERS, MAX_PLAYERS
from lfsim.simcore.native.compiling import entry, kernel, subroutine
from lfsim.simcore.native.primitives import copy_bytes, count_bits, lowest_bit, scratch
from lfsim.simcore.native.sha256 import Text, add_number, add_word, hash_of_letters, packed
from lfsim.simcore.native.structs import (
    LINK,
    U8,
    Record,
    address_of,
    aligned,
    column_of,
    offset_of,
    record,
    size_of,
    storage_of,
)
from lfsim.simcore.positions.position import Position
from lfsim.simcore.terms import DRAW, DRAW_ON, GAME_OVER, REVEALING
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.loading.player import Player
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE, win_share

BY_LOT = -1
_CARD, _BOT, _SEAT, _MEMBER, _DEAL = map(packed, ("/card/", "/bot/", "/seat/", "/member", "/deal"))
_NO_NUMBER = -1
# A copy is led through a game's actions again, so they are kept.
_MOST_ACTIONS = 1 << 14
# From a position, the opponents may end a game before any agent has a choice. So many such in a row are refused.
_MOST_TRIES = 1000
_MOST_BYTES = 4_000_000_000
_new_text, _new_stream = scratch(Text), scratch(Stream)


@record
class _Table(Record):
    """One game of a series, and what its agent last saw and got."""

    series: Text
    games: int  # played before this one
    name: Text  # of this game
    steps: int
    seated: Annotated[list[int], MAX_PLAYERS]  # by seat: the place in the line-up, in which the agents come first
    minds: Annotated[list[FreshMind], MAX_PLAYERS]  # by opponent
    action: int
    is_due: bool  # to begin a new game at the next step
    is_begun: bool  # with an agent's choice
    reward: float
    terminated: bool
    truncated: bool
    win_shares: Annotated[list[float], MAX_PLAYERS]
    match: Match
    seen: AgentView
    action_count: int
    actions: Annotated[list[U8], _MOST_ACTIONS]


@record
class _Tables(Record):
    each: Annotated[list[_Table], MAX_ENVS]  # only as many as are asked for have memory


@record
class _Opponent(Record):
    hooks: Annotated[Hooks, LINK]
    mind_bytes: int
    member_count: int
    members: Annotated[list[FreshMind], MAX_MEMBERS]


@record
class _Hall(Record):
    """What all the tables share."""

    start_state: Annotated[StartState, LINK]
    is_from_position: bool
    agents: int
    first_seat: int  # of the first agent, from 0; or BY_LOT
    with_options: bool
    opponents: Annotated[list[_Opponent], MAX_PLAYERS]
    tables: Annotated[_Tables, LINK]


@record
class _Span(Record):
    at: int  # after a fault, the table where it happened
    end: int


@subroutine
def _key(table: _Table, word: int, number: int) -> int:
    text = _new_text()
    copy_bytes(text, table.name, _TEXT_BYTES)
    add_word(text, word)
    if number != _NO_NUMBER:
        add_number(text, number)
    return hash_of_letters(text.letters, text.length)


_TEXT_BYTES = offset_of(Text, "length") + 8


@kernel
def _take_seats(hall: _Hall, table: _Table, players: int) -> None:
    for place in range(players):
        who = (place + hall.first_seat) % players
        if hall.first_seat == BY_LOT:
            who, lot = 0, _key(table, _SEAT, place)
            for other in range(players):
                who += other != place and _key(table, _SEAT, other) < lot
        table.seated[who] = place
        if place >= hall.agents:
            opponent, mind = hall.opponents[place - hall.agents], table.minds[place - hall.agents].mind
            member = _key(table, _MEMBER, _NO_NUMBER) % opponent.member_count
            copy_bytes(mind, opponent.members[member].mind, opponent.mind_bytes)
            table.match.chairs[who].hooks, table.match.chairs[who].mind = opponent.hooks, mind


@subroutine
def _set_up(hall: _Hall, table: _Table) -> None:
    match = table.match
    table.games += 1
    table.name = table.series
    add_number(table.name, table.games)
    table.steps = table.action_count = table.seen.rivals_hash = 0
    copy_game(match.game, hall.start_state.game)
    if hall.is_from_position:
        deal(match.game, match.aside, hall.start_state.unknowns, _new_stream(), _key(table, _DEAL, _NO_NUMBER))
    _take_seats(hall, table, match.game.players)


@kernel
def _take(table: _Table, option: int) -> None:
    game = table.match.game
    needs_luck = game.decision == REVEALING or option == DRAW
    luck = _key(table, _CARD, table.steps) & (1 << LUCK_BITS) - 1 if needs_luck else 0
    apply(game, table.match.aside, option, luck)
    table.steps += 1


@subroutine
def _play_on(hall: _Hall, table: _Table) -> None:
    """Chance, forced options and the opponents, until an agent must choose."""
    match, game = table.match, table.match.game
    while game.decision != GAME_OVER:
        if game.decision >= REVEALING:
            option = 0
        elif count_bits(game.options) == 1:
            option = lowest_bit(game.options)
        elif table.seated[game.seat] < hall.agents:
            fill_view(table.seen, game, hall.with_options)
            return
        else:
            chair = match.chairs[game.seat]
            start_stream(chair.mind._stream, _key(table, _BOT, table.steps), game.seat)
            option = ask(match, chair, game.decision)
            if option == ILLEGAL:
                return
        # A standing order is one draw here, and the strategy is asked again.
        _take(table, DRAW if option <= DRAW_ON else option)


@kernel
def _step(hall: _Hall, table: _Table) -> None:
    game = table.match.game
    if table.is_due:
        for _ in range(_MOST_TRIES):
            _set_up(hall, table)
            _play_on(hall, table)
            if game.decision != GAME_OVER:
                break
        table.is_begun = game.decision != GAME_OVER
    else:
        table.actions[min(table.action_count, _MOST_ACTIONS - 1)] = table.action
        table.action_count += 1
        _take(table, option_of_action(table.action))
        _play_on(hall, table)
    table.is_due = game.decision == GAME_OVER
    winners = game.winners if table.is_due else 0
    table.terminated, table.truncated = winners != 0, table.is_due and not winners
    for who in range(game.players):
        table.win_shares[who] = win_share(game, winners, who, ANY_ROUTE)
    table.reward = table.win_shares[table.seen.seat]


@entry("the vector environment")
def _step_tables(hall: _Hall, span: _Span) -> None:
    while span.at < span.end:
        table = hall.tables.each[span.at]
        _step(hall, table)
        if table.match.is_illegal or not table.is_begun:
            return
        span.at += 1


class ManyGames:
    """Its arrays have a row for each game, and change in place. Threads may step different spans of the games."""

    def __init__(
        self,
        count: int,
        start: Position,
        is_from_position: bool,
        opponents: Sequence[Player],
        first_seat: int,
        with_options: bool,
    ) -> None:
        players = start.game.players
        self._start, self._start_state = start, start.start_state(())
        self._opponents = [Contestant(rival.settled(players), start.rules, players) for rival in opponents]
        each = size_of(_Table) + sum(size_of(opponent.mind) for opponent in self._opponents)
        if count * each > _MOST_BYTES:
            raise InputError(f"{count:,} such games need over 4 GB. Ask for at most {_MOST_BYTES // each:,}.")
        self._tables: Any = aligned(storage_of(Annotated[list[_Table], count]))
        self._hall = hall = aligned(_Hall)
        hall.start_state, hall.is_from_position = self._start_state, is_from_position
        hall.agents, hall.first_seat, hall.with_options = players - len(opponents), first_seat, with_options
        hall.tables = _Tables.from_address(address_of(self._tables))  # type: ignore[attr-defined]
        self._minds = [[aligned(type(opponent.mind)) for opponent in self._opponents] for _ in range(count)]
        for laid_out, opponent in zip(hall.opponents, self._opponents, strict=False):
            laid_out.hooks, laid_out.mind_bytes = opponent.hooks, size_of(opponent.mind)
            laid_out.member_count = len(opponent.members)
            for fresh, member in zip(laid_out.members, opponent.members, strict=False):
                fresh.mind = member
        for table, minds in zip(self._tables, self._minds, strict=True):
            for held, mind in zip(table.minds, minds, strict=False):
                held.mind = mind
        self.seen = arrays_of(self._tables, with_options)
        self.seats = column_of(self._tables, offset_of(_Table, "seen") + offset_of(AgentView, "seat"), np.int64)
        self.actions, self.rewards = self._column("action", np.int64), self._column("reward", np.float64)
        self.is_due, self.terminated, self.truncated = (
            self._column(name, np.bool_) for name in ("is_due", "terminated", "truncated")
        )
        self.win_shares = self._column("win_shares", np.float64, players)
        _step_tables.compile()

    def _column(self, field: str, kind: type, *shape: int) -> np.ndarray:
        return column_of(self._tables, offset_of(_Table, field), kind, *shape)

    def start_series(self, number: int, seed: int, games_before: int = 0) -> None:
        """The next step begins that game of the seed's series."""
        table, name = self._tables[number], f"{seed}/env/".encode()
        table.series = Text()
        table.series.letters[: len(name)], table.series.length = list(name), len(name)
        table.games, table.is_due = games_before - 1, True

    def history(self, number: int) -> tuple[int, bytes]:
        """How many games of its series came before the one that is being played, and the actions in this one."""
        table = self._tables[number]
        if table.action_count > _MOST_ACTIONS:
            raise InputError(f"A game of over {_MOST_ACTIONS:,} steps cannot be copied. Lower round_cap.")
        return table.games, bytes(table.actions)[: table.action_count]

    def game_of(self, number: int) -> Any:
        return self._tables[number].match.game

    def step(self, first: int, end: int) -> None:
        """In each of these games, take its one of `actions`; or, where one `is_due`, begin the next game."""
        span, failure = _Span(), None
        span.at, span.end = first, end
        try:
            _step_tables(self._hall, span)
        except Exception as error:
            failure = error
        if span.at < end:
            raise self._fault(span.at, failure)

    def _fault(self, number: int, failure: Exception | None) -> Exception:
        table = self._tables[number]
        match = table.match
        if not (failure or match.is_illegal):
            return InputError("From this position the game ends before the agent has a choice. Give it another seat.")
        place = table.seated[match.game.seat] - self._hall.agents
        opponent = self._opponents[place]
        fault = fault_of(opponent, failure, self._minds[number][place], match, self._start.rules)
        match.is_illegal = False
        return StrategyError(f"Strategy '{opponent.name}' failed in round {match.game.round}: {fault}")
