"""Options that several commands share, and the class that every command is built on."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import Any

import click

from lfsim.analysis.arguments import count
from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_PLAYERS, MAX_SEED, MAX_WORKERS, MIN_PLAYERS

Decorator = Callable[[Any], Any]
_TAKING_SEVERAL = ("--against", "--field")


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """It is no failure if `head` has read enough. Whatever is printed afterwards goes nowhere."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), click.get_current_context().meta["stdout"].fileno())


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Let `--against a b` mean `--against a --against b`."""
        spread, option = [], ""
        for before, word in zip(["", *args], args, strict=False):
            if word.startswith("-"):
                option = word if word in _TAKING_SEVERAL else ""
            spread += [option, word] if option and option not in (before, word) else [word]
        return super().parse_args(ctx, spread)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.meta["stdout"] = sys.stdout
        # What a user's strategy prints must not end up inside a JSON document.
        is_json = ctx.params.get("as_json") or ctx.params.get("record")
        with redirect_stdout(sys.stderr) if is_json else nullcontext(), reader_may_leave():
            return super().invoke(ctx)
        return None


def command(example: str) -> Callable[[Callable[..., Any]], click.Command]:
    return click.command(cls=Command, epilog=f"\b\nExample:\n  {example}")


class _Count(click.ParamType):
    name = "n"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return count(param.opts[0] if param else "--games", str(value))
        except InputError as error:
            raise click.UsageError(str(error), ctx) from None


COUNT = _Count()
PLAYERS = click.IntRange(MIN_PLAYERS, MAX_PLAYERS)


def _together(*decorators: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


strategies_argument = click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
seed_option = click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="S", help="By default one is picked and printed."
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Threads that play. By default, one a core.",
)
all_option = click.option("--all", "in_full", is_flag=True, help="Print every table, not just the main ones.")
no_jit_option = click.option(
    "--no-jit", is_flag=True, help="Run .py strategies as plain Python: slowly, with the same games."
)
no_report_option = click.option("--no-report", is_flag=True, help="Skip the charts and the HTML page.")
rules_options = _together(
    click.option("--rules", metavar="FILE", help="A .toml file of rule changes, or a preset: rulebook, summary."),
    click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="One rule or component value."),
    click.option("--animals", metavar="FILE", help="A CSV or .xlsx sheet of animal cards."),
    click.option("--trees", metavar="FILE", help="A CSV or .xlsx sheet of trees."),
    click.option("--encoding", metavar="NAME", help="Of those files, if not UTF or cp1252; as cp1251."),
)


def games_option(default: str, meaning: str) -> Decorator:
    return click.option("--games", type=COUNT, default=default, show_default=True, help=meaning)


def playing_on_options(games_meaning: str) -> Decorator:
    return _together(
        click.option("--by", metavar="STRATEGY", help="Who plays on, in every seat. By default expert."),
        click.option("--games", type=COUNT, help=games_meaning),
        seed_option,
        workers_option,
        no_jit_option,
        rules_options,
        json_option,
    )


def playing_options(games: str, meaning: str) -> Decorator:
    return _together(
        games_option(games, meaning),
        seed_option,
        rules_options,
        click.option("--summary-only", is_flag=True, help="Keep the tallies, but no row for each game."),
        click.option("--out", metavar="DIR", help="The run folder. By default a new one under results/runs."),
        click.option("--resume", is_flag=True, help="Go on with the run in --out, or extend it to more --games."),
        workers_option,
        click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
        no_jit_option,
        no_report_option,
        all_option,
        json_option,
    )
