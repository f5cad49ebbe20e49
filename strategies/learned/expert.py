"""`expert`: the network alone."""

from collections.abc import Mapping
from typing import Annotated, Any

from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.structs import LINK, Record, record
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAWING, ROUTE_NAMES
from lfsim.strategies.assets import Asset
from lfsim.strategies.base import Choice, Decider, Notes
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.network import Activations, Network, best_option
from lfsim.strategies.learned.weights import weights_in
from lfsim.strategies.plain_draws import is_plain_draw, plain_draw


@record
class Evaluator(Record):
    network: Annotated[Network, LINK]
    activations: Activations


class Learned(Decider):
    """What the players with a network share."""

    _assets = (shipped.GENERAL,)
    route = Choice(("any", *ROUTE_NAMES), "The one route by which a win counts for it, if any")
    _evaluator = Notes(Evaluator)

    @classmethod
    def _check_asset(cls, asset: Asset, origin: str) -> None:
        weights_in(asset.data or b"", origin)

    @classmethod
    def _shipped(cls) -> tuple[Asset, ...]:
        return shipped.assets_of(shipped.CURRENT)

    @classmethod
    def _link(cls, mind: Any, assets: Mapping[str, Asset], rules: Rules, players: int) -> object:
        route = Learned._layout_.route.__get__(mind) - 1
        mind._evaluator.network = network = shipped.weights_of(shipped.asset_for(route, assets)).network
        return network


class Expert(Learned):
    """Takes the option that its network likes best. It learned the game by playing, and was told only who won."""

    name = "expert"

    def decide(self, game: Game) -> int:
        if game.decision == DRAWING and is_plain_draw(game):
            return plain_draw(game)
        activations, network = self._evaluator.activations, self._evaluator.network
        return choice_of(game, best_option(activations, network, game, self.route - 1, True))

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 6.0


class Expert1(Expert):
    """The first network that was released as `expert`. It stays the same when `expert` gets a better one."""

    name = "expert-1"

    @classmethod
    def _shipped(cls) -> tuple[Asset, ...]:
        return shipped.assets_of(shipped.FIRST)
