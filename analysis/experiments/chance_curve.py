"""Each seat's chance of winning through a game, as the learned player judges it at a glance."""

from math import exp
from typing import Any

from lfsim.simcore.engine.scoring import score, winners
from lfsim.simcore.engine.state import Game
from lfsim.simcore.positions.files import refusal
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import IllegalEvent, Replay
from lfsim.simcore.terms import DRAWING, GAME_OVER, REVEALING, ROUND_OVER


def win_chances(game: Game) -> list[float]:
    weights = [exp(sum(score(game.seats[who], route) for route in range(3)) / 3) for who in range(game.players)]
    return [weight / sum(weights) for weight in weights]


def chances_in(game: Game) -> list[float]:
    """Once the last turn of the last round is taken, nothing is left to judge."""
    won = winners(game) if game.decision in (ROUND_OVER, GAME_OVER) else 0
    if won or game.decision == GAME_OVER:
        return [(won >> who & 1) / max(won.bit_count(), 1) for who in range(game.players)]
    return win_chances(game)


def _stage(game: Game) -> tuple[int, str, int | None]:
    if game.decision == DRAWING:
        return game.round, "drawing", None
    return (game.round, "upkeep", None) if game.decision >= REVEALING else (game.round, "turn", game.seat + 1)


def chance_curve(record: GameRecord) -> list[dict[str, Any]]:
    """A point at the start, once all have drawn, after each turn, and after each refill of the market."""
    replay = Replay(record)
    game, stage = replay.game, _stage(replay.game)
    points = [{"event": 0, "round": game.round, "after": "start", "seat": None, "chances": chances_in(game)}]
    for event in record.events:
        try:
            replay.play(event)
        except IllegalEvent as error:
            raise refusal(record, error) from None
        if _stage(game) != stage and not replay.awaits_fragment:
            when = dict(zip(("round", "after", "seat"), stage, strict=True))
            points.append({"event": replay.played, **when, "chances": chances_in(game)})
            stage = _stage(game)
    return points
