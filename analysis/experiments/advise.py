"""`advise`: each option's chance of winning, from the point where a record stops."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lfsim.analysis.experiments.arguments import File, Settings, count, seed_of, workers_of
from lfsim.analysis.experiments.experiment import rules_named
from lfsim.analysis.python_calls import for_python
from lfsim.analysis.runs.executors import executor_for
from lfsim.analysis.stats.intervals import difference, rate_of
from lfsim.simcore.engine.drawing import bust_chance
from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.errors import InputError, RecordError
from lfsim.simcore.records import replaying
from lfsim.simcore.records.position import Position
from lfsim.simcore.records.reading import read_records
from lfsim.simcore.records.wording import bits_of, option_text
from lfsim.simcore.terms import (
    ACTING,
    ATTRACTING,
    BONUS,
    DECISION_NAMES,
    DRAWING,
    EXTINGUISHING,
    FRAGMENT,
    GAME_OVER,
    PLANTING,
    REVEALING,
)
from lfsim.strategies.rollouts import Rollouts

_GAMES_AT_ONCE = 200


def _options(position: Position, said: str) -> Iterator[tuple[str, Position, int]]:
    """Each option as a player would say it, with the position and engine option that complete it."""
    game = position.game
    for option in bits_of(game.options):
        text = f"{said} {option_text(position.rules, game, option)}".strip()
        if game.decision == PLANTING or (game.decision == ACTING and option != FRAGMENT):
            yield from _options(position.after(option), text)
        else:
            yield text + " first" * (game.decision in (ATTRACTING, EXTINGUISHING)), position, option


def _ranked(position: Position, games: int, seed: int, workers: int | None) -> dict[str, Any]:
    """Every option meets the same luck, and `adaptive` plays on in every seat."""
    game = position.game
    if game.decision == GAME_OVER:
        raise InputError("That game is over. Cut the record's events at the decision you want advice on.")
    if game.decision >= REVEALING:
        raise InputError("The record stops at the end of a round. Add its last events and the `reveal` events.")
    said = "" if game.decision in (DRAWING, ACTING, BONUS) else DECISION_NAMES[game.decision]
    options, rollouts, key = (
        list(_options(position, said)),
        Rollouts(position.rules, game.players),
        key_of(seed, "advice"),
    )

    rated = []
    with executor_for(workers) as executor:
        for text, start, option in options:
            chunks = (range(first, min(first + _GAMES_AT_ONCE, games)) for first in range(0, games, _GAMES_AT_ONCE))
            wins = executor.each(rollouts.wins, ((start.game, option, key, chunk) for chunk in chunks))
            rated.append({"option": text, **rate_of(math.fsum(won for _, won in wins), games)})
    rated.sort(key=lambda row: -row["win_rate"])
    best, *others = ([row[key] for key in ("win_rate", "low", "high")] for row in rated)
    return {
        "seed": seed,
        "seat": game.seat + 1,
        "decision": DECISION_NAMES[game.decision],
        **({"bust_chance": bust_chance(game)} if game.decision == DRAWING else {}),
        "options": rated,
        "is_clear": all(difference(best, other)[1] > 0 for other in others),
        "position": position.board(hidden_too=False),
    }


@dataclass(frozen=True)
class Advice:
    summary: dict[str, Any]


@for_python
def advise(
    file: File,
    *,
    games: int = 2000,
    seed: int | None = None,
    workers: int | None = None,
    rules: File | None = None,
    settings: Settings | None = None,
    animals: File | None = None,
    trees: File | None = None,
    encoding: str | None = None,
) -> Advice:
    """Rank the options at the point where a game record stops."""
    record, *others = read_records(Path(file), rules_named(rules, settings, animals, trees, encoding), encoding)
    if others:
        raise InputError(f"{file} holds {len(others) + 1} games. Keep just the one that you want advice on.")
    try:
        position = replaying.replay(record).position
    except replaying.IllegalEvent as error:
        raise RecordError(f"{record.source}: event {error.number} is illegal: {error}.") from None
    return Advice(_ranked(position, count("--games", games), seed_of(seed), workers_of(workers)))
