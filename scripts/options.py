"""Options that several commands share, and the class that every command is built on."""

import re
import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext, redirect_stdout
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from lfsim.scripts.resuming import fill_in_from_run
from lfsim.simcore.limits import MAX_GAMES, MAX_PLAYERS, MAX_SEED, MAX_WORKERS, MIN_PLAYERS

Decorator = Callable[[Any], Any]
_TAKING_SEVERAL = ("--against", "--field")
_COUNT = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9_]{0,24}[0-9](?:\.[0-9]{1,12})?(?:e\+?[0-9]{1,2})?)\s*([kmbg]?)")
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}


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
        if ctx.params.get("resume"):
            fill_in_from_run(ctx)
        ctx.meta["stdout"] = sys.stdout
        # What a user's strategy prints must not end up inside a JSON document.
        with redirect_stdout(sys.stderr) if ctx.params.get("as_json") or ctx.params.get("record") else nullcontext():
            return super().invoke(ctx)


def command(example: str) -> Callable[[Callable[..., Any]], click.Command]:
    return click.command(cls=Command, epilog=f"\b\nExample:\n  {example}")


class _Count(click.ParamType):
    name = "n"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        match = _COUNT.fullmatch(str(value).strip().lower())
        count = Decimal(re.sub("[,_]", "", match[1])) * _SUFFIXES[match[2]] if match else Decimal(0)
        # 1.000 is one to some people and a thousand to others.
        if not 1 <= count <= MAX_GAMES or count % 1 or re.fullmatch(r"\d+\.\d{3}", str(value)):
            self.fail(f"'{value}' is not a number of games from 1 to 1e12. Write it as 1000, 1e6, 1_000_000 or 1M.")
        return int(count)


COUNT = _Count()
PLAYERS = click.IntRange(MIN_PLAYERS, MAX_PLAYERS)


def each_named(texts: Iterable[str]) -> list[str]:
    """Strategies may also be listed with commas. What follows a comma as `key=` is still a parameter."""
    return [
        name.strip()
        for text in texts
        for name in ([text] if Path(text[:255]).is_file() else re.split(r",(?!\s*[\w-]+\s*=)", text))
        if name.strip() or not text.strip()
    ]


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
no_report_option = click.option("--no-report", is_flag=True, help="Skip the charts and the HTML page.")
rules_options = _together(
    click.option("--rules", metavar="FILE", help="A .toml file of rule changes."),
    click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="One rule or component value."),
    click.option("--animals", metavar="FILE", help="A CSV or .xlsx table of animal cards."),
    click.option("--trees", metavar="FILE", help="A CSV or .xlsx table of trees."),
)


def games_option(default: str, meaning: str) -> Decorator:
    return click.option("--games", type=COUNT, default=default, show_default=True, help=meaning)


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
        click.option("--no-jit", is_flag=True, help="Run .py strategies as plain Python: slowly, with the same games."),
        no_report_option,
        json_option,
    )
