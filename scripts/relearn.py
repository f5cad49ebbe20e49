"""Train the shipped weights from nothing, in stages that each go on from the last.

Run it as `python -m lfsim.scripts.relearn`. Run again, it goes on where it stopped, so more --stages add to it.
"""

from pathlib import Path

import click

from lfsim.analysis.experiments.train import train

# The games learned from by the end of each stage.
STAGES = (125_000, 500_000, 1_000_000, 2_000_000, 4_000_000, 8_000_000, 16_000_000)
SHIPPED_STAGES = 4
WEIGHTS = Path("results", "weights")


def stage_file(folder: Path, seed: int, games: int) -> Path:
    return folder / f"seed-{seed}-{games // 1000}k.npz"


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--stages", default=SHIPPED_STAGES, show_default=True, type=click.IntRange(1, len(STAGES)))
@click.option("--workers", type=click.IntRange(1), help="By default, one for each core.")
@click.option("--out", default=WEIGHTS, show_default=True, type=Path, help="For each stage's file.")
def main(seed: int, stages: int, workers: int | None, out: Path) -> None:
    before, known = None, 0
    for stage, games in enumerate(STAGES[:stages]):
        file = stage_file(out, seed, games)
        if not file.exists():
            found = train(
                from_=before,
                games=games - known,
                seed=100 * seed + stage,
                fresh_games=2400,
                workers=workers,
                out=file,
                resume=True,
            )
            click.echo(" ".join(found.summary["findings"]))
        click.echo(f"Strategy: {file}")
        before, known = file, games


if __name__ == "__main__":
    main()
