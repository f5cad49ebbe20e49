"""Commands and their options, made from the library's definitions of their arguments."""

import errno
import inspect
import os
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import Any, cast, get_args

import click
from click.core import ParameterSource

from lfsim.analysis.arguments import Arguments, Between, Spec, count
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.messages import Argument, flag_of

# Windows calls a closed pipe an invalid argument.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
_TAKING_SEVERAL = ("--against", "--field")


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """It is no failure if `head` has read enough. Whatever is printed afterwards goes nowhere."""
    try:
        yield
    except OSError as error:
        if error.filename or error.errno not in _CLOSED_PIPE:
            raise
        context = click.get_current_context(silent=True)
        stdout = context.meta["stdout"] if context else sys.stdout
        os.dup2(os.open(os.devnull, os.O_WRONLY), stdout.fileno())


class Command(click.Command):
    defined: Collection[str] = ()  # the arguments whose defaults the library knows

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Let `--against a b` mean `--against a --against b`."""
        spread = []
        option = ""
        for before, word in zip(["", *args], args, strict=False):
            if word.startswith("-"):
                option = word if word in _TAKING_SEVERAL else ""
            spread += [option, word] if option and option not in (before, word) else [word]
        _, _, typed = self.make_parser(ctx).parse_args(list(spread))
        for repeated, times in Counter(typed).items():
            if times > 1 and isinstance(repeated, click.Option) and not (repeated.multiple or repeated.is_flag):
                warn(f"{repeated.opts[0]} is given {times} times, and only the last counts.")
        return super().parse_args(ctx, spread)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.meta["stdout"] = sys.stdout
        typed = {name for name in ctx.params if ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE}
        given = {
            name: value
            for name, value in ctx.params.items()
            if name not in self.defined or (name in typed and value != ())
        }
        if {"in_full", "as_json"} <= typed:
            warn("--all has no effect with --json. Every table is in the report's folder.")
        # What a user's strategy prints must not end up inside a JSON document.
        is_json = ctx.params.get("as_json") or ctx.params.get("record")
        with redirect_stdout(sys.stderr) if is_json else nullcontext(), reader_may_leave():
            return ctx.invoke(cast(Callable[..., Any], self.callback), **given)
        return None


class _Count(click.ParamType):
    name = "n"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return count(Argument(param.name if param and param.name else "games"), str(value))
        except InputError as error:
            raise click.UsageError(str(error), ctx) from None


COUNT = _Count()


def _click_type(annotation: Any, spec: Spec) -> Any:
    if spec.check is count:
        return COUNT
    if isinstance(spec.check, Between):
        return click.IntRange(spec.check.low, spec.check.high)
    return next((kind for kind in (int, float) if annotation in (kind, kind | None)), str)


def _as_typed(default: Any, spec: Spec) -> Any:
    if spec.check is count:
        return f"{default // 10**6}M" if default % 10**6 == 0 else f"{default // 1000}k"
    return ",".join(map(str, default)) if isinstance(default, tuple) else default


def _click_parameter(parameter: inspect.Parameter, flags: Mapping[str, str]) -> click.Parameter:
    annotation, spec = get_args(parameter.annotation)
    details = {"type": _click_type(annotation, spec), "metavar": spec.metavar}
    if parameter.kind is not parameter.KEYWORD_ONLY:
        is_required = parameter.default is parameter.empty
        return click.Argument([parameter.name], is_required, nargs=-1 if spec.many else 1, **details)
    if annotation is bool:
        details = {"is_flag": True}
    elif spec.bare is not None:
        details |= {"is_flag": False, "flag_value": spec.bare}
    elif parameter.default not in (None, ()):
        details |= {"default": _as_typed(parameter.default, spec), "show_default": True}
    names = [flags[parameter.name], parameter.name]
    return click.Option(names, multiple=spec.many, help=spec.help.format_map(flags), **details)


def _parameters_of(definition: type[Arguments]) -> list[inspect.Parameter]:
    """Its own first, and then those that it shares with other commands."""
    parameters = inspect.signature(definition).parameters
    names = dict.fromkeys(name for owner in definition.__mro__ for name in inspect.get_annotations(owner))
    return [parameters[name] for name in names if name in parameters]


def command(
    example: str, definition: type[Arguments] | None = None, name: str | None = None
) -> Callable[[Callable[..., Any]], Command]:
    """Make a command of a function, with the arguments of `definition` before any options of its own.

    The function gets its own options, and those of the arguments that were typed.
    """

    def decorate(function: Callable[..., Any]) -> Command:
        made = click.command(name, cls=Command, epilog=f"\b\nExample:\n  {example}")(function)
        if definition:
            parameters = _parameters_of(definition)
            flags = {parameter.name: flag_of(parameter.name) for parameter in parameters}
            made.params[:0] = [_click_parameter(parameter, flags) for parameter in parameters]
            made.defined = set(flags)
            made.help = made.help or str(definition.__doc__).format_map(flags)
        return made

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
all_option = click.option("--all", "in_full", is_flag=True, help="Print every table, not just the main ones.")
