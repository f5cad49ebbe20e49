"""`cards --reprice`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import lfsim
from lfsim.analysis.designing.cards.price_model import Demand, demand_curves, is_no_worse
from lfsim.analysis.designing.cards.repricing import on_sale
from lfsim.analysis.training.learner.config import TrainingConfig
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.loading.player_spec import parse_player
from lfsim.strategies.training_range import weights_played_by

CARDS = {card.name: card for card in on_sale(standard_rules())}


def test_a_card_is_no_worse_only_if_it_is_so_in_every_way():
    marmot, hedgehog = CARDS["marmot"], CARDS["hedgehog"]
    assert is_no_worse(marmot, hedgehog) and not is_no_worse(hedgehog, marmot)
    for change in ({"symbol": "solitary"}, {"water": -1}, {"ability": "-1 sun per cards"}):
        assert not is_no_worse(replace(marmot, **change), hedgehog)


def test_a_card_that_was_never_affordable_is_judged_by_its_like():
    cards = list(CARDS.values())
    true = np.array([0.4 * card.sun + 0.9 * card.plant + 0.5 * card.water - 1 for card in cards])
    prices = np.array([card.cost for card in cards])
    chances = np.array([0 if card.name == "bat" else 5000 for card in cards])
    curves = demand_curves(cards, [Demand(prices, chances * expit(true - 0.4 * prices), chances)])
    assert curves.log_odds == pytest.approx(true - 0.4 * prices, abs=0.1)


def test_each_card_gets_its_own_slope():
    cards = list(CARDS.values())
    slopes = np.array([{"panda": 0.0, "bison": 0.8}.get(name, 0.4) for name in CARDS])
    today, chances = np.array([card.cost for card in cards]), np.full(len(cards), 5000)
    steps = np.random.default_rng(1).integers(-3, 4, (8, len(cards)))
    seen = [Demand(today + step, chances * expit(-1 - slopes * step), chances) for step in steps]
    assert demand_curves(cards, seen).slopes == pytest.approx(slopes, abs=0.15)


@pytest.mark.parametrize("name, is_gentle", [("expert", True), ("expert-1", False)])
def test_a_large_change_of_price_is_learned_with_the_same_steps_as_todays_prices(name, is_gentle):
    def config(settings):
        start = weights_played_by(parse_player(name))
        return TrainingConfig((standard_rules().changed(settings),), (3,), 1, 50_000, start=start)

    assert config({}).is_fine_tuning and not config({"goal_fire": 30}).is_fine_tuning
    assert config({"animals.bison.cost": 5}).is_fine_tuning == is_gentle


def test_new_prices_even_the_use_keep_the_order_of_merit_and_can_be_played(cli):
    found = cli("cards adaptive --reprice --set animals.wolf.cost=99 --games 1500 --seed 1 --out run --json").json
    assert found["spread"]["after_high"] < 0.6 * found["spread"]["before"]
    cards = {card.name: card for card in on_sale(load_rules(None, {}, found["file"], None))}
    assert {name: card.cost for name, card in cards.items()} == {
        row["name"]: row["new_cost"] for row in found["animals"]
    }
    assert all(
        card.cost >= other.cost for card in cards.values() for other in cards.values() if is_no_worse(card, other)
    )
    assert cards["hedgehog"].cost < cards["lemur"].cost < cards["marmot"].cost
    assert cards["wolf"].cost <= 14
    assert Path(found["report"]).exists() and len(found["rounds"]) == 9
    again = cli("cards --resume --out run --games 1600 --no-report --json").json
    assert (again["changes"], again["games"]) == (found["changes"], 3200)


def test_changes_are_limited_and_the_judges_are_retrained_apart_from_the_search():
    results = lfsim.cards("expert-1", reprice=True, changes=3, players=2, games=30, trainings=2, seed=1, out="run")
    assert 1 <= len(results.summary["changes"]) <= 3
    assert all(row["changes"] <= 3 for row in results.summary["rounds"])
    assert len(list(Path("run/weights").glob("*.npz"))) == 8 + 2 * 2


def test_it_warns_when_the_routes_get_less_even():
    from lfsim.analysis.designing.cards import repricing

    def dear_water(choice, *_):
        return np.array([14 if card.water > 0 else 1 if card.plant > 0 else card.cost for card in CARDS.values()])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(repricing.PriceChoice, "next_prices", dear_water)
        summary = lfsim.cards(
            ["tree-rush", "fire-extinguisher", "lotus-engine"], reprice=True, games=1500, seed=1
        ).summary
    assert any("make the routes less even" in warning for warning in summary["warnings"])
    told = " ".join(summary["findings"])
    assert "What gets worse: " in told and "Neither the routes nor the seats" not in told
    [length] = [row for row in summary["differences"] if row["measure"] == "length"]
    assert length["effect"] and summary["findings"][-1].startswith("A game lasts ")


@pytest.mark.parametrize(
    "line, told",
    [
        ("--reprice --only wolf", "Leave out --only"),
        ("--reprice --changes 1 --set animals.marmot.cost=1 --set animals.mantis.cost=1", "Raise --changes"),
        ("--changes 2 --only wolf", "has no effect without --reprice"),
    ],
)
def test_what_cannot_be_done_is_said(cli, line, told):
    assert told in cli(f"cards adaptive {line} --games 2 --no-report").err
