"""A record retold round by round, as plain data for text and pages."""

from collections.abc import Sequence
from typing import Any

from lfsim.simcore.engine.scoring import goals_met
from lfsim.simcore.records.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.records.wording import bits_of
from lfsim.simcore.terms import ACTING, DRAWING, ROUTE_NAMES, VARANS_TAKEN


def _note_drawing(cards: list[dict[str, str]], verb: str, details: Sequence[str]) -> None:
    if verb == "draw":
        cards.append({"card": details[0], "fate": "kept"})
    elif verb != "stop":
        last = next(card for card in reversed(cards) if card["fate"] != "discarded")
        last["fate"] = "discarded" if verb == "discard" else "ignored"


def story_of(record: GameRecord) -> dict[str, Any]:
    """Each round's board at its victory check, with every seat's cards drawn, actions and new varans."""
    rounds: list[dict[str, Any]] = []
    seats: list[dict[str, Any]] = [{"drawn": [], "actions": []} for _ in range(record.players)]

    def at_check(position: Position) -> None:
        board: dict[str, Any] = position.board() | {"market": market}
        for who, seat in enumerate(board["seats"]):
            seat |= seats[who] | {"busted": seat["loneliness"] >= position.rules.bust_limit}
            seat["new_varans"] = -position.game.counts[who][VARANS_TAKEN]
            seats[who] = {"drawn": [], "actions": []}
        rounds.append(board)

    replay = Replay(record, at_check)
    game, market = replay.game, replay.position.market()
    for at, seat in enumerate(seats):  # a record may start in the middle of a round
        seat["drawn"] = [{"card": card, "fate": "kept"} for card in replay.position.seat(at)["line"]]
    for event in record.events:
        who, verb, *details = event.split()
        if game.decision == DRAWING:
            market = replay.position.market()
            _note_drawing(seats[int(who) - 1]["drawn"], verb, details)
        elif who != "reveal":
            is_bonus = verb not in ("steal", "decline") and (game.decision != ACTING or replay.awaits_fragment)
            told = f"steal {details[1]} from seat {details[0]}" if verb == "steal" else " ".join([verb, *details])
            seats[int(who) - 1]["actions"].append("bonus " * is_bonus + told)
        checks = len(rounds)
        replay.play(event)
        for at, seat in enumerate(rounds[-1]["seats"] if len(rounds) > checks else ()):
            seat["new_varans"] += game.counts[at][VARANS_TAKEN]
    outcome = replay.outcome()
    met = [bits_of(goals_met(game, game.seats[seat - 1])) for seat in outcome["winners"]]
    return {**outcome, "conditions": [[ROUTE_NAMES[route] for route in routes] for routes in met], "story": rounds}
