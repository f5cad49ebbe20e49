"""How fast an agent can step. Run as a module with `lfsim` or `pgx` and some seconds, or `positions` and games."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import lfsim

_GAMES_AT_ONCE = 256
# A game of drawing and discarding for three, and one of dice.
_PGX_GAMES = ("sparrow_mahjong", "backgammon")
_FUNCTION_GAMES_A_SECOND = 2000


def _any_legal(masks: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    return np.asarray((generator.random(masks.shape, np.float32) * masks).argmax(axis=-1))


def _rate(step: Callable[[np.ndarray], np.ndarray], masks: np.ndarray, seconds: float) -> float:
    """`step` takes actions and gives the next masks. Choosing the actions is not timed, and nor is the first step."""
    generator = np.random.default_rng(1)
    masks = step(_any_legal(masks, generator))
    steps, spent = 0, 0.0
    while spent < seconds:
        actions = _any_legal(masks, generator)
        started = time.perf_counter()
        masks = step(actions)
        spent += time.perf_counter() - started
        steps += actions.size
    return steps / spent


def _vector_rate(seconds: float, **asked: Any) -> float:
    from lfsim.env import vector_env

    games = vector_env(_GAMES_AT_ONCE, opponents=["random"] * 2, **asked)
    return _rate(lambda actions: games.step(actions)[0]["action_mask"], games.reset(seed=1)[0]["action_mask"], seconds)


def _single_rate(seconds: float) -> float:
    from lfsim.env import env

    game = env(opponents=["random"] * 2)

    def step(action: np.ndarray) -> np.ndarray:
        game.step(action)
        if not game.legal_moves():
            game.reset()
        return game.last()[0]["action_mask"]

    game.reset(1)
    return _rate(step, game.last()[0]["action_mask"], seconds)


def _function_rate(seconds: float) -> float:
    generator = np.random.default_rng(1)
    decisions, own_seconds = 0, 0.0

    def choose(_: np.ndarray, masks: np.ndarray) -> np.ndarray:
        nonlocal decisions, own_seconds
        started = time.perf_counter()
        actions = _any_legal(masks, generator)
        decisions, own_seconds = decisions + len(masks), own_seconds + time.perf_counter() - started
        return actions

    for games in (1, max(int(_FUNCTION_GAMES_A_SECOND * seconds), 1)):
        decisions, own_seconds = 0, 0.0
        with tempfile.TemporaryDirectory() as folder:
            summary = lfsim.run([choose, "random", "random"], games=games, seed=1, workers=1, out=folder).summary
    return decisions / (summary["play_seconds"] - own_seconds)


def _own(seconds: float) -> dict[str, float]:
    return {
        "steps": _vector_rate(seconds, options=False, workers=1),
        "steps_with_options": _vector_rate(seconds, workers=1),
        "steps_on_all_cores": _vector_rate(seconds, options=False),
        "single_steps": _single_rate(seconds),
        "function_decisions": _function_rate(seconds),
    }


def _pgx_rate(name: str, seconds: float) -> float:
    """Its steps are those of every player, where lfsim's are one agent's, with two opponents played besides."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    game = pgx.make(name)
    stepped = jax.vmap(auto_reset(game.step, game.init))
    key = jax.random.PRNGKey(1)
    state = jax.jit(jax.vmap(game.init))(jax.random.split(key, _GAMES_AT_ONCE))

    @jax.jit
    def advance(state: Any, actions: Any, key: Any) -> tuple[Any, Any]:
        keys = jax.random.split(key, _GAMES_AT_ONCE + 1)
        return stepped(state, actions, keys[1:]), keys[0]

    def step(actions: np.ndarray) -> np.ndarray:
        nonlocal state, key
        state, key = jax.block_until_ready(advance(state, actions.astype(np.int32), key))
        return np.asarray(state.legal_action_mask)

    return _rate(step, np.asarray(state.legal_action_mask), seconds)


def _pgx(seconds: float) -> dict[str, float]:
    if hasattr(os, "sched_setaffinity"):  # JAX has no setting for one thread
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    return {name: _pgx_rate(name, seconds) for name in _PGX_GAMES}


def _positions(games: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        results = lfsim.run(games=int(games), seed=1, summary_only=True, out=Path(folder, "run"))
        results.positions(file=(file := Path(folder, "positions.parquet")))
        return {"bytes": file.stat().st_size}


if __name__ == "__main__":
    print(json.dumps({"lfsim": _own, "pgx": _pgx, "positions": _positions}[sys.argv[1]](float(sys.argv[2]))))
