"""Prices for all the animals at once, from how often each was taken. Arrays are by animal on sale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array, eye_array, kron
from scipy.special import expit, logit

from lfsim.simcore.rulebook.components import AnimalRow

_SYMBOLS = ("solitary", "", "gregarious")  # from worst to best
# One more sun of price takes about so much off the log odds of being taken. That guess counts as much as moving
# so many cards by one.
_USUAL_SLOPE, _WEIGHT_OF_USUAL, _LEAST_SLOPE = 0.3, 30.0, 0.15
# In log odds: how far a card may lie from what its like suggest, and a player's quirks from the truth.
_OWN_SPREAD, _QUIRKS = 0.3, 0.15
# A change costs as much as moving a price by so many more.
_COST_OF_A_CHANGE = 1.0
_PENALTIES = np.geomspace(0.02, 1e-5, 16)


def spread_of(rates: np.ndarray) -> float:
    """The standard deviation over the animals that anybody could pay for."""
    known = rates[~np.isnan(rates)]
    return float(known.std()) if len(known) else 0.0


def is_no_worse(card: AnimalRow, other: AnimalRow) -> bool:
    """In every element and in its symbol. Nothing tells whether an ability or a tag is good, so they must be alike."""
    is_alike = (card.ability, card.tags) == (other.ability, other.tags)
    has_as_much = all(own >= theirs for own, theirs in zip(card.elements, other.elements, strict=True))
    return is_alike and has_as_much and _SYMBOLS.index(card.symbol) >= _SYMBOLS.index(other.symbol)


def least_gaps(cards: Sequence[AnimalRow]) -> list[tuple[int, int, int]]:
    """A card, one that is no better, and how much more the first must cost: 1 if it is better and does so today."""
    return [
        (first, second, int(card.cost > other.cost and not is_no_worse(other, card)))
        for first, card in enumerate(cards)
        for second, other in enumerate(cards)
        if first != second and is_no_worse(card, other)
    ]


@dataclass(frozen=True)
class Demand:
    """What was seen at some prices."""

    prices: np.ndarray
    taken: np.ndarray  # in turns
    chances: np.ndarray

    @property
    def rates(self) -> np.ndarray:
        return np.where(self.chances > 0, self.taken / self.chances.clip(1), np.nan)

    @property
    def log_odds(self) -> np.ndarray:
        return np.asarray(logit((self.taken + 0.5) / (self.chances + 1)))

    @property
    def precision(self) -> np.ndarray:
        rate = expit(self.log_odds)
        information = self.chances * rate * (1 - rate)
        return np.asarray(information / (1 + information * _QUIRKS**2))


def slope_of(seen: Sequence[Demand]) -> float:
    """From how each card's log odds have moved with its own price since the start."""
    first, products, squares = seen[0], _WEIGHT_OF_USUAL * _USUAL_SLOPE, _WEIGHT_OF_USUAL
    for later in seen[1:]:
        is_known = (first.chances > 0) & (later.chances > 0)
        moved, fallen = (later.prices - first.prices)[is_known], (first.log_odds - later.log_odds)[is_known]
        if len(moved):
            products += (moved - moved.mean()) @ fallen
            squares += (moved - moved.mean()) @ moved
    return max(products / squares, _LEAST_SLOPE)


def appeal_of(cards: Sequence[AnimalRow], seen: Demand, slope: float) -> np.ndarray:
    """Each card's log odds of being taken if it were free. The less is known of it, the more its like count."""
    values = np.array(
        [[1, *card.elements, card.symbol == "solitary", card.symbol == "gregarious"] for card in cards], float
    )
    own = seen.log_odds + slope * seen.prices
    weights = seen.precision / (1 + seen.precision * _OWN_SPREAD**2)
    fit = np.linalg.solve(
        values.T @ (weights[:, None] * values) + 0.1 * np.eye(values.shape[1]), values.T @ (weights * own)
    )
    return np.asarray(values @ fit + weights * _OWN_SPREAD**2 * (own - values @ fit))


class PriceChoice:
    """An integer programme: one price for each card, in order of merit, with at most `most_changes` new ones."""

    def __init__(self, cards: Sequence[AnimalRow], dearest: int, most_changes: int | None) -> None:
        self.today = np.array([card.cost for card in cards])
        # Each card may keep its price, even one that nobody can pay.
        self._prices = np.column_stack([np.tile(np.arange(1, dearest + 1), (len(cards), 1)), self.today])
        self._is_changed = self._prices != self.today[:, None]
        each = kron(eye_array(len(cards)), np.ones((1, self._prices.shape[1])), "csr")
        price = csr_array(each * self._prices.ravel())
        self._limits = [LinearConstraint(each, 1, 1)]
        if gaps := least_gaps(cards):
            first, second, least = map(list, zip(*gaps, strict=True))
            self._limits.append(LinearConstraint(price[first] - price[second], least, np.inf))
        if most_changes is not None:
            self._limits.append(LinearConstraint(self._is_changed.reshape(1, -1), 0, most_changes))

    def cheapest(self, costs: np.ndarray | float = 0.0) -> np.ndarray | None:
        """The prices with the least summed cost, or None if no prices keep to the limits."""
        flat = np.broadcast_to(costs, self._prices.shape).ravel()
        found = milp(flat, constraints=self._limits, integrality=np.ones(len(flat)), bounds=Bounds(0, 1))
        if found.x is None:
            return None
        return np.asarray(self._prices[np.arange(len(self.today)), found.x.reshape(self._prices.shape).argmax(axis=1)])

    def next_prices(
        self, appeal: np.ndarray, slope: float, last: Demand, wanted_spread: float, step: int
    ) -> np.ndarray:
        """The fewest and smallest changes that are expected to bring the spread down so far; or else the nearest.

        No price moves by more than `step` from the last.
        """
        target = np.nanmean(last.rates) if last.chances.any() else 0.5
        misses = (expit(appeal[:, None] - slope * self._prices) - target) ** 2
        sizes = (
            np.abs(self._prices - self.today[:, None]).clip(max=self._prices.shape[1])
            + _COST_OF_A_CHANGE * self._is_changed
        )
        # The model holds only near prices that were played, and a card that nobody can pay for is the worst miss.
        is_far = (np.abs(self._prices - last.prices[:, None]) > step) & (last.chances > 0)[:, None]
        is_beyond = (self._prices >= last.prices[:, None]) & (last.chances == 0)[:, None]
        prices = last.prices
        for penalty in _PENALTIES:
            found = self.cheapest(misses + penalty * sizes + is_far + is_beyond)
            prices = prices if found is None else found
            if spread_of(expit(appeal - slope * prices)) <= wanted_spread:
                break
        return prices
