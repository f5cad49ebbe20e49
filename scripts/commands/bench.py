"""`lfsim bench`."""

from typing import Any

import click

from lfsim.analysis.arguments import RuleArguments
from lfsim.scripts.flags import COUNT, command, json_option
from lfsim.scripts.printing import say_json

_GAMES = "Games in each timed run, for each worker."
_REPEATS = "Times that each is measured."
_PEER = "A program that prints games_per_second as JSON. {players} and {games} are filled in."
_ONLY = (
    "Some of engine, variant, expert, env, workers, others, network, cluster, start, compile, first-use, size, "
    "positions and memory, with commas between them. By default all but memory."
)


@command("lfsim bench --peer './other-engine {players} {games}'", RuleArguments)
@click.option("--games", type=COUNT, default="100k", show_default=True, help=_GAMES)
@click.option("--repeats", type=click.IntRange(1, 100), default=3, show_default=True, metavar="N", help=_REPEATS)
@click.option("--peer", metavar="COMMAND", help=_PEER)
@click.option("--baseline", metavar="COMMAND", help="Another installed lfsim, to set compiling and expert-1 against.")
@click.option("--only", metavar="SECTIONS", help=_ONLY)
@click.option("--memory", is_flag=True, help="Also set 1,000 times --games against 10 times, with --summary-only.")
@click.option("--scale", is_flag=True, help="Also set 100 times --games against 10 times, in time and memory.")
@json_option
def bench(as_json: bool, **given: Any) -> None:
    """Measure speed and memory on this machine, beside other engines.

    Given other rules, it also sets their speed beside the standard game's.
    """
    from lfsim.scripts.bench.repeats import measure
    from lfsim.scripts.bench.summary import say_results

    results = measure(**given)
    (say_json if as_json else say_results)(results)
