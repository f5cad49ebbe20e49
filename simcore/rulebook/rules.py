"""The rules in force: options and components, and how they differ from the standard game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key, whole_number
from lfsim.simcore.limits import MAX_PLAYERS, MAX_ROCKS, MAX_START_FRAGMENTS, MIN_PLAYERS
from lfsim.simcore.messages import Argument, Value, suggestion
from lfsim.simcore.rulebook.abilities import tags_of
from lfsim.simcore.rulebook.board import STANDARD_FOREST, STANDARD_ROCKS, Forest
from lfsim.simcore.rulebook.components import (
    KINDS,
    NEEDED_COLUMNS,
    READ_COLUMNS,
    AnimalRow,
    TreeRow,
    cells_of,
    check_components,
    differences,
    parse_value,
    row_of,
    with_value,
)
from lfsim.simcore.rulebook.keys import SEAT_EXCEPTIONS, Key, parse_key
from lfsim.simcore.rulebook.options import OPTIONS, RANDOM_SEAT, as_list
from lfsim.simcore.rulebook.sheets import read_components
from lfsim.simcore.rulebook.tags import check_tags
from lfsim.simcore.terms import ROUTE_NAMES

# As the value of a key for one table size or seat: the plain key holds there too.
UNSET = "unset"
_MOST_CHANGES_TOLD = 4


class SharedRock(InputError):
    """A sweep or a search over starting rocks passes over such a setting."""


@dataclass(frozen=True)
class Rules:
    animals: tuple[AnimalRow, ...]
    trees: tuple[TreeRow, ...]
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
    first_seat: int | str = 1
    round_cap: int = 100
    fragment_effect: str = "discard"
    fragment_chain: bool = True
    varans_per: str = "tile"
    bonus_actions: str = "compulsory"
    actions: str = "compulsory"
    laps: bool = False
    start_fragments: tuple[int, ...] = (0,) * MAX_PLAYERS
    rocks: tuple[str, ...] = STANDARD_ROCKS
    forest: Forest = STANDARD_FOREST
    ability: str = ""
    # Keys for one table size or one seat that have no field of their own, with their values, in order of key.
    exceptions: tuple[tuple[str, Any], ...] = ()
    # What people call this variant, after the files that it came from. A further change drops it.
    name: str = field(default="", compare=False, repr=False)

    def at(self, players: int) -> "Rules":
        """The rules at one table size, where its `_2p`, `_3p` or `_4p` keys take the place of the plain ones."""
        return _resolved(self, players) if self.exceptions else self

    def of_seat(self, rule: str, seat: int) -> Any:
        """The value of one of SEAT_EXCEPTIONS for a seat, from 1. Its ability is its own alone."""
        return dict(self.exceptions).get(f"{rule}.{seat}", "" if rule == "ability" else getattr(self, rule))

    def goals_of(self, seat: int) -> tuple[int, ...]:
        return tuple(self.of_seat(f"goal_{route}", seat) for route in ROUTE_NAMES)

    def ability_of(self, seat: int) -> list[str]:
        """A spirit has its own ability and everyone's."""
        return [ability for ability in (self.of_seat("ability", seat), self.ability) if ability]

    @property
    def tags(self) -> list[str]:
        return sorted({tag for row in (*self.animals, *self.trees) for tag in tags_of(row.tags)})

    def abilities(self) -> dict[str, str]:
        """Every ability, by its key."""
        spirits = {key: value for key, value in self._options().items() if parse_key(key).rule == "ability"}
        rows = {f"{kind}.{row.name}.ability": row.ability for kind in KINDS for row in getattr(self, kind)}
        return {key: ability for key, ability in (spirits | rows).items() if ability}

    @property
    def varan(self) -> AnimalRow:
        return next(animal for animal in self.animals if animal.level == "varan")

    def start_rocks(self, players: int) -> tuple[int, ...]:
        return (self.start_rocks_2p, self.start_rocks_3p, self.start_rocks_4p)[players - 2]

    def cards_of(self, level: str) -> list[int]:
        """The number of each card of a level, once for each copy."""
        return [card for card, row in enumerate(self.animals) if row.level == level for _ in range(row.copies)]

    def number_of(self, kind: str, name: str) -> int:
        """The number by which the engine knows an animal or a tree."""
        names = [row.name for row in getattr(self, kind)]
        if name in names:
            return names.index(name)
        for number, known in enumerate(names):
            if fold_key(known) == fold_key(name):
                return number
        raise InputError(f"There is no {kind[:-1]} called ", Value(name), ". ", suggestion(name, names))

    def check_players(self, players: int) -> None:
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise InputError(f"Living Forest is for 2 to 4 players, not {players}. Seat two to four.")
        rules = self.at(players)
        start = self.start_rocks(players)
        if rules.first_seat != RANDOM_SEAT and int(rules.first_seat) > players:
            raise InputError(f"first_seat is {rules.first_seat}, but only {players} play. Give 1 to {players}.")
        if (rocks := len(rules.rocks)) <= players:
            raise InputError(
                f"rocks has only {rocks}, so {players} spirits could not move. Give {players + 1} or more."
            )
        if max(start) >= rocks:
            spread = setting_text(f"start_rocks_{players}p", [seat * rocks // players for seat in range(players)])
            raise InputError(
                f"A spirit starts on rock {max(start)}, but the circle has only rocks 0 to {rocks - 1}. "
                f"Set the starting rocks too, such as {spread}."
            )
        if (held := sum(rules.start_fragments[:players])) > rules.fragment_stock:
            raise InputError(
                f"start_fragments gives {players} players {held} fragments, but fragment_stock is "
                f"{rules.fragment_stock}. Give fewer, or raise the stock."
            )

    def takes_effect(self, key: str, players: int) -> bool:
        """Whether a key can change a game of this size: not if it is for another size or seat, or is overruled."""
        asked = parse_key(key)
        if asked.players not in (None, players) or (asked.seat or 1) > players:
            return False
        if asked.players or asked.is_always_sized or fold_key(key) in KINDS:
            return True
        rule = self._spelt(asked.rule)
        overruling = dict(self.exceptions)
        seats = (asked.seat,) if rule == "ability" else (None, asked.seat)
        return not any(str(Key(rule, players, seat)) in overruling for seat in seats)

    def value_of(self, key: str) -> Any:
        """The value in force for any key but a whole sheet of components."""
        asked = parse_key(key)
        if asked.players and not asked.is_always_sized:
            return self.at(asked.players).value_of(asked.plain)
        name = self._spelt(str(Key(asked.rule, asked.players)))
        if asked.seat:
            return self.of_seat(name, asked.seat) if name in SEAT_EXCEPTIONS else getattr(self, name)[asked.seat - 1]
        if name.partition(".")[0] in KINDS:
            kind, number, column = self._component_cell(name)
            return getattr(getattr(self, kind)[number], column)
        if name not in (options := self._options()):
            raise _unknown(key)
        return options[name]

    def changed(self, settings: Mapping[str, Any]) -> "Rules":
        """These rules with options set, component values set, or whole sheets replaced."""
        rules = self.changed_in_part(settings)
        origins = {f"{kind}.{row.name}.ability": row.origin for kind in KINDS for row in getattr(rules, kind)}
        at_every_size = {key: ability for key, ability in rules.abilities().items() if not parse_key(key).players}
        check_tags(rules.tags, at_every_size, origins)
        for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
            rules.at(players)  # which checks that size's components
        return rules

    def changed_in_part(self, settings: Mapping[str, Any]) -> "Rules":
        """The same with more settings to come, which may yet bring a tag that an ability counts."""
        rules = self
        for key, value in sorted(_flattened(settings), key=_breadth):
            try:
                rules = rules._with(parse_key(key), value)
            except InputError:
                raise
            except ValueError as error:
                raise InputError(f"{key}: {error}{'' if str(error).endswith('?') else '.'}") from None
        for kind in KINDS:
            check_components(kind, getattr(rules, kind), "With these settings")
        for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
            if len(set(start := rules.start_rocks(players))) < players:
                shared = setting_text(f"start_rocks_{players}p", start)
                raise SharedRock(f"These settings give {shared}: two spirits on one rock. Choose different rocks.")
        return replace(rules, name="") if self.name and rules != self else rules

    def _with(self, key: Key, value: Any) -> "Rules":
        if key.seat is not None and not 1 <= key.seat <= (key.players or MAX_PLAYERS):
            raise ValueError(f"there is no seat {key.seat}. Seats count from 1 to {key.players or MAX_PLAYERS}")
        if (key.players and not key.is_always_sized) or (key.seat and key.rule in SEAT_EXCEPTIONS):
            return self._with_exception(replace(key, rule=self._spelt(key.rule)), value)
        if key.seat:
            return self._with_seat_value(key, key.seat, value)
        name = self._spelt(str(key))
        if name == "start_rocks":
            name = f"start_rocks_{min(max(len(as_list(value)), 2), 4)}p"
        if name in OPTIONS:
            return replace(self, **{name: OPTIONS[name].parse(value)})
        if name.startswith("forest."):
            return replace(self, forest=self.forest.changed(name, value))
        if name in KINDS:
            rows: Any = _rows_from(name, value)
            return replace(self, **{name: rows})
        if name.partition(".")[0] in KINDS and name.count(".") >= 2:
            return self._with_component_value(name, value)
        raise _unknown(str(key))

    def _spelt(self, key: str) -> str:
        """A key in its one spelling."""
        name = fold_key(key)
        if name == "varan_stock":
            return f"animals.{self.varan.name}.copies"
        if name.partition(".")[0] not in KINDS or name.count(".") < 2:
            return name
        kind, number, column = self._component_cell(key)
        return f"{kind}.{getattr(self, kind)[number].name}.{column}"

    def _with_exception(self, key: Key, value: Any) -> "Rules":
        if key.rule in KINDS or key.rule.endswith(".name"):
            raise ValueError("every table size has the same components. Change their values or copies instead")
        if parse_key(key.rule).players:
            raise ValueError("a key takes one table size. Keep one")
        exceptions = dict(self.exceptions)
        exceptions.pop(str(key), None)
        if value != UNSET:
            exceptions[str(key)] = (
                self._with(replace(key, players=None), value).value_of(key.plain)
                if key.players
                else OPTIONS[key.rule].parse(value)
            )
        if key.seat and not key.players and exceptions.get(str(key)) == "":
            del exceptions[str(key)]
        return replace(self, exceptions=tuple(sorted(exceptions.items())))

    def _with_seat_value(self, key: Key, seat: int, value: Any) -> "Rules":
        name = str(Key(key.rule, key.players))
        if name not in OPTIONS:
            raise ValueError(f"starting rocks differ with the table size. Name it, as in start_rocks_4p.{seat}")
        values: Any = list(getattr(self, name))
        values[seat - 1] = whole_number(value, 0, MAX_ROCKS - 1 if key.is_always_sized else MAX_START_FRAGMENTS)
        changes: dict[str, Any] = {name: tuple(values)}
        return replace(self, **changes)

    def _component_cell(self, key: str) -> tuple[str, int, str]:
        """The kind of component, the row and the column that a key such as `animals.wolf.cost` names."""
        kind, _, rest = key.partition(".")
        name, _, column = rest.rpartition(".")
        kind, column = fold_key(kind), fold_key(column)
        if column not in READ_COLUMNS[kind]:
            raise InputError(
                f"{key[:80]}: {kind} have no column ", Value(column), ". ", suggestion(column, READ_COLUMNS[kind])
            )
        return kind, self.number_of(kind, name), column

    def _with_component_value(self, key: str, value: Any) -> "Rules":
        kind, number, column = self._component_cell(key)
        if value == "" and column not in ("symbol", "tags", "ability"):
            raise ValueError("it needs a value")
        rows = list(getattr(self, kind))
        rows[number] = with_value(rows[number], column, parse_value(column, value))
        changes: dict[str, Any] = {kind: tuple(rows)}
        return replace(self, **changes)

    def _options(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in OPTIONS} | self.forest.settings() | dict(self.exceptions)

    def _rows(self, kind: str) -> list[dict[str, Any]]:
        return [cells_of(row) for row in getattr(self, kind)]

    def to_json(self) -> dict[str, Any]:
        """Everything, as `changed` reads it back into the standard game."""
        usual = STANDARD_FOREST.settings() | {"ability": ""}
        options = {key: _as_json(value) for key, value in self._options().items() if usual.get(key) != value}
        return options | {kind: self._rows(kind) for kind in KINDS}

    def changes(self, base: "Rules | None" = None) -> dict[str, Any]:
        """The settings that turn `base`, or the standard game, into these rules."""
        base = base or standard_rules()
        new, old = self._options(), base._options()
        changes = {key: _as_json(new.get(key, UNSET)) for key in new | old if new.get(key) != old.get(key)}
        for kind in KINDS:
            rows, were = getattr(self, kind), getattr(base, kind)
            if [row.name for row in rows] != [row.name for row in were]:
                changes[kind] = self._rows(kind)
                continue
            for row, was in zip(rows, were, strict=True):
                changes |= {f"{kind}.{row.name}.{column}": value for column, value in differences(row, was).items()}
        return changes

    def summary(self) -> str:
        """What to call these rules: their name, or else the first few ways in which they differ from the standard."""
        return self.name or changes_text(self.changes()) or "the standard rules"


def _for_seats(key: str, value: Any) -> Any:
    """Starting fragments are kept for four seats, even under the key of a smaller table."""
    parsed = parse_key(key)
    return value[: parsed.players] if parsed.rule == "start_fragments" and isinstance(value, list) else value


def changes_text(changes: Mapping[str, Any]) -> str:
    told = [
        f"own table of {len(value)} {key}" if key in KINDS else setting_text(key, _for_seats(key, value))
        for key, value in changes.items()
    ]
    if len(told) <= _MOST_CHANGES_TOLD:
        return ", ".join(told)
    return f"{', '.join(told[:2])} and {len(told) - 2} more changes"


@lru_cache(maxsize=256)
def _resolved(rules: Rules, players: int) -> Rules:
    keys = {parse_key(key): value for key, value in rules.exceptions}
    own = {key.plain: value for key, value in keys.items() if key.players == players}
    # The size's own key for all seats also wins over a plain key for one seat. Abilities add up instead.
    overruled = own.keys() - {"ability"}
    kept = tuple((str(key), value) for key, value in keys.items() if not key.players and key.rule not in overruled)
    plain = replace(rules, exceptions=kept)
    return plain.changed(own) if own else plain


def _breadth(setting: tuple[str, Any]) -> tuple[bool, bool]:
    """A narrow key is read after the broad one that it refines, whichever was typed first."""
    key = parse_key(setting[0])
    return key.seat is not None, key.players is not None and not key.is_always_sized


def _unknown(key: str) -> InputError:
    patterns = ("forest.LINE.ELEMENT", "forest.CELL", "animals.NAME.COLUMN", "trees.NAME.COLUMN")
    known = [*OPTIONS, "varan_stock", "start_rocks", *patterns]
    return InputError("There is no rule called ", Value(key), ". ", suggestion(fold_key(key), known))


def _as_json(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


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


def _rows_from(kind: str, rows: Any) -> tuple[Any, ...]:
    needed, known = set(NEEDED_COLUMNS[kind]), set(READ_COLUMNS[kind])
    if not isinstance(rows, list) or not all(isinstance(row, dict) and needed <= set(row) <= known for row in rows):
        raise InputError(f"{kind}: give a file with ", Argument(kind), f", or one value as {kind}.NAME.COLUMN.")
    return tuple(row_of(kind, {column: parse_value(column, row[column]) for column in row}) for row in rows)


@cache
def standard_rules() -> Rules:
    data = Path(__file__).parents[1] / "data"
    return Rules(read_components("animals", data / "animals.csv"), read_components("trees", data / "trees.csv"))
