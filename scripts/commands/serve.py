"""`lfsim serve`."""

import sys
import threading
import time
from pathlib import Path

import click

from lfsim.scripts.flags import command
from lfsim.scripts.printing import tell

_HOST = (
    "Listen at this address of the computer, for a phone at the table. Visitors then need the token that is printed."
)
_ALLOW = "A strategy file, or a run folder with stored code, that the app may run. No other is ever run."
# Python's usual 5 ms would be paid several times by each click, whenever other work is running.
_SWITCH_SECONDS = 0.0005


@command("lfsim serve my-games")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default 8642, if it is free. 0 takes any.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--host", metavar="H", help=_HOST)
@click.option("--allow", metavar="PATH", multiple=True, type=click.Path(path_type=Path), help=_ALLOW)
def serve(folder: Path, port: int | None, no_browser: bool, host: str | None, allow: tuple[Path, ...]) -> None:
    """Play, analyse, review and try variants in your browser.

    The app reads and writes only in DIR, by default the current folder.
    """
    import webbrowser

    from lfsim.scripts.web.server import serving

    sys.setswitchinterval(_SWITCH_SECONDS)
    with serving(folder, port, host, allow) as address:
        print(address, flush=True)
        tell(f"The app is at that address, and keeps its files in {folder.resolve()}. Press Ctrl-C to stop it.")
        if host:
            tell("Whoever has the whole address can use the app. It is not encrypted, so keep to a network you trust.")
        if not no_browser:
            # A text browser would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(0.2)  # Windows hears no Ctrl-C during one long wait
