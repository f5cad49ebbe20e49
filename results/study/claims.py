"""The tests of the ten claims. Each gives, for each member of the panel, an effect that is above zero if it is true."""

from collections.abc import Callable, Iterator, Sequence

import pandas as pd

from lfsim import Estimate
from study.lab import ROUTES, Lab
from study.shares import PANEL, RETRAINED, Shares
from study.tables import Tables, less, over_members
from study.trials import ROUNDS, gain, tried

YES, NO, UNCLEAR = "yes", "no", "not shown"
Tests = Iterator[tuple[str, Sequence[Estimate]]]


def _negated(effects: Sequence[Estimate]) -> list[Estimate]:
    return [effect * -1 for effect in effects]


def _lead(first: Estimate, second: Estimate) -> Estimate:
    """The gap between two shares of the same games. One rises as the other falls, so `-` would be too sure of it."""
    gap = first.value - second.value
    margin = 1.96 * (max(first.value + second.value - gap**2, 1 / first.games) / first.games) ** 0.5
    return Estimate(gap, gap - margin, gap + margin, first.games)


def _fire_at_two(tables: Tables, players: int) -> Tests:
    at_two, here = (Shares(tables, PANEL, size) for size in (2, players))
    if players > 2:
        yield "Fire's share at 2 players, less its share here", less(*(at.by_member("fire") for at in (at_two, here)))
    else:
        rival = max(("trees", "flowers"), key=lambda route: here.routes[route].value)
        yield "Fire's share, less that of the best other route", list(map(_lead, *map(here.by_member, ("fire", rival))))


def fires_own_gain(tables: Tables, rivals: str, players: int) -> list[Estimate]:
    """A forced habit weakens the rivals, which helps anyone. Only what a trees player does not share counts."""
    fire, trees = (
        gain(tables, f"{to} only, rivals {rivals}", players, beside=f"{to} only") for to in ("fire", "trees")
    )
    return less(fire, trees)


def _contested_fire(tables: Tables, players: int) -> Tests:
    left_alone = gain(tables, "fire only, rivals never extinguish", players)
    yield "A fire player above its fair share, if no rival chooses to extinguish", left_alone
    yield "Its gain from that, less a trees player's", fires_own_gain(tables, "never extinguish", players)
    yield "A fire player below its fair share, among free rivals", _negated(gain(tables, "fire only", players))


def _feeding_fire(tables: Tables, players: int) -> Tests:
    starved = _negated(fires_own_gain(tables, "buy one", players))
    yield "A trees player's gain less a fire player's, if rivals take one card at a time", starved
    fed = fires_own_gain(tables, "buy cheap", players)
    yield "A fire player's gain less a trees player's, if rivals take the cheapest cards", fed
    rounds = (tried(tables, trial, players, ROUNDS) for trial in ("fire only", "fire only, rivals buy cheap"))
    yield "The rounds by which that shortens a fire player's games", less(*rounds)


def _dousing_a_planter(tables: Tables, players: int) -> Tests:
    among_planters = gain(tables, "fire only, among planters", players)
    yield "A fire player above its fair share, among trees players", among_planters
    by_dousing = gain(tables, "douses, among planters", players, beside="free, among planters")
    yield "The gain from extinguishing at every chance, among trees players", by_dousing


def _planting_outward(tables: Tables, players: int) -> Tests:
    yield "Always planting farthest out, against always nearest", gain(tables, "outward", players, beside="inward")


def _spending_fragments(tables: Tables, players: int) -> Tests:
    yield "The loss from never spending one", _negated(gain(tables, "hoards", players))
    yield (
        "Spending them only on varans, against only otherwise",
        gain(tables, "takes-busts", players, beside="keeps-varans"),
    )


def _risking_a_bust(tables: Tables, players: int) -> Tests:
    yield "Always drawing on, against never taking a risk", gain(tables, "bold-on-one", players, beside="timid-on-one")


def _committing_early(tables: Tables, players: int) -> Tests:
    for route in ROUTES:
        yield f"A {route} player above its fair share", gain(tables, f"{route} only", players)


def _seat_advantage(tables: Tables, players: int) -> Tests:
    shares = Shares(tables, PANEL, players)
    for seat in range(1, players + 1)[: 1 if players == 2 else None]:
        yield f"Seat {seat} above its fair share", [rate - 1 / players for rate in shares.by_member(f"seat {seat}")]


def _higher_goals(tables: Tables, players: int) -> Tests:
    before, after = (Shares(tables, RETRAINED, players, rules) for rules in ("printed", "goals of 14"))
    fall = less(before.unevenness_by_member(), after.unevenness_by_member())
    yield "The fall in the routes' unevenness with goals of 14", fall


_CLAIMS: tuple[Callable[[Tables, int], Tests], ...] = (
    _fire_at_two,
    _contested_fire,
    _feeding_fire,
    _dousing_a_planter,
    _planting_outward,
    _spending_fragments,
    _risking_a_bust,
    _committing_early,
    _seat_advantage,
    _higher_goals,
)


def outcome_of(effect: Estimate) -> str:
    return YES if effect.low > 0 else NO if effect.high < 0 else UNCLEAR


def outcomes(tables: Tables, claim: int, part: int) -> list[str]:
    """For each size of table."""
    return list(tables.rows("claims", claim=claim, part=part)["outcome"])


def claims(lab: Lab, tables: Tables) -> pd.DataFrame:
    rows = []
    for number, claim in enumerate(_CLAIMS, start=1):
        found = [(test, players, effects) for players in lab.sizes for test, effects in claim(tables, players)]
        parts = list(dict.fromkeys(test for test, _, _ in found))
        for test, players, effects in sorted(found, key=lambda row: parts.index(row[0])):
            effect = over_members(effects)
            row = {"claim": number, "part": parts.index(test) + 1, "test": test, "players": players}
            rows.append(row | effect.columns("effect") | {"outcome": outcome_of(effect)})
    return pd.DataFrame(rows)
