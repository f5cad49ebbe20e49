import copy
import pickle

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.wrappers import vector as wrappers

from lfsim import InputError, StrategyError
from lfsim.env import OBSERVATION_PARTS, env, vector_env
from lfsim.simcore.records.game_files import EXAMPLE, last_position, read_game
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategy import Random
from tests.transcripts import VARIANT


def any_legal(seen, generator):
    return (generator.random(seen["action_mask"].shape) * seen["action_mask"]).argmax(axis=1)


def played(games, steps, seen, seed=0):
    """All that some steps give, as lists."""
    generator, told = np.random.default_rng(seed), []
    for _ in range(steps):
        seen, *rest, info = games.step(any_legal(seen, generator))
        told.append([array.tolist() for array in (*seen.values(), *rest, *info.values())])
    return told


@pytest.mark.parametrize(
    "table, seed",
    [
        ({"opponents": ["random", "random"]}, 1),
        ({"players": 2, "settings": {"goal_fire": 4}}, 0),
        ({"players": 4, "opponents": ["adaptive", "panel"], "settings": VARIANT}, 2**128 - 3),
        ({"opponents": ["tree-rush"], "seat": 2, "settings": {"round_cap": 3, "first_seat": "random"}}, 5),
    ],
)
def test_each_game_is_the_one_that_pettingzoo_plays_for_its_seed(table, seed):
    games, singles, generator = vector_env(3, **table), [env(**table) for _ in range(3)], np.random.default_rng(0)
    seen, info = games.reset(seed=seed)
    for at, single in enumerate(singles):
        single.reset(seed + at)
    is_over, ends = np.zeros(3, bool), 0
    while ends < 5:
        actions = any_legal(seen, generator)
        movers = [single.agent_selection for single in singles]
        for at, single in enumerate(singles):
            if is_over[at]:
                single.reset()
                continue
            own = single.observe(movers[at])
            assert all(np.array_equal(own[part], seen[part][at]) for part in own)
            assert single.infos[movers[at]]["seat"] == info["seat"][at]
            single.step(actions[at])
        seen, rewards, terminated, truncated, info = games.step(actions)
        for at, (single, mover) in enumerate(zip(singles, movers, strict=True)):
            theirs = single.rewards[mover], single.terminations[mover], single.truncations[mover]
            assert (rewards[at], terminated[at], truncated[at]) == theirs
            if terminated[at]:
                assert list(np.flatnonzero(info["win_shares"][at]) + 1) == single.infos[mover]["winners"]
        is_over = terminated | truncated
        ends += is_over.sum()


def test_threads_change_no_game_and_a_list_gives_each_game_its_seed():
    def with_workers(workers, seed):
        games = vector_env(200, opponents="random", options=False, workers=workers)
        return played(games, 30, games.reset(seed=seed)[0])

    assert with_workers(1, 4) == with_workers(2, list(range(4, 204))) != with_workers(2, 5)


def test_it_states_its_spaces_and_autoreset_and_gymnasiums_wrappers_work_on_it():
    games = vector_env(4, opponents="random", options=False, settings={"goal_fire": 3})
    assert isinstance(games, VectorEnv) and games.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    seen, _ = games.reset(seed=0)
    assert seen in games.observation_space and set(seen) == {"observation", "action_mask"}
    assert vector_env(1).reset()[0] in vector_env(1).observation_space

    masks = []
    wrapped = wrappers.TransformObservation(games, lambda seen: masks.append(seen) or seen)
    wrapped = wrappers.NormalizeReward(wrappers.RecordEpisodeStatistics(wrapped))
    wrapped = wrappers.DictInfoToList(wrappers.NormalizeObservation(wrappers.FlattenObservation(wrapped)))
    flat, _ = wrapped.reset(seed=0)
    generator, episodes = np.random.default_rng(0), []
    while len(episodes) < 8:
        flat, *_, infos = wrapped.step(any_legal(masks[-1], generator))
        episodes += [
            (info["episode"]["r"], info["win_shares"][info["seat"] - 1]) for info in infos if "episode" in info
        ]
    assert flat.shape == (4, 512 + 130)
    assert all(paid == share for paid, share in episodes) and any(paid for paid, _ in episodes)
    wrapped.close()


def test_a_copy_goes_on_as_the_original_does():
    games = vector_env(3, opponents=["adaptive"], options=False, settings={"goal_fire": 4})
    assert copy.deepcopy(games).reset(seed=1)[0]["observation"].any()
    seen, generator = games.reset(seed=1)[0], np.random.default_rng(1)
    for _ in range(60):
        seen = games.step(any_legal(seen, generator))[0]
    twin, pickled = copy.deepcopy(games), pickle.loads(pickle.dumps(games))
    assert played(twin, 80, seen) == played(pickled, 80, seen) == played(games, 80, seen)


def test_every_game_starts_from_a_position_with_the_agent_in_the_movers_seat():
    start = last_position(read_game(EXAMPLE, standard_rules()))
    games = vector_env(8, opponents=["adaptive"] * (start.game.players - 1), position=EXAMPLE)
    seen, info = games.reset(seed=1)
    generator, restarts = np.random.default_rng(0), 0
    is_new = np.ones(8, bool)
    while restarts < 20:
        assert (seen["observation"][is_new, OBSERVATION_PARTS["shared.round"]] == start.game.round).all()
        assert (seen["action_mask"][is_new].sum(axis=1) == start.game.options.bit_count()).all()
        assert (info["seat"] == start.game.seat + 1).all()
        is_new, restarts = info["_win_shares"], restarts + is_new.sum()
        seen, *_, info = games.step(any_legal(seen, generator))


@pytest.mark.parametrize(
    "actions, cause",
    [
        ([0, 50], r"Game 1 cannot take the action 50\. Its mask allows 0 draw, 1 stop"),
        ([-1, 0], "Game 0 cannot take the action -1"),
        ([0, 256], "action 256"),
        ([0], "one is needed for each of 2"),
        ([0.0, 1.0], "whole numbers"),
        (None, "whole numbers"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(actions, cause):
    games, fresh = vector_env(2), vector_env(2)
    with pytest.raises(InputError, match=r"Call reset\(\) first"):
        games.step([0, 0])
    seen, _ = games.reset(seed=0)
    with pytest.raises(InputError, match=cause):
        games.step(actions)
    assert played(games, 3, seen) == played(fresh, 3, fresh.reset(seed=0)[0])


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: vector_env(0), "from 1 to 16,384"),
        (lambda: vector_env(2, options="no"), "True or False"),
        (lambda: vector_env(2, players=4, position=EXAMPLE), "leave players out"),
        (lambda: vector_env(2).reset(seed=[1]), "2 games, but 1 seeds"),
        (lambda: vector_env(2).reset(options={"goal_fire": 3}), "no options"),
        (lambda: vector_env(2, opponents=[lambda seen, masks: 0]), "only in these"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_an_opponents_illegal_choice_is_its_fault():
    class Cheat(Random):
        def draw(self, game):
            return 3

    with pytest.raises(StrategyError, match="'cheat' failed in round 1"):
        vector_env(2, opponents=[Cheat], seat=2).reset(seed=0)
