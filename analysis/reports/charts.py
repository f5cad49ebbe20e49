"""A chart, and how it is put on a user's axes or in a figure of its own."""

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from lfsim.analysis.reports.fonts import drawable, families_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# What a drawing wants in its legend: for each label, the mark beside it.
Legend = dict[str, Any]
# Narrow enough that the text is still legible when a phone shrinks the figure.
WIDTH = 5.6
_LINE_HEIGHT = 0.21
_STYLE: dict[Any, Any] = {"font.size": 10, "text.parse_math": False, "text.usetex": False}


def wrapped(text: object, width: int, lines: int = 3) -> str:
    """Too long a text loses its middle, since names often differ only at the end."""
    text = drawable(str(text))
    parts = textwrap.wrap(text, width)
    if len(parts) > lines:
        parts = [*parts[: lines - 1], "…" + text[1 - width :]]
    return "\n".join(parts)


class Drawing:
    """A kind of chart. It draws its intervals, and reads its columns by name."""

    def draw(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        raise NotImplementedError

    def height(self, data: pd.DataFrame) -> float:
        """In inches, without the title and legend."""
        return 3.0

    def chart(self, name: str, title: str, data: pd.DataFrame) -> "Chart":
        return Chart(name, title, data, self, self.height(data))


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    data: pd.DataFrame
    drawing: Drawing
    height: float

    def _style(self) -> dict[Any, Any]:
        families = families_for(self.title + self.data.to_csv())
        return _STYLE | ({"font.family": families} if len(families) > 1 else {})

    def _draw(self, ax: "Axes") -> tuple[list[Any], list[str]]:
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)
        legend = self.drawing.draw(ax, self.data)
        return list(legend.values()), [wrapped(label, 58, 2) for label in legend]

    def draw_on(self, ax: "Axes") -> None:
        from matplotlib import rc_context
        from matplotlib.text import Text

        with rc_context(style := self._style()):
            marks, labels = self._draw(ax)
            ax.set_title(wrapped(self.title, 60, 5), fontweight="bold")
            if marks:
                ax.legend(marks, labels, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
            for text in ax.findobj(Text):
                text.set(parse_math=False, fontfamily=style.get("font.family", text.get_fontfamily()))

    def figure(self) -> "Figure":
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context(self._style()):
            figure = Figure(layout="constrained")
            title = wrapped(self.title, 52, 5)
            marks, labels = self._draw(figure.add_subplot())
            figure.suptitle(title, x=0.015, ha="left", fontweight="bold", fontsize=11)
            lines = title.count("\n") + 1
            if marks:
                columns = max(min(66 // (max(map(len, labels)) + 7), len(labels)), 1)
                figure.legend(marks, labels, frameon=False, loc="outside lower center", ncols=columns)
                lines += -(-sum(label.count("\n") + 1 for label in labels) // columns)
            figure.set_size_inches(WIDTH, self.height + lines * _LINE_HEIGHT)
            figure.draw_without_rendering()
            figure.set_layout_engine("none")
        return figure
