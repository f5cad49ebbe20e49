"""Living Forest as a PettingZoo environment and a Gymnasium one, on the engine and encoding that all of lfsim uses.

See docs/environment.md.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError('lfsim.env needs PettingZoo. Install the extra: pip install "living-forest-sim[env]"') from error

from lfsim._vector import LivingForestVector, Seen, observation_space, whole_seed
from lfsim.analysis.arguments import File, RuleArguments, Settings, each_named, seed_of, switch, whole
from lfsim.analysis.coaching.arguments import game_source
from lfsim.analysis.python_calls import for_python
from lfsim.simcore.encoding.agent_view import ACTION_COUNT
from lfsim.simcore.encoding.option_features import ACTIONS, legal_actions
from lfsim.simcore.engine.match import option_and_luck, packed_step
from lfsim.simcore.engine.streams import LUCK_BITS, key_of
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.limits import MAX_ENVS, MAX_PLAYERS, MAX_WORKERS, MIN_PLAYERS
from lfsim.simcore.messages import Argument, Value, listed, suggestion
from lfsim.simcore.narration.board_words import GLUE, board_rows
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.positions.moves import play_to_outside_choice
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.game_files import last_position, read_game
from lfsim.simcore.records.writing import record_of
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DECISION_NAMES, GAME_OVER
from lfsim.strategies.asking import Bot
from lfsim.strategies.loading.player_spec import Player, parse_lineup
from lfsim.strategies.policies import allowed_text
from lfsim.strategies.stepping import BY_LOT
from lfsim.strategies.user_networks import (
    OBSERVATION_PARTS,
    OBSERVATION_SIZE,
    OPTION_PARTS,
    OPTION_SIZE,
    observation_of,
    option_values_of,
)

__all__ = ["OBSERVATION_PARTS", "OPTION_PARTS", "LivingForest", "env", "vector_env"]


class LivingForest(AECEnv):
    """`env` makes one. Chance, forced moves and the opponents are played between the agents' steps."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "living_forest_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, rules: Rules, players: int, opponents: list[Player], seat: int | None, render_mode: str | None
    ) -> None:
        super().__init__()
        self.rules = rules
        self.players = players
        self.render_mode = render_mode
        self.possible_agents = [f"player_{number}" for number in range(players - len(opponents))]
        self.observation_spaces = {agent: observation_space(True) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self.possible_agents}
        self._opponents = opponents
        self._first_seat = seat
        self._seed, self._games = seed_of(None), 0
        self._steps: list[int] = []
        self._has_warned_of_options = False
        self._bots = self._new_bots()

    def _new_bots(self) -> list[dict[Player, Bot]]:
        """For each seat, one bot for each opponent that may take it."""
        seats = range(self.players)
        return [{rival: Bot(rival, self.rules, self.players, who) for rival in self._opponents} for who in seats]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_bots": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A bot holds addresses, so a copy has new ones, which are led through the game so far to remember it."""
        self.__dict__.update(state)
        self._bots = self._new_bots()
        if self._steps:
            self._take_seats()
        position = Position(self.rules, self.players)
        for number, step in enumerate(self._steps if self._opponents else ()):
            if position.is_at_choice:
                self._choose(position, number)
            position.step(*option_and_luck(step))

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _key(self, purpose: str) -> int:
        return key_of(self._seed, f"env/{self._games}/{purpose}")

    def _take_seats(self) -> None:
        lineup: list[str | Player] = [*self.possible_agents, *self._opponents]
        if self._first_seat is None:
            self._seated = [lineup[at] for at in sorted(range(self.players), key=lambda at: self._key(f"seat/{at}"))]
        else:
            self._seated = [lineup[(who - self._first_seat + 1) % self.players] for who in range(self.players)]
        for bots, seated in zip(self._bots, self._seated, strict=True):
            if isinstance(seated, Player):
                bots[seated].forget(self._key("member"))

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Without a seed, the next game of the last seed."""
        # PettingZoo's own checks pass options, so they cannot be refused.
        if options and not self._has_warned_of_options:
            self._has_warned_of_options = True
            warn("reset takes no options, so ", Value(options), " is ignored. Give rules to env(settings=...).")
        self._seed, self._games = (self._seed, self._games + 1) if seed is None else (whole_seed(seed), 0)
        self._take_seats()
        self._position = Position(self.rules, self.players)
        self._steps = []
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {"seat": self._seated.index(agent) + 1} for agent in self.agents}
        self._last_seen = {agent: np.zeros(OBSERVATION_SIZE, np.int16) for agent in self.agents}
        self._play_on()

    def _take(self, option: int) -> None:
        luck = self._key(f"card/{len(self._steps)}") % (1 << LUCK_BITS)
        self._steps.append(packed_step(option, luck))
        self._position.step(option, luck)

    def _choose(self, position: Position, step: int) -> int | None:
        """The option that is forced, or an opponent's. None where an agent must choose."""
        game = position.game
        if (option := position.only_option) is None and isinstance(mover := self._seated[game.seat], Player):
            return self._bots[game.seat][mover].choose(game, self._key(f"bot/{step}"))
        return option

    def _play_on(self) -> None:
        game = self._position.game
        play_to_outside_choice(game, lambda: self._choose(self._position, len(self._steps)), self._take)
        if game.decision == GAME_OVER:
            self._end()
        else:
            self.agent_selection = str(self._seated[game.seat])
            self._last_seen[self.agent_selection] = observation_of(game)
        if self.render_mode == "human":
            self.render()

    def _end(self) -> None:
        winners = self._position.winners
        for agent in self.agents:
            seat = self.infos[agent]["seat"]
            self.rewards[agent] = 1 / len(winners) if seat in winners else 0.0
            self.terminations[agent], self.truncations[agent] = bool(winners), not winners
            self.infos[agent] = {"seat": seat, "winners": winners, "scores": self._position.scores(seat - 1)}
        self._accumulate_rewards()

    def _check_begun(self) -> None:
        if not self._steps:
            raise InputError("No game has begun. Call reset() first.")

    def _legal(self, agent: str) -> list[int]:
        if agent not in self.possible_agents:
            raise InputError("There is no agent ", Value(agent), ". ", suggestion(str(agent), self.possible_agents))
        game = self._position.game
        return legal_actions(game) if game.decision != GAME_OVER and agent == self.agent_selection else []

    def observe(self, agent: str) -> Seen:
        """An agent that is not to move sees what it saw at its last decision: the mover's line may be hidden."""
        mask = np.zeros(ACTION_COUNT, np.int8)
        options = np.zeros((ACTION_COUNT, OPTION_SIZE), np.int16)
        if legal := self._legal(agent):
            mask[legal], options[legal] = 1, option_values_of(self._position.game)
        return {"observation": self._last_seen[agent].copy(), "options": options, "action_mask": mask}

    def legal_moves(self) -> dict[int, str]:
        """Each legal action of the agent to move, in the game's words."""
        self._check_begun()
        position = self._position
        return {
            action: option_text(position.rules, position.game, ACTIONS[action][1])
            for action in self._legal(self.agent_selection)
        }

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        # Networks give an action as an array or a tensor that holds one number.
        given = np.asarray(action, dtype=object)
        if given.size != 1:
            raise InputError(
                f"An action is one number, but {agent} was given {given.size}. Pick one that its mask allows."
            )
        if (action := given.item()) not in self._legal(agent):
            allowed = allowed_text(self._position.rules, self._position.game)
            raise InputError(f"{agent} cannot take the action ", Value(action), f". Its mask allows {allowed}.")
        self._take(ACTIONS[int(action)][1])
        self._play_on()

    def record(self) -> dict[str, Any]:
        """The game so far as a game record, which `lfsim replay` and `lfsim review` read. It hides nothing."""
        self._check_begun()
        return record_of(self.rules, self.players, None, self._steps).to_json()

    def _text(self) -> str:
        game = self._position.game
        names = [seated.label if isinstance(seated, Player) else seated for seated in self._seated]
        rows = (label + text.replace(GLUE, " ") for label, text in board_rows(self._position, names, in_full=True))
        if game.decision == GAME_OVER:
            last = f"Winning seats: {listed(self._position.winners) or 'none'}"
        else:
            moves = ", ".join(f"{move} [{action}]" for action, move in self.legal_moves().items())
            last = f"{self.agent_selection} at '{DECISION_NAMES[game.decision]}': {moves}"
        return "\n".join([f"Round {game.round}", *rows, last])

    def render(self) -> str | None:
        """The table as the agent to move sees it: printed for the mode `human`, and otherwise returned."""
        if self.render_mode != "human":
            return self._text()
        print(self._text(), end="\n\n")
        return None

    def close(self) -> None:
        """It holds nothing to release."""


def _table_asked(players: Any, opponents: Any, seat: Any) -> tuple[int, list[Player], int | None]:
    """The number of players, the opponents, and the first agent's seat, or None if it is drawn by lot."""
    rivals = parse_lineup(each_named(opponents))
    if players is None:
        players = len(rivals) + 1 if rivals else 3
    size = whole("players", players, MIN_PLAYERS, MAX_PLAYERS)
    if len(rivals) >= size:
        raise InputError(f"{len(rivals)} opponents leave no seat for an agent among {size} players. Name fewer.")
    return size, rivals, whole("seat", seat, 1, size) if seat is not None else None if rivals else 1


@for_python
def env(
    players: int | None = None,
    *,
    opponents: Any = (),
    seat: int | None = None,
    rules: File | None = None,
    settings: Settings | None = None,
    animals: File | None = None,
    trees: File | None = None,
    render_mode: str | None = None,
) -> AECEnv:
    """An environment in which agents take every seat that `opponents`, any strategies, leave free.

    `seat` is the first agent's, and the rest follow clockwise. Without it, a table with opponents is seated by lot.
    """
    size, rivals, first = _table_asked(players, opponents, seat)
    if render_mode not in (None, *LivingForest.metadata["render_modes"]):
        raise InputError("render_mode is 'ansi' or 'human', not ", Value(render_mode), ".")
    in_force = RuleArguments(rules=rules, settings=settings, animals=animals, trees=trees).rules_asked()
    in_force.check_players(size)
    return OrderEnforcingWrapper(LivingForest(in_force, size, rivals, first, render_mode))


@for_python
def vector_env(
    num_envs: int,
    players: int | None = None,
    *,
    opponents: Any = (),
    seat: int | None = None,
    options: bool = True,
    position: Any = None,
    rules: File | None = None,
    settings: Settings | None = None,
    animals: File | None = None,
    trees: File | None = None,
    workers: int | None = None,
) -> LivingForestVector:
    """A Gymnasium `VectorEnv` of `num_envs` games, each as `env` plays it. One agent takes every seat that is free.

    Without `options`, the observation leaves out that large part. `position` is a position or record to start from.
    """
    count = whole("num_envs", num_envs, 1, MAX_ENVS)
    threads = core_count() if workers is None else whole("workers", workers, 1, MAX_WORKERS)
    in_force = RuleArguments(rules=rules, settings=settings, animals=animals, trees=trees).rules_asked()
    start = None if position is None else last_position(read_game(game_source(position), in_force, None))
    if start:
        if players not in (None, start.game.players):
            raise InputError(f"The position has {start.game.players} seats, so leave players out.")
        players, seat = start.game.players, start.game.seat + 1 if seat is None else seat
    size, rivals, first = _table_asked(players, opponents, seat)
    first_seat = BY_LOT if first is None else first - 1
    table = start or Position(in_force, size)
    return LivingForestVector(
        count, table, bool(start), rivals, first_seat, switch(Argument("options"), options), threads
    )
