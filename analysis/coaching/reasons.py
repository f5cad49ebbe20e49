"""Why a turn is good or bad, in a sentence. Every figure is counted in the games that were played on from it."""

from collections.abc import Sequence

import numpy as np

from lfsim.analysis.coaching.playing_on import Trial
from lfsim.simcore.terms import ROUTE_NAMES

# A share of games that is worth a sentence: for a win in this round, by the next, and for a gap between two turns.
_NOW, _SOON, _GAP = 0.15, 0.35, 0.05
_WHEN = ("this round", "by the end of the next round")


def _of_games(share: float) -> str:
    """In tenths, unless those would make it sound certain or impossible."""
    if share in (0, 1):
        return "every game" if share else "no game"
    if 0.05 < share < 0.95:
        return f"{round(10 * share)} of 10 games"
    return f"{min(max(round(100 * share), 1), 99)} of 100 games"


def _wins_within(trial: Trial, rounds: int) -> np.ndarray:
    """Each seat's share of games that it won, at most so many rounds from now."""
    is_early = trial.rounds <= trial.position.game.round + rounds
    return ((trial.parts > 0) & is_early[:, None]).mean(axis=0)


def _wins_by_route(trial: Trial) -> np.ndarray:
    """Shares of games, by seat and route."""
    met = (trial.goals_met[:, :, None] >> np.arange(len(ROUTE_NAMES))) & 1
    return (met * (trial.parts > 0)[:, :, None]).mean(axis=0)


class _Reasoner:
    def __init__(self, trials: Sequence[Trial], is_to_mover: bool) -> None:
        self._trials = trials
        self._mover = trials[0].position.game.seat
        self._is_to_mover = is_to_mover

    def _then_wins(self, who: int) -> str:
        return "You then win" if who == self._mover and self._is_to_mover else f"Seat {who + 1} then wins"

    def _early_win(self, trial: Trial, rounds: int, least: float) -> str | None:
        shares = _wins_within(trial, rounds)
        who = int(shares.argmax())
        if shares[who] < least:
            return None
        return f"{self._then_wins(who)} {_WHEN[rounds]} in {_of_games(shares[who])}."

    def _held_off(self, trial: Trial) -> str | None:
        """A rival's win in this round that another turn would allow."""
        threats = np.max([_wins_within(other, 0) for other in self._trials], axis=0)
        averted = threats - _wins_within(trial, 0)
        averted[self._mover] = 0
        who = int(averted.argmax())
        if averted[who] < 2 * _NOW:
            return None
        return f"It holds off seat {who + 1}, who after another turn wins this round in {_of_games(threats[who])}."

    def _against_best(self, trial: Trial) -> str | None:
        """The rival and the route that gain most from passing over the best turn."""
        best = self._trials[0]
        if trial is best or best.lead_over(trial).low <= 0:
            return None
        now, then = _wins_by_route(trial), _wins_by_route(best)
        gains = now - then
        gains[self._mover] = 0
        who, route = np.unravel_index(gains.argmax(), gains.shape)
        if gains[who, route] < _GAP:
            return None
        shares = f"{100 * now[who, route]:.0f} of 100 games, against {100 * then[who, route]:.0f} after the best turn"
        return f"Seat {who + 1} then wins by {ROUTE_NAMES[route]} in {shares}."

    def _usual_win(self, trial: Trial) -> str:
        """How the mover wins; or, if it hardly ever does, who does."""
        shares = _wins_by_route(trial)
        who = self._mover if shares[self._mover].sum() >= _GAP else int(shares.sum(axis=1).argmax())
        route = int(shares[who].argmax())
        if not shares[who, route]:
            return "Nobody then wins before the last round that the rules allow."
        usual = np.bincount(trial.rounds[trial.parts[:, who] > 0]).argmax()
        how = f"by {ROUTE_NAMES[route]} in {_of_games(shares[who, route])}"
        return f"{self._then_wins(who)} {how}, most often in round {usual}."

    def reason(self, trial: Trial) -> str:
        return (
            self._early_win(trial, 0, _NOW)
            or self._held_off(trial)
            or self._against_best(trial)
            or self._early_win(trial, 1, _SOON)
            or self._usual_win(trial)
        )


def reasons_for(trials: Sequence[Trial], is_to_mover: bool) -> list[str]:
    """One for each turn of a position, the best first. With `is_to_mover`, the seat to move is "you"."""
    return list(map(_Reasoner(trials, is_to_mover).reason, trials))
