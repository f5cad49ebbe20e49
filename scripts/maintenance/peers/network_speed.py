"""`expert-1` beside ONNX Runtime, and its training beside PyTorch, on one thread. Run as a module; prints JSON."""

import json
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import islice
from typing import Annotated, Any, cast

import numpy as np
from threadpoolctl import threadpool_limits

from lfsim.analysis.training.learner import self_play, trainer
from lfsim.analysis.training.learner.config import TrainingConfig
from lfsim.analysis.training.learner.gradient import gradient_of
from lfsim.analysis.training.learner.optimiser import Optimiser
from lfsim.analysis.training.learner.targets import Samples
from lfsim.scripts.maintenance.peers import other_networks
from lfsim.simcore.encoding.layout import Observation
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.streams import LUCK_BITS
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import entry, kernel
from lfsim.simcore.native.layers import activate, clear, update_inputs
from lfsim.simcore.native.products import add_products
from lfsim.simcore.native.structs import Record, aligned, record
from lfsim.simcore.positions.position import Position
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import DRAWING, GAME_OVER, REVEALING
from lfsim.strategies.asking import Bot
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.network import Activations, Network, run_hidden_layers, run_policy_layer
from lfsim.strategies.loading.player import Player
from lfsim.strategies.plain_draws import is_plain_draw
from lfsim.strategies.user_networks import observation_of

_DECISIONS = 2048
_BATCH = 16
_PLAYERS = 3
_SECONDS = 0.3
_SAMPLES = 1024
_TRAINING_GAMES = 12 * trainer.BATCH_GAMES

# The trainer takes one step of its optimiser for so many decisions.
_STEP = 4 * _SAMPLES


@record
class _Decisions(Record):
    """Those of real games, in order, since lfsim's first layer adds only what has changed."""

    seat: Annotated[list[int], _DECISIONS]
    kind: Annotated[list[int], _DECISIONS]
    seen: Annotated[list[Observation], _DECISIONS]
    activations: Annotated[list[Activations], MAX_PLAYERS * _BATCH]


@entry("the network's benchmark")
def _run_all(decisions: _Decisions, network: Network) -> None:
    for at in range(_DECISIONS):
        activations = decisions.activations[decisions.seat[at]]
        activations.seen = decisions.seen[at]
        run_hidden_layers(activations, network)
        run_policy_layer(activations, network, decisions.kind[at])


@kernel
def _activations_at(decisions: _Decisions, game: int, step: int) -> Activations:
    return decisions.activations[MAX_PLAYERS * game + decisions.seat[game * (_DECISIONS // _BATCH) + step]]


@entry("the network's benchmark")
def _run_in_batches(decisions: _Decisions, network: Network) -> None:
    """The same decisions as if several games went side by side: a layer for all of them, and then the next."""
    first, second, third = network.first[0][0], network.second[0][0], network.third[0][0]
    for step in range(_DECISIONS // _BATCH):
        for game in range(_BATCH):
            own = _activations_at(decisions, game, step)
            own.seen = decisions.seen[game * (_DECISIONS // _BATCH) + step]
            update_inputs(own.inputs, own.change, own.seen, network.steps)
            add_products(own.first_sums[0], first.weights, own.change)
            activate(own.first[0], own.first_sums[0], first.scale, first.bias)
        for game in range(_BATCH):
            own = _activations_at(decisions, game, step)
            clear(own.sums)
            add_products(own.sums, second.weights, own.first[0])
            activate(own.second[0], own.sums, second.scale, second.bias)
        for game in range(_BATCH):
            own = _activations_at(decisions, game, step)
            clear(own.sums)
            add_products(own.sums, third.weights, own.second[0])
            activate(own.third[0], own.sums, third.scale, third.bias)
            run_policy_layer(own, network, decisions.kind[game * (_DECISIONS // _BATCH) + step])


def _per_second(action: Callable[[], object], count: int) -> float:
    action()
    started = time.perf_counter()
    calls = 0
    while (spent := time.perf_counter() - started) < _SECONDS:
        action()
        calls += 1
    return calls * count / spent


def _asked() -> Iterator[Game]:
    """Game after game between experts, wherever one asks its network."""
    rules = standard_rules()
    luck = np.random.default_rng(1)
    while True:
        position = Position(rules, _PLAYERS)
        bots = [Bot(Player("expert-1", "expert-1"), rules, _PLAYERS, seat) for seat in range(_PLAYERS)]
        while (game := position.game).decision != GAME_OVER:
            is_plain = game.decision == DRAWING and is_plain_draw(game)
            if game.decision < REVEALING and game.options.bit_count() > 1 and not is_plain:
                yield game
            option = bots[game.seat].choose(game, 0) if game.decision < REVEALING else 0
            position.step(option, int(luck.integers(1 << LUCK_BITS)))


def _decisions() -> _Decisions:
    decisions: Any = aligned(_Decisions)
    for at, game in enumerate(islice(_asked(), _DECISIONS)):
        decisions.seat[at] = game.seat
        decisions.kind[at] = game.decision
        np.frombuffer(decisions.seen[at], np.int16)[:] = observation_of(game)
    return cast(_Decisions, decisions)


def _with_optimiser(gradient_speed: float, step: Callable[[], object]) -> float:
    return 1 / (1 / gradient_speed + 1 / _per_second(step, _STEP))


def speeds() -> dict[str, float]:
    weights = shipped.weights_of(shipped.assets_of(shipped.FIRST)[0])
    config = TrainingConfig((standard_rules(),), (_PLAYERS,), 1, _TRAINING_GAMES, start=weights)
    found = {"training_games": _TRAINING_GAMES / trainer.train(config).seconds}
    samples = Samples.joined([self_play.play(config, number, weights, [weights]) for number in range(4)])
    samples = samples.rows(np.argsort(samples.kind[:_SAMPLES], kind="stable"))
    decisions = _decisions()
    floats = weights.floats()
    temperature = config.temperature(0)
    found["decisions"] = _per_second(lambda: _run_all(decisions, weights.network), _DECISIONS)
    found["batched"] = _per_second(lambda: _run_in_batches(decisions, weights.network), _DECISIONS)
    found["samples"] = _per_second(lambda: gradient_of(floats, samples, temperature), len(samples))
    gradient = gradient_of(floats, samples, temperature)
    optimiser = Optimiser.starting_at(floats)
    found["learning"] = _with_optimiser(found["samples"], lambda: optimiser.step([gradient], config.learning_rate(0)))
    if find_spec("onnxruntime") and find_spec("onnx"):
        found["onnx_decisions"] = max(_per_second(*run) for run in other_networks.onnx_runs(floats, samples.inputs))
    if find_spec("torch"):
        for name, halved in (("torch_samples", False), ("torch_bfloat16_samples", True)):
            found[name] = _per_second(other_networks.torch_gradient(floats, samples, temperature, halved), len(samples))
        quicker = max(found["torch_samples"], found["torch_bfloat16_samples"])
        found["torch_learning"] = _with_optimiser(quicker, other_networks.torch_optimiser(floats, gradient.by_name))
    return found


if __name__ == "__main__":
    with threadpool_limits(1):
        print(json.dumps(speeds()))
