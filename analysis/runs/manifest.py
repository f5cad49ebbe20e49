"""A run folder's manifest: what was asked for, and the setups that play it."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lfsim.analysis.runs.behaviour import VERSIONS, in_play, library_versions
from lfsim.analysis.runs.setups import Setup, setups_from_json, setups_to_json
from lfsim.analysis.runs.tasks import build
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format, decode, read_bytes, write_atomically
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.strategies.assets import save_assets
from lfsim.strategies.loading.player_spec import Player

MANIFEST = "manifest.json"
_MAX_BYTES = 200_000_000


@dataclass
class Manifest:
    command: str
    seed: int
    games: int  # for each setup
    rules: Rules
    strategies: list[Player]  # as they were named; each setup has them with every parameter written out
    settings: dict[str, Any] = field(default_factory=dict)  # the command's own options that shape its games
    summary_only: bool = False
    typed: str = ""  # the command line that plays it again
    options: dict[str, Any] = field(default_factory=dict)  # as typed, for --resume to fill in
    build: str = field(default_factory=build)
    setups: list[Setup] = field(default_factory=list)
    chunk_games: int = 0
    result: dict[str, Any] = field(default_factory=dict)  # conclusions that the stored games do not hold
    behaviour: dict[str, int] = field(default_factory=VERSIONS.copy)
    libraries: dict[str, str] = field(default_factory=library_versions)
    is_sealed: bool = True  # release 1.0.0 wrote no checksum

    @property
    def versions_in_play(self) -> frozenset[tuple[str, int]]:
        """Equal for runs of the same players whose games may be pooled."""
        return in_play(self.behaviour, self.strategies)

    def to_json(self) -> dict[str, Any]:
        plain = ("command", "seed", "games", "build", "typed", "settings", "summary_only", "chunk_games", "options")
        return {
            "format": 1,
            **{key: getattr(self, key) for key in plain},
            "behaviour": self.behaviour,
            "libraries": self.libraries,
            "rule_changes": self.rules.changes(),
            "strategies": [player.to_json() for player in self.strategies],
            **setups_to_json(self.setups, self.rules),
            "result": self.result,
            "rules": self.rules.to_json(),
        }

    def save(self, folder: Path) -> None:
        players = (*self.strategies, *(player for setup in self.setups for player in setup.lineup))
        save_assets((asset for player in players for asset in player.assets), folder)
        data = json.loads(json.dumps(self.to_json()))
        write_atomically(folder / MANIFEST, json.dumps(data | {"seal": digest(data)}, indent=1))

    @staticmethod
    def load(folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{folder} is not a run folder: it has no {MANIFEST}. Give the folder a run wrote.")
        text = decode(read_bytes(path, _MAX_BYTES), path)
        try:
            data = json.loads(text)
            check_format(data["format"], path)
            _check_whole(data, folder)
            rules = standard_rules().changed(data["rules"])
            return Manifest(
                str(data["command"]),
                int(data["seed"]),
                int(data["games"]),
                rules,
                [Player.from_json(player, folder) for player in data["strategies"]],
                **{key: data[key] for key in ("settings", "summary_only", "typed", "options", "build", "result")},
                setups=list(setups_from_json(data, rules, folder)),
                chunk_games=int(data["chunk_games"]),
                behaviour=dict(data.get("behaviour", {})),
                libraries=dict(data.get("libraries", {})),
                is_sealed="seal" in data,
            )
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise damaged(folder, f"{error!r:.100}") from None

    def owner_marks(self) -> list[str]:
        """For each setup, a mark that its parts carry, so that a part from another run is noticed."""
        data = self.to_json()
        players = [
            [*(player[key] for key in ("label", "name", "values", "source")), *player.get("assets", ())]
            for player in data["players"]
        ]
        # Only what format 1 has from the start goes in, so that later rule options leave marks alone.
        shared = [self.seed, data["rule_changes"]]
        return [
            digest(
                [*shared, entry["series"], entry["set"], entry["fixed_seats"], [players[at] for at in entry["lineup"]]]
                + ([entry["start"]] if "start" in entry else [])
                + ([entry["gift"]] if "barred" in (entry["gift"] or ()) else [])
            )
            for entry in data["tables"]
        ]

    def differences(self, asked: "Manifest") -> Iterator[str]:
        """How a request to resume differs from this run, in words."""
        for key in ("command", "seed", "summary_only"):
            yield from _changed({key: getattr(self, key)}, {key: getattr(asked, key)})
        yield from _changed(self.settings, json.loads(json.dumps(asked.settings)))
        were = self.rules.changes(asked.rules)
        for key, value in asked.rules.changes(self.rules).items():
            is_sheet = key in ("animals", "trees")
            yield f"the table of {key} differs" if is_sheet else f"{key} was {were[key]}, and is now {value}"
        yield from player_differences(self.strategies, asked.strategies)
        for name in dict(self.versions_in_play ^ in_play(asked.behaviour, self.strategies)):
            then, now = (side.behaviour.get(name, 1) for side in (self, asked))
            yield f"the behaviour of lfsim's {name} was at version {then}, and is now at {now}"

    def library_changes(self) -> Iterator[str]:
        return _changed(self.libraries, library_versions()) if self.libraries else iter(())


def damaged(folder: Path, sign: str) -> InputError:
    fix = "Nothing was touched. Restore it from a copy, or play the run again in another folder."
    return InputError(f"The manifest {folder / MANIFEST} is damaged: {sign}. {fix}")


def _check_whole(data: dict[str, Any], folder: Path) -> None:
    if data.keys() & {"seal", "behaviour", "libraries"}:
        if data.get("seal") != digest({key: value for key, value in data.items() if key != "seal"}):
            raise damaged(folder, "it is not as lfsim wrote it")
        return
    # Without a checksum, what it says twice must agree. A comparison stops short of its --games.
    for key in ("seed", "summary_only", *["games"] * (data["command"] != "compare")):
        if data["options"].get(key, data[key]) != data[key]:
            raise damaged(folder, f"it gives two values of '{key}'")


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            yield f"{key} was {old.get(key, 'not set')}, and is now {new.get(key, 'not set')}"


def player_differences(old: Sequence[Player], new: Sequence[Player]) -> Iterator[str]:
    if len(old) != len(new):
        yield f"the line-up was {', '.join(one.label for one in old)}, and is now {', '.join(one.label for one in new)}"
        return
    for was, now in zip(old, new, strict=True):
        yield from now.changes_since(was)
