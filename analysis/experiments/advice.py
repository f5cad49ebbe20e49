"""Each option's chance of winning, from the point where a record stops."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from lfsim.analysis.stats.intervals import difference, rate_of
from lfsim.simcore.engine.drawing import bust_chance
from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.records.position import Position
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


def advise(position: Position, games: int, seed: int, workers: int) -> dict[str, Any]:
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

    def wins_of(job: tuple[Position, int, int]) -> float:
        start, option, first = job
        return rollouts.wins(start.game, option, key, range(first, min(first + _GAMES_AT_ONCE, games)))

    rated = []
    pool = ThreadPoolExecutor(workers)
    try:
        for text, start, option in options:
            wins = sum(pool.map(wins_of, ((start, option, first) for first in range(0, games, _GAMES_AT_ONCE))))
            rated.append({"option": text, **rate_of(wins, games)})
    finally:
        pool.shutdown(cancel_futures=True)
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
