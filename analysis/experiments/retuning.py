"""`sweep --retune`: the heuristics are tuned again at each setting."""

from collections.abc import Iterable
from dataclasses import replace

from lfsim.analysis.experiments.grids import parameter_in
from lfsim.analysis.experiments.tuning import Tuning
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.files import fold_key
from lfsim.strategies.base import own_parameters
from lfsim.strategies.loading.player_spec import Player

RETUNE_BATCH = 250


def tunings_at(setup: Setup, number: int, varied: Iterable[str]) -> list[Tuning]:
    """Each strategy against the rest of its line-up. What the sweep varies stays put, and so does `search`."""
    tunings, parameters = [], [parameter_in(key, setup.lineup) for key in varied]
    for place, player in enumerate(setup.lineup):
        held = {fold_key(name) for name, owners in parameters if player in owners}
        names = [name for name in own_parameters(player.strategy()) if fold_key(name) not in held]
        is_slow = replace(setup, lineup=(player.settled(setup.players),)).effort > 1
        if names and not is_slow and setup.lineup.index(player) == place:
            field = setup.lineup[:place] + setup.lineup[place + 1 :]
            tunings.append(Tuning(player, [field], setup.rules, RETUNE_BATCH, names, f"retune/{number}/{place}"))
    return tunings


def retuned(session: Session, setup: Setup, number: int, varied: Iterable[str], games: int) -> Setup:
    tuned: dict[Player, Player] = {one.player: one.search(session, games) for one in tunings_at(setup, number, varied)}
    return replace(setup, lineup=tuple(tuned.get(player, player) for player in setup.lineup))
