"""The sentences that state results. Each is worded from the figures, so none can outlive them."""

from collections.abc import Sequence

import pandas as pd

from lfsim import Estimate
from lfsim.simcore.messages import listed
from study.headlines import ROUTE_RANGE, Case
from study.lab import ROUTES
from study.wording import at_sizes, effect, rate, sentence, widened

_SETTLED = 0.03


def standing(case: Case) -> str:
    return "not balanced" if case.faults else "too near the limits to call" if case.doubts else "balanced"


def balance(cases: Sequence[Case]) -> str:
    sizes: dict[str, list[int]] = {}
    for case in cases:
        sizes.setdefault(standing(case), []).append(case.players)
    return "; ".join(f"{told} {at_sizes(held)}" for told, held in sizes.items())


def reasons(case: Case) -> str:
    """What is surely out of its limits; or else what may be."""
    if not case.faults:
        return f"Near a limit: {listed(case.doubts)}" if case.doubts else "All within the limits"
    sides: dict[str, list[str]] = {}
    for name, share in case.faults.items():
        is_high = share.value > (ROUTE_RANGE[0] if name in ROUTES else case.fair)
        sides.setdefault("too many wins" if is_high else "too few wins", []).append(name)
    return ". ".join(sentence(f"{side}: {listed(names)}") for side, names in sorted(sides.items(), reverse=True))


def _leading_route(case: Case) -> str:
    leader = case.leader(case.routes)
    return f"{leader} ({case.routes[leader].value:.0%})" if leader else "unclear"


def leading_routes(cases: Sequence[Case]) -> str:
    return listed(f"{_leading_route(case)} at {case.players} players" for case in cases)


def rarest_routes(cases: Sequence[Case]) -> str:
    rarest = [min(case.routes.items(), key=lambda item: item[1].value) for case in cases]
    if len({name for name, _ in rarest}) == 1:
        return f"{rarest[0][0]}, with {listed(f'{share.value:.1%}' for _, share in rarest)} of games"
    return listed(f"{name} ({share.value:.1%})" for name, share in rarest)


def routes_in_short(cases: Sequence[Case]) -> str:
    told = []
    for case in cases:
        rarest = min(case.routes, key=lambda route: case.routes[route].value)
        if leader := case.leader(case.routes):
            first = f"the {leader} goal decides {case.routes[leader].value:.0%} of games"
            told.append(f"With {case.players} players, {first}, and {rarest} only {case.routes[rarest].value:.0%}.")
        else:
            told.append(f"With {case.players} players, no route clearly leads.")
    return " ".join(told)


def is_favoured(case: Case) -> bool:
    return widened(case.seat_edge, case.players).low > 0


def seats_in_short(cases: Sequence[Case]) -> str:
    return " ".join(
        f"With {case.players} players, {case.best_seat} wins {case.seats[case.best_seat].value:.0%} of games; "
        f"a fair share is {case.fair:.0%}."
        if is_favoured(case)
        else f"With {case.players} players, no seat is clearly favoured."
        for case in cases
    )


def favoured_seat(case: Case) -> str:
    return f"{case.best_seat}, by {effect(case.seat_edge, 'points')}" if is_favoured(case) else "none measurably"


def favoured_seats(cases: Sequence[Case]) -> str:
    told = [
        f"{case.best_seat} of {case.players} by {100 * case.seat_edge.value:.1f} points"
        for case in cases
        if is_favoured(case)
    ]
    level = [case.players for case in cases if not is_favoured(case)]
    parts = [f"{listed(told)} over a fair share"] if told else []
    if level:
        parts.append(f"none measurably {at_sizes(level)}")
    return "; ".join(parts)


def _route_of(case: Case) -> str | None:
    return case.leader(case.routes)


def _seat_of(case: Case) -> str | None:
    return case.leader(case.seats)


def agreement(judge: Sequence[Case], others: Sequence[Sequence[Case]], again: Sequence[Case] = ()) -> str:
    """Where other players, or the same under other rules, have a clear leader that is not the judge's.

    If the judge was trained `again`, a leader that the two do not share is the luck of training, and not clear.
    """
    told = []
    for kind, leader_of in (("leading route", _route_of), ("best seat", _seat_of)):
        pairs = [
            (own, other)
            for cases in others
            for own, twin, other in zip(judge, again or judge, cases, strict=True)
            if leader_of(own) and leader_of(other) and leader_of(own) == leader_of(twin)
        ]
        differing = [
            f"{leader_of(other)} at {other.players} players for “{other.who}”"
            for own, other in pairs
            if leader_of(own) != leader_of(other)
        ]
        same = f"the {kind} is the same in {len(pairs) - len(differing)} of the {len(pairs)} cases where both are clear"
        if differing:
            told.append(f"{sentence(same)}; it is {listed(differing)}.")
        elif pairs:
            told.append(f"{sentence(same)}.")
        else:
            told.append(f"The {kind} is not clear enough to compare.")
    return " ".join(told)


def widest(cases: Sequence[Case], kind: str) -> Estimate:
    shares = [share for case in cases for share in getattr(case, kind).values()]
    return max(shares, key=lambda share: share.high - share.low)


def largest_gap(spread: pd.DataFrame, gap: str, of_routes: bool) -> str:
    rows = spread[(spread["gap"] == gap) & (spread["measure"].isin(ROUTES) == of_routes)]
    row = rows.loc[rows["difference"].abs().idxmax()]
    return f"{effect(Estimate.of(row, 'difference'))}, {row['measure']} at {row['players']}"


def settledness(spread: pd.DataFrame) -> str:
    """How far the shares differ between networks. Master differs by its search, and is told of apart."""
    rows = spread[spread["gap"] != "master"]
    if rows.empty:
        return "No other stage or training is stored, so nothing shows whether these figures have settled."
    gaps = [widened(Estimate.of(row, "difference"), len(rows)) for row in rows.to_dict("records")]
    routes, seats = (
        100 * rows.loc[rows["measure"].isin(ROUTES) == side, "difference"].abs().max() for side in (True, False)
    )
    beyond = sum(gap.excludes(0) for gap in gaps)
    chance = f"Chance cannot explain {beyond} of those {len(gaps)} gaps, so read the figures no more finely"
    return (
        f"Between those stages and trainings, a route's share differs by up to {routes:.1f} points and a seat's "
        f"by up to {seats:.1f}. " + (chance if beyond else "Chance alone could explain those gaps") + "."
    )


def route_moves(spread: pd.DataFrame) -> pd.Series:
    """The most that a route's share moves, by what moved it."""
    rows = spread[(spread["gap"] != "master") & spread["measure"].isin(ROUTES)]
    kinds = {"last stage": "between the last two stages of `expert`'s training", "further": "when it trains on"}
    where = rows["gap"].map(lambda gap: kinds.get(gap, "between independent trainings of one length"))
    return rows["difference"].abs().groupby(where, sort=False).max()


def caution(spread: pd.DataFrame) -> str:
    """A warning to lead with, if training moves the routes' shares by more than _SETTLED."""
    largest = route_moves(spread)
    if not largest.max() > _SETTLED:
        return ""
    gaps = listed(f"by up to {100 * gap:.1f} points {told}" for told, gap in largest.items())
    return f"**The routes' shares have not settled.** They differ {gaps}. Read them, and the fix's, no more finely."


def retraining_luck(twins: Sequence[Sequence[Sequence[Case]]]) -> str:
    """How far two trainings under the same rules differ."""
    pairs = [pair for first, second in twins for pair in zip(first, second, strict=True)]
    gaps = [
        (name in ROUTES, 100 * abs(share.value - other.shares[name].value))
        for case, other in pairs
        for name, share in case.shares.items()
    ]
    routes, seats = (max(gap for is_route, gap in gaps if is_route == side) for side in (True, False))
    return f"by up to {routes:.1f} points in a route's share and {seats:.1f} in a seat's"


def widest_edge(trainings: Sequence[Sequence[Case]]) -> Estimate:
    """How far the seat furthest from its fair share is from it, over all these trainings and sizes."""
    edges = (share - case.fair for cases in trainings for case in cases for share in case.seats.values())
    return max(edges, key=lambda edge: abs(edge.value))


def least_fair(trainings: Sequence[Sequence[Case]]) -> str:
    return effect(widest_edge(trainings), "points")


def is_only_rocks(settings: Sequence[str]) -> bool:
    return all(setting.startswith("start_rocks") for setting in settings)


def against_expert(win_rate: Estimate) -> str:
    side = "better than" if win_rate.low > 0.5 else "worse than" if win_rate.high < 0.5 else "not measurably other than"
    return f"wins {rate(win_rate)} of {win_rate.games:,} games against `expert`, which is {side} an even split"
