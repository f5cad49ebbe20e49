"""Results as a notebook shows them: the findings first, then the main charts, with their numbers a click away."""

import base64
import io
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice

from lfsim.analysis.python_calls import in_pythons_words, pythons_word
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.pages import prose

_MOST_CHARTS = 4
_MOST_ROWS = 60


def _warnings(contents: Contents) -> list[str]:
    return ["Warning: " + warning for warning in contents.warnings]


def as_text(contents: Contents) -> str:
    lines = [*("- " + finding for finding in contents.told), *_warnings(contents), contents.scope]
    return "\n".join(map(in_pythons_words, lines))


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{prose(text, pythons_word)}</{tag}>" for text in texts)


def _picture(chart: Chart) -> str:
    png = io.BytesIO()
    chart.figure().savefig(png, format="png", dpi=150, facecolor="white")
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return f'<img src="{source}" alt="{escape(chart.title)}" style="width:30em;max-width:100%;vertical-align:top">'


def _numbers(exhibit: Exhibit) -> str:
    headings, rows = exhibit.as_text(_MOST_ROWS)
    body = "".join(f"<tr>{_each('td', row)}</tr>" for row in rows)
    call = _each("code", [f'.table("{exhibit.name}")'])
    return (
        f"<details><summary>{escape(exhibit.heading)}: {call}</summary>"
        f"<table><tr>{_each('th', headings)}</tr>{body}</table></details>"
    )


def _parts(contents: Contents) -> Iterator[str]:
    main = [exhibit for exhibit in contents.exhibits if exhibit.is_printed and len(exhibit.shown)]
    yield f"<p><b>Findings</b></p><ul>{_each('li', contents.told)}</ul>"
    yield _each("p", [*_warnings(contents), contents.scope, "Brackets and whiskers are 95% intervals."])
    main_first = sorted(contents.exhibits, key=lambda exhibit: not exhibit.is_printed)
    yield from map(_picture, islice((chart for exhibit in main_first for chart in exhibit.charts[:1]), _MOST_CHARTS))
    yield from map(_numbers, main)


def as_html(contents: Contents) -> str:
    # The classes keep MathJax from reading a name with dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(_parts(contents))}</div>'
