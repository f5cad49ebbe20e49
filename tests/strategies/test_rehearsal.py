"""A strategy that would not play as its author thinks is warned of, or refused if a seed cannot repeat its games."""

from pathlib import Path

import pytest

from lfsim.simcore.errors import InputError, StrategyError
from lfsim.strategies.loading.player import Player
from lfsim.strategies.loading.player_spec import parse_player
from lfsim.strategy import Parameter, Random, TreeRush
from tests.playing import finish, setup_of, traces


def bot(top, body):
    lines = "".join(f"        {line}\n" for line in body.splitlines())
    text = f"from lfsim.strategy import *\n{top}\nclass Bot(Random):\n    sum = Memory(0)\n"
    Path("bot.py").write_text(f"{text}    def draw(self, game):\n{lines}")
    return parse_player("bot.py")


def played(player, jit=True):
    return traces(setup_of([player, "random"]), range(3), jit=jit)


def test_arithmetic_that_compiling_changes_is_placed_and_stored_and_still_plays():
    player = bot("", "self.sum += 0.5\nreturn STOP if 2 ** -len(game.line()) < 0.2 else INHERIT")
    played(player)
    fraction, power, parting = Player.from_json(player.to_json()).warnings
    assert "bot.py, line 6: 'sum' holds whole numbers" in fraction
    assert "bot.py, line 7: a whole number to a negative power" in power
    assert "'draw' (bot.py, line 5) in round 1 it chooses stop compiled, and draw as plain Python" in parting


def test_a_lost_fraction_is_noticed_without_the_compiler():
    played(player := bot("", "self.sum += 0.25\nreturn INHERIT"), jit=False)
    assert "Memory(0.0)" in player.warnings[0]


def test_a_value_that_is_new_each_time_is_named_and_a_seeded_one_is_not():
    body = "return STOP if game.bust_chance() > LIMIT else INHERIT"
    assert "'LIMIT' has another value each time" in bot("import random; LIMIT = random.random()", body).warnings[0]
    assert bot("import random; LIMIT = random.Random(1).random()", body).warnings == []


def test_a_generator_in_the_users_own_compiled_function_is_refused_unless_it_repeats():
    top = "import random, numba\n@numba.njit\ndef coin(seed):\n    {}\n    return random.random() < 0.5"
    body = "return STOP if coin(game.round) else INHERIT"
    with pytest.raises(InputError, match=r"same game twice: at the decision 'draw'.*'coin' uses a random generator"):
        played(bot(top.format("pass"), body))
    seeded = bot(top.format("random.seed(seed)"), body)
    assert played(seeded) == played(seeded)


@pytest.mark.parametrize(
    "top, body, told",
    [
        ("", "open(__file__).close()\nreturn INHERIT", "uses 'open' during play"),
        ("seen = 0", "global seen\nseen += 1\nreturn INHERIT", "changes the global 'seen'"),
        ("import threading; LOCK = threading.Lock()", "with LOCK:\n    return INHERIT", "'LOCK' cannot be stored"),
    ],
)
def test_what_a_run_cannot_hold_is_named_and_still_plays(top, body, told):
    played(player := bot(top, body), jit=False)
    assert told in player.warnings[0]


def test_a_default_that_does_not_take_effect_is_named():
    class Slip(TreeRush):
        rsik = 0.3
        unrelated = 4

    class Whole(Random):
        cards = Parameter(2, 1, 9)

    class Half(Whole):
        cards = 2.5

    ((slip,), (half,)) = parse_player(Slip).warnings, parse_player(Half).warnings
    assert "'rsik' is no parameter" in slip
    assert "cards = 2.5 counts as 2" in half


def test_a_release_run_that_holds_only_the_text_of_a_file_that_reads_others_says_so():
    stored = {"label": "bot", "name": "bot", "values": {}, "path": "/home/bot.py"}
    assert Player.from_json(stored | {"source": "import math"}).warnings == []
    assert "goes unseen" in Player.from_json(stored | {"source": "import helper"}).warnings[0]


@pytest.mark.parametrize("mark", ["", "@numba.njit"])
def test_endless_recursion_ends_with_a_message(mark):
    top = f"import numba\n{mark}\ndef down(n):\n    if n == 0:\n        return 0\n    return down(n - 2) + 1"
    with pytest.raises(StrategyError, match="RecursionError"):
        played(bot(top, "return INHERIT + down(2 * game.round - (game.round > 2)) - game.round"))


HELPERS = """
import numba
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
def is_even(n):
    if n == 0:
        return True
    return is_odd(n - 1)
def is_odd(n):
    if n == 0:
        return False
    return is_even(n - 1)
@numba.njit
def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)
@numba.njit
def cards(game):
    return len(game.line()) + fib(game.players) - 1
"""


def test_helpers_call_themselves_and_each_other_and_play_again_in_a_later_process():
    expected = played(bot("", "return STOP if len(game.line()) > 2 and game.round % 2 else INHERIT"), jit=False)
    player = bot(HELPERS, "return STOP if cards(game) > fib(3) + factorial(1) - 1 and is_odd(game.round) else INHERIT")
    assert (played(player), player.warnings) == (expected, [])
    done = finish("run bot.py random --games 3 --no-report --workers 1")
    assert done.returncode == 0, done.stderr


def test_numbas_own_switch_runs_a_strategy_as_plain_python_and_still_lets_lfsim_compile():
    top = "from lfsim.simcore.native.compiling import Entry\n"
    top += "def least(a: int, b: int) -> int:\n    return min(a, b) + sum([a, b])\n"
    top += f"assert Entry(least, 'a sum', folder={str(Path.cwd())!r})(1, 2) == 4"
    bot("", "import json\nreturn STOP")
    Path("bot.py").write_text(f"{top}\n{Path('bot.py').read_text()}")
    done = finish("run bot.py random --games 3 --no-report --workers 1", NUMBA_DISABLE_JIT="1")
    assert (done.returncode, "Compiling a sum" in done.stderr) == (0, True), done.stderr
