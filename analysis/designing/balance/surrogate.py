"""A guess at what settings would give before they are played: a Gaussian process over rule values.

Each rule adds an effect of its own, and settings that differ in few rules are alike beyond that. How much each
part counts is fitted to the games, so a rule that does nothing soon stops passing noise on.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from lfsim.analysis.designing.ordering import form_and_numbers

_FITTING_STEPS = 12
# In rules that differ: how far two settings' interplay carries. The first is a setting's own part.
_LENGTH_SCALES = np.array([0.01, 2.0])
_LEAST_SCALE = 1e-6


def kernel(values: Sequence[object], is_ordered: bool) -> np.ndarray:
    """Between each two values of one rule: a goal of 13 tells much about 14, but rock 3 nothing about rock 4."""
    same = np.eye(len(values))
    if not is_ordered:
        return same
    forms, numbers = zip(*map(form_and_numbers, values), strict=True)
    near = np.zeros_like(same)
    # Abilities are ordered only among those of the same words.
    for form in set(forms):
        alike = [at for at, other in enumerate(forms) if other == form]
        points = np.array([numbers[at] for at in alike])
        distances = (points[:, None] - points) / np.ptp(points, axis=0).clip(1)
        near[np.ix_(alike, alike)] = np.exp(-2 * (distances**2).sum(axis=2))
    return 0.97 * near + 0.03 * same


class Surrogate:
    def __init__(self, rules: Sequence[np.ndarray], settings: np.ndarray, seen: np.ndarray, noise: np.ndarray) -> None:
        """`rules` holds each rule's `kernel`, and a row of `settings` the number of each rule's value.

        Each setting has a row of figures in `seen`, whose variance is its `noise`.
        """
        widths = list(map(len, rules))
        self._starts = np.cumsum([0, *widths[:-1]])
        self._width = sum(widths)
        self._known = known = self._one_hot(settings).toarray()
        self._mean = seen.mean(axis=0)
        centred = seen - self._mean
        alike = linalg.block_diag(*rules)
        nearness = np.exp(-np.arange(len(rules) + 1) / _LENGTH_SCALES[:, None])
        near = nearness[:, self._differing(self._one_hot(settings))]
        spread = centred.var() + _LEAST_SCALE
        own = np.full(len(rules), spread / np.sqrt(len(rules)))
        joint = np.full(len(_LENGTH_SCALES), spread / 20)
        for step in range(_FITTING_STEPS + 1):
            effects = alike * np.repeat(own, widths) @ known.T
            inverse = linalg.inv(known @ effects + np.tensordot(joint, near, 1) + np.diag(noise + _LEAST_SCALE))
            self._weights = inverse @ centred
            if step == _FITTING_STEPS:
                break
            # The likelihood peaks where each part explains just as much as its scale leads one to expect.
            sides = self._weights @ self._weights.T / seen.shape[1], inverse
            by_rule = [np.add.reduceat((alike * (known.T @ side @ known)).sum(axis=1), self._starts) for side in sides]
            by_length = [np.tensordot(near, side) for side in sides]
            own, joint = (
                (scale * np.sqrt((found / due).clip(0))).clip(_LEAST_SCALE)
                for scale, (found, due) in ((own, by_rule), (joint, by_length))
            )
        self._effects = effects @ self._weights
        self._nearness = joint @ nearness

    def _one_hot(self, settings: np.ndarray) -> sparse.csr_array:
        """For each setting, a one at the value of each rule."""
        ends = np.arange(len(settings) + 1) * settings.shape[1]
        marked = (np.ones(settings.size), (settings + self._starts).ravel(), ends)
        return sparse.csr_array(marked, shape=(len(settings), self._width))

    def _differing(self, one_hot: sparse.csr_array) -> np.ndarray:
        return len(self._starts) - (one_hot @ self._known.T).astype(int)

    def __call__(self, settings: np.ndarray) -> np.ndarray:
        one_hot = self._one_hot(settings)
        return self._mean + one_hot @ self._effects + self._nearness[self._differing(one_hot)] @ self._weights
