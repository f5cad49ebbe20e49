"""`sweep`, `balance`, `cards` and `components` under abilities."""

from pathlib import Path

import numpy as np
import pytest

import lfsim
from lfsim.analysis.designing.balance.rule_space import RuleSpace, free_values
from lfsim.analysis.designing.ordering import on_one_scale
from lfsim.analysis.designing.sweep.grids import parse_axes, parse_values
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import standard_rules
from tests.playing import ROOT

EXPANSION = ROOT / "examples" / "expansion"
PAIR = ["adaptive", "adaptive"]


@pytest.mark.parametrize(
    "text, values",
    [
        ("10..12, 15", ["10", "11", "12", "15"]),
        ("0.1 .. 0.5:0.2", ["0.1", "0.3", "0.5"]),
        ("+1..2 water per bird", ["+1 water per bird", "+2 water per bird"]),
        ("-1..1 sun", ["-1 sun", "0 sun", "1 sun"]),
        ("none,bonus plant+0..2:2", ["none", "bonus plant+0", "bonus plant+2"]),
        ("1..2 sun if round<=3..4", [f"{sun} sun if round<={last}" for sun in (1, 2) for last in (3, 4)]),
        ("5/5/3..4", ["5/5/3", "5/5/4"]),
    ],
)
def test_a_range_stands_for_any_number(text, values):
    assert parse_values(text) == values


@pytest.mark.parametrize("text", ["1..2..3", "1..", "1..3:", "+3..1 sun", "1..30 sun if round >= 1..30", "1..9 " * 500])
def test_a_faulty_or_vast_range_is_refused(text):
    with pytest.raises(lfsim.InputError):
        parse_values(text)


def test_each_seat_is_varied_unless_it_has_values_of_its_own():
    axes = parse_axes(["goal_fire.2=9", "goal_fire.each=11..12"], [2, 3])
    assert axes == {"goal_fire.1": ["11", "12"], "goal_fire.2": ["9"], "goal_fire.3": ["11", "12"]}
    free = free_values(["ability.each=fireproof", "bust_limit.each=4"], [2], by_size=False)
    assert list(free) == ["ability.1", "ability.2", "bust_limit.1", "bust_limit.2"]


def test_values_lie_on_a_scale_if_just_one_number_differs():
    assert on_one_scale(["bonus plant", "bonus plant+2"]) == ("bonus plant+N", [0, 2])
    assert on_one_scale(["-1 sun if round <= 4", "+1 sun if round <= 4"]) == ("+N sun if round <= 4", [-1, 1])
    assert on_one_scale(["0.5", "2"]) == ("N", [0.5, 2])
    for values in (["none", "+1 sun"], ["tile", "value"], ["1 sun if round <= 1", "2 sun if round <= 2"]):
        assert on_one_scale(values) is None


def test_a_sweep_plays_and_charts_the_number_in_an_ability():
    results = lfsim.sweep(PAIR, vary={"ability.2": "+0..6:3 flower"}, games=200, seed=1)
    second = results.table("sweep_seats").query("seat == 2").set_index("ability.2")["win_rate"]
    assert second["+0 flower"] < second["+3 flower"] < second["+6 flower"]
    ax = results.chart("sweep_seats")
    assert ax.get_xlabel() == "N in ability.2=+N flower"
    assert list(ax.lines[0].get_xdata()) == [0, 3, 6]


def test_the_search_knows_which_abilities_are_neighbours():
    space = RuleSpace(standard_rules(), [2], free_values(["ability.2=bonus plant+0..2,fireproof"], [2], by_size=False))
    (kernel,) = space.kernels(2)
    none, plain, plus_1, plus_2, fireproof = range(5)
    assert kernel[plain, plus_1] == kernel[plus_1, plus_2] > kernel[plain, plus_2] > 0
    assert kernel[plain, none] == kernel[plain, fireproof] == 0
    assert np.allclose(kernel.diagonal(), 1)


def test_balance_finds_the_ability_that_evens_the_seats_and_its_file_reads_back():
    request = {"rules": EXPANSION / "rules.toml", "settings": {"ability.1": "+5 flower", "ability.2": "none"}}
    free = {"ability.2": "+1..9:4 flower"}
    lfsim.balance(PAIR, free=free, players=2, even="seats", changes=1, games=400, seed=1, out="run", **request)
    fixed = load_rules(request["rules"], request["settings"] | {"ability.2": "+5 flower"})
    assert load_rules("run/fix-1.toml") == fixed


@pytest.mark.parametrize("kind, name", [("animals", "wolf"), ("trees", "9-flower")])
def test_a_card_is_worth_its_ability_as_it_would_be_its_elements(kind, name):
    flowers = getattr(standard_rules(), kind)[standard_rules().number_of(kind, name)].flower
    worth = []
    for settings in ({}, {f"{kind}.{name}.ability": "+9 flower"}, {f"{kind}.{name}.flower": flowers + 9}):
        results = lfsim.cards("random", players=2, only=name, games=100, seed=1, settings=settings)
        worth.append(results.games()[["gift", "win_share", "flowers"]])
    plain, able, printed = worth
    assert able.equals(printed)
    assert not able.equals(plain)


def test_cards_that_differ_only_in_an_ability_are_priced_apart():
    settings = {f"animals.{name}.{key}": value for name in ("mole", "newt") for key, value in (("cost", 3), ("sun", 0))}
    settings |= {"animals.newt.plant": 1, "animals.newt.ability": "+5 plant"}
    results = lfsim.cards(PAIR, only="mole,newt", games=60, seed=1, rules=EXPANSION / "rules.toml", settings=settings)
    by_price = results.table("animals_by_price").set_index("name")["chances"]
    assert by_price["mole"].tolist() != by_price["newt"].tolist()


def test_components_writes_abilities_that_read_back(cli):
    assert cli("components --out copy --rules", EXPANSION / "rules.toml").status == 0
    copy = load_rules("copy/rules.toml", animals="copy/animals.csv", trees="copy/trees.csv")
    assert copy == load_rules(EXPANSION / "rules.toml")


@pytest.mark.parametrize(
    "line",
    [
        "run random --from position.toml --games 2 --no-report",
        "sweep random --vary goal_fire=10..11 --games 2 --no-report",
        "balance random --free goal_fire=10 --players 2 --games 2 --no-report",
        "cards random --only wolf --games 2 --no-report",
        "advise position.toml --by random --games 2",
        "components --out again",
    ],
)
def test_an_ignored_column_is_named_once(cli, line):
    cli("components --out mine")
    cli("advise --new position.toml")
    heading, *rows = Path("mine/animals.csv").read_text(encoding="utf-8-sig").splitlines()
    Path("moon.csv").write_text("\n".join([f"{heading},moon", *(f"{row},1" for row in rows)]))
    outcome = cli(f"{line} --animals moon.csv")
    assert (outcome.status, outcome.err.count("'moon'")) == (0, 1)
