"""`expert` and `panel`: a network, which calculates only where no luck is left."""

from collections.abc import Mapping
from typing import Annotated, Any

from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.structs import LINK, Record, record
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAWING, ROUTE_NAMES
from lfsim.strategies.assets import Asset
from lfsim.strategies.base import Choice, Decider, Notes, Parameter, parameters_of
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.action_values import RestOfRound
from lfsim.strategies.learned.close_calls import USUAL_BREADTH, weighed_option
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
    """A network that learned the game by playing, and was told only who won. At a close call it plays the round out."""

    name = "expert"
    breadth = Parameter(
        USUAL_BREADTH, 0.0, 100.0, "It plays the round out after options whose log odds are this near the best"
    )
    _rest = Notes(RestOfRound)

    def decide(self, game: Game) -> int:
        if game.decision == DRAWING and is_plain_draw(game):
            return plain_draw(game)
        activations, network = self._evaluator.activations, self._evaluator.network
        if network.has_forecast and game.decision != DRAWING:
            option = weighed_option(activations, self._rest, network, game, self.route - 1, self.breadth)
            return choice_of(game, option)
        return choice_of(game, best_option(activations, network, game, self.route - 1, True))

    @classmethod
    def _defaults_with(cls, defaults: dict[str, float], assets: Mapping[str, Asset]) -> dict[str, float]:
        """A network of encoding 1 plays no round out, and its stored runs know no breadth."""
        is_idle = shipped.is_of_first_encoding(assets) and parameters_of(cls).get("breadth") is vars(Expert)["breadth"]
        return {name: value for name, value in defaults.items() if not (is_idle and name == "breadth")}

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 6.0 + 10 * min(values.get("breadth", 0), 8)


class Expert1(Expert):
    """The first network that was released as `expert`. It stays the same when `expert` gets a better one."""

    name = "expert-1"
    _switched_off = ("breadth",)

    @classmethod
    def _shipped(cls) -> tuple[Asset, ...]:
        return shipped.assets_of(shipped.FIRST)


class Panel(Expert):
    """Several networks that each learned from nothing. They take turns, so its intervals cover the luck of training."""

    name = "panel"

    @classmethod
    def _shipped(cls) -> tuple[Asset, ...]:
        return shipped.panel_assets()
