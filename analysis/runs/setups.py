"""A setup: everything but the seed that decides what games are played."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from lfsim.analysis.runs.behaviour import at_version
from lfsim.simcore.chunks import Chunk
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.positions.building import build
from lfsim.simcore.positions.spec import PositionSpec, spec_from
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.rulebook.spelling import as_played
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.loading.player import Player
from lfsim.strategies.lockstep import LockstepChunk, Outside

_contestant = lru_cache(maxsize=256)(Contestant)
# This also keeps a chunk small enough for all its decisions to fit in one journal.
_EFFORT_OF_COUNTING = 10
_position = lru_cache(maxsize=8)(build)


@dataclass(frozen=True)
class Setup:
    label: str
    rules: Rules
    lineup: tuple[Player, ...]
    series: str = ""  # setups of one series play the same seeds; those of different series are independent
    fixed_seats: bool = False
    handicap: Handicap | None = None
    count_usage: bool = False
    count_decisions: bool = False
    start: PositionSpec | None = None  # the position that every game goes on from
    paired: bool = False  # its tally keeps what a difference from another of its series needs: see stats/paired.py
    is_audited: bool = False  # its tally keeps the notes of audit_log.py

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def labels(self) -> list[str]:
        return [player.label for player in self.lineup]

    @property
    def effort(self) -> float:
        efforts = [player.strategy()._effort(dict(player.values)) for player in self.lineup]
        return max(*efforts, _EFFORT_OF_COUNTING if self.count_decisions or self.is_audited else 0)

    def settled(self) -> "Setup":
        self.rules.check_players(self.players)
        return replace(self, lineup=tuple(player.settled(self.players) for player in self.lineup))

    def at_versions(self, versions: Mapping[str, int]) -> "Setup":
        return replace(self, lineup=tuple(at_version(player, versions) for player in self.lineup))

    @property
    def has_function(self) -> bool:
        return any(player.is_function for player in self.lineup)

    def chunk(self, seed: int, games: range, jit: bool = True, outside: Outside | None = None) -> Chunk:
        """`outside` decides for any Python functions in the line-up."""
        lineup = [_contestant(player, self.rules, self.players, jit) for player in self.lineup]
        chunk = (LockstepChunk if self.has_function else Chunk)(
            self.rules,
            lineup,
            seed,
            games,
            series=self.series,
            fixed_seats=self.fixed_seats,
            handicap=self.handicap,
            count_usage=self.count_usage,
            start=_position(self.start, self.rules) if self.start else None,
        )
        if isinstance(chunk, LockstepChunk):
            chunk.outside = outside or {}
        return chunk

    def identity(self) -> tuple[Any, ...]:
        """Equal for setups whose games are samples of the same thing."""
        lineup = [(player.label, player.identity) for player in self.lineup]
        is_fixed = self.fixed_seats and len(set(lineup)) > 1
        rules = as_played(self.rules, self.players)
        return rules, tuple(lineup if is_fixed else sorted(lineup)), is_fixed, self.handicap, self.start


def setups_to_json(setups: Iterable[Setup], rules: Rules) -> dict[str, Any]:
    """Each player is written once, and each setup's rules as changes to `rules`."""
    players: dict[Player, int] = {}
    entries = [
        {
            "label": setup.label,
            "series": setup.series,
            "set": {} if setup.rules == rules else setup.rules.changes(rules),
            "lineup": [players.setdefault(player, len(players)) for player in setup.lineup],
            "fixed_seats": setup.fixed_seats,
            "gift": setup.handicap and setup.handicap.to_json(),
            "count_usage": setup.count_usage,
            **({"count_decisions": True} if setup.count_decisions else {}),
            **({"start": setup.start.to_json()} if setup.start else {}),
            **({"paired": True} if setup.paired else {}),
            **({"audited": True} if setup.is_audited else {}),
        }
        for setup in setups
    ]
    return {"players": [player.to_json() for player in players], "tables": entries}


def setups_from_json(data: Mapping[str, Any], rules: Rules, folder: Path) -> Sequence[Setup]:
    players = [Player.from_json(player, folder) for player in data["players"]]
    return [
        Setup(
            entry["label"],
            rules.changed(entry["set"]) if entry["set"] else rules,
            tuple(players[number] for number in entry["lineup"]),
            entry["series"],
            entry["fixed_seats"],
            entry["gift"] and Handicap(**entry["gift"]),
            entry["count_usage"],
            count_decisions=entry.get("count_decisions", False),
            start=spec_from(entry["start"]) if "start" in entry else None,
            paired=entry.get("paired", False),
            is_audited=entry.get("audited", False),
        )
        for entry in data["tables"]
    ]
