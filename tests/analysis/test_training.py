import io
import json
import zlib
from dataclasses import replace
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import lfsim
from lfsim.analysis.runs import session
from lfsim.analysis.runs.behaviour import TRAINER, VERSIONS
from lfsim.analysis.training import retraining
from lfsim.analysis.training.learner import self_play, trainer
from lfsim.analysis.training.learner.actor import AFTERSTATE
from lfsim.analysis.training.learner.config import Learner, PastSelf, TrainingConfig
from lfsim.analysis.training.learner.dead_units import with_units_revived
from lfsim.analysis.training.learner.gradient import activations_of, gradient_of, initial_weights
from lfsim.analysis.training.learner.optimiser import orthogonal
from lfsim.analysis.training.learner.recipe import RECIPES
from lfsim.analysis.training.learner.targets import Samples, lambda_returns
from lfsim.simcore.rulebook.abilities import EFFECTS, clauses_of
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.learned.network import OUTCOMES, shapes_for
from lfsim.strategies.learned.weights import OPTION_SCALE, NetworkWeights, weights_in
from lfsim.strategies.loading.player import Player
from lfsim.strategies.training_range import strange_rules
from tests.networks import FIRST, with_forecast

CONFIG = TrainingConfig((standard_rules(),), (2, 3), seed=4, games=4 * trainer.BATCH_GAMES, start=FIRST)


@pytest.fixture(scope="module", params=[1, 2])
def weights(request):
    return FIRST if request.param == 1 else with_forecast(noise=0.02)


@pytest.fixture(scope="module")
def samples(weights):
    config = replace(CONFIG, players=(3,), start=weights, is_varied=False)
    found = Samples.joined([self_play.play(config, at, weights, [weights]) for at in range(2)])
    return found.rows(np.argsort(found.kind[:600], kind="stable"))


def test_the_first_network_goes_on_with_the_self_play_that_it_was_released_with():
    sums = [zlib.crc32(self_play.play(CONFIG, number, FIRST, [FIRST]).inputs.tobytes()) for number in range(4)]
    assert sums == [2014282388, 1302473896, 1086602242, 3122292403]


def test_other_self_play_needs_another_version_of_the_trainer():
    start = with_forecast()
    played = (self_play.play(replace(CONFIG, start=start), number, start, [start]) for number in range(4))
    assert (VERSIONS[TRAINER], [zlib.crc32(samples.inputs.tobytes()) for samples in played]) == (
        2,
        [1794603509, 186906354, 164572915, 178418612],
    )


def test_the_gradient_is_the_slope_of_the_loss(weights, samples):
    floats = {name: array.astype(float) for name, array in weights.floats().items()}
    generator, gradient = np.random.default_rng(0), gradient_of(floats, samples, 0.03, 0.5).by_name
    for name, array in floats.items():
        step = 1e-8 * generator.standard_normal(array.shape)
        up, down = (gradient_of(floats | {name: array + sign * step}, samples, 0.03, 0.5).loss for sign in (1, -1))
        expected = (gradient[name] * (step[samples.used] if name == "first.weights" else step)).sum()
        assert (up - down) / 2 == pytest.approx(expected, rel=2e-3), name


def test_the_network_that_learns_is_the_one_that_played(weights, samples):
    """The first option tried is the favourite in whole numbers."""
    floats, agreeing = weights.floats(), []
    last = activations_of(floats, samples.inputs, samples.used)[-1]
    for row in np.flatnonzero(samples.kind != AFTERSTATE):
        decision, options = samples.kind[row], samples.options[row, : samples.evaluated[row]]
        option_weights = last[row] @ floats["policy.weights"][decision] + floats["policy.bias"][decision]
        agreeing.append((options * OPTION_SCALE[: options.shape[1]] @ option_weights).argmax() == 0)
    assert len(agreeing) > 100
    assert np.mean(agreeing) > 0.93
    assert samples.value_targets.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_learning_skips_only_inputs_that_stay_zero():
    start = with_forecast()
    for players, share in product((2, 3), (0, 1)):
        config = replace(CONFIG, players=(players,), trial=replace(RECIPES[2], varied=0, with_abilities=share))
        used = self_play.play(config, 0, start, [start]).used
        buffer = self_play.own_buffer()
        inputs = np.hstack([np.array(stored[: buffer.count]) for stored in (buffer.inputs, buffer.forecast_inputs)])
        assert not np.delete(inputs, used, axis=1).any()
        assert inputs[:, -96:].any() == bool(share)


def test_auxiliary_targets_tell_what_came_of_each_game():
    start = with_forecast()
    rules = (standard_rules().changed({"round_cap": 3}),)
    config = replace(CONFIG, rules=rules, start=start, players=(2,), against=(Player("r", "random"),), is_varied=False)
    samples = self_play.play(config, 0, start, [start])
    targets = 3 * samples.auxiliary_targets[samples.kind == AFTERSTATE].reshape(self_play.GAMES_AT_ONCE, 5, -1)
    # After each of three lines, and at the start of the second and third rounds.
    assert (targets[..., 24].round() == [2, 1, 1, 0, 0]).all()
    own_trees_a_round_on, own_trees_at_the_end = targets[..., 0], targets[..., 12]
    assert own_trees_a_round_on[:, ::2].sum(axis=1) == pytest.approx(own_trees_at_the_end[:, 0], abs=1e-4)
    assert own_trees_at_the_end[:, 0].mean() > 1


def test_an_afterstate_is_stored_after_each_line_and_turn_busted_or_not():
    config = replace(
        CONFIG, rules=(standard_rules().changed({"round_cap": 3}),), against=(Player("r", "random"),), is_varied=False
    )
    self_play.play(config, 0, FIRST, [FIRST])
    buffer = self_play.own_buffer()
    afterstates = [entry.game for entry in buffer.rows[: buffer.count] if entry.kind == AFTERSTATE]
    assert np.bincount(afterstates).tolist() == [6] * self_play.GAMES_AT_ONCE


def test_a_lambda_return_stays_within_its_episode():
    generator = np.random.default_rng(0)
    predicted, ending = generator.random((2, 9, OUTCOMES))
    is_last, expected = np.isin(np.arange(9), [3, 4, 8]), np.zeros((9, OUTCOMES))
    for at in reversed(range(9)):
        later = ending[at] if is_last[at] else 0.6 * predicted[at + 1] + 0.4 * expected[at + 1]
        expected[at] = later
    assert lambda_returns(predicted, ending, is_last, 0.4) == pytest.approx(expected)


def test_reviving_dead_units_changes_no_output(weights, samples):
    floats = weights.floats()
    inputs = samples.all_inputs(len(floats["first.weights"]))
    floats["second.bias"][:9] = floats["third.bias"][5] = -1000
    tidy = with_units_revived(floats, inputs, np.random.default_rng(0))
    assert gradient_of(tidy, samples, 0.02).loss == pytest.approx(gradient_of(floats, samples, 0.02).loss, rel=1e-4)
    for units in activations_of(tidy, inputs)[1:]:
        firings = (units > 0).sum(axis=0)
        assert firings.min() > 0
        assert firings[:16].mean() < firings[-16:].mean() / 2


def test_muon_brings_singular_values_near_one():
    values = np.linalg.svd(orthogonal(np.random.default_rng(0).normal(size=(60, 20)) * np.arange(1, 21)))[1]
    assert 0.6 < values.min() <= values.max() < 1.3


def test_a_training_meets_routes_heuristics_past_selves_and_rules_that_count_as_met():
    generator = np.random.default_rng(0)
    seated = [one for _ in range(300) for one in CONFIG.line_up(3, generator)]
    assert {one.route for one in seated if isinstance(one, Learner)} == {-1, 0, 1, 2}
    assert {one.name for one in seated if isinstance(one, Player)} >= {"lotus-engine", "adaptive"}
    assert any(isinstance(one, PastSelf) for one in seated)
    met = {CONFIG.rules_for(3, era, generator) for era in range(100)}
    assert len({rules.goals_of(1) for rules in met}) > 10
    assert [far for rules in met if (far := strange_rules(FIRST, rules, 3)[0])] == []


def test_random_abilities_are_legal_and_count_as_met():
    config = replace(CONFIG, trial=replace(RECIPES[2], varied=0, with_abilities=1))
    met = {config.rules_for(3, era, np.random.default_rng(era)) for era in range(20)}
    effects = {clause.effect for rules in met for text in rules.abilities().values() for clause in clauses_of(text)}
    assert effects == set(EFFECTS)
    knowing = replace(FIRST, about=FIRST.about | {"abilities": True})
    assert all(strange_rules(FIRST, rules, 3)[0] and not strange_rules(knowing, rules, 3)[0] for rules in met)


def test_threads_and_a_kill_change_no_weight(monkeypatch, weights):
    config = replace(CONFIG, start=weights)

    def kill(training):
        if training.batches == 3:
            raise KeyboardInterrupt

    whole = trainer.train(config, workers=1)
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        trainer.train(config, 2, Path("kept.npz"), kill)
    with np.load("kept.npz") as file:  # as every release has named them
        assert {name.partition("/")[0] for name in file if "/" in name} == {
            "reals",
            "recent",
            "averaged",
            "momentum",
            "squares",
        }
    seen = []
    resumed = trainer.train(config, 2, Path("kept.npz"), lambda training: seen.append(training.batches))
    assert seen == [3, 4]
    assert resumed.stages[-1].to_bytes() == whole.stages[-1].to_bytes() != weights.to_bytes()


def test_a_wider_network_keeps_its_widths_and_notes_the_rules_of_each_table_size():
    floats = initial_weights(np.random.default_rng(0), shapes_for(512, 128, 256))
    rules = standard_rules().changed({"goal_fire_2p": 30, "round_cap": 3})
    config = replace(CONFIG, rules=(rules,), games=1, start=NetworkWeights.quantised(floats, FIRST.about))
    trained = weights_in(trainer.train(config).stages[-1].to_bytes())
    assert trained.floats()["second.weights"].shape == (512, 128)
    everywhere = standard_rules().changed({"goal_fire": 30})
    assert [strange_rules(trained, everywhere, players)[0] for players in (2, 3)] == [[], ["goal_fire"]]


def test_it_learns_from_nothing_and_its_file_plays_in_any_command(cli):
    found = cli("train --players 2 --games 2500 --seed 1 --out mine.npz --no-report --json").json
    assert (found["file"], found["games"]) == ("mine.npz", 2688)
    assert 0.7 < found["low"] < found["win_rate"] < found["high"] + 1e-9
    assert [row["trained_games"] for row in found["curve"]][::8] == [0, 2688]
    assert found["scope"].startswith("This holds for the trained player, under")
    assert "curve" in lfsim.load("mine.training").chart_names
    played = cli("run mine.npz random random --games 30 --no-report --json --out games").json
    assert any("never learned to play with 3 players" in warning for warning in played["warnings"])
    assert weights_in(Path("mine.npz").read_bytes()).encoding == 2
    for name, is_blind in (("mine.npz", False), ("expert-1", True)):
        played = lfsim.run([name] * 2, games=2, seed=1, settings={"animals.wolf.ability": "repeat plant"}).summary
        assert any("cannot judge" in warning for warning in played["warnings"]) == is_blind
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


def test_only_a_short_training_in_a_known_game_takes_smaller_steps():
    full = replace(CONFIG, games=FIRST.about["games"]).learning_rate(0)
    near, far = ((standard_rules().changed(settings),) for settings in ({"goal_flowers": 9}, {"bust_limit": 5}))
    for change in ({}, {"rules": near}, {"games": None, "minutes": 1}):
        assert replace(CONFIG, **change).learning_rate(0) == pytest.approx(full / 3)
    rival = (Player("adaptive", "adaptive"),)
    for change in ({"rules": near + far}, {"route": 0}, {"against": rival}, {"games": None, "minutes": 600}):
        assert replace(CONFIG, **change).learning_rate(0) == full


def test_a_sheet_of_trees_is_not_taken_for_the_trees_goal():
    fewer = standard_rules().changed({"trees": standard_rules().to_json()["trees"][1:]})
    assert strange_rules(FIRST, fewer, 3) == (["trees"], [])
