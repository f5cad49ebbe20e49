"""Playing a sweep: tune at each setting if asked, play the grid, and confirm the most even setting."""

from collections.abc import Iterable
from dataclasses import replace

from lfsim.analysis.experiments.grids import Grid, parameter_in
from lfsim.analysis.experiments.tuning import Tuning
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.stats.changes import unevenness
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.simcore.files import fold_key
from lfsim.strategies.base import own_parameters
from lfsim.strategies.loading.player_spec import Player

RETUNE_BATCH = 250


def tunings_at(setup: Setup, table: int, varied: Iterable[str]) -> list[Tuning]:
    """Each strategy against the rest of its table. What the sweep varies stays put, and so does `search`."""
    tunings = []
    for place, player in enumerate(setup.lineup):
        held = {fold_key(parameter_in(key, player) or "") for key in varied}
        names = [name for name in own_parameters(player.strategy()) if fold_key(name) not in held]
        is_slow = replace(setup, lineup=(player.settled(setup.players),)).effort > 1
        if names and not is_slow and setup.lineup.index(player) == place:
            field = setup.lineup[:place] + setup.lineup[place + 1 :]
            tunings.append(Tuning(player, [field], setup.rules, RETUNE_BATCH, names, f"retune/{table}/{place}"))
    return tunings


def _retuned(session: Session, setup: Setup, table: int, varied: Iterable[str], games: int) -> Setup:
    tuned: dict[Player, Player] = {one.player: one.search(session, games) for one in tunings_at(setup, table, varied)}
    return replace(setup, lineup=tuple(tuned.get(player, player) for player in setup.lineup))


def play_sweep(session: Session, grid: Grid, even: str, tune_games: int) -> None:
    setups, varied = grid.setups, list(grid.cells[0][0])
    if tune_games:
        setups = [_retuned(session, setup, table, varied, tune_games) for table, setup in enumerate(setups)]

    def evenness(setup: Setup, tally: Tally) -> dict[str, float]:
        return unevenness(even, Group("", [Sample(setup, tally)]))

    found = [evenness(*pair)["unevenness"] for pair in zip(setups, session.play(setups), strict=True)]
    setting, best = min(grid.cells, key=lambda cell: found[cell[1]])
    # The best of many settings looks better than it is, so it is measured again on games of its own.
    again = [replace(setups[table], series=f"fresh/{setups[table].series}") for table in dict.fromkeys((best, 0))]
    fresh = [evenness(*pair) for pair in zip(again, session.trial("fresh", again, session.manifest.games), strict=True)]
    most_even = {"set": setting, "table": best, "in": even, "fresh": fresh[0], "fresh_baseline": fresh[-1]}
    session.conclude({"most_even": most_even | {"confirmed": fresh[0]["high"] < fresh[-1]["low"]}})
