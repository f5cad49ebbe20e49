"""Each command is a function: the same arguments, defaults and results, and messages in Python's words."""

import ast
import copy
import inspect
import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click
import numpy as np
import pytest

import lfsim
from lfsim.analysis.python_calls import in_pythons_words
from lfsim.analysis.runs.progress import ProgressBar
from lfsim.scripts.cli import lfsim as group
from lfsim.simcore.messages import Call, Message, flag_of
from tests.playing import ROOT, environment

FUNCTIONS = sorted(set(group.commands) - {"strategies", "components", "bench", "play", "serve"})
PAIR = ["random", "random"]


def test_dir_lists_the_public_names():
    assert dir(lfsim) == sorted(lfsim.__all__)
    assert {*FUNCTIONS, "load", "Estimate"} <= set(dir(lfsim))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_flag_is_a_keyword_with_the_default_that_help_shows(name):
    keywords, command = inspect.signature(getattr(lfsim, name)).parameters, group.commands[name]
    context = click.Context(command)
    for option in command.params:
        if isinstance(option, click.Option) and option.name not in ("as_json", "in_full"):
            keyword = option.name
            assert flag_of(keyword) == option.opts[0]
            assert keyword in keywords
            if option.show_default:
                shown, default = option.type_cast_value(context, option.default), keywords[keyword].default
                assert shown == (",".join(map(str, default)) if isinstance(default, tuple) else default)


def test_stored_games_are_read_by_functions_as_by_commands(cli):
    lfsim.run(*PAIR, games=np.int64(30), seed=0, out="run")
    assert lfsim.report("run", no_report=True).summary == cli("report run --no-report --json").json
    assert lfsim.show("run", 3).summary == cli("show run 3 --json").json
    Path("game.jsonl").write_text(cli("show run 3 --record").out)
    assert lfsim.replay("game.jsonl").summary == [cli("replay game.jsonl --json").json]


@pytest.mark.parametrize(
    "call, told",
    [
        (lambda: lfsim.run(games=0), "`games` must be a whole number"),
        (lambda: lfsim.run(games=float("nan")), "`games` must be a whole number"),
        (lambda: lfsim.run(PAIR, out="taken"), "another `out`, or add `resume=True`"),
        (lambda: lfsim.run(rules={"goal_fire": 9}), "To change a value, use `settings`."),
        (lambda: lfsim.sweep(), "`vary={'goal_fire': '10..15'}`"),
        (lambda: lfsim.sweep(vary={"goal_fire": range(10**12)}), "the limit"),
        (lambda: lfsim.report([]), "Name a run folder"),
        (lambda: lfsim.compare("random"), "`lfsim.compare('tree-rush', 'adaptive')`"),
        (lambda: lfsim.tune("adaptive", games=10), "Raise `games`, or lower `batch`"),
        (lambda: lfsim.sweep(vary={"goal_fire": 11}, retune=True, tune_games=5), "Raise `tune_games`."),
        (lambda: lfsim.tournament(players=[2, 5]), "`players` is [2, 5]"),
        (lambda: lfsim.load("taken").games(), "without `summary_only=True`"),
    ],
)
def test_messages_name_arguments(call, told):
    lfsim.run(PAIR, games=2, summary_only=True, out="taken")
    with pytest.raises(lfsim.InputError) as caught:
        call()
    assert told in str(caught.value)
    assert "--" not in str(caught.value)


def test_shell_commands_and_file_names_are_not_reworded():
    for text in (Message(Call("strategies", (), {"new": "a.py"}), " writes one"), "Cannot read a--b/ --out.toml"):
        assert in_pythons_words(text) == text
    with pytest.raises(TypeError, match="Did you mean 'games'"):
        lfsim.run(game=5)


def test_an_interrupt_keeps_what_was_played_and_gives_the_call_that_goes_on(monkeypatch):
    def interrupt(bar, planned, played):
        if played:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as caught:
        patch.setattr(ProgressBar, "update", interrupt)
        lfsim.run(PAIR, games=2000, settings={"goal_fire": 11}, summary_only=True, out="run")
    so_far = lfsim.load("run")
    assert (so_far.summary["games"], "lfsim.run(resume=True, out='run')" in repr(so_far)) == (250, True)
    finished = eval(caught.value.__notes__[0].splitlines()[-1])
    whole = lfsim.run(PAIR, games=2000, seed=finished.summary["seed"], settings={"goal_fire": 11})
    assert finished.table("by_seat").equals(whole.table("by_seat"))


def test_rows_say_which_setting_or_gift_they_belong_to():
    rows = lfsim.sweep(PAIR, vary={"round_cap": [1, 2]}, games=5, seed=1).games()
    longest = rows.groupby("setting", observed=True)[["round_cap", "rounds"]].max()
    assert longest.loc[["round_cap=1", "round_cap=2"]].to_numpy().tolist() == [[1, 1], [2, 2]]
    assert longest.loc["baseline", "rounds"] > 2
    rows = lfsim.cards(
        PAIR, only="9-flower", games=4, seed=1, settings={"round_cap": 1, "trees.9-flower.flower": 20}
    ).games()
    gifted = rows[rows["gift"] == "9-flower"]
    assert (gifted["flowers"] >= 20).tolist() == gifted["is_gifts_seat"].tolist() != []


def test_a_name_stays_text_in_a_notebook():
    Path("odd.toml").write_text('strategy = "random"\nname = "<script>x</script>"\n')
    page = lfsim.run(["odd.toml", "random"], games=60, seed=1)._repr_html_()
    assert ("&lt;script&gt;" in page, "<script>" in page) == (True, False)


def test_an_error_carries_its_parts_through_a_pickle():
    with pytest.raises(lfsim.InputError) as caught:
        lfsim.cards(PAIR, only="wolff")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value)), copy.deepcopy(caught.value)):
        assert (error.argument, error.value, error.suggestion) == ("only", "wolff", "wolf")
        assert str(error).startswith("`only`: no market animal")


def test_results_can_be_copied_and_come_back_from_a_process_pool(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", environment()["PYTHONPATH"])
    here = lfsim.run(["tree-rush", "random"], games=60, seed=1)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = pool.submit(lfsim.run, ["tree-rush", "random"], games=60, seed=1).result()
    for other in (there, copy.copy(here), copy.deepcopy(here), pickle.loads(pickle.dumps(here))):
        assert other.table("by_seat").equals(here.table("by_seat"))
        assert other.games().equals(here.games())
        assert other.summary.keys() == here.summary.keys()
    for name in [*FUNCTIONS, "load"]:
        assert pickle.loads(pickle.dumps(getattr(lfsim, name))) is getattr(lfsim, name)


def _hand_spelled(tree):
    """Texts with a flag or a command in them, and errors that lose their parts in an f-string."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    spelled = re.compile(rf"(?<![\w-])--[a-z]|`lfsim ({'|'.join(group.commands)})\b")
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and node not in docstrings and spelled.search(str(node.value)):
            yield node
        if isinstance(node, ast.Raise):
            fields = (inner for inner in ast.walk(node) if isinstance(inner, ast.FormattedValue))
            yield from (field for field in fields if re.match(r"(Argument|Call)\(", ast.unparse(field.value)))


def test_the_library_spells_no_flag_by_hand():
    paths = [path for folder in ("simcore", "strategies", "analysis") for path in (ROOT / folder).rglob("*.py")]
    assert [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in paths
        for node in _hand_spelled(ast.parse(path.read_text(encoding="utf-8")))
    ] == []
    faulty = ast.parse('advice = "Add --resume."\nraise InputError(f"Give {Argument(name)}.")')
    assert len(list(_hand_spelled(faulty))) == 2


def test_a_suggested_command_keeps_a_path_with_spaces_together():
    told = str(Call("play", ("my bot.py",), {"out": "My Games/first.json", "settings": {"ability": "+1 sun"}}))
    assert told == '`lfsim play "my bot.py" --out "My Games/first.json" --set "ability=+1 sun"`'
