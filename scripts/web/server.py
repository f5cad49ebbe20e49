"""Listening for the browser."""

import secrets
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn

from lfsim.scripts.web.app import App
from lfsim.scripts.web.folder import Folder
from lfsim.scripts.web.guard import Guard
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Value

LOOPBACK = "127.0.0.1"
# A port that stays the same keeps the addresses of games and moments good from one day to the next.
USUAL_PORT = 8642
_EVERY_ADDRESS = ("0.0.0.0", "::")
_LONGEST_STOP_SECONDS = 0.5


def _listen(host: str, port: int | None) -> socket.socket:
    if port is None:
        with suppress(InputError):
            return _listen(host, USUAL_PORT)
    try:
        listener = socket.create_server((host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, ValueError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        fix = ("Choose another ", Argument("port"), ", or check that ", Argument("host"), " names this computer.")
        raise InputError("Cannot listen at ", Value(f"{host}:{port or 0}"), f": {reason}. ", *fix) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _name_in_address(host: str) -> str:
    if host not in _EVERY_ADDRESS:
        return f"[{host}]" if ":" in host else host
    with suppress(OSError):
        return socket.gethostbyname(socket.gethostname())
    return socket.gethostname()


def _folder(root: Path, allowed: Iterable[Path]) -> Folder:
    if root.exists() and not root.is_dir():
        raise InputError(f"{root} is a file. Name the folder that it is in.")
    folder = Folder(root, allowed)
    for path in folder.allowed:
        if not path.exists():
            raise InputError(Argument("allow"), f": there is no {path}. Name a strategy file or a run folder.")
    return folder


@contextmanager
def serving(root: Path, port: int | None = 0, host: str | None = None, allowed: Iterable[Path] = ()) -> Iterator[str]:
    """Serve a folder from another thread, and give the address. With a `host`, that holds the token."""
    if host is not None and not host.strip():
        raise InputError(Argument("host"), " is empty. Give this computer's address on the network.")
    app = App(_folder(root, allowed))
    token = secrets.token_urlsafe(16) if host else None
    with _listen(host or LOOPBACK, port) as listener, app.activity.listening():
        root.mkdir(parents=True, exist_ok=True)
        name = _name_in_address(host or LOOPBACK)
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            Guard(app.routes, (name, "localhost"), port, token),
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
        )
        config.load()
        server = uvicorn.Server(config)
        # Off the main thread uvicorn leaves signals alone, so Ctrl-C works as in any other command.
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        app.start()
        try:
            yield f"http://{name}:{port}/" + (f"?token={token}" if token else "")
        finally:
            app.stop()
            server.should_exit = server.force_exit = True
            thread.join(_LONGEST_STOP_SECONDS)
