"""Run one of the long trainings behind the shipped weights, in stages that each go on from the last.

Run it as `python -m lfsim.scripts.maintenance.relearn expert-2 --stages 1`. Run again, it goes on from the last stage
that it finds, so more --stages add to it.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import click

from lfsim.analysis.training.learner.config import TrainingConfig
from lfsim.analysis.training.learner.recipe import RECIPES, Recipe
from lfsim.analysis.training.learner.trainer import train
from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import write_atomically
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.assets import MEMBER
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.weights import NetworkWeights, weights_in

WEIGHTS = Path("results", "weights")
SIZES = (2, 3, 4)
# A route player learns alone. The further its route is from usual play, the longer.
_ROUTE_SHARES = {"trees": 1, "fire": 1.5, "flowers": 2}
_DOUBLING = (125_000, 500_000, 1_000_000, 2_000_000, 4_000_000, 8_000_000)
# Each takes about an hour on two cores.
_MILLIONS = tuple(range(1_000_000, 9_000_000, 1_000_000))
_HALF_MILLIONS = tuple(range(500_000, 4_500_000, 500_000))


@dataclass(frozen=True)
class LongTraining:
    seed: int  # of its first stage; each later one has the next
    recipe: Recipe
    stages: tuple[int, ...]  # the games played by the end of each
    starts_from_first: bool = False  # from `expert-1`, or else from nothing
    route_games: int = 80_000  # for the shortest training of a route player


TRAININGS = {
    "seed-1": LongTraining(100, RECIPES[1], _DOUBLING),  # it gave `expert-1`
    "expert-2": LongTraining(1000, RECIPES[2], _MILLIONS, starts_from_first=True, route_games=20_000),
    **{
        f"{MEMBER}{number}": LongTraining(1000 + 100 * number, RECIPES[2], _HALF_MILLIONS)
        for number in range(1, shipped.PANEL_MEMBERS + 1)
    },
}


def stage_file(folder: Path, name: str, games: int) -> Path:
    return folder / f"{name}-{games // 1000}k.npz"


def first_network_for(recipe: Recipe) -> NetworkWeights:
    """`expert-1`, with the recipe's inputs and units."""
    return shipped.weights_of(shipped.assets_of(shipped.FIRST)[0]).grown(recipe.shapes)


def config_of(recipe: Recipe, start: NetworkWeights | None, games: int, seed: int) -> TrainingConfig:
    """A seed gives the games that it gives in `lfsim train`."""
    key = key_of(seed, "training") % 2**64
    return TrainingConfig((standard_rules(),), SIZES, key, games, start=start, trial=recipe)


def trained(file: Path, config: TrainingConfig, workers: int | None) -> NetworkWeights:
    """What `file` holds, once it has been trained. Until then a checkpoint stands beside it."""
    try:
        if not file.exists():
            checkpoint = file.with_suffix(".checkpoint")
            file.parent.mkdir(parents=True, exist_ok=True)
            training = train(config, workers or core_count(), checkpoint)
            write_atomically(file, training.stages[-1].to_bytes())
            checkpoint.unlink()
            click.echo(f"{training.games:,} games took {training.seconds:,.0f} seconds.")
        click.echo(f"Strategy: {file}")
        return weights_in(file.read_bytes(), str(file))
    except InputError as error:
        raise click.ClickException(str(error)) from None


def _ship_as_expert(file: Path, training: LongTraining, weights: NetworkWeights, workers: int | None) -> None:
    shipping = {shipped.GENERAL: file}
    for route, name in enumerate(ROUTE_NAMES):
        games = int(_ROUTE_SHARES[name] * training.route_games)
        config = config_of(training.recipe, weights, games, training.seed + 50 + route)
        shipping[name] = file.parent / "routes" / f"{file.stem}-{name}.npz"
        trained(shipping[name], replace(config, route=route), workers)
    for name, source in shipping.items():
        write_atomically(shipped.file_of(name), source.read_bytes())


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(TRAININGS)))
@click.option("--stages", type=click.IntRange(1), help="By default, all.")
@click.option(
    "--ship", is_flag=True, help="Copy it into the package: as a member, or as expert with its route players."
)
@click.option("--workers", type=click.IntRange(1), help="By default, one for each core.")
@click.option("--out", default=WEIGHTS, show_default=True, type=Path, help="For each stage's file.")
def main(name: str, stages: int | None, ship: bool, workers: int | None, out: Path) -> None:
    training = TRAININGS[name]
    weights = first_network_for(training.recipe) if training.starts_from_first else None
    ends = training.stages[:stages]
    files = [stage_file(out, name, games) for games in ends]
    last_done = max((stage for stage, file in enumerate(files) if file.exists()), default=0)
    for stage, file in list(enumerate(files))[last_done:]:
        games = ends[stage] - (ends[stage - 1] if stage else 0)
        weights = trained(file, config_of(training.recipe, weights, games, training.seed + stage), workers)
    if ship and name.startswith(MEMBER):
        write_atomically(shipped.member_file(int(name.removeprefix(MEMBER))), file.read_bytes())
    elif ship and weights:
        _ship_as_expert(file, training, weights, workers)


if __name__ == "__main__":
    main()
