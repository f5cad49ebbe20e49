"""A few games that a user's strategy plays when it is first compiled: twice compiled, and once as plain Python."""

import io
import json
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any

from lfsim.simcore.chunks import Chunk
from lfsim.simcore.engine.batch import play_batch
from lfsim.simcore.engine.match import option_and_luck
from lfsim.simcore.errors import InputError, StrategyError
from lfsim.simcore.files import write_atomically
from lfsim.simcore.native.cache import cache_folder
from lfsim.simcore.native.checked import doubts
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.positions.position import Position
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DECISION_NAMES
from lfsim.strategies.base import is_built_in
from lfsim.strategies.diagnosis import place, place_of
from lfsim.strategies.hooks import methods_for

_GAMES = 8
# A strategy that thinks for long rehearses fewer games.
_SECONDS = 5
_lock = threading.Lock()
# The module of each seated player's class, which names its program; and by module, what a rehearsal found.
seated: dict[Hashable, str] = {}
_verdicts: dict[str, list[str]] = {}


@dataclass
class _Rehearsal:
    compiled: Any
    plain: Any
    rules: Rules
    players: int

    def _steps(self, contestant: Any, game: int, deadline: float) -> list[int]:
        """A game's journal. It is played on a thread that can be left behind, so that Ctrl-C is heard."""
        chunk = Chunk(self.rules, [contestant] * self.players, 0, range(game, game + 1), series="rehearsal")
        outcome = Future[list[int]]()

        def play() -> None:
            try:
                outcome.set_result(chunk.play_with_journal()[1])
            except StrategyError as error:
                outcome.set_exception(error)

        (thread := threading.Thread(target=play, daemon=True)).start()
        try:
            return outcome.result(deadline - time.monotonic())
        finally:
            chunk.stop()
            thread.join(1)

    def _parting(self, first: list[int], second: list[int]) -> tuple[str, str, str]:
        """Where two plays of one game part, and the choice in each."""
        position = Position(self.rules, self.players)
        for step, other in zip(first, second, strict=False):
            if step != other:
                break
            position.step(*option_and_luck(step))
        game = position.game
        decision = DECISION_NAMES[position.game.decision]
        owner, method = methods_for(self.compiled.strategy, decision)[0]
        written = "" if is_built_in(owner) else f" ({place_of(method, short=True)})"
        chosen, instead = (option_text(position.rules, game, option_and_luck(last)[0]) for last in (step, other))
        return f"at the decision '{decision}'{written} in round {game.round}", chosen, instead

    def findings(self, suspects: str) -> Iterator[str]:
        games: list[list[int]] = []
        # The fault of a compiled game is for the run to report, with a seed that the user can play again.
        with suppress(TimeoutError, StrategyError):
            deadline = time.monotonic() + _SECONDS
            for game in range(_GAMES):
                first, second = (self._steps(self.compiled, game, deadline) for _ in range(2))
                if first != second:
                    where, chosen, instead = self._parting(first, second)
                    raise InputError(
                        f"Strategy '{self.compiled.name}' does not play the same game twice: {where} it chose "
                        f"{chosen}, and then {instead}. {suspects or 'Take random numbers from self.random().'}"
                    )
                games.append(first)
        deadline = time.monotonic() + _SECONDS
        for game, first in enumerate(games):
            try:
                second = self._steps(self.plain, game, deadline)
            except TimeoutError:
                return
            except StrategyError as error:
                yield f"as plain Python it fails where compiled it plays on: {str(error).partition('): ')[2][:-1]}"
                return
            if first != second:
                where, chosen, instead = self._parting(first, second)
                yield (
                    f"compiled and as plain Python it plays other games: {where} it chooses {chosen} compiled, and "
                    f"{instead} as plain Python. Compiled whole numbers have 64 bits, and 2 ** -1 is 0"
                )
                return


def _noted(module: str) -> list[str]:
    return [f"{place(file, line, short=True)}: {text}" for file, line, text in list(doubts[module])]


def rehearse(compiled: Any, plain: Callable[[], Any], rules: Rules, players: int, suspects: str) -> None:
    """Find what casts doubt on a contestant, unless the cache knows. One that cannot repeat a game is refused."""
    module = compiled.strategy.__module__
    file = cache_folder() / module / "rehearsal.json"
    with _lock:
        if module in _verdicts:
            return
        try:
            _verdicts[module] = list(json.loads(file.read_bytes()))
        except (OSError, ValueError, TypeError):
            play_batch.compile()
            with redirect_stdout(io.StringIO()):
                played = list(_Rehearsal(compiled, plain(), rules, players).findings(suspects))
            _verdicts[module] = _noted(module) + played
            with suppress(OSError):
                write_atomically(file, json.dumps(_verdicts[module]), durable=False)


def doubts_about(code: Hashable) -> list[str]:
    """What compiling, rehearsing and playing have shown of a player's code, if it has taken a seat here."""
    module = seated.get(code, "")
    return _verdicts.get(module, []) + _noted(module)
