"""The skill levels. test_conformance.py has them play legally, repeatably and without hidden information."""

import json
from itertools import pairwise

import pytest
from click import ClickException
from click.testing import CliRunner
from hypothesis import given, settings

from lfsim.analysis.reports.learned_checks import unfamiliar_rules
from lfsim.scripts.maintenance import calibrate_levels
from lfsim.simcore.records.replaying import replay
from lfsim.strategies.asking import Bot
from lfsim.strategies.learned import shipped
from lfsim.strategies.levels import CALIBRATED_FILE
from tests.playing import recorded, sample_of, setup_of, traces
from tests.random_abilities import ability_settings
from tests.strategies.test_learned import decisions

LEVELS = ["regular", "casual", "novice"]
CALIBRATED = json.loads(CALIBRATED_FILE.read_text())


def failing(**values):
    values = {"haste": 0, "inattention": 0, "optimism": 0} | values
    return "casual:" + ",".join(f"{name}={value}" for name, value in values.items())


def rate_of(count, name):
    """How often a seat does something in a round, when all play alike."""
    columns = setup_of([name] * 2).chunk(1, range(200)).play().columns
    return columns[count].sum() / columns["rounds"].sum()


def test_they_were_calibrated_below_todays_expert():
    assert CALIBRATED["made_by"]["sha256"] == shipped.current().digest, "run scripts.maintenance.calibrate_levels"


@pytest.mark.parametrize("above, below", list(pairwise(["expert", *LEVELS])))
def test_each_level_wins_about_seven_games_in_ten_against_the_one_below(above, below):
    assert 640 < sample_of([above, below], 1000).wins_of(above) < 760


@pytest.mark.parametrize("players, route", [(2, "any"), (3, "fire"), (4, "any")])
def test_without_a_failing_it_plays_experts_games(players, route):
    flawless = setup_of([f"{failing()},route={route}"] * players)
    assert traces(flawless, range(30)) == traces(setup_of([f"expert-1:route={route}"] * players), range(30))


def test_no_choice_is_left_to_chance():
    setup = setup_of(["novice"] * 2)
    first, second = (Bot(setup.lineup[0], setup.rules, 2, 0) for _ in range(2))
    games = [game for game in decisions(setup) if game.seat == 0]
    assert len(games) > 30
    forwards = [first.choose(game, 1) for game in games]
    assert [second.choose(game, 2) for game in reversed(games)] == forwards[::-1]


def test_haste_takes_points_now_and_builds_less():
    assert rate_of("extinguish_actions", failing(haste=4)) > 1.4 * rate_of("extinguish_actions", failing())
    assert rate_of("fragment_actions", failing(haste=4)) < 0.8 * rate_of("fragment_actions", failing())


def test_optimism_busts_more_and_timidity_less():
    timid, sober, hopeful = (rate_of("busts", failing(optimism=optimism)) for optimism in (-0.5, 0, 0.5))
    assert 1.5 * timid < sober < hopeful / 2


def test_overlooking_rivals_loses_games():
    assert sample_of(["expert-1", failing(inattention=1)], 1000).wins_of("expert-1") > 580


@settings(max_examples=8)
@given(ability_settings())
def test_they_play_legally_with_any_abilities(changes):
    played, record = recorded(setup_of([*LEVELS, "novice"], changes | {"round_cap": 20}), 0)
    assert replay(record).outcome()["rounds"] == played.columns["rounds"].max()


@pytest.mark.parametrize("level", LEVELS)
def test_unfamiliar_rules_bring_the_warning_that_expert_gets(level):
    def warnings(name):
        return [str(caveat).replace(name, "") for caveat in unfamiliar_rules([setup_of([name] * 2, {"bust_limit": 5})])]

    assert warnings(level) == warnings("expert-1") != []


def test_the_search_finds_the_weakness_that_loses_seven_in_ten():
    assert calibrate_levels.weakness_that_loses(lambda weakness: 0.5 + weakness / 4) == pytest.approx(0.8, abs=0.01)


def test_the_search_stops_if_no_weakness_is_enough():
    with pytest.raises(ClickException, match="Even the weakest player wins too often"):
        calibrate_levels.weakness_that_loses(lambda weakness: 0.6)


def test_calibration_writes_what_the_levels_read(here, monkeypatch):
    monkeypatch.setattr(calibrate_levels, "_HALVINGS", 1)
    monkeypatch.setattr(calibrate_levels, "TARGET", 0.0)  # which even a few games reach
    result = CliRunner().invoke(calibrate_levels.main, ["--games", "12", "--out", "levels.json"])
    assert result.exit_code == 0, result.output
    written = json.loads((here / "levels.json").read_text())["parameters"]
    assert {level: set(written[level]) for level in written} == {
        level: set(values) for level, values in CALIBRATED["parameters"].items()
    }
    assert "on seed 2401" in result.output
