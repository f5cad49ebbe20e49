"""An audit's stored games, by table size and skill level."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lfsim.analysis.runs.audit_tally import AUDIT
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.members import over_members
from lfsim.analysis.stats.samples import Group, Sample, samples_of

Counts = dict[tuple[int, ...], int]


def trial_size(sizes: Sequence[int]) -> int:
    """The one size of table at which choices are looked into."""
    return 3 if 3 in sizes else min(sizes)


def counts_in(sample: Sample, section: str) -> Counts:
    return {row[:-1]: row[-1] for row in sample.tally.rows(section)}


def noted(sample: Sample, section: str) -> Counts:
    return counts_in(sample, AUDIT + section)


def share_in(sample: Sample, count: Callable[[Sample], tuple[float, float]]) -> Estimate:
    """`count` gives a part and its whole. Seats and turns of one game hang together, so a game counts at most once."""

    def share(some: Sample) -> Estimate:
        part, whole = count(some)
        games = int(min(whole, some.tally.games))
        return Estimate.rate(games * part / whole, games) if games else Estimate(0.0, 0.0, 1.0, 0)

    return over_members(share, sample)


@dataclass(frozen=True)
class AuditGames:
    samples: Sequence[Sample]
    sizes: Sequence[int]
    gains: dict[str, Estimate] = field(default_factory=dict)  # of a seat that is forbidden something, by that

    @staticmethod
    def of(run: Run) -> "AuditGames":
        gains = {trial["never"]: Estimate.of(trial, "gain") for trial in run.manifest.result.get("trials", ())}
        return AuditGames(samples_of(run), run.manifest.settings["players"], gains)

    def at(self, size: int) -> list[Sample]:
        """Each level in every seat, from the weakest to the judge."""
        return [sample for sample in self.samples if sample.setup.labels == [sample.setup.label] * size]

    def judged(self, size: int) -> Sample:
        return self.at(size)[-1]

    @property
    def judge(self) -> str:
        return self.judged(self.sizes[0]).setup.label

    @property
    def levels(self) -> list[str]:
        return [sample.setup.label for sample in self.at(self.sizes[0])]

    @property
    def matches(self) -> list[Sample]:
        """Each level alone among the one below."""
        return [sample for sample in self.samples if len(set(sample.setup.labels)) > 1]

    def groups(self, size: int) -> list[Group]:
        return [Group(sample.setup.label, [sample]) for sample in self.at(size)]
