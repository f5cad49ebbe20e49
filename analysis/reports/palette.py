"""One colour for each strategy and each condition, from Okabe and Ito's and Paul Tol's colour-blind-safe sets."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

Colours = dict[Any, str]

# No strategy has a condition's colour, because a strategy's name is not its victory condition.
CONDITIONS: Colours = {"trees": "#009E73", "fire": "#D55E00", "flowers": "#CC79A7"}
NEUTRAL = "#8796A5"
_STRATEGIES = (
    *("#0072B2", "#E69F00", "#882255", "#88CCEE", "#999933", "#222222", "#DDCC77", "#332288"),
    *("#44AA99", "#BBBBBB", "#663333", "#BBCCEE"),
)
_GREYS = ("#111111", "#5B6B7B", "#93A1AF", "#BCC5CE")


def of_strategies(labels: Iterable[str]) -> Colours:
    return dict(zip(dict.fromkeys(labels), cycle(_STRATEGIES)))


def greys(keys: Iterable[Any]) -> Colours:
    """For seats and groups, whose lines differ by marker too."""
    return dict(zip(dict.fromkeys(keys), cycle(_GREYS)))
