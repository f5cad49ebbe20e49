import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from lfsim.analysis.arguments import each_named
from lfsim.scripts.cli import lfsim
from lfsim.scripts.flags import COUNT
from tests.playing import LFSIM, environment, finish, stored_games


def test_a_run_from_start_to_report_to_one_game_and_back(cli):
    run = finish("run --games 500 --seed 0 --out run")
    assert run.returncode == 0
    assert "Win rate by seat" in run.stdout
    assert "Win rate by seat and condition" in cli("report run --all --out all").out
    assert run.stdout.splitlines()[-1] == f"Report: {Path('run', 'report.html')}"
    page = Path("run/report.html").read_bytes()
    assert cli("report run --json").json["seed"] == 0
    assert Path("run/report.html").read_bytes() == page

    rows = stored_games("run").query("game == 499")
    assert f"({rows.query('win_share > 0')['strategy'].iloc[0]}) by" in cli("show run 499").out.splitlines()[-1]
    Path("game.jsonl").write_text(cli("show run 499 --record").out)
    assert cli("replay game.jsonl --json").json == {
        "finished": True,
        "winners": rows.query("win_share > 0")["seat"].tolist(),
        "rounds": rows["rounds"].iloc[0],
        "scores": rows[["trees", "fire", "flowers"]].to_dict("records"),
    }


def test_the_json_of_a_run_has_its_promised_keys_and_a_seed_is_picked_and_told(cli):
    outcome = cli("run random tree-rush random --games 100 --no-report --json")
    summary = outcome.json
    assert f"seed {summary['seed']}" in outcome.err
    assert (summary["games"], summary["players"], summary["unfinished"]) == (100, 3, 0)
    assert summary["mean_rounds"] > 1 and summary["play_seconds"] > 0
    for table, name, rate, rows in (
        ("by_strategy", "strategy", "win_rate", 2),
        ("by_seat", "seat", "win_rate", 3),
        ("by_condition", "condition", "share", 3),
    ):
        assert [{name, "games", rate, "low", "high"} <= set(row) for row in summary[table]] == [True] * rows
    assert Path(summary["out"]).parent == Path("results/runs")
    assert not list(Path().rglob("*.png"))


def test_any_number_of_workers_stores_the_same_games(cli):
    for workers in (1, 2, 5):
        cli(f"run --games 3001 --seed 1 --no-report --workers {workers} --out {workers}")
    assert stored_games("1").equals(stored_games("2")) and stored_games("1").equals(stored_games("5"))
    assert stored_games("1")["game"].tolist() == [game for game in range(3001) for _ in range(3)]


def test_show_and_replay_follow_a_variants_rules(cli):
    cli("components --out mine --set animals.bear.name=grizzly")
    cli("run --games 5 --seed 1 --no-report --animals mine/animals.csv --set goal_trees=6 --out run")
    record = cli("show run 4 --record").out
    Path("game.jsonl").write_text(record)
    assert "draw grizzly" in record
    assert cli("replay game.jsonl --json").json["finished"]


def test_replay_goes_on_after_an_illegal_game_and_exits_1(cli):
    cli("run --games 1 --seed 1 --no-report --out run")
    good = json.loads(cli("show run 0 --record").out)
    Path("games.jsonl").write_text(f"{json.dumps(good | {'events': ['1 draw bear', '2 stop']})}\n{json.dumps(good)}\n")
    outcome = cli("replay games.jsonl --json")
    first, second = map(json.loads, outcome.out.splitlines())
    assert (outcome.status, first["event"], second["finished"]) == (1, 2, True)


@pytest.mark.parametrize(
    "line, told",
    [
        ("run tree-rsh random", "Did you mean 'tree-rush'"),
        ("run random", "2 to 4 players, not 1"),
        ("run random random random random random", "not 5"),
        *((f"run --games {games}", "not a number of games") for games in ("0", "-5", "1.5", "1.000", "1e13", "many")),
        ("run --seed -1", "--seed"),
        ("run --workers 0", "--workers"),
        ("run --out a-file", "it is a file"),
        ("run --out a-file/run", "Cannot write"),
        ("run --out taken", "already holds a run"),
        ("run --out .", "holds other files"),
        ("run --resume", "needs --out"),
        ("sweep --resume --out taken", "a run of `lfsim run`"),
        ("run --set goal_fire", "KEY=VALUE"),
        ("run --set first_seat=4", "only 3 play"),
        ("run --rules none.toml", "Cannot read none.toml"),
        ("report .", "not a run folder"),
        ("show taken 5", "Its games are 0 to 4"),
        ("show taken 0 --table 1", "no table 1"),
        ("show taken 0 --html a-file", "already exists"),
        ("replay a-file", "not valid JSON"),
        ("tournament random random", "different strategies"),
        ("tournament --players 5", "2 to 4"),
        ("compare random", "two strategies"),
        ("compare random random --field random random random random", "not 5"),
        ("compare random random --alpha nan", "above 0"),
        ("sweep", "what to vary"),
        ("sweep --vary goal_fire=15..10", "low to high"),
        ("sweep --vary goal_fire=1..99999", "limit is 500"),
        ("sweep --vary goal_fire=0..3", "out of range"),
        ("sweep --vary adaptive.risk=0,1", "no seated strategy"),
        ("sweep --vary goal_fire=11 --retune --tune-games 5", "One generation"),
        ("tune random", "no parameters"),
        ("tune adaptive --games 10", "Raise --games"),
        ("cards random random --players 3", "Leave it out"),
        ("strategies --new mine.txt", "ends in .py"),
        ("strategies expert --new mine.py", "one or the other"),
        ("bench --peer no-such-program", "Cannot run"),
        ("bench --only enjin", "engine"),
        ("bench --only variant", "needs other rules"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(cli, line, told):
    cli("run --games 5 --no-report --out taken")
    Path("a-file").write_text("mine")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    outcome = cli(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert told in outcome.err
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_counts_and_lists_as_people_type_them():
    assert {COUNT.convert(text, None, None) for text in ("1e6", "1_000_000", "1M", "1,000,000", "1000k", "0.001b")} == {
        10**6
    }
    assert each_named(["a:x=1,y=2,b", "c"]) == ["a:x=1,y=2", "b", "c"]


def test_strategies_are_listed_with_documented_parameters(cli):
    listed = cli("strategies --json").json["strategies"]
    assert [strategy["name"] for strategy in listed] == [
        "tree-rush",
        "fire-extinguisher",
        "lotus-engine",
        "adaptive",
        "search",
        "novice",
        "casual",
        "regular",
        "expert",
        "expert-1",
        "panel",
        "master",
        "random",
    ]
    for row in (row for strategy in listed for row in strategy["parameters"]):
        assert row["meaning"]
        assert row["default"] in row["words"] if "words" in row else row["low"] <= row["default"] <= row["high"]
    assert "highest chance of a bust" in cli("strategies tree-rush").out


@pytest.mark.parametrize("name", lfsim.commands)
def test_every_help_has_an_example_that_parses(cli, name):
    for example in cli(f"{name} --help").out.partition("Example:")[2].strip().split("\n"):
        program, command, *arguments = shlex.split(example)
        assert (program, command) == ("lfsim", name)
        lfsim.commands[name].make_context(name, arguments)


@pytest.mark.parametrize(
    "line, unwanted",
    [
        ("--help", "numba pandas matplotlib numpy"),
        ("run --games 9 --no-report", "matplotlib dask distributed cma openpyxl"),
    ],
)
def test_heavy_libraries_wait_until_they_are_needed(line, unwanted):
    timings = finish(line, PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
    imported = {row.rpartition("|")[2].strip() for row in timings}
    assert "click" in imported
    assert not imported & set(unwanted.split())


def test_a_terminal_gets_a_progress_bar():
    termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminal")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [*LFSIM, "run", "--games", "2000", "--no-report"]
    subprocess.run(command, stderr=terminal, stdout=subprocess.DEVNULL, env=environment(), check=True)
    assert "games/s" in os.read(screen, 10_000).decode()


def test_the_benchmark_sets_each_measure_beside_a_peer(cli, monkeypatch):
    from lfsim.scripts.bench import processes, sections

    # The same measures, but for the empty cache: compiling afresh would double this suite's time.
    monkeypatch.setenv("PYTHONPATH", environment()["PYTHONPATH"])
    monkeypatch.setattr(sections, "timed_run", lambda *words, **_: processes.timed_run(*words))
    monkeypatch.setattr(sections, "LEARNED_EFFORTS", {"expert": 50})
    Path("peer.py").write_text("import json, sys\nprint(json.dumps({'games_per_second': 1000 * int(sys.argv[1])}))")
    results = cli(
        "bench --games 200 --repeats 1 --only engine,variant,expert,compile,size --set ability=fireproof --json --peer",
        f"{shlex.quote(sys.executable)} peer.py {{players}}",
    ).json
    found = {(row["name"], row["unit"]): row["median"] for row in results["measures"]}
    assert found["peer, 4 players, 1 worker", "games/s"] == 4000
    ratio = found["random against the peer, 3 players", "x"]
    assert ratio == pytest.approx(found["random, 3 players, 1 worker", "games/s"] / 3000)
    assert found["expert against the peer, 3 players", "x"] == found["expert, 3 players, 1 worker", "games/s"] / 3000
    assert found["named: ability=fireproof against the standard game", "x"] > 0
    assert {row["section"] for row in results["measures"]} == {"speed", "start", "size", "ratios"}
