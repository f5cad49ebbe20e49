"""The recorded game that a request names, as far as the browser may see it."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from lfsim.analysis.coaching import saved_game
from lfsim.analysis.coaching.seat_view import without_hidden_lines
from lfsim.analysis.runs.stored_run import Run
from lfsim.scripts.web.fields import Fields
from lfsim.scripts.web.folder import Folder
from lfsim.scripts.web.trust import check_run
from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_GAMES
from lfsim.simcore.records.game_files import read_game
from lfsim.simcore.records.reading import GameRecord, read_documents
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import GAME_OVER

RECORD_SUFFIXES = (".jsonl", ".json", ".gz")


@dataclass(frozen=True)
class Opened:
    title: str
    record: GameRecord
    is_in_play: bool = False
    sitting: saved_game.Sitting | None = None  # of a game of `play` that is over

    @property
    def strategies(self) -> list[str]:
        return self.record.strategies or ["player"] * self.record.players


def _in_file(path: Path, name: str, number: int) -> Opened:
    if path.suffix.lower() == ".toml":
        return Opened(path.stem, read_game(path, standard_rules()))
    if path.suffix.lower() not in RECORD_SUFFIXES:
        raise InputError(f"{name} is neither a record nor a position. Choose a .jsonl, .json or .toml file.")
    document, _ = next(islice(read_documents(path), number, None), (None, ""))
    if not isinstance(document, dict):
        raise InputError(f"{name} holds no game {number}. Games count from 0." if number else f"{name} holds no game.")
    try:
        record = replace(read_game(document, standard_rules()), source=name)
    except InputError as error:
        raise InputError(f"{name} cannot be opened. ", error) from None
    if "play" not in document:
        return Opened(f"{path.stem}, game {number}" if number else path.stem, record)
    if replay(record).game.decision != GAME_OVER:
        return Opened(path.stem, without_hidden_lines(record), is_in_play=True)
    try:
        return Opened(path.stem, record, sitting=saved_game.load(path)[1])
    except InputError:
        return Opened(path.stem, record)


def opened(folder: Folder, request: Fields) -> Opened:
    """A position is a record with no events."""
    named = request.get("path", str)
    number = request.number("game", 0, MAX_GAMES, 0)
    path = folder.root / named if folder.allows(folder.root / named) else folder.existing(named)
    if not path.is_dir():
        return _in_file(folder.file(named), named, number)
    check_run(folder, path)
    record, strategies = Run.load(path).replayed(request.number("table", 0, MAX_GAMES, 0), number)
    return Opened(f"{path.name}, game {number}", replace(record, strategies=strategies))


def cut_at(record: GameRecord, request: Fields) -> GameRecord:
    """Up to the request's `event`, if it gives one."""
    played = request.number("event", 0, len(record.events), len(record.events))
    return replace(record, events=record.events[:played])
