"""The training loop: play a batch of games, learn from it while the next is played, and keep a checkpoint."""

import io
import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lfsim.analysis.training.learner import self_play
from lfsim.analysis.training.learner.config import TrainingConfig
from lfsim.analysis.training.learner.dead_units import with_units_revived
from lfsim.analysis.training.learner.gradient import Gradient, gradient_of, initial_weights
from lfsim.analysis.training.learner.optimiser import Optimiser
from lfsim.analysis.training.learner.recipe import RECIPES
from lfsim.analysis.training.learner.targets import Samples
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format, write_atomically
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.rulebook.spelling import as_played
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned.weights import FloatWeights, NetworkWeights, weights_in
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE

_SETS_IN_A_BATCH = 12
BATCH_GAMES = _SETS_IN_A_BATCH * self_play.GAMES_AT_ONCE
# One step learns from a few shards of samples. They are cut alike for any number of threads, so the result is too.
_SHARD = 1024
_WARM_UP_STEPS = 50
STAGES = 8
_CHECKPOINT_SECONDS = 15
# What a checkpoint calls the optimiser's arrays, in the order of its fields.
_STORED_PARTS = ("reals", "recent", "averaged", "momentum", "squares")


@dataclass
class Training:
    """How far a training has come. All of it is in the checkpoint, so a resumed one ends as an unbroken one."""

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
        parts = zip(_STORED_PARTS, vars(self.optimiser).values(), strict=False)
        arrays = {f"{part}/{name}": array for part, by_name in parts for name, array in by_name.items()}
        note = {"format": 1, "steps": self.optimiser.steps, "stages": len(self.stages)}
        note |= {key: getattr(self, key) for key in ("batches", "seconds", "log")}
        for at, weights in enumerate([*self.stages, self.playing]):
            arrays[str(at)] = np.frombuffer(weights.to_bytes(), np.uint8)
        np.savez(file := io.BytesIO(), note=json.dumps(note), **arrays)
        write_atomically(path, file.getvalue())

    @staticmethod
    def load(path: Path) -> "Training":
        try:
            with np.load(path, allow_pickle=False) as file:
                note = json.loads(str(file["note"]))
                check_format(note["format"], path)
                *stages, playing = (weights_in(file[str(at)].tobytes(), str(path)) for at in range(note["stages"] + 1))
                state = [{name: file[f"{part}/{name}"] for name in playing.floats()} for part in _STORED_PARTS]
            optimiser = Optimiser(*state, steps=note["steps"])  # type: ignore[misc, arg-type]
            return Training(optimiser, playing, stages, note["batches"], note["seconds"], note["log"])
        except InputError:
            raise
        except Exception as error:  # zipfile, numpy and json each have errors of their own
            raise InputError(f"{path} is damaged ({error!s:.80}). Remove it to train from the start.") from None


class _PendingBatch:
    """Sets of games, played by the threads that learning from the last batch leaves idle, and then by all."""

    def __init__(self, pool: ThreadPoolExecutor, workers: int, sets: Sequence[Callable[[], Samples]]) -> None:
        self._pool = pool
        self._workers = workers
        self._unbegun = map(pool.submit, sets)
        self._begun: list[Future[Samples]] = []

    def map_meanwhile(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        results = self._pool.map(function, items)
        busy = sum(not future.done() for future in self._begun)
        self._begun += islice(self._unbegun, self._workers - 1 - busy)
        return results

    def samples(self) -> list[Samples]:
        return [future.result() for future in [*self._begun, *self._unbegun]]


def _about(config: TrainingConfig, games: int) -> dict[str, Any]:
    sizes_of = defaultdict[Rules, list[int]](list)
    for rules, players in product(config.rules, config.players):
        sizes_of[as_played(rules, players)].append(players)
    return {
        "players": list(config.players),
        "rules": [rules.changes() for rules in sizes_of],
        "players_by_rules": list(sizes_of.values()),
        **({} if config.route == ANY_ROUTE else {"route": ROUTE_NAMES[config.route]}),
        "varied": config.is_varied,
        **({"abilities": True} if config.knows_abilities else {}),
        "against": [player.label for player in config.against],
        "games": config.games_before + games,
    }


def _begin(config: TrainingConfig) -> Training:
    generator = np.random.default_rng(config.seed)
    weights = config.start.floats() if config.start else initial_weights(generator, config.recipe.shapes)
    start = config.start or NetworkWeights.quantised(weights, _about(config, 0))
    return Training(Optimiser.starting_at(weights), start, [start])


def _revived(weights: FloatWeights, batch: Sequence[Samples], seed: int) -> FloatWeights:
    inputs = np.vstack([part.all_inputs(len(weights["first.weights"])) for part in batch])
    return with_units_revived(weights, inputs, np.random.default_rng(seed)) if len(inputs) else weights


def _shards(batch: Sequence[Samples], generator: np.random.Generator) -> Iterator[tuple[Samples, np.ndarray]]:
    """Rows picked at random, each shard from one size of table and in order of kind."""
    for width in sorted({part.inputs.shape[1] for part in batch if len(part)}):
        samples = Samples.joined([part for part in batch if part.inputs.shape[1] == width])
        for rows in np.array_split(generator.permutation(len(samples)), max(round(len(samples) / _SHARD), 1)):
            yield samples, rows[np.argsort(samples.kind[rows], kind="stable")]


def _learn(
    training: Training, config: TrainingConfig, batch: Sequence[Samples], done: float, each: Any
) -> list[Gradient]:
    optimiser = training.optimiser
    generator = np.random.default_rng([config.seed, training.batches, 0, 1])
    shards = list(_shards(batch, generator))
    gradients = []
    steps = max(round(len(shards) / config.shards_in_a_step(training.games)), 1)

    def shard_gradient(at: int) -> Gradient:
        samples, rows = shards[at]
        return gradient_of(
            optimiser.weights, samples.rows(rows), config.temperature(done), config.recipe.auxiliary_weight
        )

    for minibatch in np.array_split(generator.permutation(len(shards)), steps):
        if found := list(each(shard_gradient, minibatch)):
            warm_up = min((optimiser.steps + 1) / _WARM_UP_STEPS, 1)
            optimiser.step(found, config.learning_rate(done, training.games) * warm_up, each)
            gradients += found
    return gradients


def _share_done(training: Training, config: TrainingConfig) -> float:
    return training.games / config.games if config.games else training.seconds / (60 * (config.minutes or 1))


def _log_batch(training: Training, config: TrainingConfig, gradients: Sequence[Gradient]) -> None:
    if len(training.log) < len(training.stages):
        training.log.append({})
    sums = training.log[-1]
    for name in ("decisions", "entropy", "regret"):
        sums[name] = sums.get(name, 0.0) + sum(getattr(gradient, name) for gradient in gradients)
    if _share_done(training, config) * STAGES >= len(training.stages) or _share_done(training, config) >= 1:
        training.stages.append(NetworkWeights.quantised(training.optimiser.averaged, _about(config, training.games)))


def train(
    config: TrainingConfig,
    workers: int = 1,
    checkpoint: Path | None = None,
    on_batch: Callable[[Training], None] = lambda training: None,
) -> Training:
    """Train from the start, or from `checkpoint` if that exists. The last of the stages is the result."""
    training = Training.load(checkpoint) if checkpoint and checkpoint.exists() else _begin(config)
    if training.playing.encoding != config.recipe.encoding:  # an earlier release began it, from nothing
        config = replace(config, trial=RECIPES[training.playing.encoding])
    self_play.compile_for(config)
    pool = ThreadPoolExecutor(workers)
    saved_at = training.seconds

    def batch_of(number: int) -> _PendingBatch:
        # A stage is met from the second batch after it on, so that a checkpoint need not say which were known.
        known = config.games_before + max(number - 1, 0) * BATCH_GAMES
        past = [stage for stage in training.stages if stage.about["games"] <= known]
        sets = range(number * _SETS_IN_A_BATCH, (number + 1) * _SETS_IN_A_BATCH)
        return _PendingBatch(
            pool, workers, [partial(self_play.play, config, at, training.playing, past) for at in sets]
        )

    try:
        with threadpool_limits(1, "blas"):
            coming = batch_of(training.batches)
            while (done := _share_done(training, config)) < 1:
                started = time.perf_counter()
                batch = coming.samples()
                if config.start and not training.batches:
                    training.optimiser = Optimiser.starting_at(_revived(training.optimiser.weights, batch, config.seed))
                training.playing = NetworkWeights.quantised(training.optimiser.recent, training.playing.about)
                coming = batch_of(training.batches + 1)
                gradients = _learn(training, config, batch, done, coming.map_meanwhile)
                training.batches += 1
                training.seconds += time.perf_counter() - started
                _log_batch(training, config, gradients)
                on_batch(training)
                is_due = training.seconds > saved_at + _CHECKPOINT_SECONDS or _share_done(training, config) >= 1
                if checkpoint and is_due:
                    training.save(checkpoint)
                    saved_at = training.seconds
    finally:
        pool.shutdown(cancel_futures=True)
    return training
