"""The one function that plays a chunk, on a local thread or on a cluster's worker."""

import threading
from dataclasses import dataclass

from lfsim.analysis.runs.parts import encode_part, rows_of
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally, tally_of
from lfsim.simcore import VERSION
from lfsim.simcore.chunks import Chunk, Played
from lfsim.simcore.native.cache import source_hash

_MOST_GAMES, _FEWEST_GAMES, _CHUNKS_IN_A_RUN = 20_000, 250, 32


def build() -> str:
    """What tells this lfsim from any that might play differently."""
    return f"{VERSION}+{source_hash()}"


def chunk_size(games_in_all: int, effort: float) -> int:
    """About half a second of play, or less if workers would otherwise stand idle."""
    even_share = max(_FEWEST_GAMES / effort, games_in_all / _CHUNKS_IN_A_RUN)
    return max(1, int(min(_MOST_GAMES / effort, even_share)))


@dataclass(frozen=True)
class Task:
    setup: Setup
    table: int
    seed: int
    games: range
    jit: bool = True
    owner: str = ""  # the mark of the table that its rows belong to; without one, no rows are kept
    wins_only: bool = False


@dataclass(frozen=True)
class Result:
    table: int
    games: range
    tally: Tally
    part: bytes | None


class Gate:
    """Lets so many chunks play at once, and stops them all when it is shut."""

    def __init__(self, places: int) -> None:
        self._places, self._playing, self._is_shut = threading.Semaphore(places), set[Chunk](), False

    def play(self, chunk: Chunk) -> Played | None:
        with self._places:
            self._playing.add(chunk)
            try:
                return None if self._is_shut else chunk.play()
            finally:
                self._playing.remove(chunk)

    def shut(self) -> None:
        self._is_shut = True
        for chunk in list(self._playing):
            chunk.stop()


def play_task(task: Task, gate: Gate | None = None) -> Result | None:
    """None if the gate was shut."""
    chunk = task.setup.chunk(task.seed, task.games, task.jit)
    if (played := gate.play(chunk) if gate else chunk.play()) is None:
        return None
    tally, part = tally_of(played, task.setup.rules.at(task.setup.players).goals, task.wins_only), None
    if task.owner:
        note = {"format": 1, "owner": task.owner, "games": [task.games.start, task.games.stop], "tally": tally.counts}
        part = encode_part(rows_of(played, task.table, task.games, task.setup.labels), note)
    return Result(task.table, task.games, tally, part)
