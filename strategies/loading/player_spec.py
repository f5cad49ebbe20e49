"""A player: a strategy with its parameters, from whichever way it was named."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from lfsim.simcore.errors import InputError, suggestion
from lfsim.simcore.files import fold_key, fold_name, read_text, read_toml, whole_number
from lfsim.simcore.rulebook.rule_files import parse_settings
from lfsim.strategies.base import Decider, Parameter, default_values, parameters_of
from lfsim.strategies.loading.plugins import strategies_in
from lfsim.strategies.registry import BUILT_IN

MAX_LABEL = 200
_NOT_TEXT = ("Cc", "Cs", "Zl", "Zp")
_FILE = re.compile(r"(.*?\.(py|toml))(?::(.*))?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Player:
    """Plain data, so that it can be stored in a manifest and sent to another machine."""

    label: str
    name: str
    values: tuple[tuple[str, float], ...] = ()
    source: str = ""  # a user's whole file
    path: str = ""

    def strategy(self) -> type[Decider]:
        return strategies_in(self.source, self.path)[self.name] if self.source else BUILT_IN[self.name]

    def with_values(self, settings: Mapping[str, Any], origin: object = "") -> "Player":
        declared, values = parameters_of(self.strategy()), dict(self.values)
        names = {fold_key(name): name for name in declared}
        place = f"{origin}: " if origin else ""
        for key, value in settings.items():
            if (name := key if key in declared else names.get(fold_key(key))) is None:
                raise InputError(f"{place}{self.name} has no parameter '{key}'. {suggestion(key, declared)}")
            try:
                values[name] = _number(value, declared[name])
            except ValueError as error:
                raise InputError(f"{place}{self.name}, parameter {name}: {error}.") from None
        return replace(self, values=tuple(sorted(values.items())))

    def settled(self, players: int) -> "Player":
        """With every parameter written out, so that a later change of defaults cannot alter it."""
        values = default_values(self.strategy(), players) | dict(self.values)
        return replace(self, values=tuple(sorted(values.items())))

    def described(self, players: int) -> dict[str, Any]:
        strategy, values = self.strategy(), dict(self.settled(players).values)
        parameters = [
            {"name": name, **asdict(one), "default": values[name]} for name, one in parameters_of(strategy).items()
        ]
        return {
            "name": self.label,
            "idea": " ".join((strategy.__doc__ or "No description.").split()),
            "parameters": parameters,
        }

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "values": dict(self.values)}

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> "Player":
        return Player(**{**data, "values": tuple(sorted(data["values"].items()))})

    def to_toml(self, folder: Path, comment: str) -> str:
        """A strategy file, to be saved in `folder`."""
        strategy = f"{Path(os.path.relpath(self.path, folder)).as_posix()}:{self.name}" if self.source else self.name
        document = {"format": 1, "strategy": strategy, "name": self.label, "parameters": dict(self.values)}
        return "".join(f"# {line}\n" for line in comment.splitlines()) + tomli_w.dumps(document)


def _number(value: object, declared: Parameter) -> float:
    if declared.kind is int:
        return whole_number(value, int(declared.low), int(declared.high))
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not declared.low <= number <= declared.high:
        raise ValueError(f"'{value}' will not do. Give a number from {declared.low} to {declared.high}")
    return number


def _from_python(path: Path, name: str) -> Player:
    source = read_text(path)
    found = strategies_in(source, str(path.resolve()))
    aliases = {fold_name(alias): key for key, cls in found.items() for alias in (cls.__name__, key)}
    if not name and len(found) > 1:
        raise InputError(
            f"{path} holds several strategies: {', '.join(found)}. Name one, as {path}:{next(iter(found))}."
        )
    chosen = aliases.get(fold_name(name)) if name else next(iter(found))
    if chosen is None:
        raise InputError(f"{path} has no strategy '{name}'. {suggestion(name, found)}")
    return Player(chosen, chosen, (), source, str(path.resolve()))


def _from_toml(path: Path, seen: tuple[Path, ...]) -> Player:
    if path.resolve() in seen:
        raise InputError(f"{path} is built on itself. Make `strategy` name a built-in or a .py file.")
    document = read_toml(path)
    base, label = document.pop("strategy", None), document.pop("name", path.stem)
    values = document.pop("parameters", {})
    if not isinstance(base, str) or not isinstance(values, dict):
        raise InputError(f'{path} needs a line such as strategy = "tree-rush", and then a [parameters] table.')
    if twice := set(map(fold_key, values)) & set(document):
        raise InputError(f"{path} gives '{twice.pop()}' twice. Keep one.")
    player = _parse(base, path.parent, (*seen, path.resolve()))
    return replace(player.with_values(document | values, path), label=str(label))


def _parse(text: str, folder: Path, seen: tuple[Path, ...]) -> Player:
    if match := _FILE.fullmatch(text.strip()):
        path, rest, name = folder / Path(match[1]).expanduser(), match[3] or "", ""
        if match[2].lower() == "py":
            # A name may itself hold `=`, so parameters are told by how they begin.
            if not re.match(r"\s*[\w-]+\s*=", rest):
                name, _, rest = rest.partition(":")
            player = _from_python(path, name)
        else:
            player = _from_toml(path, seen)
    else:
        typed, _, rest = text.partition(":")
        name = fold_name(typed).replace("_", "-")
        if name not in BUILT_IN:
            raise InputError(f"There is no strategy called '{typed[:60]}'. {suggestion(name, BUILT_IN)}")
        player = Player(name, name)
    if not rest.strip():
        return player
    settings = parse_settings(re.split(r"[,:]", rest))
    label = f"{player.label}:{','.join(f'{key}={value}' for key, value in settings.items())}"
    return replace(player.with_values(settings), label=label)


def parse_player(text: str | os.PathLike[str]) -> Player:
    """A name, `name:key=value,...`, a .toml file, or a .py file with `:name` and parameters if need be."""
    player = _parse(os.fspath(text), Path(), ())
    player = replace(player, label=unicodedata.normalize("NFC", player.label))
    if not player.label.strip() or any(unicodedata.category(sign) in _NOT_TEXT for sign in player.label):
        raise InputError(f"The name of the strategy in '{text}' must be one line of text.")
    return player if len(player.label) <= MAX_LABEL else replace(player, label=player.label[: MAX_LABEL - 1] + "…")


def parse_lineup(texts: Iterable[str | os.PathLike[str]]) -> list[Player]:
    """Players in the order given. Equal players share one label, and different ones never do."""
    labelled: dict[Player, Player] = {}
    lineup = []
    for player in map(parse_player, texts):
        if player not in labelled:
            labelled[player] = with_unused_label(player, labelled.values())
        lineup.append(labelled[player])
    return lineup


def with_unused_label(player: Player, others: Iterable[Player]) -> Player:
    taken, label, number = {other.label for other in others}, player.label, 1
    while label in taken:
        number += 1
        label = f"{player.label} #{number}"
    return replace(player, label=label)
