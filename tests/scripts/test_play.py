import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lfsim
from lfsim.analysis.coaching.arguments import PlayArguments
from lfsim.analysis.coaching.play import sit_down
from lfsim.simcore.errors import InputError
from lfsim.simcore.narration.turn_words import said
from lfsim.simcore.narration.typed_moves import moves_in, names_in
from lfsim.simcore.positions.moves import legal_moves

TYPOS = [
    *("", "drwa", "plant", "plant 3-sun z9", "attract unicorn", "move 99", "extinguish 7", "steal 9 gold", "stop it"),
    *("move 1 2", "\x1b[2J", "1", "é" * 600, "card", "card drgon", "extinguish ２ x", "attract bear", "hint?"),
]
START = "play random tree-rush --seat 2 --seed 3"


def a_move(position):
    """A legal move, as a person would type it."""
    moves = list(legal_moves(position))
    verbs = [event.verb for event in moves]
    if "draw" in verbs or "stop" in verbs:
        return "STOP" if position.mover.line_size > 3 and "stop" in verbs else verbs[0][:2]
    return f" {said(moves[position.game.round * 7 % len(moves)]).title().replace('-', '  ')}"


def type_in(game, line):
    game.move(moves_in(line, game.position.rules))


def play_through(game):
    moves = []
    while not game.is_over:
        moves.append(a_move(game.position))
        type_in(game, moves[-1])
    return moves


@pytest.fixture
def typing(cli, monkeypatch):
    def run(line, lines):
        waiting = iter(lines)

        def answer(prompt):
            print(prompt)
            if (typed := next(waiting, None)) is None:
                raise EOFError
            return typed

        monkeypatch.setattr("builtins.input", answer)
        return cli(line)

    return run


def test_a_game_goes_from_start_to_finish_through_typos_and_a_kill(typing, cli):
    with sit_down(PlayArguments(["random", "tree-rush"], out="calm.jsonl", seat=2, seed=3)) as calm:
        moves = play_through(calm)
    half = len(moves) // 2
    environment = os.environ | {"PYTHONPATH": str(Path(lfsim.__file__).parents[1]), "PYTHONUNBUFFERED": "1"}
    command = [sys.executable, "-m", "lfsim", *START.split(), "--out", "game.jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
        process.stdin.write(b"\xff\xfe\x00\n" + "\n".join([*moves[:half], "the-end", ""]).encode())
        process.stdin.flush()
        assert any(b"no move 'the-end'" in line for line in process.stdout)
        held = Path("game.jsonl").read_text()
        second = typing(f"{START} --out game.jsonl", ["draw"])
        assert second.status == 2 and "another window" in second.err
        assert Path("game.jsonl").read_text() == held
        process.kill()
    assert cli("replay game.jsonl --json").json["finished"] is False
    lines = [line for at, move in enumerate(moves[half:]) for line in (*TYPOS[at % 3 :: 3], "board", "deck", move)]
    outcome = typing("play --out game.jsonl", lines)
    assert outcome.status == 0
    assert "Did you mean 'draw'" in outcome.out and "\x1b" not in outcome.out
    assert Path("game.jsonl").read_text() == Path("calm.jsonl").read_text()
    (winner,) = cli("replay game.jsonl --json").json["winners"]
    assert re.search(rf"Won in round \d+: seat {winner} ", outcome.out)
    assert "Won in round" in typing("play --out game.jsonl", []).out
    assert cli("review game.jsonl --games 2 --by random --workers 1 --json").json["winners"] == [winner]


def test_nothing_on_the_screen_depends_on_a_hidden_line(typing):
    typing(f"{START} --out game.jsonl", [])
    saved, screens = json.loads(Path("game.jsonl").read_text()), []
    own = [event for event in saved["events"] if event.startswith("2 ")]
    for line in (["bear"], ["owl", "lynx", "bee"]):
        events = [*(f"1 draw {card}" for card in line), "1 stop", *own]
        Path("game.jsonl").write_text(json.dumps(saved | {"events": events}))
        screens.append(typing("play --out game.jsonl", ["board", "deck", "hint", "quit"]).out)
    assert "chance of winning" in screens[0]
    assert screens[0] == screens[1]


def test_any_rules_can_be_played_and_safe_never_busts(cli):
    settings = {"actions": "optional", "bonus_actions": "optional", "first_seat": "random", "start_fragments": 1}
    settings |= {"goal_trees": 5, "forest.c1": "move+1", "rocks": "plant/none/attract/none/fragment/none/extinguish"}
    with sit_down(PlayArguments(["random"], out="game.jsonl", seed=1, settings=settings)) as game:
        type_in(game, "safe")
        assert game.position.seat(0)["loneliness"] == 2
        with pytest.raises(InputError, match="not safe"):
            type_in(game, "safe")
        play_through(game)
    assert cli("replay game.jsonl --json").json["winners"] == game.position.winners != []


def test_a_hint_is_typed_back_whole_and_a_refused_turn_plays_none_of_its_moves(typing):
    start = "play random --seed 3 --out game.jsonl"
    screen = typing(start, ["safe", "stop", "hint"]).out
    best = re.search(r"chance of winning *\n +(.+?)  ", screen)[1]
    before = Path("game.jsonl").read_text()
    refused = typing(start, [f"{best}, then fragment", "fragment, then move 99"]).out
    assert "Your turn would be over before 'fragment'" in refused and refused.count("Nothing was played") == 2
    assert Path("game.jsonl").read_text() == before
    played = typing(start, [best, "draw, then stop"]).out
    assert ", then " in best and "Round 2" in played and "Type draw by itself" in played


@pytest.mark.parametrize(
    "line, cause",
    [
        ("play --out notes.txt", "left as it is"),
        ("play --out game.jsonl --seat 1", "with seat 2"),
        ("play random --out game.jsonl", "with bots random, tree-rush"),
        ("play --out game.jsonl --set goal_fire=3", "with the standard rules"),
        ("play random --seat 3 --out new", "from 1 to 2"),
        ("play random random random random --out new", "one to three bots"),
        ("play randon --out new", "Did you mean"),
    ],
)
def test_a_bad_request_changes_no_file(typing, line, cause):
    typing(f"{START} --out game.jsonl", [])
    Path("notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    outcome = typing(line, ["draw"])
    assert outcome.status == 2 and cause in outcome.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_bot_in_a_file_is_found_from_any_folder_and_a_change_in_it_is_noticed(typing, monkeypatch):
    home = Path("home").resolve()
    (home / "games").mkdir(parents=True)
    bot = 'strategy = "tree-rush"\nrisk = 0.3\n'
    (home / "mine.toml").write_text(bot)
    Path("mine.toml").write_text('strategy = "random"\n')
    with monkeypatch.context() as inside:
        inside.chdir(home)
        assert typing("play mine.toml --seed 1 --out games/game.jsonl", ["draw"]).status == 0
    moved = home.rename("moved")
    go_on = "play --out moved/games/game.jsonl"
    assert "Seat 2 (mine)" in typing(go_on, ["stop"]).out
    saved = (moved / "games" / "game.jsonl").read_text()

    (moved / "mine.toml").write_text(bot.replace("0.3", "0.4"))
    refused = typing(go_on, ["fragment"])
    assert refused.status == 2 and "mine.toml changed after" in refused.err
    assert (moved / "games" / "game.jsonl").read_text() == saved
    assert typing(f"{go_on} mine.toml", []).status == typing(go_on, []).status == 0

    Path("mine.toml").unlink()
    (moved / "mine.toml").rename("renamed.toml")
    assert "name the bots again" in typing(go_on, []).err
    assert typing(f"{go_on} renamed.toml", []).status == typing(go_on, []).status == 0


def test_a_game_that_an_earlier_release_saved_goes_on_as_it_would_have(typing):
    typing(f"{START} --out new.jsonl", ["safe"])
    saved = json.loads(Path("new.jsonl").read_text())
    saved["play"]["deal"] = "event"  # as earlier releases dealt
    saved["play"]["weights"] = "expert-1.npz"
    Path("new.jsonl").write_text(json.dumps(saved))
    Path("old.jsonl").write_text(json.dumps(saved | {"play": {"seat": 2, "seed": 3, "bots": ["random", "tree-rush"]}}))
    for name in ("old", "new"):
        assert typing(f"play --out {name}.jsonl", ["stop"]).status == 0
    assert Path("old.jsonl").read_text() == Path("new.jsonl").read_text()
    assert len(json.loads(Path("old.jsonl").read_text())["events"]) > len(saved["events"])


@pytest.mark.parametrize("change", [{"bots": ["x" * 4_000_000] * 2}, {"hashes": 7}, {"hashes": ["a"]}, {"seat": 9}])
def test_a_spoiled_saved_game_is_refused_and_kept(typing, change):
    typing(f"{START} --out game.jsonl", [])
    saved = json.loads(Path("game.jsonl").read_text())
    Path("game.jsonl").write_text(spoiled := json.dumps(saved | {"play": saved["play"] | change}))
    assert "left as it is" in typing("play --out game.jsonl", []).err
    assert Path("game.jsonl").read_text() == spoiled


def test_names_may_have_spaces_or_be_cut_short():
    known = ["owl", "horned-owl", "hedgehog", "écureuil"]
    assert names_in(["horned", "owl", "owl", "hed", "ecureuil"], known) == ["horned-owl", "owl", "hedgehog", "écureuil"]
    assert names_in(["h"], known, likely=["hedgehog"]) == ["hedgehog"]
    with pytest.raises(InputError, match="could be hedgehog or horned-owl"):
        names_in(["h"], known)
