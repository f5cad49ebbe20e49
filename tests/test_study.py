"""The study's pages follow from its tables. CI also runs its quick form, which measures every table on a few games."""

import importlib
import subprocess
import sys

import pandas as pd
import pytest

import lfsim
from lfsim import Estimate
from tests.browser import needs_chromium
from tests.playing import ROOT

RESULTS = ROOT / "results"


@pytest.fixture
def study(monkeypatch):
    monkeypatch.syspath_prepend(RESULTS)
    return lambda name: importlib.import_module(f"study.{name}")


@pytest.fixture
def published(study):
    return study("tables").Tables.stored_in(RESULTS / "tables")


def around(value, margin=0.01):
    return Estimate(value, value - margin, value + margin, 10_000)


def tables_of(study, **rows):
    tables = study("tables")
    return tables.Tables(lambda name: tables.as_csv(pd.DataFrame(rows[name])))


def test_the_pages_are_what_the_tables_give_and_every_check_holds(study, published):
    writing = study("writing")
    texts = writing.written(published)
    for name, template in writing.PAGES.items():
        assert (RESULTS / name).read_text("utf-8") == texts[template]
    readme = (ROOT / "README.md").read_text("utf-8")
    assert writing.with_findings(readme, texts) == readme
    assert {file.stem for file in RESULTS.glob("tables/*")} == set(study("contents").MEASUREMENTS)


def test_a_sentence_that_the_data_no_longer_support_is_named(study, published):
    third_seat = published.rows("printed", who="panel", players=3, measure="seat 3").index
    published["printed"].loc[third_seat, ["value", "low", "high"]] = 0.33, 0.32, 0.34
    with pytest.raises(study("writing").Unsupported, match=r"study\.md\.jinja: .*third seat wins 33% of games"):
        study("writing").written(published)


def test_every_chart_is_drawn_from_the_tables(study, published):
    charts = {name: draw(published) for name, draw in study("charts").CHARTS.items()}
    assert set(charts) == {file.stem for file in RESULTS.glob("charts/*")}
    rates = published.rows("printed", who="panel", players=3, member=0).query("measure.str.startswith('seat')")
    assert [bar.get_height() for bar in charts["seats"].axes[1].patches] == rates["value"].tolist()


def test_one_table_is_reproduced_alone():
    command = [sys.executable, RESULTS / "rebuild.py", "--only", "habit_cells", "--out", "again"]
    told = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Every figure is the same as the published one." in told.stdout
    assert told.stderr.count("Measuring") == 1


@needs_chromium
def test_the_guides_boards_can_be_drawn_again(tmp_path):
    subprocess.run([sys.executable, RESULTS / "draw_positions.py", "--out", tmp_path], capture_output=True, check=True)
    assert {file.name for file in tmp_path.glob("*.png")} == {file.name for file in RESULTS.glob("positions/*.png")}


def test_an_interval_covers_how_the_members_differ_and_is_no_narrower_than_their_games(study):
    over_members = study("tables").over_members
    apart = over_members([around(value) for value in (0.30, 0.34, 0.38, 0.42)])
    assert (apart.value, apart.high - apart.value) == pytest.approx((0.36, 0.0822), abs=1e-4)
    alike = over_members([around(0.3)] * 4)
    assert (alike.low, alike.games) == (pytest.approx(0.295), 40_000)


def shares_rows(study, rules, flowers_by_member):
    found = [
        {"trees": around((1 - rarest) / 2), "fire": around((1 - rarest) / 2), "flowers": around(rarest, 0.001)}
        | {"seat 1": around(0.5), "seat 2": around(0.5), "rounds": around(8)}
        for rarest in flowers_by_member
    ]
    return study("tables").member_rows(found, rules=rules, who="panel, retrained", players=2)


@pytest.mark.parametrize(
    ("after", "outcome"), [((0.13, 0.19, 0.23, 0.28), "yes"), ((0.25, 0.12, 0.30, 0.16), "not shown")]
)
def test_rules_are_compared_within_each_member(study, after, outcome):
    before = shares_rows(study, "printed", (0.10, 0.15, 0.20, 0.25))
    tables = tables_of(study, retrained=before + shares_rows(study, "goals of 14", after))
    [(_, falls)] = study("claims")._higher_goals(tables, 2)
    fall = study("tables").over_members(falls)
    assert (study("claims").outcome_of(fall), fall.value) == (outcome, pytest.approx(0.0325))


@pytest.mark.parametrize(("trees_gain", "expected"), [(0.2, 0.0), (0.1, 0.1)])
def test_a_gain_that_any_player_has_against_weakened_rivals_is_not_the_fire_players(study, trees_gain, expected):
    rows = [
        row
        for route, gain in (("fire", 0.2), ("trees", trees_gain))
        for rivals, rate in (("", 0.3), (", rivals buy cheap", 0.3 + gain))
        for row in study("tables").member_rows([{"win rate": around(rate)}], trial=f"{route} only{rivals}", players=2)
    ]
    [gain] = study("claims").fires_own_gain(tables_of(study, trials=rows), "buy cheap", 2)
    assert gain.value == pytest.approx(expected)


def test_the_search_passes_over_a_setting_that_harms_a_weak_player_or_gains_too_little(study):
    imbalances = {"printed": (0.3, 0.3, 0), "harmful": (0.0, 0.4, 1), "good": (0.1, 0.3, 1), "fussy": (0.095, 0.1, 2)}
    found = pd.DataFrame(
        {"setting": setting, "who": who, "imbalance": imbalance, "changes": changes}
        for setting, (*both, changes) in imbalances.items()
        for who, imbalance in zip(("panel", "novice"), both, strict=True)
    )
    assert study("fix_search")._ranked(found, ["panel"], "printed") == ["good", "fussy", "printed"]


def test_the_variant_is_expert_but_for_its_habit(tmp_path):
    def choices(player):
        out = tmp_path / str(len(list(tmp_path.iterdir())))
        rows = lfsim.run([player, "adaptive"], games=12, seed=1, sample=12, workers=1, out=out).decisions()
        return rows.query("strategy != 'adaptive' and options > 1")

    variant = f"{RESULTS}/study/variants.py:variant:habit="
    usual = choices("expert")
    assert choices(variant + "none")["choice"].tolist() == usual["choice"].tolist()
    assert "discard" in set(usual["choice"]) - set(choices(variant + "hoards")["choice"])
    risky = "decision == 'draw' and fragments == 0 and bust_chance > 0"
    by_rule = choices(variant + "stops-at,limit=0.3").query(risky)
    assert ((by_rule["choice"] == "draw") == (by_rule["bust_chance"] <= 0.3)).all()
    assert set(by_rule["choice"]) == {"draw", "stop"}


def test_a_stored_player_is_not_trained_again_unless_the_request_changed(study, tmp_path, monkeypatch):
    trainings = []

    def train(out, **request):
        trainings.append(request["games"])
        out.parent.mkdir(parents=True)
        out.write_text(f"training {len(trainings)}")

    def rebuilt(runs, games):
        lab = study("lab").Lab(tmp_path / runs, tmp_path / "store", 1, 1)
        player = lab.retrained(lab.members[0], games).read_text()
        lab.store_retrained()
        return player, [file.read_text() for file in lab.store.glob("*/*")]

    monkeypatch.setattr(lfsim, "train", train)
    assert rebuilt("first", 192) == rebuilt("fresh-clone", 192) == ("training 1", ["training 1"])
    assert rebuilt("first", 384) == ("training 2", ["training 2"])
    assert trainings == [192, 384]
