"""Find what each method of the recipe gains, by changing one at a time in a short training.

Run it as `python -m lfsim.scripts.maintenance.try_recipe`. Each trial goes on from `expert-1` at one size of table,
and is then held against the measuring stick. Run again, it trains only what is missing.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from lfsim.analysis.reports.phrases import percent
from lfsim.analysis.training.learner.recipe import RECIPES
from lfsim.scripts.maintenance.measuring_stick import PLAYOUTS, POSITIONS, chance_errors, positions, strength
from lfsim.scripts.maintenance.relearn import WEIGHTS, config_of, first_network_for, trained
from lfsim.scripts.printing import say_table
from lfsim.strategies.loading.player_spec import parse_player

_FIRST = RECIPES[1]
# So short a training counts as fine-tuning, which would take a third of the rate. Nor has it time to learn abilities.
_NEW = replace(RECIPES[2], rate=3 * RECIPES[2].rate, with_abilities=0, doublings=(1,))
TRIALS = {
    "first-recipe": replace(_FIRST, rate=_NEW.rate),
    "new-recipe": _NEW,
    "end-of-turn": replace(_NEW, sees_out_round=False),
    "no-auxiliary": replace(_NEW, auxiliary_weight=0),
    "more-rivals": replace(_NEW, line_ups=_FIRST.line_ups, varied=_FIRST.varied, marks_other_rivals=False),
    "longer-returns": replace(_NEW, td_lambda=0.7),
    "wider": replace(_NEW, widths=(512, 256, 128)),
}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(TRIALS)))
@click.option("--players", default=2, show_default=True, type=click.IntRange(2, 4))
@click.option("--games", default=100_000, show_default=True, type=click.IntRange(1), help="To learn from.")
@click.option("--fresh-games", default=16_000, show_default=True, type=click.IntRange(1), help="For strength.")
@click.option("--positions", "asked", default=POSITIONS, show_default=True, type=click.IntRange(1))
@click.option("--seed", default=1, show_default=True)
@click.option("--out", default=WEIGHTS / "trials", show_default=True, type=Path, help="For each trial's file.")
def main(names: Sequence[str], players: int, games: int, fresh_games: int, asked: int, seed: int, out: Path) -> None:
    rows = []
    for name in names or TRIALS:
        config = replace(config_of(TRIALS[name], first_network_for(TRIALS[name]), games, seed), players=(players,))
        file = out / f"{name}-{players}p-{games}-seed-{seed}.npz"
        trained(file, config, None)
        player = parse_player(str(file))
        error, _ = chance_errors(player, positions(players, asked), PLAYOUTS)
        rows.append([name, percent(strength(player, players, fresh_games)), f"{100 * error:.1f}"])
    headings = ["trial", "wins among expert-1", "error at once, points"]
    say_table(f"After {games:,} games of {players} players, with seed {seed}", headings, rows)


if __name__ == "__main__":
    main()
