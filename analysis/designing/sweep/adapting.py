"""Players get used to each setting of a sweep: heuristics are tuned, and learned players retrained."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lfsim.analysis.designing.sweep.grids import parameter_in
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.training.retraining import Retraining, retrained
from lfsim.analysis.training.tune.tuning import Tuning
from lfsim.simcore.files import fold_key
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.assets import Asset
from lfsim.strategies.base import own_parameters
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.training_range import weights_played_by

RETUNE_BATCH = 250


def tunings_at(setup: Setup, number: int, varied: Iterable[str]) -> list[Tuning]:
    """Each strategy against the rest of its line-up. What the sweep varies stays put, and so does `search`."""
    parameters = [parameter_in(key, setup.lineup) for key in varied]
    tunings = []
    for place, player in enumerate(setup.lineup):
        held = {fold_key(name) for name, owners in parameters if player in owners}
        names = [name for name in own_parameters(player.strategy()) if fold_key(name) not in held]
        is_slow = replace(setup, lineup=(player.settled(setup.players),)).effort > 1
        if names and not is_slow and setup.lineup.index(player) == place:
            field = setup.lineup[:place] + setup.lineup[place + 1 :]
            tunings.append(Tuning(player, [field], setup.rules, RETUNE_BATCH, names, f"retune/{number}/{place}"))
    return tunings


def retuned(session: Session, setup: Setup, number: int, varied: Iterable[str], games: int) -> Setup:
    tuned = {tuning.player: tuning.search(session, games) for tuning in tunings_at(setup, number, varied)}
    return replace(setup, lineup=tuple(tuned.get(player, player) for player in setup.lineup))


def _networks(player: Player, size: int) -> tuple[Asset, ...]:
    """The weights that a learned player sits down with."""
    return tuple(player.settled(size).networks()) if weights_played_by(player) else ()


def retrainings_for(
    setups: Sequence[Setup], games: int, trainings: int
) -> dict[tuple[Rules, int, tuple[Asset, ...]], Retraining]:
    """One for each set of rules, table size and network, however many seats and line-ups share them."""
    return {
        (setup.rules, setup.players, networks): Retraining(
            player, (setup.rules,), (setup.players,), games, trainings=trainings
        )
        for setup in setups
        for player in setup.lineup
        if (networks := _networks(player, setup.players))
    }


def with_retrained_players(session: Session, setups: Sequence[Setup], games: int, trainings: int) -> list[Setup]:
    jobs = retrainings_for(setups, games, trainings)
    trained = dict(zip(jobs, retrained(session, list(jobs.values())), strict=True))

    def seated(player: Player, setup: Setup) -> Player:
        learner = trained.get((setup.rules, setup.players, _networks(player, setup.players)))
        return player.with_networks(learner.networks()) if learner else player

    return [replace(setup, lineup=tuple(seated(player, setup) for player in setup.lineup)) for setup in setups]
