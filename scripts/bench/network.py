"""The network beside ONNX Runtime, and its training beside PyTorch, on one thread. Run as a module; prints JSON."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from typing import Annotated, Any

import numpy as np
from threadpoolctl import threadpool_limits

from lfsim.analysis.training import self_play, trainer
from lfsim.analysis.training.course import Course
from lfsim.analysis.training.experience import Lessons
from lfsim.analysis.training.gradient import slope_of
from lfsim.scripts.bench import other_networks
from lfsim.simcore.encoding.parts import INPUTS, Observation, inputs_for
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import entry
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.network import Network, Thought, run_hidden_layers, run_policy_layer
from lfsim.strategies.learned.weights import Weights

_DECISIONS, _PLAYERS, _SECONDS, _LESSONS, _TRAINING_GAMES = 2048, 3, 0.3, 1024, 12 * trainer.BATCH_GAMES


@record
class _Decisions(Record):
    """Those of real games, in order, since lfsim's first layer adds only what has changed."""

    seat: Annotated[list[int], _DECISIONS]
    kind: Annotated[list[int], _DECISIONS]
    seen: Annotated[list[Observation], _DECISIONS]
    thoughts: Annotated[list[Thought], MAX_PLAYERS]


@entry("the network's benchmark")
def _run_all(decisions: _Decisions, network: Network) -> None:
    for at in range(_DECISIONS):
        thought = decisions.thoughts[decisions.seat[at]]
        thought.seen = decisions.seen[at]
        run_hidden_layers(thought, network)
        run_policy_layer(thought, network, decisions.kind[at])


def _per_second(action: Callable[[], object], count: int) -> float:
    action()
    started, calls = time.perf_counter(), 0
    while (spent := time.perf_counter() - started) < _SECONDS:
        action()
        calls += 1
    return calls * count / spent


def _self_play(course: Course, weights: Weights) -> tuple[_Decisions, Lessons]:
    """From the first set of the course's games in which every seat learns."""
    notebook, number = self_play.own_notebook(), 0
    while (lessons := self_play.play(course, number, weights, [weights])) and notebook.count < 1.5 * _DECISIONS:
        number += 1
    decisions: Any = _Decisions()
    decisions.seat[:], decisions.kind[:] = zip(
        *((choice.seat, choice.decision) for choice in notebook.choices[:_DECISIONS]), strict=True
    )
    np.frombuffer(decisions.seen, np.int16)[:] = np.frombuffer(notebook.inputs, np.int8, _DECISIONS * INPUTS)  # type: ignore[call-overload]
    return decisions, lessons.rows(np.argsort(lessons.decision[:_LESSONS], kind="stable"))


def speeds() -> dict[str, float]:
    weights = replace(shipped.weights_of(shipped.current()))
    course = Course((standard_rules(),), (_PLAYERS,), 1, _TRAINING_GAMES, start=weights)
    found = {"training_games": _TRAINING_GAMES / trainer.train(course).seconds}
    (decisions, lessons), reals = _self_play(course, weights), weights.reals()
    # The notebook holds inputs that have had their steps already.
    weights.network.steps[:] = [1] * INPUTS
    found["decisions"] = _per_second(lambda: _run_all(decisions, weights.network), _DECISIONS)
    found["lessons"] = _per_second(lambda: slope_of(reals, lessons, 0.01), len(lessons))
    if find_spec("onnxruntime") and find_spec("onnx"):
        inputs = np.frombuffer(decisions.seen, np.int16).reshape(-1, INPUTS)[:, : inputs_for(_PLAYERS)]  # type: ignore[call-overload]
        found["onnx_decisions"] = max(_per_second(*one) for one in other_networks.onnx_runs(reals, inputs))
    for name, halved in (("torch_lessons", False), ("torch_bfloat16_lessons", True)) if find_spec("torch") else ():
        found[name] = _per_second(other_networks.torch_gradient(reals, lessons, halved), len(lessons))
    return found


if __name__ == "__main__":
    with threadpool_limits(1):
        print(json.dumps(speeds()))
