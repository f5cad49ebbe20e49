"""Stops, damage and resuming."""

import errno
import random
import shlex
import signal
import time
from dataclasses import replace
from pathlib import Path

import pytest

import lfsim
from lfsim.analysis.runs import chunk_store, folders, manifest
from lfsim.analysis.runs.manifest import Manifest
from tests.playing import IS_WINDOWS, finish, interrupt, start, stored_games, write_strategy

QUIET = "--seed 3 --no-report --json"


def parts(folder="run"):
    return sorted(Path(folder).glob("games/*.parquet"))


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)


def results_in(summary):
    kept = {key: value for key, value in summary.items() if key not in ("play_seconds", "out", "report", "file")}
    return kept | {"fixes": list(map(results_in, summary.get("fixes", ())))}


@pytest.mark.parametrize("flag", ["", "--summary-only"])
def test_a_run_killed_at_random_moments_ends_with_the_unbroken_runs_games(cli, flag):
    line, moments = f"run --games 250k {QUIET} {flag}", random.Random(1)
    unbroken = cli(f"{line} --out whole").json
    for _ in range(4):
        process = start(f"{line} --workers 1 --resume --out run")
        assert any("Playing" in told for told in process.stderr)
        time.sleep(moments.uniform(0, 1.0))
        process.kill()
        assert process.wait() == (1 if IS_WINDOWS else -signal.SIGKILL)
    assert results_in(cli("run --resume --out run --no-report --json").json) == results_in(unbroken)
    assert not list(Path("run").rglob("*.tmp"))
    assert flag or stored_games("run").equals(stored_games("whole"))


@pytest.mark.parametrize("number, strategy", [(signal.SIGINT, "search:budget=1000000"), (signal.SIGTERM, "stuck.py")])
def test_a_signal_stops_even_a_slow_strategy_and_tells_how_to_go_on(number, strategy):
    write_strategy("def draw(self, game):\n    while game.round:\n        pass\n    return STOP", "stuck.py")
    process = start(f"run {strategy} random --games 4 --seed 3 --out run")
    wait_for(
        lambda: Path("run/manifest.json").exists() and '"lineup"' in Path("run/manifest.json").read_text(), process
    )
    time.sleep(0.3)
    interrupt(process, number)
    told = process.communicate(timeout=20)[1]
    assert process.returncode == 130
    assert told.endswith(f"lfsim run {strategy} random --games 4 --seed 3 --out run --resume\n")


def test_a_signal_is_heard_while_the_main_thread_is_stuck_in_a_strategy():
    body = "def draw(self, game):\n    print('asked')\n    while game.round:\n        pass\n    return STOP"
    write_strategy(body, "stuck.py")
    with start("play stuck.py --seat 2", PYTHONUNBUFFERED="1") as process:
        try:
            assert any("asked" in told for told in process.stdout)
            interrupt(process)
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_the_printed_command_finishes_a_run_whose_seed_was_picked(cli):
    process = start("run --games 150k --set goal_fire=11 --no-report --out run")
    wait_for(parts, process)
    interrupt(process)
    command = shlex.split(process.communicate()[1].splitlines()[-1])
    assert "incomplete" in lfsim.load("run").summary["warnings"][0]
    assert cli("", *command[1:], "--json").json["games"] == 150_000


LINES = {
    "run": "run --games 3000",
    "tournament": "tournament --players 2 --games 600",
    "sweep": "sweep --vary goal_fire=11,13 --games 600",
    "retune": "sweep mine.py random --vary goal_fire=11 --games 600 --retune --tune-games 4k",
    "cards": "cards adaptive --only wolf,bison,3-sun --games 40",
    "balance": "balance random --free goal_fire=9,15 --players 2 --games 100",
    "tune": "tune tree-rush --only risk,greed --games 3000 --batch 50",
    "compare": "compare random random --smallest 0.08",
}


@pytest.mark.parametrize("command", LINES)
def test_every_command_goes_on_after_a_full_disk(cli, monkeypatch, command):
    write_strategy("x = Parameter(0.5, 0.0, 1.0)")
    line, written = f"{LINES[command]} {QUIET}", []
    unbroken = cli(f"{line} --out whole").json

    def fill_up(path, data, write=chunk_store.write_atomically, **how):
        written.append(path)
        if len(written) > 3:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        write(path, data, **how)

    with monkeypatch.context() as patch:
        for module in (chunk_store, manifest):
            patch.setattr(module, "write_atomically", fill_up)
        stopped = cli(f"{line} --out run")
    assert (stopped.status, stopped.out) == (2, "")
    assert "No space left" in stopped.err and "--resume" in stopped.err
    assert results_in(cli(f"{line.split()[0]} --resume --out run --no-report --json").json) == results_in(unbroken)


@pytest.mark.parametrize("command", ["run", "tournament", "sweep", "cards", "tune"])
def test_more_games_extend_a_finished_run(cli, command):
    line, more = f"{LINES[command]} {QUIET}", {"cards": 70, "tune": 5000, "run": 4321}.get(command, 1000)
    assert cli(f"{line} --out run").status == 0
    extended = cli(f"{line} --games {more} --out run --resume").json
    assert results_in(extended) == results_in(cli(f"{line} --games {more} --out whole").json)
    assert command == "tune" or stored_games("run").equals(stored_games("whole"))


def test_missing_cut_altered_and_foreign_parts_are_named_and_played_again(cli):
    for folder, seed in (("run", 3), ("other", 4)):
        cli(f"run --games 2000 {QUIET} --seed {seed} --out {folder}")
    whole, (missing, cut, altered, foreign, *_) = stored_games("run"), parts()
    missing.unlink()
    cut.write_bytes(cut.read_bytes()[:-50])
    altered.write_bytes(altered.read_bytes()[:99] + b"?" + altered.read_bytes()[100:])
    foreign.write_bytes(parts("other")[3].read_bytes())
    summary = lfsim.load("run").summary
    assert (summary["complete"], summary["games"]) == (False, 1000)
    assert all(part.name in summary["warnings"][0] for part in (missing, cut, altered, foreign))
    assert cut.name in cli("run --resume --out run --no-report").err
    assert stored_games("run").equals(whole)


@pytest.mark.parametrize(
    "change, told",
    [
        ("--set goal_fire=13", "goal_fire was 12, and is now 13"),
        ("--seed 4", "seed was 3"),
        ("mine.py tree-rush:risk=0.1", "parameter risk"),
        ("--games 10", "can only grow"),
        ("--fixed-seats", "fixed_seats"),
        ("edit", "source of"),
    ],
)
def test_resuming_something_else_is_refused(cli, change, told):
    cli(f"run {write_strategy('x = 1')} tree-rush --games 50 {QUIET} --out run")
    before = {path: path.read_bytes() for path in Path("run").rglob("*.*")}
    write_strategy("x = 2" if change == "edit" else "x = 1")
    outcome = cli(f"run --resume --out run {change.replace('edit', '')}")
    assert (outcome.status, told in outcome.err) == (2, True), outcome.err
    assert {path: path.read_bytes() for path in Path("run").rglob("*.*")} == before


@pytest.mark.parametrize("flag", ["", "--summary-only"])
def test_an_engine_that_plays_otherwise_neither_resumes_nor_retells_but_still_reports(cli, monkeypatch, flag):
    cli(f"run --games 50 {QUIET} --out run {flag}")
    replace(Manifest.load(Path("run")), build="0.9+older").save(Path("run"))
    assert cli("show run 7").status == 0
    monkeypatch.setattr("lfsim.simcore.chunks.key_of", lambda seed, series: 1)
    assert "engine's behaviour" in cli("run --resume --games 99 --out run").err
    shown = cli("show run 7")
    assert (shown.status, shown.out, "differently" in shown.err) == (2, "", True)
    assert lfsim.load("run").summary["complete"]


def test_a_second_process_is_kept_out():
    with folders.claim(Path("run"), resume=False):
        second = finish("run --games 10 --out run --resume")
    assert (second.returncode, "Another lfsim is writing" in second.stderr) == (2, True)


def test_a_summary_gives_the_same_tables_and_keeps_no_rows():
    full, summary = (lfsim.run(games=5000, seed=1, summary_only=only, out=str(only)) for only in (False, True))
    assert all(full.table(name).equals(summary.table(name)) for name in full.table_names)
    assert not parts("True")


def test_a_run_begun_in_python_is_extended_by_the_command(cli):
    lfsim.run(["adaptive", "random"], games=100, seed=0, settings={"fire_stock": [5, 5, 4]}, out="run")
    assert cli("run --resume --out run --games 200 --no-report --json").json["games"] == 200
