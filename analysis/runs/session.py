"""One sitting at a run folder: it plays what is missing there, and remembers the rest."""

import json
import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lfsim.analysis.runs.chunk_store import Progress, Store
from lfsim.analysis.runs.executors import executor_for
from lfsim.analysis.runs.folders import claim, remove_drafts
from lfsim.analysis.runs.manifest import MANIFEST, Manifest, digest, player_differences
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.runs.tasks import Result, Task, build, chunk_size, play_task
from lfsim.simcore.decision_log import follow
from lfsim.simcore.engine.batch import play_batch
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import write_atomically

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


def plays_alike(setup: Setup, seed: int, progress: Progress) -> bool:
    """Whether this engine plays a stored chunk of a table as it was played then."""
    if progress.sample is None:
        return True
    first, end, trace = progress.sample
    return play_task(Task(setup, 0, seed, range(first, end), wins_only=True)).tally.trace == trace


class Session:
    def __init__(self, manifest: Manifest, execution: Execution) -> None:
        self.manifest, self.execution, self.folder, self.seed = manifest, execution, execution.folder, manifest.seed
        self.store: Store | None = None
        self.play_seconds = 0.0
        self.games_begun = 0  # for each table, by an earlier sitting
        self._is_new_build = False
        self._exits = ExitStack()

    def __enter__(self) -> "Session":
        execution = self.execution
        with ExitStack() as exits:
            workers = execution.workers if execution.jit else 1
            self.executor = exits.enter_context(executor_for(workers, execution.scheduler))
            # A user's strategy that cannot be compiled should leave no folder behind.
            self._get_ready(
                Setup("", self.manifest.rules, (one,) * 4) for one in self.manifest.strategies if one.source
            )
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
        with self._exits, suppress(*([OSError] if kind else [])):
            if self.store:
                self.store.flush()

    def _refuse(self, differences: Iterable[str]) -> None:
        if told := list(dict.fromkeys(differences)):
            raise InputError(
                f"Cannot resume {self.folder}: {'; '.join(told[:6])}. Put that back, or start anew with another --out."
            )

    def _take_up(self, stored: Manifest) -> None:
        self._refuse(stored.differences(self.manifest))
        if self.manifest.games < stored.games:
            self._refuse([f"it was to play {stored.games:,} games, and --games can only grow"])
        self.games_begun = stored.games if stored.setups else 0
        self._is_new_build = stored.build != build()
        self.manifest = replace(
            self.manifest, setups=stored.setups, chunk_games=stored.chunk_games or self.manifest.chunk_games
        )

    def _get_ready(self, setups: Iterable[Setup]) -> None:
        """Compile here and now, where Ctrl-C is heard and the clock is not running."""
        for setup in setups:
            if not self.execution.scheduler or any(player.source for player in setup.lineup):
                setup.chunk(self.seed, range(0), self.execution.jit)
                _ = play_batch.compiled, setup.count_decisions and follow.compiled

    def _size(self, setups: Sequence[Setup], games: int) -> int:
        effort = max(setup.effort for setup in setups) * (1 if self.execution.jit else _PLAIN_PYTHON_EFFORT)
        return chunk_size(games * len(setups), effort)

    def _run(self, tasks: Iterable[Task], games: int, keep: Callable[[Result], None]) -> None:
        self.execution.on_progress(games, 0)
        started = time.perf_counter()
        for _, result in self.executor.each(play_task, ((task,) for task in tasks)):
            keep(result)
            self.execution.on_progress(0, len(result.games))
        self.play_seconds += time.perf_counter() - started

    def _open_store(self, setups: list[Setup]) -> Store:
        manifest = self.manifest
        for stored, asked in zip(manifest.setups, setups, strict=False):
            self._refuse(player_differences(list(stored.lineup), list(asked.lineup)))
        is_resumed = bool(manifest.setups)
        manifest.setups, manifest.chunk_games = (setups, max(manifest.chunk_games, self._size(setups, manifest.games)))
        store = Store(self.folder, manifest)
        for setup, progress in zip(setups, store.progress, strict=True) if self._is_new_build else ():
            if not plays_alike(setup, self.seed, progress):
                self._refuse([f"the engine's behaviour has changed: lfsim {build()} plays its games differently"])
        if is_resumed:
            for problem in store.problems() if store.damaged or Manifest.load(self.folder).result else ():
                _log.warning("%s.", problem)
            _log.info("Resuming with %s games done.", f"{store.games_done:,}")
        store.set_damaged_aside()
        return store

    def play(self, setups: Sequence[Setup], games: int | None = None) -> list[Tally]:
        """Play and store the run's tables, up to `games` each. Later calls may only ask for more games."""
        manifest = self.manifest
        manifest.games = games or manifest.games
        settled = [setup.settled() for setup in setups]
        self._get_ready(settled)
        self.store = store = self.store or self._open_store(settled)
        manifest.save(self.folder)
        tasks = (
            Task(
                setup, table, self.seed, chunk, self.execution.jit, "" if manifest.summary_only else store.marks[table]
            )
            for table, setup in enumerate(settled)
            for chunk in store.progress[table].missing(manifest.games, manifest.chunk_games)
        )
        self._run(tasks, manifest.games * len(settled) - store.games_done, store.keep)
        store.flush()
        return [progress.tally for progress in store.progress]

    def trial(self, name: str, setups: Sequence[Setup], games: int) -> list[Tally]:
        """Play tables whose wins alone are wanted. The wins are noted, so a resumed run need not replay."""
        settled = [setup.settled() for setup in setups]
        asked = digest([games, [[setup.series, [player.values for player in setup.lineup]] for setup in settled]])
        path = self.folder / _NOTES / f"{name}.json"
        if noted := self._read_note(path, asked, settled[0]):
            return noted
        progress, size = [Progress() for _ in settled], self._size(settled, games)

        def keep(result: Result) -> None:
            progress[result.table] = progress[result.table].plus(result.games, result.tally)

        self._get_ready(settled[:1])
        self._run(self._trial_tasks(settled, games, size), games * len(settled), keep)
        note: dict[str, Any] = {"format": 1, "asked": asked, "build": build(), "sample": progress[0].sample}
        note["tallies"] = [table.tally.counts for table in progress]
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, json.dumps({**note, "seal": digest(note)}, separators=(",", ":")))
        return [table.tally for table in progress]

    def _trial_tasks(self, setups: Sequence[Setup], games: int, size: int) -> Iterator[Task]:
        for table, setup in enumerate(setups):
            for chunk in Progress().missing(games, size):
                yield Task(setup, table, self.seed, chunk, self.execution.jit, wins_only=True)

    def _read_note(self, path: Path, asked: str, first: Setup) -> list[Tally] | None:
        try:
            note = json.loads(path.read_bytes())
            if note.pop("seal") != digest(note):
                raise ValueError
        except FileNotFoundError:
            return None
        except (ValueError, LookupError, TypeError, AttributeError):
            _log.warning("%s is cut short or altered, so its games are played again.", path)
            return None
        if note["asked"] != asked:
            return None
        if note["build"] != build() and not plays_alike(first, self.seed, Progress(sample=tuple(note["sample"]))):
            self._refuse([f"the engine's behaviour has changed: lfsim {build()} plays its games differently"])
        return [Tally(counts) for counts in note["tallies"]]

    def conclude(self, result: dict[str, Any] | None = None) -> None:
        self.manifest.result = {"finished": True, **(result or {})}
        self.manifest.save(self.folder)
