"""`advise`, `review` and `run --from`. Nothing here depends on how strong the learned player is."""

import json
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import lfsim
from lfsim.analysis.coaching import mistakes
from lfsim.analysis.coaching.advice_text import hint_parts
from lfsim.analysis.coaching.advise import hint
from lfsim.analysis.coaching.calibration import calibration_bands
from lfsim.analysis.coaching.mistakes import choices_in
from lfsim.analysis.coaching.review import _take_out_foreseen
from lfsim.simcore.records.game_files import last_position, read_game
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rules import standard_rules
from tests.playing import write_strategy
from tests.positions import game_of, saved

QUICK = "--by adaptive --seed 1 --workers 1 --json"
# Seat 1 is to act and lacks one fire tile. Seat 2 acts after it, and takes that tile and the game if it is left.
LAST_FIRE = """
round = 7
sacred_tree = 1
turn = 1
circle = [2]
market = "wolf, beaver"
[[seats]]
line = "goldfish, weasel, hare"
fire = 10
[[seats]]
line = "goldfish, hummingbird"
fire = 10
"""


def written(text, name="position.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_advice_gives_the_exact_odds_and_ignores_a_hidden_line(cli):
    record, mine = game_of(2), ["2 draw bear", "2 draw owl", "2 draw hare"]
    first, second = (
        cli(f"advise --games 300 {QUICK} --workers {workers}", saved(record, [*line, "1 stop", *mine])).json
        for workers, line in ((1, ["1 draw bee"]), (2, ["1 draw beetle", "1 draw lynx"]))
    )
    assert first == second
    assert first["bust_chance"] == 3 / 11
    assert {row["option"] for row in first["options"]} == {"draw", "stop"}
    assert sorted(row["events"] for row in first["turns"]) == [["2 draw"], ["2 stop"]]


def test_every_first_choice_is_rated_and_every_turn_is_a_whole_legal_one(cli):
    record, lines = game_of(2), ["1 draw bear", "1 draw owl", "1 stop", "2 draw bee", "2 stop"]
    advice = cli(f"advise --games 200 {QUICK}", saved(record, lines)).json
    options = [row["option"] for row in advice["options"]]
    assert {"fragment", "move 1", "plant 4-wind d2"} <= set(options)
    assert len(options) == 2 + 4 * 4
    for rows in (advice["turns"], advice["options"]):
        assert [row["win_rate"] for row in rows] == sorted((row["win_rate"] for row in rows), reverse=True)
    assert advice["turns"][0]["games"] == 200 > advice["turns"][-1]["games"]
    for turn in advice["turns"]:
        for events in (turn["events"], *turn["other_orders"]):
            assert replay(replace(record, events=lines + events)).game.seat == 1
    assert "Seat 1's best turn is" in cli("advise --by adaptive --games 20 game.jsonl").out


def test_a_first_action_is_not_charged_for_a_bad_second_one(cli):
    advice = cli(f"advise --games 200 {QUICK}", written(LAST_FIRE)).json
    rates = {row["option"]: row["win_rate"] for row in advice["options"]}
    assert rates["extinguish 2 first"] == rates["fragment"] == rates["attract beaver first"] == 1
    assert {row["option"]: row["turn"] for row in advice["options"]}["fragment"] == "fragment, then extinguish 2"
    winning = [turn for turn in advice["turns"] if "1 extinguish 2" in turn["events"]]
    assert [turn["standing"] for turn in winning] == ["best", "tie", "tie"]
    assert all(turn["other_orders"] for turn in winning)
    assert {(turn["win_rate"], turn["standing"]) for turn in advice["turns"][3:]} == {(0, "worse")}
    assert not advice["is_clear"]


def test_a_position_gets_the_advice_of_the_record_it_came_from(cli):
    assert cli("run adaptive tree-rush --games 1 --seed 5 --out one --no-report").status == 0
    record = cli("show one 0 --record").json
    text = cli("show one 0 --position 3:2").out
    event = int(text.splitlines()[0].split()[-1])
    assert cli(f"show one 0 --position event={event}").out == text
    cut = written(json.dumps(record | {"events": record["events"][: event - 1]}), "cut.jsonl")
    of_record = cli(f"advise --games 600 {QUICK} {cut}").json
    as_json = written(json.dumps({"format": 1, "position": of_record["position"]}), "position.json")
    of_toml, of_json = (cli(f"advise --games 600 {QUICK} {name}").json for name in (written(text), as_json))
    assert of_toml == of_json
    assert (of_toml["position"], of_toml["assumed"]) == (of_record["position"], [])
    best, same = of_record["turns"][0], of_toml["turns"][0]
    assert max(best["low"], same["low"]) < min(best["high"], same["high"])
    assert "no such choice" in cli("show one 0 --position 99").err


def test_a_users_class_plays_on_and_its_fault_is_named(cli):
    written(LAST_FIRE)
    rash = write_strategy("def action(self, game):\n    return MOVE", "rash.py")
    failed = cli(f"advise position.toml --games 20 --no-jit --by {rash}")
    assert (failed.status, "illegal" in failed.err) == (1, True)
    hooks = (("action", "FRAGMENT"), ("draw", "STOP"))
    body = "".join(f"def {hook}(self, game):\n    return {it} if game.can({it}) else INHERIT\n" for hook, it in hooks)
    meek = write_strategy(body, "meek.py")
    written(LAST_FIRE.replace("goldfish, hummingbird", "goldfish, bear, fox, owl"))
    by_meek, by_adaptive = (
        lfsim.advise("position.toml", by=by, games=40, seed=1, no_jit=True).summary for by in (meek, "adaptive")
    )
    assert by_adaptive["turns"][-1]["win_rate"] == 0 < by_meek["turns"][-1]["win_rate"]


def test_a_win_that_rests_on_a_rivals_blindness_is_not_called_certain():
    """Seat 1 has its goal. Seat 2 outdoes it by putting out any fire that is left, unless it is blind to that."""
    blind = write_strategy("def action(self, game):\n    return FRAGMENT if game.can(FRAGMENT) else INHERIT")
    seats = [{"line": "goldfish weasel hare", "fire": 11}, {"line": "goldfish bear fox owl", "fire": 10}]
    written(json.dumps({"round": 7, "sacred_tree": 1, "circle": [2], "market": [], "seats": seats}), "last.json")
    turns = lfsim.advise("last.json", by=blind, games=20, seed=1, no_jit=True).summary["turns"]
    assert {turn["win_rate"] for turn in turns} == {1}
    held = [("1 extinguish 2" in turn["events"], turn["second_opinion"]["win_rate"]) for turn in turns]
    assert held == [(True, 1), (True, 1), (False, 0)]


@pytest.mark.parametrize(
    ("fire", "rival_fire", "turn", "told"),
    [
        (0, 14, 2, "The game is lost for seat 2. No turn can stop seat 1"),
        (0, 10, 1, "The game is lost for seat 1. Whatever it does, seat 2 can make sure"),
        (14, 0, 1, "Seat 1 has won."),
    ],
)
def test_a_decided_game_is_said_to_be_and_no_turn_is_named(cli, fire, rival_fire, turn, told):
    seats = [{"line": "owl", "fire": fire}, {"line": "goldfish weasel hare", "fire": rival_fire}]
    table = {"round": 10, "sacred_tree": 1, "turn": turn, "circle": [2], "seats": seats[:: 1 if turn == 1 else -1]}
    written(json.dumps(table), "decided.json")
    advice = lfsim.advise("decided.json", games=8, seed=1)
    hinted = hint_parts(hint(last_position(read_game(Path("decided.json"), standard_rules())), games=4))
    assert advice.parts()[0].text.startswith(told)
    assert hinted == advice.parts()[:1]
    assert {turn["standing"] for turn in advice.summary["turns"]} == {"tie"}
    assert not re.search("best|--games", cli("advise decided.json --games 8").out)


def test_a_certain_win_is_named_and_a_review_tells_that_it_was_missed(cli):
    assert "Seat 1 can win this round for certain" in cli("advise --games 20", written(LAST_FIRE)).out
    start = lfsim.advise("position.toml", games=4).summary["position"]
    start["seats"] = [{"line": seat["line"], "fire": 10, "discards": []} for seat in start["seats"]]
    record = {"start": start, "events": ["1 fragment", "1 attract beaver", "2 extinguish 2", "2 fragment"]}
    review = lfsim.review(written(json.dumps(record), "game.jsonl"), games=20, seed=1)
    assert review.parts()[1].text.startswith("Seat 1 missed a certain win in round 7")
    assert [point["chances"] for point in review.summary["chances"][:2]] == [[1, 0], [0, 1]]
    assert (review.summary["mistakes"][0]["seat"], review.summary["mistakes"][0]["cost"]) == (1, 1)


def test_a_review_blames_nobody_for_a_game_already_lost():
    seats = [{"line": "owl", "fire": 14, "discards": []}, {"line": "goldfish", "discards": []}]
    start = {"market": [], "round": 10, "sacred_tree": 1, "turn": 2, "circle": [2], "seats": seats}
    placed = lfsim.advise(written(json.dumps(start), "lost.json"), games=4).summary
    record = {"start": start, "events": placed["turns"][0]["events"]}
    review = lfsim.review(written(json.dumps(record), "game.jsonl"), games=8, seed=1)
    assert review.parts()[1].text.startswith("Seat 2 had already lost before its turn")
    assert (review.summary["mistakes"], review.summary["seats"][1]["own_choices"]) == ([], 0)


def test_a_long_review_tells_its_progress_and_that_its_network_is_far_from_home(cli, monkeypatch):
    monkeypatch.setattr(mistakes, "_best_other", lambda *_: None)
    settings = {"round_cap": 15, "goal_trees": 99, "goal_fire": 99, "goal_flowers": 99}
    results = lfsim.run(["random"] * 2, games=1, seed=1, settings=settings, out="long")
    assert "10 of 15 rounds done" in cli("review long 0 --by adaptive --games 2").err
    warnings = lfsim.review(results, 0, by="adaptive", games=2, html="page.html").summary["warnings"]
    for text in (" ".join(warnings), Path("page.html").read_text(encoding="utf-8")):
        assert "far from those it learned" in text


def test_a_new_position_is_advised_on_and_never_overwritten(cli):
    assert cli("advise --new mine.toml").status == 0
    assert "already exists" in cli("advise --new mine.toml").err
    advice = lfsim.advise("mine.toml", games=20, seed=1)
    assert (advice.summary["position"]["round"], advice.summary["by"]) == (6, "expert")
    assert "is sampled for each game" in advice._repr_html_()


def test_advice_refuses_what_it_cannot_answer(cli):
    record = game_of(2)
    assert "game is over" in cli("advise", saved(record)).err
    assert cli("advise", saved(record, ["1 stop"])).status == 1
    assert "limit here is 1,000,000" in cli(f"advise --games 1000M {QUICK}", saved(record, [])).err
    assert "more than one game" in cli("advise", written(Path("game.jsonl").read_text() * 2, "two.jsonl")).err
    assert "--new" in cli("advise").err


def test_a_position_beside_a_record_is_never_ignored_in_silence(cli):
    record = game_of(2).to_json() | {"position": {"round": 4, "players": 2}}
    alone = cli(f"advise --games 4 {QUICK}", written(json.dumps(record | {"events": []}), "game.jsonl"))
    assert alone.json["position"]["round"] == 4
    both = cli(
        f"advise --games 4 {QUICK}", written(json.dumps(record | {"events": record["events"][:1]}), "game.jsonl")
    )
    assert (both.json["position"]["round"], '"position" is ignored' in both.err) == (1, True)


def test_unfinished_games_are_told(cli):
    advice = cli(f"advise --games 20 --set round_cap=2 {QUICK}", written("players = 2")).json
    assert "unfinished" in advice["warnings"][0]


def test_a_hint_is_given_in_the_middle_of_an_action():
    turn = max((one for one in choices_in(game_of(2)) if one.position.game.round < 4), key=lambda one: len(one.steps))
    position = turn.position
    assert len(turn.steps) > 4
    for option in turn.steps:
        assert hint(position, games=4)["turns"][0]["turn"]
        position = position.after(option)


def test_review_finds_the_lost_tie_break_of_the_first_game(cli):
    assert cli("run --games 1 --seed 1 --out one --no-report").status == 0
    review = cli("review one 0 --games 40 --seed 1 --workers 1 --json --html page.html").json
    worst, record = review["mistakes"][0], cli("show one 0 --record").json
    assert (worst["seat"], worst["round"], worst["cost"]) == (1, 7, 1)
    assert record["events"][worst["event"] - 1 :][: len(worst["played"])] == worst["played"]
    assert worst["better_turn"] in Path("page.html").read_text(encoding="utf-8")
    assert all(0 < one["low"] <= one["cost"] <= one["high"] <= 1 for one in review["mistakes"])
    points = review["chances"]
    assert points[-1]["chances"] == [0, 0, 1]
    assert [point["after"] for point in points[:6]] == ["start", "drawing", "turn", "turn", "turn", "upkeep"]
    for seat in review["seats"]:
        costs = [mistake["cost"] for mistake in review["mistakes"] if mistake["seat"] == seat["seat"]]
        assert seat["own_choices"] == pytest.approx(-sum(costs))
        causes = seat["luck"] + seat["own_choices"] + seat["others_choices"]
        assert seat["start"] + causes == pytest.approx(seat["end"])


def test_a_mistake_that_the_judge_would_make_too_is_not_blamed_on_the_cards(cli):
    cli("run expert-1 expert-1 expert-1 --games 3 --seed 4 --no-report --out three")
    review = cli("review three 1 --by expert-1 --games 40 --seed 1 --json --html page.html").json
    assert "Seat 3 had already lost before its turn in round 7." in Path("page.html").read_text(encoding="utf-8")
    worst = review["mistakes"][0]
    points = [point for point in review["chances"] if point["round"] == worst["round"] and point["after"] != "upkeep"]
    assert (worst["seat"], worst["round"]) == (3, 6) and worst["cost"] > 0.8
    assert points[0]["chances"][2] > 0.8 and points[-1]["chances"][2] == 0
    assert all(abs(luck) < 0.01 for point in points[1:] for luck in point["luck"])


def test_a_lucky_draw_that_was_thrown_away_changes_no_earlier_chance():
    stages = [(4, "turn"), (5, "upkeep"), (5, "drawing"), (5, "turn")]
    curve = [{"event": at, "round": when, "after": after, "chances": [1, 0]} for at, (when, after) in enumerate(stages)]
    choice = SimpleNamespace(event=3, position=SimpleNamespace(game=SimpleNamespace(seat=1)))
    _take_out_foreseen(curve, SimpleNamespace(choice=choice, effect=np.array([0.9, -0.9])))
    assert [point["chances"][1] for point in curve] == pytest.approx([0, 0, 0.9, 0])


def test_review_finds_a_planted_blunder_in_drawing(cli):
    """Seat 1 stops before the card that it knows would give it the water to win."""
    market = "hedgehog ram lemur bat goat frog bull crane dog stag panda bison"
    seats = [{"top": "wolf flamingo", "fire": 10, "discards": []}, {"fire": 10, "top": "tortoise", "discards": []}]
    events = ["1 draw wolf", "1 stop", "2 draw tortoise", "2 stop"]
    record = {"start": {"round": 7, "sacred_tree": 1, "market": market, "seats": seats}, "events": events}
    review = cli(f"review --games 100 {QUICK}", written(json.dumps(record), "game.jsonl")).json
    worst = review["mistakes"][0]
    assert [worst[key] for key in ("seat", "event", "played", "better")] == [1, 2, ["1 stop"], ["1 draw"]]
    assert review["chances"][1]["choice"][0] <= -worst["low"] < -0.5
    assert "Nobody had won" in cli("review game.jsonl --by adaptive --games 20").out


def test_calibration_tells_honest_chances_from_bold_ones(cli):
    random = np.random.default_rng(1)
    truths = random.random(4000)
    won = (random.random(4000) < truths).astype(float)
    honest, bold = (
        calibration_bands(
            [np.array([[one, 1 - one]] * 3 + [[win, 1 - win]]) for one, win in zip(told, won, strict=True)]
        )
        for told in (truths, (0.5 + (truths - 0.5) * 1.4).clip(0, 1))
    )
    assert sum(band["low"] < 0 < band["high"] for band in honest) >= 8
    assert (bold[0]["low"] > 0.05, bold[-1]["high"] < -0.05) == (True, True)
    assert cli("run adaptive adaptive --games 3 --seed 1 --out own --no-report").status == 0
    assert "3 games of adaptive and adaptive" in cli("review own --calibration").out
    assert cli("review own --calibration --json --workers 1").json == cli("review own --calibration --json").json
    assert "Name one game" in cli("review own").err


def test_a_run_from_a_position_is_stored_shown_and_resumed_without_its_file(cli):
    assert cli("advise --new mine.toml").status == 0
    line = "run adaptive tree-rush random --from mine.toml --seed 1 --workers 1 --no-report --json"
    whole = cli(f"{line} --games 60 --out whole").json
    assert cli(f"{line} --games 30 --out part").status == 0
    assert "has 3 seats" in cli("run adaptive random --from mine.toml").err
    written(Path("mine.toml").read_text(encoding="utf-8").replace("round = 6", "round = 9"), "mine.toml")
    assert "position was" in cli("run --resume --out part").err
    Path("mine.toml").unlink()
    assert cli("run --resume --out part --games 60 --no-report --json").json["by_seat"] == whole["by_seat"]
    assert lfsim.load("whole").table("scores_by_round")["round"].min() == 6
    records = [cli(f"show whole {game} --record").json for game in (0, 1)]
    assert records[0]["start"]["seats"][1]["discards"] != records[1]["start"]["seats"][1]["discards"]
    story = cli("show whole 1 --json").json
    assert story["story"][0]["round"] == 6
    assert cli("replay --json", written(json.dumps(records[1]), "game.jsonl")).json["winners"] == story["winners"]
    assert cli("show whole 1 --html").status == 0
