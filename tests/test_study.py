"""The study's verdicts follow from its figures. CI runs its quick form, whose games are too few to reach most."""

import importlib

import pandas as pd
import pytest

import lfsim
from lfsim import Estimate
from tests.playing import ROOT


@pytest.fixture
def study(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "results")
    return lambda name: importlib.import_module(f"study.{name}")


def around(value, margin=0.01):
    return Estimate(value, value - margin, value + margin, 10_000)


def verdict_of(study, number, effects):
    claims = study("claims")
    tests = pd.DataFrame(
        {"claim": claim, "part": "", "players": players, "outcome": claims.outcome_of(around(effect))}
        | around(effect).columns("effect")
        for claim in range(1, 11)
        for players, effect in zip((2, 3, 4), effects, strict=True)
    )
    return claims.verdicts(tests).set_index("claim").loc[number, ["verdict", "condition", "players"]].tolist()


@pytest.mark.parametrize(
    ("number", "effects", "expected"),
    [
        (5, (0.05, 0.02, 0.1), ["Yes", "", 3]),
        (5, (-0.05, -0.02, -0.1), ["No", "", 3]),
        (5, (0.05, 0.0, -0.1), ["In part", "Yes at 2 players; no at 4 players; not shown at 3 players.", 4]),
        (5, (-0.05, 0.0, -0.1), ["No", "No at 2 and 4 players; not shown at 3 players.", 3]),
        (9, (0.0, 0.105, 0.0), ["Yes", "", 3]),
    ],
)
def test_a_claim_is_answered_by_the_test_that_decides_it(study, number, effects, expected):
    assert verdict_of(study, number, effects) == expected


@pytest.mark.parametrize(
    ("routes", "first_seat", "standing", "reasons"),
    [
        ((0.4, 0.3, 0.3), 0.5, "balanced", "All within the limits"),
        ((0.4, 0.3, 0.3), 0.52, "too near the limits to call", "Near a limit: seat 1 and seat 2"),
        ((0.6, 0.3, 0.1), 0.45, "not balanced", "Too many wins: trees and seat 2. Too few wins: flowers and seat 1"),
    ],
)
def test_balance_is_judged_by_whole_intervals(study, routes, first_seat, standing, reasons):
    figures = dict(zip(("trees", "fire", "flowers"), routes, strict=True))
    figures |= {"seat 1": first_seat, "seat 2": 1 - first_seat, "rounds": 9}
    table = pd.DataFrame(
        {"who": "expert", "players": 2, "measure": name} | around(value).columns("value")
        for name, value in figures.items()
    )
    case, findings = study("headlines").Case(table, "expert", 2), study("findings")
    assert (findings.standing(case), findings.reasons(case)) == (standing, reasons)


@pytest.mark.parametrize(("moved", "apart"), [(0.02, -0.03), (-0.05, 0.01), (0.01, 0.07)])
def test_the_caution_tells_a_further_stage_from_another_training(study, moved, apart):
    rows = [("last stage", "fire", moved), ("training 2", "trees", apart), ("master", "fire", 1), ("x", "seat 1", 1)]
    told = study("findings").caution(pd.DataFrame(rows, columns=["gap", "measure", "difference"]))
    parts = f"{100 * abs(moved):.1f} points between the last two", f"{100 * abs(apart):.1f} points between independent"
    assert [part in told for part in parts] == [moved != 0.02] * 2


def test_advice_is_given_only_where_doing_otherwise_surely_lost(study):
    losses = {("inward", 2): -0.1, ("inward", 3): -0.1, ("inward", 4): -0.012, ("douses", 2): 0.1}
    trials = pd.DataFrame(
        {"trial": trial, "players": players, "habit": habit, "measure": "win rate"}
        | around(losses.get((habit, players), 0.0)).columns("change")
        for trial in ("among experts", "among experts, at length")
        for habit in study("variants").HABITS
        for players in (2, 3, 4)
    )
    commitment = pd.DataFrame(
        {"players": players} | around(gain).columns("gain") for players in (2, 3, 4) for gain in (-0.2, 0.0)
    )
    shown = study("advice").advice(trials, commitment).query("is_shown")
    assert shown["players"].tolist() == [2, 3]
    assert shown["advice"].str.contains("huddled").all()


def test_the_most_clearly_mispriced_is_furthest_outside_its_range(study):
    columns = ["name", "cost", "suggested_low", "suggested_high", "verdict"]
    rows = [("vague", 9, 0, 8, "too dear"), ("sure", 9, 5, 6, "too dear"), ("cheap", 2, 8, 9, "too cheap")]
    assert study("cards").mispriced(pd.DataFrame(rows, columns=columns), "too dear")["name"].tolist() == [
        "sure",
        "vague",
    ]


def test_the_readme_has_room_for_the_findings(study):
    text = study("writing").filled((ROOT / "README.md").read_text("utf-8"), {"chart": "A\\1\n", "findings": "B\n"})
    assert "<!-- study: chart -->\nA\\1\n<!-- study: end -->" in text
    assert "<!-- study: findings -->\nB\n<!-- study: end -->" in text


def test_the_variant_is_expert_but_for_its_habit(tmp_path):
    def choices(player):
        out = tmp_path / str(len(list(tmp_path.iterdir())))
        rows = lfsim.run([player, "adaptive"], games=12, seed=1, sample=12, workers=1, out=out).decisions()
        return rows.query("strategy != 'adaptive' and options > 1")["choice"].tolist()

    variant = f"{ROOT}/results/study/variants.py:variant:habit="
    usual = choices("expert")
    assert choices(variant + "none") == usual
    for habit, choice in (("stays-put", "move"), ("lets-burn", "extinguish"), ("hoards", "discard")):
        assert choice in usual
        assert choice not in choices(variant + habit)


def headlines_with(routes_by_name, first_seat, margin):
    rest = {"seat 1": first_seat, "seat 2": 1 - first_seat, "rounds": 9}
    return pd.DataFrame(
        {"who": who, "players": 2, "measure": name} | around(value, margin).columns("value")
        for who, (trees, fire, flowers) in routes_by_name.items()
        for name, value in ({"trees": trees, "fire": fire, "flowers": flowers} | rest).items()
    )


def readings_with(rarest_by_name):
    routes = {who: ((1 - rarest) / 2, (1 - rarest) / 2, rarest) for who, rarest in rarest_by_name.items()}
    return headlines_with(routes, first_seat=0.5, margin=0.001)


@pytest.mark.parametrize(("again", "outcome"), [(0.28, "yes"), (0.18, "not shown")])
def test_higher_goals_even_the_routes_only_if_both_retrainings_say_so(study, again, outcome):
    table = readings_with({"standard": 0.2, "standard, again": 0.21, "goals of 14": 0.3, "goals of 14, again": again})
    [test] = study("claims").higher_goals(None, {"readings": table}, 2)
    assert study("claims").outcome_of(test.effect) == outcome
    assert test.effect.value == pytest.approx(0.1)


@pytest.mark.parametrize(("again", "is_told"), [(0.6, True), (0.2, False)])
def test_a_reading_changes_the_leader_only_if_both_standard_trainings_had_another(study, again, is_told):
    fires = {"standard": 0.6, "again": again, "rulebook": 0.2}
    table = headlines_with({who: (0.8 - fire, fire, 0.2) for who, fire in fires.items()}, first_seat=0.6, margin=0.01)
    first, second, other = ([study("headlines").Case(table, who, 2)] for who in fires)
    told = study("findings").agreement(first, [other], second)
    assert ("trees at 2 players for “rulebook”" in told) == is_told
    assert "The best seat is the same in 1 of the 1" in told


def test_a_stored_player_is_not_trained_again_unless_the_request_changed(study, tmp_path, monkeypatch):
    trainings = []

    def train(out, **request):
        trainings.append(request["games"])
        out.with_suffix(".training").mkdir(parents=True)
        out.write_text(f"training {len(trainings)}")

    def rebuilt(runs, games):
        lab = study("lab").Lab(tmp_path / runs, tmp_path / "store", 1, 1, False)
        player = lab.retrained(games).read_text()
        lab.store_retrained()
        return player, [file.read_text() for file in lab.store.glob("*/*")]

    monkeypatch.setattr(lfsim, "train", train)
    assert rebuilt("first", 192) == rebuilt("fresh-clone", 192) == ("training 1", ["training 1"])
    assert rebuilt("first", 384) == ("training 2", ["training 2"])
    assert trainings == [192, 384]


@pytest.mark.parametrize(("trees_gain", "outcomes"), [(0.2, ["not shown"] * 2), (0.1, ["no", "yes"])])
def test_a_gain_that_any_player_has_against_weakened_rivals_does_not_feed_the_fire(study, trees_gain, outcomes):
    trials = pd.DataFrame(
        {"trial": f"against a {route} player", "players": 2, "habit": habit, "measure": measure}
        | around(gain).columns("change")
        for route, gain in (("fire", 0.2), ("trees", trees_gain))
        for habit in ("buys-one", "buys-cheap")
        for measure in ("win rate", "rounds")
    )
    starved, fed, _ = study("claims").feeding_fire(None, {"habit_trials": trials}, 2)
    assert [study("claims").outcome_of(test.effect) for test in (starved, fed)] == outcomes
