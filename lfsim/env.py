"""Living Forest as a PettingZoo AEC environment, on the engine and encoding that all of lfsim uses.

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

from lfsim.analysis.arguments import each_named, seed_of, whole
from lfsim.analysis.python_calls import for_python
from lfsim.simcore.encoding.option_features import ACTIONS, legal_actions
from lfsim.simcore.engine.match import OPTION_BITS
from lfsim.simcore.engine.streams import LUCK_BITS, key_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.writing import record_of
from lfsim.simcore.rulebook.rule_files import File, load_rules
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DECISION_NAMES, GAME_OVER, REVEALING
from lfsim.strategies.asking import Bot
from lfsim.strategies.loading.player_spec import Player, parse_lineup
from lfsim.strategies.user_networks import (
    ACTION_COUNT,
    OBSERVATION_PARTS,
    OBSERVATION_SIZE,
    OPTION_PARTS,
    OPTION_SIZE,
    observation_of,
    option_values_of,
)

__all__ = ["OBSERVATION_PARTS", "OPTION_PARTS", "LivingForest", "env"]

Seen = dict[str, np.ndarray]


def _counts(*shape: int) -> Any:
    return spaces.Box(np.iinfo(np.int16).min, np.iinfo(np.int16).max, shape, np.int16)


def _observation_space() -> Any:
    parts = {"observation": _counts(OBSERVATION_SIZE), "options": _counts(ACTION_COUNT, OPTION_SIZE)}
    return spaces.Dict(parts | {"action_mask": spaces.Box(0, 1, (ACTION_COUNT,), np.int8)})


def _words(items: Any) -> str:
    pairs = items.items() if isinstance(items, Mapping) else ((item,) for item in items)
    return ", ".join(" ".join(map(str, pair)) for pair in pairs) or "none"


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
        self.rules, self.players, self.render_mode = rules, players, render_mode
        self.possible_agents = [f"player_{number}" for number in range(players - len(opponents))]
        self.observation_spaces = {agent: _observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self.possible_agents}
        self._opponents, self._first_seat = opponents, seat
        # For each seat, one bot for each opponent that may take it.
        self._bots = [{one: Bot(one, rules, players, who) for one in opponents} for who in range(players)]
        self._seed, self._games = seed_of(None), 0

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _key(self, purpose: str) -> int:
        return key_of(self._seed, f"env/{self._games}/{purpose}")

    def _take_seats(self) -> None:
        lineup: list[str | Player] = [*self.possible_agents, *self._opponents]
        if self._first_seat is None:
            self._seated = [one for _, one in sorted((self._key(f"seat/{at}"), one) for at, one in enumerate(lineup))]
        else:
            self._seated = [lineup[(who - self._first_seat + 1) % self.players] for who in range(self.players)]
        for bots, one in zip(self._bots, self._seated, strict=True):
            if isinstance(one, Player):
                bots[one].forget()

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Without a seed, the next game of the last seed."""
        self._seed, self._games = (self._seed, self._games + 1) if seed is None else (_whole_seed(seed), 0)
        self._take_seats()
        self._position, self._steps = Position(self.rules, self.players), list[int]()
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {"seat": self._seated.index(agent) + 1} for agent in self.agents}
        self._last_seen = {agent: np.zeros(OBSERVATION_SIZE, np.int16) for agent in self.agents}
        self._play_on()

    def _take(self, option: int) -> None:
        luck = self._key(f"card/{len(self._steps)}") % (1 << LUCK_BITS)
        self._steps.append(luck << OPTION_BITS | option)
        self._position.step(option, luck)

    def _play_on(self) -> None:
        """Play until an agent has a choice, or the game is over."""
        game = self._position.game
        while game.decision != GAME_OVER:
            if game.decision >= REVEALING:
                self._take(0)
            elif game.options.bit_count() == 1:
                self._take(game.options.bit_length() - 1)
            elif isinstance(mover := self._seated[game.seat], Player):
                self._take(self._bots[game.seat][mover].choose(game, self._key(f"bot/{len(self._steps)}")))
            else:
                self.agent_selection, self._last_seen[mover] = mover, observation_of(game)
                break
        else:
            self._end()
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

    def _legal(self, agent: str) -> list[int]:
        game = self._position.game
        return legal_actions(game) if game.decision != GAME_OVER and agent == self.agent_selection else []

    def observe(self, agent: str) -> Seen:
        """An agent that is not to move sees what it saw at its last decision: the mover's line may be hidden."""
        mask, options = np.zeros(ACTION_COUNT, np.int8), np.zeros((ACTION_COUNT, OPTION_SIZE), np.int16)
        if legal := self._legal(agent):
            mask[legal], options[legal] = 1, option_values_of(self._position.game)
        return {"observation": self._last_seen[agent].copy(), "options": options, "action_mask": mask}

    def legal_moves(self) -> dict[int, str]:
        """Each legal action of the agent to move, in the game's words."""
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
        if action not in self._legal(agent):
            raise InputError(
                f"{agent} cannot take the action {action!r}. Its mask allows {_words(self.legal_moves())}."
            )
        self._take(ACTIONS[int(action)][1])
        self._play_on()

    def record(self) -> dict[str, Any]:
        """The game so far as a game record, which `lfsim replay` and `lfsim review` read. It hides nothing."""
        return record_of(self.rules, self.players, None, self._steps).to_json()

    def _text(self) -> str:
        position, is_over = self._position, self._position.game.decision == GAME_OVER
        board = position.board(hidden_too=is_over)
        lines = [f"Round {board['round']}. Fire: {_words(board['circle'])}", f"Market: {_words(board['market'])}"]
        for seat, one in zip(board["seats"], self._seated, strict=True):
            held = {key: seat[key] for key in ("rock", "fragments", "varans")}
            name = one.label if isinstance(one, Player) else one
            lines += [f"Seat {seat['seat']} ({name}): {_words(seat['scores'])}; {_words(held)}"]
            lines += [f"  {part:7}{_words(seat[part])}" for part in ("line", "totals", "forest")]
        if is_over:
            return "\n".join([*lines, f"Winning seats: {_words(position.winners)}"])
        moves = ", ".join(f"{move} [{action}]" for action, move in self.legal_moves().items())
        return "\n".join([*lines, f"{self.agent_selection} at '{DECISION_NAMES[position.game.decision]}': {moves}"])

    def render(self) -> str | None:
        """The table as the agent to move sees it: printed for the mode `human`, and otherwise returned."""
        if self.render_mode != "human":
            return self._text()
        print(self._text(), end="\n\n")
        return None

    def close(self) -> None:
        """It holds nothing to release."""


def _whole_seed(seed: Any) -> int:
    # Libraries hand out seeds of any size.
    return whole("seed", seed, 0, 2**128)


@for_python
def env(
    players: int | None = None,
    *,
    opponents: Any = (),
    seat: int | None = None,
    rules: File = None,
    settings: Mapping[str, Any] | None = None,
    animals: File = None,
    trees: File = None,
    render_mode: str | None = None,
) -> AECEnv:
    """An environment in which agents take every seat that `opponents`, any strategies, leave free.

    `seat` is the first agent's, and the rest follow clockwise. Without it, a table with opponents is seated by lot.
    """
    rivals = parse_lineup(each_named(opponents))
    size = whole(
        "players", (len(rivals) + 1 if rivals else 3) if players is None else players, MIN_PLAYERS, MAX_PLAYERS
    )
    if len(rivals) >= size:
        raise InputError(f"{len(rivals)} opponents leave no seat for an agent among {size} players. Name fewer.")
    if render_mode not in (None, *LivingForest.metadata["render_modes"]):
        raise InputError(f"render_mode is 'ansi' or 'human', not {render_mode!r}.")
    in_force = load_rules(rules, settings, animals, trees)
    in_force.check_players(size)
    first = whole("seat", seat, 1, size) if seat is not None else None if rivals else 1
    return OrderEnforcingWrapper(LivingForest(in_force, size, rivals, first, render_mode))
