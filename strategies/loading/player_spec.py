"""Every way to name a player: a built-in's name, a file, a class, or an instance with parameters."""

import io
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format, fold_key, fold_name, read_bytes, read_text, read_toml
from lfsim.simcore.messages import Call, Value, suggestion
from lfsim.simcore.rulebook.rule_files import parse_settings
from lfsim.strategies.base import Decider, is_built_in, weights_of
from lfsim.strategies.loading.capturing import Program
from lfsim.strategies.loading.labels import told_apart, with_unused_label
from lfsim.strategies.loading.player import STORED_PLAYER, Player
from lfsim.strategies.loading.plugins import is_self_contained, name_of, program_of, run_file, strategy_in
from lfsim.strategies.policies import Policy, PolicyFunction, is_function, name_of_function
from lfsim.strategies.registry import BUILT_IN

__all__ = ["Player", "PlayerSpec", "lineup_with_functions", "parse_lineup", "parse_player", "with_unused_label"]

PlayerSpec = str | os.PathLike[str] | type[Decider] | Decider | Player

MAX_LABEL = 200
_NOT_TEXT = ("Cc", "Cs", "Zl", "Zp")
_FILE = re.compile(r"(.*?\.(py|toml|npz|player))[/\\]?(?::(.*))?", re.IGNORECASE | re.DOTALL)
# A colon also begins a setting, unless it follows a drive's letter.
_BETWEEN_SETTINGS = re.compile(r",|:(?![/\\])")


def _with_program(player: Player, program: Program) -> Player:
    return replace(player, assets=tuple(sorted(program.assets)), places=program.places, doubts=tuple(program.doubts))


def _unsteady_values(program: Program, again: Program) -> list[str]:
    return [
        f"'{name}' has another value each time that the file is run, so the same seed gives other games. "
        "Give it a fixed value, or take random numbers from self.random()"
        for name, value in program.values.items()
        if again.values.get(name) != value
    ]


def _from_python(path: Path, name: str) -> Player:
    source = read_text(path)
    place = str(path.resolve())
    file = run_file(source, place)
    aliases = {fold_name(alias): key for key, cls in file.classes.items() for alias in (cls.__name__, key)}
    if not name and len(file.own) > 1:
        raise InputError(f"{path} holds several strategies: {', '.join(file.own)}. Name one, as {path}:{file.own[0]}.")
    chosen = aliases.get(fold_name(name)) if name else file.own[0]
    if chosen is None:
        raise InputError(f"{path} has no strategy ", Value(name), ". ", suggestion(name, file.classes))
    program = file.program(chosen)
    is_plain = is_self_contained(source)
    if not is_plain:
        with redirect_stdout(io.StringIO()):
            again = run_file(source, place)
        program.doubts += _unsteady_values(program, again.program(chosen))
    player = Player(chosen, chosen, (), source, place, doubts=tuple(program.doubts))
    if weights_of(file.classes[chosen]) or (program.is_storable and not is_plain):
        return _with_program(player, program)
    strategy_in(source, place, chosen, program)
    return player


def _from_toml(path: Path, seen: tuple[Path, ...]) -> Player:
    if path.resolve() in seen:
        raise InputError(f"{path} is built on itself. Make `strategy` name a built-in or a .py file.")
    document = read_toml(path)
    base = document.pop("strategy", None)
    label = document.pop("name", path.stem)
    values = document.pop("parameters", {})
    if not isinstance(base, str) or not isinstance(values, dict):
        raise InputError(f'{path} needs a line such as strategy = "tree-rush", and then a [parameters] table.')
    if twice := set(map(fold_key, values)) & set(document):
        raise InputError(f"{path} gives '{twice.pop()}' twice. Keep one.")
    player = _parse(base, path.parent, (*seen, path.resolve()))
    return replace(player.with_values(document | values, path, path.parent), label=str(label))


def _from_folder(folder: Path) -> Player:
    path = folder / STORED_PLAYER
    text = read_bytes(path)
    try:
        stored = json.loads(text)
        check_format(stored["format"], path)
        return Player.from_json(stored, folder)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged. Restore it from a copy.") from None


def _built_in(typed: str) -> Player:
    if (name := fold_name(typed).replace("_", "-")) not in BUILT_IN:
        raise InputError("There is no strategy called ", Value(typed), ". ", suggestion(name, BUILT_IN))
    return Player(name, name)


def _with_settings(player: Player, settings: Mapping[str, Any], folder: Path) -> Player:
    if not settings:
        return player
    changed = player.with_values(settings, folder=folder)
    assets = {fold_key(name): name for name in player.strategy()._assets}
    hashes = {asset.name: f"#{asset.digest[:4]}" for asset in changed.assets}

    def shown(key: str, value: Any) -> Any:
        if fold_key(key) not in assets:
            return value
        return Path(value).name if isinstance(value, str | os.PathLike) else hashes[assets[fold_key(key)]]

    typed = ",".join(f"{key}={shown(key, value)}" for key, value in settings.items())
    return replace(changed, label=f"{player.label}:{typed}")


def _file_in(text: str) -> re.Match[str] | None:
    """In `master:weights=mine.npz` the file is a setting, and not the strategy."""
    name, colon, _ = text.partition(":")
    return None if colon and fold_name(name).replace("_", "-") in BUILT_IN else _FILE.fullmatch(text.strip())


def _parse(text: str, folder: Path, seen: tuple[Path, ...]) -> Player:
    if match := _file_in(text):
        path = folder / Path(match[1]).expanduser()
        kind = match[2].lower()
        rest = match[3] or ""
        name = ""
        if kind == "py":
            # A name may itself hold `=`, so parameters are told by how they begin.
            if not re.match(r"\s*[\w-]+\s*=", rest):
                name, _, rest = rest.partition(":")
            player = _from_python(path, name)
        elif kind == "npz":
            player = replace(_built_in("expert").with_values({"weights": path}), label=path.stem)
        else:
            player = _from_toml(path, seen) if kind == "toml" else _from_folder(path)
    else:
        typed, _, rest = text.partition(":")
        player = _built_in(typed)
    return _with_settings(player, parse_settings(_BETWEEN_SETTINGS.split(rest)) if rest.strip() else {}, folder)


def _from_class(cls: type[Decider]) -> Player:
    if is_built_in(cls):
        return _built_in(getattr(cls, "name", cls.__name__))
    program = program_of(cls)
    return _with_program(Player(name_of(cls), name_of(cls), (), program.listing), program)


def parse_player(spec: PlayerSpec) -> Player:
    """Text is a name or a file (.py, .toml or .npz), with `:name` and `:key=value,...` if need be."""
    if isinstance(spec, Player):
        return spec
    if isinstance(spec, str | os.PathLike):
        player = _parse(os.fspath(spec), Path(), ())
    elif isinstance(spec, Decider):
        player = _with_settings(_from_class(type(spec)), spec._settings, Path())
    elif isinstance(spec, type) and issubclass(spec, Decider):
        player = _from_class(spec)
    elif is_function(spec):
        places = [part for command in ("run", "compare", "tournament") for part in (", ", Call(command))][1:]
        raise InputError(f"The function {name_of_function(spec)} can be seated only in these: ", *places, ".")
    else:
        raise InputError(f"{spec!r:.60} is not a strategy. Give a name, a file, or a class built on Strategy.")
    player = replace(player, label=unicodedata.normalize("NFC", player.label))
    if not player.label.strip() or any(unicodedata.category(sign) in _NOT_TEXT for sign in player.label):
        raise InputError(f"The name of the strategy in '{spec}' must be one line of text.")
    return player if len(player.label) <= MAX_LABEL else replace(player, label=player.label[: MAX_LABEL - 1] + "…")


def _file_of(spec: PlayerSpec) -> Path | None:
    match = _file_in(os.fspath(spec)) if isinstance(spec, str | os.PathLike) else None
    return Path(match[1]).expanduser().resolve() if match else None


def parse_lineup(specs: Iterable[PlayerSpec]) -> list[Player]:
    """Players in the order given. Equal players share one label, and different ones never do."""
    given = list(specs)
    # One that is named twice is read once.
    lineup: list[Player] = []
    for at, spec in enumerate(given):
        lineup.append(lineup[first] if (first := given.index(spec)) < at else parse_player(spec))
    labelled = told_apart({player: _file_of(spec) for player, spec in zip(lineup, given, strict=True)})
    return [labelled[player] for player in lineup]


def lineup_with_functions(specs: Iterable[Any]) -> tuple[list[Player], dict[str, PolicyFunction]]:
    """As `parse_lineup`, where Python functions may take seats too; and those functions, by their labels."""
    given = list(specs)
    lineup = parse_lineup(spec for spec in given if not is_function(spec))
    functions: dict[str, PolicyFunction] = {}
    for at, function in enumerate(given):
        if is_function(function):
            if (label := next((label for label, known in functions.items() if known == function), None)) is None:
                name = " ".join(name_of_function(function).split())[:MAX_LABEL]
                label = with_unused_label(Player(name, Policy.name), lineup).label
            functions[label] = function
            lineup.insert(at, Player(label, Policy.name))
    return lineup, functions
