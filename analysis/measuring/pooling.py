"""Which runs' games are pooled, and which are set side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lfsim.analysis.reports.contents import Caveat
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.samples import Group, Sample, samples_of
from lfsim.simcore.errors import InputError, visible
from lfsim.simcore.messages import Argument

_LONGEST_NAME = 80


def _places(setup: Setup, model: Setup) -> list[int]:
    """For each place in one line-up, a place that the same strategy has in the other."""
    order, model_order = (sorted(range(side.players), key=side.labels.__getitem__) for side in (setup, model))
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


def _labels(pools: Sequence[_Pool], variants: list[str]) -> list[str]:
    """Each says what differs among the pools, and no more."""
    lineups = [", ".join(sorted(Group("", pool.samples()).strategies)) for pool in pools]
    sizes = [f"{pool.setup.players} players" for pool in pools]
    is_named = any(pool.name for pool in pools)
    told = [parts for parts in ((variants, sizes) if is_named else (sizes, variants)) if len(set(parts)) > 1]
    folders = [pool.run.folder for pool in pools]
    for parts in (lineups, [folder.resolve().name for folder in folders], list(map(str, folders))):
        if len(set(zip(*told, strict=True))) < len(pools) and len(set(parts)) > 1:
            told.append(parts)
    return [", ".join(label) for label in zip(*(told or [sizes]), strict=True)]


def variant_names(named: Sequence[tuple[Run, str]]) -> list[str]:
    """Where the user gave none, the rules' own name; with their first folder, if other rules read the same."""
    first = {run.manifest.rules: run for run, _ in reversed(named)}
    usual = {rules: rules.summary() for rules in first}
    uses = Counter(usual.values())
    usual |= {rules: f"{name} ({first[rules].folder})" for rules, name in usual.items() if uses[name] > 1}
    return [name or usual[run.manifest.rules] for run, name in named]


def name_for_each(runs: Sequence[Run], names: Sequence[str]) -> list[str]:
    """From a name for each run, or for each set of rules among them. Without names, blanks."""
    rules = list(dict.fromkeys(run.manifest.rules for run in runs))
    if len(names) == 1 < len(runs):
        names = names[0].split(",")
    names = [" ".join(visible(name).split()) for name in names]
    if not all(0 < len(name) <= _LONGEST_NAME for name in names):
        raise InputError(Argument("name"), f" takes 1 to {_LONGEST_NAME} characters, as ", Argument("name", "old"), ".")
    if len(names) in (0, len(runs)):
        return names or [""] * len(runs)
    if len(names) != len(rules):
        advice = "Give one for each folder, or for each set of rules, in the folders' order."
        raise InputError(f"There are {len(runs)} folders, but ", Argument("name"), f" gives {len(names)}. {advice}")
    return [names[rules.index(run.manifest.rules)] for run in runs]


def groups_of(named: Sequence[tuple[Run, str]]) -> tuple[list[Group], list[str], list[Caveat]]:
    """The groups; the variant that each belongs to; and a warning for each run whose games another already holds."""
    pools: dict[Any, _Pool] = {}
    repeats = []
    for run, name in named:
        samples = samples_of(run)
        seed = run.manifest.seed
        for players in sorted({sample.setup.players for sample in samples}):
            sized = [sample for sample in samples if sample.setup.players == players]
            # An engine or built-in of another version plays other games, so its runs stand apart.
            # So do those of a Python function, since nothing tells whether another run had the same one.
            own = run.folder.resolve() if any(sample.setup.has_function for sample in sized) else None
            kind = (name, own, run.manifest.versions_in_play, frozenset(sample.setup.identity() for sample in sized))
            for sample in (sample for sample in sized if sample.tally.games):
                seeds = pools.setdefault(kind, _Pool(run, name)).line_ups.setdefault(sample.setup.identity(), {})
                if other := seeds.get((seed, sample.setup.series)):
                    repeats.append(Caveat(f"{run.folder} repeats games of seed {seed}. They are counted once."))
                seeds[seed, sample.setup.series] = max(other or sample, sample, key=lambda copy: copy.tally.games)
    found = list(pools.values())
    variants = variant_names([(pool.run, pool.name) for pool in found])
    groups = [Group(label, pool.samples()) for label, pool in zip(_labels(found, variants), found, strict=True)]
    return groups, variants, repeats
