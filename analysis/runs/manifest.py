"""A run folder's manifest: what was asked for, and the tables that play it."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lfsim.analysis.runs.setups import Setup, setups_from_json, setups_to_json
from lfsim.analysis.runs.tasks import build
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format, decode, read_bytes, write_atomically
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.strategies.loading.player_spec import Player

MANIFEST = "manifest.json"
_MAX_BYTES = 200_000_000


@dataclass
class Manifest:
    command: str
    seed: int
    games: int  # for each table
    rules: Rules
    strategies: list[Player]  # as they were named; each table has them with every parameter written out
    settings: dict[str, Any] = field(default_factory=dict)  # the command's own options that shape its games
    summary_only: bool = False
    typed: str = ""  # the command line that plays it again
    options: dict[str, Any] = field(default_factory=dict)  # as typed, for --resume to fill in
    build: str = field(default_factory=build)
    setups: list[Setup] = field(default_factory=list)
    chunk_games: int = 0
    result: dict[str, Any] = field(default_factory=dict)  # conclusions that the stored tables do not hold

    def to_json(self) -> dict[str, Any]:
        plain = ("command", "seed", "games", "build", "typed", "settings", "summary_only", "chunk_games", "options")
        return {
            "format": 1,
            **{key: getattr(self, key) for key in plain},
            "rule_changes": self.rules.changes(),
            "strategies": [player.to_json() for player in self.strategies],
            **setups_to_json(self.setups, self.rules),
            "result": self.result,
            "rules": self.rules.to_json(),
        }

    def save(self, folder: Path) -> None:
        write_atomically(folder / MANIFEST, json.dumps(self.to_json(), indent=1))

    @staticmethod
    def load(folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{folder} is not a run folder: it has no {MANIFEST}. Give the folder a run wrote.")
        text = decode(read_bytes(path, _MAX_BYTES), path)
        try:
            data = json.loads(text)
            check_format(data["format"], path)
            rules = standard_rules().changed(data["rules"])
            return Manifest(
                str(data["command"]),
                int(data["seed"]),
                int(data["games"]),
                rules,
                [Player.from_json(player) for player in data["strategies"]],
                **{key: data[key] for key in ("settings", "summary_only", "typed", "options", "build", "result")},
                setups=list(setups_from_json(data, rules)),
                chunk_games=int(data["chunk_games"]),
            )
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{path} is damaged ({error!r:.100}). Restore it, or play the run again.") from None

    def owner_marks(self) -> list[str]:
        """For each table, a mark that its parts carry, so that a part from another run is noticed."""
        data = self.to_json()
        players = [[player[key] for key in ("label", "name", "values", "source")] for player in data["players"]]
        # Only what format 1 has from the start goes in, so that later rule options leave marks alone.
        shared = [self.seed, data["rule_changes"]]
        return [
            digest(
                [*shared, table["series"], table["set"], table["fixed_seats"], [players[at] for at in table["lineup"]]]
                + ([table["start"]] if "start" in table else [])
            )
            for table in data["tables"]
        ]

    def differences(self, asked: "Manifest") -> Iterator[str]:
        """How a request to resume differs from this run, in words."""
        for key in ("command", "seed", "summary_only"):
            yield from _changed({key: getattr(self, key)}, {key: getattr(asked, key)})
        yield from _changed(self.settings, json.loads(json.dumps(asked.settings)))
        were = self.rules.changes(asked.rules)
        for key, value in asked.rules.changes(self.rules).items():
            is_table = key in ("animals", "trees")
            yield f"the table of {key} differs" if is_table else f"{key} was {were[key]}, and is now {value}"
        yield from player_differences(self.strategies, asked.strategies)


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]


def _changed(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            yield f"{prefix}{key} was {old.get(key, 'not set')}, and is now {new.get(key, 'not set')}"


def player_differences(old: list[Player], new: list[Player]) -> Iterator[str]:
    if [player.name for player in old] == [player.name for player in new]:
        for was, now in zip(old, new, strict=True):
            yield from _changed(dict(was.values), dict(now.values), f"{was.name}'s parameter ")
            if was.source != now.source:
                yield f"the source of {now.path} has changed"
    before, after = (", ".join(player.label for player in side) for side in (old, new))
    yield from _changed({"the line-up": before}, {"the line-up": after})
