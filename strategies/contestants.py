"""A strategy made ready to take a seat."""

import ctypes
import threading
from collections.abc import Sequence
from typing import Any

import numba

from lfsim.simcore.engine.match import Mind
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.primitives import HookFunction
from lfsim.simcore.native.structs import address_of
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DECISION_NAMES, INHERIT, NO_CHOICE, READS_PILES
from lfsim.strategies import view
from lfsim.strategies.base import fresh_mind, is_built_in
from lfsim.strategies.diagnosis import raised_at
from lfsim.strategies.forbidding import ban_of, hooks_within
from lfsim.strategies.hooks import Method, built_in_entries, compiled_hooks, hooks_of, methods_for
from lfsim.strategies.loading.player import Player
from lfsim.strategies.loading.rehearsal import rehearse, seated


class Contestant:
    """With `jit` off, the same compiled engine calls a user's methods back as plain Python."""

    def __init__(self, player: Player, rules: Rules, players: int, jit: bool = True) -> None:
        strategy: Any = player.strategy()
        self.name = player.label
        self.strategy = strategy
        values = dict(player.values)
        self.members: Sequence[Mind] = [
            fresh_mind(strategy, values, rules, players, member.assets) for member in player.members()
        ]
        self.mind = self.members[0]
        if player.version:
            self._set("_version", player.version)
        self.reads = self.strategy._reads if is_built_in(self.strategy) else READS_PILES
        self._callbacks: list[Any] = []
        self._caught = threading.local()
        jit = jit and not numba.config.DISABLE_JIT
        self.hooks = compiled_hooks(self.strategy) if jit else hooks_of(self.strategy, self._call_back)
        # A slow strategy gains nothing from a quicker loop, and a user's must keep its checks and tracebacks.
        is_quick = is_built_in(strategy) and player.effort(players) == 1
        self.inlinable = built_in_entries(strategy) if is_quick else ()
        if player.source:
            self._set("_hooks", self.hooks)
        if player.ban:
            self._ban = ban_of(player.ban, rules.at(players))
            self.hooks, self.inlinable = hooks_within(self._ban, self.hooks), ()
            for mind in self.members:
                vars(Mind)["_ban"].__set__(mind, self._ban)
        if player.source:
            seated[player.code] = strategy.__module__
            if jit:
                suspects = " ".join(f"{doubt}." for doubt in player.doubts)
                rehearse(self, lambda: Contestant(player, rules, players, jit=False), rules, players, suspects)

    def _set(self, field: str, value: object) -> None:
        for mind in self.members:
            vars(type(mind))[field].__set__(mind, value)

    def _call_back(self, method: Method) -> int:
        layout = self.strategy._layout_
        caught = self._caught

        def ask(result: Any, _: int, mind: int, game: int) -> int:
            result[0] = NO_CHOICE
            try:
                choice = method(layout.from_address(mind), view.Game.from_address(game))  # type: ignore[attr-defined]
                if isinstance(choice, bool) or not hasattr(choice, "__index__"):
                    caught.fault = f"returned {choice!r:.60}, which is not one of the game's choices"
                else:
                    result[0] = max(-(2**62), min(int(choice), 2**62))
            except BaseException as error:
                # A fault in an inherited method is the cause of the one that follows it.
                vars(caught).setdefault("fault", f"raised {raised_at(error, method.__code__.co_filename)}")
            return 0

        self._callbacks.append(HookFunction(ask))
        return int(ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0)

    def failure(self, error: Exception | None, mind: Mind, game: Game) -> str | None:
        if error is None:
            return vars(self._caught).pop("fault", None)
        # Compiled code keeps no traceback, so ask again in Python to learn the line.
        position = view.Game.from_address(address_of(game))  # type: ignore[attr-defined]
        for owner, method in methods_for(self.strategy, DECISION_NAMES[game.decision]):
            try:
                if is_built_in(owner) or method(mind, position) != INHERIT:
                    break
            except Exception as again:
                return f"raised {raised_at(again, method.__code__.co_filename)}"
        return f"raised {type(error).__name__}: {error}"
