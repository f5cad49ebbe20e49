"""The ten claims. A claim has one or more parts, and each test of a part is above zero if that part is true."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import pandas as pd

from lfsim import Estimate
from study.habits import AGAINST_FIRE, AGAINST_TREES, AMONG_PLANTERS, ROUNDS, among_experts, tried
from study.headlines import Case, lead_of
from study.lab import SIZES, Lab
from study.ladder import EXPERT
from study.routes import ROUTE_PLAYERS, gain_among
from study.rules import AGAIN, HIGHER_GOALS, STANDARD
from study.wording import at_sizes, sentence, widened

YES, NO, UNCLEAR = "yes", "no", "not shown"
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Test:
    part: str
    what: str
    effect: Estimate
    unit: str = "points"
    best_of: int = 1  # it was picked from this many, so it counts as that many tests


def _covering(effects: list[Estimate]) -> Estimate:
    """The first, with an interval stretched over them all."""
    return replace(effects[0], low=min(gap.low for gap in effects), high=max(gap.high for gap in effects))


def _fire_lead(ladder: pd.DataFrame, who: str, players: int) -> Estimate:
    at_two, here = (Case(ladder, who, size).routes for size in (2, players))
    if players > 2:
        return at_two["fire"] - here["fire"]
    return lead_of(here["fire"], max(here["trees"], here["flowers"], key=lambda share: share.value))


def fire_at_two(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    """The routes' shares move with training, so the interval also covers the stages either side of `expert`."""
    stages = tables["spread"].query("gap in ('last stage', 'further')")
    judges = dict.fromkeys([EXPERT, *stages["less"], *stages["of"]])
    lead = _covering([_fire_lead(tables["ladder"], who, players) for who in judges])
    if players > 2:
        yield Test("it wins less at larger tables", "fire's share at 2 players, less its share here", lead)
    else:
        yield Test("fire leads at 2 players", "fire's share less that of the next route", lead)


def _fires_own_gain(tables: Tables, players: int, habit: str) -> Estimate:
    """A forced habit weakens the rivals, which helps anyone. Only what a trees player does not share counts."""
    fire, trees = (tried(tables["habit_trials"], trial, players, habit) for trial in (AGAINST_FIRE, AGAINST_TREES))
    return fire - trees


def contested_fire(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    free, fought = (
        tried(tables["habit_trials"], AGAINST_FIRE, players, name, "value") for name in ("lets-burn", "none")
    )
    yield Test(
        "it is easy when left alone",
        "the fire player above its fair share, if every rival `lets-burn`",
        free - 1 / players,
    )
    what = "a fire player's gain less a trees player's, if every rival `lets-burn`"
    yield Test("that helps it more than a planter", what, _fires_own_gain(tables, players, "lets-burn"))
    yield Test(
        "it is hard when contested", "the fire player below its fair share, among experts", (fought - 1 / players) * -1
    )


def feeding_fire(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    few, cheap = (_fires_own_gain(tables, players, habit) for habit in ("buys-one", "buys-cheap"))
    longer = tried(tables["habit_trials"], AGAINST_FIRE, players, "buys-cheap", measure=ROUNDS)
    yield Test("few cards starve it", "a trees player's gain less a fire player's, if every rival `buys-one`", few * -1)
    yield Test("cheap cards feed it", "a fire player's gain less a trees player's, if every rival `buys-cheap`", cheap)
    what = "how much shorter a fire player's games are, if every rival `buys-cheap`"
    yield Test("cheap cards shorten the game", what, longer * -1, ROUNDS)


def dousing_a_planter(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    gain = gain_among(lab, ROUTE_PLAYERS["fire"], ROUTE_PLAYERS["trees"], players)
    yield Test("the fire route beats planters", "the fire player above its fair share, among trees players", gain)
    gain = tried(tables["habit_trials"], AMONG_PLANTERS, players, "douses")
    yield Test("extinguishing at every chance helps", "the gain from `douses`, among trees players", gain)


def _better(tables: Tables, players: int, habit: str, other: str) -> Estimate:
    """The two share their seeds, so an interval for independent games errs on the wide side."""
    first, second = (among_experts(tables["habit_trials"], players, name, "value") for name in (habit, other))
    return first - second


def planting_outward(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    yield Test("", "`outward` against `inward`", _better(tables, players, "outward", "inward"))


def spending_fragments(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    yield Test("spending pays", "the loss from `hoards`", among_experts(tables["habit_trials"], players, "hoards") * -1)
    gap = _better(tables, players, "takes-busts", "keeps-varans")
    yield Test("it pays most on varans", "only on varans (`takes-busts`) against only otherwise (`keeps-varans`)", gap)


def risking_a_bust(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    yield Test("", "`bold-on-one` against `timid-on-one`", _better(tables, players, "bold-on-one", "timid-on-one"))


def committing_early(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    rows = tables["commitment"][tables["commitment"]["players"] == players]
    best = rows.loc[rows["gain"].idxmax()]
    what = f"the best route player, for {best['route']}, above its fair share among experts"
    yield Test("", what, Estimate.of(best, "gain"), best_of=len(rows))


def seat_advantage(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    case = Case(tables["ladder"], EXPERT, players)
    yield Test("", f"the best seat, {case.best_seat}, above its fair share", case.seat_edge, best_of=players)


def higher_goals(lab: Lab, tables: Tables, players: int) -> Iterator[Test]:
    """Retraining has its luck, so the interval covers two trainings under each set of goals."""
    before, after = (
        [Case(tables["readings"], who, players).unevenness for who in (name, name + AGAIN)]
        for name in (STANDARD, HIGHER_GOALS)
    )
    fall = _covering([was - now for was in before for now in after])
    yield Test("", f"the fall in the routes' unevenness with {HIGHER_GOALS}, players retrained", fall)


@dataclass(frozen=True)
class Claim:
    text: str
    tests: Callable[[Lab, Tables, int], Iterator[Test]]
    needs_one_case: bool = False


CLAIMS = (
    Claim("Fire is the dominant route at two players, and less so at three and four", fire_at_two),
    Claim("Fire is only easy when nobody contests it", contested_fire),
    Claim("Buying few cards starves a fire player; buying cheap ones feeds it and shortens the game", feeding_fire),
    Claim("Extinguishing quickly is a good answer to a tree planter", dousing_a_planter),
    Claim("Planting toward edges and corners builds a stronger engine", planting_outward),
    Claim("Spending fragments while drawing pays, and pays most on varans", spending_fragments),
    Claim("Risking a bust is right when only one action is worth taking", risking_a_bust),
    Claim("Committing early to one route beats staying flexible", committing_early),
    Claim("Some seat has an advantage", seat_advantage, needs_one_case=True),
    Claim("Higher goals even out the three routes", higher_goals),
)


def outcome_of(effect: Estimate) -> str:
    return YES if effect.low > 0 else NO if effect.high < 0 else UNCLEAR


def claim_tests(lab: Lab, tables: Tables) -> pd.DataFrame:
    """Every test, with an interval that holds for all of its claim's at once."""
    rows = []
    for number, claim in enumerate(CLAIMS, start=1):
        tests = [(players, test) for players in SIZES for test in claim.tests(lab, tables, players)]
        parts = [test.part for _, test in tests]
        for players, test in sorted(tests, key=lambda pair: parts.index(pair[1].part)):
            effect = widened(test.effect, sum(other.best_of for _, other in tests))
            rows.append(
                {"claim": number, "part": test.part, "players": players, "test": test.what, "unit": test.unit}
                | effect.columns("effect")
                | {"outcome": outcome_of(effect)}
            )
    return pd.DataFrame(rows)


def _where(tests: pd.DataFrame) -> str:
    sizes = {outcome: tests.loc[tests["outcome"] == outcome, "players"].tolist() for outcome in (YES, NO, UNCLEAR)}
    told = [f"{outcome} {at_sizes(held)}" for outcome, held in sizes.items() if held]
    return "; ".join(told) if len(told) > 1 else tests["outcome"].iloc[0]


def _answer(claim: Claim, tests: pd.DataFrame) -> tuple[str, str, pd.Series]:
    """The verdict, its condition, and the test that decided it."""
    sureness = tests["effect"] / (tests["high"] - tests["low"]).clip(lower=1e-9)
    weakest = tests.loc[sureness.idxmin()]
    strongest = tests.loc[sureness.idxmax()]
    held = tests["outcome"] == YES
    if claim.needs_one_case and held.any():
        return "Yes", "", strongest
    if held.all():
        return "Yes", "", weakest
    if (tests["outcome"] == NO).all():
        return "No", "", strongest
    if (tests["outcome"] == UNCLEAR).all():
        return "No", "No test found the effect, though one within the intervals may exist.", strongest
    condition = " ".join(
        sentence(f"{part}: {_where(rows)}." if part else f"{_where(rows)}.")
        for part, rows in tests.groupby("part", sort=False)
    )
    return ("In part", condition, weakest) if held.any() else ("No", condition, strongest)


def verdicts(tests: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for number, claim in enumerate(CLAIMS, start=1):
        verdict, condition, test = _answer(claim, tests[tests["claim"] == number])
        rows.append({"claim": number, "text": claim.text, "verdict": verdict, "condition": condition} | test.to_dict())
    return pd.DataFrame(rows).drop(columns=["part", "outcome"])
