"""Finding the costliest choices of a game, and confirming each on games that had no part in finding it."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from lfsim.analysis.coaching.playing_on import PlayingOn, Trial
from lfsim.analysis.coaching.ranking import search_from
from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.engine.drawing import bust_chance
from lfsim.simcore.engine.state import Game
from lfsim.simcore.narration.turn_words import events_of, turn_text
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.terms import DRAW, DRAWING, REVEALING
from lfsim.strategies.lookahead.endgame import CertainResult, certain_result, wins_for_certain
from lfsim.strategies.lookahead.turns import Turn, shortlist
from lfsim.strategies.plain_draws import can_banish

USUAL_GAMES = 1000
_ROUNDS_BETWEEN_NEWS = 5
_LONG_GAME_ROUNDS = 15
_log = logging.getLogger("lfsim")
_MOST_CONFIRMED, _SEARCH_WIDTH, _SCREENED = 8, 30, 48


@dataclass
class PlayedChoice:
    """One whole turn, or one step of drawing."""

    position: Position  # before it
    event: int  # its first, counted from 1
    steps: list[int] = field(default_factory=list)

    @cached_property
    def certain(self) -> CertainResult | None:
        return certain_result(self.position)

    @property
    def misses_certain_win(self) -> bool:
        return bool(self.certain and self.certain.steps) and not wins_for_certain(self.position, tuple(self.steps))


def choices_in(record: GameRecord) -> list[PlayedChoice]:
    """Of a legal record. A turn that it breaks off is left out."""
    reading = Replay(record)
    choices: list[PlayedChoice] = []

    def is_under_way() -> bool:
        if not choices or (begun := choices[-1].position.game).decision == DRAWING:
            return False
        return (
            reading.game.round == begun.round and reading.game.seat == begun.seat and reading.game.decision < REVEALING
        )

    def note(option: int) -> None:
        if reading.game.decision < REVEALING:
            if not is_under_way():
                choices.append(PlayedChoice(reading.position.copy(), reading.played))
            choices[-1].steps.append(option)

    reading.position.before_step = note
    for event in record.events:
        reading.play(event)
    return choices[:-1] if is_under_way() else choices


@dataclass(frozen=True)
class Mistake:
    choice: PlayedChoice
    played: Trial
    better: Trial
    cost: Estimate
    by: str

    @property
    def seat(self) -> int:
        return self.choice.position.game.seat

    @property
    def effect(self) -> np.ndarray:
        """On each seat's chance."""
        return self.played.chances() - self.better.chances()

    def row(self) -> dict[str, Any]:
        position = self.choice.position
        return {
            "seat": self.seat + 1,
            "round": position.game.round,
            "event": self.choice.event,
            "played": events_of(position, self.played.turn.steps),
            "better": events_of(position, self.better.turn.steps),
            "played_turn": turn_text(position, self.played.turn.steps),
            "better_turn": turn_text(position, self.better.turn.steps),
            "by": self.by,
            **self.cost.columns("cost"),
            **self.played.chance().beside("played_win_rate"),
            **self.better.chance().beside("better_win_rate"),
        }


def _best_other(choice: PlayedChoice, playing: PlayingOn, games: int) -> Turn | None:
    """What might have been better: any other turn, or the step that the strategy would take instead."""
    position = choice.position
    steps = tuple(choice.steps)
    if position.game.decision == DRAWING:
        is_riskless = steps == (DRAW,) and not bust_chance(position.game) and not can_banish(position.game)
        if is_riskless or position.only_option is not None:
            return None
        return None if (instead := playing.own_steps(position)) == steps else Turn({"": instead})
    if choice.certain:
        return Turn({"": choice.certain.steps}) if choice.misses_certain_win else None
    search = search_from(position)
    played = search.including(steps)
    own = search.including(playing.own_steps(position))
    others = [
        turn for turn in dict.fromkeys([*shortlist(search.turns(_SEARCH_WIDTH), _SCREENED), own]) if turn != played
    ]
    return playing.screened(position, others, max(min(games, USUAL_GAMES) // 250, 2), 1)[0] if others else None


def _weighed(pairs: list[tuple[PlayedChoice, Turn]], playing: PlayingOn, series: str, games: int) -> list[Mistake]:
    """The costliest first. The intervals hold for all of them at once."""
    trials = [
        (choice, Trial(choice.position, Turn({"": tuple(choice.steps)}), series), Trial(choice.position, other, series))
        for choice, other in pairs
    ]
    playing.extend({trial: games for _, *pair in trials for trial in pair})
    found = [
        Mistake(choice, played, other, other.lead_over(played, len(pairs)), playing.label)
        for choice, played, other in trials
    ]
    return sorted(found, key=lambda mistake: -mistake.cost.value)


def _with_news(choices: list[PlayedChoice]) -> Iterator[PlayedChoice]:
    """A long game takes minutes, so tell how far the search has come."""
    rounds = [list(made) for _, made in groupby(choices, lambda choice: choice.position.game.round)]
    for done, made in enumerate(rounds):
        if len(rounds) >= _LONG_GAME_ROUNDS and done % _ROUNDS_BETWEEN_NEWS == 0:
            _log.info("Looking for mistakes: %d of %d rounds done.", done, len(rounds))
        yield from made


def _confirmed(choices: list[PlayedChoice], playing: PlayingOn, games: int) -> list[Mistake]:
    pairs = [(choice, other) for choice in _with_news(choices) if (other := _best_other(choice, playing, games))]
    suspects = _weighed(pairs, playing, "suspecting", max(min(games, USUAL_GAMES) // 8, min(games, 16)))
    likeliest = [(found.choice, found.better.turn) for found in suspects[:_MOST_CONFIRMED] if found.cost.value > 0]
    return [mistake for mistake in _weighed(likeliest, playing, "confirming", games) if mistake.cost.low > 0]


def mistakes_in(choices: list[PlayedChoice], end: Game, playing: PlayingOn, games: int) -> list[Mistake]:
    """The costliest first. The losers' last turns get a second opinion, and the graver one stands."""
    found = _confirmed(choices, playing, games)
    last_turns = [
        choice
        for choice in choices
        if (game := choice.position.game).round == end.round and game.decision != DRAWING
        if end.winners and not end.winners >> game.seat & 1
    ]
    if last_turns and (closer := playing.second_opinion()):
        found += _confirmed(last_turns, closer, games)
    gravest: dict[int, Mistake] = {}
    for mistake in sorted(found, key=lambda mistake: -mistake.cost.value):
        gravest.setdefault(mistake.choice.event, mistake)
    return list(gravest.values())
