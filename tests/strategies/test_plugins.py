import re
import shutil
from pathlib import Path

import pytest

from lfsim.simcore.errors import InputError
from lfsim.simcore.native.cache import cache_folder
from lfsim.strategies import view
from lfsim.strategies.loading.player_spec import parse_lineup, parse_player
from tests.playing import ROOT, finish, recorded, setup_of, stored_games, traces, write_strategy

QUICK = "--games 60 --seed 4 --no-report"


def test_the_template_runs_from_any_folder_and_compiles_once(cli):
    assert cli("strategies --new strategies.py").status == 0
    Path("analysis.py").write_text("raise SystemExit('not this one')")
    shutil.rmtree(cache_folder() / parse_player("strategies.py").strategy().__module__, ignore_errors=True)
    assert "Compiling Strategies.draw" in finish(f"run strategies.py adaptive {QUICK}").stderr
    again = finish(f"run strategies.py:caution=0.1 adaptive --set goal_fire=9 {QUICK}")
    assert (again.returncode, "Compiling" in again.stderr) == (0, False)
    assert "already exists" in cli("strategies --new strategies.py").err


def test_a_strategy_that_overrides_nothing_is_adaptive_and_an_edit_is_seen():
    adaptive = traces(setup_of(["adaptive", "random"]), range(50))
    assert traces(setup_of([write_strategy("pass"), "random"]), range(50)) == adaptive
    assert (
        traces(setup_of([write_strategy("def draw(self, game):\n    return INHERIT"), "random"]), range(50)) == adaptive
    )
    assert traces(setup_of([write_strategy("def draw(self, game):\n    return STOP"), "random"]), range(50)) != adaptive


@pytest.mark.parametrize("base", ["Strategy", "Random"])
def test_it_is_asked_about_every_card_even_after_inheriting_a_draw(base):
    name = write_strategy("def draw(self, game):\n    return STOP if len(game.line()) == 2 else INHERIT", base=base)
    events = recorded(setup_of([name, name], {"fragment_stock": 0, "round_cap": 8}), 0)[1].events
    verbs = "".join(event.split()[1][0] for event in events if event.split()[1] in ("draw", "stop"))
    assert verbs == "dds" * 16


def test_memory_belongs_to_one_seat_and_one_game():
    body = "owner = Memory(0)\nrounds = Memory(0)\ndef draw(self, game):\n"
    body += "    assert self.owner in (0, game.me) and self.rounds <= game.round"
    name = write_strategy(f"{body}\n    self.owner, self.rounds = game.me, game.round\n    return INHERIT")
    assert len(traces(setup_of([name] * 4), range(50))) == 50


def test_every_part_of_the_view_reads_the_same_compiled_and_in_python():
    name = write_strategy(
        """
digest = Memory(0)
wolf = Animal("wolf")
tree = Tree("7-wind")
pack = Tag("pack")

def decide(self, game):
    rival, card, tree = game.rivals()[0], self.wolf, self.tree
    seen = [game.last_card, game.next_card, game.actions_left, game.budget, game.victim, game.tree_in_hand, game.me]
    seen += [game.bonus_on_offer, game.players, game.round, game.sacred_tree, game.heat, game.bust_limit]
    seen += [game.total(SUN, rival), game.loneliness(), game.score(FIRE), game.tiles(TREES, rival), game.fragments()]
    seen += [game.rock(), int(game.owns(tree)), game.bonus_after(3), game.tree_stock(tree), game.fragment_stock]
    seen += [game.varan_stock, game.card_cost(card), game.card_yield(card, WIND), game.card_level(card)]
    seen += [int(game.is_solitary(game.last_card)), int(game.is_gregarious(card)), int(game.is_varan(game.last_card))]
    seen += [game.tree_cost(tree), game.tree_yield(tree, WIND), game.goal(FLOWERS), int(game.can(STOP))]
    seen += game.cells() + game.line(rival) + game.deck() + game.discards(rival) + game.market() + game.circle()
    seen += game.jumped_by(7) + [int(1000 * game.bust_chance()), int(1000 * self.random())]
    seen += [game.decision, game.rocks, game.cell_bonus(A1)]
    seen += [int(game.observation()[20]), int(game.option_values()[0, 0]), int(game.action_numbers()[0])]
    seen += [int(game.option_abilities().sum()), int(game.seat_abilities().sum()), game.bust_limit_of(rival)]
    seen += [int(game.card_has_tag(card, self.pack)), int(game.tree_has_tag(tree, self.pack)), game.count(self.pack)]
    seen += [len(game.card_ability(card)), len(game.tree_ability(tree)), game.spirit_ability()[0].amount]
    seen += [int(game.can_repeat(MOVE)), int(game.is_fireproof(rival))]
    for number in seen:
        self.digest = (31 * self.digest + number) % 1000003
    return game.options()[self.digest % len(game.options())]
"""
    )
    assert [member for member in view.MEMBERS if f"game.{member}" not in Path(name).read_text()] == []
    abilities = {"animals.wolf.tags": "pack", "animals.fox.tags": "pack", "ability": "+2 wind per pack"}
    setup = setup_of([name, name, "random"], {"bonus_actions": "optional", "round_cap": 8, **abilities})
    assert traces(setup, range(4), jit=False) == traces(setup, range(4))


@pytest.mark.parametrize("example", ["cautious", "thief", "shopping_list"])
def test_an_example_plays_the_same_games_without_the_compiler(cli, example):
    for folder, flag in (("fast", ""), ("slow", "--no-jit")):
        assert cli(f"run {QUICK} --out {folder} {flag}", ROOT / "examples" / f"{example}.py", "adaptive").status == 0
    assert stored_games("fast").equals(stored_games("slow"))


@pytest.mark.parametrize("flag", ["", "--no-jit"])
@pytest.mark.parametrize(
    "body, told",
    [
        ("def move(self, game):\n    return 11", "chose 11, which is illegal. It could choose: 1, 2"),
        ("def attract(self, game):\n    return DONE", "chose done, which is illegal"),
        ("def action(self, game):\n    return game.options()[9]", "IndexError"),
        ("def action(self, game):\n    return 1 // (game.round - 3) and INHERIT or INHERIT", "mine.py, line 5"),
        ("def action(self, game):\n    return game.total(SUN, 7)", "no such seat"),
        ("def action(self, game):\n    if game.round < 3:\n        return INHERIT", "None"),
    ],
)
def test_a_fault_stops_the_run_and_is_named(cli, body, told, flag):
    outcome = cli(f"run {write_strategy(body)} random {QUICK} --json --out run {flag}")
    assert (outcome.status, outcome.out) == (1, "")
    assert all(part in outcome.err for part in ("Strategy 'mine' failed in game ", "of seed 4", told))
    assert not Path("run/tables").exists()


@pytest.mark.parametrize(
    "body, told",
    [
        ("def draw(self, game):\n    import json\n    return STOP", "line 5: numba cannot compile"),
        ("def draw(self, game):\n    x = 1\n    return game.bust_chanse()", "line 6.*Did you mean 'bust_chance'"),
        ("def draw(self, game):\n    self.count = 1\n    return STOP", "Memory"),
        ("def draw(self, game):\n    return 'stop'", "must return one of the game's choices"),
        ("def draw(self, game):\n    return self.draw(game)", "line 5.*cannot call itself"),
        ("def drow(self, game):\n    return STOP", "Did you mean 'draw'"),
        ("def draw(self, game)\n    return STOP", "line 4"),
        ("x = Animal('wolff')", "Did you mean 'wolf'"),
    ],
)
def test_a_file_that_cannot_run_is_refused_before_any_folder_is_made(cli, body, told):
    outcome = cli(f"run {write_strategy(body)} random --out run")
    assert outcome.status == 2
    assert re.search(told, outcome.err), outcome.err
    assert not Path("run").exists()


def test_code_that_numba_refuses_runs_without_it_and_prints_outside_the_json(cli):
    name = write_strategy("def draw(self, game):\n    import json\n    print(json.dumps({}))\n    return STOP")
    assert "--no-jit" in cli(f"run {name} random").err
    assert cli(f"run {name} random --games 3 --no-jit --no-report --json").json["games"] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_parameters_come_from_the_command_line_or_a_file(encoding):
    Path("shy.toml").write_bytes('Strategy = "Tree_Rush"\r\n[Parameters]\r\nRisk = 0.3\r\n'.encode(encoding))
    assert parse_player("shy.toml").values == parse_player("tree-rush:risk=0.3").values == (("risk", 0.3),)
    assert parse_player("shy.toml:risk=0.1,greed=1").values == (("greed", 1.0), ("risk", 0.1))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("tree-rush:rsk=1", "Did you mean 'risk'"),
        ("tree-rush:risk=2", "from 0.0 to 1.0"),
        ("search:budget=1.5", "whole"),
        ("no.py", "Cannot read"),
    ],
)
def test_a_faulty_parameter_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_player(text)


def test_different_strategies_never_share_a_label(here):
    Path("a").mkdir()
    names = [write_strategy("x = 1"), write_strategy("x = 2", "a/mine.py"), "mine.py"]
    assert [player.label for player in parse_lineup(names)] == [
        f"{here.name}/mine.py",
        "a/mine.py",
        f"{here.name}/mine.py",
    ]


def test_a_name_may_be_any_one_line_of_text():
    Path("one.toml").write_text("strategy = 'random'\nname = 'Noe\u0308 \U0001f469\u200d\U0001f4bb'", encoding="utf-8")
    assert parse_player("one.toml").label == "No\xeb \U0001f469\u200d\U0001f4bb"
