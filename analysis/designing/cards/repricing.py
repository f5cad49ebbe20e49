"""`cards --reprice`: move all the animals' prices together, in rounds, with players who keep learning them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lfsim.analysis.designing.cards.price_model import Demand, PriceChoice, demand_curves, spread_of
from lfsim.analysis.designing.changes import estimates, unevenness
from lfsim.analysis.designing.sweep.adapting import with_retrained_players
from lfsim.analysis.runs.manifest import digest
from lfsim.analysis.runs.output_ledger import OutputLedger
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.analysis.training.retraining import trainings_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument
from lfsim.simcore.rulebook.components import MARKET_LEVELS, AnimalRow
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.rulebook.sheets import components_csv
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.loading.player_spec import Player

BEFORE, AFTER = "today's prices", "new prices"
SHEET = "repriced-animals.csv"
# The most that a price moves in each round. A card's use can fall off a cliff, so later rounds only trim.
_STEPS = (3, 2, 2, 1, 1, 1, 1, 1)
ROUNDS = len(_STEPS)
# In times `--games`: the training in each round, and then that of each player who judges.
_LEARNING, _FINAL_LEARNING = 3, 5
GOAL = 0.5  # of today's spread
# Players never do quite as expected, so a round aims lower. Fresh ones differ again, so the choice keeps a margin too.
_AIM, _ENOUGH = 0.4, 0.48
# A route that wins too often has what helps it made dearer: by so much in log odds for each share of games too many.
_HARM_TO_TREES, _HELP_OF_WATER, _HELP_OF_FLOWERS = 2.5, 0.5, 0.65
# In choosing among the rounds, a point of unevenness in the routes counts as so many hundredths of today's spread.
_PRICE_OF_UNEVENNESS = 2.0
# No animal is priced more than 1 above the dearest of today's that costs at most this.
_PAYABLE = 20


def on_sale(rules: Rules) -> list[AnimalRow]:
    return [card for card in rules.animals if card.level in MARKET_LEVELS and card.copies]


def price_choice(rules: Rules, most_changes: int | None) -> PriceChoice:
    if len(cards := on_sale(rules)) < 2:
        raise InputError("Repricing needs at least two animals on sale. Add some to the sheet.")
    dearest = 1 + max((card.cost for card in cards if card.cost <= _PAYABLE), default=_PAYABLE)
    if (choice := PriceChoice(cards, dearest, most_changes)).cheapest() is None:
        cause = "Some animals cost less than others that are no better, and mending that takes more changes. Raise "
        raise InputError(cause, Argument("changes"), ".")
    return choice


def demand_in(sample: Sample) -> Demand:
    rules = sample.setup.rules
    numbers = [rules.number_of("animals", card.name) for card in on_sale(rules)]
    taken, chances = (dict(sample.tally.rows(f"attract_{name}")) for name in ("did", "could"))  # type: ignore[arg-type, var-annotated]
    counts = (np.array([found.get(number, 0) for number in numbers]) for found in (taken, chances))
    return Demand(np.array([card.cost for card in on_sale(rules)]), *counts)


def _priced(rules: Rules, prices: Sequence[int]) -> Rules:
    pairs = zip(on_sale(rules), prices, strict=True)
    return rules.changed({f"animals.{card.name}.cost": int(price) for card, price in pairs if price != card.cost})


def games_planned(games: int, learners: Sequence[Player], trainings: int) -> int:
    searching = sum(ROUNDS * _LEARNING * trainings_of(player) for player in learners)
    judging = sum(2 * _FINAL_LEARNING * trainings_of(player, trainings) for player in learners)
    return games * (ROUNDS + 3 + searching + judging)


def _round_row(number: int, sample: Sample, today: np.ndarray) -> dict[str, Any]:
    seen, group = demand_in(sample), Group("", [sample]).finished
    row = {
        "round": number,
        "games": sample.tally.games,
        "prices": seen.prices.tolist(),
        "spread": spread_of(seen.rates),
    }
    row |= {"changes": int((seen.prices != today).sum()), "sun_moved": int(np.abs(seen.prices - today).sum())}
    for route, share in estimates("conditions", group).items():
        row |= share.beside(route)
    return row | unevenness("conditions", group).beside("unevenness")


def _helps(card: AnimalRow) -> list[float]:
    """How much the card's being cheap helps each route. Any card costs a planter a turn, and lights a fire."""
    return [-_HARM_TO_TREES, _HELP_OF_WATER * max(card.water, 0), _HELP_OF_FLOWERS * max(card.flower, 0)]


def _rounds(session: Session, setup: Setup, choice: PriceChoice, games: int) -> list[dict[str, Any]]:
    """The first has today's prices."""
    rules, cards = setup.rules, on_sale(setup.rules)
    helps = np.array([_helps(card) for card in cards])
    tilts, prices = np.zeros(len(ROUTE_NAMES)), choice.today
    seen, rows = list[Demand](), list[dict[str, Any]]()
    for number, step in enumerate((*_STEPS, 0)):
        setup = replace(
            setup, rules=_priced(rules, prices.tolist()), series=f"reprice/{number}/{digest(prices.tolist())[:8]}"
        )
        if number:
            (setup,) = with_retrained_players(session, [setup], _LEARNING * games, 1)
        sample = Sample(setup, *session.trial(f"reprice-{number}", [setup], games))
        seen.append(demand_in(sample))
        rows.append(row := _round_row(number, sample, choice.today))
        if row["unevenness"] > rows[0]["unevenness"]:
            tilts += np.array([row[route] for route in ROUTE_NAMES]) - 1 / len(ROUTE_NAMES)
        if step:
            curves = demand_curves(cards, seen)
            prices = choice.next_prices(curves, helps @ tilts, seen, _AIM * rows[0]["spread"], step)
    return rows


def _best(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The round that misses the two aims by least; among those that meet both, the one that changes least."""
    first, *others = rows

    def miss(row: dict[str, Any]) -> float:
        too_wide = max(row["spread"] / max(first["spread"], 1e-9) - _ENOUGH, 0)
        return float(too_wide + _PRICE_OF_UNEVENNESS * max(row["unevenness"] - first["unevenness"], 0))

    return min(others, key=lambda row: (miss(row), row["sun_moved"]))


def reprice(session: Session, setup: Setup, most_changes: int | None, effort: int, trainings: int) -> dict[str, Any]:
    """Search, judge the result and write its sheet. `effort` stands for `--games`, as the run began."""
    rows = _rounds(session, setup, price_choice(setup.rules, most_changes), effort)
    best = _best(rows)
    repriced = _priced(setup.rules, best["prices"])
    # Both go on from the player that was named, and not from the one that set the prices.
    sides = [replace(setup, label=label, rules=rules) for label, rules in ((BEFORE, setup.rules), (AFTER, repriced))]
    sides = [replace(side, series="reprice/fresh", paired=True) for side in sides]
    session.play(with_retrained_players(session, sides, _FINAL_LEARNING * effort, trainings))
    sheet = OutputLedger(session.folder).write(session.folder / SHEET, components_csv("animals", repriced.animals))
    return {"rounds": rows, "chosen": best["round"], "sheet": sheet.name}
