"""Games in play. The file is the game: what is kept in memory is used only while the file is as it was left."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from lfsim.analysis.arguments import seed_of
from lfsim.analysis.coaching import saved_game
from lfsim.analysis.coaching.advice_view import advice_view
from lfsim.analysis.coaching.advise import HINT_GAMES
from lfsim.analysis.coaching.decision_view import SAFE, choices_view
from lfsim.analysis.coaching.play import DEFAULT_BOTS, LiveGame, after_steps
from lfsim.analysis.coaching.saved_game import GameInUse, Sitting
from lfsim.analysis.coaching.seat_view import SeatView
from lfsim.analysis.coaching.table_view import View
from lfsim.scripts.printing import shell_line
from lfsim.scripts.web.errors import Conflict
from lfsim.scripts.web.fields import Fields
from lfsim.scripts.web.folder import Folder
from lfsim.scripts.web.records import RECORD_SUFFIXES
from lfsim.scripts.web.rule_choices import chosen_rules
from lfsim.scripts.web.thinking import thinking
from lfsim.scripts.web.trust import lineup_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import read_bytes
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.records.reading import MAX_RECORD_BYTES, GameRecord
from lfsim.simcore.terms import ENOUGH

_MOST_KEPT = 16
_MOVED_ON = "This game has moved on in another window, so nothing was changed here."


@dataclass
class _Kept:
    game: LiveGame
    view: SeatView
    saved: bytes  # the file, as it was last read or written


class Games:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._kept: OrderedDict[Path, _Kept] = OrderedDict()
        self._locks: dict[Path, threading.Lock] = {}

    def _keep(self, game: LiveGame, view: SeatView, saved: bytes) -> _Kept:
        view.catch_up()
        self._kept[game.path] = kept = _Kept(game, view, saved)
        if len(self._kept) > _MOST_KEPT:
            self._kept.popitem(last=False)
        return kept

    def _current(self, path: Path) -> _Kept:
        saved = read_bytes(path, MAX_RECORD_BYTES)
        if (kept := self._kept.get(path)) and kept.saved == saved:
            return kept
        record, sitting = saved_game.load(path)
        lineup = lineup_of(self._folder, sitting.bots, path.parent / sitting.folder)
        if sitting.hashes and not saved_game.is_renaming(sitting, lineup):
            raise InputError(f"A bot of {path} has changed since the game was saved. Put it back as it was.")
        game = LiveGame(path, record, sitting, lineup)
        return self._keep(game, SeatView(game), saved)

    @contextmanager
    def _alone_with(self, request: Fields) -> Iterator[Path]:
        path = self._folder.file(request.get("path", str)).resolve()
        if path.suffix.lower() not in RECORD_SUFFIXES:
            raise InputError(f"{path} is not a saved game. Choose one that ends in .jsonl.")
        with self._locks.setdefault(path, threading.Lock()):
            yield path

    def _answer(self, kept: _Kept, version: str) -> View:
        name = self._folder.name_of(kept.game.path)
        command = shell_line(["lfsim", "play", "--out", str(kept.game.path)])
        return kept.view.since(version) | {"path": name, "command": command, "warnings": kept.game.warnings}

    def _check_version(self, kept: _Kept, request: Fields, is_move: bool = True) -> None:
        if request.get("version", str) != kept.view.version:
            raise Conflict(_MOVED_ON)
        if is_move and not kept.game.is_persons_move:
            raise Conflict("The game is over." if kept.game.is_over else "It is not your move yet.")

    def _change(self, request: Fields, change: Callable[[_Kept], None]) -> View:
        """Nobody else, here or in a terminal, can change the game between reading it and saving it."""
        with self._alone_with(request) as path:
            try:
                with saved_game.held(path):
                    kept = self._current(path)
                    change(kept)
                    kept = self._keep(kept.game, kept.view, read_bytes(path, MAX_RECORD_BYTES))
            except GameInUse:
                raise Conflict("This game is being played in a terminal. Quit there to go on here.") from None
            except Conflict:
                raise
            except Exception:
                self._kept.pop(path, None)  # it may be ahead of the file
                raise
            return self._answer(kept, request.get("version", str, ""))

    def start(self, record: GameRecord, seat: int, rivals: Sequence[str], seed: int | None = None) -> View:
        """Save a new game that goes on from where a record stops."""
        if len(rivals) != record.players - 1:
            raise InputError(f"This game has {record.players} seats. Choose a rival for each but your own.")
        lineup = lineup_of(self._folder, rivals)
        path = self._folder.claim("games", time.strftime("%Y-%m-%d-%H%M%S"), ".jsonl")
        try:
            sitting = Sitting(seat, seed_of(seed), list(rivals)).with_bots(
                list(rivals), lineup, self._folder.root, path
            )
            game = LiveGame(path, replace(record, source=str(path)), sitting, lineup)
            game.play_one_turn()
        except Exception:
            path.unlink()
            raise
        return self._answer(self._keep(game, SeatView(game), read_bytes(path, MAX_RECORD_BYTES)), "")

    def new(self, request: Fields) -> View:
        rivals = request.list_of("rivals", str, list(DEFAULT_BOTS))
        if not 0 < len(rivals) < MAX_PLAYERS:
            raise InputError(f"Choose one to three rivals, not {len(rivals)}.")
        record = GameRecord(chosen_rules(self._folder, request), len(rivals) + 1, [], [])
        record.rules.check_players(record.players)
        return self.start(record, request.number("seat", 1, record.players, 1), rivals, request.given.get("seed"))

    def open(self, request: Fields) -> View:
        with self._alone_with(request) as path:
            return self._answer(self._current(path), request.get("since", str, ""))

    def move(self, request: Fields) -> View:
        def change(kept: _Kept) -> None:
            self._check_version(kept, request)
            if request.given.get("move") == SAFE:
                kept.game.draw_while_safe()
            else:
                kept.game.take(tuple(request.list_of("move", int)))

        return self._change(request, change)

    def advance(self, request: Fields) -> View:
        return self._change(request, lambda kept: kept.game.play_one_turn())

    def undo(self, request: Fields) -> View:
        def change(kept: _Kept) -> None:
            self._check_version(kept, request, is_move=False)
            kept.game.undo()

        return self._change(request, change)

    def choices(self, request: Fields) -> View:
        begun = tuple(request.list_of("begun", int))
        with self._alone_with(request) as path:
            self._check_version(kept := self._current(path), request)
            position = kept.game.position.copy()
        if not (after := after_steps(position, begun)) or not after.allows(ENOUGH) or ENOUGH in begun:
            raise InputError("Nothing more can be added to that move.")
        return {"choices": choices_view(position, begun), "left": after.game.budget}

    def hint(self, request: Fields) -> View:
        with self._alone_with(request) as path:
            self._check_version(kept := self._current(path), request)
            position = kept.game.position.copy()
        with thinking(position.rules, position.game.players) as playing:
            return advice_view(position, playing, HINT_GAMES, kept.game.strategies, is_hint=True)
