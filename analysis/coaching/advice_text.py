"""Advice in words."""

from collections.abc import Iterator
from typing import Any

from lfsim.analysis.coaching.telling import Grid, Line, Telling
from lfsim.analysis.reports.phrases import in_points, number, percent, percentage
from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.messages import Argument, Call, Message
from lfsim.simcore.narration.board_words import echo_rows
from lfsim.strategies.lookahead.endgame import LOST, WINNABLE

_TOP_TURNS = 5
_MOST_TURNS = 9
_PLACES = ("First", "Second", "Third", "Fourth", "Fifth")
_STANDINGS = {"best": "the best", "tie": "about as good", "unclear": "unclear", "worse": "worse"}


def why_settled(advice: dict[str, Any]) -> str | None:
    """Where no turn is better than another: why that is."""
    seat, certain = advice["seat"], advice["certain"]
    if not certain:
        if any(turn["win_rate"] for turn in advice["turns"]):
            return None
        return f"Seat {seat} did not win a single game from here, whichever choice was tried."
    if certain["result"] == WINNABLE:
        return None
    if certain["result"] != LOST:
        return f"Seat {seat} has won. Whatever anyone does now, it wins at the end of this round."
    winner = f"seat {certain['winner']}" if certain["winner"] else "a rival"
    if certain["needs_right_play"]:
        return f"The game is lost for seat {seat}. Whatever it does, {winner} can make sure of winning this round."
    return f"The game is lost for seat {seat}. No turn can stop {winner} from winning this round."


def shown_turns(turns: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The best few, and then the best with other kinds of action."""
    seen: set[frozenset[str]] = set()
    shown = []
    for place, turn in enumerate(turns):
        verbs = frozenset(event.split()[1] for event in turn["events"])
        if place < _TOP_TURNS or verbs not in seen:
            shown.append(turn)
        seen.add(verbs)
    return shown[:_MOST_TURNS]


def _standing(turn: dict[str, Any]) -> str:
    return "a certain win" if turn.get("wins_for_certain") else _STANDINGS[turn["standing"]]


def _table(turns: list[dict[str, Any]]) -> Grid:
    rows = [
        [
            turn["turn"],
            percent(Estimate.of(turn, "win_rate")),
            "" if turn is turns[0] else number(Estimate.of(turn, "behind") * 100, ".1f"),
            f"{turn['games']:,}",
            _standing(turn),
        ]
        for turn in shown_turns(turns)
    ]
    return Grid("The best choices (brackets are 95% intervals)", ["choice", "wins", "points behind", "games", ""], rows)


def _verdict(advice: dict[str, Any]) -> Iterator[str]:
    seat = advice["seat"]
    best, *others = advice["turns"]
    if advice["certain"]:
        yield f"Seat {seat} can win this round for certain: {best['turn']}."
        return
    if "bust_chance" in advice:
        yield f"Seat {seat} should {best['turn']}."
    else:
        yield f"Seat {seat}'s best turn is: {best['turn']}."
    yield f"That wins {percentage(best['win_rate'])} of games."
    if (again := best.get("second_opinion")) and again["win_rate"] < 1:
        yield f"The win is not certain: with {again['by']} playing on, it wins {percentage(again['win_rate'])}."
    if not others:
        yield "There is no other choice."
    elif others[0]["standing"] == "worse":
        yield f"The next best choice is {in_points(others[0]['behind'])} behind."
    elif others[0]["standing"] == "tie":
        yield "The next best choice is about as good."
    else:
        yield Message("It may be no better than the next best. More ", Argument("games"), " could settle that.")


def _method(advice: dict[str, Any]) -> Iterator[str]:
    found = advice["turns_found"]
    if found > len(advice["turns"]):
        searched = f"all {found:,} possible turns" if advice["is_exhaustive"] else f"the {found:,} most promising turns"
        yield f"These were picked from {searched}."
    yield f"In these games {advice['by']} played on in every seat, with seed {advice['seed']}."
    yield "People may play otherwise."


def _paragraph(sentences: Iterator[str]) -> Line:
    return Line(Message(next(sentences), *(part for sentence in sentences for part in (" ", sentence))))


def _answer(advice: dict[str, Any]) -> Iterator[Line | Grid]:
    if settled := why_settled(advice):
        yield Line(settled)
        return
    yield _paragraph(_verdict(advice))
    if "bust_chance" in advice:
        about = "about " if advice["position"]["seats"][advice["seat"] - 1]["deck"] is None else ""
        yield Line(f"One more card busts {about}{percentage(advice['bust_chance'])} of the time.")
    yield from (_table(advice["turns"]), Line(), _paragraph(_method(advice)))


def advice_parts(advice: dict[str, Any]) -> Telling:
    if "files" in advice:
        (file,) = advice["files"]
        return [Line(Message(f"Wrote {file}. Edit it, then run ", Call("advise", (file,)), "."))]
    parts: Telling = [*_answer(advice), Line(), Line("The position, as it was read")]
    parts += [Line(text, label) for label, text in echo_rows(advice["position"])]
    if advice["assumed"]:
        parts += [Line(), Line("Assumed"), *(Line(assumption, "  - ") for assumption in advice["assumed"])]
    return parts


def hint_parts(advice: dict[str, Any]) -> Telling:
    if settled := why_settled(advice):
        return [Line(settled)]
    turns = advice["turns"][:_TOP_TURNS]
    rows = [[turn["turn"], percentage(turn["win_rate"]), _standing(turn)] for turn in turns]
    # Beneath the table, where they cannot fold a turn that is to be typed back.
    reasons = [Line(turn["reason"], f"  {place + ':':8}") for place, turn in zip(_PLACES, turns, strict=False)]
    return [Grid("The best turns, with bots playing on", ["turn", "chance of winning", ""], rows), Line(), *reasons]
