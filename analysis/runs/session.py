"""One sitting at a run folder: it plays what is missing there, and remembers the rest."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lfsim.analysis.runs import tasks
from lfsim.analysis.runs.audit_log import audit_games
from lfsim.analysis.runs.behaviour import resumed_versions
from lfsim.analysis.runs.chunk_store import Progress, Store
from lfsim.analysis.runs.executors import executor_for
from lfsim.analysis.runs.folders import claim, remove_drafts
from lfsim.analysis.runs.manifest import MANIFEST, Manifest, digest, player_differences, read_sealed, write_sealed
from lfsim.analysis.runs.pace import Pace
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.runs.tasks import ChunkTrace, Task, TaskResult, build
from lfsim.simcore.decision_log import follow
from lfsim.simcore.engine.batch import play_batch
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Message
from lfsim.strategies.forbidding import ban_of
from lfsim.strategies.lockstep import LANES
from lfsim.strategies.policies import PolicyFunction

_log = logging.getLogger("lfsim")
_PLAIN_PYTHON_EFFORT = 100
_NOTES = "notes"


@dataclass(frozen=True)
class Execution:
    """How and where games are played. None of it changes a game."""

    folder: Path
    workers: int | None = None
    scheduler: str | None = None
    jit: bool = True
    resume: bool = False
    # Told how many games are newly planned, and how many newly played.
    on_progress: Callable[[int, int], None] = lambda planned, played: None
    functions: Mapping[str, PolicyFunction] = field(default_factory=dict)  # those that take seats, by label


def _players_of(setup: Setup) -> list[Any]:
    """What tells a trial's players apart. Stored notes hold its hash, so its form must not change."""
    assets = [asset.digest for player in setup.lineup for asset in player.assets]
    return [[player.values for player in setup.lineup], *assets]


class Session:
    def __init__(self, manifest: Manifest, execution: Execution) -> None:
        self.manifest = manifest
        self.execution = execution
        self.folder = execution.folder
        self.seed = manifest.seed
        self.store: Store | None = None
        self.play_seconds = 0.0
        self.games_begun = 0  # for each setup, by an earlier sitting
        self._stored: Manifest | None = None
        self._proven: set[Any] = set()  # the code of each player that has played stored games again
        self._exits = ExitStack()

    def __enter__(self) -> "Session":
        execution = self.execution
        with ExitStack() as exits:
            workers = execution.workers if execution.jit else 1
            self.executor = exits.enter_context(executor_for(workers, execution.scheduler))
            # A user's strategy that cannot be compiled should leave no folder behind.
            users = [player for player in self.manifest.strategies if player.source]
            self._get_ready(Setup("", self.manifest.rules, (player,) * 4) for player in users)
            for player in (player for player in self.manifest.strategies if player.ban):
                ban_of(player.ban, self.manifest.rules)
            exits.callback(claim(self.folder, execution.resume).release)
            if (self.folder / MANIFEST).exists():
                self._take_up(Manifest.load(self.folder))
            else:
                if execution.resume:
                    _log.warning("%s holds no run yet, so it starts from the first game.", self.folder)
                self.manifest.save(self.folder)
            remove_drafts(self.folder)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        with self._exits, suppress(OSError) if kind else nullcontext():
            if self.store:
                self.store.flush()

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Count what is done within as playing time."""
        started = time.perf_counter()
        yield
        self.play_seconds += time.perf_counter() - started

    def _refuse(self, differences: Iterable[str]) -> None:
        if told := list(dict.fromkeys(differences))[:6]:
            changes = [part for change in told for part in ("; ", change)][1:]
            fix = Message("Put that back, or start anew with another ", Argument("out"), ".")
            raise InputError(f"Cannot resume {self.folder}: ", *changes, ". ", fix)

    def _take_up(self, stored: Manifest) -> None:
        self._refuse(stored.differences(self.manifest))
        if self.manifest.games < stored.games:
            self._refuse([Message(f"it was to play {stored.games:,} games, and ", Argument("games"), " can only grow")])
        self.games_begun = stored.games if stored.setups else 0
        self._stored = stored
        size = stored.chunk_games or self.manifest.chunk_games
        kept: dict[str, Any] = {"setups": stored.setups, "chunk_games": size, "is_sealed": stored.is_sealed}
        self.manifest = replace(self.manifest, behaviour=resumed_versions(stored.behaviour), **kept)

    def _get_ready(self, setups: Iterable[Setup]) -> None:
        """Compile here and now, where Ctrl-C is heard and the clock is not running."""
        for setup in setups:
            if not self.execution.scheduler or any(player.source for player in setup.lineup):
                play_batch.compile_in_background()
                setup.chunk(self.seed, range(0), self.execution.jit)
                play_batch.compile()
                if setup.count_decisions:
                    follow.compile()
                if setup.is_audited:
                    audit_games.compile()

    def _size(self, setups: Sequence[Setup], games: int) -> int:
        effort = max(setup.effort for setup in setups) * (1 if self.execution.jit else _PLAIN_PYTHON_EFFORT)
        size = tasks.chunk_size(games * len(setups), effort, self.executor.cores)
        return max(size, LANES) if self.execution.functions else size

    def _run(self, wanted: Sequence[tuple[Task, list[range]]], keep: Callable[[TaskResult], None]) -> None:
        """Play, for each setup's model task, the games in its gaps."""
        games = sum(len(gap) for _, gaps in wanted for gap in gaps)
        first = wanted[0][0]
        efforts = [task.setup.effort for task, _ in wanted]
        pace = Pace(self.executor, efforts, games, first.chunk_games, has_rows=bool(first.owner))
        long = tasks.long_setups([(task.setup, sum(map(len, gaps))) for task, gaps in wanted], self.executor.cores)
        jobs = (
            (replace(task, games=span, is_long=is_long, outside=self.execution.functions),)
            for (task, gaps), is_long in zip(wanted, long, strict=True)
            for span in pace.spans(task.number, gaps)
        )
        self.execution.on_progress(games, 0)
        with self.timed():
            for _, result in self.executor.each(tasks.play_task, jobs):
                keep(result)
                pace.note(result)
                self.execution.on_progress(0, len(result.games))

    def _check_alike(self, setup: Setup, sample: ChunkTrace | None, built_by: str) -> None:
        """Versions and hashes should tell of any change. Playing a stored chunk again catches what they miss."""
        users: set[Any] = {player.code for player in setup.lineup if player.source}
        users |= {player.label for player in setup.lineup if player.is_function}
        if sample and not (built_by == build() and users <= self._proven):
            if not tasks.plays_alike(setup, self.seed, sample, self.execution.functions):
                causes = tasks.possible_changes(setup, built_by)
                self._refuse([f"its games now play differently, so {causes} has changed"])
            self._proven |= users

    def _open_store(self, setups: list[Setup]) -> Store:
        manifest = self.manifest
        stored = self._stored
        for number, (then, now) in enumerate(zip(manifest.setups, setups, strict=False)):
            self._refuse(player_differences(then.lineup, now.lineup))
            # It goes on with the weights that it began with, though lfsim may ship later ones.
            setups[number] = replace(now, lineup=then.lineup)
        manifest.setups = setups
        manifest.chunk_games = max(manifest.chunk_games, self._size(setups, manifest.games))
        store = Store(self.folder, manifest)
        if stored and stored.setups:
            for setup, progress in zip(setups, store.progress, strict=True):
                self._check_alike(setup, progress.sample, stored.build)
            for problem in store.problems(stored.games) if store.damaged or stored.result else ():
                _log.warning("%s.", problem)
            _log.info("Resuming with %s games done.", f"{store.games_done:,}")
        store.set_damaged_aside()
        return store

    def play(self, setups: Sequence[Setup], games: int | None = None) -> list[Tally]:
        """Play and store the run's setups, up to `games` each. Later calls may only ask for more games."""
        manifest = self.manifest
        manifest.games = games or manifest.games
        settled = [setup.settled().at_versions(self.manifest.behaviour) for setup in setups]
        self._get_ready(settled)
        self.store = store = self.store or self._open_store(settled)
        manifest.save(self.folder)
        wanted = []
        for number, setup in enumerate(manifest.setups):
            owner = "" if manifest.summary_only else store.marks[number]
            task = Task(setup, number, self.seed, range(0), self.execution.jit, owner, chunk_games=manifest.chunk_games)
            wanted.append((task, store.progress[number].gaps(manifest.games)))
        self._run(wanted, store.keep)
        store.flush()
        return [progress.tally for progress in store.progress]

    def trial(self, name: str, setups: Sequence[Setup], games: int, is_step: bool = False) -> list[Tally]:
        """Play setups whose wins alone are wanted. The wins are noted, so a resumed run need not replay.

        A note of other setups is replaced, unless this `is_step` of a search, which must come out as it did.
        """
        settled = [setup.settled().at_versions(self.manifest.behaviour) for setup in setups]
        asked = digest([games, [[setup.series, *_players_of(setup)] for setup in settled]])
        path = self.folder / _NOTES / f"{name}.json"
        note = None
        if path.exists() and not (note := read_sealed(path)):
            _log.warning("%s is cut short or altered, so its games are played again.", path)
        if note and note["asked"] == asked:
            self._check_alike(settled[0], note["sample"], note["build"])
            return [Tally(counts) for counts in note["tallies"]]
        if note and is_step:
            changes = "; ".join(self._stored.library_changes() if self._stored else ())
            cause = changes or "another version of cma or numpy, or another processor, can do that"
            self._refuse([f"its search no longer tries the candidates that it stored ({cause})"])
        progress = [Progress() for _ in settled]
        size = self._size(settled, games)

        def keep(result: TaskResult) -> None:
            progress[result.number] = progress[result.number].plus(result.games, result.tally, result.sample)

        self._get_ready(settled[:1])
        models = (
            Task(setup, number, self.seed, range(0), self.execution.jit, wins_only=True, chunk_games=size)
            for number, setup in enumerate(settled)
        )
        self._run([(task, [range(games)]) for task in models], keep)
        note = {"format": 1, "asked": asked, "build": build(), "sample": progress[0].sample}
        write_sealed(path, note | {"tallies": [done.tally.counts for done in progress]}, separators=(",", ":"))
        return [done.tally for done in progress]

    def conclude(self, result: dict[str, Any] | None = None) -> None:
        self.manifest.result = {"finished": True, **(result or {})}
        self.manifest.save(self.folder)
