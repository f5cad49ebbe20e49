"""Playing a few games of a training on the engine, with the network in the learners' seats."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

import numpy as np

from lfsim.analysis.training.learner.actor import Actor, SampleBuffer
from lfsim.analysis.training.learner.config import HEURISTICS, Learner, PastSelf, Seated, TrainingConfig
from lfsim.analysis.training.learner.recipe import Recipe
from lfsim.analysis.training.learner.targets import Samples, samples_of, used_inputs
from lfsim.simcore.chunks import Chunk
from lfsim.simcore.engine.batch import play_batch
from lfsim.simcore.engine.match import Mind
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.structs import aligned
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.hooks import compiled_hooks
from lfsim.strategies.learned.weights import NetworkWeights

GAMES_AT_ONCE = 16
_SETS_IN_AN_ERA = 300
_contestant = lru_cache(maxsize=256)(Contestant)
_own = threading.local()


class _SeatedActor:
    """An actor, as the engine needs it."""

    def __init__(self, seated: Learner | PastSelf, weights: NetworkWeights, recipe: Recipe, is_alone: bool) -> None:
        self.name = repr(seated)  # seats are rotated by name
        self.reads = Actor._reads
        self.hooks = compiled_hooks(Actor)
        self.hooks.is_always_asked = True
        self.mind: Any = aligned(Actor._layout_)
        self.members = [self.mind]
        state = self.mind._state
        state.network = self._network = weights.network
        state.buffer = own_buffer()
        state.route = seated.route
        state.is_learning = isinstance(seated, Learner)
        state.sees_out_round = recipe.sees_out_round
        # A route player hardly ever meets only itself, so it would never learn to do without the mark.
        state.activations.meets_others = recipe.marks_other_rivals and seated == Learner() and not is_alone

    def failure(self, error: Exception | None, mind: Mind, game: Game) -> str | None:
        return None


def compile_for(config: TrainingConfig) -> None:
    """Before the clock runs, and on the caller's thread, where Ctrl-C is heard."""
    _ = compiled_hooks(Actor), play_batch.compiled
    for player in config.against or HEURISTICS:
        _contestant(player, config.rules[0], config.players[0])


def own_buffer() -> SampleBuffer:
    """This thread's. It holds the samples of the last games that it played."""
    _own.buffer = getattr(_own, "buffer", None) or SampleBuffer()
    return cast(SampleBuffer, _own.buffer)


def play(config: TrainingConfig, number: int, weights: NetworkWeights, past: Sequence[NetworkWeights]) -> Samples:
    """The `number`th set of games. Only the weights and the seed decide them."""
    generator = np.random.default_rng([config.seed, number])
    players = config.table_size(generator)
    rules = config.rules_for(players, number // _SETS_IN_AN_ERA, generator)
    line_up = config.line_up(players, generator)
    # A best reply is played against those that it learned from, and without the mark.
    is_alone = bool(config.against) or set(line_up) == {Learner()}
    buffer = own_buffer()

    def seat(seated: Seated) -> Any:
        if isinstance(seated, PastSelf):
            return _SeatedActor(seated, past[int(seated.age * len(past))], config.recipe, is_alone)
        if isinstance(seated, Learner):
            return _SeatedActor(seated, weights, config.recipe, is_alone)
        return _contestant(seated, rules, players)

    games = range(number * GAMES_AT_ONCE, (number + 1) * GAMES_AT_ONCE)
    chunk = Chunk(rules, list(map(seat, line_up)), config.seed, games, series="training")
    buffer.batch = chunk.batch
    buffer.count = 0
    played = chunk.play()
    assert played is not None
    return samples_of(buffer, played, config.recipe, used_inputs(weights.encoding, chunk.batch.match.game))
