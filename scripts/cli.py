"""The `lfsim` command: its subcommands, and how any of them ends."""

import atexit
import gc
import io
import logging
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from itertools import chain
from typing import NoReturn

import click

from lfsim.scripts.commands import bench, components, play, replay, serve, show, strategies
from lfsim.scripts.flags import reader_may_leave
from lfsim.scripts.printing import tell
from lfsim.scripts.run_command import advice_command, command_line, experiment_command, report_command, way_to_go_on
from lfsim.simcore import VERSION
from lfsim.simcore.errors import InputError, RecordError, StrategyError, visible

CHECK_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
_GRACE_SECONDS = 1.0
# Every command, under its heading in the help. Those that print in a way of their own have a file each.
_COMMANDS = {
    "To start with": [
        serve.serve,
        experiment_command("run", "tree-rush fire-extinguisher lotus-engine --games 1M --seed 1"),
        report_command("first-run second-run --out both"),
        strategies.strategies,
    ],
    "For designers": [
        experiment_command("audit", "--quick --set goal_fire=13"),
        experiment_command("balance", "adaptive --free goal_fire=10..16 --free start_rocks.each=0..11"),
        experiment_command("sweep", "--vary goal_fire=10..15 --vary varans_per=tile,value"),
        experiment_command("cards", "--only wolf,bison --players 2"),
        components.components,
    ],
    "For players": [
        play.play,
        advice_command("advise", "--new position.toml", "position.toml"),
        advice_command("review", "game.jsonl", "my-run 17"),
        show.show,
        replay.replay,
    ],
    "For researchers and authors of strategies": [
        experiment_command("compare", "adaptive tree-rush --field fire-extinguisher lotus-engine"),
        experiment_command("tournament", "tree-rush fire-extinguisher adaptive --players 2,3"),
        experiment_command("tune", "tree-rush --against fire-extinguisher lotus-engine --out best.toml"),
        experiment_command("train", "--from expert --players 2 --set goal_flowers=9 --minutes 5 --out mine.npz"),
        bench.bench,
    ],
}


class _GroupWithHeadings(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in _COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{command.name:{width}}", _first_line(command)) for command in commands])


def _first_line(command: click.Command) -> str:
    return (command.help or "").strip().splitlines()[0]


@click.group(
    cls=_GroupWithHeadings,
    commands=list(chain(*_COMMANDS.values())),
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: lfsim run --games 1M",
)
@click.version_option(VERSION, prog_name="lfsim")
def lfsim() -> None:
    """Simulate strategies and test the balance of the board game Living Forest.

    A STRATEGY is a name (tree-rush, expert, master), a name with parameters (tree-rush:risk=0.3, expert:route=fire),
    a .toml file of parameters, a .py file (mine.py, mine.py:name), or a network from `train` (mine.npz).
    """


def _leave(status: int) -> NoReturn:
    """End without waiting for threads, one of which may be stuck in a user's strategy."""
    with suppress(OSError):
        sys.stdout.flush()
    atexit._run_exitfuncs()
    os._exit(status)


def _interrupted() -> int:
    tell(f"Interrupted.{way_to_go_on()}")
    return INTERRUPTED


def _leave_soon_after_a_signal() -> None:
    """KeyboardInterrupt is lost in LLVM's callbacks, and never raised in compiled code or in a wait on Windows."""
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())

    def watch() -> None:
        heard.recv(1)
        time.sleep(_GRACE_SECONDS)
        # Every write is atomic, so leaving is safe.
        _leave(_interrupted())

    threading.Thread(target=watch, daemon=True).start()


def _make_visible(record: logging.LogRecord) -> bool:
    record.msg = visible(record.getMessage())
    record.args = ()
    return True


def set_up_process() -> None:
    # The matrices here are tiny: BLAS threads would only slow the start and compete with the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Charts go to files. A notebook hands its commands a backend that may not be installed beside lfsim.
    os.environ["MPLBACKEND"] = "agg"
    # Importing numba and pandas makes many objects and no garbage.
    gc.set_threshold(200_000)
    # Windows sends no SIGTERM, and has Ctrl-Break.
    for number in (signal.SIGINT, getattr(signal, "SIGBREAK", signal.SIGTERM)):
        signal.signal(number, signal.default_int_handler)
    _leave_soon_after_a_signal()
    # Windows would write to a file or a pipe in its old code page.
    encoding = "utf-8" if os.name == "nt" else None
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    log = logging.getLogger("lfsim")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False


def execute(arguments: list[str] | None = None) -> int:
    """Run a command line, tell of any failure, and give the exit status."""
    command_line.way_to_go_on = ""
    logging.getLogger("lfsim").addFilter(_make_visible)
    try:
        with reader_may_leave():
            return lfsim.main(arguments, prog_name="lfsim", standalone_mode=False) or 0
        return 0
    except click.ClickException as error:
        error.show(shown := io.StringIO())
        tell(shown.getvalue().rstrip())
        return BAD_INPUT
    except SystemExit as leaving:
        # This is how click ends when the reader of --help has left.
        if not isinstance(leaving.__context__, BrokenPipeError):
            raise
        return 0
    except (click.Abort, KeyboardInterrupt):
        return _interrupted()
    except (InputError, StrategyError) as error:
        tell(f"Error: {error}")
        return CHECK_FAILED if isinstance(error, RecordError | StrategyError) else BAD_INPUT
    except OSError as error:
        fix = "Free some space, or check the path and its permissions."
        if isinstance(error, PermissionError):
            fix = "Close any program that has it open, or check its permissions."
        tell(f"Error: cannot use {error.filename or 'a file'}: {error.strerror or error}. {fix}{way_to_go_on()}")
        return BAD_INPUT
    finally:
        logging.getLogger("lfsim").removeFilter(_make_visible)


def main() -> NoReturn:
    set_up_process()
    _leave(execute())
