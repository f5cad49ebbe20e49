"""`cards` on planted prices and cards."""

import pytest

import lfsim
from lfsim.analysis.designing.cards.prices import NO_PRICE, price_verdict


def rows_of(only, settings=None, seed=1, games=1500, strategies="adaptive", **more):
    summary = lfsim.cards(strategies, only=only, settings=settings, games=games, seed=seed, summary_only=True, **more)
    return {row["name"]: row for kind in ("animals", "trees") for row in summary.summary[kind]}


def test_todays_price_does_not_move_the_suggested_one():
    cheap, usual, dear = (rows_of("eagle", {"animals.eagle.cost": cost}, seed=cost)["eagle"] for cost in (2, 6, 10))
    assert all(abs(row["suggested_cost"] - usual["suggested_cost"]) <= 1 for row in (cheap, dear))
    assert (cheap["verdict"], dear["verdict"]) == ("too cheap", "too dear")
    assert cheap["taken_when_possible"] > usual["taken_when_possible"] > dear["taken_when_possible"]


def test_planted_cards_twins_and_what_nobody_can_afford():
    settings = {"animals.raven.plant": 8, "animals.raven.wind": 4, "animals.coati.sun": 3, "animals.coati.plant": 0}
    settings |= {"animals.loris.cost": 60, **{f"animals.cobra.{element}": -9 for element in ("sun", "water", "plant")}}
    rows = rows_of("raven,coati,hedgehog,loris,cobra,wolf,bat", settings, games=1000)
    raven, coati, hedgehog, loris, cobra = (rows[name] for name in ("raven", "coati", "hedgehog", "loris", "cobra"))
    assert (next(iter(rows)), raven["outlier"], raven["verdict"]) == ("raven", "strong", "too cheap")
    assert raven["loss_without_low"] > 0.02 and raven["taken"] > 0.9 > raven["offered"] > 4 / 23
    assert all(coati[f"suggested_{end}"] == hedgehog[f"suggested_{end}"] for end in ("cost", "low", "high"))
    assert coati["low"] < hedgehog["high"] and hedgehog["low"] < coati["high"]
    assert (loris["verdict"], loris["taken_when_possible"], loris["loss_without"]) == ("too dear", None, 0)
    assert loris["outlier"] != "strong"
    assert (cobra["suggested_cost"], cobra["verdict"]) == (None, NO_PRICE)


def test_a_small_stock_does_not_make_a_tree_unwanted():
    row = rows_of("9-flower", games=500)["9-flower"]
    assert row["loss_without_low"] > 0 and 5 <= row["suggested_cost"] <= 9


def test_a_bar_is_measured_against_the_same_seating():
    row = rows_of("loris", {"animals.loris.cost": 60}, games=200, strategies=["adaptive", "random"])["loris"]
    assert row["loss_without"] == 0


@pytest.mark.parametrize(
    "cost, is_affordable, verdict", [(2, True, "too cheap"), (2, False, ""), (5, True, ""), (7, False, "too dear")]
)
def test_the_range_is_where_the_intervals_cross(cost, is_affordable, verdict):
    probes = [
        {"price": price, "games": 100, "excess": 5 - price, "excess_low": 4 - price, "excess_high": 6 - price}
        for price in (0, 3, 9)
    ]
    assert list(price_verdict(probes, cost, is_affordable).values()) == [5, 4, 6, verdict]


@pytest.mark.parametrize("only, told", [("wolff", "wolf"), ("bear", "no market animal"), (",", "names nothing")])
def test_only_takes_what_is_on_sale(cli, only, told):
    outcome = cli(f"cards --only {only}")
    assert (outcome.status, told in outcome.err) == (2, True)
