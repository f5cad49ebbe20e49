"""Train a PyTorch agent by PPO against `adaptive`, many games at once, and then seat it in a run as a function.

pip install "living-forest-sim[env]" torch
python examples/learn_with_ppo.py 3000000
"""

import sys
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

import lfsim
from lfsim.env import OBSERVATION_PARTS, vector_env

GAMES, STEPS, MINIBATCH, HIDDEN = 256, 32, 1024, 128
RATE, GAMMA, LAMBDA, CLIP, ENTROPY = 0.002, 0.995, 0.9, 0.2, 0.01
SCALE = 0.15  # of the observation's counts
POINT = 0.05  # a win is far off, so each point of score is rewarded too
SCORE = OBSERVATION_PARTS["seats.0.score_sum"].start
PARTS = ("observation", "action_mask", "options")


class Agent(nn.Module):
    """An action's score is its own, plus what the network makes of its option's values."""

    def __init__(self, inputs: int, actions: int, values: int) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU())
        self.actions, self.values, self.critic = (nn.Linear(HIDDEN, size) for size in (actions, values, 1))

    def forward(self, observations: Any, masks: Any, options: Any) -> tuple[Categorical, Any]:
        hidden = self.body(observations * SCALE)
        rows, legal = masks.nonzero(as_tuple=True)
        scores = self.actions(hidden)[rows, legal] + (options[rows, legal] * self.values(hidden)[rows]).sum(dim=1)
        logits = torch.full(masks.shape, -30.0).index_put((rows, legal), scores)
        return Categorical(logits=logits.masked_fill(masks == 0, -1e9), validate_args=False), self.critic(hidden)[:, 0]


def tensors(seen: dict[str, np.ndarray]) -> list[Any]:
    return [torch.from_numpy(seen[part]) for part in PARTS]


@torch.no_grad()
def play(seen: dict[str, np.ndarray], was_over: np.ndarray) -> tuple[list[Any], dict[str, np.ndarray], np.ndarray]:
    """STEPS steps of every game, as samples with their advantages; and where the games then stand."""
    steps = []
    for _ in range(STEPS):
        policy, value = agent(*tensors(seen))
        action = policy.sample()
        after, won, terminated, truncated, _ = games.step(action)
        reward = won + POINT * (after["observation"][:, SCORE] - seen["observation"][:, SCORE])
        is_over = terminated | truncated
        # A game that was over ignored its action and began anew, so that step teaches nothing.
        flags = map(torch.from_numpy, (reward.astype(np.float32), ~is_over, ~was_over))
        steps.append((*tensors(seen), action, policy.log_prob(action), value, *flags))
        seen, was_over = after, is_over
    *given, values, rewards, goes_on, counts = map(torch.stack, zip(*steps, strict=True))
    later, advantage, advantages = agent(*tensors(seen))[1], 0.0, torch.zeros_like(values)
    for at in reversed(range(STEPS)):
        advantage = rewards[at] - values[at] + GAMMA * goes_on[at] * (later + LAMBDA * advantage)
        advantages[at], later = advantage, values[at]
    return [part[counts] for part in (*given, advantages, advantages + values)], seen, was_over


def learn(samples: list[Any]) -> None:
    for rows in torch.randperm(len(samples[0])).repeat(2).split(MINIBATCH):
        *seen, actions, were_likely, advantages, returns = (part[rows] for part in samples)
        policy, values = agent(*seen)
        ratio = (policy.log_prob(actions) - were_likely).exp()
        advantages = (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)
        gain = torch.min(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
        optimiser.zero_grad()
        ((values - returns).square() - gain - ENTROPY * policy.entropy()).mean().backward()
        optimiser.step()


@torch.no_grad()
def ppo(observations: np.ndarray, masks: np.ndarray, options: np.ndarray) -> Any:
    return agent(*map(torch.from_numpy, (observations, masks, options)))[0].logits.argmax(dim=1)


def say_strength(when: str) -> None:
    row = lfsim.run([ppo, "adaptive"], games=2000, seed=1).summary["by_strategy"][0]
    print(f"{when}: {row['win_rate']:.1%} ({row['low']:.1%} to {row['high']:.1%}) of {row['games']} games")


torch.manual_seed(1)
torch.set_num_threads(1)
games = vector_env(GAMES, opponents=["adaptive"])
seen, was_over = games.reset(seed=1)[0], np.zeros(GAMES, bool)
agent = Agent(seen["observation"].shape[1], *seen["options"].shape[1:])
optimiser = torch.optim.Adam(agent.parameters())
say_strength("untrained")
updates = max(int(sys.argv[1]) // (GAMES * STEPS), 1)
for update in range(updates):
    optimiser.param_groups[0]["lr"] = RATE * (1 - update / updates)
    samples, seen, was_over = play(seen, was_over)
    learn(samples)
say_strength("trained")
