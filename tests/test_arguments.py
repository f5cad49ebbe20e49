"""No argument is ignored in silence, and none of the wrong kind gets past its check."""

import inspect
import json
import os
from pathlib import Path

import numpy as np
import pytest

import lfsim
from lfsim.analysis.runs.session import Session

PAIR = ["random", "random"]
REQUESTS = {
    "run": {"strategies": PAIR},
    "compare": {"first": "random", "second": "random"},
    "tournament": {"strategies": ["random", "adaptive"], "players": 2},
    "sweep": {"strategies": PAIR, "vary": {"goal_fire": [11]}},
    "balance": {"strategies": PAIR, "free": {"goal_fire": [11]}, "players": 2},
    "cards": {"strategies": PAIR, "only": "wolf"},
    "tune": {"strategy": "adaptive", "against": "random"},
    "train": {"against": "random"},
    "report": {"folder": "run", "no_report": True},
    "advise": {"file": "position.toml"},
    "review": {"source": "run", "game": 0},
    "replay": {"file": "game.jsonl"},
    "show": {"folder": "run", "game": 0},
}
WRONG = [
    object(),
    b"x",
    [None],
    {1: 2},
    {"goal_fire": None},
    np.eye(2),
    "\ud800",
    "é" * 4_000_000,
    10**5000,
    range(10**12),
]


class Began(Exception):
    pass


@pytest.fixture
def no_games(monkeypatch):
    """An experiment ends as soon as it has been checked."""

    def begin(session):
        raise Began

    results = lfsim.run(PAIR, games=2, seed=1, out="run")
    Path("game.jsonl").write_text(json.dumps(lfsim.show(results, 0, record=True).summary))
    lfsim.advise(new="position.toml")
    monkeypatch.setattr(Session, "__enter__", begin)


@pytest.mark.parametrize("command", REQUESTS)
def test_a_value_of_the_wrong_kind_or_size_is_refused_in_a_short_message(no_games, command):
    function = getattr(lfsim, command)
    for name in inspect.signature(function).parameters:
        for value in WRONG:
            with pytest.raises(lfsim.InputError) as caught:
                function(**REQUESTS[command] | {name: value})
            assert len(str(caught.value)) < 600, name


@pytest.mark.parametrize(
    "call, told",
    [
        (lambda: lfsim.run(resume="no", out="run"), "`resume` must be True or False, not 'no'."),
        (lambda: lfsim.run(resume=True, out=5), "`out` must name a file or folder, not 5."),
        (lambda: lfsim.run(rules=""), "`rules` must name a file"),
        (lambda: lfsim.run(out="a" * 300), "too long for the name of a file"),
        (lambda: lfsim.train(from_=""), "`from_` must be one strategy"),
        (lambda: lfsim.train(minutes=True), "`minutes` must be above 0"),
        (lambda: lfsim.compare(PAIR, "random"), "'first' must be one strategy"),
        (lambda: lfsim.sweep("random", vary={"goal_fire": 11}, even="strategies"), "two different strategies"),
        (
            lambda: lfsim.tune("adaptive", players=4, against=[f"adaptive:risk={n / 99}" for n in range(25)]),
            "limit is 24",
        ),
        (lambda: lfsim.show(None, 0), "'folder' must name a file or folder"),
        (lambda: lfsim.load(5), "must name a file or folder"),
        (lambda: lfsim.load("run").report(5), "`out` must name"),
        (lambda: lfsim.load("run").table(["by_seat"]), "no table"),
        (lambda: lfsim.load("run").chart("by_seat", "left"), "`ax` must be matplotlib's Axes"),
    ],
)
def test_the_message_names_the_argument(no_games, call, told):
    with pytest.raises(lfsim.InputError) as caught:
        call()
    assert told in str(caught.value)


@pytest.mark.parametrize(
    "command, more, told",
    [
        ("run", {"encoding": "cp1251"}, "`encoding` has no effect"),
        ("run", {"workers": 2, "no_jit": True}, "`workers` has no effect with `no_jit=True`"),
        ("sweep", {"tune_games": 9000}, "`tune_games` has no effect without `retune=True`"),
        ("sweep", {"train_games": 9000}, "`train_games` has no effect without `retrain=True`"),
        ("sweep", {"retune": True}, "`retune` has no effect here"),
        ("balance", {"by_size": True}, "`by_size` has no effect"),
        ("train", {"from_": "master"}, "Only the network of master is trained"),
    ],
)
def test_an_argument_with_nothing_to_do_gets_a_warning(no_games, caplog, command, more, told):
    for request in (REQUESTS[command], REQUESTS[command] | more):
        assert not caplog.messages
        with pytest.raises(Began):
            getattr(lfsim, command)(**request)
    assert [told in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    "line, told",
    [
        ("advise --new mine.toml --set goal_fire=9", "--set has no effect with --new."),
        ("review run --calibration --html page.html", "--html has no effect with --calibration."),
        ("review missing.jsonl --table 1", "--table has no effect without a run folder"),
    ],
)
def test_coaching_tells_of_a_flag_with_nothing_to_do(cli, line, told):
    cli("run random random --games 2 --set round_cap=2 --no-report --out run")
    assert told in cli(line).err


def test_a_flag_that_is_overruled_gets_a_warning(cli):
    outcome = cli("run random random --games 2 --rules rulebook --rules summary --no-report --all --json")
    assert outcome.json["games"] == 2
    assert "--rules is given 2 times, and only the last counts." in outcome.err
    assert "--all has no effect with --json" in outcome.err
    assert (
        "Warning"
        not in cli("run random random --games 2 --set laps=on --set goal_fire=9 --no-report").err.split("Playing")[0]
    )


def test_a_set_of_strategies_is_seated_alike_in_every_process():
    results = lfsim.run({"tree-rush", "random", "adaptive"}, games=1, fixed_seats=True)
    assert results.games()["strategy"].tolist() == ["adaptive", "random", "tree-rush"]


def test_a_tilde_is_the_home_folder(monkeypatch, here):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(here / "home"))
    assert lfsim.run(PAIR, games=2, out="~/run").folders == [here / "home" / "run"]
    assert not Path("~").exists()


def test_the_commands_that_it_suggests_can_be_pasted(cli):
    quote = '"' if os.name == "nt" else "'"
    assert f"--rules {quote}{Path('my game', 'rules.toml')}{quote}" in cli("components --out", "my game").out
    assert f"compare {quote}my bot.py{quote} adaptive" in cli("strategies --new", "my bot.py").out
