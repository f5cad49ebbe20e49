"""A player's forest: fifteen cells as bits, row by row from a1."""

from lfsim.simcore.engine.state import Game, Seat
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.vectors import add
from lfsim.simcore.terms import CELL_NAMES, FLOWER, SUN, WATER, WIND


def cells_in(*parts: str) -> int:
    """The cells of the named columns, rows or single cells."""
    return sum(1 << cell for cell, name in enumerate(CELL_NAMES) if any(part in name for part in parts))


ALL_CELLS = cells_in("1", "2", "3")
START_CELL = CELL_NAMES.index("c2")
ATTRACT_CORNER, ATTRACT_CORNER_SUN = CELL_NAMES.index("a1"), 3
EXTINGUISH_CORNER, EXTINGUISH_CORNER_WATER = CELL_NAMES.index("e3"), 2
FRAGMENT_CORNERS, CORNER_FRAGMENTS = cells_in("e1", "a3"), 2
# The cells to fill, the element they then yield, and how much of it.
FOREST_BONUSES = (
    (cells_in("b"), WATER, 1),
    (cells_in("c"), SUN, 1),
    (cells_in("d"), WIND, 1),
    (cells_in("2"), FLOWER, 2),
)
_WEST_EDGE, _EAST_EDGE = cells_in("a"), cells_in("e")


@kernel
def open_cells(cells: int) -> int:
    """The empty cells beside a filled one."""
    beside = (cells & ~_EAST_EDGE) << 1 | (cells & ~_WEST_EDGE) >> 1 | cells << 5 | cells >> 5
    return beside & ALL_CELLS & ~cells


@kernel
def completing_cells(filled: int) -> int:
    """The cells that alone stand between a forest and one of its bonuses."""
    completing = 0
    for cells, _, _ in FOREST_BONUSES:
        missing = cells & ~filled
        completing |= missing * (missing & (missing - 1) == 0)
    return completing


@kernel
def grow(game: Game, seat: Seat, tree: int, cell: int) -> None:
    """Add a tree, and any forest bonus it completes, to a seat's totals."""
    seat.kinds |= 1 << tree
    add(seat.forest, game.rules.tree_yield[tree])
    add(seat.total, game.rules.tree_yield[tree])
    for cells, element, amount in FOREST_BONUSES:
        gain = amount * (cells & ~seat.cells == 1 << cell)
        seat.forest[element] += gain
        seat.total[element] += gain
    seat.cells |= 1 << cell
