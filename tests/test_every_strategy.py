"""Every command takes every kind of strategy. The games are few and one round long, so that this stays quick."""

import io
from pathlib import Path

import pytest

import lfsim
from lfsim.simcore.messages import Call
from lfsim.strategies.learned import shipped
from lfsim.strategy import STOP, Expert, Parameter, Strategy


class Shy(Strategy):
    limit = Parameter(0.3, 0.0, 1.0, "It stops when a bust is likelier than this")

    def draw(self, game):
        return STOP if game.bust_chance() > self.limit else super().draw(game)


class Fiery(Expert):
    route = "fire"


TYPED = {
    "heuristic": "tree-rush",
    "random": "random",
    "search": "search:budget=10",
    "expert": "expert",
    "master": "master:budget=10",
    "npz": "net.npz",
    "toml": "hot.toml",
    "plug-in": "mine.py",
}
KINDS = TYPED | {"class": Shy, "expert's subclass": Fiery}
LEARNED = {"expert", "master", "npz", "toml", "expert's subclass"}
TUNABLE = {"heuristic", "search", "plug-in", "class"} | LEARNED
SHORT = {"settings": {"round_cap": 1}, "seed": 1, "workers": 1}
QUICK = SHORT | {"out": "run", "no_report": True}


@pytest.fixture
def strategy(kind, cli):
    Path("net.npz").write_bytes(shipped.file_of(shipped.GENERAL).read_bytes())
    Path("hot.toml").write_text('strategy = "net.npz"\n[parameters]\nroute = "fire"\n')
    cli("strategies --new mine.py")
    return KINDS[kind]


@pytest.fixture
def do(kind, cli):
    """Do a command at the terminal, or for a class in Python. Gives the error, if there is one."""

    def do(command, *positional, **keywords):
        if kind in TYPED:
            outcome = cli(str(Call(command, positional, keywords)).strip("`").removeprefix("lfsim"))
            assert bool(outcome.out) == (outcome.status == 0)
            return outcome.err if outcome.status else None
        try:
            assert getattr(lfsim, command)(*positional, **keywords).summary
        except lfsim.InputError as error:
            return str(error)
        return None

    return do


def labels_in(folder):
    return set(lfsim.load(folder).games()["strategy"])


@pytest.mark.parametrize("kind", TYPED)
def test_it_is_described(cli, strategy):
    (described,) = cli("strategies --json", strategy).json["strategies"]
    told = cli("strategies", strategy)
    assert told.status == 0
    assert all(parameter["name"] in told.out for parameter in described["parameters"])
    assert described["name"] in told.out


def test_a_choice_is_listed_by_its_words(cli):
    row = next(line for line in cli("strategies expert:route=fire").out.splitlines() if line.startswith("  route"))
    assert row.split()[:7] == ["route", "fire", "any,", "trees,", "fire", "or", "flowers"]


@pytest.mark.parametrize("kind", TYPED)
def test_a_person_can_sit_down_against_it(cli, strategy, monkeypatch):
    for line in (f"play {strategy} --seat 2 --seed 1 --set round_cap=1 --out game.jsonl", "play --out game.jsonl"):
        monkeypatch.setattr("sys.stdin", io.StringIO("stop\n"))
        assert cli(line).status == 0
    assert '"1 draw' in Path("game.jsonl").read_text()


@pytest.mark.parametrize("kind", KINDS)
class TestEveryKind:
    def test_its_run_is_resumed_reported_shown_and_reviewed(self, do, strategy):
        assert not do("run", strategy, "adaptive", games=2, sample=1, **QUICK)
        assert not do("run", games=4, resume=True, out="run", no_report=True)
        assert len(lfsim.load("run").games()) == 8
        assert not do("report", "run", no_report=True)
        assert not do("show", "run", 3, why=True)
        assert not do("review", "run", 3, by=strategy, games=2, seed=1, workers=1)
        assert not do("review", "run", calibration=True)

    def test_it_plays_on_from_a_position(self, do, strategy):
        lfsim.run("adaptive", "adaptive", games=1, **QUICK | {"out": "first"})
        Path("position.toml").write_text(lfsim.show("first", 0, position="1:1").summary["toml"])
        assert not do("advise", "position.toml", by=strategy, games=2, seed=1, workers=1)
        assert not do("run", strategy, from_="position.toml", games=2, decisions=True, **QUICK)
        assert len(labels_in("run")) == 1

    def test_it_is_compared(self, do, strategy):
        assert not do("compare", strategy, "adaptive", field=strategy, games=2, **QUICK)
        assert "adaptive" in labels_in("run")

    def test_it_enters_a_tournament(self, do, strategy):
        assert not do("tournament", strategy, "adaptive", players=2, games=2, **QUICK)
        assert len(labels_in("run")) == 2

    def test_it_sweeps_and_is_retrained_if_it_learns(self, do, strategy, kind):
        request = {"vary": {"goal_fire": 11}, "players": 2, "games": 2, **QUICK}
        assert not do("sweep", strategy, retune=True, tune_games=7500, **request)
        refusal = do("sweep", strategy, retrain=True, train_games=2, **request | {"out": "retrained"})
        assert refusal is None if kind in LEARNED else "needs a learned player" in refusal

    def test_it_balances(self, do, strategy):
        assert not do("balance", strategy, free={"goal_fire": 11}, players=2, changes=1, games=2, **QUICK)
        assert "fixes" in lfsim.load("run").table_names

    def test_it_prices_a_card(self, do, strategy):
        assert not do("cards", strategy, only="wolf", players=2, games=2, **QUICK)
        assert lfsim.load("run").table("animals")["name"].tolist() == ["wolf"]

    def test_it_is_tuned_if_it_has_numbers(self, do, strategy, kind):
        # A search must keep its small budget.
        only = {"search": {"only": "doubt"}, "master": {"only": "trust"}}.get(kind, {})
        refusal = do("tune", strategy, against=strategy, games=30, batch=1, fresh_games=2, **only, **QUICK)
        if kind in TUNABLE:
            assert not refusal
            assert not do("run", "run/tuned.toml", strategy, games=2, **QUICK | {"out": "tuned"})
        else:
            assert "no parameters to tune" in refusal

    def test_it_is_trained_against_and_from_if_it_learns(self, do, strategy, kind):
        request = {"against": strategy, "players": 2, "games": 2, "fresh_games": 2, **QUICK}
        refusal = do("train", from_=strategy, **request)
        if kind not in LEARNED:
            assert "no network to go on from" in refusal
            refusal = do("train", **request)
        assert not refusal
        assert Path("run/trained.npz").exists()
