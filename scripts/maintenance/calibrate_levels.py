"""Set the failings of `regular`, `casual` and `novice`, so that each loses 70% of its games to the level above.

Run it as `python -m lfsim.scripts.maintenance.calibrate_levels` whenever `expert` changes. It rewrites
strategies/data/levels.json, and then measures the levels on another seed.
"""

import json
import tempfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import click

from lfsim import run
from lfsim.analysis.reports.phrases import percent
from lfsim.analysis.stats.estimate import Estimate
from lfsim.scripts.printing import say_table
from lfsim.simcore.files import write_atomically
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS
from lfsim.strategies.learned import shipped
from lfsim.strategies.levels import CALIBRATED_FILE

LADDER = ("expert", "regular", "casual", "novice")
TARGET = 0.7
_WORST, _HALVINGS = 2.0, 8
Failings = dict[str, float]


def failings_at(weakness: float) -> Failings:
    """All three grow together, so that none alone explains a level. A novice's weakness is about 1."""
    failings = {
        "haste": 4.5 * weakness,
        "inattention": min(1.2 * weakness, 1.0),
        # It stays well short of 1, at which a player would draw until it busts.
        "optimism": weakness / (weakness + 0.8),
    }
    return {name: round(value, 3) for name, value in failings.items()}


def weakness_that_loses(loss_rate: Callable[[float], float]) -> float:
    """By bisection, the weakness at which a player loses TARGET of its games."""
    low, high = 0.0, _WORST
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if loss_rate(middle) < TARGET else (low, middle)
    if high == _WORST:
        raise click.ClickException("Even the weakest player wins too often. Make the failings in failings_at larger.")
    return (low + high) / 2


def _typed(level: str, failings: Failings) -> str:
    return f"{level}:" + ",".join(f"{name}={value}" for name, value in failings.items())


def _win_rate(lineup: list[str], seed: int, games: int) -> Estimate:
    with tempfile.TemporaryDirectory() as folder:
        results = run(lineup, games=games, seed=seed, summary_only=True, workers=1, out=Path(folder, "run"))
        return Estimate.of(results.summary["by_strategy"][0], "win_rate")


def _failings_below(above: str, level: str, seed: int, games: int) -> Failings:
    def loss_rate(weakness: float) -> float:
        return _win_rate([above, _typed(level, failings_at(weakness))], seed, games).value

    return failings_at(weakness_that_loses(loss_rate))


def _strength(typed: dict[str, str], seed: int, games: int) -> Iterator[list[str]]:
    for above, below in [*pairwise(LADDER), ("adaptive", "novice")]:
        rivals = range(MIN_PLAYERS - 1, MAX_PLAYERS)
        lineups = ([typed.get(above, above), *[typed[below]] * count] for count in rivals)
        yield [above, below, *(percent(_win_rate(lineup, seed, games)) for lineup in lineups)]


@click.command(help=__doc__)
@click.option("--seed", default=2400, show_default=True, help="For calibrating. The next seed measures.")
@click.option("--games", default=4000, show_default=True, help="For each match.")
@click.option("--out", default=CALIBRATED_FILE, type=Path, help="The file to write.")
def main(seed: int, games: int, out: Path) -> None:
    typed = {LADDER[0]: LADDER[0]}
    found = {}
    for above, level in pairwise(LADDER):
        found[level] = _failings_below(typed[above], level, seed, games)
        typed[level] = _typed(level, found[level])
        click.echo(typed[level])
    made_by = {"seed": seed, "games": games, "sha256": shipped.current().digest}
    write_atomically(out, json.dumps({"format": 1, "made_by": made_by, "parameters": found}, indent=1) + "\n")
    title = f"Wins in {games:,} games, on seed {seed + 1}"
    say_table(title, ["alone", "among", "2 players", "3 players", "4 players"], list(_strength(typed, seed + 1, games)))


if __name__ == "__main__":
    main()
