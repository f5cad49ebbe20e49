"""Ranking the turns open to a seat: a search, a screening, and then a race on fresh games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from lfsim.analysis.coaching.playing_on import CLOSER, PlayingOn, Trial
from lfsim.simcore.engine.state import Game
from lfsim.simcore.narration.turn_words import events_of, turn_text
from lfsim.simcore.positions.position import Position
from lfsim.simcore.terms import DRAWING, ROUND_OVER
from lfsim.strategies.learned.chances import predicted_chances
from lfsim.strategies.lookahead.endgame import WINNABLE, CertainResult, certain_result, wins_for_certain
from lfsim.strategies.lookahead.turns import TurnSearch, best_by_first_choice, shortlist

BEST, TIE, UNCLEAR, WORSE = "best", "tie", "unclear", "worse"
# The search and the screening grow with the games asked for, up to their size at this many.
USUAL_GAMES = 2000
_FINALISTS, _FULLY_PLAYED, _WELL_PLAYED, _SECOND_OPINION_GAMES = 8, 3, 10, 100
# A turn is checked again and again, so it is given up only on evidence that would survive this many checks.
_CHECKS = 100
# The last turn of a round is judged by so many samples of the next round's cards.
_NEXT_ROUND_SAMPLES = 3
# Two turns tie if neither is shown to be better and the gap is known to be within the first of these.
_TIE_WIDTH, _NEGLIGIBLE = 0.05, 0.002


def search_from(position: Position) -> TurnSearch:
    """What is unknown decides no turn's legality, so one deal serves."""

    def judge(game: Game) -> float:
        return predicted_chances(game, _NEXT_ROUND_SAMPLES if game.decision == ROUND_OVER else 1)[position.game.seat]

    return TurnSearch(position.dealt(0), judge)


def _games_due(trial: Trial, place: int, leader: Trial, games: int) -> int:
    """The leaders get every game; the others fewer, the further down they stand, and none once their gap is clear."""
    due = int(games * min(_FULLY_PLAYED / (place + 1), 1) ** 2)
    if trial is not leader and trial.games < due:
        gap = leader.lead_over(trial, _CHECKS)
        if gap.low > 0 or max(gap.high, -gap.low) < _NEGLIGIBLE:
            return min(due, min(games, USUAL_GAMES) // 10) if place < _WELL_PLAYED else 0
    return due


def _race(playing: PlayingOn, trials: list[Trial], games: int) -> None:
    def schedule(ranked: list[Trial]) -> dict[Trial, int]:
        dues = {trial: _games_due(trial, place, ranked[0], games) for place, trial in enumerate(ranked)}
        return {trial: min(2 * trial.games, due) for trial, due in dues.items() if trial.games < due}

    first_games = min(games, max(min(games, USUAL_GAMES) // 64, 4))
    playing.race(trials, first_games, lambda trial: (trial.wins / trial.games, trial.games), schedule)


def _second_opinions(playing: PlayingOn, trials: list[Trial], games: int) -> dict[Trial, Trial]:
    """On the turns that won every game, since a reply may have been overlooked."""
    unbeaten = list(takewhile(lambda trial: trial.wins == trial.games, trials))
    if not unbeaten or not (closer := playing.second_opinion()):
        return {}
    again = {trial: Trial(trial.position, trial.turn, "second opinion") for trial in unbeaten}
    closer.extend(dict.fromkeys(again.values(), min(games, _SECOND_OPINION_GAMES)))
    return again


@dataclass(frozen=True)
class Ranking:
    trials: Sequence[Trial]  # the best first
    found: int  # how many different turns the search found
    is_exhaustive: bool
    second_opinions: Mapping[Trial, Trial]
    certain: CertainResult | None
    certain_wins: Sequence[Trial]  # where only some turns win for certain

    def row(self, trial: Trial) -> dict[str, Any]:
        best = self.trials[0]
        again = self.second_opinions.get(trial)
        gap = best.lead_over(trial)
        if trial is best:
            gap = gap * 0
        if self.certain and self.certain.result != WINNABLE:
            standing = TIE
        elif trial is best:
            standing = BEST
        elif gap.low > 0:
            standing = WORSE
        else:
            standing = TIE if max(gap.high, -gap.low) <= _TIE_WIDTH else UNCLEAR
        first_actions = {choice.split()[0]: steps for choice, steps in reversed(trial.turn.ways.items())}
        others = [events_of(trial.position, steps) for steps in first_actions.values() if steps != trial.turn.steps]
        return {
            "turn": turn_text(trial.position, trial.turn.steps),
            "events": events_of(trial.position, trial.turn.steps),
            **trial.chance().columns("win_rate"),
            **gap.beside("behind"),
            "standing": standing,
            "other_orders": others,
            **({"wins_for_certain": True} if trial in self.certain_wins else {}),
            **({"second_opinion": {"by": CLOSER, **again.chance().columns("win_rate")}} if again else {}),
        }

    def by_first_choice(self) -> dict[str, Trial]:
        trial_of = {trial.turn: trial for trial in self.trials}
        return {choice: trial_of[turn] for choice, turn in best_by_first_choice(list(trial_of)).items()}


def ranking(position: Position, playing: PlayingOn, games: int, every_first_choice: bool) -> Ranking:
    effort = min(games, USUAL_GAMES)
    search = search_from(position)
    own = [] if position.game.decision == DRAWING else [search.including(playing.own_steps(position))]
    turns = search.turns(max(effort // 20, 30), every_first_choice)
    candidates = list(dict.fromkeys(shortlist(turns, max(effort // 16, 3 * _FINALISTS)) + own))
    screened = playing.screened(position, candidates, max(effort // 128, 2), _FINALISTS)
    best_of_kind = list({turn.kind: turn for turn in reversed(screened)}.values())
    entrants = screened[:_FINALISTS] + sorted(best_of_kind, key=screened.index)[:_FINALISTS] + own
    for turn in screened[: 4 * _FINALISTS] + entrants:
        search.find_other_orders(turn)
    if every_first_choice:
        entrants += best_by_first_choice(screened + sorted(turns, key=lambda turn: -turn.chance)).values()
    certain = certain_result(position)
    winning_steps = certain.steps if certain else ()
    if winning_steps:
        entrants.append(search.including(winning_steps))
    trials = [Trial(position, turn, "advice") for turn in dict.fromkeys(entrants)]
    _race(playing, trials, games)
    again = _second_opinions(playing, trials, games)
    trials[: len(again)] = sorted(again, key=lambda trial: -again[trial].wins)
    unbeaten = [trial for trial in trials if winning_steps and trial.wins == trial.games]
    certain_wins = [trial for trial in unbeaten if wins_for_certain(position, trial.turn.steps)]
    trials.sort(key=lambda trial: trial not in certain_wins)
    return Ranking(trials, len(turns), search.is_exhaustive, again, certain, certain_wins)
