"""Playing a few games of a course on the engine, with the network in the learners' seats."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

import numpy as np

from lfsim.analysis.training.learner.actor import Notebook, Pupil
from lfsim.analysis.training.learner.config import HEURISTICS, Learner, PastSelf, Seated, TrainingConfig
from lfsim.analysis.training.learner.targets import Lessons, lessons_of
from lfsim.simcore.chunks import Chunk
from lfsim.simcore.engine.batch import play_batch
from lfsim.simcore.engine.match import Mind
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.structs import aligned
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.learned.weights import NetworkWeights
from lfsim.strategies.loading.hooks import compiled_hooks

GAMES_AT_ONCE = 16
_SETS_IN_AN_ERA = 300
_contestant = lru_cache(maxsize=256)(Contestant)
_own = threading.local()


class _Seat:
    """A pupil, as the engine needs it."""

    def __init__(self, seated: Learner | PastSelf, weights: NetworkWeights, notebook: Notebook) -> None:
        self.name, self.hooks, self.reads = repr(seated), compiled_hooks(Pupil), Pupil._reads
        self.hooks.is_always_asked = True
        self.mind: Any = aligned(Pupil._layout_)
        desk, self._network = self.mind._desk, weights.network
        desk.network, desk.notebook = self._network, notebook
        desk.is_learning, desk.route = isinstance(seated, Learner), seated.route

    def failure(self, error: Exception | None, mind: Mind, game: Game) -> str | None:
        return None


def compile_for(course: TrainingConfig) -> None:
    """Before the clock runs, and on the caller's thread, where Ctrl-C is heard."""
    _ = compiled_hooks(Pupil), play_batch.compiled
    for player in course.against or HEURISTICS:
        _contestant(player, course.rules[0], course.players[0])


def own_notebook() -> Notebook:
    """This thread's. It holds the entries of the last games that it played."""
    _own.notebook = getattr(_own, "notebook", None) or Notebook()
    return cast(Notebook, _own.notebook)


def play(course: TrainingConfig, number: int, weights: NetworkWeights, past: Sequence[NetworkWeights]) -> Lessons:
    """The course's `number`th set of games. Only the weights and the course's seed decide them."""
    generator = np.random.default_rng([course.seed, number])
    players = course.size(generator)
    rules = course.rules_for(players, number // _SETS_IN_AN_ERA, generator)
    notebook = own_notebook()

    def seat(seated: Seated) -> Any:
        if isinstance(seated, PastSelf):
            return _Seat(seated, past[int(seated.age * len(past))], notebook)
        return _Seat(seated, weights, notebook) if isinstance(seated, Learner) else _contestant(seated, rules, players)

    games = range(number * GAMES_AT_ONCE, (number + 1) * GAMES_AT_ONCE)
    chunk = Chunk(rules, list(map(seat, course.line_up(players, generator))), course.seed, games, series="training")
    notebook.batch, notebook.count = chunk.batch, 0
    played = chunk.play()
    assert played is not None
    return lessons_of(notebook, played)
