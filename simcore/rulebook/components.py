"""Animal cards and trees, and what makes a set of them playable."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from lfsim.simcore import limits
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_name, one_of, whole_number, yes_or_no
from lfsim.simcore.rulebook.abilities import REPEAT_ANY, Clause, clauses_of, parse_ability, parse_tags, with_repeat_any
from lfsim.simcore.terms import ELEMENT_NAMES

MARKET_LEVELS = ("1", "2", "3")
_MAX_NAME_LENGTH = 60


@dataclass(frozen=True, kw_only=True)
class _Row:
    tags: str = ""
    ability: str = ""
    origin: str = field(default="", compare=False, repr=False)  # the file and row that its ability was read from

    @property
    def elements(self) -> list[int]:
        return [getattr(self, element) for element in ELEMENT_NAMES]


@dataclass(frozen=True)
class AnimalRow(_Row):
    name: str
    level: str
    cost: int
    sun: int
    water: int
    plant: int
    wind: int
    flower: int
    symbol: str
    copies: int


@dataclass(frozen=True)
class TreeRow(_Row):
    name: str
    cost: int
    sun: int
    water: int
    plant: int
    wind: int
    flower: int
    stock_2p: int
    stock_3p: int
    stock_4p: int

    @property
    def repeat_action(self) -> bool:
        return Clause(REPEAT_ANY) in clauses_of(self.ability)

    def stock(self, players: int) -> int:
        return (self.stock_2p, self.stock_3p, self.stock_4p)[players - 2]


KINDS: Mapping[str, Any] = {"animals": AnimalRow, "trees": TreeRow}
NEEDED_COLUMNS = {kind: tuple(each.name for each in fields(row) if not each.kw_only) for kind, row in KINDS.items()}
COLUMNS = {kind: (*needed, "tags", "ability") for kind, needed in NEEDED_COLUMNS.items()}
# `repeat_action` is another way to write the ability `repeat any`.
READ_COLUMNS = COLUMNS | {"trees": (*COLUMNS["trees"], "repeat_action")}


def _name(text: str) -> str:
    name = fold_name(text)
    if not 0 < len(name) <= _MAX_NAME_LENGTH or not name.isprintable():
        raise ValueError(f"a name needs 1 to {_MAX_NAME_LENGTH} printable characters")
    return name


def parse_value(column: str, value: object) -> Any:
    """One cell of a component sheet. A blank is zero, no or none. Raises ValueError with advice."""
    if column in ("tags", "ability"):
        return (parse_tags if column == "tags" else parse_ability)("" if value is None else value)
    text = "" if value is None else str(value).strip()
    if column == "name":
        return _name(text)
    if column == "level":
        level = str(whole_number(text, 1, 3)) if text[:1].isdigit() else text
        return one_of(level, ("starter", *MARKET_LEVELS, "varan"))
    if column == "symbol":
        return one_of(text or "none", ("solitary", "gregarious", "none")).removesuffix("none")
    if column == "repeat_action":
        return yes_or_no(text or "no")
    if column in ELEMENT_NAMES:
        return whole_number(text or 0, -limits.MAX_YIELD, limits.MAX_YIELD)
    return whole_number(text or 0, 0, limits.MAX_COST if column == "cost" else limits.MAX_STOCK)


def row_of(kind: str, values: Mapping[str, Any], origin: str = "") -> Any:
    """A row from its parsed cells. A `repeat_action` of no takes nothing from the ability beside it."""
    row = KINDS[kind](**{column: values[column] for column in COLUMNS[kind] if column in values}, origin=origin)
    return with_value(row, "repeat_action", True) if values.get("repeat_action") else row


def with_value(row: Any, column: str, value: Any) -> Any:
    if column == "repeat_action":
        return replace(row, ability=with_repeat_any(row.ability, value))
    return replace(row, **{column: value}, origin="" if column == "ability" else row.origin)


def cells_of(row: AnimalRow | TreeRow) -> dict[str, Any]:
    """A row as format 1 stores it: `repeat_action` stands for a lone `repeat any`, and blank texts are left out."""
    cells = {each.name: getattr(row, each.name) for each in fields(row) if not each.kw_only}
    texts = {"tags": row.tags, "ability": row.ability}
    if isinstance(row, TreeRow):
        stocks = {column: cells.pop(column) for column in ("stock_2p", "stock_3p", "stock_4p")}
        cells |= {"repeat_action": row.repeat_action, **stocks}
        if row.ability == REPEAT_ANY:
            del texts["ability"]
    return cells | {column: text for column, text in texts.items() if text}


def differences(row: Any, was: Any) -> dict[str, Any]:
    """The cells of a row that have changed."""
    changed = {each.name: getattr(row, each.name) for each in fields(row) if each.compare}
    changed = {column: value for column, value in changed.items() if value != getattr(was, column)}
    if isinstance(row, TreeRow) and {row.ability, was.ability} == {"", REPEAT_ANY}:
        changed["repeat_action"] = bool(changed.pop("ability"))
    return changed


def check_components(kind: str, rows: Sequence[Any], source: object) -> None:
    """Refuse a sheet that the engine has no room for, or could not start a game with."""
    if len({row.name for row in rows}) < len(rows):
        raise InputError(f"{source}: two {kind} have the same name. Rename one.")
    sizes = [("kinds of tree", len(rows), 1, limits.MAX_TREE_KINDS)]
    if kind == "animals":

        def copies(*levels: str) -> int:
            return sum(row.copies for row in rows if row.level in levels)

        sizes = [
            ("kinds of animal", len(rows), 1, limits.MAX_ANIMAL_KINDS),
            ("rows of level 'varan'", sum(row.level == "varan" for row in rows), 1, 1),
            ("starter cards", copies("starter"), 1, limits.MAX_STARTERS),
            ("market cards", copies(*MARKET_LEVELS), 1, limits.MAX_MARKET_CARDS),
            ("varans", copies("varan"), 0, limits.MAX_VARANS),
        ]
    for what, size, least, most in sizes:
        if not least <= size <= most:
            allowed = f"exactly {least}" if least == most else f"from {least} to {most}"
            raise InputError(f"{source}: there are {size} {what}. A game needs {allowed}.")
