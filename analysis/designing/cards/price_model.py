"""Prices for all the animals at once, from how often each was taken. Arrays are by animal on sale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array, eye_array, kron
from scipy.special import expit, logit

from lfsim.simcore.rulebook.components import AnimalRow

_SYMBOLS = ("solitary", "", "gregarious")  # from worst to best
# One more sun of price takes about so much off the log odds of being taken.
_USUAL_SLOPE, _LEAST_SLOPE = 0.4, 0.05
# The priors' standard deviations, in log odds. A card's own are how far it may lie from its like.
_WORTH_SPREAD, _OWN_SPREAD, _LEVEL_SPREAD, _USUAL_SLOPE_SPREAD, _OWN_SLOPE_SPREAD = 3.0, 0.4, 0.5, 0.05, 0.15
_QUIRKS = 0.15  # of one player, from the truth
_MEMORY = 0.7  # the weight of a round beside the next, since the player and the other prices move on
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


@dataclass(frozen=True)
class DemandCurves:
    """Each card's log odds of being taken: a straight line in its price."""

    prices: np.ndarray  # the latest that were played
    log_odds: np.ndarray  # at those
    slopes: np.ndarray  # what one more sun takes off

    def rates_at(self, prices: np.ndarray, tilts: np.ndarray | float = 0.0) -> np.ndarray:
        """`prices` has a row for each card."""
        return np.asarray(
            expit((self.log_odds + tilts)[:, None] - self.slopes[:, None] * (prices - self.prices[:, None]))
        )


def demand_curves(cards: Sequence[AnimalRow], seen: Sequence[Demand]) -> DemandCurves:
    """A Bayesian regression on all rounds. The less is known of a card, the more its like count."""
    values = np.array(
        [[1, *card.elements, card.symbol == "solitary", card.symbol == "gregarious"] for card in cards], float
    )
    each, last = np.eye(len(cards)), seen[-1].prices
    # The unknowns: each value's worth, each card's own appeal, each round's level, the usual slope, each card's own.
    spreads = np.concatenate(
        [
            np.full(values.shape[1], _WORTH_SPREAD),
            np.full(len(cards), _OWN_SPREAD),
            np.full(len(seen), _LEVEL_SPREAD),
            [_USUAL_SLOPE_SPREAD],
            np.full(len(cards), _OWN_SLOPE_SPREAD),
        ]
    )

    def design(number: int) -> np.ndarray:
        prices, level = seen[number].prices, np.tile(np.eye(len(seen))[number], (len(cards), 1))
        return np.column_stack([values, each, level, -prices, each * (last - prices)])

    rows = np.vstack([design(number) for number in range(len(seen))])
    observed = np.concatenate([demand.log_odds + _USUAL_SLOPE * demand.prices for demand in seen])
    weights = np.concatenate([demand.precision * _MEMORY**age for age, demand in enumerate(seen[::-1])][::-1])
    fit = np.linalg.solve(rows.T @ (weights[:, None] * rows) + np.diag(spreads**-2.0), rows.T @ (weights * observed))
    slopes = _USUAL_SLOPE + fit[-len(cards) - 1] + fit[-len(cards) :]
    return DemandCurves(last, design(len(seen) - 1) @ fit - _USUAL_SLOPE * last, slopes.clip(_LEAST_SLOPE))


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
        self, curves: DemandCurves, tilts: np.ndarray, seen: Sequence[Demand], wanted_spread: float, step: int
    ) -> np.ndarray:
        """The fewest and smallest changes that are expected to bring the spread down so far; or else the nearest.

        No price moves by more than `step` from the last. A card is priced as if its log odds were `tilts` higher.
        """
        first, last = seen[0], seen[-1]
        target = np.nanmean(first.rates) if first.chances.any() else 0.5
        misses = (curves.rates_at(self._prices, tilts) - target) ** 2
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
            if spread_of(curves.rates_at(prices[:, None])) <= wanted_spread:
                break
        return prices
