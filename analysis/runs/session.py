"""One sitting at a run folder: it plays what is missing there, and remembers the rest."""

import json
import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lfsim.analysis.runs.chunk_store import Progress, Store
from lfsim.analysis.runs.executors import executor_for
from lfsim.analysis.runs.folders import claim, remove_drafts
from lfsim.analysis.runs.manifest import MANIFEST, Manifest, digest, player_differences
from lfsim.analysis.runs.pace import Pace
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.runs.tasks import Result, Task, build, chunk_size, long_setups, play_task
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
    """Whether this engine plays a stored chunk of a setup as it was played then."""
    if progress.sample is None:
        return True
    first, end, trace = progress.sample
    return play_task(Task(setup, 0, seed, range(first, end), wins_only=True)).tally.trace == trace


def _players_of(setup: Setup) -> list[Any]:
    """What tells a trial's players apart. Without assets it is what release 1.0.0 noted."""
    assets = [asset.digest for player in setup.lineup for asset in player.assets]
    return [[player.values for player in setup.lineup], *assets]


def _read_note(path: Path) -> dict[str, Any] | None:
    try:
        note = json.loads(path.read_bytes())
        if note.pop("seal") == digest(note):
            return note
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    _log.warning("%s is cut short or altered, so its games are played again.", path)
    return None


class Session:
    def __init__(self, manifest: Manifest, execution: Execution) -> None:
        self.manifest, self.execution, self.folder, self.seed = manifest, execution, execution.folder, manifest.seed
        self.store: Store | None = None
        self.play_seconds = 0.0
        self.games_begun = 0  # for each setup, by an earlier sitting
        self._stored: Manifest | None = None
        self._proven: set[tuple[str, str]] = set()  # users' strategies that have played stored games again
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

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Count what is done within as playing time."""
        started = time.perf_counter()
        yield
        self.play_seconds += time.perf_counter() - started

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
        self._stored = stored
        size = stored.chunk_games or self.manifest.chunk_games
        self.manifest = replace(self.manifest, setups=stored.setups, chunk_games=size, is_sealed=stored.is_sealed)

    def _get_ready(self, setups: Iterable[Setup]) -> None:
        """Compile here and now, where Ctrl-C is heard and the clock is not running."""
        for setup in setups:
            if not self.execution.scheduler or any(player.source for player in setup.lineup):
                play_batch.compile_in_background()
                setup.chunk(self.seed, range(0), self.execution.jit)
                _ = play_batch.compiled, setup.count_decisions and follow.compiled

    def _size(self, setups: Sequence[Setup], games: int) -> int:
        effort = max(setup.effort for setup in setups) * (1 if self.execution.jit else _PLAIN_PYTHON_EFFORT)
        return chunk_size(games * len(setups), effort, self.executor.cores)

    def _run(self, wanted: Sequence[tuple[Task, list[range]]], keep: Callable[[Result], None]) -> None:
        """Play, for each setup's model task, the games in its gaps."""
        games, first = sum(len(gap) for _, gaps in wanted for gap in gaps), wanted[0][0]
        pace = Pace(
            self.executor, [task.setup.effort for task, _ in wanted], games, first.chunk_games, bool(first.owner)
        )
        long = long_setups([(task.setup, sum(map(len, gaps))) for task, gaps in wanted], self.executor.cores)
        tasks = (
            (replace(task, games=span, is_long=is_long),)
            for (task, gaps), is_long in zip(wanted, long, strict=True)
            for span in pace.spans(task.number, gaps)
        )
        self.execution.on_progress(games, 0)
        with self.timed():
            for _, result in self.executor.each(play_task, tasks):
                keep(result)
                pace.note(result)
                self.execution.on_progress(0, len(result.games))

    def _check_alike(self, setup: Setup, progress: Progress, built_by: str) -> None:
        """Versions and hashes should tell of any change. Playing a stored chunk again catches what they miss."""
        users = {(one.name, one.source): one.label for one in setup.lineup if one.source}
        if progress.sample is None or (built_by == build() and users.keys() <= self._proven):
            return
        if not plays_alike(setup, self.seed, progress):
            causes = [f"something that {' or '.join(users.values())} reads"] * bool(users)
            causes += [f"the engine's behaviour (lfsim was {built_by}, and is {build()})"] * (built_by != build())
            self._refuse([f"its games now play differently, so {' or '.join(causes)} has changed"])
        self._proven |= users.keys()

    def _open_store(self, setups: list[Setup]) -> Store:
        manifest, stored = self.manifest, self._stored
        for number, (then, now) in enumerate(zip(manifest.setups, setups, strict=False)):
            self._refuse(player_differences(then.lineup, now.lineup))
            # It goes on with the weights that it began with, though lfsim may ship later ones.
            setups[number] = replace(now, lineup=then.lineup)
        manifest.setups, manifest.chunk_games = (setups, max(manifest.chunk_games, self._size(setups, manifest.games)))
        store = Store(self.folder, manifest)
        if stored and stored.setups:
            for setup, progress in zip(setups, store.progress, strict=True):
                self._check_alike(setup, progress, stored.build)
            for problem in store.problems(stored.games) if store.damaged or stored.result else ():
                _log.warning("%s.", problem)
            _log.info("Resuming with %s games done.", f"{store.games_done:,}")
        store.set_damaged_aside()
        return store

    def play(self, setups: Sequence[Setup], games: int | None = None) -> list[Tally]:
        """Play and store the run's setups, up to `games` each. Later calls may only ask for more games."""
        manifest, jit = self.manifest, self.execution.jit
        manifest.games = games or manifest.games
        settled = [setup.settled() for setup in setups]
        self._get_ready(settled)
        self.store = store = self.store or self._open_store(settled)
        manifest.save(self.folder)
        wanted = []
        for number, setup in enumerate(manifest.setups):
            owner = "" if manifest.summary_only else store.marks[number]
            task = Task(setup, number, self.seed, range(0), jit, owner, chunk_games=manifest.chunk_games)
            wanted.append((task, store.progress[number].gaps(manifest.games)))
        self._run(wanted, store.keep)
        store.flush()
        return [progress.tally for progress in store.progress]

    def trial(self, name: str, setups: Sequence[Setup], games: int, is_step: bool = False) -> list[Tally]:
        """Play setups whose wins alone are wanted. The wins are noted, so a resumed run need not replay.

        A note of other setups is replaced, unless this `is_step` of a search, which must come out as it did.
        """
        settled = [setup.settled() for setup in setups]
        asked = digest([games, [[setup.series, *_players_of(setup)] for setup in settled]])
        path = self.folder / _NOTES / f"{name}.json"
        if (note := _read_note(path)) and note["asked"] == asked:
            self._check_alike(settled[0], Progress(sample=tuple(note["sample"])), note["build"])
            return [Tally(counts) for counts in note["tallies"]]
        if note and is_step:
            changes = "; ".join(self._stored.library_changes() if self._stored else ())
            cause = changes or "another version of cma or numpy, or another processor, can do that"
            self._refuse([f"its search no longer tries the candidates that it stored ({cause})"])
        progress, size = [Progress() for _ in settled], self._size(settled, games)

        def keep(result: Result) -> None:
            progress[result.number] = progress[result.number].plus(result.games, result.tally, result.sample)

        self._get_ready(settled[:1])
        tasks = (
            Task(setup, number, self.seed, range(0), self.execution.jit, wins_only=True, chunk_games=size)
            for number, setup in enumerate(settled)
        )
        self._run([(task, [range(games)]) for task in tasks], keep)
        note = {"format": 1, "asked": asked, "build": build(), "sample": progress[0].sample}
        note["tallies"] = [one.tally.counts for one in progress]
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, json.dumps({**note, "seal": digest(note)}, separators=(",", ":")))
        return [one.tally for one in progress]

    def conclude(self, result: dict[str, Any] | None = None) -> None:
        self.manifest.result = {"finished": True, **(result or {})}
        self.manifest.save(self.folder)
