"""The commands that make and measure the shipped weights, on a few games, and with nothing written to the package."""

import json
import re
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import pytest

import lfsim
from lfsim.analysis.training.learner.recipe import RECIPES
from lfsim.analysis.training.learner.trainer import train
from lfsim.scripts.maintenance import judge_expert, measuring_stick, relearn, try_recipe
from lfsim.strategies.learned import shipped
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from tests.networks import FIRST
from tests.playing import ROOT


def test_the_weights_can_be_learned_again_stage_by_stage(monkeypatch):
    configs = []

    def train_briefly(config, workers, checkpoint):
        configs.append(config)
        return train(replace(config, games=1, players=(2,)), 1, checkpoint)

    monkeypatch.setattr(relearn, "train", train_briefly)
    names = {file.name for file in shipped.FOLDER.glob(f"{Path(shipped.CURRENT).stem}*.npz")}
    monkeypatch.setattr(shipped, "FOLDER", Path())
    relearn.main(["seed-1", "--stages", "1"], standalone_mode=False)
    relearn.main(["seed-1", "--stages", "2", "--ship"], standalone_mode=False)

    first, second = (relearn.stage_file(relearn.WEIGHTS, "seed-1", games) for games in (125_000, 500_000))
    assert set(relearn.WEIGHTS.iterdir()) == {first, second, relearn.WEIGHTS / "routes"}
    starts = [config.start and config.start.to_bytes() for config in configs]
    assert starts == [None, first.read_bytes(), *[second.read_bytes()] * 3]
    assert [config.games for config in configs] == [125_000, 375_000, 80_000, 120_000, 160_000]
    assert [config.route for config in configs] == [ANY_ROUTE, ANY_ROUTE, 0, 1, 2]
    assert len({config.seed for config in configs}) == 5
    assert shipped.file_of(shipped.GENERAL).read_bytes() == second.read_bytes()
    assert {file.name for file in Path().glob("*.npz")} == names
    assert len({file.read_bytes() for file in Path().glob("*.npz")}) == 4

    relearn.main(["member-2", "--stages", "1", "--ship"], standalone_mode=False)
    assert (configs[-1].start, len(configs)) == (None, 6)
    second.rename(relearn.stage_file(relearn.WEIGHTS, "member-3", 1_000_000))
    relearn.main(["member-3", "--stages", "3"], standalone_mode=False)
    assert (configs[-1].games, len(configs)) == (500_000, 7)
    assert configs[-1].start.to_bytes() == shipped.file_of(shipped.GENERAL).read_bytes()
    assert shipped.member_file(2).read_bytes() == relearn.stage_file(relearn.WEIGHTS, "member-2", 500_000).read_bytes()


def test_a_stage_is_what_train_gives_with_its_seed():
    file = lfsim.train(from_="expert-1", games=1, fresh_games=1, seed=5).summary["file"]
    stage = relearn.trained(Path("stage.npz"), relearn.config_of(RECIPES[1], FIRST, 1, 5), None)
    assert stage.to_bytes() == Path(file).read_bytes()


def test_no_two_stages_share_a_seed():
    seeds = [each.seed + at for each in relearn.TRAININGS.values() for at in (*range(len(each.stages)), 50, 51, 52)]
    assert len(set(seeds)) == len(seeds)


def test_a_trial_is_trained_once_and_then_measured(capsys):
    asked = ["end-of-turn", "--games", "1", "--fresh-games", "20", "--positions", "2"]
    try_recipe.main(asked, standalone_mode=False)
    first = capsys.readouterr().out
    try_recipe.main(asked, standalone_mode=False)
    assert first.partition("games took")[2].partition("\n")[2] == capsys.readouterr().out
    assert re.search(r"end-of-turn +[\d.]+% \(", first)


def test_the_measuring_stick_finds_that_playing_on_makes_chances_truer(capsys):
    measuring_stick.main(["expert-1", "--games", "8", "--positions", "8", "--turns", "20"], standalone_mode=False)
    told = capsys.readouterr().out
    errors = np.array(re.findall(r"\) +([\d.]+) +([\d.]+)$", told, re.MULTILINE), float)
    at_once, in_a_review = errors.mean(axis=0)
    assert len(errors) == 3
    assert at_once > 2 * in_a_review
    assert sum(map(int, re.findall(r"\d+ of (\d+)", told))) == 20
    with pytest.raises(click.ClickException, match="no network"):
        measuring_stick.main(["adaptive"], standalone_mode=False)


def test_the_shipped_note_is_of_the_kind_that_judging_writes(monkeypatch, capsys):
    written = {}
    monkeypatch.setattr(judge_expert, "write_atomically", written.__setitem__)
    matches = judge_expert._matches()
    monkeypatch.setattr(judge_expert, "_matches", lambda: matches[:: len(matches) // 4] + matches[-4:])
    monkeypatch.chdir(ROOT)
    judge_expert.main(["--games", "48"], standalone_mode=False)

    [(file, text)] = written.items()
    note, stored = json.loads(text), json.loads(file.read_text(encoding="utf-8"))
    assert [gap.keys() for gap in note.pop("members")] == [gap.keys() for gap in stored.pop("members")]
    assert note == stored
    assert "expert:route=flowers" in capsys.readouterr().out


def test_judging_outside_a_clone_is_refused_before_any_game(monkeypatch):
    monkeypatch.delattr(judge_expert, "run")
    with pytest.raises(click.ClickException, match="top folder of a clone"):
        judge_expert.main([], standalone_mode=False)
