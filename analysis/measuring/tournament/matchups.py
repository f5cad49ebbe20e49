"""A tournament's tables: who beats whom, and the cycles in it."""

from math import comb

import numpy as np
import pandas as pd

from lfsim.analysis.stats.intervals import Z95, with_interval
from lfsim.analysis.stats.members import covering_members
from lfsim.analysis.stats.samples import Group


def line_ups(group: Group) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each line-up: each strategy's seats, each strategy's wins, and the games."""
    names = group.strategies
    seats = np.array([[sample.setup.labels.count(name) for name in names] for sample in group.samples])
    wins = np.zeros(seats.shape)
    for line_up, at in np.argwhere(seats):
        wins[line_up, at] = group.samples[line_up].wins_of(names[at])
    return seats, wins, np.array([sample.tally.games for sample in group.samples])


def has_every_line_up(group: Group) -> bool:
    return len(group.samples) == comb(len(group.strategies) + group.players - 1, group.players)


@covering_members("win_rate", by=["strategy", "field"])
def _against_fields(group: Group, z: float) -> pd.DataFrame:
    names = group.strategies
    rows = []
    seats, wins, games = line_ups(group)
    for at, name in enumerate(names):
        for line_up in np.flatnonzero(seats[:, at]):
            others = list(np.repeat(names, seats[line_up] - (np.arange(len(names)) == at)))
            only = str(others[0]) if len(set(others)) == 1 else None
            held, played = seats[line_up, at], games[line_up]
            rows.append((name, " + ".join(others), only, played, held, wins[line_up, at] / max(held * played, 1)))
    frame = pd.DataFrame(rows, columns=["strategy", "field", "opponent", "games", "held", "win_rate"])
    return with_interval(frame, "win_rate", seats=frame["held"], z=z).drop(columns="held")


def fields(group: Group) -> pd.DataFrame:
    """Each strategy's win rate per seat against each set of opponents."""
    return _against_fields(group, Z95).drop(columns="opponent")


def matchups(group: Group, z: float = Z95) -> pd.DataFrame:
    """One seat of a strategy against a table otherwise full of one opponent. With two players, heads-up."""
    return _against_fields(group, z).dropna(subset="opponent").drop(columns="field").reset_index(drop=True)


def cycles(group: Group, z: float, fewest: int = 1) -> list[list[str]]:
    """The shortest cycle through each matchup that lies on one.

    A beats B if it takes more than its share of their finished games, of which there must be `fewest`.
    """
    from scipy.sparse.csgraph import shortest_path

    names = group.strategies
    found = {}
    beats = np.zeros((len(names), len(names)))
    for row in matchups(group.finished, z).query("games >= @fewest").itertuples():
        beats[names.index(row.strategy), names.index(row.opponent)] = row.low > 1 / group.players
    # At larger tables two strategies may each do well as the odd one out. That is no order between them.
    beats *= beats.T == 0
    lengths, previous = shortest_path(beats, return_predecessors=True)
    for winner, loser in np.argwhere((beats > 0) & np.isfinite(lengths.T)):
        path = [winner]
        while path[0] != loser:
            path.insert(0, previous[loser, path[0]])
        first = path.index(min(path))
        found[frozenset(path)] = [names[at] for at in path[first:] + path[:first]]
    return sorted(found.values(), key=len)
