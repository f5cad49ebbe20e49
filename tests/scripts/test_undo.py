import io
import json
import shutil
from pathlib import Path

import pytest

from lfsim.analysis.coaching.arguments import PlayArguments
from lfsim.analysis.coaching.play import sit_down
from lfsim.simcore.errors import InputError
from tests.playing import ROOT
from tests.scripts.test_play import a_move, play_through, type_in


def drawn_by(seat, game):
    return [event for event in game.record.events if event.startswith(f"{seat} draw")]


def test_taking_every_move_back_once_leaves_the_game_as_it_would_have_been():
    """Also for bots that remember, and across a restart."""
    asked = {"strategies": ["adaptive", "random"], "seat": 2, "seed": 4, "settings": {"goal_trees": 6}}
    with sit_down(PlayArguments(out="calm.jsonl", **asked)) as calm:
        moves = play_through(calm)
    for part in (moves[:10], moves[10:]):
        with sit_down(PlayArguments(out="wavering.jsonl", **asked)) as game:
            for move in part:
                before = game.record
                type_in(game, "stop" if move == "dr" else move)
                game.undo()
                assert game.record == before
                type_in(game, move)
    assert game.record == calm.record
    assert game.undos == len(moves)


@pytest.mark.parametrize("seed", range(4))
def test_another_move_after_an_undo_meets_the_same_cards(seed):
    with sit_down(PlayArguments(["random"], out="game.jsonl", seed=seed)) as game:
        type_in(game, "draw")
        type_in(game, "draw")
        own = drawn_by(1, game)
        type_in(game, "stop")
        rivals = drawn_by(2, game)
        for _ in range(3):
            game.undo()
        type_in(game, "stop")
        assert all(was == now for was, now in zip(rivals, drawn_by(2, game), strict=False))
        while game.position.game.round == 1:
            type_in(game, "fragment" if game.position.mover.actions == 2 else a_move(game.position))
        attracted = [
            card for event in game.record.events if event.startswith("1 attract") for card in event.split()[2:]
        ]
        for _ in attracted:
            type_in(game, "draw")
        assert drawn_by(1, game)[-1] == own[1], "the card that was put back comes next"


def test_the_terminal_takes_a_move_back_and_the_record_notes_it(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("undo\ndraw\nu\nhint\nquit\n"))
    told = cli("play random --seed 1 --out game.jsonl").out
    assert "no move to take back" in told and "is taken back" in told
    assert "First:  You then win by" in told
    saved = json.loads(Path("game.jsonl").read_bytes())
    (note,) = saved["play"]["undos"]
    assert (note["round"], note["after"], len(saved["events"])) == (1, 1, 1)
    assert note["taken_back"][0].startswith("1 draw ")
    assert cli("replay game.jsonl").status == 0


def test_a_game_of_an_earlier_release_keeps_its_cards_and_so_has_no_undo(here):
    shutil.copytree(ROOT / "tests" / "stored" / "format-1-learned", here, dirs_exist_ok=True)
    with sit_down(PlayArguments(out="game.jsonl")) as game, pytest.raises(InputError, match="earlier lfsim"):
        game.undo()
