"""A record retold round by round, as plain data for text and pages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lfsim.simcore.engine.scoring import goals_met
from lfsim.simcore.narration.moments import moments_of
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.terms import ROUTE_NAMES

_VERBS = {
    "draw": "draws the",
    "stop": "stops",
    "discard": "spends a fragment to remove the",
    "ignore": "spends a fragment to ignore the symbol of the",
    "fragment": "takes a fragment",
    "attract": "attracts",
    "extinguish": "extinguishes",
    "move": "moves",
    "steal": "steals",
    "plant": "plants",
    "decline": "declines its bonus",
    "pass": "passes",
}


def _rounds(moments: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for moment in moments:
        if moment["kind"] == "round":
            start, actions = moment["board"], [list[str]() for _ in moment["board"]["seats"]]
        elif moment["kind"] == "action":
            actions[moment["seat"] - 1].append(moment["told"])
        elif moment["kind"] == "check":
            seats = [seat | {"actions": done} for seat, done in zip(moment["board"]["seats"], actions, strict=True)]
            yield moment["board"] | {"market": start["market"], "circle_at_start": start["circle"], "seats": seats}


def outcome_of(replay: Replay) -> dict[str, Any]:
    """What `replay` prints, with the winners' conditions and, if several reached a goal, the tie-break."""
    game, outcome = replay.game, replay.outcome()
    met = [[ROUTE_NAMES[route] for route in bits_of(goals_met(game, seat))] for seat in game.seats[: game.players]]
    at_goal: list[dict[str, Any]] = [
        {"seat": who + 1, "conditions": met[who], "sum": sum(scores.values())}
        for who, scores in enumerate(outcome["scores"])
        if met[who] and outcome["finished"]
    ]
    return outcome | {
        "conditions": [met[seat - 1] for seat in outcome["winners"]],
        "tie_break": sorted(at_goal, key=lambda one: -one["sum"]) if len(at_goal) > 1 else [],
    }


def story_of(record: GameRecord) -> dict[str, Any]:
    """Each round's board at its victory check, with every seat's cards drawn, actions and new varans."""
    moments, replay = moments_of(record)
    return outcome_of(replay) | {"story": list(_rounds(moments))}


def caption(moment: Mapping[str, Any], strategies: Sequence[str]) -> str:
    """What happened at a moment, other than at the check that ends a game."""
    board, told = moment["board"], moment["told"]
    if moment["kind"] == "round":
        fire = " ".join(map(str, board["circle"])) or "none"
        return f"Seat {board['sacred_tree']} holds the Sacred Tree. Fire on the circle: {fire}."
    if moment["kind"] == "check":
        burnt = [
            f" Seat {seat['seat']} has too little water, and takes {taken} varan{'s' * (taken > 1)}."
            for seat in board["seats"]
            if (taken := seat["new_varans"])
        ]
        return f"Nobody has reached a goal.{''.join(burnt)}"
    verb, *details = told.removeprefix("bonus ").split()
    words = (", " if verb == "attract" else " on " if verb == "plant" else " ").join(details)
    end = ", as a bonus" * told.startswith("bonus ") + ", busted" * (
        verb == "stop" and board["seats"][moment["seat"] - 1]["busted"]
    )
    return f"Seat {moment['seat']} ({strategies[moment['seat'] - 1]}) {_VERBS[verb]} {words}".rstrip() + f"{end}."


def ending(outcome: dict[str, Any], strategies: Sequence[str]) -> list[str]:
    """How a game ended, in a sentence or two."""

    def seat(number: int) -> str:
        return f"seat {number} ({strategies[number - 1]})"

    if not outcome["winners"]:
        return [f"Nobody had won in round {outcome['rounds']}: the game is unfinished."]
    winners = zip(outcome["winners"], outcome["conditions"], strict=True)
    won = "; shared with ".join(f"{seat(number)} by {' and '.join(conditions)}" for number, conditions in winners)
    sums = [
        f"{seat(one['seat'])}, at the goal in {' and '.join(one['conditions'])}, has "
        f"{' + '.join(map(str, outcome['scores'][one['seat'] - 1].values()))} = {one['sum']}"
        for one in outcome["tie_break"]
    ]
    why = f"{len(sums)} seats reached a goal, so the sum of trees, fire and flowers decides: {'; '.join(sums)}."
    return [*[why] * bool(sums), f"Won in round {outcome['rounds']}: {won}."]
