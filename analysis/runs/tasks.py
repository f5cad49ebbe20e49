"""The one function that plays chunks, on a local thread or on a cluster's worker."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from lfsim.analysis.runs import gate
from lfsim.analysis.runs.habit_tally import habit_tally
from lfsim.analysis.runs.parts import encode_part, rows_of
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally, add_blocks, tally_of
from lfsim.simcore import VERSION
from lfsim.simcore.decision_log import keep_journal, logs_of
from lfsim.simcore.engine.batch import play_batch
from lfsim.simcore.native.cache import source_hash

_MOST_GAMES, _FEWEST_GAMES, _CHUNKS_IN_A_RUN, _CHUNKS_A_CORE = 20_000, 250, 32, 4


def build() -> str:
    """What tells this lfsim from any that might play or tally differently."""
    return f"{VERSION}+{source_hash(__name__)}"


def chunk_size(games_in_all: int, effort: float, cores: int = 1) -> int:
    """About half a second of play, or less if workers would otherwise stand idle."""
    even_share = max(_FEWEST_GAMES / effort, games_in_all / max(_CHUNKS_IN_A_RUN, _CHUNKS_A_CORE * cores))
    return max(1, int(min(_MOST_GAMES / effort, even_share)))


def chunks_of(games: range, size: int) -> Iterator[range]:
    """Chunks keep to one grid, so a lost part is played again as it was."""
    for first in range(games.start - games.start % size, games.stop, size) if games else ():
        yield range(max(first, games.start), min(first + size, games.stop))


@dataclass(frozen=True)
class Task:
    setup: Setup
    number: int  # the setup's place in its run, which stored files call its table
    seed: int
    games: range
    jit: bool = True
    owner: str = ""  # the mark of the setup that its rows belong to; without one, no rows are kept
    wins_only: bool = False
    chunk_games: int = _MOST_GAMES


@dataclass(frozen=True)
class Result:
    number: int
    games: range
    tally: Tally
    sample: tuple[int, int, int]  # its first chunk's first game, end and trace, to check an engine by
    parts: dict[int, bytes]  # by their first games
    seconds: float


def play_task(task: Task) -> Result:
    """The chunks' tallies are merged here, so a long task costs the client no more than a short one."""
    setup, total, samples, parts, seconds = task.setup, Tally(), [], {}, 0.0
    for games in chunks_of(task.games, task.chunk_games):
        # The first use of a worker compiles, which says nothing of its pace.
        chunk, _ = setup.chunk(task.seed, games, task.jit), play_batch.compiled
        journal = keep_journal(chunk) if setup.count_decisions and not task.wins_only else None
        started = time.perf_counter()
        played = gate.play(chunk)
        habits = journal and habit_tally(logs_of(chunk, journal), setup.labels, chunk.rules.bust_limit)
        if games.stop == task.games.stop:
            gate.give_way()
        tally = tally_of(played, setup.rules.at(setup.players).goals, task.wins_only)
        if habits:
            tally += habits
        if setup.paired:
            add_blocks(tally, played, games)
        if task.owner:
            note = {"format": 1, "owner": task.owner, "games": [games.start, games.stop], "tally": tally.counts}
            parts[games.start] = encode_part(rows_of(played, task.number, games, setup.labels), note)
        total += tally
        samples.append((games.start, games.stop, tally.trace))
        seconds += time.perf_counter() - started
    return Result(task.number, task.games, total, samples[0], parts, seconds)
