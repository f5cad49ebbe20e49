"""Which runs' games are pooled, and which are set side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.stats.samples import Group, Sample, samples_of
from lfsim.simcore.errors import InputError, visible

_LONGEST_NAME = 80


def _places(setup: Setup, model: Setup) -> list[int]:
    """For each place in one line-up, a place that the same strategy has in the other."""
    order, model_order = (sorted(range(one.players), key=one.labels.__getitem__) for one in (setup, model))
    return [model_order[order.index(place)] for place in range(setup.players)]


@dataclass
class _Pool:
    run: Run  # the first that it holds
    name: str  # given by the user, if at all
    # For each line-up and each seed, the fullest copy of its games.
    line_ups: dict[Any, dict[Any, Sample]] = field(default_factory=dict)

    @property
    def setup(self) -> Setup:
        return self.samples()[0].setup

    def samples(self) -> list[Sample]:
        pooled = []
        for seeds in self.line_ups.values():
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
    names = [pool.name for pool in pools]
    told = [parts for parts in ((names, sizes) if any(names) else (sizes, rules)) if len(set(parts)) > 1]
    folders = [pool.run.folder for pool in pools]
    for parts in (lineups, [folder.resolve().name for folder in folders], list(map(str, folders))):
        if len(set(zip(*told, strict=True))) < len(pools) and len(set(parts)) > 1:
            told.append(parts)
    return [", ".join(label) for label in zip(*(told or [sizes]), strict=True)]


def _variant_names(pools: Sequence[_Pool]) -> list[str]:
    """Where the user gave none, the rules are the name; with the folder, if other rules read the same."""
    first = {pool.setup.rules: pool.run.folder for pool in reversed(pools)}
    told = Counter(rules.summary() for rules in first)
    usual = {rules: rules.summary() + f" ({folder})" * (told[rules.summary()] > 1) for rules, folder in first.items()}
    return [pool.name or usual[pool.setup.rules] for pool in pools]


def name_for_each(runs: Sequence[Run], names: Sequence[str]) -> list[str]:
    """From a name for each run, or for each set of rules among them. Without names, blanks."""
    rules = list(dict.fromkeys(run.manifest.rules for run in runs))
    if len(names) == 1 < len(runs):
        names = names[0].split(",")
    names = [" ".join(visible(name).split()) for name in names]
    if not all(0 < len(name) <= _LONGEST_NAME for name in names):
        raise InputError(f"--name takes 1 to {_LONGEST_NAME} characters, such as --name printed --name 'slow fire'.")
    if len(names) in (0, len(runs)):
        return names or [""] * len(runs)
    if len(names) != len(rules):
        raise InputError(
            f"There are {len(runs)} folders, but --name gives {len(names)}. "
            "Give one for each folder, or for each set of rules, in the folders' order."
        )
    return [names[rules.index(run.manifest.rules)] for run in runs]


def groups_of(runs: Sequence[Run], names: Sequence[str]) -> tuple[list[Group], list[str], list[str]]:
    """The groups; the variant that each belongs to; and a warning for each run whose games another already holds."""
    pools: dict[Any, _Pool] = {}
    repeated: dict[str, None] = {}
    for run, name in zip(runs, names, strict=True):
        manifest = run.manifest
        samples = samples_of(run)
        for players in sorted({sample.setup.players for sample in samples}):
            sized = [sample for sample in samples if sample.setup.players == players]
            # An engine or built-in of another version plays other games, so its runs stand apart.
            kind = (name, manifest.versions_in_play, frozenset(sample.setup.identity() for sample in sized))
            for sample in (sample for sample in sized if sample.tally.games):
                seeds = pools.setdefault(kind, _Pool(run, name)).line_ups.setdefault(sample.setup.identity(), {})
                other = seeds.get((manifest.seed, sample.setup.series), Sample(sample.setup, Tally()))
                if other.tally.games:
                    repeated[f"{run.folder} repeats games of seed {manifest.seed}. They are counted once."] = None
                seeds[manifest.seed, sample.setup.series] = max(other, sample, key=lambda one: one.tally.games)
    found = list(pools.values())
    groups = [Group(label, pool.samples()) for label, pool in zip(_labels(found), found, strict=True)]
    return groups, _variant_names(found), list(repeated)
