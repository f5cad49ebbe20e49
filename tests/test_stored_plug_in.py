"""A run of each command, with a plug-in seated, as release 1.0.0 stored it. Never regenerate these folders."""

import json
import shutil
from pathlib import Path

import pytest

import lfsim
from tests.playing import ROOT

COMMANDS = ["run", "tournament", "compare", "sweep", "cards", "tune"]


@pytest.fixture(autouse=True)
def stored(here):
    shutil.copytree(ROOT / "tests" / "stored" / "format-1-plug-in", here, dirs_exist_ok=True)


def keeps(now, before):
    """Whether every key is still there, and every count unchanged."""
    if isinstance(before, dict):
        return all(key in now and keeps(now[key], before[key]) for key in before)
    if isinstance(before, list) and before and isinstance(before[0], dict):
        return all(any(keeps(row, old) for row in now) for old in before)
    return now == before if type(before) is int else True


@pytest.mark.parametrize("name", COMMANDS)
def test_it_reports(name):
    before = json.loads(Path(f"{name}.json").read_text())
    before = {key: value for key, value in before.items() if key not in ("out", "report", "play_seconds", "file")}
    assert keeps(json.loads(json.dumps(lfsim.load(name).summary)), before)


@pytest.mark.parametrize("name", COMMANDS[:-1])
def test_its_games_are_retold(cli, name):
    assert cli(f"show {name} 3 --record").json == json.loads(Path(f"{name}-3.jsonl").read_text())


@pytest.mark.parametrize("name", COMMANDS)
def test_it_is_extended(cli, name):
    games = json.loads(Path(name, "manifest.json").read_text())["games"]
    assert cli(f"{name} --resume --out {name} --games {2 * games} --no-report --json").json["complete"]
