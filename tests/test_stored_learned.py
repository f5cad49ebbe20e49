"""What the release of commit 0764dc4 stored, and in expected.json how it went on. Never regenerate these files."""

import io
import json
import lzma
import shutil
from pathlib import Path

import numpy as np
import pytest

import lfsim
from lfsim.analysis.runs.stored_run import Run
from lfsim.strategies.learned import shipped
from tests.playing import ROOT
from tests.test_stored_plug_in import keeps

STORED = ROOT / "tests" / "stored" / "format-1-learned"
EXPECTED = json.loads((STORED / "expected.json").read_bytes())


@pytest.fixture(autouse=True)
def stored(here):
    shutil.copytree(STORED, here, dirs_exist_ok=True)


def traces_in(folder):
    return [progress.tally.trace for progress in Run.load(Path(folder)).store.progress]


@pytest.mark.parametrize("name", EXPECTED["runs"])
def test_a_run_opens_is_retold_and_goes_on_to_the_same_games(cli, name):
    results = lfsim.load(name)
    assert keeps(json.loads(json.dumps(results.summary)), json.loads(Path(f"{name}.json").read_bytes()))
    assert results.table_names and all(len(results.table(table).columns) for table in results.table_names)
    assert cli(f"show {name} 0 --record").json == json.loads(Path(f"{name}-0.jsonl").read_bytes())

    then = EXPECTED["runs"][name]
    assert cli(f"{then['command']} --resume --out {name} --games {then['games']} --no-report --json").json["complete"]
    assert traces_in(name) == then["traces"]
    assert not list(Path(name).glob("tables/*-2.csv")), "its own tables were taken for someone else's"


def test_a_run_needs_none_of_the_files_that_its_players_came_from(cli):
    for name in ("trained.npz", "careful.py", "no_moves.py"):
        Path(name).unlink()
    assert cli("show own 0 --record").json == json.loads(Path("own-0.jsonl").read_bytes())


def test_weights_a_plug_in_and_a_subclass_of_expert_play_as_they_did(cli):
    """A subclass follows `expert` to newer weights, unless it is given the old ones."""
    shutil.copyfile(shipped.FOLDER / shipped.FIRST, "first.npz")
    line = "run trained.npz careful.py no_moves.py:weights=first.npz --games 4 --seed 1 --out again --no-report"
    assert cli(line).status == 0
    assert traces_in("again") == EXPECTED["runs"]["own"]["traces"]


@pytest.mark.parametrize("name", EXPECTED["positions"])
def test_a_position_leads_to_the_same_games(cli, name):
    then = EXPECTED["positions"][name]
    lineup = [name.replace("expert", "expert-1") for name in then["lineup"]]
    assert cli(f"run --from {name}.toml --games 12 --seed 1 --out again --no-report", *lineup).status == 0
    assert traces_in("again") == then["traces"]


def test_a_saved_game_goes_on_with_the_same_cards_and_replies(cli, monkeypatch):
    before = json.loads(Path("game.jsonl").read_bytes())["events"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*EXPECTED["game"]["moves"], "quit\n"])))
    assert cli("play --out game.jsonl").status == 0
    assert json.loads(Path("game.jsonl").read_bytes())["events"] == before + EXPECTED["game"]["events"]


def test_an_unfinished_training_goes_on_from_its_checkpoint(cli):
    """Most of the checkpoint's numbers were set to zero before the release saved it, so that it packs small."""
    packed = Path("train/checkpoint.npz.xz")
    packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
    packed.unlink()
    assert cli("train --resume --out train --no-report --json").json["complete"]
    with np.load("trained.npz") as then, np.load("train/trained.npz") as now:
        layers = [name for name in then if name.endswith(".weights")]
        # Another processor may round a gradient otherwise. Training from the start would match almost nowhere.
        agreeing = np.concatenate([(then[name] == now[name])[then[name] != 0] for name in layers])
    assert agreeing.mean() > 0.9
