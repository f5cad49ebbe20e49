"""The app's routes. This imports little, so that the first screen shows while the library is still loading."""

import json
import logging
import mimetypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from lfsim import analysis
from lfsim.scripts.web.activity import Activity
from lfsim.scripts.web.errors import Refusal, TooLarge, explained
from lfsim.scripts.web.folder import Folder
from lfsim.simcore import VERSION
from lfsim.simcore.errors import InputError, ReadableError

if TYPE_CHECKING:
    from lfsim.scripts.web.api import Api

_STATIC = Path(__file__).parent / "static"
_BOARD = Path(analysis.__file__).parent / "coaching" / "board"
# Windows' registry may say otherwise, and a browser then runs no module.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}
_log = logging.getLogger("lfsim")


def _json(document: Any, status: int = HTTPStatus.OK) -> Response:
    return Response(json.dumps(document, separators=(",", ":")), status, media_type="application/json")


async def _body(request: Request, limit: int) -> bytes:
    too_large = TooLarge(f"That is larger than {limit // 1_000_000} MB, the limit. Is it the right file?")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise InputError("The request was cut short.") from None
    return bytes(body)


class App:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.activity = Activity()
        self._api: Future[Api] = Future()
        self._is_ready = False
        for suffix, media_type in _MEDIA_TYPES.items():
            mimetypes.add_type(media_type, suffix)
        self.routes = Starlette(
            routes=[
                Route("/", self._first_screen),
                Route("/api/status", self._status),
                Route("/api/{route:path}", self._answer, methods=["GET", "POST"]),
                Mount("/static", StaticFiles(directory=_STATIC)),
                Mount("/analysis/coaching/board", StaticFiles(directory=_BOARD)),
            ]
        )

    def _load(self) -> None:
        with self.activity.working("Starting up."):
            try:
                from lfsim.scripts.web.api import Api

                self._api.set_result(Api(self._folder))
            except Exception as error:
                self._api.set_exception(error)
        try:
            for doing, prepare in self._api.result().preparations.items():
                with self.activity.working(doing):
                    prepare()
        except Exception as error:
            _log.warning("Warning: %s", explained(error))
        self._is_ready = True

    def start(self) -> None:
        threading.Thread(target=self._load, daemon=True).start()

    def stop(self) -> None:
        if self._api.done() and not self._api.exception():
            self._api.result().jobs.cancel_all()

    async def _first_screen(self, request: Request) -> Response:
        return FileResponse(_STATIC / "index.html")

    async def _status(self, request: Request) -> Response:
        state = {"ready": self._is_ready, "preparing": self.activity.told}
        return _json(state | {"folder": self._folder.root.name, "version": VERSION})

    def _call(self, handler: Callable[[bytes], Any], body: bytes) -> Response:
        with self.activity.working():
            answer = handler(body)
        return answer if isinstance(answer, Response) else _json(answer)

    async def _answer(self, request: Request) -> Response:
        """Each request works on a thread of its own, so that none waits for another."""
        try:
            api = self._api.result() if self._api.done() else await run_in_threadpool(self._api.result)
            handler, limit = api.route(request.method, request.path_params["route"], request.query_params)
            return await run_in_threadpool(self._call, handler, await _body(request, limit))
        except Exception as error:
            usual = HTTPStatus.BAD_REQUEST if isinstance(error, ReadableError) else HTTPStatus.INTERNAL_SERVER_ERROR
            status = error.status if isinstance(error, Refusal) else usual
            return _json({"error": self._folder.without_root(explained(error))}, status)
