"""Tallies: whole-number counts that add up across chunks, in any order, to the same result."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lfsim.simcore.chunks import Played
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ROUTE_NAMES

# A win is this many parts, so that every share of it is whole.
WIN_PARTS = 12
# For each count that is set beside winning, the lowest value of each band.
RISK_BANDS = {"busts": (0, 1, 2, 3, 4), "fragments_spent": (0, 1, 3, 5, 8), "varans": (0, 1, 3, 5, 8)}
NO_GIFT = -1
# How the sections of `habit_tally` begin. Their first key is a place in the line-up.
HABIT = "habit_"
# With a panel, each member's sections are kept again, under this and its number from 0, as in `member_2/outcome`.
MEMBER = "member_"
# A paired setup's games are dealt into a prime number of blocks, so that every seating comes round in each.
BLOCKS = 61
BLOCK_SUMS = ("games", "length", "gift", "conditions", "seats", "strategies")
# There a win is this many parts, since a winner's share is shared again among the conditions that it meets.
BLOCK_PARTS = 6 * WIN_PARTS


class Tally:
    """Sections of counts, each by a few whole numbers. docs/formats.md lists the sections."""

    def __init__(self, counts: Mapping[str, Mapping[str, int]] | None = None) -> None:
        self.counts = {section: Counter(rows) for section, rows in (counts or {}).items()}

    def __add__(self, other: "Tally") -> "Tally":
        total = Tally(self.counts)
        for section, rows in other.counts.items():
            total.counts.setdefault(section, Counter()).update(rows)
        return total

    @property
    def games(self) -> int:
        return sum(self.counts.get("outcome", {}).values())

    @property
    def trace(self) -> int:
        return self.counts["trace"]["0"]

    def members(self) -> dict[int, "Tally"]:
        """Those that have played, by number."""
        found: dict[int, Tally] = {}
        for name in (name for name in self.counts if name.startswith(MEMBER)):
            number, section = name.removeprefix(MEMBER).split("/")
            found.setdefault(int(number), Tally()).counts[section] = self.counts[name]
        return dict(sorted(found.items()))

    def with_members(self, members: Mapping[int, "Tally"]) -> "Tally":
        """In place of any that it has."""
        counts = {section: rows for section, rows in self.counts.items() if not section.startswith(MEMBER)}
        for number, tally in members.items():
            counts |= {f"{MEMBER}{number}/{section}": rows for section, rows in tally.counts.items()}
        return Tally(counts)

    def reordered(self, places: Sequence[int]) -> "Tally":
        """The same games, had each place of the line-up been listed at `places[place]`."""
        if members := self.members():
            reordered = {number: tally.reordered(places) for number, tally in members.items()}
            return self.with_members({}).reordered(places).with_members(reordered)
        spans = {"outcome": (0, len(places)), "scores": (1, 2)}
        spans |= {section: (0, 1) for section in self.counts if section.startswith(HABIT)}
        moved = Tally({section: {} if section in spans else rows for section, rows in self.counts.items()})
        for section, (first, end) in spans.items():
            for *key, count in self.rows(section):
                key[first:end] = [places[at] for at in key[first:end]]
                moved.put(section, [(key, count)])
        return moved

    def put(self, section: str, rows: Iterable[tuple[Sequence[int], int]]) -> None:
        self.counts.setdefault(section, Counter()).update({",".join(map(str, key)): n for key, n in rows if n})

    def rows(self, section: str) -> list[tuple[int, ...]]:
        """Each key of a section, followed by its count, in order."""
        return sorted((*map(int, key.split(",")), count) for key, count in self.counts.get(section, {}).items())


def _histogram(*columns: Any) -> list[tuple[Sequence[int], int]]:
    """How many games have each combination of some small numbers."""
    if not len(columns[0]):
        return []
    lowest = [int(column.min()) for column in columns]
    shape = [int(column.max()) - low + 1 for column, low in zip(columns, lowest, strict=True)]
    code = np.zeros(len(columns[0]), np.int32)
    for column, low, size in zip(columns, lowest, shape, strict=True):
        code = code * size + (column - low)
    counts = np.bincount(code)
    found = np.flatnonzero(counts)
    keys = np.column_stack(np.unravel_index(found, shape)) + lowest
    return list(zip(keys.tolist(), counts[found].tolist(), strict=True))


def _outcomes(played: Played) -> Iterable[tuple[Sequence[int], int]]:
    goals = played.by_seat("goals_met") * played.by_seat("won")
    empty = [0] * (MAX_PLAYERS - len(goals))
    for (seating, *met), count in _histogram(played.seating, *goals):
        order, handicap = played.seatings[seating]
        yield (*order, *empty, *met, *empty, handicap.seat if handicap else NO_GIFT), count


def _add_pacing(tally: Tally, played: Played, rules: Rules) -> None:
    columns = played.columns
    won = played.by_seat("won")
    winners = won.sum(axis=0, dtype=np.int32)
    tally.put("rounds", _histogram(columns["rounds"][:, 0], winners))
    tally.put("ran_out", _histogram(columns["ran_out"][:, 0]))
    led = played.by_seat("led_midgame")
    tally.put("midgame", _histogram(led.max(axis=0), (led & won).max(axis=0), np.sign(winners)))
    goals = np.array([rules.at(len(won)).goals_of(who + 1) for who in range(len(won))], np.int16)
    short = np.minimum.reduce([goals[:, [at]] - played.by_seat(route) for at, route in enumerate(ROUTE_NAMES)])
    nearest = np.where(won, np.int16(2**15 - 1), short.clip(0)).min(axis=0)
    tally.put("margin", _histogram(np.where(winners > 1, 0, nearest)[winners > 0]))
    rounds = played.by_round
    tally.put("scores", zip(np.ndindex(rounds.shape), rounds.ravel().tolist(), strict=True))


def _add_risk(tally: Tally, played: Played) -> None:
    won = played.by_seat("won").astype(np.int8)
    parts = won * (WIN_PARTS // won.sum(axis=0, dtype=np.int8).clip(1))
    # One small number holds both a seat's share of the win and the seat itself.
    both = parts * np.int8(MAX_PLAYERS + 1) + np.int8(1)
    for measure, (name, bands) in enumerate(RISK_BANDS.items()):
        counted = played.by_seat(name).clip(0, bands[-1]).astype(np.int8)
        for band, (low, high) in enumerate(zip(bands, (*bands[1:], bands[-1] + 1), strict=True)):
            games = np.bincount((both * ((counted >= low) & (counted < high))).sum(axis=0, dtype=np.int8))
            keys = [(measure, band, *divmod(code, MAX_PLAYERS + 1)) for code in np.flatnonzero(games).tolist()]
            tally.put("risk", zip(keys, games[games > 0].tolist(), strict=True))


def add_blocks(tally: Tally, played: Played, games: range) -> None:
    """Each of BLOCK_SUMS, by block; and by condition, seat or place in the line-up where it has such."""
    numbers = np.arange(games.start, games.stop)
    each = np.arange(len(games))
    won = played.by_seat("won")
    parts = won * (BLOCK_PARTS // won.sum(axis=0).clip(1))
    goals = played.by_seat("goals_met")
    per_goal = parts // np.bitwise_count(goals).clip(1)
    seat_of_place = np.argsort([order for order, _ in played.seatings])[played.seating].T
    sums: dict[str, Any] = {
        "games": [np.ones(len(games))],
        "length": [played.columns["rounds"][:, 0]],
        "gift": [parts[numbers % len(won), each]],
        "conditions": [(per_goal * (goals >> route & 1)).sum(axis=0) for route in range(len(ROUTE_NAMES))],
        "seats": parts,
        "strategies": parts[seat_of_place, each],
    }
    blocks = numbers % BLOCKS
    for kind, name in enumerate(BLOCK_SUMS):
        for which, column in enumerate(sums[name]):
            totals = np.bincount(blocks, column).astype(np.int64).tolist()
            tally.put("blocks", (((kind, which, block), total) for block, total in enumerate(totals)))


def _tally_of_member(played: Played, rules: Rules, wins_only: bool) -> Tally:
    tally = Tally()
    tally.put("outcome", _outcomes(played))
    if not wins_only:
        _add_pacing(tally, played, rules)
        _add_risk(tally, played)
    for name, games in played.usage.items():
        tally.put(name, (([number], count) for number, count in enumerate(games)))
    return tally


def tally_of(played: Played, rules: Rules, wins_only: bool = False) -> Tally:
    tally = _tally_of_member(played, rules, wins_only)
    tally.put("trace", [([0], int(played.columns["trace"][:, 0].sum(dtype=np.int64)))])
    if not wins_only:
        tally.put("decisions", [([0], played.decisions)])
    members = {number: own for number, own in enumerate(played.members) if len(own.seating)}
    if not members:
        return tally
    return tally.with_members({number: _tally_of_member(own, rules, wins_only) for number, own in members.items()})
