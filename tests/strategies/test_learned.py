import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lfsim
from lfsim.analysis.training.learner.gradient import initial_weights
from lfsim.simcore.encoding.layout import INPUTS, Observation, parts_of
from lfsim.simcore.encoding.observation import observe
from lfsim.simcore.encoding.option_features import ACTIONS, Options, describe, legal_actions
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.streams import Stream
from lfsim.simcore.native.primitives import call_hook, copy_bytes
from lfsim.simcore.native.structs import size_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.replaying import Replay, replay
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import DRAW, NO_CHOICE, REVEALING, STOP
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.action_values import action_value
from lfsim.strategies.learned.chances import win_chances
from lfsim.strategies.learned.network import HIDDEN, Activations, shapes_for
from lfsim.strategies.learned.weights import NetworkWeights, weights_in
from tests.playing import recorded, sample_of, setup_of, traces

FILE = shipped.FOLDER / shipped.FIRST


def decisions(setup, game=0):
    """A copy of the game at each player's decision that an event of its record begins with."""
    record = recorded(setup, game)[1]
    played = Replay(record)
    for event in record.events:
        if played.game.decision < REVEALING:
            copy = Game()
            copy_bytes(copy, played.game, size_of(Game))
            yield copy
        played.play(event)


def choice(player, game):
    return call_hook(player.hooks.address[0][game.decision], player.mind, game, NO_CHOICE)


def test_the_shipped_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in shipped.FOLDER.glob("*.npz")) < 3_000_000


def test_every_count_has_one_name():
    assert [at for _, place in parts_of(Observation) for at in range(place.start, place.stop)] == list(range(INPUTS))


def test_an_observation_says_what_the_board_says():
    position = Position(standard_rules().changed({"goal_fire": 13}), 3)
    while position.game.decision == REVEALING:
        position.step(luck=99)
    position.step(DRAW, 0)
    observe(seen := Observation(), position.game)
    assert list(seen.shared.goals) == [12, 13, 12]
    assert list(seen.seats[0].missing) == [10, 12, 11]
    assert list(seen.seats[0].total)[:6] == list(seen.shared.last_card)[:6] == [0, 1, 2, 0, 0, 1]  # the bear
    assert [seat.deck_size for seat in seen.seats] == [13, 14, 14, 0]
    assert (seen.seats[0].is_burnt, seen.shared.heat) == (1, 2)
    assert [ACTIONS[action][1] for action in legal_actions(position.game)] == [DRAW, STOP]


def test_the_mask_and_the_described_options_are_the_engines():
    for game in decisions(setup_of(["random"] * 3, {"actions": "optional", "bonus_actions": "optional"})):
        describe(options := Options(), game)
        assert sum(1 << option for option in options.option[: options.count]) == game.options
        assert [ACTIONS[at] for at in legal_actions(game)] == [(game.decision, one) for one in options.option][
            : options.count
        ]


@pytest.mark.parametrize("name", ["expert-1", "expert:breadth=0"])
def test_adding_only_what_changed_gives_what_a_fresh_look_gives(name):
    setup, looks = setup_of([name] * 3), 0
    seats = [Contestant(setup.lineup[0], setup.rules, 3) for _ in range(3)]
    for game in decisions(setup):
        fresh, kept = Contestant(setup.lineup[0], setup.rules, 3), seats[game.seat]
        assert choice(fresh, game) == choice(kept, game)
        if any(fresh.mind._evaluator.activations.inputs):
            assert bytes(fresh.mind._evaluator.activations.first_sums) == bytes(
                kept.mind._evaluator.activations.first_sums
            )
            looks += 1
    assert looks > 50


def test_it_judges_a_card_that_it_never_saw_by_its_values():
    def takes(**values):
        rules = standard_rules()
        blank = {"cost": 4, "sun": 0, "water": 0, "plant": 0, "wind": 0, "flower": 0, "symbol": ""}
        cards = [replace(one, **blank | values) if one.name == "wolf" else one for one in rules.animals]
        setup = replace(setup_of(["expert"] * 2, count_usage=True), rules=replace(rules, animals=tuple(cards)))
        counts = setup.chunk(1, range(1500)).play().usage
        return (
            counts["attracted"][rules.number_of("animals", "wolf")]
            / counts["offered"][rules.number_of("animals", "wolf")]
        )

    assert takes(plant=3, wind=2, water=2) > 0.8 > 0.3 > takes(plant=-3, wind=-2, symbol="solitary")


def test_what_it_remembers_of_a_turn_changes_no_choice():
    """So a game that is taken up in the middle of a turn goes on as it would have."""
    abilities = {"ability": "bonus move+1; repeat plant if trees >= 2", "bonus_actions": "optional", "laps": True}
    for setup in (setup_of(["expert:breadth=30"] * 3, settings) for settings in ({}, abilities)):
        for number in range(3):
            seats = [Contestant(setup.lineup[0], setup.rules, 3) for _ in range(3)]
            for game in decisions(setup, number):
                assert choice(Contestant(setup.lineup[0], setup.rules, 3), game) == choice(seats[game.seat], game)


def test_playing_the_round_out_wins_games_and_master_wins_more():
    assert sample_of(["expert", "expert:breadth=0"], 1500).wins_of("expert") > 820
    assert sample_of(["master:rounds=1", "expert:breadth=0"], 200).wins_of("master:rounds=1") > 120


def test_the_panel_is_five_networks_of_their_own_and_a_report_on_it_needs_no_caveat():
    members = setup_of(["panel"] * 2).lineup[0].members()
    assert len({tuple(traces(setup_of([member] * 2), range(4))) for member in members}) == 5
    assert traces(setup_of(["panel:route=fire"] * 2), range(4)) != traces(setup_of(["panel"] * 2), range(4))
    summary = lfsim.run(["panel"] * 2, games=10, seed=1).summary
    assert [member["games"] for member in summary["members"]] == [2] * 5
    assert "Other networks" not in summary["scope"] and "luck" not in summary["scope"]


def test_expert_is_far_stronger_than_adaptive():
    assert sample_of(["expert", "adaptive"], 1000).wins_of("expert") > 780


@pytest.mark.parametrize(
    ("route", "rival"), [("trees", "tree-rush"), ("fire", "fire-extinguisher"), ("flowers", "lotus-engine")]
)
def test_a_route_player_beats_the_named_strategy_by_its_route(route, rival):
    sample = sample_of([name := f"expert:route={route}", rival], 600)
    assert sample.wins_of(name, route) > 0.75 * sample.wins_of(name) > 0.75 * 360


@pytest.mark.parametrize("players", [2, 3, 4])
def test_chances_sum_to_one_and_end_as_the_result(players):
    setup = setup_of(["expert"] * players)
    for game in list(decisions(setup))[::15]:
        assert sum(win_chances(game)) == pytest.approx(1, abs=0.001)
    end = replay(recorded(setup, 0)[1])
    assert [seat for seat, chance in enumerate(win_chances(end.game), 1) if chance] == end.position.winners


def test_expert_1_is_the_first_released_network_whatever_expert_becomes():
    assert traces(setup_of(["expert-1"] * 2), range(20)) == traces(setup_of([str(FILE)] * 2), range(20))
    assert {asset.name: asset.digest[:12] for asset in setup_of(["expert-1"] * 2).lineup[0].assets} == {
        "weights": "a9b3173a0e9f",
        "trees": "0571cc9ae51b",
        "fire": "881cc98abc86",
        "flowers": "7a5f5dc5c5b9",
    }


def test_a_wider_network_plays_at_the_same_table():
    """The released units lie among others that they ignore, so every block counts and the play is known."""
    released, generator = weights_in(FILE.read_bytes()), np.random.default_rng(0)
    shapes = shapes_for(768, 256, 384)
    layers = NetworkWeights.quantised(initial_weights(generator, shapes), {}).layers
    units = {layer: generator.permutation(shapes[layer][1])[: len(released.layers[layer]["bias"])] for layer in HIDDEN}
    below = {"first": np.arange(INPUTS), "second": units["first"], "third": units["second"]}
    for layer, parts in released.layers.items():
        outputs = units.get(layer, np.arange(shapes[layer][-1]))
        layers[layer]["weights"][..., outputs] = 0
        layers[layer]["weights"][..., below.get(layer, units["third"])[:, None], outputs] = parts["weights"]
        for part in ("scale", "bias"):
            layers[layer][part][..., outputs] = parts[part]
    Path("wide.npz").write_bytes(NetworkWeights(layers, released.about).to_bytes())
    mixed, alike = (setup_of([name, "expert-1"], fixed_seats=True) for name in ("wide.npz", "expert-1"))
    assert traces(mixed, range(20)) == traces(alike, range(20))
    game = next(decisions(alike))
    wide, narrow = (
        action_value(Activations(), weights.network, game, -1, DRAW, Stream(1))
        for weights in (weights_in(Path("wide.npz").read_bytes()), released)
    )
    assert wide == narrow


def with_note(**changes):
    with np.load(FILE) as file:
        note = json.loads(file["about"].tobytes()) | changes
    return spoiled(about=np.frombuffer(json.dumps(note).encode(), np.uint8))


@pytest.mark.parametrize("key", ["players", "games", "rules", "players_by_rules", "route", "varied", "abilities"])
@pytest.mark.parametrize("value", ["many", -1, 1e400, [], [7], [{"goal_moon": 3}], [{"goal_fire": "x"}], {"a": 1}])
def test_an_edited_note_is_refused_by_its_key(key, value):
    with pytest.raises(lfsim.InputError, match=f"mine.npz .*'{key}' in its note"):
        weights_in(with_note(**{key: value}), "mine.npz")


def test_a_note_that_was_edited_soundly_is_believed():
    Path("mine.npz").write_bytes(with_note(rules=[{"goal_fire_2p": 30}], players=[2], against=7, remark="mine"))
    for settings, is_warned in (({"goal_fire": 30}, False), ({}, True)):
        warnings = lfsim.run(["mine.npz"] * 2, games=2, seed=1, settings=settings).summary["warnings"]
        assert any("far from" in warning for warning in warnings) == is_warned


def test_weights_for_another_encoding_are_refused():
    with pytest.raises(lfsim.InputError, match="needs encoding 3, and this lfsim knows 1 and 2"):
        weights_in(with_note(encoding=3))


def spoiled(**changes):
    with np.load(FILE) as file:
        arrays = {**file, **changes}
    np.savez(data := io.BytesIO(), **{name: array for name, array in arrays.items() if array is not None})
    return data.getvalue()


class Trap:
    def __reduce__(self):
        return Path("ran").touch, ()


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"",
        lambda: FILE.read_bytes()[:5000],
        lambda: spoiled(about=np.array([Trap()])),
        lambda: spoiled(**{"first.bias": None}),
        lambda: spoiled(**{"first.bias": np.zeros(3, np.int32)}),
        lambda: spoiled(**{"value.weights": np.full((128, 16), 100, np.int8)}),
        lambda: with_note(shapes=shapes_for(512, 128, 128)),
        lambda: with_note(encoding=2),
        lambda: with_note(shapes=shapes_for(250, 128, 128)),
        lambda: spoiled(huge=np.zeros(6_000_000, np.int8)),
    ],
)
def test_a_file_that_is_not_weights_is_refused_and_runs_no_code(make):
    with pytest.raises(lfsim.InputError, match="is not a player that"):
        weights_in(make(), "mine.npz")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("settings", "warned", "noted"),
    [
        ({}, False, False),
        ({"goal_flowers": 9}, False, True),
        ({"goal_flowers": 5}, True, False),
        ({"bust_limit": 4}, True, False),
    ],
)
def test_a_report_says_when_the_rules_are_strange_to_it(settings, warned, noted):
    summary = lfsim.run(["expert"] * 2, games=4, seed=1, settings=settings, summary_only=True).summary
    assert any("far from those it learned" in warning for warning in summary["warnings"]) == warned
    assert ("only now and then" in summary["scope"]) == noted
    assert "seat panel for intervals that cover that" in summary["scope"]


def test_a_report_on_trained_weights_says_that_their_luck_is_left_out():
    Path("mine.npz").write_bytes(FILE.read_bytes())
    scope = lfsim.run(["mine.npz", "expert"], games=4, seed=1, summary_only=True).summary["scope"]
    assert "the luck of training mine." in scope


@pytest.mark.parametrize(
    ("moved", "gap", "further"), [(0.01, -0.02, 0), (-0.05, 0.02, 0), (0.01, -0.07, 0), (0.01, -0.02, 0.16)]
)
def test_a_report_says_how_far_training_had_settled_at_its_size_of_table(monkeypatch, moved, gap, further):
    def moves(change):
        return [{"players": 2, "condition": "fire", "change": change}, {"players": 3, "condition": "x", "change": 1}]

    note = {
        "last_doubling": moves(moved),
        "other_seed": moves(gap),
        "other_seed_games": 1000,
        "further": moves(further),
    }
    monkeypatch.setattr(shipped, "note_on", lambda asset: note)
    scope = lfsim.run(["expert"] * 2, games=4, seed=1, summary_only=True).summary["scope"]
    assert f"by up to {100 * max(abs(moved), abs(gap), further):.0f} points on a route's share" in scope


def test_expert_takes_a_card_for_an_ability_that_it_has_not_been_trained_on(tmp_path):
    def first_picks(ability):
        settings, out = {"animals.tortoise.ability": ability}, tmp_path / ability.replace(" ", "")
        run = lfsim.run(["expert:breadth=0"] * 2, games=400, seed=1, settings=settings, decisions=True, out=out)
        return run.table("habit_first_cards").set_index("card").loc["tortoise", "share"]

    assert first_picks("-1 plant per cards") < 0.03 < first_picks("none") < 0.3 < 0.8 < first_picks("+1 action")
