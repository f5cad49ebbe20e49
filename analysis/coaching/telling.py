"""Lines and grids of text, which read the same on a terminal and in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

from lfsim.analysis.python_calls import in_pythons_words


@dataclass(frozen=True)
class Grid:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Line:
    text: str = ""
    lead: str = ""  # stands before the text, which hangs from it


Telling = list[Line | Grid]


def told_as_html(parts: Telling) -> str:
    return "\n".join(
        f"<h4>{escape(part.title)}</h4>{pd.DataFrame(part.rows, columns=part.headings).to_html(index=False)}"
        if isinstance(part, Grid)
        else f'<div style="white-space: pre-wrap">{escape(part.lead + in_pythons_words(part.text)) or " "}</div>'
        for part in parts
    )
