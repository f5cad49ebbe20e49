"""Who may talk to the app. Any page that the user has open can send requests to this computer, so each is checked."""

import ipaddress
import secrets
from collections.abc import Collection
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_NO_TOKEN = "This needs the whole address that lfsim serve printed, with its token."


def _is_ip_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True


class Guard:
    """`names` are those by which the server may be called. With a `token`, any IP address will do as well."""

    def __init__(self, app: ASGIApp, names: Collection[str], port: int, token: str | None) -> None:
        self._app = app
        self._names = {name.lower() for name in names}
        self._port = port
        self._token = token
        # A browser shares cookies between the ports of one host.
        self._cookie = f"lfsim-{port}"

    def _is_own_host(self, host: str) -> bool:
        """Another name that leads here belongs to somebody who would read the answers from their own page."""
        name = host.removesuffix(f":{self._port}")
        if name == host and self._port != 80:
            return False
        return name in self._names or bool(self._token and _is_ip_address(name))

    def _is_token(self, given: str | None) -> bool:
        return bool(self._token and given and secrets.compare_digest(given.encode(), self._token.encode()))

    def _objection(self, request: Request) -> str | None:
        host = request.headers.get("host", "").lower()
        if not self._is_own_host(host):
            return "lfsim answers only at the address that it printed."
        # A link may lead to the first screen, but nothing else may be asked for from another site.
        is_foreign = (
            request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and request.scope["path"] != "/"
        )
        if is_foreign or request.headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return "lfsim answers only its own page."
        tokens = request.query_params.get("token"), request.cookies.get(self._cookie)
        return _NO_TOKEN if self._token and not any(map(self._is_token, tokens)) else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if not objection and self._is_token(request.query_params.get("token")):
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        objection = self._objection(request)
        app = JSONResponse({"error": objection}, HTTPStatus.FORBIDDEN) if objection else self._app
        await app(scope, receive, send_with_headers)
