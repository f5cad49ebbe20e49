"""Which function answers each route. The routes are the app's own, and may change with any release."""

import json
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from starlette.responses import Response

from lfsim.analysis.coaching.table_view import View, rules_view
from lfsim.analysis.designing.rule_form import rule_form
from lfsim.scripts.web.catalogue import catalogue, toml_kind
from lfsim.scripts.web.errors import Forbidden, NotFound, explained
from lfsim.scripts.web.fields import Fields
from lfsim.scripts.web.folder import Folder, plain_name
from lfsim.scripts.web.games import Games
from lfsim.scripts.web.jobs import Jobs
from lfsim.scripts.web.positions import Positions
from lfsim.scripts.web.records import RECORD_SUFFIXES, opened
from lfsim.scripts.web.reviews import Reviews
from lfsim.scripts.web.rule_choices import SHEET_SUFFIXES, chosen_rules
from lfsim.scripts.web.thinking import preparations
from lfsim.scripts.web.what_ifs import WhatIfs
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import MAX_FILE_BYTES, read_bytes, write_atomically
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS
from lfsim.simcore.messages import Value
from lfsim.simcore.records.reading import MAX_RECORD_BYTES

_UPLOADS = (*SHEET_SUFFIXES, ".toml", *RECORD_SUFFIXES)
# A page in the folder may be anybody's work, so it gets no script and none of the app's rights.
_PAGE_POLICY = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'"


def _attachment(data: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return Response(data, headers=headers, media_type="application/octet-stream")


class Api:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.preparations = preparations()
        self.jobs = Jobs(lambda error: folder.without_root(explained(error)))
        self._what_ifs = WhatIfs(folder, self.jobs)
        games = Games(folder)
        positions = Positions(folder, self.jobs, games)
        reviews = Reviews(folder, self.jobs, games)
        self._gets: dict[str, Callable[[Fields], Any]] = {
            "home": self._home,
            "download": self._download,
            "what-ifs/page": self._page,
        }
        self._posts: dict[str, Callable[[Fields], Any]] = {
            "rules": self._rules,
            "games": games.new,
            "games/open": games.open,
            "games/move": games.move,
            "games/advance": games.advance,
            "games/undo": games.undo,
            "games/choices": games.choices,
            "games/hint": games.hint,
            "positions/check": positions.check,
            "positions/open": positions.open,
            "positions/save": positions.save,
            "positions/advise": positions.advise,
            "positions/play": positions.play,
            "reviews": reviews.review,
            "reviews/open": reviews.open,
            "reviews/chances": reviews.chances,
            "reviews/try": reviews.try_another,
            "what-ifs": self._what_ifs.start,
        }

    def route(self, method: str, route: str, query: Mapping[str, str]) -> tuple[Callable[[bytes], Any], int]:
        """What answers a request, given its body, and the most bytes that the body may have."""
        match method, route.split("/"):
            case "GET", _ if route in self._gets:
                return lambda _: self._gets[route](Fields(dict(query))), 0
            case "POST", _ if route in self._posts:
                return lambda body: self._posts[route](Fields.parsed(body)), MAX_FILE_BYTES
            case "GET", ["jobs", name]:
                return lambda _: self._job(name), 0
            case "POST", ["jobs", name, "cancel"]:
                return lambda _: self._cancel(name), MAX_FILE_BYTES
            case "POST", ["uploads"]:
                return self._uploading(PurePosixPath(query.get("name", "").replace("\\", "/")))
        raise NotFound("The app has no such address.")

    def _home(self, request: Fields) -> View:
        return catalogue(self._folder) | {"what_ifs": self._what_ifs.listed()}

    def _rules(self, request: Fields) -> View:
        rules = chosen_rules(self._folder, request)
        players = request.number("players", MIN_PLAYERS, MAX_PLAYERS, 3)
        rules.check_players(players)
        return {"rules": rules_view(rules, players), "changes": rules.changes(), "options": rule_form(rules)}

    def _job(self, name: str) -> View:
        try:
            return self.jobs.named(name).to_json()
        except NotFound:
            return self._what_ifs.finished(name)

    def _cancel(self, name: str) -> View:
        job = self.jobs.named(name)
        job.is_cancelled.set()
        return job.to_json()

    def _page(self, request: Fields) -> Response:
        headers = {"Content-Security-Policy": _PAGE_POLICY}
        return Response(self._what_ifs.page(request), headers=headers, media_type="text/html")

    def _uploading(self, name: PurePosixPath) -> tuple[Callable[[bytes], View], int]:
        if (suffix := name.suffix.lower()) not in _UPLOADS:
            raise InputError(
                "The app cannot use ", Value(name.name), f". Choose a file that ends in {', '.join(_UPLOADS)}."
            )

        def upload(data: bytes) -> View:
            if not data:
                raise InputError(Value(name.name), " is empty. Was it saved?")
            path = self._folder.claim("uploads", plain_name(name.stem, "upload"), suffix)
            try:
                write_atomically(path, data)
                kind = toml_kind(path) if suffix == ".toml" else "sheet" if suffix in SHEET_SUFFIXES else "record"
            except Exception:
                path.unlink()
                raise
            return {"path": self._folder.name_of(path), "kind": kind}

        return upload, MAX_RECORD_BYTES if suffix in RECORD_SUFFIXES else MAX_FILE_BYTES

    def _download(self, request: Fields) -> Response:
        """A record goes without its key `play`, whose seed another game may be using."""
        path = self._folder.file(request.get("path", str))
        if path.suffix.lower() in (*SHEET_SUFFIXES, ".toml"):
            return _attachment(read_bytes(path), path.name)
        game = opened(self._folder, Fields({"path": request.get("path", str)}))
        if game.is_in_play:
            raise Forbidden("That game is still being played, and its record holds hidden lines. Finish it first.")
        record = game.record.to_json() | {"strategies": game.strategies}
        return _attachment(f"{json.dumps(record)}\n".encode(), f"{path.name.partition('.')[0]}.jsonl")
