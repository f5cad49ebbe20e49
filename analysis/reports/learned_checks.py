"""What may undermine findings about learned players: rules that they never met, and the luck of training."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lfsim.analysis.reports.contents import Caveat
from lfsim.analysis.reports.phrases import first_few, in_points
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.messages import Argument, Call, Message, listed
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.expert import Panel
from lfsim.strategies.loading.player import Player
from lfsim.strategies.training_range import stored_weights, strange_rules

# In the note beside shipped weights: what they were compared with.
_KINDS_OF_GAP = ("members", "last_doubling", "other_seed", "further")


def unfamiliar_rules(setups: Sequence[Setup], is_sweep: bool = False) -> Iterator[Caveat]:
    remedy = Argument("retrain", True) if is_sweep else Call("train")
    games_of: defaultdict[Player, dict[Any, None]] = defaultdict(dict)
    for setup in setups:
        for player in setup.lineup:
            games_of[player][setup.rules, setup.players] = None
    # By label, since a sweep's retrained players share one: the table sizes, far keys and near keys that it met.
    strange: defaultdict[str, tuple[list[Any], ...]] = defaultdict(lambda: ([], [], []))
    for player, games in games_of.items():
        if not (stored := stored_weights(player)):
            continue
        weights, played_route = stored
        if (route := weights.about.get("route")) and route != dict(enumerate(ROUTE_NAMES)).get(played_route):
            yield Caveat(f"{player.label} last learned only to win by {route}. Add :route={route} to its name.")
        for rules, size in games:
            unlearned = ({size}.difference(weights.about["players"]), *strange_rules(weights, rules, size))
            for held, found in zip(strange[player.label], unlearned, strict=True):
                held += [key for key in found if key not in held]
    alike: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
    for label, (sizes, far, near) in strange.items():
        if sizes:
            alike[f"never learned to play with {listed(sizes)} players", False].append(label)
        if far:
            alike[f"meets rules far from those it learned, in {first_few(far)}", False].append(label)
        elif near:
            alike[f"met changes to {first_few(near)} only now and then in training", True].append(label)
    for (told, is_note), labels in alike.items():
        who = labels[0] if len(labels) == 1 else f"Each of {listed(labels)}"
        advice = f"{who} {told}. It may play otherwise once it has learned this game, which "
        yield Caveat(Message(advice, remedy, " lets it do."), is_note=is_note)


def single_network(setups: Sequence[Setup], named: Sequence[Player]) -> Iterator[Caveat]:
    """How far other networks differ from shipped weights. That holds for players retrained from them too."""
    sizes = {setup.players for setup in setups}
    players = {player for setup in setups for player in setup.lineup}
    players |= {
        player.settled(max(sizes)) for player in named if sizes and not player.source and stored_weights(player)
    }
    if any(player.name == Panel.name and not player.source for player in players):
        return
    notes = filter(None, map(shipped.note_on, {asset for player in players for asset in player.assets}))
    gaps = [gap for note in notes for kind in _KINDS_OF_GAP for gap in note.get(kind, ())]
    if largest := max((abs(gap["change"]) for gap in gaps if gap["players"] in sizes), default=0.0):
        told = f"Other networks differ from this one by up to {in_points(largest)} on a route's share"
        yield Caveat(f"{told}, so seat panel for intervals that cover that.", is_note=True)


def training_luck(players: Sequence[Player]) -> Iterator[Caveat]:
    """Nothing was measured of a user's own weights, and two files of one name may differ by luck alone."""
    given = [player for player in players if any(asset.data for asset in player.networks()) and stored_weights(player)]
    trained = [player for player in given if len(player.networks()) == 1]
    if labels := list(dict.fromkeys(player.label for player in trained)):
        yield _luck_of(f"training {first_few(labels)}")


def _luck_of(training: str, *remedy: object) -> Caveat:
    told = f"The intervals leave out the luck of {training}. Another seed can move a route's share by ten points."
    return Caveat(Message(told, *remedy), is_note=True)


def luck_of_retraining(trainings: int, named: Sequence[Player]) -> Caveat:
    if any(len(player.networks()) > 1 for player in named):
        told = "Each member of the panel was trained for each setting, and the intervals cover the luck of that."
        return Caveat(told, is_note=True)
    if trainings == 1:
        return _luck_of("retraining", " With ", Argument("trainings", 4), " they cover it.")
    told = f"Each setting was trained {trainings} times, and the intervals cover the luck of that."
    return Caveat(f"{told} All began from one network, and may share its habits.", is_note=True)
