"""Each seat's chance of winning through a game, as `expert` judges it."""

from typing import Any

from lfsim.simcore.engine.state import Game
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.terms import DRAWING, REVEALING
from lfsim.strategies.learned.chances import win_chances


def _stage(game: Game) -> tuple[int, str, int | None]:
    if game.decision == DRAWING:
        return game.round, "drawing", None
    return (game.round, "upkeep", None) if game.decision >= REVEALING else (game.round, "turn", game.seat + 1)


def chance_curve(record: GameRecord) -> list[dict[str, Any]]:
    """A point at the start, once all have drawn, after each turn, and after each refill of the market."""
    replay = Replay(record)
    game = replay.game
    stage = _stage(game)
    points = [{"event": 0, "round": game.round, "after": "start", "seat": None, "chances": win_chances(game)}]
    for event in record.events:
        replay.play(event)
        if _stage(game) != stage and not replay.due:
            when = dict(zip(("round", "after", "seat"), stage, strict=True))
            points.append({"event": replay.played, **when, "chances": win_chances(game)})
            stage = _stage(game)
    return points
