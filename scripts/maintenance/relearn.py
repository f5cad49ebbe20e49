"""Train the shipped weights from nothing, in stages that each go on from the last.

Run it as `python -m lfsim.scripts.maintenance.relearn`. Run again, it goes on where it stopped,
so more --stages add to it.
"""

from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import click

from lfsim import train
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import write_atomically
from lfsim.strategies.learned import shipped

# The games learned from by the end of each stage.
STAGES = (125_000, 500_000, 1_000_000, 2_000_000, 4_000_000, 8_000_000, 16_000_000)
SHIPPED_STAGES = 6
# A route player then learns alone, for this share of those games. The further its route is from usual play, the more.
_ROUTE_SHARES = {"trees": 0.01, "fire": 0.015, "flowers": 0.02}
WEIGHTS = Path("results", "weights")


def stage_file(folder: Path, seed: int, games: int) -> Path:
    return folder / f"seed-{seed}-{games // 1000}k.npz"


def _train(file: Path, **request: Any) -> None:
    try:
        if not file.exists():
            click.echo(" ".join(train(**request, fresh_games=2400, out=file, resume=True).summary["findings"]))
    except InputError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Strategy: {file}")


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--stages", default=SHIPPED_STAGES, show_default=True, type=click.IntRange(1, len(STAGES)))
@click.option("--ship", is_flag=True, help="Also train the route players, and copy all four into the package.")
@click.option("--workers", type=click.IntRange(1), help="By default, one for each core.")
@click.option("--out", default=WEIGHTS, show_default=True, type=Path, help="For each stage's file.")
def main(seed: int, stages: int, ship: bool, workers: int | None, out: Path) -> None:
    files = [stage_file(out, seed, games) for games in STAGES[:stages]]
    for stage, (before, file) in enumerate(pairwise([None, *files])):
        games = STAGES[stage] - (STAGES[stage - 1] if stage else 0)
        _train(cast(Path, file), from_=before, games=games, seed=100 * seed + stage, workers=workers)
    if ship:
        shipping = {shipped.GENERAL: files[-1]}
        for number, (route, share) in enumerate(_ROUTE_SHARES.items(), start=100 * seed + 50):
            shipping[route] = file = files[-1].parent / "routes" / f"{files[-1].stem}-{route}.npz"
            games = int(share * STAGES[stages - 1])
            _train(file, from_=f"{files[-1]}:route={route}", games=games, seed=number, workers=workers)
        for name, file in shipping.items():
            write_atomically(shipped.file_of(name), file.read_bytes())


if __name__ == "__main__":
    main()
