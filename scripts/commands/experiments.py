"""Commands that change one thing and measure what it does."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts.options import COUNT, PLAYERS, command, each_named, playing_options, strategies_argument
from lfsim.scripts.printing import say
from lfsim.simcore.errors import InputError


@command("lfsim sweep --vary goal_fire=10..15 --vary varans_per=tile,value")
@strategies_argument
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY=VALUES",
    help="A rule, component value or STRATEGY.PARAMETER, with values as 1,3,5 or 10..15 or 0.1..0.9:0.2.",
)
@click.option(
    "--even",
    type=click.Choice(["conditions", "strategies", "seats"]),
    default="conditions",
    show_default=True,
    help="What the most even setting evens.",
)
@click.option("--retune", is_flag=True, help="Tune the strategies again at each setting.")
@click.option(
    "--tune-games",
    type=COUNT,
    default="200k",
    show_default=True,
    help="With --retune: games for each strategy and setting.",
)
@playing_options("20k", "Games for each setting.")
def sweep(strategies: list[str], vary: list[str], even: str, retune: bool, tune_games: int, **_: Any) -> None:
    """See how balance moves as rules or components change.

    Name the two to four strategies of the table, as for `run`.
    """
    from lfsim.analysis.experiments.grids import grid_of, parse_axes
    from lfsim.analysis.experiments.sweeping import play_sweep, tunings_at
    from lfsim.scripts.run_command import Sitting, lineup_from

    sitting, lineup, axes = Sitting(), lineup_from(strategies), parse_axes(vary)
    grid, tune_games = grid_of(sitting.rules, lineup, axes), tune_games * retune
    tunings = [one for setup in grid.setups for one in tunings_at(setup, 0, axes)] if retune else []
    tuning = sum(one.games_used(tune_games) for one in tunings)
    total = sitting.games * (len(grid.setups) + 2) + tuning
    plan = f"up to {total:,} games: {sitting.games:,} at each of {len(grid.cells)} settings, the baseline and a check"
    settings = {"vary": axes, "cells": grid.cells, "even": even, "tune_games": tune_games}
    with sitting.session(lineup, settings, plan + f", after {tuning:,} to tune" * retune, total) as session:
        play_sweep(session, grid, even, tune_games)


@command("lfsim cards --players 2 --games 20k")
@strategies_argument
@click.option("--players", type=PLAYERS, metavar="N", help="Seat one strategy this many times.  [default: 3]")
@playing_options("10k", "Games for each card and tree.")
def cards(strategies: list[str], players: int | None, **_: Any) -> None:
    """Measure what each animal and tree is worth, by giving it to one seat.

    Name a table of two to four strategies, or one that fills every seat. By default that is adaptive.
    """
    from lfsim.analysis.experiments.tables import card_setups, play_tables
    from lfsim.scripts.run_command import Sitting, lineup_from

    sitting, lineup = Sitting(), lineup_from(strategies, ["adaptive"])
    lineup = lineup * (players or 3) if len(lineup) == 1 else lineup
    if players not in (None, len(lineup)):
        raise InputError(f"--players is {players}, but {len(lineup)} strategies are named. Leave it out.")
    setups = card_setups(sitting.rules, lineup)
    plan = f"{sitting.games * len(setups):,} games: {sitting.games:,} for each of {len(setups) - 1} gifts and for none"
    with sitting.session(lineup, {}, plan) as session:
        play_tables(session, setups)


@command("lfsim tune tree-rush --against fire-extinguisher lotus-engine --out best.toml")
@click.argument("strategy", metavar="STRATEGY", required=False)
@click.option(
    "--against",
    multiple=True,
    metavar="STRATEGY...",
    help="The opponents. By default, the three named strategies in turn.",
)
@click.option("--players", type=PLAYERS, metavar="N", help="Meet every field of this size that the opponents can form.")
@click.option("--only", multiple=True, metavar="NAMES", help="Tune just these parameters, with commas between them.")
@click.option("--batch", type=COUNT, help="Games for each candidate.  [default: 500, or fewer if --games is small]")
@click.option("--fresh-games", type=COUNT, help="Games that judge the result.  [default: a tenth of --games]")
@playing_options("500k", "Games for the whole search.")
def tune(
    strategy: str | None,
    against: list[str],
    players: int | None,
    only: list[str],
    batch: int | None,
    fresh_games: int | None,
    **given: Any,
) -> None:
    """Search a strategy's parameters with CMA-ES.

    The result is tuned.toml in the run folder. If --out ends in .toml, it names that file.
    """
    from lfsim.analysis.experiments.tuning import Tuning, fields_of, play_tuning
    from lfsim.scripts.run_command import Sitting, lineup_from
    from lfsim.simcore.files import write_atomically
    from lfsim.strategies.loading.player_spec import parse_player

    if strategy is None:
        raise InputError("Name the strategy to tune first, as in `lfsim tune tree-rush --against adaptive`.")
    sitting, player, rivals = Sitting(), parse_player(strategy), lineup_from(against)
    fields, names = fields_of(rivals, players or (None if against else 3)), each_named(only)
    sitting.rules.check_players(len(fields[0]) + 1)
    tuning = Tuning(player, fields, sitting.rules, batch or 1, names)
    tuning = tuning if batch else tuning.with_batch_for(sitting.games)
    # A larger --games at --resume must go on with the same search.
    click.get_current_context().params["batch"] = tuning.batch
    file = (
        sitting.folder / "tuned.toml" if sitting.folder == Path(given["out"] or sitting.folder) else Path(given["out"])
    )
    if file.parent != sitting.folder and file.exists() and not (given["resume"] and sitting.folder.exists()):
        raise InputError(f"{file} already exists, and is left as it is. Choose another --out.")
    searched, fresh = tuning.games_used(sitting.games), fresh_games or max(sitting.games // 10, 1000)
    settings = {"players": len(fields[0]) + 1, "fields": len(fields), "only": names, "batch": tuning.batch}
    plan = f"{searched:,} games to tune {len(tuning.declared)} parameters, then {2 * fresh:,} to judge them"
    with sitting.session([player, *rivals], settings, plan, searched + 2 * fresh) as session:
        tuned = play_tuning(session, tuning, fresh)
        write_atomically(file, tuned.to_toml(file.parent, f"Made by: {session.manifest.typed}"))
        sitting.extra["file"] = str(file)
    if not given["as_json"]:
        say(f"Strategy: {file}")
