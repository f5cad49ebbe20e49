"""What may undermine findings about learned players: rules that they never met, and training that had not settled."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.messages import listed
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.training_range import stored_weights, strange_rules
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


def _largest(moves: Sequence[dict[str, Any]], sizes: Collection[int]) -> tuple[float, str]:
    """The largest change in a route's share at these sizes of table, and the same in words."""
    found = [(abs(move["change"]), move["condition"], move["players"]) for move in moves if move["players"] in sizes]
    change, route, players = max(found, default=(0.0, "", 0))
    return change, f"{100 * change:.1f} points ({route}, with {players} players)"


def unsettled(setups: Sequence[Setup], named: Sequence[Player]) -> Iterator[str]:
    """How far shipped weights' figures still moved in training. That holds for players retrained from them too."""
    sizes, players = {setup.players for setup in setups}, {player for setup in setups for player in setup.lineup}
    players |= {
        player.settled(max(sizes)) for player in named if sizes and not player.source and stored_weights(player)
    }
    for asset in sorted({asset for player in players for asset in player.assets}):
        if note := shipped.note_on(asset):
            moved, where = _largest(note["last_doubling"], sizes)
            told = f"Over the last doubling of expert's training, a route's share moved by {where}."
            gap, where = _largest(note.get("other_seed", ()), sizes)
            if gap > _SETTLED:
                told += f" After {note['other_seed_games']:,} games, a training from another seed differed by {where}."
            further, where = _largest(note.get("further", ()), sizes)
            if further > _SETTLED:
                told += f" More training at one size of table moved a share by {where}."
            advice = ", so read its shares of the routes no more finely" * (max(moved, gap, further) > _SETTLED)
            yield f"{told} The intervals leave that out{advice}."


def trained_once(named: Sequence[Player]) -> Iterator[str]:
    """Nothing was measured of a user's own weights, and two files of one name may differ by luck alone."""
    own = {one.label: None for one in named if any(asset.data for asset in one.assets) and stored_weights(one)}
    if own:
        yield (
            f"The intervals leave out the luck of training {_keys(list(own))}, which can move a route's share by "
            "ten points or more: a training from another seed shows it."
        )
