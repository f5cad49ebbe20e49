"""The training loop: play a batch of games, learn from it while the next is played, and keep a checkpoint."""

import io
import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lfsim.analysis.training.learner import self_play
from lfsim.analysis.training.learner.config import TrainingConfig
from lfsim.analysis.training.learner.dead_units import tidied
from lfsim.analysis.training.learner.gradient import Slope, slope_of, untrained
from lfsim.analysis.training.learner.optimiser import Optimiser
from lfsim.analysis.training.learner.targets import Lessons
from lfsim.simcore.encoding.layout import INPUTS
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format, write_atomically
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned.network import ANY_ROUTE
from lfsim.strategies.learned.weights import FloatWeights, NetworkWeights, weights_in

# Raised when the same course would give other weights, so that those a run has kept are not taken for them.
BEHAVIOUR = 1
_SETS_IN_A_BATCH = 12
BATCH_GAMES = _SETS_IN_A_BATCH * self_play.GAMES_AT_ONCE
# One step learns from a few shards of lessons. They are cut alike for any number of threads, so the result is too.
_SHARD, _SHARDS_IN_A_STEP = 1024, 2
_WARM_UP_STEPS = 50
STAGES = 8
_CHECKPOINT_SECONDS = 15
_STATE = ("reals", "recent", "averaged", "momentum", "squares")


@dataclass
class Training:
    """How far a course has come. All of it is in the checkpoint, so a resumed course ends as an unbroken one."""

    optimiser: Optimiser
    playing: NetworkWeights  # what the next batch is played with
    stages: list[NetworkWeights]  # the start, then the player after each of STAGES equal parts
    batches: int = 0
    seconds: float = 0.0
    log: list[dict[str, float]] = field(default_factory=list)  # for each part, sums over its decisions

    @property
    def games(self) -> int:
        return self.batches * BATCH_GAMES

    def save(self, path: Path) -> None:
        arrays = {f"{part}/{name}": one for part in _STATE for name, one in getattr(self.optimiser, part).items()}
        note = {"format": 1, "steps": self.optimiser.steps, "stages": len(self.stages)}
        note |= {key: getattr(self, key) for key in ("batches", "seconds", "log")}
        files = {str(at): one.to_bytes() for at, one in enumerate([*self.stages, self.playing])}
        arrays |= {name: np.frombuffer(data, np.uint8) for name, data in files.items()}
        np.savez(file := io.BytesIO(), note=json.dumps(note), allow_pickle=False, **arrays)
        write_atomically(path, file.getvalue())

    @staticmethod
    def load(path: Path) -> "Training":
        try:
            with np.load(path, allow_pickle=False) as file:
                note = json.loads(str(file["note"]))
                check_format(note["format"], path)
                *stages, playing = (weights_in(file[str(at)].tobytes(), str(path)) for at in range(note["stages"] + 1))
                state = [{name: file[f"{part}/{name}"] for name in playing.reals()} for part in _STATE]
            optimiser = Optimiser(*state, steps=note["steps"])  # type: ignore[misc, arg-type]
            return Training(optimiser, playing, stages, note["batches"], note["seconds"], note["log"])
        except InputError:
            raise
        except Exception as error:  # zipfile, numpy and json each have errors of their own
            raise InputError(f"{path} is damaged ({error!s:.80}). Remove it to train from the start.") from None


class _Batch:
    """Sets of games, played by the threads that learning from the last batch leaves idle, and then by all."""

    def __init__(self, pool: ThreadPoolExecutor, workers: int, sets: Sequence[Callable[[], Lessons]]) -> None:
        self._pool, self._workers, self._unbegun = pool, workers, map(pool.submit, sets)
        self._begun: list[Future[Lessons]] = []

    def map_meanwhile(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        results, busy = self._pool.map(function, items), sum(not future.done() for future in self._begun)
        self._begun += islice(self._unbegun, self._workers - 1 - busy)
        return results

    def lessons(self) -> list[Lessons]:
        return [future.result() for future in [*self._begun, *self._unbegun]]


def _about(course: TrainingConfig, games: int) -> dict[str, Any]:
    return {
        "players": list(course.players),
        "rules": [rules.changes() for rules in course.rules],
        **({} if course.route == ANY_ROUTE else {"route": ROUTE_NAMES[course.route]}),
        "varied": course.varied > 0,
        "against": [player.label for player in course.against],
        "games": course.games_before + games,
    }


def _begin(course: TrainingConfig) -> Training:
    reals = course.start.reals() if course.start else untrained(np.random.default_rng(course.seed))
    start = course.start or NetworkWeights.of(reals, _about(course, 0))
    return Training(Optimiser.starting_at(reals), start, [start])


def _tidy_start(course: TrainingConfig, reals: FloatWeights, batch: Sequence[Lessons]) -> Optimiser:
    inputs = np.vstack([np.pad(part.inputs, ((0, 0), (0, INPUTS - part.inputs.shape[1]))) for part in batch])
    return Optimiser.starting_at(tidied(reals, inputs, np.random.default_rng(course.seed)) if len(inputs) else reals)


def _shards(batch: Sequence[Lessons], generator: np.random.Generator) -> Iterator[tuple[Lessons, np.ndarray]]:
    """Rows picked at random, each shard from one size of table and in order of decision."""
    for width in sorted({part.inputs.shape[1] for part in batch if len(part)}):
        lessons = Lessons.joined([part for part in batch if part.inputs.shape[1] == width])
        for rows in np.array_split(generator.permutation(len(lessons)), max(round(len(lessons) / _SHARD), 1)):
            yield lessons, rows[np.argsort(lessons.decision[rows], kind="stable")]


def _learn(training: Training, course: TrainingConfig, batch: Sequence[Lessons], done: float, each: Any) -> list[Slope]:
    optimiser, generator = training.optimiser, np.random.default_rng([course.seed, training.batches, 0, 1])
    shards, slopes = list(_shards(batch, generator)), []
    # A beginner gains from many small steps. Later the lessons are mostly noise, and larger steps cost less.
    steps = max(round(len(shards) / (_SHARDS_IN_A_STEP * (2 if course.start else 1))), 1)

    def slope(at: int) -> Slope:
        lessons, rows = shards[at]
        return slope_of(optimiser.reals, lessons.rows(rows), course.softness(done))

    for step in np.array_split(generator.permutation(len(shards)), steps):
        if found := list(each(slope, step)):
            optimiser.step(found, course.rate(done) * min((optimiser.steps + 1) / _WARM_UP_STEPS, 1), each)
            slopes += found
    return slopes


def _share_done(training: Training, course: TrainingConfig) -> float:
    return training.games / course.games if course.games else training.seconds / (60 * (course.minutes or 1))


def _note(training: Training, course: TrainingConfig, slopes: Sequence[Slope]) -> None:
    if len(training.log) < len(training.stages):
        training.log.append({})
    sums = training.log[-1]
    for name in ("decisions", "entropy", "regret"):
        sums[name] = sums.get(name, 0.0) + sum(getattr(slope, name) for slope in slopes)
    if _share_done(training, course) * STAGES >= len(training.stages) or _share_done(training, course) >= 1:
        training.stages.append(NetworkWeights.of(training.optimiser.averaged, _about(course, training.games)))


def train(
    course: TrainingConfig,
    workers: int = 1,
    checkpoint: Path | None = None,
    on_batch: Callable[[Training], None] = lambda training: None,
) -> Training:
    """Take a course from its start, or from `checkpoint` if that exists. The last of the stages is the result."""
    training = Training.load(checkpoint) if checkpoint and checkpoint.exists() else _begin(course)
    self_play.compile_for(course)
    pool, saved_at = ThreadPoolExecutor(workers), training.seconds

    def batch_of(number: int) -> _Batch:
        # A stage is met from the second batch after it on, so that a checkpoint need not say which were known.
        known = course.games_before + max(number - 1, 0) * BATCH_GAMES
        past = [stage for stage in training.stages if stage.about["games"] <= known]
        sets = range(number * _SETS_IN_A_BATCH, (number + 1) * _SETS_IN_A_BATCH)
        return _Batch(pool, workers, [partial(self_play.play, course, at, training.playing, past) for at in sets])

    try:
        with threadpool_limits(1, "blas"):
            coming = batch_of(training.batches)
            while (done := _share_done(training, course)) < 1:
                started, batch = time.perf_counter(), coming.lessons()
                if course.start and not training.batches:
                    training.optimiser = _tidy_start(course, training.optimiser.reals, batch)
                training.playing = NetworkWeights.of(training.optimiser.recent, training.playing.about)
                coming = batch_of(training.batches + 1)
                slopes = _learn(training, course, batch, done, coming.map_meanwhile)
                training.batches += 1
                training.seconds += time.perf_counter() - started
                _note(training, course, slopes)
                on_batch(training)
                is_due = training.seconds > saved_at + _CHECKPOINT_SECONDS or _share_done(training, course) >= 1
                if checkpoint and is_due:
                    training.save(checkpoint)
                    saved_at = training.seconds
    finally:
        pool.shutdown(cancel_futures=True)
    return training
