"""Command lines: the one that plays a run again, the one that goes on with it, and filling one in to resume."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from lfsim.simcore.errors import InputError

# These say how and where games are played. They change no game, so a run does not keep them.
_MEANS = ("out", "workers", "scheduler", "no_jit", "resume", "no_report", "as_json")
_go_on: list[str] = []


def _command_line(context: click.Context, values: dict[str, Any]) -> str:
    words, options = ["lfsim", str(context.command.name)], []
    for parameter in context.command.params:
        value = values.get(str(parameter.name))
        items = [str(item) for item in (value if isinstance(value, list | tuple) else [value]) if item is not None]
        is_default = context.get_parameter_source(str(parameter.name)) is ParameterSource.DEFAULT
        if isinstance(parameter, click.Argument):
            words += items
        elif isinstance(value, bool):
            options += parameter.opts[:1] * value
        elif not is_default or parameter.name in ("games", "seed", "out"):
            options += [word for item in items for word in (parameter.opts[0], item)]
    return subprocess.list2cmdline(words + options) if os.name == "nt" else shlex.join(words + options)


def kept_options(context: click.Context) -> dict[str, Any]:
    return {name: value for name, value in context.params.items() if name not in _MEANS}


def command_to_repeat(context: click.Context) -> str:
    return _command_line(context, kept_options(context))


def note_way_to_go_on(context: click.Context) -> None:
    _go_on[:] = [_command_line(context, context.params | {"resume": True})]


def way_to_go_on() -> str:
    """The end of a message about a stop, once a run has begun."""
    return "".join(f" Finished parts are kept. Go on with:\n  {command}" for command in _go_on)


def run_folder(out: str, command: str | None) -> Path:
    """`lfsim tune --out best.toml` names the strategy file, and its run folder stands beside that."""
    return Path(out).with_suffix(".tuning") if command == "tune" and out.lower().endswith(".toml") else Path(out)


def fill_in_from_run(context: click.Context) -> None:
    """With --resume, whatever is not typed is as it was."""
    from lfsim.analysis.runs.manifest import MANIFEST, Manifest

    if not context.params["out"]:
        raise InputError("--resume needs --out, the folder of the run to go on with.")
    if not ((folder := run_folder(context.params["out"], context.command.name)) / MANIFEST).exists():
        return
    stored = Manifest.load(folder)
    if stored.command != context.command.name:
        raise InputError(f"{folder} holds a run of `lfsim {stored.command}`. Resume it with that command.")
    for name, value in stored.options.items():
        now = context.params.get(name, value)
        is_typed = context.get_parameter_source(name) is ParameterSource.COMMANDLINE and now != ()
        if not is_typed and now != value:
            context.params[name] = value
            context.set_parameter_source(name, ParameterSource.DEFAULT_MAP)
