"""Every real choice of a chunk's games, as an agent would have seen it. It is read from their journal."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from lfsim.simcore.chunks import Chunk
from lfsim.simcore.decision_log import set_up_again, whole_in_journal
from lfsim.simcore.encoding.agent_view import AgentView, action_of, arrays_of, fill_view
from lfsim.simcore.engine.batch import Batch
from lfsim.simcore.engine.match import Journal, option_and_luck
from lfsim.simcore.engine.state import Aside, Game
from lfsim.simcore.engine.step import apply
from lfsim.simcore.native.compiling import entry
from lfsim.simcore.native.primitives import count_bits
from lfsim.simcore.native.structs import Record, aligned, column_of, offset_of, record
from lfsim.simcore.terms import GAME_OVER, READS_PILES, REVEALING

_ROWS = 2048
_NUMBERS = {"action": np.int16, "game": np.int64, "round": np.int16, "seat": np.int8}


@record
class _Row(Record):
    action: int
    game: int
    round: int
    seat: int  # from 1
    seen: AgentView


@record
class _Follower(Record):
    with_options: bool
    step: int  # of the journal
    begun: int  # games
    game: Game
    aside: Aside
    count: int
    rows: Annotated[list[_Row], _ROWS]


@entry("the log of positions")
def _follow(follower: _Follower, batch: Batch) -> None:
    """Until the rows are full or the journal ends."""
    game, journal = follower.game, batch.match.journal
    follower.count = 0
    while follower.count < _ROWS and follower.step < journal.length:
        if not follower.begun or game.decision == GAME_OVER:
            # The players may have been spared the hiding, but what an agent sees must have it.
            set_up_again(game, follower.aside, batch, batch.first_game + follower.begun, READS_PILES)
            follower.begun += 1
        option, luck = option_and_luck(journal.steps[follower.step])
        follower.step += 1
        if game.decision < REVEALING and count_bits(game.options) > 1:
            row = follower.rows[follower.count]
            row.action, row.game = action_of(game, option), batch.first_game + follower.begun - 1
            row.round, row.seat = game.round, game.seat + 1
            row.seen.rivals_hash = 0
            fill_view(row.seen, game, follower.with_options)
            follower.count += 1
        apply(game, follower.aside, option, luck)


def positions_of(chunk: Chunk, journal: Journal, with_options: bool) -> Iterator[dict[str, np.ndarray]]:
    """Of a chunk that has been played with this journal, a few thousand rows at a time."""
    for part in whole_in_journal(chunk, journal):
        yield from _positions_of_whole(part, journal, with_options)


def _positions_of_whole(chunk: Chunk, journal: Journal, with_options: bool) -> Iterator[dict[str, np.ndarray]]:
    follower = aligned(_Follower)
    follower.with_options = with_options
    seen = arrays_of(follower.rows, with_options)
    numbers = {name: column_of(follower.rows, offset_of(_Row, name), np.int64) for name in _NUMBERS}
    while follower.step < journal.length:
        _follow(follower, chunk.batch)
        rows = slice(follower.count)
        part = {name: array[rows].copy() for name, array in seen.items()}
        yield part | {name: numbers[name][rows].astype(kind) for name, kind in _NUMBERS.items()}
