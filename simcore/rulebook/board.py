"""The board: the circle of rocks, and what a forest's rows, columns and cells give."""

from dataclasses import dataclass, replace
from typing import Any

from lfsim.simcore import limits
from lfsim.simcore.files import one_of, whole_number
from lfsim.simcore.messages import suggestion
from lfsim.simcore.terms import ACTION_NAMES, CELL_NAMES, ELEMENT_NAMES, FRAGMENT

NO_BONUS_NAME = "none"
BONUS_NAMES = (*ACTION_NAMES, NO_BONUS_NAME)
STANDARD_ROCKS = ("plant", "fragment", "attract", "fragment", "extinguish", "fragment") * 2
# The forest's columns, then its rows.
LINE_NAMES = (*"abcde", *"123")
START_CELL_NAME = "c2"


def cells_in(*parts: str) -> int:
    """As bits, the cells of the named columns, rows or single cells."""
    return sum(1 << cell for cell, name in enumerate(CELL_NAMES) if any(part in name for part in parts))


def parse_rocks(bonuses: list[Any]) -> tuple[str, ...]:
    if not limits.MIN_ROCKS <= len(bonuses) <= limits.MAX_ROCKS:
        raise ValueError(
            f"a circle has {limits.MIN_ROCKS} to {limits.MAX_ROCKS} rocks, not {len(bonuses)}. "
            "Give each rock's bonus, as in plant/fragment/attract/none"
        )
    # A rock that gave a move could keep a spirit moving for ever.
    return tuple(one_of(bonus, tuple(name for name in BONUS_NAMES if name != "move")) for bonus in bonuses)


def _parse_cell_bonus(value: object) -> str:
    text, plus, number = str(value).partition("+")
    action = one_of(text.strip(), BONUS_NAMES)
    if plus and action == NO_BONUS_NAME:
        raise ValueError("'none' takes no number. Write none, or an action such as attract+3")
    least = int(action == "fragment")
    amount = whole_number(number.strip(), least, limits.MAX_YIELD) if plus else least
    return action if amount == least else f"{action}+{amount}"


def _place(names: tuple[str, ...], name: str, what: str) -> int:
    if name not in names:
        raise ValueError(f"the forest has no {what} '{name[:40]}'. {suggestion(name, names)}".rstrip("."))
    return names.index(name)


@dataclass(frozen=True)
class Forest:
    """What planting gives beside the tree. Its keys are `forest.LINE.ELEMENT` and `forest.CELL`."""

    yields: tuple[tuple[int, ...], ...] = ((0,) * len(ELEMENT_NAMES),) * len(LINE_NAMES)
    bonuses: tuple[str, ...] = (NO_BONUS_NAME,) * len(CELL_NAMES)

    def changed(self, key: str, value: object) -> "Forest":
        """Raises ValueError with advice."""
        place, _, element = key.removeprefix("forest.").partition(".")
        if place == START_CELL_NAME:
            raise ValueError("the starting tree stands there, so nobody plants on it. Choose another cell")
        if not element and place not in LINE_NAMES:
            bonuses = list(self.bonuses)
            bonuses[_place(CELL_NAMES, place, "cell")] = _parse_cell_bonus(value)
            return replace(self, bonuses=tuple(bonuses))
        if not element:
            raise ValueError(f"name the element that it yields, as in forest.{place}.water=1")
        yields = [list(line) for line in self.yields]
        line = yields[_place(LINE_NAMES, place, "column or row")]
        line[_place(ELEMENT_NAMES, element, "element")] = whole_number(value, 0, limits.MAX_YIELD)
        return replace(self, yields=tuple(map(tuple, yields)))

    def settings(self) -> dict[str, int | str]:
        """Every key, with its value."""
        settings: dict[str, int | str] = {}
        for line, amounts in zip(LINE_NAMES, self.yields, strict=True):
            settings |= {f"forest.{line}.{name}": amount for name, amount in zip(ELEMENT_NAMES, amounts, strict=True)}
        cells = zip(CELL_NAMES, self.bonuses, strict=True)
        return settings | {f"forest.{cell}": bonus for cell, bonus in cells if cell != START_CELL_NAME}

    def yielding_lines(self) -> list[tuple[int, tuple[int, ...]]]:
        """For each column or row that yields something once filled: its cells as bits, and each element's amount."""
        return [(cells_in(line), gain) for line, gain in zip(LINE_NAMES, self.yields, strict=True) if any(gain)]

    def bonus_of(self, cell: int) -> tuple[int, int]:
        """A cell's bonus action or NO_BONUS, and what the cell adds to the total, or to the one fragment."""
        name, _, amount = self.bonuses[cell].partition("+")
        action = BONUS_NAMES.index(name)
        return action, int(amount) - (action == FRAGMENT) if amount else 0


def _standard_forest() -> Forest:
    lines = {"b.water": 1, "c.sun": 1, "d.wind": 1, "2.flower": 2}
    corners = {"a1": "attract+3", "e1": "fragment+2", "a3": "fragment+2", "e3": "extinguish+2"}
    forest = Forest()
    for key, value in {**lines, **corners}.items():
        forest = forest.changed(key, value)
    return forest


STANDARD_FOREST = _standard_forest()
