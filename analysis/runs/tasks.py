"""The one function that plays chunks, on a local thread or on a cluster's worker."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lfsim.analysis.runs import gate
from lfsim.analysis.runs.audit_tally import audit_tally
from lfsim.analysis.runs.habit_tally import habit_tally
from lfsim.analysis.runs.parts import encode_part, rows_of
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally, add_blocks, tally_of
from lfsim.simcore import VERSION
from lfsim.simcore.decision_log import logs_of
from lfsim.simcore.engine.batch import play_batch
from lfsim.simcore.native.cache import source_hash
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.lockstep import Choices, LockstepChunk, Outside

_MOST_GAMES = 20_000
_FEWEST_GAMES = 250
_CHUNKS_IN_A_RUN = 32
_CHUNKS_A_CORE = 4
_LONG_RUN_A_CORE = 200_000
_REPAYS_A_BUILD = 2_000_000
# A chunk's first game, end and trace. Playing it again shows whether an engine has changed.
ChunkTrace = tuple[int, int, int]


def build() -> str:
    """What tells this lfsim from any that might play or tally differently."""
    return f"{VERSION}+{source_hash(__name__)}"


def chunk_size(games_in_all: int, effort: float, cores: int = 1) -> int:
    """About half a second of play, or less if workers would otherwise stand idle."""
    even_share = max(_FEWEST_GAMES / effort, games_in_all / max(_CHUNKS_IN_A_RUN, _CHUNKS_A_CORE * cores))
    return max(1, int(min(_MOST_GAMES / effort, even_share)))


def long_setups(planned: Sequence[tuple[Setup, int]], cores: int) -> list[bool]:
    """Whether each setup shares its rules and table size with enough games to repay a loop built for them."""
    alike = Counter[tuple[Rules, int]]()
    for setup, games in planned:
        alike[setup.rules, setup.players] += games
    # A run's only loop need just be ready before the end, since the next run finds it in the cache.
    least = min(_LONG_RUN_A_CORE * cores, _REPAYS_A_BUILD) if len(alike) == 1 else _REPAYS_A_BUILD
    return [alike[setup.rules, setup.players] >= least for setup, _ in planned]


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
    is_long: bool = False  # whether the run has enough games like these to be worth building a loop for
    outside: Outside | None = None


@dataclass(frozen=True)
class TaskResult:
    number: int
    games: range
    tally: Tally
    sample: ChunkTrace  # of its first chunk
    parts: dict[int, bytes]  # by their first games
    seconds: float
    choices: Sequence[Choices] = ()  # of each chunk, where Python functions took seats


def play_task(task: Task) -> TaskResult:
    """The chunks' tallies are merged here, so a long task costs the client no more than a short one."""
    setup = task.setup
    total = Tally()
    samples = []
    parts = {}
    choices = []
    seconds = 0.0
    for games in chunks_of(task.games, task.chunk_games):
        chunk = setup.chunk(task.seed, games, task.jit, task.outside)
        play_batch.compile()  # before the clock starts, since it says nothing of a worker's pace
        journal = chunk.keep_journal() if (setup.count_decisions or setup.is_audited) and not task.wins_only else None
        if len(games) >= _FEWEST_GAMES:
            chunk.tailor(may_build=task.is_long)
        started = time.perf_counter()
        played = gate.play(chunk)
        if isinstance(chunk, LockstepChunk) and isinstance(chunk.outside, Choices) and not task.wins_only:
            choices.append(chunk.outside)
        if journal and setup.is_audited:
            notes = audit_tally(chunk, journal, setup.lineup[0])
        else:
            notes = habit_tally(logs_of(chunk, journal), setup.labels, chunk.rules) if journal else Tally()
        if games.stop == task.games.stop:
            gate.give_way()
        tally = tally_of(played, setup.rules, task.wins_only)
        if journal:
            tally += notes
        if setup.paired:
            add_blocks(tally, played, games)
        if task.owner:
            note = {"format": 1, "owner": task.owner, "games": [games.start, games.stop], "tally": tally.counts}
            parts[games.start] = encode_part(rows_of(played, task.number, games, setup.labels), note)
        total += tally
        samples.append((games.start, games.stop, tally.trace))
        seconds += time.perf_counter() - started
    return TaskResult(task.number, task.games, total, samples[0], parts, seconds, choices)


def plays_alike(setup: Setup, seed: int, sample: ChunkTrace, outside: Outside | None = None) -> bool:
    """Whether this lfsim plays a stored chunk of a setup as it was played then."""
    first, end, trace = sample
    return play_task(Task(setup, 0, seed, range(first, end), wins_only=True, outside=outside)).tally.trace == trace


def possible_changes(setup: Setup, built_by: str) -> str:
    """In words, what may make a setup play other games than the lfsim `built_by` stored. Empty if nothing can."""
    causes = []
    if users := dict.fromkeys(player.label for player in setup.lineup if player.source):
        causes.append(f"something that {' or '.join(users)} reads")
    if functions := dict.fromkeys(player.label for player in setup.lineup if player.is_function):
        causes.append(f"what the function {' or '.join(functions)} chooses")
    if built_by != build():
        causes.append(f"the engine's behaviour (lfsim was {built_by}, and is {build()})")
    return " or ".join(causes)
