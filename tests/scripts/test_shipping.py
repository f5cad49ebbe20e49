"""The commands that make and measure the shipped weights, on a few games, and with nothing written to the package."""

import json
from pathlib import Path

import click
import pytest

import lfsim
from lfsim.scripts.maintenance import judge_expert, relearn
from lfsim.strategies.learned import shipped
from tests.playing import ROOT


def test_the_weights_can_be_learned_again_stage_by_stage(monkeypatch):
    starts, written = [], {}

    def train_briefly(**request):
        starts.append(str(request["from_"]))
        return lfsim.train(**request | {"games": 192, "players": [2], "fresh_games": 2, "workers": 1})

    monkeypatch.setattr(relearn, "train", train_briefly)
    monkeypatch.setattr(relearn, "write_atomically", written.__setitem__)
    relearn.main(["--stages", "1"], standalone_mode=False)
    relearn.main(["--stages", "2", "--ship"], standalone_mode=False)

    first, second = (relearn.stage_file(relearn.WEIGHTS, 1, games) for games in relearn.STAGES[:2])
    assert starts == ["None", str(first), *(f"{second}:route={route}" for route in ("trees", "fire", "flowers"))]
    assert set(written) == set(shipped.FOLDER.glob(f"{Path(shipped.CURRENT).stem}*.npz"))
    assert written[shipped.file_of(shipped.GENERAL)] == second.read_bytes()
    assert len(set(written.values())) == 4


def test_the_shipped_note_is_of_the_kind_that_judging_writes(monkeypatch, capsys):
    written = {}
    monkeypatch.setattr(judge_expert, "write_atomically", written.__setitem__)
    monkeypatch.chdir(ROOT)
    judge_expert.main(["--games", "48"], standalone_mode=False)

    [(file, text)] = written.items()
    note, stored = json.loads(text), json.loads(file.read_text(encoding="utf-8"))
    for part in ("last_doubling", "other_seed", "further"):
        assert [move.keys() for move in note.pop(part)] == [move.keys() for move in stored.pop(part)]
    assert note == stored
    assert "expert:route=flowers" in capsys.readouterr().out


def test_judging_outside_a_clone_is_refused_before_any_game(monkeypatch):
    monkeypatch.delattr(judge_expert, "run")
    with pytest.raises(click.ClickException, match="top folder of a clone"):
        judge_expert.main([], standalone_mode=False)
