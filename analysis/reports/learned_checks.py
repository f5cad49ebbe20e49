"""What may undermine findings about learned players: rules that they never met, and training that had not settled."""

from collections.abc import Iterator, Sequence

from lfsim.analysis.reports.phrases import listed
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.familiar import stored_weights, strange_rules
from lfsim.strategies.loading.player import Player

_MOST_NAMED, _SETTLED = 4, 0.03
_ADVICE = "A player that learns the rules may win by other routes: see `lfsim train` and `lfsim sweep --retrain`."


def _keys(keys: Sequence[str]) -> str:
    return listed([*keys[:_MOST_NAMED], *[f"{len(keys) - _MOST_NAMED} more"] * (len(keys) > _MOST_NAMED)])


def unfamiliar(setups: Sequence[Setup]) -> Iterator[tuple[str, bool]]:
    """Each doubt, and whether it deserves a warning."""
    far, near, sizes = (dict[str, dict[str, None]]() for _ in range(3))
    for player, rules, players in {(one, setup.rules, setup.players): 0 for setup in setups for one in setup.lineup}:
        if stored := stored_weights(player):
            weights, played_route = stored
            if (route := weights.about.get("route")) and route != dict(enumerate(ROUTE_NAMES)).get(played_route):
                yield f"{player.label} last learned only to win by {route}. Add :route={route} to its name.", True
            unlearned = [str(players)] * (players not in weights.about["players"])
            for found, keys in zip(
                (far, near, sizes), (*strange_rules(weights, rules, players), unlearned), strict=True
            ):
                found.setdefault(player.label, {}).update(dict.fromkeys(keys))
    for label in far:
        if sizes[label]:
            yield f"{label} never learned to play with {listed(list(sizes[label]))} players. {_ADVICE}", True
        if far[label]:
            yield f"{label} meets rules far from those it learned, in {_keys(list(far[label]))}. {_ADVICE}", True
        elif near[label]:
            yield f"{label} met changes to {_keys(list(near[label]))} only now and then in training. {_ADVICE}", False


def unsettled(setups: Sequence[Setup], named: Sequence[Player]) -> Iterator[str]:
    """How far shipped weights' figures still moved in training. That holds for players retrained from them too."""
    sizes, players = {setup.players for setup in setups}, {player for setup in setups for player in setup.lineup}
    players |= {
        player.settled(max(sizes)) for player in named if sizes and not player.source and stored_weights(player)
    }
    for asset in sorted({asset for player in players for asset in player.assets}):
        if note := shipped.note_on(asset):
            moves = [move for move in note["last_doubling"] if move["players"] in sizes]
            move = max(moves, key=lambda move: abs(move["change"]))
            advice = ", so do not rely on its shares of the routes" * (abs(move["change"]) > _SETTLED)
            yield (
                f"Over the last doubling of expert's training, a route's share moved by "
                f"{100 * abs(move['change']):.1f} points ({move['condition']}, with {move['players']} players). "
                f"The intervals leave that out{advice}."
            )
