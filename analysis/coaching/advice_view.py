"""Advice and hints as plain data for a board, on which each turn is shown."""

from collections.abc import Sequence

from lfsim.analysis.coaching.advice_text import shown_turns, why_settled
from lfsim.analysis.coaching.advise import advice_from
from lfsim.analysis.coaching.playing_on import PlayingOn
from lfsim.analysis.coaching.ranking import ranking
from lfsim.analysis.coaching.reasons import reasons_for
from lfsim.analysis.coaching.table_view import View, turn_steps
from lfsim.simcore.positions.position import Position


def advice_view(position: Position, playing: PlayingOn, games: int, strategies: Sequence[str], is_hint: bool) -> View:
    """A hint is quicker, and speaks to the seat to move."""
    ranked = ranking(position, playing, games, every_first_choice=not is_hint)
    advice = advice_from(ranked, position, playing)
    shown = shown_turns(advice["turns"])
    turns = [
        {key: row[key] for key in ("win_rate", "low", "high", "games", "standing")}
        | {"text": row["turn"], "reason": reason, "move": trial.turn.steps}
        | {"steps": turn_steps(position, trial.turn.steps, strategies)}
        for row, trial, reason in zip(advice["turns"], ranked.trials, reasons_for(ranked.trials, is_hint), strict=True)
        if row in shown
    ]
    about = {key: advice.get(key) for key in ("seat", "bust_chance", "assumed")}
    return about | {"turns": turns, "verdict": why_settled(advice) or ""}
