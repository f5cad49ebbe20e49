"""`cards --reprice`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import lfsim
from lfsim.analysis.designing.cards.price_model import Demand, appeal_of, is_no_worse
from lfsim.analysis.designing.cards.repricing import on_sale
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import standard_rules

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
    assert appeal_of(cards, Demand(prices, chances * expit(true - 0.3 * prices), chances), 0.3) == pytest.approx(
        true, abs=0.1
    )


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
    assert Path(found["report"]).exists() and len(found["rounds"]) == 7
    again = cli("cards --resume --out run --games 1600 --no-report --json").json
    assert (again["changes"], again["games"]) == (found["changes"], 3200)


def test_changes_are_limited_and_the_judges_are_retrained_apart_from_the_search():
    results = lfsim.cards("expert-1", reprice=True, changes=3, players=2, games=30, trainings=2, seed=1, out="run")
    assert 1 <= len(results.summary["changes"]) <= 3
    assert all(row["changes"] <= 3 for row in results.summary["rounds"])
    assert len(list(Path("run/weights").glob("*.npz"))) == 6 + 2 * 2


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
