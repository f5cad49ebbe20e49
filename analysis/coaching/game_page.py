"""One game on a page that needs no network. It holds the same board as the app."""

import base64
import hashlib
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from lfsim.analysis.coaching.table_view import game_view, mistake_view
from lfsim.analysis.reports.pages import render
from lfsim.simcore.narration.story import ending, outcome_of
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import replay

_TEMPLATES = Path(__file__).parent / "templates"
_BOARD = Path(__file__).parent / "board"
_STYLES = ("page.css", "pieces.css", "board.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def _script() -> str:
    """The board's modules as one, each after those that it imports. So no two of them may declare the same name."""
    sources = {path.name: path.read_text(encoding="utf-8") for path in sorted(_BOARD.glob("*.js"))}
    order = TopologicalSorter({name: _IMPORT.findall(source) for name, source in sources.items()}).static_order()
    return "\n".join(_IMPORT.sub("", sources[name]) for name in order)


@contextmanager
def warnings_heard() -> Iterator[list[str]]:
    """The warnings that are given meanwhile, for a page to repeat."""
    heard: list[str] = []

    def hear(record: logging.LogRecord) -> bool:
        if record.levelno == logging.WARNING:
            heard.append(record.getMessage().removeprefix("Warning: "))
        return True

    logging.getLogger("lfsim").addFilter(hear)
    try:
        yield heard
    finally:
        logging.getLogger("lfsim").removeFilter(hear)


def game_page(
    record: GameRecord,
    strategies: Sequence[str],
    title: str,
    chances: Sequence[Mapping[str, Any]] = (),
    mistakes: Sequence[Mapping[str, Any]] | None = None,
    warnings: Sequence[str] = (),
    findings: Sequence[str] = (),
) -> str:
    """`chances` and `mistakes` are as `review` gives them. Each is placed by its `event`. None is no review."""
    game = game_view(record, strategies)
    game["chances"] = [{key: point[key] for key in ("event", "chances")} for point in chances]
    game["mistakes"] = mistakes and [mistake_view(record, game, row) for row in mistakes]
    script = _script()
    return render(
        "game.html",
        _TEMPLATES,
        title=title,
        ending=ending(outcome_of(replay(record)), strategies)[-1],
        game=game,
        warnings=warnings,
        findings=findings,
        style="\n".join((_BOARD / name).read_text(encoding="utf-8") for name in _STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
