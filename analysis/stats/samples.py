"""Tallies as data frames: the games of some setups, grouped as a report sets them side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.runs.tally import BLOCK_PARTS, BLOCK_SUMS, BLOCKS, Tally
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ROUTE_NAMES

# From this share of unfinished games on, the round cap may be what a figure is about.
MANY_UNFINISHED = 0.05


def _has_winner(outcome: Sequence[int]) -> bool:
    return any(outcome[MAX_PLAYERS : 2 * MAX_PLAYERS])


@dataclass(frozen=True)
class Sample:
    """The games played with one setup."""

    setup: Setup
    tally: Tally

    @property
    def unfinished(self) -> int:
        return sum(row[-1] for row in self.tally.rows("outcome") if not _has_winner(row))

    @cached_property
    def finished(self) -> "Sample":
        """The outcomes and lengths of the games that had a winner. Every verdict rests on these."""
        if not self.unfinished:
            return self
        # Unfinished outcomes stay with a count of zero, so that every seat and strategy keeps its row.
        outcomes = {
            ",".join(map(str, row[:-1])): row[-1] if _has_winner(row) else 0 for row in self.tally.rows("outcome")
        }
        tally = Tally({"outcome": outcomes})
        tally.put("rounds", (((rounds, won), games) for rounds, won, games in self.tally.rows("rounds") if won))
        if "blocks" in self.tally.counts:
            sums = self.blocks.astype(np.int64)
            games, length, seats = (sums[BLOCK_SUMS.index(name)] for name in ("games", "length", "seats"))
            unfinished = games[0] - seats.sum(axis=0) // BLOCK_PARTS
            games[0] -= unfinished
            length[0] -= unfinished * self.setup.rules.at(self.setup.players).round_cap
            tally.put("blocks", zip(np.ndindex(sums.shape), sums.ravel().tolist(), strict=True))
        members = {number: member.finished.tally for number, member in self.members.items()}
        return Sample(self.setup, tally.with_members(members))

    @cached_property
    def members(self) -> dict[int, "Sample"]:
        """With a panel, the games of each member that has played, by its number."""
        return {number: Sample(self.setup, tally) for number, tally in self.tally.members().items()}

    def without(self, member: int) -> "Sample":
        others = (sample.tally for number, sample in self.members.items() if number != member)
        return Sample(self.setup, sum(others, Tally())) if self.members else self

    @cached_property
    def without_each_member(self) -> list["Sample"]:
        return list(map(self.without, self.members)) if len(self.members) > 1 else []

    @cached_property
    def blocks(self) -> np.ndarray:
        """Of a paired setup: by kind of sum, by its condition, seat or place in the line-up, and by block."""
        sums = np.zeros((len(BLOCK_SUMS), MAX_PLAYERS, BLOCKS))
        *at, counts = np.array(self.tally.rows("blocks"), np.int64).reshape(-1, 4).T
        sums[tuple(at)] = counts
        return sums

    def seat_columns(self) -> dict[str, np.ndarray]:
        """For each way a game ended and each seat: who sat there, and its share of the win by condition."""
        players = self.setup.players
        rows = np.array(self.tally.rows("outcome"), np.int64).reshape(-1, 10)
        goals = rows[:, MAX_PLAYERS : MAX_PLAYERS + players]
        share = (goals > 0) / (goals > 0).sum(axis=1, keepdims=True).clip(1)
        per_goal = share / np.bitwise_count(goals).clip(1)
        columns = {
            "games": rows[:, -1:].repeat(players, axis=1),
            "seat": np.broadcast_to(np.arange(1, players + 1), goals.shape),
            "strategy": np.array(self.setup.labels, object)[rows[:, :players]],
            "has_gift": rows[:, -2:-1] == np.arange(players),
            "wins": share * rows[:, -1:],
            **{name: per_goal * (goals >> route & 1) * rows[:, -1:] for route, name in enumerate(ROUTE_NAMES)},
        }
        return {name: column.ravel() for name, column in columns.items()}

    def wins_of(self, strategy: str, kind: str = "wins") -> float:
        """The wins of all of a strategy's seats, or those by one condition."""
        columns = self.seat_columns()
        return float(columns[kind][columns["strategy"] == strategy].sum())


def samples_of(run: Run) -> list[Sample]:
    """One for each of the run's setups, even if it has no games yet."""
    return [Sample(setup, done.tally) for setup, done in zip(run.manifest.setups, run.store.progress, strict=True)]


@dataclass(frozen=True)
class Group:
    """Samples with the same rules and number of players, which a report pools."""

    label: str
    samples: Sequence[Sample]

    @property
    def players(self) -> int:
        return self.samples[0].setup.players

    @property
    def rules(self) -> Rules:
        return self.samples[0].setup.rules.at(self.players)

    @cached_property
    def games(self) -> int:
        return sum(sample.tally.games for sample in self.samples)

    @property
    def unfinished(self) -> int:
        return sum(sample.unfinished for sample in self.samples)

    @cached_property
    def tables(self) -> dict[object, pd.DataFrame]:
        """Those made of it so far. A sweep asks for its baseline's again at every setting."""
        return {}

    @property
    def unfinished_share(self) -> float:
        return self.unfinished / max(self.games, 1)

    @cached_property
    def finished(self) -> "Group":
        return Group(self.label, [sample.finished for sample in self.samples]) if self.unfinished else self

    @cached_property
    def members(self) -> dict[int, "Group"]:
        """With a panel, the games of each member, in the line-ups that seat one."""
        numbers = sorted({number for sample in self.samples for number in sample.members})
        return {
            number: Group(self.label, [sample.members[number] for sample in self.samples if number in sample.members])
            for number in numbers
        }

    @cached_property
    def without_each_member(self) -> list["Group"]:
        groups = [Group(self.label, [sample.without(number) for sample in self.samples]) for number in self.members]
        return groups if len(groups) > 1 else []

    @property
    def is_all_panel(self) -> bool:
        return all(sample.members for sample in self.samples)

    def stalls(self, baseline: "Group") -> bool:
        """Whether many more of its games are unfinished than of the baseline's."""
        return self.unfinished_share - baseline.unfinished_share >= MANY_UNFINISHED

    @property
    def strategies(self) -> list[str]:
        return list(dict.fromkeys(label for sample in self.samples for label in sample.setup.labels))

    @property
    def seats_confounded(self) -> bool:
        """Whether different strategies kept their seats, so that a seat's luck cannot be told from skill."""
        return any(sample.setup.fixed_seats and len(set(sample.setup.labels)) > 1 for sample in self.samples)

    @cached_property
    def seats(self) -> pd.DataFrame:
        parts = [sample.seat_columns() for sample in self.samples]
        return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def section(self, name: str, *keys: str) -> pd.DataFrame:
        """One section of the tallies, with its counts as `games`."""
        rows = [row for sample in self.samples for row in sample.tally.rows(name)]
        frame = pd.DataFrame(rows, columns=[*keys, "games"], dtype="int64")
        return frame.groupby(list(keys), as_index=False).sum()


def groups_by_setting(samples: Sequence[Sample], line_ups: int) -> list[dict[int, Group]]:
    """Samples that come setting after setting, with as many line-ups each: their groups, by table size."""
    settings = [samples[first : first + line_ups] for first in range(0, len(samples), line_ups)]
    return [
        {
            size: Group(setting[0].setup.label, [sample for sample in setting if sample.setup.players == size])
            for size in dict.fromkeys(sample.setup.players for sample in setting)
        }
        for setting in settings
    ]
