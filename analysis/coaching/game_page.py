"""One game on a page that needs no network, and is stepped through by key or click."""

import base64
import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lfsim.analysis.reports import palette
from lfsim.analysis.reports.pages import render
from lfsim.simcore.narration.moments import Moment, moments_of
from lfsim.simcore.narration.story import caption, ending, outcome_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.rulebook.components import cells_of
from lfsim.simcore.terms import CELL_NAMES, ELEMENT_NAMES

_TEMPLATES = Path(__file__).parent / "templates"
# Dark enough to carry a white number, and none is a route's colour.
_SEAT_COLOURS = ("#0072B2", "#B07400", "#882255", "#333333")


def _changes(new: Mapping[str, Any], old: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in new.items() if key not in ("seats", "line") and old.get(key) != value}


def _steps(moments: Sequence[Moment], strategies: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Each holds only what it changes, or a long game would make a page of many megabytes."""
    before: dict[str, Any] = {"seats": [{}] * len(strategies)}
    for moment in moments:
        board = moment.board
        yield {
            "kind": moment.kind,
            "event": moment.played,
            "seat": moment.event and moment.event.seat,
            "caption": caption(moment, strategies),
            "board": _changes(board, before),
            "seats": list(map(_changes, board["seats"], before["seats"])),
        }
        before = board


def _components(position: Position) -> dict[str, Any]:
    rules = position.rules
    seats = range(position.game.players)
    settings = rules.forest.settings()
    return {
        "animals": [cells_of(animal) for animal in rules.animals],
        "elements": ELEMENT_NAMES,
        "trees": [cells_of(tree) | {"ability": tree.ability} for tree in rules.trees],
        "goals": [position.goals(who) for who in seats],
        "bust_limits": [position.bust_limit(who) for who in seats],
        "spirits": ["; ".join(rules.ability_of(who + 1)) for who in seats],
        "rocks": rules.rocks,
        "cells": list(zip(CELL_NAMES, rules.forest.bonuses, strict=True)),
        "lines": [
            f"{'row' if line.isdigit() else 'column'} {line} gives {amount} {element}"
            for key, amount in settings.items()
            if amount and key.count(".") == 2
            for _, line, element in [key.split(".")]
        ],
    }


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
) -> str:
    """`chances` and `mistakes` are as `review` gives them. Each is placed by its `event`. None is no review."""
    moments, replay = moments_of(record)
    steps = list(_steps(moments, strategies))
    end = ending(outcome_of(replay), strategies)
    if replay.game.winners:
        steps[-1]["caption"] = " ".join(end)
    game = _components(replay.position) | {
        "steps": steps,
        "strategies": strategies,
        "chances": [{key: point[key] for key in ("event", "chances")} for point in chances],
        "mistakes": [{key: mistake[key] for key in ("event", "seat")} for mistake in mistakes or ()],
        "seat_colours": _SEAT_COLOURS,
        "route_colours": palette.CONDITIONS,
    }
    script = (_TEMPLATES / "game.js").read_text(encoding="utf-8")
    return render(
        "game.html",
        _TEMPLATES,
        title=title,
        ending=end[-1],
        rules=record.rules.summary(),
        game=game,
        mistakes=mistakes,
        warnings=warnings,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
