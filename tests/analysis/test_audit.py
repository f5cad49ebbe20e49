"""`audit`: faults that are planted are found, and people are set beside bots honestly."""

import json
import shutil
from itertools import chain
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import lfsim
from lfsim import InputError
from lfsim.analysis.designing.audit.fairness import games_to_show
from lfsim.analysis.designing.audit.games import AuditGames
from lfsim.analysis.designing.audit.playtest_files import Playtest, read_playtests
from lfsim.analysis.designing.audit.playtests import Bots
from lfsim.analysis.runs.audit_log import audit_log
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.runs.tasks import Task, play_task
from lfsim.simcore.chunks import Chunk
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ROUTE_NAMES
from tests.networks import FIRST
from tests.playing import setup_of
from tests.positions import built

QUICK = {"players": 3, "games": 400, "seed": 1}
SHEET = "players,winning seat,route,rounds,notes\n3,3,trees,7,\n3,1+2,fire and flowers,8,tie\n2,2,,,\n"
GAMES = [Playtest(3, [3], ["trees"], 7), Playtest(3, [1, 2], ["fire", "flowers"], 8), Playtest(2, [2], [], None)]


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    return lfsim.audit("expert-1", **QUICK | {"games": 1000}, out=tmp_path_factory.mktemp("audit") / "printed")


def problems_of(results):
    return [(problem["question"], problem["subject"]) for problem in results.summary["problems"]]


@pytest.mark.parametrize(
    "fault, problem",
    [
        ({"start_fragments": "9/0/0"}, ("seats", "seat 1")),
        ({"animals.wolf.cost": 99}, ("usage", "wolf")),
        ({"forest.e1": "fragment+12"}, ("usage", "e1")),
        ({"round_cap": 3}, ("length", "round cap")),
        ({"goal_trees": 5, "goal_fire": 4, "goal_flowers": 6}, ("length", "rounds")),
    ],
)
def test_a_planted_fault_is_found_and_ranked_high(fault, problem, printed):
    assert problem in problems_of(lfsim.audit("expert-1", settings=fault, **QUICK))[:4]
    assert problem not in problems_of(printed)[:4]


def test_the_printed_game_has_an_answer_a_chart_and_a_limit_for_each_question_worst_first(printed):
    summary = printed.summary
    assert ("seats", "seat 3") in problems_of(printed)
    assert [problem["severity"] for problem in summary["problems"]] == sorted(
        (problem["severity"] for problem in summary["problems"]), reverse=True
    )
    assert summary["problems"][0]["text"] in summary["findings"][0]
    assert printed.table("opening").set_index("opening")["share"]["First tree goes on b2"] > 0.99
    page = printed.report().read_text(encoding="utf-8")
    sections = page.split('<h2 id="section-')[1:8]
    for answer, section in zip(summary["answers"], sections, strict=True):
        assert answer["asked"] in section and "<img" in section and "The limit: " in section and "badge" in section
    assert summary["answers"][-1]["verdict"] == "fine"


def test_two_audits_make_a_before_and_after_and_one_resumes(printed, cli):
    line = "audit expert-1 --players 3 --seed 1 --set animals.wolf.cost=99 --out dear --no-report --json --games"
    assert cli(line, 200).json["complete"]
    longer = cli("audit --resume --out dear --games 400 --no-report --json").json
    assert longer["problems"] == cli(line.replace("dear", "whole"), 400).json["problems"]
    both = lfsim.report([printed, "dear"], name=["printed", "dear wolf"], out="both").summary
    changes = {change["subject"]: change["problem"] for change in both["problem_changes"]}
    assert (changes["wolf"], changes["seat 3"]) == ("new", "stays")
    assert "hardly anybody can pay 99 for the wolf" in both["findings"][1]
    back = lfsim.load("dear", printed).summary["problem_changes"]
    assert {change["subject"]: change["problem"] for change in back}["wolf"] == "gone"


def test_the_notes_agree_with_the_engines_own_counts_in_chunks_of_any_size():
    setup = setup_of(["panel"] * 3, count_usage=True, is_audited=True)
    whole, pieces = (play_task(Task(setup, 0, 1, range(16), chunk_games=size)).tally for size in (16, 3))
    assert whole.counts == pieces.counts and len(whole.members()) == 5
    chunk = setup.chunk(1, range(16))
    journal, played = chunk.keep_journal(), chunk.play()
    log = audit_log(chunk, FIRST.network)
    assert journal.length and (log["won"] == played.columns["won"]).all()
    assert (log["taken_move"] <= played.columns["move_actions"]).all() and log["taken_move"].any()
    assert ((log["rocks"] > 0) >= (played.columns["move_actions"] > 0)).all()
    assert (np.bitwise_count(log["favourite"]).sum(axis=1) == log["rounds"][:, 0] - 1).all()


@pytest.mark.parametrize("wind, is_kingmaker", [(1, True), (0, False)])
def test_a_kingmaker_can_rob_one_of_two_leaders_but_not_stop_the_game(wind, is_kingmaker):
    """Seats 1 and 2 are both just at the fire goal. Seat 3 can jump only seat 1, who is two ahead in the tie-break."""
    leader = {"fire": 11, "line": ["bee"]}
    seats = [leader | {"rock": 1, "tiles": {"trees": 2, "fire": 1, "flowers": 2}}, leader | {"rock": 7}]
    seats.append({"rock": 0, "line": ["hare" if wind else "bee"], "tiles": {"trees": 0, "fire": 1, "flowers": 0}})
    start = built({"round": 7, "sacred_tree": 1, "turn": 3, "phase": "actions", "circle": [], "seats": seats})
    setup = setup_of(["expert-1"] * 3)
    chunk = Chunk(start.rules, setup.chunk(1, range(0)).lineup, 1, range(4), start=start)
    journal, played = chunk.keep_journal(), chunk.play()
    assert journal.length and not played.columns["won"][:, 2].any()
    assert audit_log(chunk, FIRST.network)["kingmaker"].tolist() == [[0, 0, is_kingmaker]] * 4


def test_the_games_that_it_takes_to_show_a_share_do_show_it():
    games = games_to_show(0.42, 1 / 3)
    wins = np.random.default_rng(0).binomial(games, 0.42, 4000)
    assert np.mean([lfsim.Estimate.rate(won, games).low > 1 / 3 for won in wins]) == pytest.approx(0.8, abs=0.04)


def sheets_of(level, size, count):
    """Playtests that bots played, on other seeds than the audit's."""
    rows = lfsim.run([level] * 3, games=size * count, seed=9).games().query("win_share > 0")
    met = rows[[f"met_{route}" for route in ROUTE_NAMES]].to_numpy()
    rows["routes"] = [[route for route, has in zip(ROUTE_NAMES, own, strict=True) if has] for own in met]
    games = [
        Playtest(3, list(own["seat"]), sorted(set(chain(*own["routes"]))), int(own["rounds"].iloc[0]))
        for _, own in rows.groupby("game")
    ]
    return [games[at : at + size] for at in range(0, len(games), size)]


@pytest.mark.parametrize("level", ["novice", "expert-1"])
def test_the_bots_own_games_are_seldom_called_different_and_are_told_from_other_levels(printed, level):
    bots, sheets = Bots(AuditGames.of(Run.load(printed.folders[0]))), sheets_of(level, 20, 80)
    assert np.mean([bool(bots.differences(sheet)) for sheet in sheets]) <= 0.05
    assert np.mean([level in bots.closest(sheet) for sheet in sheets]) > 0.9
    assert bots.closest(list(chain(*sheets))) == [level]


def test_people_who_differ_are_told_where_and_how_little_few_games_show(printed, cli):
    shutil.copytree(printed.folders[0], "run")
    Path("ours.csv").write_text("Players;Winner;Rounds\n" + "3;2;12\n3;2;14\n" * 10)
    found = cli("audit --resume --out run --playtests ours.csv --json").json
    assert found["playtests"]["games"] == 20
    assert {(each["question"], each["subject"]) for each in found["playtests"]["differences"]} >= {
        ("seats", "seat 2"),
        ("length", "rounds"),
    }
    assert "From 20 games, a share is known only to within about 22 points" in " ".join(found["findings"])
    Path("ours.csv").unlink()
    assert cli("audit --resume --out run --json --no-report").json["playtests"] == found["playtests"]
    Path("two.csv").write_text(SHEET)
    assert "--players 2,3" in cli("audit --resume --out run --playtests two.csv").err


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        "\ufeffOur playtests\r\n\r\nDate;No. of players;Winner;Winning Seat;Won by;Rounds played\r\n"
        "1 May;3 players;Ann;Seat 3;Tree;7,0\r\n;;;;;\r\nJune\r\n"
        "2 June;3p;Bo;P1 & P2;Fire/Flower;8\r\n3;2.0;Cy;2nd;-;n/a\r\n"
        "4;4;;none;;\r\nTotal;12;;;;15\r\n",
    ],
)
def test_a_sheet_is_read_as_people_keep_it(text):
    Path("sheet.csv").write_bytes(text.encode())
    assert read_playtests([Path("sheet.csv")], standard_rules()) == GAMES


def test_a_workbook_and_a_folder_of_saved_games_are_read():
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet("May")
    for line in SHEET.splitlines():
        sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    Path("games").mkdir()
    book.save("games/a.xlsx")
    results = lfsim.run(["adaptive"] * 2, games=1, seed=1)
    Path("games/b.jsonl").write_text(json.dumps(lfsim.show(results, 0, record=True).summary))
    rows = results.games().query("win_share > 0")
    routes = [route for route in ROUTE_NAMES if rows[f"met_{route}"].any()]
    saved = Playtest(2, list(rows["seat"]), routes, rows["rounds"].max())
    assert read_playtests([Path("games")], standard_rules()) == [*GAMES, saved]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("players,winner\n3,Anna\n", "row 2, column 'winner': 'Anna' is not a seat"),
        ("players,winner\n2,3\n", "from 1 to 2"),
        ("players,winner\n5,1\n", "column 'players'"),
        ("players,winner,route\n3,1,\n,1,fire\n", "row 3, column 'players': it is empty"),
        ("players,winner,route\n3,1,water\n", "'water' is no route"),
        ("players,winner,rounds\n3,1,#REF!\n", "spreadsheet's error"),
        ("players,winner,winner\n3,1,2\n", "2 columns are called 'winner'"),
        ("who,how\nAnna,fire\n", "no header row"),
        ("players,winner\n", "no game with a winner"),
    ],
)
def test_a_bad_sheet_is_refused_before_any_game(text, cause):
    Path("sheet.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        lfsim.audit(playtests="sheet.csv", out="run")
    assert not Path("run").exists()


def test_a_problem_that_surely_shrank_is_not_said_to_stand(printed):
    settings = {"start_rocks_3p": "2/3/9"}
    lfsim.audit("expert-1", players=3, games=400, seed=2, settings=settings, out="moved", no_report=True)
    both = lfsim.report([printed, "moved"], name=["printed", "moved"], out="both").summary
    assert {change["subject"]: change["problem"] for change in both["problem_changes"]}["seat 3"] == "smaller"
    assert both["findings"][0].startswith("“moved” shrinks ")
    assert both["scope"].count("only now and then") == 1
