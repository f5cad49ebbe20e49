"""Which runs' games are pooled, and which are set side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.stats.samples import Group, Sample, samples_of


def _places(setup: Setup, model: Setup) -> list[int]:
    """For each place in one line-up, a place that the same strategy has in the other."""
    order, model_order = (sorted(range(one.players), key=one.labels.__getitem__) for one in (setup, model))
    return [model_order[order.index(place)] for place in range(setup.players)]


@dataclass
class _Pool:
    run: Run  # the first that it holds
    # For each table and each seed, the fullest copy of its games.
    tables: dict[Any, dict[Any, Sample]] = field(default_factory=dict)

    @property
    def setup(self) -> Setup:
        return self.samples()[0].setup

    def samples(self) -> list[Sample]:
        pooled = []
        for seeds in self.tables.values():
            first, *others = seeds.values()
            # Tallies name a seat by its place in the line-up, which another run may have typed in another order.
            tallies = (other.tally.reordered(_places(other.setup, first.setup)) for other in others)
            pooled.append(Sample(first.setup, sum(tallies, first.tally)))
        return pooled


def _labels(pools: Sequence[_Pool]) -> list[str]:
    """Each says what differs among the pools, and no more."""
    setups = [pool.setup for pool in pools]
    lineups = [
        ", ".join(sorted({label for sample in pool.samples() for label in sample.setup.labels})) for pool in pools
    ]
    sizes, rules = ([f"{setup.players} players" for setup in setups], [setup.rules.summary() for setup in setups])
    told = [parts for parts in (sizes, rules) if len(set(parts)) > 1]
    folders = [pool.run.folder for pool in pools]
    for parts in (lineups, [folder.resolve().name for folder in folders], list(map(str, folders))):
        if len(set(zip(*told, strict=True))) < len(pools) and len(set(parts)) > 1:
            told.append(parts)
    return [", ".join(label) for label in zip(*(told or [sizes]), strict=True)]


def groups_of(runs: Sequence[Run]) -> tuple[list[Group], list[str]]:
    """The groups, and a warning for each run whose games another already holds."""
    pools: dict[Any, _Pool] = {}
    repeated: dict[str, None] = {}
    for run in runs:
        manifest = run.manifest
        samples = samples_of(run)
        for players in sorted({sample.setup.players for sample in samples}):
            sized = [sample for sample in samples if sample.setup.players == players]
            # An engine or built-in of another version plays other games, so its runs stand apart.
            kind = (manifest.versions_in_play, frozenset(sample.setup.identity() for sample in sized))
            for sample in (sample for sample in sized if sample.tally.games):
                seeds = pools.setdefault(kind, _Pool(run)).tables.setdefault(sample.setup.identity(), {})
                other = seeds.get((manifest.seed, sample.setup.series), Sample(sample.setup, Tally()))
                if other.tally.games:
                    repeated[f"{run.folder} repeats games of seed {manifest.seed}. They are counted once."] = None
                seeds[manifest.seed, sample.setup.series] = max(other, sample, key=lambda one: one.tally.games)
    found = list(pools.values())
    return [Group(label, pool.samples()) for label, pool in zip(_labels(found), found, strict=True)], list(repeated)
