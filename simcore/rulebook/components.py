"""Animal cards and trees, and what makes a set of them playable."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from lfsim.simcore import limits
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_name, one_of, whole_number, yes_or_no
from lfsim.simcore.terms import ELEMENT_NAMES

MARKET_LEVELS = ("1", "2", "3")
_MAX_NAME_LENGTH = 60


class _Yielding:
    @property
    def elements(self) -> list[int]:
        return [getattr(self, element) for element in ELEMENT_NAMES]


@dataclass(frozen=True)
class AnimalRow(_Yielding):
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
class TreeRow(_Yielding):
    name: str
    cost: int
    sun: int
    water: int
    plant: int
    wind: int
    flower: int
    repeat_action: bool
    stock_2p: int
    stock_3p: int
    stock_4p: int

    def stock(self, players: int) -> int:
        return (self.stock_2p, self.stock_3p, self.stock_4p)[players - 2]


KINDS: Mapping[str, Any] = {"animals": AnimalRow, "trees": TreeRow}
COLUMNS = {kind: tuple(field.name for field in fields(row)) for kind, row in KINDS.items()}


def _name(text: str) -> str:
    name = fold_name(text)
    if not 0 < len(name) <= _MAX_NAME_LENGTH or not name.isprintable():
        raise ValueError(f"a name needs 1 to {_MAX_NAME_LENGTH} printable characters")
    return name


def parse_value(column: str, value: object) -> Any:
    """One cell of a component sheet. A blank is zero, no or none. Raises ValueError with advice."""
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
