"""Results stand for their folders, and a variant is called by its name."""

import io
import shutil
from pathlib import Path

import pytest

import lfsim

PAIR = ["adaptive", "random"]
SHORT = {"round_cap": 3}


@pytest.mark.parametrize("kept", ["rows", "tallies", "nothing"])
def test_results_are_taken_wherever_a_folder_is(kept):
    results = lfsim.run(PAIR, games=6, seed=1, settings=SHORT, summary_only=kept == "tallies", out="run")
    story = lfsim.show("run", 5).summary
    review = lfsim.review("run", 5, by="adaptive", games=2, seed=1).summary
    if kept == "nothing":
        shutil.rmtree("run")
        with pytest.raises(lfsim.InputError, match="no longer holds these games"):
            results.games()
    assert lfsim.show(results, 5).summary == story
    assert lfsim.review(results, 5, by="adaptive", games=2, seed=1).summary == review
    assert lfsim.load(results).table("by_seat").equals(results.table("by_seat"))
    assert Path(lfsim.report(results, no_report=True).summary["out"], "tables", "by_seat.csv").exists()


def test_several_results_are_joined_and_keep_their_names():
    before, after = (lfsim.run(PAIR, games=6, seed=1, settings={"goal_fire": goal}) for goal in (12, 9))
    both = lfsim.report(before, after, name=["printed", "quick"], no_report=True)
    assert both.folders == lfsim.load([before, after.folders[0]]).folders == before.folders + after.folders
    assert lfsim.load(both).table("by_seat").equals(both.table("by_seat"))
    with pytest.raises(lfsim.InputError, match="hold 2 runs"):
        lfsim.show(both, 0)


def test_older_results_do_not_overwrite_the_report_of_more_games():
    first = lfsim.run(PAIR, games=6, seed=1, out="run")
    assert lfsim.run(games=12, resume=True, out=first).summary["games"] == 12
    newer = Path("run/tables/by_seat.csv").read_bytes()
    again = lfsim.report(first, no_report=True).summary
    assert (again["games"], again["out"] != "run") == (6, True)
    assert Path("run/tables/by_seat.csv").read_bytes() == newer


def test_results_find_their_folder_from_another(monkeypatch, here):
    results = lfsim.run(PAIR, games=6, seed=1, out="run")
    (here / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert len(results.games()) == 12
    assert lfsim.show(results, 0).summary["game"] == 0
    assert lfsim.report(results, no_report=True).summary["out"] == str(here / "run")
    assert not list(Path().iterdir())


MANY = {"goal_fire": 9, "goal_trees": 9, "goal_flowers": 9, "bust_limit": 4, "market_width": 3}


@pytest.mark.parametrize(
    "flags, name",
    [
        ("--rules quick.toml", "quick.toml"),
        ("--rules quick.toml --set laps=on", "quick.toml with laps=true"),
        ("--rules rulebook", "the rulebook preset"),
        ("--rules wolves/rules.toml --animals wolves/animals.csv --trees wolves/trees.csv", "wolves"),
        ("--trees wolves/trees.csv", "the standard rules"),
        ("--set goal_fire=9", "goal_fire=9"),
        (
            " ".join(f"--set {key}={value}" for key, value in MANY.items()),
            "goal_trees=9, goal_fire=9 and 3 more changes",
        ),
    ],
)
def test_a_variant_is_called_by_its_name_from_start_to_report(cli, flags, name):
    Path("quick.toml").write_text("".join(f"{key} = {value}\n" for key, value in MANY.items()))
    cli("components --out wolves --set animals.wolf.cost=1")
    assert f"under {name}." in cli(f"run random random --games 2 --seed 1 --no-report --out run {flags}").err
    Path("quick.toml").unlink()
    resumed = cli("run --resume --out run --games 4 --no-report --json")
    assert f"under {name}." in resumed.err
    assert name in resumed.json["scope"]
    assert name in " ".join(cli("show run 0").out.split()[:40])


def test_a_saved_game_keeps_the_name_of_its_variant(cli, monkeypatch):
    for line in ("play random --rules rulebook --out game.jsonl", "play --out game.jsonl"):
        monkeypatch.setattr("sys.stdin", io.StringIO("stop\n"))
        assert "under the rulebook preset." in cli(line).out


def test_a_setting_of_a_sweep_does_not_take_its_baselines_name(cli):
    cli("sweep random random --rules rulebook --vary goal_fire=9 --games 2 --no-report --out run")
    assert ["rulebook" in cli(f"show run 0 --table {table}").out for table in (0, 1)] == [True, False]
