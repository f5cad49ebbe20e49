"""The app's guards, tried on a server and files of the tests' own."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from lfsim.analysis.runs.manifest import write_sealed
from lfsim.scripts.web.folder import plain_name
from tests.playing import ROOT
from tests.scripts.serving import boards_of, client_of

STORED = ROOT / "tests" / "stored" / "format-1-learned"
SECRET = "a-secret-word"
SEED = 731_904_562


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    for name in ("secret.csv", "secret.toml", "secret.jsonl"):
        (outside / name).write_text(SECRET)
    shutil.copy(STORED / "trained.npz", outside)
    with client_of(outside / "served") as client:
        yield client


@pytest.fixture
def telltale(app):
    """A strategy file that leaves a mark if it is ever run."""
    mark = app.root.parent / "was-run"
    (app.root / "mine.py").write_text(f"open({str(mark)!r}, 'w').close()\n")
    (app.root / "mine.toml").write_text('strategy = "mine.py"\n')
    yield "mine.py"
    assert not mark.exists()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "other.example:PORT"},
        {"Host": "127.0.0.1.other.example:PORT"},
        {"Host": "127.0.0.1"},
        {"Host": "127.0.0.2:PORT"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(app, headers):
    headers = {name: value.replace("PORT", str(app.http.base_url.port)) for name, value in headers.items()}
    for method, path in (("GET", "/api/status"), ("GET", "/static/index.html"), ("POST", "/api/rules")):
        assert app.http.request(method, path, headers=headers).status_code == 403


def test_its_own_page_is_answered_and_may_load_nothing_from_elsewhere(app):
    host = f"localhost:{app.http.base_url.port}"
    answer = app.http.post("/api/rules", headers={"Host": host, "Origin": f"http://{host}"})
    assert answer.status_code == 200
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert answer.headers["X-Content-Type-Options"] == "nosniff"
    assert app.http.get("/analysis/coaching/board/board.js").headers["Content-Type"].startswith("text/javascript")
    for path in ("/static/%2e%2e/app.py", "/analysis/coaching/board/%2e%2e/play.py"):
        assert app.http.get(path).status_code == 404


def test_with_a_host_every_request_needs_the_printed_token(here):
    with client_of(here, host="127.0.0.1") as app:
        token = httpx.URL(app.address).params["token"]
        for path in ("/", "/static/index.html", "/api/status", "/api/home?token=é", f"/?token={token[:-1]}"):
            assert app.http.get(path).status_code == 403
        assert app.http.get(app.address).status_code == 200
        assert app.get("status").status_code == 200, "the token has become a cookie"
        assert (
            app.http.get("/api/status", headers={"Host": f"other.example:{app.http.base_url.port}"}).status_code == 403
        )


@pytest.mark.parametrize(
    "way", ["../secret", "games/../../secret", "..\\secret", "ROOT/../secret", "link/secret", "a\0b"]
)
def test_no_path_leads_out_of_the_folder(app, way):
    if way.startswith("link"):
        with suppress(OSError):
            (app.root / "link").symlink_to(app.root.parent, target_is_directory=True)
        if not (app.root / "link").is_symlink():
            pytest.skip("Links cannot be made here.")
    way = way.replace("ROOT", str(app.root))
    (app.root / "sheets.toml").write_text(f"animals_file = {json.dumps(f'{way}.csv')}\n")
    answers = [
        app.get("download", path=f"{way}.csv"),
        *(
            app.ask(route, path=f"{way}.jsonl")
            for route in ("games/open", "games/undo", "reviews/open", "positions/open")
        ),
        *(app.ask("rules", rules=rules) for rules in ({"file": f"{way}.toml"}, {"trees": f"{way}.csv"})),
        app.ask("rules", rules={"file": "sheets.toml"}),
        app.ask("games", rivals=[f"{way.replace('secret', 'trained')}.npz"]),
    ]
    assert [answer.status_code for answer in answers] == [403] * len(answers)
    assert SECRET not in app.get("home").text


def test_nothing_is_written_outside_whatever_a_file_is_called(app):
    before = set(app.root.parent.iterdir())
    assert app.upload("../../new.csv", "a").json()["path"] == "uploads/new.csv"
    assert app.upload("new.csv", "b").json()["path"] == "uploads/new-2.csv"
    assert app.post("positions/save", position={"players": 2}, name="../../new")["path"] == "positions/new.toml"
    assert set(app.root.parent.iterdir()) == before
    assert [plain_name(name, "file") for name in ("NUL", "..", "Lúka: 1")] == ["file-nul", "file", "lúka-1"]


def test_uploads_and_requests_have_limits(app):
    assert app.upload("big.csv", b"x" * 5_000_001).status_code == 413
    assert app.upload("big.csv", iter([b"x" * 1_000_000] * 6)).status_code == 413
    assert [app.upload(name, "x").status_code for name in ("mine.py", "page.html", "bad.toml", "")] == [400] * 4
    assert not [path for path in app.root.glob("uploads/*") if not path.name.startswith("new")]
    for body in (b"[", b"[]", b"[" * 100_000, b'{"path": "\\ud800"}', b"\xff", json.dumps({"path": "x" * 50_000})):
        assert app.http.post("/api/games/open", content=body).status_code == 400


@pytest.mark.parametrize(
    "value", [None, True, -1, 1.5, "", "x", [], [[]], {}, {"a": [{}]}, {"settings": {"rocks": [[]]}}]
)
def test_a_field_of_the_wrong_kind_is_no_fault_of_the_server(app, value):
    game = app.start()
    at = {"path": game["path"], "version": game["version"]}
    requests = {
        "games": {"rivals": ["random"], "seat": 1, "seed": 1, "rules": {}},
        "games/choices": at | {"begun": [0]},
        "rules": {"players": 2, "rules": {}},
        "positions/check": {"position": {"players": 2}, "rules": {}},
        "reviews/try": at | {"game": 0, "event": 0, "rivals": ["random"]},
        "what-ifs": {"name": "a", "players": 2, "strategy": "random", "games": 1},
    }
    for route, fields in requests.items():
        for key in fields:
            assert app.ask(route, **fields | {key: value}).status_code < 500, (route, key)


@pytest.mark.parametrize("name", ["mine.py", "mine.py:x.npz", "MINE.PY/", "mine.toml", "master:weights=../trained.npz"])
def test_a_strategy_file_that_was_not_named_is_never_run(app, telltale, name):
    assert app.ask("games", rivals=[name]).status_code in (400, 403)
    assert app.ask("what-ifs", strategy=name, rules={"file": "summary"}).status_code in (400, 403)
    saved = app.saved(app.start())
    saved["play"]["bots"] = [name]
    path = app.upload("sent.jsonl", json.dumps(saved)).json()["path"]
    assert app.ask("games/open", path=path).status_code in (400, 403)
    assert telltale not in app.get("home").text


def test_a_run_with_stored_code_is_listed_but_never_opened(app, telltale):
    run = Path(shutil.copytree(STORED / "built-ins", app.root / "sent"))
    manifest = json.loads((run / "manifest.json").read_bytes())
    del manifest["seal"]
    manifest["players"][0]["source"] = (app.root / telltale).read_text()
    write_sealed(run / "manifest.json", manifest)
    for route in ("reviews/open", "reviews/chances", "reviews", "reviews/try", "positions/open"):
        assert "--allow" in app.refusal(403, route, path="sent", game=0)
    assert [run["allowed"] for run in app.get("home").json()["runs"]] == [False]


def test_what_the_command_line_allows_is_run(here):
    shutil.copytree(STORED / "own", "own")
    shutil.copy(STORED / "careful.py", ".")
    with client_of(here / "served", allowed=[Path("own"), Path("careful.py")]) as app:
        home = app.get("home").json()
        (rival,) = (rival["name"] for rival in home["rivals"] if rival["kind"] == "file")
        assert app.do(app.start([rival]), "stop")["decision"]["kind"] == "action"
        assert app.post("reviews/open", path=home["runs"][0]["path"], game=0)["ending"]


@pytest.mark.parametrize("players", [2, 3])
def test_nothing_that_is_sent_depends_on_a_hidden_line_or_the_seed(app, players):
    """Two games differ only in those. With two players, the person's stop is what turns the lines up."""
    game = app.start(["expert"] * (players - 1), seat=2, seed=SEED)
    saved = app.saved(game)
    hidden = [event for event in saved["events"] if event.startswith("1 ")]
    assert len(hidden) > 2
    other = saved | {"events": [hidden[1], hidden[-1], *saved["events"][len(hidden) :]]}
    other["play"] = saved["play"] | {"seed": 5}

    def all_that_is_sent():
        opened = app.post("games/open", path=game["path"])
        routes = ("games/hint", "games/advance", "reviews/open", "reviews", "positions/open")
        answers = [app.ask(route, path=game["path"], version=opened["version"]) for route in routes]
        answers += [app.ask("rules", rules={key: game["path"]}) for key in ("file", "animals")]
        listed = next(entry for entry in app.get("home").json()["games"] if entry["path"] == game["path"])
        return (
            opened,
            listed | {"modified": 0},
            [answer.text for answer in (*answers, app.get("download", path=game["path"]))],
        )

    sent = all_that_is_sent()
    (app.root / game["path"]).write_text(json.dumps(other))
    assert all_that_is_sent() == sent
    assert str(SEED) not in repr(sent)


def test_lines_are_turned_up_together_once_the_last_has_been_drawn(app):
    game = app.start(["random", "random"], seat=2)
    stopped = app.at("move", game, move=game["decision"]["choices"][-1]["move"])
    seats = boards_of(stopped["steps"])[-1]["seats"]
    assert [(seat["hidden"], len(seat["drawn"])) for seat in seats] == [(True, 0), (False, 1), (True, 0)]
    shown = app.at("advance", stopped)["steps"]
    assert shown[0]["kind"] == "lines" and all(seat["drawn"] and not seat["hidden"] for seat in shown[0]["seats"])
