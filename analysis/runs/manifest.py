"""A run folder's manifest: what was asked for, and the setups that play it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lfsim.analysis.runs.behaviour import VERSIONS, at_version, in_play, library_versions, resumed_versions
from lfsim.analysis.runs.setups import Setup, setups_from_json, setups_to_json
from lfsim.analysis.runs.tasks import build
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format, decode, read_bytes, when_free, write_atomically
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.strategies.assets import hash_of, save_assets
from lfsim.strategies.loading.player import Player, changes_between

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
    is_sealed: bool = True  # the first manifests of format 1 have no checksum

    def __post_init__(self) -> None:
        self.strategies = [at_version(player, self.behaviour) for player in self.strategies]
        self.setups = [setup.at_versions(self.behaviour) for setup in self.setups]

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
            "variant": self.rules.name,
            "rule_changes": self.rules.changes(),
            "strategies": [player.to_json() for player in self.strategies],
            **setups_to_json(self.setups, self.rules),
            "result": self.result,
            "rules": self.rules.to_json(),
        }

    def save(self, folder: Path) -> None:
        players = (*self.strategies, *(player for setup in self.setups for player in setup.lineup))
        save_assets((asset for player in players for asset in player.assets), folder)
        write_sealed(folder / MANIFEST, json.loads(json.dumps(self.to_json())), indent=1)

    @staticmethod
    def load(folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{folder} is not a run folder: it has no {MANIFEST}. Give the folder a run wrote.")
        text = decode(read_bytes(path, _MAX_BYTES), path)
        try:
            data = json.loads(text)
            check_format(data["format"], path)
            _check_whole(dict(data), folder)
            rules = replace(standard_rules().changed(data["rules"]), name=str(data.get("variant", "")))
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
            yield from changes_between({key: getattr(self, key)}, {key: getattr(asked, key)})
        yield from changes_between(self.settings, json.loads(json.dumps(asked.settings)))
        were = self.rules.changes(asked.rules)
        for key, value in asked.rules.changes(self.rules).items():
            is_sheet = key in ("animals", "trees")
            yield f"the table of {key} differs" if is_sheet else f"{key} was {were[key]}, and is now {value}"
        yield from player_differences(self.strategies, asked.strategies)
        resumed = resumed_versions(self.behaviour)
        for name in dict(self.versions_in_play ^ in_play(resumed, self.strategies)):
            then, now = self.behaviour.get(name, 1), resumed.get(name, 1)
            yield f"the behaviour of lfsim's {name} was at version {then}, and is now at {now}"

    def library_changes(self) -> Iterator[str]:
        return changes_between(self.libraries, library_versions()) if self.libraries else iter(())


def damaged(folder: Path, sign: str) -> InputError:
    fix = "Nothing was touched. Restore it from a copy, or play the run again in another folder."
    return InputError(f"The manifest {folder / MANIFEST} is damaged: {sign}. {fix}")


def _check_whole(data: dict[str, Any], folder: Path) -> None:
    if data.keys() & {"seal", "behaviour", "libraries"}:
        if data.pop("seal", None) != digest(data):
            raise damaged(folder, "it is not as lfsim wrote it")
        return
    # Without a checksum, what it says twice must agree. A comparison stops short of its --games.
    for key in ("seed", "summary_only") if data["command"] == "compare" else ("seed", "summary_only", "games"):
        if data["options"].get(key, data[key]) != data[key]:
            raise damaged(folder, f"it gives two values of '{key}'")


def digest(data: Any) -> str:
    return hash_of(json.dumps(data, sort_keys=True).encode())[:32]


def write_sealed(path: Path, data: dict[str, Any], **layout: Any) -> None:
    """Write JSON with a checksum of itself."""
    write_atomically(path, json.dumps(data | {"seal": digest(data)}, **layout))


def read_sealed(path: Path) -> dict[str, Any] | None:
    """None if the file is cut short or altered."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        data = json.loads(when_free(path.read_bytes))
        if data.pop("seal") == digest(data):
            return data
    return None


def player_differences(old: Sequence[Player], new: Sequence[Player]) -> Iterator[str]:
    if len(old) != len(new):
        before, after = (", ".join(player.label for player in lineup) for lineup in (old, new))
        yield f"the line-up was {before}, and is now {after}"
        return
    for was, now in zip(old, new, strict=True):
        yield from now.changes_since(was)
