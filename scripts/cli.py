"""The `lfsim` command: its subcommands, and how any of them ends."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from itertools import chain
from typing import NoReturn

import click

from lfsim.scripts.printing import tell
from lfsim.scripts.run_command import advice_command, command_line, experiment_command, report_command, way_to_go_on
from lfsim.simcore import VERSION
from lfsim.simcore.errors import InputError, RecordError, StrategyError, visible

CHECK_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_GRACE_SECONDS = 1.0
_HEADINGS = {
    "To start with": ("run", "report", "strategies"),
    "For designers": ("balance", "sweep", "cards", "components"),
    "For players": ("play", "advise", "review", "show", "replay"),
    "For researchers and authors of strategies": ("compare", "tournament", "tune", "train", "bench"),
}
# These print their results in a common way. Any other is the function of its name, in that file under commands/.
_MADE = {
    "run": (experiment_command, "tree-rush fire-extinguisher lotus-engine --games 1M --seed 1"),
    "compare": (experiment_command, "adaptive tree-rush --field fire-extinguisher lotus-engine"),
    "tournament": (experiment_command, "tree-rush fire-extinguisher adaptive --players 2,3"),
    "sweep": (experiment_command, "--vary goal_fire=10..15 --vary varans_per=tile,value"),
    "balance": (experiment_command, "adaptive --free goal_fire=10..16 --free start_rocks.each=0..11"),
    "cards": (experiment_command, "--only wolf,bison --players 2"),
    "train": (experiment_command, "--from expert --players 2 --set goal_flowers=9 --minutes 5 --out mine.npz"),
    "tune": (experiment_command, "tree-rush --against fire-extinguisher lotus-engine --out best.toml"),
    "report": (report_command, "first-run second-run --out both"),
    "advise": (advice_command, "--new position.toml\n  lfsim advise position.toml"),
    "review": (advice_command, "game.jsonl\n  lfsim review my-run 17"),
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in _HEADINGS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _first_line(self.commands[name])) for name in names])


def _first_line(command: click.Command) -> str:
    return (command.help or "").strip().splitlines()[0]


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]}, epilog="Example: lfsim run --games 1M"
)
@click.version_option(VERSION, prog_name="lfsim")
def lfsim() -> None:
    """Simulate strategies and test the balance of the board game Living Forest.

    A STRATEGY is a name (tree-rush, expert, master), a name with parameters (tree-rush:risk=0.3, expert:route=fire),
    a .toml file of parameters, a .py file (mine.py, mine.py:name), or a network from `train` (mine.npz).
    """


def _command(name: str) -> click.Command:
    if name not in _MADE:
        return getattr(import_module(f"lfsim.scripts.commands.{name}"), name)
    make, example = _MADE[name]
    return make(name, f"lfsim {name} {example}")


for _name in chain(*_HEADINGS.values()):
    lfsim.add_command(_command(_name))


def _leave(status: int) -> NoReturn:
    """End without waiting for threads, one of which may be stuck in a user's strategy."""
    with suppress(OSError):
        sys.stdout.flush()
    atexit._run_exitfuncs()
    os._exit(status)


def _interrupted() -> int:
    tell(f"Interrupted.{way_to_go_on()}")
    return INTERRUPTED


def _interrupt(number: int, frame: object) -> None:
    # The exception is lost if it strikes in one of LLVM's callbacks. Every write is atomic, so leaving is safe.
    watchdog = threading.Timer(_GRACE_SECONDS, lambda: _leave(_interrupted()))
    watchdog.daemon = True
    watchdog.start()
    raise KeyboardInterrupt


def _make_visible(record: logging.LogRecord) -> bool:
    record.msg, record.args = visible(record.getMessage()), ()
    return True


def _set_up_process() -> None:
    # The matrices here are tiny: BLAS threads would only slow the start and compete with the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Charts go to files. A notebook hands its commands a backend that may not be installed beside lfsim.
    os.environ["MPLBACKEND"] = "agg"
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


def execute(arguments: list[str] | None = None) -> int:
    """Run a command line, tell of any failure, and give the exit status."""
    command_line.way_to_go_on = ""
    logging.getLogger("lfsim").addFilter(_make_visible)
    try:
        return lfsim.main(arguments, prog_name="lfsim", standalone_mode=False) or 0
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
        tell(f"Error: cannot use {error.filename or 'a file'}: {error.strerror or error}. {fix}{way_to_go_on()}")
        return BAD_INPUT


def main() -> NoReturn:
    _set_up_process()
    _leave(execute())
