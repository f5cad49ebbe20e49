"""A user's class plays as it was written, and as it was when it was named: here, on a worker and from a run folder."""

import collections
import enum
import json
import math
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

from lfsim.simcore.errors import InputError, StrategyError
from lfsim.strategies.assets import save_assets
from lfsim.strategies.loading.capturing import is_installed
from lfsim.strategies.loading.labels import players_called
from lfsim.strategies.loading.player import Player
from lfsim.strategies.loading.player_spec import parse_lineup, parse_player
from lfsim.strategy import DRAW, INHERIT, STOP, Choice, Memory, Parameter, Random, Strategy, TreeRush
from tests.playing import environment, setup_of, traces

GAMES = range(12)
SCALE = np.array([1.0, 2.0])
Bounds = collections.namedtuple("Bounds", "low high")
BOUNDS = Bounds(0.0, 0.9)


class Mood(enum.IntEnum):
    CALM = 1


@numba.njit("float64(float64)")
def bounded(chance):
    return min(max(chance, BOUNDS.low), BOUNDS.high)


def danger(game):
    return bounded(math.fabs(game.bust_chance()) * SCALE[Mood.CALM.value] / 2)


class Shy(Strategy):
    limit = Parameter(0.3, 0.0, 1.0)

    def draw(self, game):
        return STOP if danger(game) > self.limit else super().draw(game)


class PlainShy(Strategy):
    limit = Parameter(0.3, 0.0, 1.0)

    def draw(self, game):
        return STOP if min(game.bust_chance(), 0.9) > self.limit else INHERIT


def games_of(spec, jit=True):
    return traces(setup_of([spec, "random"]), GAMES, jit=jit)


def stored_and_read(player):
    save_assets(player.assets, Path("run"))
    return Player.from_json(json.loads(json.dumps(player.to_json())), Path("run"))


def test_a_class_with_helpers_and_super_plays_as_its_plain_twin_compiled_or_not():
    expected = games_of(PlainShy(limit=0.1), jit=False)
    assert expected != games_of(PlainShy, jit=False)
    assert games_of(Shy(limit=0.1)) == games_of(Shy(limit=0.1), jit=False) == expected
    assert (parse_player(Shy(limit=0.1)).label, parse_player(Shy).warnings) == ("shy:limit=0.1", [])
    assert parse_player(TreeRush(risk=0.3)) == parse_player("tree-rush:risk=0.3")


def test_it_plays_in_another_process_that_has_only_the_player():
    Path("player").write_bytes(pickle.dumps(stored_and_read(parse_player(Shy(limit=0.1)))))
    expected = games_of(Shy(limit=0.1))
    code = "import pickle, logging; from tests.playing import *; logging.basicConfig(level='INFO')\n"
    code += "print(traces(setup_of([pickle.load(open('player', 'rb')), 'random']), range(12)))"
    done = subprocess.run([sys.executable, "-c", code], env=environment(), capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (str(expected), "")


def test_a_player_is_what_its_class_read_when_it_was_named(monkeypatch):
    before, games = parse_player(Shy), games_of(Shy, jit=False)
    assert parse_player(Shy).identity == before.identity
    monkeypatch.setitem(globals(), "SCALE", SCALE * 9)
    assert list(parse_player(Shy).changes_since(before)) == ["what shy reads has changed: SCALE"]
    assert games_of(Shy, jit=False) != games_of(before, jit=False) == games


def test_super_goes_up_a_chain_of_classes_and_gives_a_real_choice():
    most = 2

    class Short(Random):
        def longest(self):
            return most

        def draw(self, game):
            return STOP if len(game.line()) >= self.longest() else INHERIT

    class Longer(Short):
        def longest(self):
            return super().longest() + 1

        def decide(self, game):
            choice = super().decide(game)
            if not game.can(choice) or choice in (-103, -104):
                raise ValueError("not a choice")
            return choice

    class Three(Random):
        def draw(self, game):
            return STOP if len(game.line()) >= 3 else INHERIT

    assert games_of(Longer) == games_of(Longer, jit=False) == games_of(Three, jit=False)


def test_super_answers_only_the_decision_at_hand():
    class Muddled(Random):
        def action(self, game):
            return super().draw(game)

    with pytest.raises(StrategyError, match=r"answers the decision 'draw' only.*test_classes.py, line"):
        games_of(Muddled, jit=False)


def test_a_class_without_a_source_is_stored_too():
    typed = {"Random": Random, "STOP": STOP, "DRAW": DRAW, "__name__": "__main__"}
    exec("class Once(Random):\n  def draw(self, game):\n    return STOP if game.line() else DRAW", typed)

    class Once(Random):
        def draw(self, game):
            return STOP if game.line() else DRAW

    assert games_of(stored_and_read(parse_player(typed["Once"])), jit=False) == games_of(Once, jit=False)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="later bytecode has no room for the change")
def test_super_needs_no_source():
    typed = {"Random": Random, "__name__": "__main__"}
    exec("class Same(Random):\n  def draw(self, game):\n    return super().draw(game) + 0", typed)

    class Same(Random):
        def draw(self, game):
            return INHERIT

    assert games_of(typed["Same"]) == games_of(typed["Same"], jit=False) == games_of(Same, jit=False)


def test_a_package_installed_in_a_folder_of_its_own_is_named_and_not_copied(here):
    module = {"__name__": "pack.part", "__file__": str(here / "pack" / "part.py")}
    assert not is_installed(module)
    Path("target/pack-1.0.dist-info").mkdir(parents=True)
    assert is_installed(module | {"__file__": str(here / "target" / "pack" / "part.py")})


def test_a_word_is_a_parameter_and_a_tuned_class_is_a_strategy_file():
    class Moody(Random):
        mood = Choice(("bold", "shy"))
        seen = Memory(0)

        def draw(self, game):
            return STOP if self.mood == 1 else INHERIT

    player = parse_player(Moody(mood="Shy"))
    for path, data in player.strategy_files(Path("best.toml"), "").items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    assert parse_player("best.toml").identity == player.identity
    assert player.typed_values() == {"mood": "shy"}
    assert games_of("best.toml", jit=False) != games_of(Moody, jit=False)
    with pytest.raises(InputError, match="Choose from: bold, shy"):
        parse_player(Moody(mood="sly"))


def write_project(folder, longest=2, extra=0, weight=0):
    Path(folder).mkdir(exist_ok=True)
    np.savetxt(f"{folder}/weights.txt", [weight, 0])
    Path(folder, "helpers.py").write_text(f"import numba\n@numba.njit\ndef extra():\n    return {extra}\n")
    Path(folder, "base.py").write_text(
        f"from lfsim.strategy import *\nLONGEST = {longest}\n"
        "class Base(Random):\n    def longest(self):\n        return LONGEST\n"
    )
    Path(folder, "bot.py").write_text(
        "import pathlib, numpy, helpers\nfrom base import Base, DRAW, STOP\n"
        "WEIGHTS = numpy.loadtxt(pathlib.Path(__file__).parent / 'weights.txt')\n"
        "class Bot(Base):\n    def draw(self, game):\n"
        "        is_long = len(game.line()) >= self.longest() + helpers.extra() + WEIGHTS[0]\n"
        "        return DRAW if game.can(DRAW) and not is_long else STOP\n"
    )
    return f"{folder}/bot.py"


@pytest.mark.parametrize("edit", [{"longest": 3}, {"extra": 1}, {"weight": 1}], ids=str)
def test_an_edit_to_anything_that_a_file_reads_makes_another_player_and_other_compiled_code(edit):
    class Three(Random):
        def draw(self, game):
            return DRAW if game.can(DRAW) and len(game.line()) < 3 else STOP

    before = parse_player(write_project("project"))
    assert games_of(before) != games_of(Three, jit=False)
    after = parse_player(write_project("project", **edit))
    assert games_of(after) == games_of(Three, jit=False)
    assert after.identity != before.identity
    assert len(list(after.changes_since(before))) == 1


def test_a_run_folder_holds_all_that_a_file_read_and_no_path(here):
    player = parse_player(write_project("project"))
    games, stored = games_of(player), stored_and_read(player)
    shutil.rmtree("project")
    assert games_of(stored) == games
    assert stored.identity == parse_player(write_project("elsewhere")).identity
    held = json.dumps(player.to_json()).encode() + b"".join(path.read_bytes() for path in Path("run/assets").iterdir())
    assert here.name.encode() not in held
    next(Path("run/assets").iterdir()).write_bytes(b"other")
    with pytest.raises(InputError, match="missing or altered"):
        Player.from_json(player.to_json(), Path("run"))


def test_namesakes_are_called_after_their_files_in_either_order_and_keep_their_own_helpers():
    files = [write_project("a"), write_project("b", extra=1)]
    Path("adaptive.py").write_text("from lfsim.strategy import *\nclass Adaptive(Strategy):\n    pass\n")
    assert [player.label for player in parse_lineup(files)] == files
    assert parse_lineup(files[::-1]) == parse_lineup(files)[::-1]
    assert not {"helpers", "base"} & set(sys.modules)
    lineup = parse_lineup(["adaptive.py", "adaptive"])
    assert [players_called(word, lineup) for word in ("adaptive.py", "adaptive")] == [lineup[:1], lineup[1:]]
