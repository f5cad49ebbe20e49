"""A client for the app's routes, on a server of the tests' own."""

import json
import time
from contextlib import contextmanager

import httpx

from lfsim.scripts.web.server import serving


def refuse_constant(name):
    raise AssertionError(f"A browser cannot read {name}.")


class Client:
    def __init__(self, http, root, address):
        self.http = http
        self.address = address
        self.root = root

    def ask(self, route, **fields):
        return self.http.post(f"/api/{route}", content=json.dumps(fields))

    def post(self, route, **fields):
        answer = self.ask(route, **fields)
        assert answer.status_code == 200, answer.text
        return answer.json(parse_constant=refuse_constant)

    def refusal(self, status, route, **fields):
        answer = self.ask(route, **fields)
        assert answer.status_code == status, answer.text
        return answer.json()["error"]

    def get(self, route, **query):
        return self.http.get(f"/api/{route}", params=query)

    def upload(self, name, data):
        return self.http.post("/api/uploads", params={"name": name}, content=data)

    def ended(self, job):
        while job["state"] == "running":
            time.sleep(0.05)
            job = self.get(f"jobs/{job['id']}").json(parse_constant=refuse_constant)
        return job

    def result(self, route, **fields):
        job = self.ended(self.post(route, **fields))
        assert job["state"] == "done", job
        return job["result"]

    def at(self, route, game, **fields):
        return self.post(f"games/{route}", path=game["path"], version=game["version"], **fields)

    def my_move(self, game):
        while game["status"] == "bots":
            game = self.at("advance", game)
        return game

    def start(self, rivals=("random",), seed=1, **fields):
        return self.my_move(self.post("games", rivals=list(rivals), seed=seed, **fields))

    def do(self, game, verb):
        move = next(choice["move"] for choice in game["decision"]["choices"] if choice["verb"] == verb)
        return self.my_move(self.at("move", game, move=move))

    def saved(self, game):
        return json.loads((self.root / game["path"]).read_bytes())


@contextmanager
def client_of(root, **options):
    with serving(root, **options) as address, httpx.Client(timeout=300, trust_env=False) as http:
        http.base_url = address.partition("?")[0]
        yield Client(http, root, address)


def boards_of(steps):
    """Each step's whole board, as a page puts it together."""
    boards = []
    for step in steps:
        before = boards[-1] if boards else {"seats": [{}] * len(step["seats"])}
        seats = [was | now for was, now in zip(before["seats"], step["seats"], strict=True)]
        boards.append(before | step["board"] | {"seats": seats})
    return boards
