"""The loss and its gradient by backpropagation, for the network in floating point."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lfsim.analysis.training.learner.actor import MOST_EVALUATED
from lfsim.analysis.training.learner.targets import Samples
from lfsim.simcore.native.layers import ONE, TOP
from lfsim.simcore.terms import DECISIONS
from lfsim.strategies.learned.network import BLOCK_SHAPES, HIDDEN, NOBODY_WINS, OUTCOME_OUTPUTS, OUTCOMES, Shapes
from lfsim.strategies.learned.weights import OPTION_SCALE, FloatWeights

# The policy's target is a softmax of the action values. Cross-entropy with it finds slighted options, and expected
# regret is what counts where the network cannot match it.
CROSS_ENTROPY_WEIGHT, REGRET_WEIGHT, VALUE_WEIGHT = 0.3, 0.5, 2.0
# A scaled regret is clipped, so that one blunder does not drown a minibatch.
REGRET_CLIP = 20.0
MASKED_LOGIT = -1e4
_LEAST_VARIANCE = 0.001


@dataclass(frozen=True)
class Gradient:
    """Sums over some samples."""

    by_name: FloatWeights
    used: np.ndarray  # the first layer's has a row for each of these inputs
    samples: int
    loss: float
    decisions: int  # the samples that are no afterstates, over which the next two are summed
    entropy: float
    regret: float  # how much likelier the best option evaluated was to win than the policy's favourite


def initial_weights(generator: np.random.Generator, shapes: Shapes = BLOCK_SHAPES) -> FloatWeights:
    weights = {}
    for layer, shape in shapes.items():
        deviation = np.sqrt(2 / shape[-2]) if layer in HIDDEN else 0.003
        weights[f"{layer}.weights"] = (deviation * generator.standard_normal(shape)).astype(np.float32)
        weights[f"{layer}.bias"] = np.zeros(shape[:-2] + shape[-1:], np.float32)
    return weights


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    """Along the first axis."""
    logits = logits - logits.max(axis=0)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=0)))


def regrets_of(samples: Samples, count: int, temperature: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By option and sample: whether it was evaluated, its regret, and that regret scaled to a logit."""
    mask = np.arange(MOST_EVALUATED)[:, None] < samples.evaluated[:count]
    values = samples.action_values[:count].T.copy()
    best = np.where(mask, values, 0).max(axis=0)
    regrets = (best - values) * mask
    # A player who is far ahead or behind has less at stake, and must not stop caring.
    return mask, regrets, regrets / (temperature * np.sqrt(best * (1 - best) + _LEAST_VARIANCE))


def _policy_loss(
    option_weights: np.ndarray, samples: Samples, temperature: float
) -> tuple[np.ndarray, float, float, float]:
    """The gradient by `option_weights`, the loss, the entropy and the favourite's regret."""
    features = samples.options[: len(option_weights)] * OPTION_SCALE[: option_weights.shape[1]]
    mask, regrets, scaled_regrets = regrets_of(samples, len(option_weights), temperature)
    log_policy = _log_softmax(np.where(mask, np.einsum("cf,cof->oc", option_weights, features), MASKED_LOGIT))
    policy = np.exp(log_policy)
    target = np.exp(_log_softmax(np.where(mask, -scaled_regrets, MASKED_LOGIT)))
    costs = np.minimum(scaled_regrets, REGRET_CLIP) + log_policy
    expected_cost = (policy * costs).sum(axis=0)
    loss = REGRET_WEIGHT * expected_cost.sum() - CROSS_ENTROPY_WEIGHT * (target * log_policy).sum()
    by_logit = CROSS_ENTROPY_WEIGHT * (policy - target) + REGRET_WEIGHT * policy * (costs - expected_cost)
    return np.einsum("oc,cof->cf", by_logit, features), loss, -(policy * log_policy).sum(), regrets[0].sum()


def _value_loss(outputs: np.ndarray, samples: Samples, auxiliary_weight: float) -> tuple[np.ndarray, float]:
    """The gradient by the value layer's outputs, and the loss: cross-entropy, and the auxiliary squared error."""
    logits = outputs[:, :OUTCOMES].T.copy()
    by_output = np.zeros_like(outputs)
    loss = 0.0
    if outputs.shape[1] > OUTCOME_OUTPUTS:
        logits[3 * samples.players : NOBODY_WINS] = MASKED_LOGIT
        errors = outputs[:, OUTCOME_OUTPUTS:] - samples.auxiliary_targets
        by_output[:, OUTCOME_OUTPUTS:] = auxiliary_weight * errors
        loss = auxiliary_weight / 2 * np.vdot(errors, errors)
    log_chances = _log_softmax(logits).T
    by_output[:, :OUTCOMES] = VALUE_WEIGHT * (np.exp(log_chances) - samples.value_targets)
    return by_output, loss - VALUE_WEIGHT * np.einsum("co,co->", samples.value_targets, log_chances)


def activations_of(
    weights: FloatWeights, inputs: np.ndarray, used: np.ndarray | slice = slice(None)
) -> list[np.ndarray]:
    """The inputs, and then each hidden layer's activations, by a clipped ReLU."""
    activations = [np.multiply(inputs, 1 / ONE, dtype=weights["first.weights"].dtype)]
    for layer in HIDDEN:
        sums = activations[-1] @ weights[f"{layer}.weights"][used if layer == "first" else slice(None)]
        sums += weights[f"{layer}.bias"]
        activations.append(sums.clip(0, TOP / ONE, out=sums))
    return activations


def gradient_of(weights: FloatWeights, samples: Samples, temperature: float, auxiliary_weight: float = 0) -> Gradient:
    """The samples must be in order of kind, which puts the afterstates last."""
    activations = activations_of(weights, samples.inputs, samples.used)
    last = activations[-1]
    by_decision = [slice(*ends) for ends in pairwise(np.searchsorted(samples.kind, np.arange(DECISIONS + 1)))]
    heads = list(zip(by_decision, weights["policy.weights"], weights["policy.bias"], strict=True))
    option_weights = np.vstack([last[rows] @ head + bias for rows, head, bias in heads])
    value_logits = last @ weights["value.weights"] + weights["value.bias"]

    by_policy, policy_loss, entropy, regret = _policy_loss(option_weights, samples, temperature)
    by_value, value_loss = _value_loss(value_logits, samples, auxiliary_weight)

    ones = np.ones(len(samples), last.dtype)
    by_name = {
        "value.weights": last.T @ by_value,
        "value.bias": ones @ by_value,
        "policy.weights": np.stack([last[rows].T @ by_policy[rows] for rows in by_decision]),
        "policy.bias": np.stack([ones[rows] @ by_policy[rows] for rows in by_decision]),
    }
    delta = by_value @ weights["value.weights"].T
    for rows, head, _ in heads:
        delta[rows] += by_policy[rows] @ head.T
    for at, layer in reversed(list(enumerate(HIDDEN))):
        delta *= (activations[at + 1] > 0) & (activations[at + 1] < TOP / ONE)
        by_name[f"{layer}.weights"] = activations[at].T @ delta
        by_name[f"{layer}.bias"] = ones @ delta
        if at:
            delta = delta @ weights[f"{layer}.weights"].T
    loss = float(policy_loss + value_loss)
    return Gradient(by_name, samples.used, len(samples), loss, len(option_weights), float(entropy), float(regret))
