"""The one function that plays a chunk, on a local thread or on a cluster's worker."""

from dataclasses import dataclass

from lfsim.analysis.runs import gate
from lfsim.analysis.runs.habit_tally import habit_tally
from lfsim.analysis.runs.parts import encode_part, rows_of
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally, tally_of
from lfsim.simcore import VERSION
from lfsim.simcore.decision_log import keep_journal, logs_of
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


def play_task(task: Task) -> Result:
    chunk = task.setup.chunk(task.seed, task.games, task.jit)
    journal = keep_journal(chunk) if task.setup.count_decisions and not task.wins_only else None
    played = gate.play(chunk)
    habits = journal and habit_tally(logs_of(chunk, journal), task.setup.labels, chunk.rules.bust_limit)
    gate.give_way()
    tally, part = tally_of(played, task.setup.rules.at(task.setup.players).goals, task.wins_only), None
    if habits:
        tally += habits
    if task.owner:
        note = {"format": 1, "owner": task.owner, "games": [task.games.start, task.games.stop], "tally": tally.counts}
        part = encode_part(rows_of(played, task.table, task.games, task.setup.labels), note)
    return Result(task.table, task.games, tally, part)
