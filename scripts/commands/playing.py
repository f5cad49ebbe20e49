"""Commands that set strategies against each other."""

import re
from typing import Any

import click

from lfsim.scripts.options import command, each_named, playing_options, strategies_argument
from lfsim.simcore.errors import InputError

_CHANCE = click.FloatRange(1e-9, 0.5)


@command("lfsim run tree-rush fire-extinguisher lotus-engine --games 1M --seed 1")
@strategies_argument
@click.option("--fixed-seats", is_flag=True, help="Keep the order typed. By default seating orders take turns.")
@playing_options("100k", "How many games to play.")
def run(strategies: list[str], fixed_seats: bool, **_: Any) -> None:
    """Play games at one table, print win rates and write a report.

    Name two to four strategies, repeats allowed. With none, tree-rush, fire-extinguisher and lotus-engine play.
    """
    from lfsim.analysis.experiments.tables import play_tables, run_setups
    from lfsim.scripts.run_command import Sitting, lineup_from

    sitting, lineup = Sitting(), lineup_from(strategies)
    setups = run_setups(sitting.rules, lineup, fixed_seats)
    plan = f"{sitting.games:,} games of {', '.join(setups[0].labels)}"
    with sitting.session(lineup, {"fixed_seats": fixed_seats}, plan) as session:
        play_tables(session, setups)


@command("lfsim tournament tree-rush fire-extinguisher adaptive --players 2,3")
@strategies_argument
@click.option("--players", default="2,3,4", show_default=True, metavar="LIST", help="The sizes of table.")
@playing_options("10k", "Games for each line-up.")
def tournament(strategies: list[str], players: str, **_: Any) -> None:
    """Play every line-up: matchups, ratings and the equilibrium.

    Name 2 to 12 strategies. With none, tree-rush, fire-extinguisher and lotus-engine play.
    """
    from lfsim.analysis.experiments.tables import play_tables, tournament_setups
    from lfsim.scripts.run_command import Sitting, lineup_from

    if not re.fullmatch(r"[234]([, ]+[234])*", players.strip()):
        raise InputError(f"--players is '{players}', but the game is for 2 to 4 players. Write it as 3, or as 2,3,4.")
    sitting, entrants = Sitting(), list(dict.fromkeys(lineup_from(strategies)))
    sizes = sorted({int(size) for size in re.findall("[234]", players)})
    setups = tournament_setups(sitting.rules, entrants, sizes)
    plan = f"{sitting.games * len(setups):,} games: {sitting.games:,} at each of {len(setups)} line-ups"
    with sitting.session(entrants, {"players": sizes}, plan) as session:
        play_tables(session, setups)


@command("lfsim compare adaptive tree-rush --field fire-extinguisher lotus-engine")
@click.argument("first", metavar="A", required=False)
@click.argument("second", metavar="B", required=False)
@click.option(
    "--field",
    multiple=True,
    metavar="STRATEGY...",
    help="One to three opponents that each meets. By default A meets B.",
)
@click.option(
    "--smallest",
    type=click.FloatRange(1e-6, 1),
    default=0.01,
    show_default=True,
    metavar="X",
    help="The smallest difference in win rate that matters.",
)
@click.option(
    "--alpha",
    type=_CHANCE,
    default=0.05,
    show_default=True,
    metavar="P",
    help="The most often it may name a false winner.",
)
@click.option(
    "--beta",
    type=_CHANCE,
    default=0.05,
    show_default=True,
    metavar="P",
    help="The most often it may dismiss a difference that matters.",
)
@playing_options("1M", "The limit, for each table, at which it gives up undecided.")
def compare(
    first: str | None, second: str | None, field: list[str], smallest: float, alpha: float, beta: float, **_: Any
) -> None:
    """Is A better than B? Stops as soon as the answer is known."""
    from lfsim.analysis.experiments.comparing import comparison_setups, play_comparison
    from lfsim.scripts.run_command import Sitting
    from lfsim.strategies.loading.player_spec import parse_lineup

    if first is None or second is None:
        raise InputError("Name the two strategies to compare first, as in `lfsim compare tree-rush adaptive`.")
    if not all(number > 0 for number in (smallest, alpha, beta)):
        raise InputError("--smallest, --alpha and --beta must be numbers above 0.")
    sitting, named = Sitting(), parse_lineup([first, second, *each_named(field)])
    setups = comparison_setups(sitting.rules, named[0], named[1], named[2:])
    settings = {"smallest": smallest, "alpha": alpha, "beta": beta}
    with sitting.session(named, settings, f"at most {sitting.games * len(setups):,} games") as session:
        play_comparison(session, setups, alpha, beta, smallest)
