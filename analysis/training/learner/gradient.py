"""The loss and its gradient, for the network in real numbers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lfsim.analysis.training.learner.actor import TRIED
from lfsim.analysis.training.learner.targets import Lessons
from lfsim.simcore.native.layers import ONE, TOP
from lfsim.simcore.terms import DECISIONS
from lfsim.strategies.learned.network import OUTCOMES, SHAPES
from lfsim.strategies.learned.weights import OPTION_SCALE, FloatWeights

HIDDEN = ("first", "second", "third")
# The policy copies the odds that the upshots deserve, which finds slighted options, and avoids regret, which is
# what counts where it cannot copy them. Copying alone learned more slowly.
COPYING_WEIGHT, REGRET_WEIGHT, VALUE_WEIGHT = 0.3, 0.5, 2.0
# In units of the softness, so that one blunder does not drown a batch.
MOST_GAP = 20.0
_LEAST_VARIANCE = 0.001
UNTRIED = -1e4


@dataclass(frozen=True)
class Slope:
    """Sums over some lessons."""

    gradient: FloatWeights
    lessons: int
    loss: float
    decisions: int  # the lessons that are no rests, over which the next two are summed
    entropy: float
    regret: float  # how much likelier the best option tried was to win than the favourite


def untrained(generator: np.random.Generator) -> FloatWeights:
    reals = {}
    for layer, shape in SHAPES.items():
        spread = np.sqrt(2 / shape[-2]) if layer in HIDDEN else 0.003
        reals[f"{layer}.weights"] = (spread * generator.standard_normal(shape)).astype(np.float32)
        reals[f"{layer}.bias"] = np.zeros(shape[:-2] + shape[-1:], np.float32)
    return reals


def _decisions(lessons: Lessons) -> Iterator[tuple[int, slice]]:
    ends = np.searchsorted(lessons.decision, np.arange(DECISIONS + 1))
    return ((decision, slice(*ends[decision : decision + 2])) for decision in range(DECISIONS))


def _logs_of(scores: np.ndarray) -> np.ndarray:
    """The logarithms of the chances that scores stand for, along the first axis."""
    scores = scores - scores.max(axis=0)
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=0)))


def gaps_of(lessons: Lessons, count: int, softness: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By option and lesson: whether it was tried, its regret, and how much lower its log odds should be for that."""
    is_tried, upshots = np.arange(TRIED)[:, None] < lessons.tried[:count], lessons.upshots[:count].T.copy()
    best = np.where(is_tried, upshots, 0).max(axis=0)
    regrets = (best - upshots) * is_tried
    # A player who is far ahead or behind has less at stake, and must not stop caring.
    return is_tried, regrets, regrets / (softness * np.sqrt(best * (1 - best) + _LEAST_VARIANCE))


def _policy_slope(tastes: np.ndarray, lessons: Lessons, softness: float) -> tuple[np.ndarray, float, float, float]:
    options = lessons.options[: len(tastes)] * OPTION_SCALE
    is_tried, regrets, gaps = gaps_of(lessons, len(tastes), softness)
    logs = _logs_of(np.where(is_tried, np.einsum("cf,cof->oc", tastes, options), UNTRIED))
    chances, deserved = np.exp(logs), np.exp(_logs_of(np.where(is_tried, -gaps, UNTRIED)))
    costs = np.minimum(gaps, MOST_GAP) + logs
    cost = (chances * costs).sum(axis=0)
    by_score = COPYING_WEIGHT * (chances - deserved) + REGRET_WEIGHT * chances * (costs - cost)
    loss = REGRET_WEIGHT * cost.sum() - COPYING_WEIGHT * (deserved * logs).sum()
    return np.einsum("oc,cof->cf", by_score, options), loss, -(chances * logs).sum(), regrets[0].sum()


def _value_slope(outlook: np.ndarray, lessons: Lessons) -> tuple[np.ndarray, float]:
    by_outlook, logs = np.zeros_like(outlook), _logs_of(outlook[:, :OUTCOMES].T.copy()).T
    by_outlook[:, :OUTCOMES] = VALUE_WEIGHT * (np.exp(logs) - lessons.outcomes)
    return by_outlook, -VALUE_WEIGHT * np.einsum("co,co->", lessons.outcomes, logs)


def layers_of(reals: FloatWeights, inputs: np.ndarray) -> list[np.ndarray]:
    """The inputs, and what each hidden layer makes of them."""
    layers = [np.multiply(inputs, 1 / ONE, dtype=reals["first.weights"].dtype)]
    for layer in HIDDEN:
        sums = layers[-1] @ reals[f"{layer}.weights"][: layers[-1].shape[1]]
        sums += reals[f"{layer}.bias"]
        layers.append(sums.clip(0, TOP / ONE, out=sums))
    return layers


def slope_of(reals: FloatWeights, lessons: Lessons, softness: float) -> Slope:
    """The lessons must be in order of their decisions. The rests come last."""
    layers = layers_of(reals, lessons.inputs)
    last, policy, ones = layers[-1], reals["policy.weights"], np.ones(len(lessons), layers[0].dtype)
    tastes = np.vstack([last[rows] @ policy[at] + reals["policy.bias"][at] for at, rows in _decisions(lessons)])

    by_taste, policy_loss, entropy, regret = _policy_slope(tastes, lessons, softness)
    by_outlook, value_loss = _value_slope(last @ reals["value.weights"] + reals["value.bias"], lessons)

    gradient = {
        "value.weights": last.T @ by_outlook,
        "value.bias": ones @ by_outlook,
        "policy.weights": np.stack([last[rows].T @ by_taste[rows] for _, rows in _decisions(lessons)]),
        "policy.bias": np.stack([ones[rows] @ by_taste[rows] for _, rows in _decisions(lessons)]),
    }
    back = by_outlook @ reals["value.weights"].T
    for at, rows in _decisions(lessons):
        back[rows] += by_taste[rows] @ policy[at].T
    for at, layer in reversed(list(enumerate(HIDDEN))):
        back *= (layers[at + 1] > 0) & (layers[at + 1] < TOP / ONE)
        # A smaller table's inputs end early, and so does the first layer's gradient.
        gradient[f"{layer}.weights"], gradient[f"{layer}.bias"] = layers[at].T @ back, ones @ back
        if at:
            back = back @ reals[f"{layer}.weights"].T
    return Slope(gradient, len(lessons), float(policy_loss + value_loss), len(tastes), float(entropy), float(regret))
