"""The loss of proximal policy optimisation and its gradient, for the network in real numbers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lfsim.analysis.training.experience import Lessons
from lfsim.simcore.native.layers import ONE, TOP
from lfsim.simcore.terms import DECISIONS
from lfsim.strategies.learned.network import OUTCOMES, SHAPES
from lfsim.strategies.learned.weights import OPTION_SCALE, Reals

HIDDEN = ("first", "second", "third")
CLIP, VALUE_WEIGHT = 0.2, 2.0


@dataclass(frozen=True)
class Slope:
    """Sums over some lessons, each lesson by its weight."""

    gradient: Reals
    weight: float
    loss: float
    entropy: float
    moved: float  # from the policy that made the choices: an estimate of the Kullback-Leibler divergence


def untrained(generator: np.random.Generator) -> Reals:
    reals = {}
    for layer, shape in SHAPES.items():
        spread = np.sqrt(2 / shape[-2]) if layer in HIDDEN else 0.003
        reals[f"{layer}.weights"] = (spread * generator.standard_normal(shape)).astype(np.float32)
        reals[f"{layer}.bias"] = np.zeros(shape[:-2] + shape[-1:], np.float32)
    return reals


def _decisions(lessons: Lessons) -> Iterator[tuple[int, slice]]:
    ends = np.searchsorted(lessons.decision, np.arange(DECISIONS + 1))
    return ((decision, slice(*ends[decision : decision + 2])) for decision in range(DECISIONS))


def _policy_slope(tastes: np.ndarray, lessons: Lessons, curiosity: float) -> tuple[np.ndarray, float, float, float]:
    counts, weight, advantage = lessons.option_count, lessons.weight, lessons.advantage
    first, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(lessons)), counts)
    options = lessons.options * OPTION_SCALE
    scores = np.einsum("of,of->o", tastes[owner], options)
    scores -= np.maximum.reduceat(scores, first)[owner]
    logs = scores - np.log(np.add.reduceat(np.exp(scores), first))[owner]
    chances, taken = np.exp(logs), first + lessons.taken
    entropy = -np.add.reduceat(chances * logs, first)

    log_ratio = logs[taken] - np.log(lessons.chance)
    ratio = np.exp(log_ratio)
    gain = np.minimum(ratio * advantage, ratio.clip(1 - CLIP, 1 + CLIP) * advantage)
    push = weight * np.where(gain < ratio * advantage, 0, gain)
    by_score = chances * (push[owner] + curiosity * weight[owner] * (logs + entropy[owner]))
    by_score[taken] -= push
    # Summing each choice's options is a sparse product, several times quicker than `reduceat` on rows.
    from scipy.sparse import csr_array

    by_taste = csr_array((by_score, np.arange(len(owner)), np.append(first, len(owner)))) @ options
    return by_taste, -weight @ (gain + curiosity * entropy), weight @ entropy, weight @ (ratio - 1 - log_ratio)


def _value_slope(outlook: np.ndarray, lessons: Lessons) -> tuple[np.ndarray, float]:
    by_outlook, scores = np.zeros_like(outlook), outlook[:, :OUTCOMES].T.copy()
    scores -= scores.max(axis=0)
    logs = (scores - np.log(np.exp(scores).sum(axis=0))).T
    by_outlook[:, :OUTCOMES] = VALUE_WEIGHT * lessons.weight[:, None] * (np.exp(logs) - lessons.outcomes)
    return by_outlook, -VALUE_WEIGHT * np.einsum("c,co,co->", lessons.weight, lessons.outcomes, logs)


def slope_of(reals: Reals, lessons: Lessons, curiosity: float) -> Slope:
    """The lessons must be in order of their decisions. `curiosity` is the weight of the policy's entropy."""
    layers = [np.multiply(lessons.inputs, 1 / ONE, dtype=reals["first.weights"].dtype)]
    for layer in HIDDEN:
        sums = layers[-1] @ reals[f"{layer}.weights"][: layers[-1].shape[1]]
        sums += reals[f"{layer}.bias"]
        layers.append(sums.clip(0, TOP / ONE, out=sums))
    last, policy, ones = layers[-1], reals["policy.weights"], np.ones(len(lessons), layers[0].dtype)
    tastes = np.vstack([last[rows] @ policy[at] + reals["policy.bias"][at] for at, rows in _decisions(lessons)])

    by_taste, policy_loss, entropy, moved = _policy_slope(tastes, lessons, curiosity)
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
    return Slope(gradient, float(lessons.weight.sum()), float(policy_loss + value_loss), float(entropy), float(moved))
