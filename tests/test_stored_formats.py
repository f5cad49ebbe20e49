"""What users stored with format 1 opens whole. Never regenerate tests/stored/format-1: add a folder beside it."""

import json
import shutil
from pathlib import Path

import pytest

import lfsim
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.strategies.loading.player_spec import parse_player
from tests.playing import ROOT


@pytest.fixture(autouse=True)
def stored(here):
    shutil.copytree(ROOT / "tests" / "stored" / "format-1", here, dirs_exist_ok=True)


@pytest.mark.parametrize("name", ["run", "tournament", "sweep", "compare", "tune"])
def test_a_run_folder_gives_the_figures_it_gave(name):
    results, then = lfsim.load(name), json.loads(Path(f"{name}.json").read_text())

    def compare(now, before):
        if isinstance(before, dict):
            return all(compare(now[key], before[key]) for key in before)
        if isinstance(before, list):
            return len(now) == len(before) and all(map(compare, now, before))
        return now == pytest.approx(before, abs=1e-6)

    assert results.summary["complete"]
    assert compare(json.loads(json.dumps(results.summary)), then)
    assert all(len(results.table(table)) for table in results.table_names)


def test_its_rows_open_and_its_games_are_retold_and_extended(cli):
    assert lfsim.load("run").games().shape == (40, 23)
    assert cli("show run 3 --record").json == json.loads(Path("record.jsonl").read_text())
    assert cli("run --resume --out run --games 30 --no-report --json").json["games"] == 30


def test_a_record_replays(cli):
    assert cli("replay record.jsonl --json").json == json.loads(Path("record.json").read_text())


def test_a_rules_file_and_strategy_files_mean_what_they_meant():
    assert load_rules("rules.toml").changes() == {"goal_fire": 9, "varans_per": "value", "animals.wolf.cost": 4}
    assert parse_player("strategy.toml").values == (("limit", 0.4),)
    assert parse_player("built-in.toml").values == (("risk", 0.3),)


def test_a_later_format_is_refused(cli):
    manifest = Path("run/manifest.json")
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2', 1))
    assert "Upgrade lfsim" in cli("report run").err
