"""A player: a strategy's code, its parameters and its assets."""

import json
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import tomli_w

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import InvalidValue, fold_key, one_of, read_bytes, relative_to, whole_number
from lfsim.simcore.messages import Value, suggestion
from lfsim.strategies.assets import (
    MAX_ASSET_BYTES,
    MEMBER,
    WEIGHTS,
    Asset,
    array_asset,
    as_members,
    asset_files,
    numbers_of,
)
from lfsim.strategies.base import Choice, Decider, Parameter, check_asset, default_values, parameters_of
from lfsim.strategies.forbidding import MOST_LETTERS, NEVER
from lfsim.strategies.loading.capturing import PROGRAM, Places
from lfsim.strategies.loading.plugins import is_self_contained, strategy_in
from lfsim.strategies.loading.rehearsal import doubts_about
from lfsim.strategies.loading.restoring import is_part_of_program, restore
from lfsim.strategies.policies import Policy
from lfsim.strategies.registry import BUILT_IN

STORED_PLAYER = "player.json"
_BAN = "never-list"  # no field of a strategy can have this name
_NOT_HELD_WHOLE = "its run holds its file, but not what the file imports or reads, so a change in that goes unseen"


@dataclass(frozen=True)
class Player:
    """Plain data, so that it can be stored with a run and sent to another machine."""

    label: str
    name: str
    values: tuple[tuple[str, float], ...] = ()
    source: str = ""  # a user's code; empty for a built-in
    path: str = field(default="", compare=False)  # of the source, for messages
    assets: tuple[Asset, ...] = ()
    places: Places = field(default=(), compare=False, repr=False)  # of its program's functions, for messages
    doubts: tuple[str, ...] = field(default=(), compare=False)  # that reading it raised, or that a run stored
    version: int = 0  # the earlier behaviour version of a built-in that a stored run needs; 0 is today's

    @property
    def has_program(self) -> bool:
        """Without one, a user's player is its source, run again."""
        return any(asset.name == PROGRAM for asset in self.assets)

    @property
    def warnings(self) -> list[str]:
        """Why its games may not be what its author thinks. Complete once it has taken a seat; it runs no code."""
        doubts = self._all_doubts()
        if not self._is_held_whole:
            doubts.append(_NOT_HELD_WHOLE)
        return [f"Strategy '{self.label}': {doubt}." for doubt in doubts]

    @property
    def _is_held_whole(self) -> bool:
        return self.has_program or is_self_contained(self.source)

    def _all_doubts(self) -> list[str]:
        return list(dict.fromkeys([*self.doubts, *doubts_about(self.code)]))

    @property
    def code(self) -> tuple[Any, ...]:
        """Equal for players who differ only in what is set."""
        return self.name, self.source, tuple(filter(is_part_of_program, self.assets))

    @property
    def identity(self) -> tuple[Any, ...]:
        """Equal for settled players who play alike, whatever their labels and wherever their files lie."""
        return self.name, self.values, self.source, tuple((asset.name, asset.digest) for asset in self.assets)

    @property
    def is_function(self) -> bool:
        """Whether it stands for a Python function, which is no part of it: a run is handed that apart."""
        return self.name == Policy.name and not self.source

    @property
    def ban(self) -> str:
        """What is forbidden to it, as it was typed."""
        return next(((asset.data or b"").decode() for asset in self.assets if asset.name == _BAN), "")

    def with_ban(self, text: str) -> "Player":
        """On top of any that it has. The names are checked once the rules are known."""
        if not text.strip() or len(text) > MOST_LETTERS:
            raise InputError(f"{NEVER} needs what to forbid, as in {NEVER}=wolf, in at most {MOST_LETTERS:,} letters.")
        return self.with_assets(
            Asset.of(_BAN, "+".join(filter(None, [self.ban, text.strip()])).encode(errors="replace"))
        )

    def effort(self, players: int) -> float:
        return self.strategy()._effort(dict(self.settled(players).values))

    def strategy(self) -> type[Decider]:
        if self.has_program:
            return restore(self.assets, self.places)
        if self.source:
            return strategy_in(self.source, self.path, self.name)
        if self.is_function:
            return Policy
        if self.name not in BUILT_IN:
            raise InputError(f"This lfsim has no strategy called '{self.name[:60]}'. Upgrade lfsim.")
        return BUILT_IN[self.name]

    def with_assets(self, *assets: Asset) -> "Player":
        """With these in place of any of the same names."""
        return replace(self, assets=tuple(sorted({asset.name: asset for asset in (*self.assets, *assets)}.values())))

    def networks(self) -> list[Asset]:
        """Of a learned player that is settled: its one, or one for each member of a panel."""
        members = [asset for asset in self.assets if asset.name.startswith(MEMBER)]
        return members or [asset for asset in self.assets if asset.name == WEIGHTS]

    def with_networks(self, networks: Sequence[Asset]) -> "Player":
        """Several make it a panel."""
        members = as_members(networks) if len(networks) > 1 else ()
        others = tuple(asset for asset in self.assets if not asset.name.startswith(MEMBER))
        return replace(self, assets=others).with_assets(replace(networks[0], name=WEIGHTS), *members)

    def members(self) -> list["Player"]:
        """A panel's, each with one network. Any other player is its own one member."""
        networks = self.networks()
        return [self.with_networks([network]) for network in networks] if len(networks) > 1 else [self]

    def with_values(self, settings: Mapping[str, Any], origin: object = "", folder: Path = Path()) -> "Player":
        """With parameters set. An asset is given as an array, or as a file, which is looked for in `folder`."""
        strategy = self.strategy()
        values = dict(self.values)
        assets = []
        declared = parameters_of(strategy)
        known = [*declared, *strategy._assets]
        names = {fold_key(name): name for name in known}
        place = f"{origin}: " if origin else ""
        player = self
        for key, value in settings.items():
            if fold_key(key) == NEVER and NEVER not in names:
                player = player.with_ban("+".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
                continue
            if (name := key if key in known else names.get(fold_key(key))) is None:
                raise InputError(f"{place}{self.name} has no parameter ", Value(key), ". ", suggestion(key, known))
            try:
                if name not in strategy._assets:
                    values[name] = _number(value, declared[name])
                elif isinstance(value, str | os.PathLike):
                    path = folder / Path(value).expanduser()
                    assets.append(Asset.of(name, read_bytes(path, MAX_ASSET_BYTES)))
                    check_asset(strategy, assets[-1], str(path))
                else:
                    assets.append(array_asset(name, numbers_of(value)))
                    check_asset(strategy, assets[-1], "The array given")
            except InputError:
                raise
            except ValueError as error:
                raise InputError(f"{place}{self.name}, parameter {name}: ", error, ".") from None
        return replace(player, values=tuple(sorted(values.items()))).with_assets(*assets)

    def settled(self, players: int) -> "Player":
        """With every parameter and shipped asset written out, so that a later change of defaults cannot alter it."""
        strategy, player = self.strategy(), self.with_shipped_assets()
        assets = {asset.name: asset for asset in player.assets}
        values = strategy._defaults_with(default_values(strategy, players), assets) | dict(self.values)
        return replace(player, values=tuple(sorted(values.items())))

    def with_shipped_assets(self) -> "Player":
        """One that has its networks already is given no further members."""
        shipped = self.strategy()._shipped()
        wanted = [asset for asset in shipped if not (asset.name.startswith(MEMBER) and self.networks())]
        return self.with_assets(*wanted, *self.assets)

    def typed_values(self) -> dict[str, float | str]:
        """Its parameters as a user types them: a choice by its word."""
        words = {name: kind.words for name, kind in parameters_of(self.strategy()).items() if isinstance(kind, Choice)}
        return {name: words[name][int(value)] if name in words else value for name, value in self.values}

    def changes_since(self, stored: "Player") -> Iterator[str]:
        """In words, how it differs from the player that a run stored. Labels play no part."""
        if (self.name, bool(self.source)) != (stored.name, bool(stored.source)):
            yield f"the strategy {stored.label} is now {self.label}"
            return
        for change in changes_between(dict(stored.values), dict(self.values)):
            yield f"{self.name}'s parameter {change}"
        if self.source != stored.source:
            yield f"the source of {self.path or self.label} has changed"
        # A file that was stored without its program holds no hash of what it read.
        elif stored.has_program or not self.has_program:
            for name in sorted({asset.name for asset in self._given_assets(stored) | stored._given_assets(self)}):
                told = {PROGRAM: "a helper or a value that it uses", _BAN: NEVER}.get(name, name.partition(".")[0])
                yield f"what {self.label} reads has changed: {told}"

    def _given_assets(self, other: "Player") -> set[Asset]:
        """A run goes on with the shipped weights that it began with, so those are no difference."""
        return {asset for asset in self.assets if asset.data is not None and asset not in other.assets}

    def described(self, players: int) -> dict[str, Any]:
        strategy = self.strategy()
        values = self.settled(players).typed_values()
        declared = parameters_of(strategy)
        shown = [name for name in declared if name in values]
        parameters = [{"name": name, **asdict(declared[name]), "default": values[name]} for name in shown]
        idea = " ".join((strategy.__doc__ or "No description.").split())
        return {"name": self.label, "idea": idea, "parameters": parameters}

    def to_json(self) -> dict[str, Any]:
        """It names the assets, which `save_assets` writes."""
        plain = {"label": self.label, "name": self.name, "values": dict(self.values), "source": self.source}
        # Without a program, a file that reads others can be run only where it lies.
        is_movable = self._is_held_whole or not Path(self.path).is_absolute()
        more = {
            "assets": [asset.to_json() for asset in self.assets],
            "places": [[PureWindowsPath(file).name, line] for file, line in self.places],
            "doubts": self._all_doubts(),
        }
        path = PureWindowsPath(self.path).name if is_movable else self.path
        return plain | {"path": path} | {key: listed for key, listed in more.items() if listed}

    @staticmethod
    def from_json(data: Mapping[str, Any], folder: Path = Path()) -> "Player":
        """`folder` is where its assets were saved."""
        assets = tuple(Asset.from_json(entry, folder) for entry in data.get("assets", ()))
        values = tuple(sorted(data["values"].items()))
        places = tuple(map(tuple, data.get("places", ())))
        doubts = tuple(map(str, data.get("doubts", ())))
        return Player(data["label"], data["name"], values, data["source"], data["path"], assets, places, doubts)

    def strategy_files(self, file: Path, comment: str) -> dict[Path, bytes]:
        """The strategy file `file`, and last. Before it, for a player that no name or file gives, a folder of it."""
        files = {}
        strategy = self.name
        is_given_assets = any(asset.data and asset.name in (*self.strategy()._assets, _BAN) for asset in self.assets)
        if is_given_assets or (self.source and not (Path(self.path).is_absolute() and Path(self.path).is_file())):
            folder = file.with_suffix(".player")
            stored = json.dumps({"format": 1, **replace(self, values=()).to_json()}, indent=1).encode()
            files = asset_files(self.assets, folder) | {folder / STORED_PLAYER: stored}
            strategy = folder.name
        elif self.source:
            strategy = f"{relative_to(Path(self.path), file.parent)}:{self.name}"
        document = {"format": 1, "strategy": strategy, "name": self.label, "parameters": self.typed_values()}
        text = "".join(f"# {line}\n" for line in comment.splitlines()) + tomli_w.dumps(document)
        return files | {file: text.encode()}


def changes_between(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            yield f"{key} was {old.get(key, 'not set')}, and is now {new.get(key, 'not set')}"


def _number(value: object, declared: Parameter) -> float:
    if isinstance(declared, Choice):
        is_place = type(value) is int and 0 <= value < len(declared.words)
        return int(str(value)) if is_place else declared.words.index(one_of(value, declared.words))
    if declared.kind is int:
        return whole_number(value, int(declared.low), int(declared.high))
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not declared.low <= number <= declared.high:
        raise InvalidValue(Value(str(value)), f" will not do. Give a number from {declared.low} to {declared.high}")
    return number
