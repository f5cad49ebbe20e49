"""The rules in force: options and components, and how they differ from the standard game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError, suggestion
from lfsim.simcore.files import fold_key
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS
from lfsim.simcore.rulebook.components import COLUMNS, KINDS, Animal, Tree, check_components, parse_value
from lfsim.simcore.rulebook.options import OPTIONS, as_list
from lfsim.simcore.rulebook.sheets import read_components


@dataclass(frozen=True)
class Rules:
    animals: tuple[Animal, ...]
    trees: tuple[Tree, ...]
    goal_trees: int = 12
    goal_fire: int = 12
    goal_flowers: int = 12
    bust_limit: int = 3
    circle_capacity: int = 7
    market_width: int = 4
    fragment_stock: int = 20
    fire_stock: tuple[int, ...] = (20, 20, 20)
    victory_tiles: tuple[int, ...] = (1, 1, 1)
    start_rocks_2p: tuple[int, ...] = (0, 6)
    start_rocks_3p: tuple[int, ...] = (2, 6, 10)
    start_rocks_4p: tuple[int, ...] = (0, 6, 9, 3)
    first_seat: int = 1
    round_cap: int = 100
    fragment_effect: str = "discard"
    fragment_chain: bool = True
    varans_per: str = "tile"
    bonus_actions: str = "compulsory"

    @property
    def goals(self) -> tuple[int, int, int]:
        return self.goal_trees, self.goal_fire, self.goal_flowers

    @property
    def varan(self) -> Animal:
        return next(animal for animal in self.animals if animal.level == "varan")

    def start_rocks(self, players: int) -> tuple[int, ...]:
        return (self.start_rocks_2p, self.start_rocks_3p, self.start_rocks_4p)[players - 2]

    def cards_of(self, level: str) -> list[int]:
        """The number of each card of a level, once for each copy."""
        return [card for card, row in enumerate(self.animals) if row.level == level for _ in range(row.copies)]

    def number_of(self, table: str, name: str) -> int:
        """The number by which the engine knows an animal or a tree."""
        names = [row.name for row in getattr(self, table)]
        if name in names:
            return names.index(name)
        for number, known in enumerate(names):
            if fold_key(known) == fold_key(name):
                return number
        raise InputError(f"There is no {table[:-1]} called '{name[:60]}'. {suggestion(name, names)}")

    def check_players(self, players: int) -> None:
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise InputError(f"Living Forest is for 2 to 4 players, not {players}. Seat two to four.")
        if self.first_seat > players:
            raise InputError(f"first_seat is {self.first_seat}, but only {players} play. Give 1 to {players}.")

    def changed(self, settings: Mapping[str, Any]) -> "Rules":
        """These rules with options set, component values set, or whole tables replaced."""
        rules = self
        for key, value in _flattened(settings):
            try:
                rules = rules._with(key, value)
            except InputError:
                raise
            except ValueError as error:
                raise InputError(f"{key}: {error}.") from None
        for table in KINDS:
            check_components(table, getattr(rules, table), "With these settings")
        return rules

    def _with(self, key: str, value: Any) -> "Rules":
        name = fold_key(key)
        if name == "varan_stock":
            return self._with(f"animals.{self.varan.name}.copies", value)
        if name == "start_rocks":
            return self._with(f"start_rocks_{min(max(len(as_list(value)), 2), 4)}p", value)
        if name in OPTIONS:
            return replace(self, **{name: OPTIONS[name].parse(value)})
        if name in KINDS:
            rows: Any = _table_from(name, value)
            return replace(self, **{name: rows})
        if name.partition(".")[0] in KINDS and name.count(".") >= 2:
            return self._with_component_value(key, value)
        known = [*OPTIONS, "varan_stock", "start_rocks", "animals.NAME.COLUMN", "trees.NAME.COLUMN"]
        raise InputError(f"There is no rule called '{key[:60]}'. {suggestion(name, known)}")

    def _with_component_value(self, key: str, value: Any) -> "Rules":
        table, _, rest = key.partition(".")
        name, _, column = rest.rpartition(".")
        table, column = fold_key(table), fold_key(column)
        if column not in COLUMNS[table]:
            raise InputError(f"{key}: {table} have no column '{column}'. {suggestion(column, COLUMNS[table])}")
        rows, number = list(getattr(self, table)), self.number_of(table, name)
        if value == "" and column != "symbol":
            raise ValueError("it needs a value")
        rows[number] = replace(rows[number], **{column: parse_value(column, value)})
        changes: dict[str, Any] = {table: tuple(rows)}
        return replace(self, **changes)

    def to_json(self) -> dict[str, Any]:
        """Everything, as `changed` reads it back."""
        whole = {**{key: getattr(self, key) for key in OPTIONS}, **{key: self._rows(key) for key in KINDS}}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in whole.items()}

    def _rows(self, table: str) -> list[dict[str, Any]]:
        return [dict(vars(row)) for row in getattr(self, table)]

    def changes(self, base: "Rules | None" = None) -> dict[str, Any]:
        """The settings that turn `base`, or the standard game, into these rules."""
        new, old = self.to_json(), (base or standard_rules()).to_json()
        changes = {key: new[key] for key in OPTIONS if new[key] != old[key]}
        for table in KINDS:
            if [row["name"] for row in new[table]] != [row["name"] for row in old[table]]:
                changes[table] = new[table]
                continue
            for row, was in zip(new[table], old[table], strict=True):
                changes |= {f"{table}.{row['name']}.{key}": row[key] for key in row if row[key] != was[key]}
        return changes

    def summary(self) -> str:
        """How these rules differ from the standard game, for people."""
        told = [
            f"own table of {len(value)} {key}" if key in KINDS else setting_text(key, value)
            for key, value in self.changes().items()
        ]
        return ", ".join(told) or "the standard rules"


def setting_text(key: str, value: object) -> str:
    """A setting as it is typed."""
    if isinstance(value, list | tuple):
        return f"{key}={'/'.join(map(str, value))}"
    return f"{key}={str(value).lower() if isinstance(value, bool) else value}"


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _table_from(table: str, rows: Any) -> tuple[Any, ...]:
    columns = COLUMNS[table]
    if not isinstance(rows, list) or not all(isinstance(row, dict) and set(row) == set(columns) for row in rows):
        raise ValueError(f"give a file with --{table}, or one value as {table}.NAME.COLUMN")
    return tuple(KINDS[table](**{key: parse_value(key, row[key]) for key in columns}) for row in rows)


@cache
def standard_rules() -> Rules:
    data = Path(__file__).parents[1] / "data"
    return Rules(read_components("animals", data / "animals.csv"), read_components("trees", data / "trees.csv"))
