"""Python functions as strategies, and a run's positions as arrays."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lfsim
from lfsim import InputError, StrategyError
from lfsim.analysis import position_rows
from lfsim.env import OBSERVATION_PARTS, OPTION_PARTS
from lfsim.strategy import Strategy

LINE = OBSERVATION_PARTS["seats.0.line_size"].start
QUICK = {"seed": 1, "settings": {"round_cap": 12}}


def first(observations, masks):
    """It draws four cards, and otherwise takes its first option."""
    return np.where(masks[:, 1] & (observations[:, LINE] >= 4), 1, masks.argmax(axis=1))


class First(Strategy):
    name = "first"

    def decide(self, game):
        numbers = game.action_numbers()
        return game.options()[1 if len(numbers) > 1 and numbers[1] == 1 and game.observation()[LINE] >= 4 else 0]


def at_random(observations, masks, generator=np.random.default_rng(0)):  # noqa: B008
    return (generator.random(masks.shape) * masks).argmax(axis=1)


def test_a_function_plays_the_games_of_a_class_that_chooses_alike_in_batches():
    sizes = []

    def counting(observations, masks):
        sizes.append(len(masks))
        assert observations.shape[1:] == (512,) and (masks.sum(axis=1) > 1).all()
        return first(observations, masks).tolist()

    counting.__name__ = "first"
    asked = {"games": 700, "decisions": True, "sample": 3, **QUICK}
    ours, theirs = (lfsim.run([player, "adaptive", player], workers=2, **asked) for player in (counting, First))
    pd.testing.assert_frame_equal(ours.games(), theirs.games())
    pd.testing.assert_frame_equal(ours.decisions(), theirs.decisions())
    assert all(ours.table(name).equals(theirs.table(name)) for name in theirs.table_names)
    assert ours.summary["decisions"] == theirs.summary["decisions"]
    assert max(sizes) == 256 and np.mean(sizes) > 100
    assert pickle.loads(pickle.dumps(ours)).summary["games"] == 700


def test_functions_meet_in_a_comparison_and_a_tournament_and_one_may_ask_for_the_options():
    def dearest(observations, masks, options):
        costs = options[:, :, OPTION_PARTS["cost"].start]
        return np.where(masks[:, 0], first(observations, masks), (masks * (costs + 1)).argmax(axis=1))

    found = lfsim.compare("adaptive", dearest, games=600, **QUICK).summary
    assert (found["b"]["strategy"], found["difference"] > 0.5) == ("dearest", True)
    twins = [lambda seen, masks: first(seen, masks), lambda seen, masks: at_random(seen, masks)]
    results = lfsim.tournament([*twins, dearest, "panel"], players=2, games=16, **QUICK)
    assert {row["strategy"] for row in results.summary["by_strategy"]} == {
        "function",
        "function #2",
        "dearest",
        "panel",
    }
    assert lfsim.show(results, 15, table=1).summary["game"] == 15


@pytest.mark.parametrize("summary_only", [False, True])
def test_its_games_are_shown_and_reviewed_without_it(summary_only, cli):
    lfsim.run([at_random, "tree-rush"], games=300, summary_only=summary_only, out="run", **QUICK)
    assert cli("show run 299 --why --json").json["why"]
    Path("game.jsonl").write_text(cli("show run 299 --record").out, encoding="utf-8")
    assert cli("replay game.jsonl").status == cli("review game.jsonl --games 1 --by random").status == 0
    positions = lfsim.load("run").positions()
    wins = pd.DataFrame({name: positions[name] for name in ("game", "strategy", "win_share")}).drop_duplicates()
    rate = lfsim.load("run").table("by_strategy").set_index("strategy").win_rate["tree-rush"]
    assert wins.query("strategy == 'tree-rush'").win_share.mean() == pytest.approx(rate)
    for file in Path("run/choices").iterdir():
        file.write_bytes(file.read_bytes()[:-30])
    assert "is damaged" in cli("show run 0").err
    shutil.rmtree("run/choices")
    assert "lacks what the function chose in game 5" in cli("show run 5").err


def test_a_run_goes_on_only_with_a_function_that_plays_alike_and_is_pooled_with_no_other():
    lfsim.run([first, "random"], games=100, out="run", **QUICK)
    with pytest.raises(InputError, match="does not keep the function first"):
        lfsim.run(games=200, out="run", resume=True)
    other = lambda seen, masks: at_random(seen, masks)  # noqa: E731
    other.__name__ = "first"
    with pytest.raises(InputError, match="what the function first chooses has changed"):
        lfsim.run([other, "random"], games=200, out="run", resume=True)
    resumed = lfsim.run([first, "random"], games=300, out="run", resume=True)
    assert resumed.games().equals(lfsim.run([first, "random"], games=300, **QUICK).games())
    assert len(set(resumed.positions()["game"])) == 300
    lfsim.run([other, "random"], games=100, out="other", **QUICK | {"seed": 2})
    assert sorted(lfsim.load("run", "other").table("by_seat").games.unique()) == [100, 300]


@pytest.mark.parametrize(
    "answer, cause",
    [
        (
            lambda masks: np.full(len(masks), 50),
            r"game 0 of seed 1 \(seat 1, round 1\): .* action 50, .* 0 draw, 1 stop",
        ),
        (lambda masks: np.full(len(masks), -130), "action -130, which is illegal"),
        (lambda masks: masks, "one is needed for each of"),
        (lambda masks: np.zeros(len(masks)), "type float64"),
        (lambda masks: None, "returned None"),
        (lambda masks: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_bad_answer_is_the_functions_fault(answer, cause):
    with pytest.raises(StrategyError, match=f"Strategy 'function' failed in .*{cause}"):
        lfsim.run([lambda _, masks: answer(masks), "random"], games=4, **QUICK)


def test_other_commands_say_where_a_function_can_be_seated():
    with pytest.raises(InputError, match=r"first can be seated only in these: `lfsim.run\(\)`"):
        lfsim.sweep([first, "random"], vary="goal_fire=9")


def test_positions_are_what_an_agent_was_given_and_did():
    given = []

    def spy(observations, masks, options):
        given.append((observations, masks, options, first(observations, masks)))
        return given[-1][-1]

    results = lfsim.run([spy, "adaptive", "random"], games=1, **QUICK)
    positions = results.positions(options=True)
    own = positions["strategy"] == "spy"
    for name, arrays in zip(("observation", "action_mask", "options", "action"), zip(*given, strict=True), strict=True):
        assert np.array_equal(positions[name][own], np.concatenate(arrays))
    assert positions["action_mask"][np.arange(len(own)), positions["action"]].all()


def test_no_position_shows_a_line_that_the_players_were_spared_hiding():
    positions = lfsim.run(["random"] * 2, games=20, **QUICK).positions()
    seen = positions["observation"]
    is_drawing, rivals_line = seen[:, 0] == 1, seen[:, OBSERVATION_PARTS["seats.1.line_size"].start]
    assert not rivals_line[is_drawing].any() and rivals_line[~is_drawing].any()


def test_positions_carry_each_games_result_and_a_file_holds_the_same(monkeypatch):
    results = lfsim.run(games=130, seed=1)
    positions = results.positions(games=120)
    columns = ["game", "seat", "strategy", "win_share"]
    seats = pd.DataFrame({name: positions[name] for name in columns}).drop_duplicates().sort_values(columns[:2])
    assert seats.to_numpy().tolist() == results.games().query("game < 120")[columns].to_numpy().tolist()
    stored = pd.read_parquet(results.positions(games=120, file="deep/positions.parquet"))
    assert all(np.array_equal(np.stack(stored[name]), array) for name, array in positions.items())
    with pytest.raises(InputError, match="exists, and is left as it is"):
        results.positions(file="deep/positions.parquet")
    monkeypatch.setattr(position_rows, "_MOST_BYTES", 10_000_000)
    with pytest.raises(InputError, match="write them to a `file`"):
        results.positions()
