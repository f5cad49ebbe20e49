"""A record retold round by round, as plain data for text and pages."""

from collections.abc import Iterator, Sequence
from typing import Any

from lfsim.simcore.engine.scoring import goals_met
from lfsim.simcore.messages import counted
from lfsim.simcore.narration.board_words import fire_text
from lfsim.simcore.narration.moments import Moment, moments_of
from lfsim.simcore.narration.turn_words import said, told
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.terms import ROUTE_NAMES


def _rounds(moments: list[Moment]) -> Iterator[dict[str, Any]]:
    for moment in moments:
        if moment.kind == "round":
            start = moment.board
            actions = []
        elif moment.kind == "action" and moment.event:
            actions.append(moment.event)
        elif moment.kind == "check":
            seats = [
                seat | {"actions": [said(event) for event in actions if event.seat == seat["seat"]]}
                for seat in moment.board["seats"]
            ]
            yield moment.board | {"market": start["market"], "circle_at_start": start["circle"], "seats": seats}


def outcome_of(replay: Replay) -> dict[str, Any]:
    """What `replay` prints, with the winners' conditions and, if several reached a goal, the tie-break."""
    game = replay.game
    outcome = replay.outcome()
    met = [[ROUTE_NAMES[route] for route in bits_of(goals_met(seat))] for seat in game.seats[: game.players]]
    at_goal: list[dict[str, Any]] = [
        {"seat": who + 1, "conditions": met[who], "sum": sum(scores.values())}
        for who, scores in enumerate(outcome["scores"])
        if met[who] and outcome["finished"]
    ]
    return outcome | {
        "conditions": [met[seat - 1] for seat in outcome["winners"]],
        "tie_break": sorted(at_goal, key=lambda rival: -rival["sum"]) if len(at_goal) > 1 else [],
    }


def story_of(record: GameRecord) -> dict[str, Any]:
    """Each round's board at its victory check, with every seat's cards drawn, actions and new varans."""
    moments, replay = moments_of(record)
    return outcome_of(replay) | {"story": list(_rounds(moments))}


def caption(moment: Moment, strategies: Sequence[str]) -> str:
    """What happened at a moment, other than at the check that ends a game."""
    board = moment.board
    if (event := moment.event) and event.seat:
        end = ", busted." if event.verb == "stop" and board["seats"][event.seat - 1]["busted"] else "."
        return f"Seat {event.seat} ({strategies[event.seat - 1]}) {told(event)}{end}"
    if moment.kind == "round":
        return f"Seat {board['sacred_tree']} holds the Sacred Tree. Fire on the circle: {fire_text(board['circle'])}."
    sentences = ["Nobody has reached a goal."]
    for seat in board["seats"]:
        if seat["new_varans"] or "fireproof" in seat:
            fate = f"and takes {counted(seat['new_varans'], 'varan')}" if seat["new_varans"] else "but is fireproof"
            sentences.append(f"Seat {seat['seat']} has too little water, {fate}.")
    return " ".join(sentences)


def ending(outcome: dict[str, Any], strategies: Sequence[str]) -> list[str]:
    """How a game ended, in a sentence or two."""
    if not outcome["winners"]:
        return [f"Nobody had won in round {outcome['rounds']}: the game is unfinished."]
    names = {seat: f"seat {seat} ({strategy})" for seat, strategy in enumerate(strategies, start=1)}
    winners = zip(outcome["winners"], outcome["conditions"], strict=True)
    won = "; shared with ".join(f"{names[seat]} by {' and '.join(conditions)}" for seat, conditions in winners)
    result = f"Won in round {outcome['rounds']}: {won}."
    sums = [
        f"{names[rival['seat']]}, at the goal in {' and '.join(rival['conditions'])}, has "
        f"{' + '.join(map(str, outcome['scores'][rival['seat'] - 1].values()))} = {rival['sum']}"
        for rival in outcome["tie_break"]
    ]
    why = f"{len(sums)} seats reached a goal, so the sum of trees, fire and flowers decides: {'; '.join(sums)}."
    return [why, result] if sums else [result]
