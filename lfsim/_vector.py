"""The Gymnasium vector environment that `lfsim.env.vector_env` makes."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from lfsim.analysis.arguments import list_of, seed_of, whole
from lfsim.simcore.encoding.agent_view import ACTION_COUNT
from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Value
from lfsim.simcore.positions.position import Position
from lfsim.strategies.loading.player import Player
from lfsim.strategies.policies import action_numbers, allowed_text, are_allowed
from lfsim.strategies.stepping import ManyGames

Seen = dict[str, np.ndarray]
# Against quick opponents, fewer games than this take less time than handing them to a thread does.
_FEWEST_FOR_A_THREAD = 100


def observation_space(with_options: bool) -> Any:
    def counts(*shape: int) -> Any:
        return spaces.Box(np.iinfo(np.int16).min, np.iinfo(np.int16).max, shape, np.int16)

    parts = {"observation": counts(INPUTS), "action_mask": spaces.Box(0, 1, (ACTION_COUNT,), np.int8)}
    return spaces.Dict(parts | ({"options": counts(ACTION_COUNT, OPTION_INPUTS)} if with_options else {}))


def whole_seed(seed: Any) -> int:
    # Libraries hand out seeds of any size.
    return whole("seed", seed, 0, 2**128)


class LivingForestVector(VectorEnv):
    """A game that has ended ignores its next action, and begins the next game of its series."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(
        self,
        num_envs: int,
        start: Position,
        is_from_position: bool,
        opponents: Sequence[Player],
        first_seat: int,
        with_options: bool,
        workers: int,
    ) -> None:
        self._asked = num_envs, start, is_from_position, opponents, first_seat, with_options, workers
        self.num_envs = num_envs
        self.rules = start.rules
        self.single_observation_space = observation_space(with_options)
        self.single_action_space = spaces.Discrete(ACTION_COUNT)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._games = ManyGames(num_envs, start, is_from_position, opponents, first_seat, with_options)
        effort = max((rival.effort(start.game.players) for rival in opponents), default=1)
        threads = int(np.clip(num_envs * effort // _FEWEST_FOR_A_THREAD, 1, min(workers, num_envs)))
        self._spans = list(pairwise(num_envs * part // threads for part in range(threads + 1)))
        self._pool = ThreadPoolExecutor(threads)
        self._rows = np.arange(num_envs)
        self._seeds: list[int] = []
        self._is_ready = False

    def __getstate__(self) -> dict[str, Any]:
        histories = [self._games.history(number) for number in range(self.num_envs) if self._is_ready]
        return {"asked": self._asked, "seeds": self._seeds, "histories": histories}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The games hold addresses, so a copy plays each again as far as it had come."""
        LivingForestVector.__init__(self, *state["asked"])
        for number, (games_before, actions) in enumerate(state["histories"]):
            self._games.start_series(number, state["seeds"][number], games_before)
            for action in (0, *actions):
                self._games.actions[number] = action
                self._games.step(number, number + 1)
            self._seeds, self._is_ready = state["seeds"], True

    def _step_all(self) -> tuple[Seen, dict[str, Any]]:
        games = self._games
        self._is_ready = False  # an opponent's fault would leave some games stepped and others not
        others = [self._pool.submit(games.step, *span) for span in self._spans[1:]]
        try:
            games.step(*self._spans[0])
        finally:
            if others:
                wait(others)
        for other in others:
            other.result()
        self._is_ready = True
        info = {"seat": games.seats + 1, "_seat": np.ones(self.num_envs, bool)}
        info |= {"win_shares": games.win_shares.copy(), "_win_shares": games.is_due.copy()}
        return {name: array.copy() for name, array in games.seen.items()}, info

    def reset(self, *, seed: Any = None, options: Any = None) -> tuple[Seen, dict[str, Any]]:
        """Game `i` has the seed `seed + i`, or its own from a list. Without one, each goes on with its series."""
        if options:
            raise InputError("reset takes no options, but was given ", Value(options), ". Give rules to vector_env.")
        if seed is not None or not self._seeds:
            if np.ndim(seed):
                seeds = list(map(whole_seed, list_of(seed)))
            else:
                first = seed_of(None) if seed is None else whole_seed(seed)
                seeds = list(range(first, first + self.num_envs))
            if len(seeds) != self.num_envs:
                raise InputError(f"There are {self.num_envs} games, but {len(seeds)} seeds. Give one, or one for each.")
            super().reset(seed=seeds[0])
            self._seeds = seeds
            for number, own in enumerate(seeds):
                self._games.start_series(number, own)
        self._games.is_due[:] = True
        return self._step_all()

    def step(self, actions: Any) -> tuple[Seen, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        games = self._games
        if not self._is_ready:
            raise InputError("No game is under way. Call reset() first.")
        try:
            numbers = action_numbers(actions, self.num_envs)
        except ValueError as error:
            raise InputError(f"step was given {error}.") from None
        is_taken = games.is_due | are_allowed(numbers, games.seen["action_mask"], self._rows)
        if not is_taken.all():
            row = int(is_taken.argmin())
            allowed = allowed_text(self.rules, games.game_of(row))
            raise InputError(f"Game {row} cannot take the action {numbers[row]}. Its mask allows {allowed}.")
        games.actions[:] = numbers
        seen, info = self._step_all()
        return seen, games.rewards.copy(), games.terminated.copy(), games.truncated.copy(), info

    def close_extras(self, **_: Any) -> None:
        self._pool.shutdown()
        self._is_ready = False
