import copy
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import lfsim
from lfsim import InputError
from lfsim.env import OBSERVATION_PARTS, OPTION_PARTS, env
from lfsim.simcore.records.reading import record_from
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategy import INHERIT, Memory, Random
from tests.playing import ROOT, environment
from tests.transcripts import VARIANT

# PettingZoo only advises that an observation be one array, and its own card games keep the mask beside it too.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def play(game, seed=None):
    """Each agent's reward, whether it was cut short, and its info, after a game of even choices."""
    game.reset(seed)
    choices, ends = np.random.default_rng(0), {}
    for agent in game.agent_iter():
        seen, reward, is_over, is_cut, info = game.last()
        if is_over or is_cut:
            ends[agent] = reward, is_cut, info
        else:
            assert reward == 0
            assert seen["action_mask"].sum() > 1
        game.step(None if agent in ends else choices.choice(np.flatnonzero(seen["action_mask"])))
    return ends


@pytest.mark.parametrize(
    "arguments", [{"players": 2}, {"players": 4, "settings": VARIANT}, {"players": 3, "opponents": "adaptive"}]
)
def test_it_passes_pettingzoos_own_tests(arguments):
    api_test(env(**arguments), num_cycles=300)
    seed_test(lambda: env(**arguments), num_cycles=100)


def test_its_games_are_legal_and_pay_the_winners():
    game = env(players=3, settings={"goal_fire": 9})
    for seed in range(3):
        ends = play(game, seed)
        outcome = replay(record_from(game.record(), standard_rules())).outcome()
        paid = {info["seat"]: reward for reward, _, info in ends.values() if reward}
        assert paid == dict.fromkeys(outcome["winners"], 1 / len(outcome["winners"]))
    assert list(game.observe("player_0")["observation"][OBSERVATION_PARTS["shared.goals"]]) == [12, 9, 12]


def test_a_game_at_the_round_cap_is_truncated_and_pays_nobody():
    ends = play(env(players=2, settings={"round_cap": 2}), 0)
    assert [end[:2] for end in ends.values()] == [(0, True), (0, True)]


def test_a_seed_starts_a_series_of_games_and_zero_is_a_seed():
    def series(seed):
        game = env(opponents="random")
        return [(play(game, one), game.record()) for one in (seed, None)]

    first, second = series(0)
    assert [first, second] == series(0)
    assert first != second != series(1)[1]


def test_opponents_play_their_own_game_from_any_seat_and_remember_nothing_between_games():
    class Counting(Random):
        last_round = Memory(0)

        def draw(self, game):
            if game.round < self.last_round:
                raise ValueError("memory of another game")
            self.last_round = game.round
            return INHERIT

    game = env(opponents=["adaptive", Counting])
    ends = [play(game, seed)["player_0"] for seed in range(10)]
    assert {info["seat"] for _, _, info in ends} == {1, 2, 3}
    assert sum(reward for reward, _, _ in ends) <= 1
    assert play(env(opponents="random", seat=2), 0)["player_0"][2]["seat"] == 2


GO_ON = """
import json, pickle, sys
game = pickle.load(sys.stdin.buffer)
while moves := game.legal_moves():
    game.step(max(moves))
print(json.dumps(game.record()))
"""


@pytest.mark.parametrize("opponents", [(), ["adaptive", "expert"]])
def test_a_copy_made_in_mid_game_goes_on_identically_here_and_in_another_process(opponents):
    def finish(game):
        while moves := game.legal_moves():
            game.step(max(moves))
        return game.record()

    game = env(3, opponents=opponents, settings={"goal_fire_3p": 9, "round_cap": 8})
    copy.deepcopy(game).reset(0)
    game.reset(5)
    for _ in range(25):
        game.step(min(game.legal_moves()))
    twin, pickled, before = copy.deepcopy(game), pickle.dumps(game), game.record()
    end = finish(twin)
    assert game.record() == before != end
    assert finish(game) == end
    elsewhere = subprocess.run([sys.executable, "-c", GO_ON], input=pickled, env=environment(), capture_output=True)
    assert json.loads(elsewhere.stdout) == end, elsewhere.stderr


def test_a_waiting_agent_learns_nothing_of_the_line_being_drawn():
    game = env(players=2, render_mode="ansi")
    game.reset(3)
    actions = {move: action for action, move in game.legal_moves().items()}
    game.step(actions["stop"])
    before, told = game.observe("player_0"), game.render()
    game.step(actions["draw"])
    assert all(np.array_equal(before[part], seen) for part, seen in game.observe("player_0").items())
    assert not before["action_mask"].any()
    assert told != game.render()
    assert "Seat 1 (player_0)" in told
    assert game.render().count("hidden until all have drawn") == 1


def test_each_card_on_offer_is_described_in_the_row_of_its_action():
    game, rules = env(players=2), standard_rules()
    game.reset(1)
    while not game.observe(game.agent_selection)["observation"][OBSERVATION_PARTS["shared.decision"]][2]:
        game.step(min(game.legal_moves()))
    costs = game.observe(game.agent_selection)["options"][:, OPTION_PARTS["cost"].start]
    offered = {action: name for action, name in game.legal_moves().items() if name != "done"}
    assert [costs[action] for action in offered] == [
        rules.animals[rules.number_of("animals", name)].cost for name in offered.values()
    ]


def test_an_illegal_action_is_refused_and_changes_nothing():
    game = env(players=2)
    game.reset(0)
    before = game.record()
    with pytest.raises(InputError, match=r"cannot take the action 50\. Its mask allows 0 draw, 1 stop"):
        game.step(50)
    assert game.record() == before


def test_an_action_may_be_an_array_that_holds_one_number():
    records = []
    for stop in (1, np.int8(1), np.array(1), np.array([[1]]), [1]):
        game = env(players=2)
        game.reset(0)
        for wrong, cause in ((np.array([0, 1]), "given 2"), ([], "given 0"), ("stop", "'stop'"), (None, "None")):
            with pytest.raises(InputError, match=cause):
                game.step(wrong)
        game.step(stop)
        records.append(game.record())
    assert "1 stop" in records[0]["events"] and records == records[:1] * 5


@pytest.mark.parametrize("method", ["record", "legal_moves"])
def test_a_game_must_begin_before_it_is_asked_about(method):
    with pytest.raises(InputError, match=r"Call reset\(\) first"):
        getattr(env(), method)()


def test_options_are_not_ignored_in_silence(monkeypatch):
    game, told = env(), []
    monkeypatch.setattr("lfsim.env.warn", lambda *parts: told.append("".join(map(str, parts))))
    for options in (None, {}, {"goal_fire": 3}, {"goal_fire": 3}):
        game.reset(0, options)
    assert told == ["reset takes no options, so {'goal_fire': 3} is ignored. Give rules to env(settings=...)."]


def test_its_record_is_replayed_as_it_is():
    game = env(players=2, settings={"goal_fire": 4})
    winners = play(game, 0)["player_0"][2]["winners"]
    assert [outcome["winners"] for outcome in lfsim.replay(game.record()).summary] == [winners]
    assert [outcome["winners"] for outcome in lfsim.replay([game.record()] * 2).summary] == [winners] * 2
    start = game.record() | {"events": game.record()["events"][:40]}
    assert lfsim.review(start, games=1, by="random", workers=1).summary["finished"] is False
    for command in (lfsim.replay, lfsim.advise, lfsim.review):
        with pytest.raises(InputError, match="must name a file"):
            command(game)
    with pytest.raises(InputError, match='no "market"'):
        lfsim.replay({"players": 2, 3: 4})


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ({"players": 5}, "from 2 to 4"),
        ({"players": 2, "opponents": ["random"] * 2}, "leave no seat"),
        ({"settings": {"goal_fier": 3}}, "goal_fire"),
        ({"seat": 4}, "from 1 to 3"),
        ({"render_mode": "rgb_array"}, "'ansi' or 'human'"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        env(**arguments)


def test_the_example_trains_an_outside_agent():
    pytest.importorskip("torch")
    command = [sys.executable, ROOT / "examples" / "learn_with_ppo.py", "1024"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert [line.partition(":")[0] for line in done.stdout.splitlines()] == ["untrained", "trained"], done.stderr


def test_the_manual_gives_the_shapes():
    space = env().observation_space("player_0")
    page = (ROOT / "docs" / "environment.md").read_text(encoding="utf-8")
    for key, part in space.items():
        assert f"| `{key}` | {' × '.join(map(str, part.shape))}, {part.dtype} |" in page
