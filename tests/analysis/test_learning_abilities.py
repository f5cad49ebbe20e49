"""The players that look ahead, the trainer, advice and review, under abilities."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings

import lfsim
from lfsim.analysis.coaching.advise import hint
from lfsim.analysis.coaching.mistakes import choices_in
from lfsim.analysis.training.learner import self_play
from lfsim.analysis.training.learner.config import TrainingConfig
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.terms import ATTRACT, DRAWING, PLANT
from lfsim.strategies.user_networks import ABILITY_PARTS, option_abilities_of, seat_abilities_of
from tests.networks import saved, with_forecast
from tests.playing import recorded, setup_of, traces, write_strategy
from tests.random_abilities import UTMOST, ability_settings
from tests.strategies.test_heuristic_habits import position


def check_every_learner(changes):
    setup = setup_of(["master:budget=10", "search:budget=10", "expert"], changes | {"round_cap": 3})
    record = recorded(setup, 0)[1]
    weights = with_forecast(noise=0.02)
    samples = self_play.play(TrainingConfig((setup.rules,), (3,), seed=1, games=1), 0, weights, [weights])
    assert samples.value_targets.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert 0 <= samples.action_values.min() <= samples.action_values.max() <= 1.001
    turns = (choice for choice in choices_in(record) if choice.position.game.decision != DRAWING)
    for choice in islice(turns, 1):
        for turn in hint(choice.position, games=2)["turns"]:
            events = [*record.events[: choice.event - 1], *turn["events"]]
            assert replay(replace(record, events=events)).game.seat != choice.position.game.seat


@settings(max_examples=5, derandomize=True, database=None, deadline=None)
@given(ability_settings())
def test_they_stay_legal_under_any_abilities(changes):
    check_every_learner(changes)


def test_they_stay_legal_where_every_limit_is_reached():
    saved(with_forecast(noise=0.02))
    setup = setup_of(["master:budget=10", "search:budget=10", "expert", "new.npz"], UTMOST | {"round_cap": 2})
    assert replay(recorded(setup, 0)[1]).game.round <= 2


def test_advice_and_review_show_abilities_and_take_a_turn_that_begins_with_a_bonus(cli):
    changes = {"ability": "bonus move+1; +1 fragment", "animals.wolf.ability": "repeat plant", "round_cap": 2}
    lfsim.run(["random"] * 2, games=1, seed=1, settings=changes, out="run")
    Path("turn.toml").write_text(cli("show run 0 --position 2:2").out, encoding="utf-8")
    for line in ("advise turn.toml", "review run 0"):
        told = cli(f"{line} --games 4 --seed 1")
        assert told.status == 0, told.err
        assert "bonus move+1" in told.out.replace("\xa0", " ")
    assert "repeat plant" in told.out.replace("\xa0", " ")


def parts_of(row):
    return {name: row[place].tolist() for name, place in ABILITY_PARTS.items() if row[place].any()}


def rows_by_choice(scene):
    rows = zip(bits_of(scene.game.options), option_abilities_of(scene.game), strict=True)
    return {choice_of(scene.game, option): parts_of(row) for option, row in rows}


def test_a_tree_is_described_by_what_its_clauses_and_its_tag_would_give():
    changes = {
        "ability.1": "+2 water per bird; +1 action if trees >= 1",
        "trees.3-sun.tags": "bird",
        "trees.3-sun.ability": "+1 wind per bird; bonus plant+2; +1 sun",
    }
    scene = position(changes).acting(plant=11)
    scene.choose(PLANT)
    rows = rows_by_choice(scene)
    assert rows[scene.rules.number_of("trees", "3-sun")] == {
        "own.elements": [0, 0, 0, 1, 0],
        "own.bonuses": [0, 0, 1, 0, 0],
        "own.bonus_extras": [0, 0, 2, 0, 0],
        "through_others.elements": [0, 2, 0, 0, 0],
        "through_others.actions": [1],
    }
    assert rows[scene.rules.number_of("trees", "11-repeat")] == {"own.repeats": [1] * 5, "through_others.actions": [1]}


def test_a_card_is_described_as_if_it_were_in_the_line_and_each_seat_as_it_stands():
    scene = position({"ability.2": "+3 fragment", "ability.1": "-1 sun per cards"}).acting(sun=20)
    scene.choose(ATTRACT)
    assert all(row == {"through_others.elements": [-1, 0, 0, 0, 0]} for row in rows_by_choice(scene).values())
    assert parts_of(seat_abilities_of(scene.game)[1]) == {"own.fragments": [3]}


def test_a_users_strategy_reads_them_compiled_or_not():
    body = """
def plant(self, game):
    rows = game.option_abilities()
    return game.options()[(rows.sum() + game.seat_abilities().sum() + rows.shape[1] - ABILITY_SIZE) % len(rows)]
"""
    setup = setup_of([write_strategy(body)] * 2, {"ability": "+1 water per trees"})
    assert traces(setup, range(2)) == traces(setup, range(2), jit=False)
