"""Nothing that a user made is lost, and nothing damaged is believed."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lfsim
from lfsim.analysis.runs import behaviour, chunk_store
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.output_ledger import OutputLedger
from lfsim.analysis.training.tune.tuning import Tuning
from tests.playing import LFSIM, ROOT, environment

QUIET = "--seed 3 --workers 1 --no-report --json"
TUNE = f"tune tree-rush --against random --only risk,greed --batch 12 --fresh-games 24 {QUIET} --out best.toml --games"


def files(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock"}


def released(name, folder="format-1-plug-in"):
    shutil.copytree(ROOT / "tests" / "stored" / folder, ".", dirs_exist_ok=True)
    return Path(name, "manifest.json")


def test_only_unchanged_files_of_our_own_are_replaced_or_removed():
    ours, edited, theirs = (Path("out", name) for name in ("ours.txt", "edited.txt", "theirs.txt"))
    for path in (ours, edited):
        OutputLedger(Path("out")).write(path, "first")
    for path in (edited, theirs):
        path.write_text("mine")
    written = OutputLedger(Path("out"))
    names = [written.write(path, "second").name for path in (ours, edited, theirs, edited)]
    assert names == ["ours.txt", "edited-2.txt", "theirs-2.txt", "edited-2.txt"]
    written.remove(Path("out").glob("*.txt"))
    assert {path.name: path.read_text() for path in Path("out").glob("*.txt")} == {
        "edited.txt": "mine",
        "theirs.txt": "mine",
    }


def test_a_resumed_tuning_replaces_its_file_unless_that_was_edited(cli):
    cli(TUNE, 300)
    assert cli(TUNE, 450, "--resume").json["file"] == "best.toml"
    Path("best.toml").write_text(edited := Path("best.toml").read_text() + "# my note\n")
    outcome = cli(TUNE, 600, "--resume")
    assert (outcome.json["file"], "left as it is" in outcome.err) == ("best-2.toml", True)
    assert Path("best.toml").read_text() == edited


def test_a_search_that_goes_otherwise_keeps_its_generations_and_names_the_library(cli, monkeypatch):
    cli(TUNE, 300)
    stored = Manifest.load(Path("best.tuning"))
    replace(stored, libraries=stored.libraries | {"cma": "3.9"}).save(Path("best.tuning"))
    before, start = files(), Tuning._optimiser
    monkeypatch.setattr(Tuning, "_optimiser", lambda self, seed: start(self, seed + 1))
    outcome = cli(TUNE, 600, "--resume")
    assert (outcome.status, "cma was 3.9" in outcome.err, files() == before) == (2, True, True)


def test_any_changed_digit_of_a_manifest_is_noticed_and_nothing_is_touched(cli):
    cli(f"compare random random --games 200 {QUIET} --out run")
    path = Path("run/manifest.json")
    text = path.read_text()
    for found in list(re.finditer("[1-8]", text))[1::97]:
        path.write_text(f"{text[: found.start()]}{int(found[0]) + 1}{text[found.end() :]}")
        if json.loads(path.read_text()) == json.loads(text):
            continue  # a float's seventeenth digit may not change it
        before = files()
        for line in ("report run", "compare --resume --out run", "show run 0"):
            outcome = cli(line)
            assert (outcome.status, "manifest.json is damaged" in outcome.err) == (2, True), found
        assert files() == before


@pytest.mark.parametrize(
    "name, old, new, times",
    [
        ("compare", r'("difference": -?0\.)\d', r"\g<1>9", 1),
        ("run", '"seed": 5', '"seed": 6', 1),
        ("run", '"seed": 5', '"seed": 6', 2),
        ("tournament", '"seed": 5', '"seed": 6', 2),
        ("run", '"games": 24', '"games": 14', 1),
    ],
)
def test_a_released_manifest_has_no_seal_but_must_agree_with_its_games(cli, name, old, new, times):
    path = released(name)
    path.write_text(re.sub(old, new, path.read_text(), count=times))
    before = files(name)
    for line in (f"report {name}", f"{name} --resume --out {name}")[: 1 if name == "compare" else 2]:
        assert "is damaged" in cli(line).err
    assert files(name) == before


@pytest.mark.parametrize("command", ["run", "tournament", "compare", "sweep", "cards", "tune"])
def test_resuming_a_mistyped_folder_starts_nothing(cli, command):
    outcome = cli(f"{command} --resume --out typo --workers 1")
    assert (outcome.status, "holds no run" in outcome.err, files()) == (2, True, {})


def test_a_folder_that_looks_empty_is_used_and_an_extension_misses_nothing(cli):
    Path("run").mkdir()
    Path("run/.DS_Store").write_text("")
    assert cli(f"run random random --games 300 {QUIET} --out run").status == 0
    outcome = cli("run --resume --out run --games 900 --no-report --json")
    assert (outcome.json["games"], "missing" in outcome.err) == (900, False)


def test_the_folder_of_games_never_holds_a_half_written_file(monkeypatch):
    seen = []
    monkeypatch.setattr("os.fsync", lambda _: seen.extend(Path("run").rglob("*.tmp")))
    lfsim.run(["random", "random"], games=600, out="run")
    assert {path.parent for path in seen if ".parquet" in path.name} == {Path("run")}
    assert len(list(Path("run", chunk_store.GAMES).iterdir())) == 3


def test_a_run_folder_stands_alone_and_holds_no_absolute_path(cli, here):
    Path("mine.toml").write_text('strategy = "tree-rush"\n[parameters]\nrisk = 0.3\n')
    Path("rules.toml").write_text("goal_fire = 11\n")
    cli(f"run {here / 'mine.toml'} random --rules {here / 'rules.toml'} --games 50 {QUIET} --out run")
    assert str(here) not in Path("run/manifest.json").read_text()
    for name in ("mine.toml", "rules.toml"):
        Path(name).unlink()
    summary = cli("run --resume --out run --games 99 --no-report --json").json
    assert (summary["games"], summary["by_strategy"][0]["strategy"]) == (99, "mine")


def test_a_released_run_pools_with_todays_until_a_behaviour_in_it_changes(cli, monkeypatch):
    released("run")
    line = "run thief.py adaptive lotus-engine --games 24 --no-report --seed"
    cli(f"{line} 6 --out today")
    monkeypatch.setitem(behaviour.VERSIONS, "adaptive", 2)
    cli(f"{line} 7 --out later")
    assert lfsim.load("run", "today").table("by_seat")["games"].tolist() == [48] * 3
    assert lfsim.load("run", "later").table("by_seat")["games"].tolist() == [24] * 6
    assert "adaptive was at version 1" in cli("run --resume --out today").err
    cli(f"run random random --games 9 {QUIET} --out others")
    assert not Manifest.load(Path("others")).versions_in_play


def test_a_reader_that_leaves_and_a_notebooks_backend_cost_no_report():
    command = [*LFSIM, *["run", "random", "random", "--games", "60", "--out", "run"]]
    unknown = environment(MPLBACKEND="no-such-backend")
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=unknown)
    process.stdout.close()
    told = process.stderr.read()
    assert (process.wait(), "Error" in told, Path("run/report.html").exists()) == (0, False, True), told


READER = """
import numpy as np
from lfsim.strategy import *

WEIGHTS = np.load("weights.npy")

class Reader(Strategy):
    def draw(self, game):
        return STOP if game.bust_chance() > WEIGHTS[0] else INHERIT
"""


def test_players_who_read_different_files_are_never_taken_for_one(cli):
    Path("reader.py").write_text(READER)
    for seed, limit in enumerate((0.0, 0.9)):
        np.save("weights.npy", [limit])
        cli(f"run reader.py random --games 10 --no-report --no-jit --seed {seed} --out {seed}")
    assert lfsim.load("0", "1").table("by_seat")["games"].tolist() == [10] * 4
    assert "what reader reads has changed" in cli("run --resume --out 0 --games 20 --no-jit").err
    for name in ("reader.py", "weights.npy"):
        Path(name).unlink()
    assert cli("run --resume --out 0 --games 20 --no-jit --no-report --json").json["games"] == 20


def test_joining_released_runs_warns_only_of_a_strategy_that_may_read_files():
    paths = [released("run"), released("tournament")]
    assert not any("no hash" in told for told in lfsim.load("run", "tournament").summary["warnings"])
    for path in paths:
        data = json.loads(path.read_text())
        data["strategies"][0]["source"] += "\nimport helper\n"
        path.write_text(json.dumps(data))
    assert any("no hash" in told for told in lfsim.load("run", "tournament").summary["warnings"])
