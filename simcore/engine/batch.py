"""The compiled loop over many games, and what it writes down about each."""

from typing import Annotated

from lfsim.simcore import limits
from lfsim.simcore.engine.match import Chair, Match, Mind, play_round, start_chance
from lfsim.simcore.engine.scoring import BELOW_ANY_SCORE, goals_met, score
from lfsim.simcore.engine.start_state import StartState, take_up
from lfsim.simcore.engine.state import Game, Interrupt
from lfsim.simcore.engine.usage import Usage, count_game, count_turn
from lfsim.simcore.native.compiling import Columns, entry, kernel
from lfsim.simcore.native.primitives import copy_bytes, either, scramble
from lfsim.simcore.native.structs import I8, I32, LINK, Record, offset_of, record
from lfsim.simcore.terms import COUNT_NAMES, FIRE, FLOWERS, GAME_OVER, ROUTE_NAMES, TREES

# The columns written for each game and seat.
FIELDS = (*ROUTE_NAMES, "won", "goals_met", "rounds", "led_midgame", "ran_out", "trace", *COUNT_NAMES)
_WON, _GOALS_MET, _ROUNDS, _LED_MIDGAME, _RAN_OUT, _TRACE, _COUNTS = range(3, 10)
_COUNTED = len(COUNT_NAMES)
_SETUP_BYTES = offset_of(Game, "piles")
# Every order of four players, with a handicap for each seat in turn.
_MAX_SEATINGS = 24 * limits.MAX_PLAYERS
# Of one score of one place in the line-up: the sum, and the sum of squares.
Sums = Annotated[list[int], 2]


@record
class Entrant(Record):
    """One place in the line-up. Its mind is reset before every game."""

    chair: Chair
    mind_bytes: int


@record
class FreshMind(Record):
    mind: Annotated[Mind, LINK]


@record
class GameSums(Record):
    """What is summed over games as they are played."""

    by_round: Annotated[list[Annotated[list[Annotated[list[Sums], 3]], limits.MAX_PLAYERS]], limits.MAX_ROUNDS]
    usage: Usage


@record
class Member(Record):
    """The members of a panel take turns, each for one game of every seating. Any other line-up has one."""

    fresh_minds: Annotated[list[FreshMind], limits.MAX_PLAYERS]  # by place in the line-up
    sums: Annotated[GameSums, LINK]


@record
class Seating(Record):
    start: Annotated[Game, LINK]
    entrant: Annotated[list[int], limits.MAX_PLAYERS]


@record
class Batch(Record):
    match: Match
    interrupt: Interrupt
    hiding: I32
    key: int
    first_game: int
    played: int
    end: int  # it plays until `played` is this
    is_paused: bool  # in the middle of a game, which the next call goes on with
    has_start_state: bool
    start_state: Annotated[StartState, LINK]
    seating_count: int
    seatings: Annotated[list[Seating], _MAX_SEATINGS]
    entrants: Annotated[list[Entrant], limits.MAX_PLAYERS]
    leaders: Annotated[list[I8], limits.MAX_ROUNDS + 1]  # bits: the highest sums at each victory check
    member_count: int
    members: Annotated[list[Member], limits.MAX_MEMBERS]


@kernel
def game_key(series_key: int, number: int) -> int:
    return scramble(series_key + scramble(number))


@kernel
def _set_up(batch: Batch, seating: Seating, member: Member, number: int) -> None:
    match = batch.match
    copy_bytes(match.game, seating.start, _SETUP_BYTES)
    match.game.interrupt = batch.interrupt
    match.game.hiding = batch.hiding
    for who in range(match.game.players):
        copy_bytes(match.game.piles[who].deck, seating.start.piles[who].deck, limits.MAX_STARTERS + 1)
        entrant = batch.entrants[seating.entrant[who]]
        copy_bytes(entrant.chair.mind, member.fresh_minds[seating.entrant[who]].mind, entrant.mind_bytes)
        match.chairs[who] = entrant.chair
    start_chance(match, game_key(batch.key, number))
    if batch.has_start_state:
        take_up(match, batch.start_state, game_key(batch.key, number))


@kernel
def _add_score(sums: Sums, points: int) -> None:
    sums[0] += points
    sums[1] += points * points


@kernel
def _note_round(batch: Batch, seating: Seating, summed: GameSums) -> None:
    game = batch.match.game
    best = BELOW_ANY_SCORE
    leaders = 0
    by_place = summed.by_round[game.round - 1]
    for who in range(game.players):
        seat = game.seats[who]
        sums = by_place[seating.entrant[who]]
        trees, fire, flowers = score(seat, TREES), score(seat, FIRE), score(seat, FLOWERS)
        _add_score(sums[TREES], trees)
        _add_score(sums[FIRE], fire)
        _add_score(sums[FLOWERS], flowers)
        total = trees + fire + flowers
        leaders = either(total <= best, leaders, 0) | (total >= best) << who
        best = max(best, total)
    batch.leaders[game.round] = leaders


@kernel
def _trace(match: Match) -> int:
    """A hash of the cards turned up and of where everyone ended, which tells one game from another."""
    trace = match.chance[limits.MAX_PLAYERS].state
    for who in range(match.game.players):
        seat = match.game.seats[who]
        trace = scramble(trace + match.chance[who].state + (seat.kinds << 24 | seat.cells << 4 | seat.rock))
    return trace & 0x7FFFFFFF


@kernel
def _note_result(batch: Batch, results: Columns) -> None:
    game = batch.match.game
    row = batch.played
    trace = _trace(batch.match)
    for who in range(game.players):
        for route in range(3):
            results[route, row, who] = score(game.seats[who], route)
        results[_WON, row, who] = game.winners >> who & 1
        results[_GOALS_MET, row, who] = goals_met(game.seats[who])
        results[_ROUNDS, row, who] = game.round
        results[_LED_MIDGAME, row, who] = batch.leaders[(game.round + 1) >> 1] == 1 << who
        results[_RAN_OUT, row, who] = game.ran_out
        results[_TRACE, row, who] = trace
        for counted in range(_COUNTED):
            results[_COUNTS + counted, row, who] = game.counts[who][counted]


@entry("the engine")
def play_batch(batch: Batch, results: Columns) -> None:
    """Fill `results[field, game, seat]`."""
    match = batch.match
    while batch.played < batch.end:
        number = batch.first_game + batch.played
        seating = batch.seatings[number % batch.seating_count]
        member = batch.members[number // batch.seating_count % batch.member_count]
        if not batch.is_paused:
            _set_up(batch, seating, member, number)
        while play_round(match):
            _note_round(batch, seating, member.sums)
            if match.counts_usage:
                for who in range(match.game.players):
                    count_turn(member.sums.usage, match.turn_usage[who], match.game)
        batch.is_paused = match.game.decision != GAME_OVER
        if batch.is_paused:
            return
        _note_result(batch, results)
        if match.counts_usage:
            count_game(member.sums.usage, match.game, number)
        batch.played += 1
