"""Playing each card at other prices, one card at a time.

The prices tried and their seeds do not depend on what the card costs today, so neither does its suggested price.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, floor
from typing import Any

from lfsim.analysis.designing.cards.prices import crossing, demand
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.stats.samples import Sample
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.limits import MAX_COST
from lfsim.simcore.rulebook.rules import Rules

# A ladder from 0 to beyond the dearest other card; the prices round where that says it belongs; those round today's.
_RUNGS = 6
_BEYOND = 2
_CLOSE = (-1, 0, 1, 2)
_AROUND = (-2, -1, 1, 2)
# At each price, as a share of `games`.
_SHARES = {"ladder": 1 / 12, "close": 1 / 5, "around": 1 / 16}


def games_to_probe(games: int) -> int:
    """For each card, at most."""
    counts = (_RUNGS, len(_CLOSE), len(_AROUND))
    return sum(count * ceil(games * share) for count, share in zip(counts, _SHARES.values(), strict=True))


def _component(rules: Rules, card: Handicap) -> Any:
    return getattr(rules, card.table)[rules.number_of(card.table, card.name)]


def _first_twin(rules: Rules, card: Handicap) -> Handicap:
    """Cards that differ only in name are one card to the rules, so they share their games and their price."""
    own = _component(rules, card)
    twin = next(other for other in getattr(rules, card.table) if replace(other, name=own.name) == own)
    return replace(card, name=twin.name)


def _ladder(rules: Rules, card: Handicap) -> list[int]:
    top = max((other.cost for other in getattr(rules, card.table) if other.name != card.name), default=0) + _BEYOND
    return [round(max(top, _RUNGS) * rung / (_RUNGS - 1)) for rung in range(_RUNGS)]


def probe_prices(session: Session, plain: Setup, cards: Sequence[Handicap], games: int) -> list[dict[str, Any]]:
    """A row for each card, step and price."""
    rules = plain.rules.at(plain.players)
    found: dict[Handicap, list[dict[str, Any]]] = {_first_twin(rules, card): [] for card in cards}

    def play(step: str, prices: Mapping[Handicap, Sequence[int]]) -> None:
        asked = [(card, price) for card in found for price in prices[card] if 0 <= price <= MAX_COST]
        setups = []
        for card, price in asked:
            repriced = rules.changed({f"{card.table}.{card.name}.cost": price})
            setups.append(replace(plain, rules=repriced, series=f"cards/{step}/{price}"))
        samples = map(Sample, setups, session.trial(step, setups, ceil(games * _SHARES[step])))
        for (card, price), sample in zip(asked, samples, strict=True):
            found[card].append({"step": step, "price": price, **demand(sample, card.table, card.name)})

    play("ladder", {card: _ladder(rules, card) for card in found})
    play("close", {card: [floor(crossing(found[card])) + step for step in _CLOSE] for card in found})
    play("around", {card: [_component(rules, card).cost + step for step in _AROUND] for card in found})
    return [{"kind": card.table, "name": card.name, **row} for card in cards for row in found[_first_twin(rules, card)]]
