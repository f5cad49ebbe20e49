"""An audit's notes on games, as sections of a tally. docs/formats.md lists them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lfsim.analysis.runs.audit_log import LAST_ROUND_JUDGED, audit_log
from lfsim.analysis.runs.tally import Tally
from lfsim.simcore.chunks import Chunk
from lfsim.simcore.decision_log import whole_in_journal
from lfsim.simcore.engine.match import Journal
from lfsim.simcore.terms import ACTION_NAMES
from lfsim.strategies.learned import shipped
from lfsim.strategies.loading.player import Player
from lfsim.strategies.training_range import weights_played_by

AUDIT = "audit_"


def _counted(*keys: np.ndarray) -> Any:
    found, counts = np.unique(np.column_stack([key.ravel() for key in keys]), axis=0, return_counts=True)
    return zip(found.tolist(), counts.tolist(), strict=True)


def _tally_of(log: Mapping[str, np.ndarray]) -> Tally:
    tally = Tally()
    for name in ("cells", "trees", "rocks"):
        tally.put(AUDIT + name, (([bit], int((log[name] >> bit & 1).sum())) for bit in range(32)))
    for name in ("first_actions", "first_tree", "first_cell", "first_card"):
        tally.put(AUDIT + name, _counted(log[name]))
    for how in ("open", "taken"):
        tally.put(AUDIT + how, (([at], int(log[f"{how}_{name}"].sum())) for at, name in enumerate(ACTION_NAMES)))
    is_finished = log["won"].any(axis=1)
    won, rounds = log["won"][is_finished], log["rounds"][is_finished, 0]
    tally.put(AUDIT + "kingmakers", _counted(log["kingmaker"][is_finished].max(axis=1)))

    def wins(standing: str, after: np.ndarray) -> np.ndarray:
        return np.asarray((log[standing][is_finished] >> after[:, None] & won).max(axis=1))

    for after in range(1, min(int(rounds.max(initial=0)), LAST_ROUND_JUDGED + 1)):
        every = np.full(len(rounds), after)
        tally.put(AUDIT + "favourite", _counted(every[rounds > after], wins("favourite", every)[rounds > after]))
    halfway = (rounds // 2).clip(max=LAST_ROUND_JUDGED)
    tally.put(AUDIT + "halfway", _counted(*(wins(who, halfway)[halfway > 0] for who in ("favourite", "underdog"))))
    return tally


def audit_tally(chunk: Chunk, journal: Journal, player: Player) -> Tally:
    """Of a chunk that has been played. The chances are those of the player's first network, or else of `expert-1`."""
    weights = weights_played_by(player) or shipped.weights_of(shipped.assets_of(shipped.FIRST)[0])
    total = Tally()
    for part in whole_in_journal(chunk, journal):
        log, member = audit_log(part, weights.network), part.member_in(part.games)
        members = np.unique(member).tolist() if part.batch.member_count > 1 else []
        own = {number: _tally_of({name: rows[member == number] for name, rows in log.items()}) for number in members}
        total += _tally_of(log).with_members(own)
    return total
