"""The ten claims. Each test is an effect that is above zero if the claim is true."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import NormalDist

import pandas as pd

from lfsim import Estimate
from study.goals import unevenness
from study.headlines import seat_rate, share_of, tables_of
from study.lab import NAMED, SIZES, Lab, own

TREES, FIRE, LOTUS = NAMED
GAMES = 24_000
ODDS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1)


@dataclass(frozen=True)
class Test:
    what: str
    effect: Estimate
    unit: str = "points"
    is_judged: bool = True  # or else it only describes


def _field(players: int) -> list[str]:
    return ["adaptive"] * (players - 1)


def fire_at_two(lab: Lab) -> Iterator[Test]:
    for who in ("named", "adaptive", "search"):
        fire = {players: share_of(tables_of(lab, who, players), "fire") for players in SIZES}
        yield Test(f"{who}: fire's share above a half, 2 players", fire[2] - 0.5)
        yield Test(
            f"{who}: fire's share at 2 players, less its mean at 3 and 4", fire[2] - Estimate.mean([fire[3], fire[4]])
        )


def contested_fire(lab: Lab) -> Iterator[Test]:
    for rest in ([], [LOTUS]):
        left, fought = (lab.table([own("blocker", contests=on), FIRE, *rest], GAMES) for on in (0, 1))
        yield Test(
            f"{len(rest) + 2} players: what the fire player loses when contested", left.strategy(1) - fought.strategy(1)
        )
        yield Test(
            f"{len(rest) + 2} players: what the blocker itself gains",
            fought.strategy() - left.strategy(),
            is_judged=False,
        )


def feeding_fire(lab: Lab) -> Iterator[Test]:
    for rest in ([], [LOTUS]):
        few, cheap = (lab.table([own("buyer", cheap=on), FIRE, *rest], GAMES) for on in (0, 1))
        yield Test(
            f"{len(rest) + 2} players: what the fire player gains from a cheap buyer",
            cheap.strategy(1) - few.strategy(1),
        )
        yield Test(f"{len(rest) + 2} players: how much shorter the game is", few.rounds - cheap.rounds, "rounds")


def dousing_a_planter(lab: Lab) -> Iterator[Test]:
    for players in SIZES:
        planters = [TREES] * (players - 1)
        yield Test(
            f"{players} players: {FIRE} among planters, above its share",
            lab.table([FIRE, *planters], GAMES).strategy() - 1 / players,
        )
        always, usual = (lab.table([one, *planters], GAMES).strategy() for one in (own("douser"), "adaptive"))
        yield Test(f"{players} players: what adaptive gains by extinguishing at every chance", always - usual)


def planting_outward(lab: Lab) -> Iterator[Test]:
    for players in SIZES:
        inward, outward = (
            lab.table([own("gardener", outward=on), *_field(players)], GAMES).strategy() for on in (0, 1)
        )
        yield Test(f"{players} players: outward against inward", outward - inward)


def spending_fragments(lab: Lab) -> Iterator[Test]:
    for players in SIZES:
        neither, busts, varans, both = (
            lab.table([own("spender", on_varans=on_varans, on_busts=on_busts), *_field(players)], GAMES).strategy()
            for on_varans in (0, 1)
            for on_busts in (0, 1)
        )
        yield Test(f"{players} players: spending against never spending", both - neither)
        yield Test(f"{players} players: only on varans against only on busts", varans - busts)


def gambles(lab: Lab) -> pd.DataFrame:
    """The win rate at each limit on the odds, for lines that afford one action and for those that afford more."""
    rows = []
    for players in SIZES:
        for line in ("one", "more"):
            for odds in ODDS:
                rate = lab.table([own("gambler", **{f"odds_{line}": odds}), *_field(players)], GAMES).strategy()
                rows.append({"players": players, "actions": line, "odds": odds} | rate.columns("win_rate"))
    return pd.DataFrame(rows)


def risking_a_bust(lab: Lab) -> Iterator[Test]:
    for (players, line), rows in gambles(lab).groupby(["players", "actions"], sort=False):
        best = rows.loc[rows["win_rate"].idxmax(), "odds"]
        never, at_best, always = (
            lab.table([own("gambler", **{f"odds_{line}": odds}), *_field(players)], GAMES, f"fresh {side}").strategy()
            for side, odds in enumerate((0, best, 1))
        )
        if line == "one":
            yield Test(f"{players} players, one action: drawing at any odds against never risking", always - never)
        afforded = "one action" if line == "one" else "more actions"
        what = f"{players} players, {afforded}: the best limit, {best:.0%}, against never risking"
        yield Test(what, at_best - never, is_judged=False)


def committing_early(lab: Lab) -> Iterator[Test]:
    for players in SIZES:
        rates = {name: lab.table([name, *_field(players)], GAMES).strategy() for name in NAMED}
        best = max(rates, key=lambda name: rates[name].value)
        fresh = lab.table([best, *_field(players)], GAMES, "fresh").strategy()
        yield Test(
            f"{players} players: the best specialist, {best}, among adaptives, above its share", fresh - 1 / players
        )
        loose, firm = (lab.table([f"adaptive:commitment={one}", *_field(players)], GAMES).strategy() for one in (0, 1))
        yield Test(f"{players} players: adaptive holding to its nearest goal, against spreading", firm - loose)


def seats_apart(lab: Lab) -> pd.DataFrame:
    """Each seat holds the Sacred Tree first in turn, which parts a seat's rock from its place in the order."""
    rows = []
    for who in ("named", "adaptive", "random"):
        for players in SIZES:
            seats = range(1, players + 1)
            by_first = {first: tables_of(lab, who, players, 1 / 2, first_seat=first) for first in seats}
            for place in seats:
                by_rock = Estimate.mean([seat_rate(tables, place) for tables in by_first.values()])
                by_turn = Estimate.mean(
                    [seat_rate(tables, (first + place - 2) % players + 1) for first, tables in by_first.items()]
                )
                for cause, rate in (("rock of seat", by_rock), ("turn", by_turn)):
                    rows.append(
                        {"who": who, "players": players, "cause": cause, "place": place} | rate.columns("win_rate")
                    )
    return pd.DataFrame(rows)


def seat_advantage(lab: Lab) -> Iterator[Test]:
    for who in ("named", "adaptive"):
        for players in SIZES:
            tables = tables_of(lab, who, players)
            best = max(range(1, players + 1), key=lambda seat: seat_rate(tables, seat).value)
            fresh = seat_rate(tables_of(lab, who, players, series="fresh"), best)
            yield Test(f"{who}, {players} players: the best seat, {best}, above its share", fresh - 1 / players)


def higher_goals(lab: Lab) -> Iterator[Test]:
    for players in SIZES:
        before = unevenness(tables_of(lab, "named", players))
        for goal in (13, 15):
            after = tables_of(lab, "named", players, 1 / 3, goal_trees=goal, goal_fire=goal, goal_flowers=goal)
            yield Test(f"{players} players: how much more even goals of {goal} are", before - unevenness(after))


CLAIMS: list[tuple[str, Callable[[Lab], Iterator[Test]]]] = [
    ("Fire is the dominant route at two players, and less so at three and four", fire_at_two),
    ("Fire is only easy when nobody contests it", contested_fire),
    ("Buying few cards starves a fire player; buying cheap ones feeds it and shortens the game", feeding_fire),
    ("Extinguishing quickly is a good answer to a tree planter", dousing_a_planter),
    ("Planting toward edges and corners builds a stronger engine", planting_outward),
    ("Spending fragments while drawing pays, and pays most on varans", spending_fragments),
    ("Risking a bust is right when only one action is worth taking", risking_a_bust),
    ("Committing early to one route beats staying flexible", committing_early),
    ("Some seat has an advantage", seat_advantage),
    ("Higher goals even out the three routes", higher_goals),
]


def claims(lab: Lab) -> pd.DataFrame:
    rows = [
        {"claim": number, "test": test.what, "unit": test.unit, "judged": test.is_judged}
        | test.effect.columns("effect")
        for number, (_, tests) in enumerate(CLAIMS, start=1)
        for test in tests(lab)
    ]
    table = pd.DataFrame(rows)
    # A test passes only if its interval, widened for the number of tests, lies above zero.
    widening = NormalDist().inv_cdf(1 - 0.025 / table["judged"].sum()) / NormalDist().inv_cdf(0.975)
    table["passes"] = table["judged"] & (table["effect"] > widening * (table["effect"] - table["low"]))
    passed = table[table["judged"]].groupby("claim")["passes"].mean()
    return table.assign(
        verdict=table["claim"].map(passed).map(lambda share: {1: "holds", 0: "fails"}.get(share, "depends"))
    )
