"""Train Stable-Baselines3's masked PPO on lfsim's environment, and measure it as the strategy in network.py.

pip install "living-forest-sim[env]" sb3-contrib
python examples/learn_with_ppo.py 50000
"""

import sys
from typing import Any

import gymnasium
import numpy as np
import torch
from network import HIDDEN, Network
from sb3_contrib import MaskablePPO

import lfsim
from lfsim.env import OBSERVATION_PARTS, env

SCALE = 0.1  # of the observation's counts
POINT = 0.1  # a win is far off, so each point of score is rewarded too


class OneSeat(gymnasium.Env):
    """With one agent, the environment is an ordinary one of Gymnasium."""

    def __init__(self, opponent: str) -> None:
        self.game = env(opponents=[opponent])
        size = self.game.observation_space("player_0")["observation"].shape
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, size)
        self.action_space = self.game.action_space("player_0")

    def _look(self) -> tuple[Any, ...]:
        self.seen, *rest = self.game.last()
        return self.seen["observation"].astype(np.float32) * SCALE, *rest

    def _points(self) -> int:
        return int(self.seen["observation"][OBSERVATION_PARTS["seats.0.score_sum"]][0])

    def action_masks(self) -> Any:
        return self.seen["action_mask"]

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.game.reset(seed)
        return self._look()[0], {}

    def step(self, action: Any) -> tuple[Any, ...]:
        before = self._points()
        self.game.step(action)
        observation, won, *rest = self._look()
        return observation, won + POINT * (self._points() - before), *rest


torch.set_num_threads(1)
shape = {"net_arch": [HIDDEN], "activation_fn": torch.nn.ReLU}
agent = MaskablePPO(
    "MlpPolicy", OneSeat("random"), 0.002, n_steps=1024, batch_size=256, n_epochs=4, policy_kwargs=shape, seed=1
)
agent.learn(int(sys.argv[1]))

first, first_bias = (tensor.detach().numpy().T for tensor in agent.policy.mlp_extractor.policy_net.parameters())
last, last_bias = (tensor.detach().numpy().T for tensor in agent.policy.action_net.parameters())
trained = Network(first=first * SCALE, first_bias=first_bias, last=last, last_bias=last_bias)
for name, player in (("untrained", Network), ("trained", trained)):
    rows = lfsim.run([player, "random"], games=1000, seed=1).summary["by_strategy"]
    (row,) = (row for row in rows if row["strategy"] != "random")
    print(f"{name}: {row['win_rate']:.1%} ({row['low']:.1%} to {row['high']:.1%}) of {row['games']} games")
