"""A check is one figure held against a limit. An answer is all the checks of one question, with its chart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Exhibit
from lfsim.analysis.stats.estimate import Estimate

PROBLEM, UNCLEAR, FINE = "problem", "too close to call", "fine"
_ORDER = (PROBLEM, UNCLEAR, FINE)


@dataclass(frozen=True)
class Check:
    question: str
    subject: str  # what would be at fault
    figure: str  # what was measured, and among whom
    found: Estimate
    least: float
    most: float
    step: float  # so much beyond a limit makes it one unit more severe
    text: str  # the figure in a sentence
    weight: float = 1.0  # its severity at the limit
    unit: str = "%"

    @property
    def verdict(self) -> str:
        """A problem needs the whole interval beyond a limit, and to be fine needs it wholly within."""
        found = self.found
        if found.games < FEWEST_GAMES_FOR_FINDINGS:
            return UNCLEAR
        if found.high < self.least or found.low > self.most:
            return PROBLEM
        return FINE if self.least <= found.low and found.high <= self.most else UNCLEAR

    @property
    def severity(self) -> float:
        return self.weight + max(self.least - self.found.value, self.found.value - self.most) / self.step

    @property
    def rank(self) -> tuple[int, float]:
        """The worst sorts first."""
        return _ORDER.index(self.verdict), -self.severity

    def row(self) -> dict[str, Any]:
        named = {name: getattr(self, name) for name in ("question", "subject", "figure", "verdict", "text")}
        return named | self.found.columns("value") | {"severity": self.severity}


def worst_of_each(checks: Iterable[Check]) -> list[Check]:
    """For each subject of each question, its worst check. The worst of all comes first."""
    found: dict[tuple[str, str], Check] = {}
    for check in sorted(checks, key=lambda check: check.rank):
        found.setdefault((check.question, check.subject), check)
    return list(found.values())


@dataclass(frozen=True)
class Answer:
    asked: str  # the question, as a designer would put it
    checks: Sequence[Check]
    text: str
    limit: str
    exhibits: Sequence[Exhibit]

    @property
    def rank(self) -> tuple[int, float]:
        return min((check.rank for check in self.checks), default=(_ORDER.index(FINE), float("inf")))

    @property
    def verdict(self) -> str:
        return _ORDER[self.rank[0]]


def problems_among(checks: Iterable[Check]) -> list[Check]:
    return [check for check in worst_of_each(checks) if check.verdict == PROBLEM]
