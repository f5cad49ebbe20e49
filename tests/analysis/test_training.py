import io
import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import lfsim
from lfsim.analysis.runs import session
from lfsim.analysis.training import retraining
from lfsim.analysis.training.learner import self_play, trainer
from lfsim.analysis.training.learner.actor import AT_REST
from lfsim.analysis.training.learner.config import Learner, PastSelf, TrainingConfig
from lfsim.analysis.training.learner.dead_units import tidied
from lfsim.analysis.training.learner.gradient import layers_of, slope_of
from lfsim.analysis.training.learner.optimiser import orthogonal
from lfsim.analysis.training.learner.targets import CREDIT, Lessons, surprises
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.network import OUTCOMES
from lfsim.strategies.learned.training_range import strange_rules
from lfsim.strategies.learned.weights import OPTION_SCALE
from lfsim.strategies.loading.player import Player

EXPERT = shipped.weights_of(shipped.current())
COURSE = TrainingConfig((standard_rules(),), (2, 3), seed=4, games=4 * trainer.BATCH_GAMES, start=EXPERT)


@pytest.fixture(scope="module")
def lessons():
    found = Lessons.joined([self_play.play(replace(COURSE, players=(3,)), at, EXPERT, [EXPERT]) for at in range(2)])
    return found.rows(np.argsort(found.decision[:600], kind="stable"))


def test_the_gradient_is_the_slope_of_the_loss(lessons):
    reals = {name: array.astype(float) for name, array in EXPERT.reals().items()}
    generator, gradient = np.random.default_rng(0), slope_of(reals, lessons, 0.03).gradient
    for name, array in reals.items():
        step = 1e-8 * generator.standard_normal(array.shape)
        up, down = (slope_of(reals | {name: array + sign * step}, lessons, 0.03).loss for sign in (1, -1))
        expected = (gradient[name] * step[: len(gradient[name])]).sum()
        assert (up - down) / 2 == pytest.approx(expected, rel=2e-3), name


def test_the_network_that_learns_is_the_one_that_played(lessons):
    """The first option tried is the favourite in whole numbers."""
    reals, agreeing = EXPERT.reals(), []
    for row in np.flatnonzero(lessons.decision != AT_REST):
        decision, options = lessons.decision[row], lessons.options[row, : lessons.tried[row]]
        tastes = layers_of(reals, lessons.inputs[[row]])[-1][0] @ reals["policy.weights"][decision]
        agreeing.append((options * OPTION_SCALE @ (tastes + reals["policy.bias"][decision])).argmax() == 0)
    assert len(agreeing) > 100
    assert np.mean(agreeing) > 0.93
    assert lessons.outcomes.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_a_learner_rests_after_each_line_and_turn_busted_or_not():
    course = replace(
        COURSE, rules=(standard_rules().changed({"round_cap": 3}),), against=(Player("r", "random"),), varied=0
    )
    self_play.play(course, 0, EXPERT, [EXPERT])
    notebook = self_play.own_notebook()
    rests = [entry.game for entry in notebook.entries[: notebook.count] if entry.decision == AT_REST]
    assert np.bincount(rests).tolist() == [6] * self_play.GAMES_AT_ONCE


def test_a_surprise_is_laid_to_the_same_seats_earlier_rests_alone():
    generator = np.random.default_rng(0)
    foreseen, ending = generator.random((2, 9, OUTCOMES))
    is_last, expected = np.isin(np.arange(9), [3, 4, 8]), np.zeros((9, OUTCOMES))
    for at in reversed(range(9)):
        later = ending[at] if is_last[at] else foreseen[at + 1] + CREDIT * expected[at + 1]
        expected[at] = later - foreseen[at]
    assert surprises(foreseen, ending, is_last) == pytest.approx(expected)


def test_tidying_revives_silent_units_and_changes_no_judgement(lessons):
    inputs, reals = np.pad(lessons.inputs, ((0, 0), (0, 96))), EXPERT.reals()
    reals["second.bias"][:9] = reals["third.bias"][5] = -1000
    tidy = tidied(reals, inputs, np.random.default_rng(0))
    assert slope_of(tidy, lessons, 0.02).loss == pytest.approx(slope_of(reals, lessons, 0.02).loss, rel=1e-4)
    for units in layers_of(tidy, inputs)[1:]:
        firings = (units > 0).sum(axis=0)
        assert firings.min() > 0
        assert firings[:16].mean() < firings[-16:].mean() / 2


def test_muon_brings_singular_values_near_one():
    values = np.linalg.svd(orthogonal(np.random.default_rng(0).normal(size=(60, 20)) * np.arange(1, 21)))[1]
    assert 0.6 < values.min() <= values.max() < 1.3


def test_a_course_meets_routes_heuristics_past_selves_and_rules_that_count_as_met():
    generator = np.random.default_rng(0)
    seated = [one for _ in range(300) for one in COURSE.line_up(3, generator)]
    assert {one.route for one in seated if isinstance(one, Learner)} == {-1, 0, 1, 2}
    assert {one.name for one in seated if isinstance(one, Player)} >= {"lotus-engine", "adaptive"}
    assert any(isinstance(one, PastSelf) for one in seated)
    met = {COURSE.rules_for(3, era, generator) for era in range(100)}
    assert len({rules.goals for rules in met}) > 10
    assert [far for rules in met if (far := strange_rules(EXPERT, rules, 3)[0])] == []


def test_threads_and_a_kill_change_no_weight(monkeypatch):
    def kill(training):
        if training.batches == 3:
            raise KeyboardInterrupt

    whole = trainer.train(COURSE, workers=1)
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        trainer.train(COURSE, 2, Path("kept.npz"), kill)
    seen = []
    resumed = trainer.train(COURSE, 2, Path("kept.npz"), lambda training: seen.append(training.batches))
    assert seen == [3, 4]
    assert resumed.stages[-1].to_bytes() == whole.stages[-1].to_bytes() != EXPERT.to_bytes()


def test_it_learns_from_nothing_and_its_file_plays_in_any_command(cli):
    found = cli("train --players 2 --games 2500 --seed 1 --out mine.npz --no-report --json").json
    assert (found["file"], found["games"]) == ("mine.npz", 2688)
    assert 0.7 < found["low"] < found["win_rate"] < found["high"] + 1e-9
    assert [row["trained_games"] for row in found["curve"]][::8] == [0, 2688]
    assert found["scope"].startswith("This holds for the trained player, under")
    assert "curve" in lfsim.load("mine.training").chart_names
    played = cli("run mine.npz random random --games 30 --no-report --json --out games").json
    assert any("never learned to play with 3 players" in warning for warning in played["warnings"])
    Path("mine.npz").unlink()
    assert cli("show games 7").status == 0


def test_unfinished_games_undermine_its_verdict():
    found = lfsim.train(players=2, from_="expert", games=1, seed=1, fresh_games=48, settings={"round_cap": 3}).summary
    assert any("48 of 48 games (100%) were unfinished" in warning for warning in found["warnings"])


def test_a_route_player_learns_its_route_alone_and_says_so():
    file = lfsim.train(players=2, from_="expert:route=fire", games=1, seed=1, fresh_games=2).summary["file"]
    for name, is_warned in ((file, True), (f"{file}:route=fire", False)):
        warnings = lfsim.run([name, "random"], games=2, seed=1).summary["warnings"]
        assert any("only to win by fire" in warning for warning in warnings) == is_warned


def test_a_best_reply_is_judged_against_its_opponent():
    found = lfsim.train(players=2, from_="expert", against="tree-rush", games=200, seed=1, fresh_games=48).summary
    assert [row["opponent"] for row in found["judged"]] == ["where it started", "tree-rush"]
    with np.load(io.BytesIO(Path(found["file"]).read_bytes())) as file:
        assert json.loads(file["about"].tobytes())["against"] == ["tree-rush"]


def test_a_search_whose_budget_was_left_unsaid_can_be_the_opponent():
    assert Contestant(Player("master", "master"), standard_rules(), 2).mind.budget > 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--from adaptive", "no network"),
        ("--games 1k --minutes 1", "Give one"),
        ("--minutes nan", "above 0"),
        ("--players 5", "2 to 4"),
        ("--out taken.npz", "already exists"),
        ("--from taken.npz", "not a player that `lfsim train` wrote"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(cli, here, words, cause):
    Path("taken.npz").write_text("mine")
    outcome = cli(f"train {words}")
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err
    assert [(path.name, path.read_text()) for path in here.iterdir()] == [("taken.npz", "mine")]


def test_the_time_that_a_run_reports_includes_its_retraining(monkeypatch):
    now = [0.0]

    def slow_training(*arguments):
        now[0] = 1e6
        return trainer.train(*arguments)

    monkeypatch.setattr(retraining, "train", slow_training)
    monkeypatch.setattr(session, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    swept = lfsim.sweep(vary="goal_flowers=9", players=2, retrain=True, train_games=1, games=24, seed=1)
    assert swept.summary["play_seconds"] == 1e6


def test_only_a_short_course_in_a_known_game_takes_smaller_steps():
    full = replace(COURSE, games=EXPERT.about["games"]).rate(0)
    near, far = ((standard_rules().changed(settings),) for settings in ({"goal_flowers": 9}, {"bust_limit": 5}))
    for change in ({}, {"rules": near}, {"games": None, "minutes": 1}):
        assert replace(COURSE, **change).rate(0) == pytest.approx(full / 3)
    rival = (Player("adaptive", "adaptive"),)
    for change in ({"rules": near + far}, {"route": 0}, {"against": rival}, {"games": None, "minutes": 600}):
        assert replace(COURSE, **change).rate(0) == full
