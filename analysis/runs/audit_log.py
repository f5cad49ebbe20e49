"""What an audit notes of each game and seat. It is read from the journal, so the players are not disturbed."""

from typing import Annotated

import numpy as np

from lfsim.simcore.chunks import Chunk
from lfsim.simcore.decision_log import set_up_again
from lfsim.simcore.encoding.observation import places_after
from lfsim.simcore.engine.batch import Batch, game_key
from lfsim.simcore.engine.match import option_and_luck
from lfsim.simcore.engine.scoring import score, winners
from lfsim.simcore.engine.start_state import copy_game
from lfsim.simcore.engine.state import NOBODY, Aside, Game
from lfsim.simcore.engine.step import apply, step_in_turn
from lfsim.simcore.engine.streams import Stream, any_bit, start_stream
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import Columns, entry, kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, scramble
from lfsim.simcore.native.structs import LINK, Record, aligned, record
from lfsim.simcore.terms import (
    ACTING,
    ACTION_NAMES,
    ATTRACTING,
    DECLINE,
    DRAWING,
    ENOUGH,
    GAME_OVER,
    MOVING,
    PLACING,
    READS_PILES,
    REVEALING,
    ROUND_OVER,
)
from lfsim.strategies.learned.action_values import scratch_game
from lfsim.strategies.learned.network import Activations, Network, forward, greedy_option, predict_outcomes
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE, is_turn_over

# Bits: the cells filled, the kinds planted, the rocks landed on, the first round's actions; and the rounds after
# which the seat had the best chance, and the worst. The first tree, cell and card count from 1, with 0 for none.
FIELDS = (
    *("cells", "trees", "rocks", "first_actions", "favourite", "underdog", "first_tree", "first_cell", "first_card"),
    *("kingmaker", "won", "rounds"),
    *(f"{how}_{action}" for how in ("open", "taken") for action in ACTION_NAMES),
)
_CELLS, _TREES, _ROCKS, _FIRST_ACTIONS, _FAVOURITE, _UNDERDOG, _FIRST_TREE, _FIRST_CELL, _FIRST_CARD = range(9)
_KINGMAKER, _WON, _ROUNDS, _OPEN = range(9, 13)
_ACTIONS = len(ACTION_NAMES)
_TAKEN = _OPEN + _ACTIONS
LAST_ROUND_JUDGED = 30
# So many turns are tried at random for each loser of a last round. They find a given steal about 19 times in 20.
_TURNS_TRIED = 60


@record
class _Auditor(Record):
    network: Annotated[Network, LINK]
    step: int  # of the journal
    stream: Stream
    open: Annotated[list[int], MAX_PLAYERS]  # bits: actions, in this round
    taken: Annotated[list[int], MAX_PLAYERS]
    has_begun: Annotated[list[bool], MAX_PLAYERS]  # its turn of this round
    chances: Annotated[list[float], MAX_PLAYERS]
    ends: Annotated[list[int], _TURNS_TRIED]
    game: Game
    aside: Aside
    turn_starts: Annotated[list[Game], MAX_PLAYERS]
    activations: Annotated[list[Activations], MAX_PLAYERS]


@kernel
def _note_choice(auditor: _Auditor, rows: Columns, row: int, option: int) -> None:
    game = auditor.game
    who = game.seat
    if not auditor.has_begun[who]:
        auditor.has_begun[who] = True
        copy_game(auditor.turn_starts[who], game)
    if game.decision == ACTING:
        auditor.open[who] |= game.options
        auditor.taken[who] |= (option != DECLINE) << option
    elif game.decision == ATTRACTING and not rows[_FIRST_CARD, row, who]:
        rows[_FIRST_CARD, row, who] = game.market[option] + 1
    elif game.decision == PLACING and not rows[_FIRST_TREE, row, who]:
        rows[_FIRST_TREE, row, who], rows[_FIRST_CELL, row, who] = game.tree + 1, option + 1


@kernel
def _note_round(auditor: _Auditor, rows: Columns, row: int) -> None:
    for who in range(auditor.game.players):
        for action in range(_ACTIONS):
            rows[_OPEN + action, row, who] += auditor.open[who] >> action & 1
            rows[_TAKEN + action, row, who] += auditor.taken[who] >> action & 1
        if auditor.game.round == 1:
            rows[_FIRST_ACTIONS, row, who] = auditor.taken[who]
        auditor.open[who] = auditor.taken[who] = 0


@subroutine
def _note_chances(auditor: _Auditor, rows: Columns, row: int) -> None:
    """As a round begins. The network's view from each seat is asked for, and their mean is taken."""
    game, copy, chances = auditor.game, scratch_game(), auditor.chances
    for who in range(game.players):
        chances[who] = 0.0
        auditor.has_begun[who] = False
    if not 1 < game.round <= LAST_ROUND_JUDGED + 1:
        return
    copy_game(copy, game)
    copy.options = 0
    for viewer in range(game.players):
        copy.seat = viewer
        activations = auditor.activations[viewer]
        activations.rivals_hash = 0
        forward(activations, auditor.network, copy, ANY_ROUTE)
        predict_outcomes(activations, auditor.network)
        for who in range(game.players):
            for route in range(3):
                chances[who] += activations.outcomes[3 * places_after(game, viewer, who) + route]
    best = worst = 0
    for who in range(game.players):
        best, worst = who if chances[who] > chances[best] else best, who if chances[who] < chances[worst] else worst
    rows[_FAVOURITE, row, best] |= 1 << game.round - 1
    rows[_UNDERDOG, row, worst] |= 1 << game.round - 1


@kernel
def _race_hash(game: Game, mover: int) -> int:
    """Of what one seat's turn can change in the race for this round's win."""
    mark = scramble(game.seats[mover].rock << 48 | game.circle[0] << 32 | game.circle[1] << 16 | game.circle[2])
    mark = scramble(mark + game.seats[mover].kinds)
    for who in range(game.players):
        for route in range(3):
            mark = scramble(mark + score(game.seats[who], route))
    return mark


@subroutine
def _is_kingmaker(auditor: _Auditor, start: Game, actual: int) -> bool:
    """Whether every turn that is tried loses the game this round, and they do not all give it to the same seat."""
    game, mover = scratch_game(), start.seat
    sole_winners, different = actual if count_bits(actual) == 1 else 0, 0
    for _ in range(_TURNS_TRIED):
        copy_game(game, start)
        while not is_turn_over(game, mover):
            is_done = game.decision == ATTRACTING and game.options >> ENOUGH & 1
            step_in_turn(game, ENOUGH if is_done else any_bit(auditor.stream, game.options))
        auditor.ends[different] = _race_hash(game, mover)
        seen_at = 0
        while auditor.ends[seen_at] != auditor.ends[different]:
            seen_at += 1
        if seen_at < different:
            continue
        different += 1
        for who in range(game.players):
            auditor.activations[who].rivals_hash = 0
        while game.decision != ROUND_OVER:
            step_in_turn(game, greedy_option(auditor.activations[game.seat], auditor.network, game, ANY_ROUTE, True))
        won = winners(game)
        if not won or won >> mover & 1:
            return False
        sole_winners |= won if count_bits(won) == 1 else 0
    return count_bits(sole_winners) > 1


@kernel
def _note_end(auditor: _Auditor, rows: Columns, row: int) -> None:
    game = auditor.game
    for who in range(game.players):
        rows[_CELLS, row, who], rows[_TREES, row, who] = game.seats[who].cells, game.seats[who].kinds
        rows[_WON, row, who], rows[_ROUNDS, row, who] = game.winners >> who & 1, game.round
        has_rivals_to_pick = game.players > 2 and game.winners != 0 and not game.winners >> who & 1
        if has_rivals_to_pick and auditor.has_begun[who]:
            rows[_KINGMAKER, row, who] = _is_kingmaker(auditor, auditor.turn_starts[who], game.winners)


@entry("the audit's notes")
def audit_games(auditor: _Auditor, batch: Batch, rows: Columns) -> None:
    """Fill `rows[field, game, seat]`, which start as zeros."""
    game, journal = auditor.game, batch.match.journal
    for row in range(rows.shape[1]):
        set_up_again(game, auditor.aside, batch, batch.first_game + row, READS_PILES)
        start_stream(auditor.stream, game_key(batch.key, batch.first_game + row), NOBODY)
        while game.decision != GAME_OVER:
            option, luck = option_and_luck(journal.steps[auditor.step])
            auditor.step += 1
            decision, who, round_before = game.decision, game.seat, game.round
            if decision == ROUND_OVER:
                _note_round(auditor, rows, row)
            elif DRAWING < decision < REVEALING:
                _note_choice(auditor, rows, row, option)
            apply(game, auditor.aside, option, luck)
            if decision == MOVING:
                rows[_ROCKS, row, who] |= 1 << game.seats[who].rock
            if game.round != round_before:
                _note_chances(auditor, rows, row)
        _note_end(auditor, rows, row)


def audit_log(chunk: Chunk, network: Network) -> dict[str, np.ndarray]:
    """Each of FIELDS by game and seat, for a chunk whose games are all in its journal."""
    auditor = aligned(_Auditor)
    auditor.network = network
    rows = np.zeros((len(FIELDS), len(chunk.games), len(chunk.lineup)), np.int32)
    audit_games(auditor, chunk.batch, rows)
    return dict(zip(FIELDS, rows.view(np.uint32).astype(np.int64), strict=True))
