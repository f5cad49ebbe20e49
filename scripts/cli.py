"""The `lfsim` command: its subcommands, and how any of them ends."""

import atexit
import gc
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

import click

from lfsim.scripts.commands import experiments, files, games, playing, speed
from lfsim.scripts.resuming import way_to_go_on
from lfsim.simcore import VERSION
from lfsim.simcore.errors import InputError, StrategyError

CHECK_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_GRACE_SECONDS = 1.0


@click.group(context_settings={"help_option_names": ["-h", "--help"]}, epilog="Example: lfsim run --games 1M")
@click.version_option(VERSION, prog_name="lfsim")
def lfsim() -> None:
    """Simulate strategies and test the balance of the board game Living Forest.

    A STRATEGY is a name (tree-rush), a name with parameters (tree-rush:risk=0.3), a .toml file of parameters,
    or a .py file (mine.py, mine.py:name).
    """


for _command in (
    *(playing.run, playing.tournament, playing.compare),
    *(experiments.sweep, experiments.cards, experiments.tune),
    *(games.show, games.replay, games.advise),
    *(files.report, files.strategies, files.components),
    speed.bench,
):
    lfsim.add_command(_command)


def _leave(status: int, message: str = "") -> NoReturn:
    """End without waiting for threads, one of which may be stuck in a user's strategy."""
    with suppress(OSError):
        if message:
            click.echo(message, err=True)
        sys.stdout.flush()
    atexit._run_exitfuncs()
    os._exit(status)


def _leave_interrupted() -> NoReturn:
    _leave(INTERRUPTED, f"Interrupted.{way_to_go_on()}")


def _interrupt(number: int, frame: object) -> None:
    # The exception is lost if it strikes in one of LLVM's callbacks. Every write is atomic, so leaving is safe.
    watchdog = threading.Timer(_GRACE_SECONDS, _leave_interrupted)
    watchdog.daemon = True
    watchdog.start()
    raise KeyboardInterrupt


def _set_up_process() -> None:
    # The matrices here are tiny: BLAS threads would only slow the start and compete with the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing numba and pandas makes many objects and no garbage.
    gc.set_threshold(200_000)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    log = logging.getLogger("lfsim")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False


def main() -> NoReturn:
    _set_up_process()
    try:
        status = lfsim.main(prog_name="lfsim", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        _leave(BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        _leave_interrupted()
    except InputError as error:
        _leave(BAD_INPUT, f"Error: {error}")
    except StrategyError as error:
        _leave(CHECK_FAILED, f"Error: {error}")
    except OSError as error:
        place = f" {error.filename}" if error.filename else ""
        fix = "Free some space or check the path and its permissions."
        _leave(
            BAD_INPUT,
            f"Error: cannot use{place or ' a file'}: {error.strerror or error}. {fix}{way_to_go_on()}",
        )
    _leave(status or 0)
