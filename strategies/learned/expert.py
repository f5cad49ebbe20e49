"""`expert`: the network alone."""

from collections.abc import Mapping
from typing import Annotated, Any

from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.structs import LINK, Record, record
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import NO_CHOICE, ROUTE_NAMES
from lfsim.strategies.assets import Asset
from lfsim.strategies.base import Choice, Decider, Notes
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.network import Network, Thought, score_options, think
from lfsim.strategies.learned.plain_draws import plain_draw
from lfsim.strategies.learned.weights import weights_in


@record
class Brain(Record):
    network: Annotated[Network, LINK]
    thought: Thought


class Learned(Decider):
    """What the players with a network share."""

    _assets = (shipped.GENERAL,)
    route = Choice(("any", *ROUTE_NAMES), "The one route by which a win counts for it, if any")
    _brain = Notes(Brain)

    @classmethod
    def _check_asset(cls, asset: Asset, origin: str) -> None:
        weights_in(asset.data or b"", origin)

    @classmethod
    def _shipped(cls) -> tuple[Asset, ...]:
        return tuple(map(shipped.current, (shipped.GENERAL, *ROUTE_NAMES)))

    @classmethod
    def _link(cls, mind: Any, assets: Mapping[str, Asset], rules: Rules, players: int) -> object:
        mind._brain.network = network = shipped.weights_of(
            shipped.asset_for(Learned._layout_.route.__get__(mind) - 1, assets)
        ).network
        return network


class Expert(Learned):
    """Takes the option that its network likes best. It learned the game by playing, and was told only who won."""

    name = "expert"

    def decide(self, game: Game) -> int:
        choice = plain_draw(game)
        if choice != NO_CHOICE:
            return choice
        thought, network = self._brain.thought, self._brain.network
        think(thought, network, game, self.route - 1)
        return choice_of(game, thought.options.option[score_options(thought, network, game)])

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 6.0
