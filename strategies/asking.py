"""Asking a strategy for one decision at a time, in a game that Python moves on."""

from lfsim.simcore.chunks import fault_of
from lfsim.simcore.engine.match import Match, ask
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import ILLEGAL
from lfsim.simcore.engine.streams import start_stream
from lfsim.simcore.errors import StrategyError
from lfsim.simcore.native.compiling import entry
from lfsim.simcore.native.primitives import copy_bytes
from lfsim.simcore.native.structs import aligned, size_of
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAW, DRAW_ON
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.loading.player_spec import Player


@entry("a bot's turn")
def _choose(match: Match, key: int) -> int:
    chair = match.chairs[match.game.seat]
    start_stream(chair.mind._stream, key, match.game.seat)
    option = ask(match, chair, match.game.decision)
    # A standing order is one draw here, and the strategy is asked again.
    return DRAW if option <= DRAW_ON else option


class Bot:
    """A strategy in one seat. It keeps its memory from one decision to the next."""

    def __init__(self, player: Player, rules: Rules, players: int, seat: int) -> None:
        self._contestant = Contestant(player.settled(players), rules, players)
        self._rules = rules.at(players)
        self._match = aligned(Match)
        self._mind = aligned(type(self._contestant.mind))
        self._match.chairs[seat].hooks = self._contestant.hooks
        self._match.chairs[seat].mind = self._mind
        self.forget()

    def forget(self, key: int = 0) -> None:
        """Get ready for a new game. `key` picks the member of a panel."""
        members = self._contestant.members
        copy_bytes(self._mind, members[key % len(members)], size_of(self._mind))

    def choose(self, game: Game, key: int) -> int:
        """The option that it takes. `key` starts any chance that it uses."""
        compiled = _choose.compiled  # a failure to compile is no strategy's fault
        match = self._match
        failure = None
        copy_bytes(match.game, game, size_of(Game))
        try:
            if (option := compiled.entry_point(match, key)) != ILLEGAL:
                return option
        except Exception as error:
            failure = error
        fault = fault_of(self._contestant, failure, self._mind, match, self._rules)
        raise StrategyError(f"Strategy '{self._contestant.name}' failed in round {game.round}: {fault}")
