"""A player's forest: fifteen cells as bits, row by row from a1."""

from lfsim.simcore.engine.abilities import recount, trees_planted
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import count_bits, either, lowest_bit
from lfsim.simcore.native.vectors import add
from lfsim.simcore.rulebook.board import START_CELL_NAME, cells_in
from lfsim.simcore.terms import CELL_NAMES

ALL_CELLS = cells_in("1", "2", "3")
START_CELL = CELL_NAMES.index(START_CELL_NAME)
_WEST_EDGE, _EAST_EDGE = cells_in("a"), cells_in("e")


@kernel
def open_cells(cells: int) -> int:
    """The empty cells beside a filled one."""
    beside = (cells & ~_EAST_EDGE) << 1 | (cells & ~_WEST_EDGE) >> 1 | cells << 5 | cells >> 5
    return beside & ALL_CELLS & ~cells


@kernel
def completing_cells(game: Game, filled: int) -> int:
    """The cells that alone stand between a forest and the yield of a column or row."""
    completing = 0
    for line in range(game.rules.forest_lines):
        missing = game.rules.line_cells[line] & ~filled
        completing |= missing if count_bits(missing) == 1 else 0
    return completing


@kernel
def cells_yielding(game: Game, element: int) -> int:
    """The cells of the columns and rows that yield an element."""
    cells = 0
    for line in range(game.rules.forest_lines):
        cells |= game.rules.line_cells[line] if game.rules.line_yield[line][element] else 0
    return cells


@kernel
def yield_within(game: Game, filled: int, element: int, plants: int) -> int:
    """What the columns and rows that lack no more than so many trees would yield in an element."""
    gain = 0
    lines = game.rules.lines_yielding[element]
    while lines:
        line = lowest_bit(lines)
        lines &= lines - 1
        missing = count_bits(game.rules.line_cells[line] & ~filled)
        gain += either((missing > 0) & (missing <= plants), game.rules.line_yield[line][element], 0)
    return gain


@kernel
def grow(game: Game, who: int, tree: int, cell: int) -> None:
    """Add a tree, and the yield of any column or row that it fills, to a seat's totals."""
    rules = game.rules
    seat = game.seats[who]
    game.planted[who][trees_planted(seat)] = tree
    seat.kinds |= 1 << tree
    seat.repeats |= rules.tree_repeats[tree]
    add(seat.forest, rules.tree_yield[tree])
    add(seat.total, rules.tree_yield[tree])
    for line in range(rules.forest_lines):
        if rules.line_cells[line] & ~seat.cells == 1 << cell:
            add(seat.forest, rules.line_yield[line])
            add(seat.total, rules.line_yield[line])
    seat.cells |= 1 << cell
    recount(game, who)
