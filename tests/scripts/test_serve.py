import io
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

import lfsim
from lfsim.analysis.coaching import saved_game
from lfsim.simcore.rulebook.rule_files import load_rules
from tests.playing import ROOT
from tests.scripts.serving import boards_of, client_of

STORED = ROOT / "tests" / "stored" / "format-1-learned"
SHORT = {"goal_trees": 6, "goal_fire": 6, "goal_flowers": 9}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    shutil.copytree(ROOT / "examples" / "expansion", root / "expansion")
    shutil.copytree(STORED / "built-ins", root / "built-ins")
    shutil.copy(STORED / "trained.npz", root)
    with client_of(root) as client:
        yield client


def play_out(app, game, luck):
    """Click at random, with some undos. Gives the last answer, and the steps as a page would have gathered them."""
    steps = game["steps"]
    while game["status"] != "over":
        if game["status"] == "bots":
            game = app.at("advance", game)
            assert (
                len(
                    {
                        step["seat"]
                        for step in game["steps"]
                        if step["kind"] == "action" and not step["did"].get("bonus")
                    }
                )
                < 2
            )
        elif game["can_undo"] and luck.random() < 0.1:
            game = app.at("undo", game)
        else:
            choice = luck.choice(game["decision"]["choices"])
            while "more" in choice and luck.random() < 0.7:
                choice = luck.choice(app.at("choices", game, begun=choice["more"])["choices"])
            game = app.at("move", game, move=choice["move"])
        steps = steps[: game["first"]] + game["steps"]
    return game, steps


@pytest.fixture(scope="module")
def finished(app):
    return play_out(app, app.post("games", rivals=["expert"], seed=2, rules={"settings": SHORT}), random.Random(2))[0]


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, {"file": "summary", "settings": SHORT | {"first_seat": "random"}}),
        (3, {"file": "rulebook", "settings": SHORT | {"ability": "+1 fragment; bonus attract+1", "bust_limit.2": 2}}),
        (4, {"file": "expansion/rules.toml", "settings": SHORT}),
    ],
)
def test_a_game_is_played_by_clicks_and_its_record_replays(app, cli, players, rules):
    game = app.post("games", rivals=["random"] * (players - 1), seat=2, seed=players, rules=rules)
    game, steps = play_out(app, game, random.Random(players))
    outcome = cli("replay --json", app.root / game["path"]).json
    last = boards_of(steps)[-1]
    assert outcome["winners"] == game["ending"]["winners"] == last["winners"] != []
    assert outcome["scores"] == [seat["scores"] for seat in last["seats"]]
    assert game["undos"] == len(app.saved(game)["play"]["undos"]) > 0
    with client_of(app.root) as restarted:
        again = restarted.post("games/open", path=game["path"])
    assert again["version"] == game["version"]
    assert boards_of(again["steps"]) == boards_of(steps)


def test_a_game_moves_to_the_terminal_and_back(app, cli, monkeypatch):
    game = app.start(["trained.npz"])
    monkeypatch.setattr("sys.stdin", io.StringIO("stop\nquit\n"))
    assert cli("", *shlex.split(game["command"], posix=os.name != "nt")[1:]).status == 0
    assert "another window" in app.refusal(409, "games/move", path=game["path"], version=game["version"], move="safe")
    back = app.post("games/open", path=game["path"], since=game["version"])
    assert back["steps"][0]["did"] == {"verb": "stop"}
    assert (back["strategies"], back["decision"]["kind"]) == (["you", "trained"], "action")
    with saved_game.held(app.root / game["path"]):
        assert "terminal" in app.refusal(409, "games/undo", path=game["path"], version=back["version"])
    assert app.at("undo", back)["decision"]["kind"] == "draw"


def test_of_several_tabs_that_move_at_once_one_does_and_the_others_are_told(app):
    game = app.start()
    draw = next(choice["move"] for choice in game["decision"]["choices"] if choice["verb"] == "draw")
    before = app.saved(game)["events"]
    with client_of(app.root) as second, ThreadPoolExecutor() as tabs:
        fields = {"path": game["path"], "version": game["version"], "move": draw}
        answers = list(tabs.map(lambda tab: tab.ask("games/move", **fields).status_code, [app, second] * 3))
    assert sorted(answers) == [200, *[409] * 5]
    assert app.saved(game)["events"][:-1] == before


@pytest.mark.parametrize("move", [[], [0], [-1], [10**30], [40, 40], [41, 4], "stop", [True], None])
def test_a_move_that_is_not_on_offer_changes_nothing(app, move):
    game = app.start()
    before = app.saved(game)
    app.refusal(400, "games/move", path=game["path"], version=game["version"], move=move)
    assert app.saved(game) == before


def test_half_an_action_is_no_move(app):
    game = app.do(app.do(app.start(), "safe"), "stop")
    for choice in game["decision"]["choices"]:
        if len(choice["move"]) > 1:
            app.refusal(400, "games/move", path=game["path"], version=game["version"], move=choice["move"][:-1])
    assert "plant" in game["decision"]["budgets"]


def test_a_hint_gives_turns_with_reasons_and_the_best_can_be_played(app):
    game = app.do(app.do(app.start(["expert"], rules={"settings": SHORT}), "safe"), "stop")
    best, *others = app.at("hint", game)["turns"]
    assert others and all(turn["reason"].endswith(".") and " game" in turn["reason"] for turn in [best, *others])
    after = app.at("move", game, move=best["move"])
    assert [step["did"] for step in after["steps"]] == [step["did"] for step in best["steps"][1:]]
    assert boards_of(after["steps"])[-1]["seats"] == boards_of(best["steps"])[-1]["seats"]


def test_a_position_is_checked_saved_advised_on_and_played(app, cli):
    position = {"round": 3, "phase": "actions", "seats": [{"line": ["bear", "fox"], "fire": 12}, {"line": ["owl"]}]}
    given = {"position": position, "rules": {"settings": {"goal_fire": 13}}}
    checked = app.post("positions/check", **given)
    assert checked["board"]["seats"][0]["scores"]["fire"] == 13
    assert checked["assumed"]
    path = app.post("positions/save", name="Friday's table", **given)["path"]
    assert path == "positions/friday-s-table.toml"
    assert "already exists" in app.refusal(409, "positions/save", name="Friday's table", **given)
    assert app.post("positions/save", name="Friday's table", replace=True, **given)["path"] == path
    loaded = app.post("positions/open", path=path)
    assert (loaded["board"], loaded["choice"]) == (checked["board"], given["rules"])

    best = app.result("positions/advise", games=10, **given)["turns"][0]
    assert best["reason"] == "Seat 1 then wins this round in every game."
    assert cli("advise --games 10 --json", app.root / path).json["turns"][0]["win_rate"] == best["win_rate"] == 1
    game = app.post("positions/play", rivals=["random"], **given)
    assert play_out(app, game, random.Random(1))[0]["ending"]["conditions"] == [["fire"]]
    assert "hippopotamus" in app.refusal(400, "positions/check", position={"seats": [{"bought": ["hippo"]}, {}]})


def test_a_review_shows_the_played_and_the_better_turn_where_they_began(app):
    """Whoever puts out the one fire wins, and the person leaves it to the rival."""
    seat = {"line": ["bear", "fox"], "fire": 10}
    game = app.post("positions/play", position={"phase": "actions", "circle": [2], "seats": [seat, seat]})
    game = app.do(app.do(game, "fragment"), "plant")
    assert game["ending"]["winners"] == [2]
    job = app.post("reviews", path=game["path"], games=20)
    assert app.post("reviews", path=game["path"], games=20)["id"] == job["id"]
    (mistake,) = app.ended(job)["result"]["mistakes"]
    steps = app.post("reviews/open", path=game["path"])["steps"]
    assert steps[mistake["step"]]["can_try"] == mistake["seat"] == 1
    assert [step["did"] for step in mistake["played"]["steps"][1:]] == [step["did"] for step in steps[1:3]]
    assert boards_of(mistake["better"]["steps"])[-1]["seats"][0]["scores"]["fire"] == 12
    assert (mistake["played"]["win_rate"], mistake["better"]["win_rate"]) == (0, 1)


def test_trying_another_move_meets_the_cards_that_came(app, finished):
    steps = app.post("reviews/open", path=finished["path"])["steps"]
    at = max(at for at, step in enumerate(steps) if step["can_try"] == 1 and steps[at + 1]["did"]["verb"] == "draw")
    before = app.saved(finished)
    game = app.do(app.post("reviews/try", path=finished["path"], event=steps[at]["event"]), "draw")
    played = steps[at]["event"] + 1
    assert app.saved(game)["events"][:played] == before["events"][:played]
    assert app.saved(finished) == before


def test_a_stored_game_and_an_uploaded_record_open(app, finished):
    record = json.loads((STORED / "built-ins-0.jsonl").read_bytes())
    stored = app.post("reviews/open", path="built-ins", game=0)
    uploaded = app.upload("C:\\Games\\Ours.JSONL", json.dumps(record)).json()
    assert uploaded == {"path": "uploads/ours.jsonl", "kind": "record"}
    assert app.post("reviews/open", path=uploaded["path"])["steps"] == stored["steps"]
    assert app.post("reviews/chances", path="built-ins", game=0)["chances"][-1]["event"] == len(record["events"])
    assert app.get("download", path=finished["path"]).json()["events"] == app.saved(finished)["events"]

    home = app.get("home").json()
    assert {"trained.npz", "expert", "master"} <= {rival["name"] for rival in home["rivals"]}
    assert {"rulebook", "expansion/rules.toml"} <= {rules["file"] for rules in home["rules"]}
    assert [(run["path"], run["allowed"]) for run in home["runs"] if "what-if" not in run["path"]] == [
        ("built-ins", True)
    ]
    games = {game["path"]: (game["over"], game["playable"]) for game in home["games"]}
    assert (games[finished["path"]], games[uploaded["path"]]) == ((True, True), (True, False))


def test_the_form_of_rules_reads_back_as_it_stands(app):
    form = app.post("rules", rules={"file": "rulebook"})
    assert {option["kind"] for option in form["options"]} == {"number", "choice", "switch", "text"}
    settings = {option["key"]: option["value"] for option in form["options"]}
    assert app.post("rules", rules={"settings": settings})["changes"] == form["changes"]
    assert "goal_fire" in app.refusal(400, "rules", rules={"settings": {"goal_fier": 3}})


def test_what_if_gives_a_page_a_rules_file_and_commands_that_repeat_it(app, cli):
    sheet = (ROOT / "simcore" / "data" / "trees.csv").read_text().replace("11-repeat,11", "11-repeat,3")
    rules = {"trees": app.upload("trees.csv", sheet).json()["path"], "settings": {"goal_fire": 5}}
    result = app.result("what-ifs", name="<b>Hot</b>", rules=rules, players=2, strategy="random", games=200)
    page = app.http.get(result["page"])
    assert "&lt;b&gt;Hot" in page.text and "<b>Hot" not in page.text
    assert page.headers["Content-Security-Policy"].startswith("sandbox;")

    Path("b-hot-b.toml").write_bytes(app.http.get(result["rules_file"]).content)
    assert load_rules("b-hot-b.toml").changes() == {"goal_fire": 5, "trees.11-repeat.cost": 3}
    for command in result["commands"]:
        words = [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")[1:]]
        repeated = cli("", *words, "--json", "--no-report").json
    assert repeated["findings"] == result["findings"] != []
    assert app.start(rules=result["rules"])["rules"]["seats"][0]["goals"]["fire"] == 5
    with client_of(app.root) as restarted:
        (listed,) = restarted.get("home").json()["what_ifs"]
        assert restarted.get(f"jobs/{listed['id']}").json()["result"] == result
    assert "standard rules" in app.refusal(400, "what-ifs", rules={"settings": {"goal_fire_2p": 5}}, players=3)


def test_long_work_blocks_no_game_and_can_be_cancelled(app):
    jobs = [
        app.post("what-ifs", name="long", rules={"settings": SHORT}, games=10_000_000),
        app.post("positions/advise", position={"players": 2}, games=1_000_000),
    ]
    assert app.at("hint", app.do(app.start(), "stop"))["turns"]
    for job in jobs:
        assert app.get(f"jobs/{job['id']}").json()["state"] == "running"
        assert app.post(f"jobs/{job['id']}/cancel")["state"] == "cancelled"
    while (app.root / "what-if" / "long").exists():
        app.get("home")


def test_the_command_prints_its_address_first_and_a_kill_loses_nothing(cli):
    environment = os.environ | {"PYTHONPATH": str(Path(lfsim.__file__).parents[1])}
    command = [sys.executable, "-m", "lfsim", "serve", "new folder", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as http:
                assert http.get("").headers["Content-Type"].startswith("text/html")
                game = http.post("api/games", json={"rivals": ["expert"]}).json()
                taken = cli("serve --no-browser --port", httpx.URL(address).port)
        finally:
            process.kill()
    assert taken.status == 2 and "--port" in taken.err
    with client_of(Path("new folder")) as restarted:
        assert restarted.post("games/open", path=game["path"])["steps"] == game["steps"]


def test_the_first_screen_waits_for_no_library_and_other_commands_for_no_server():
    script = (
        "import sys, lfsim.scripts.cli; assert not {'starlette', 'uvicorn'} & set(sys.modules);"
        "import lfsim.scripts.web.server; assert not {'numba', 'numpy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(lfsim.__file__).parents[1])
