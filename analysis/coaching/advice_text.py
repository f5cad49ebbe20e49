"""Advice in words."""

from collections.abc import Iterator
from typing import Any

from lfsim.analysis.coaching.telling import Line, Telling
from lfsim.analysis.reports.phrases import number, percent
from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.messages import Argument, Call, Message, counted
from lfsim.simcore.narration.board_words import echo_rows

_TOP_TURNS, _MOST_TURNS = 5, 9
_STANDINGS = {"best": "the best", "tie": "a tie", "unclear": "unclear", "worse": "worse"}


def why_settled(advice: dict[str, Any]) -> str | None:
    """Where no turn is better than another: why that is."""
    if any(turn["win_rate"] for turn in advice["turns"]):
        return None
    return f"Seat {advice['seat']} did not win a single game from here, whichever choice was tried."


def shown_turns(turns: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The best few, and then the best with other kinds of action."""
    seen, shown = set[frozenset[str]](), []
    for place, turn in enumerate(turns):
        verbs = frozenset(event.split()[1] for event in turn["events"])
        if place < _TOP_TURNS or verbs not in seen:
            shown.append(turn)
        seen.add(verbs)
    return shown[:_MOST_TURNS]


def _turns(turns: list[dict[str, Any]]) -> Iterator[Line]:
    for turn in (shown := shown_turns(turns)):
        other_order = "; or the other way round" if turn["other_orders"] else ""
        yield Line(turn["turn"] + other_order, f"{turns.index(turn) + 1:4}. ")
        gap = "" if turn is turns[0] else f": {number(Estimate.of(turn, 'behind') * 100, '.1f', ' points behind')}"
        chance = f"{percent(Estimate.of(turn, 'win_rate'))} of {turn['games']:,} games"
        yield Line(f"wins {chance}; {_STANDINGS[turn['standing']]}{gap}", " " * 8)
        if (again := turn.get("second_opinion")) and again["win_rate"] < turn["win_rate"]:
            chance = f"{percent(Estimate.of(again, 'win_rate'))} of {again['games']:,} games"
            yield Line(f"but it is not certain: it wins {chance} when {again['by']} plays on", " " * 8)
    if len(shown) < len(turns):
        yield Line(f"... and {len(turns) - len(shown)} more, which the JSON lists", " " * 6)


def _verdict(advice: dict[str, Any]) -> Iterator[str]:
    standings = [turn["standing"] for turn in advice["turns"]]
    if len(standings) == 1:
        yield "There is no other choice."
    elif advice["is_clear"]:
        yield "The first is better than every other that was tried."
    if ties := standings.count("tie"):
        yield f"The first ties with {counted(ties, 'other')}."
    if unclear := standings.count("unclear"):
        yield Message(f"The gap to {unclear} more is unclear, and more ", Argument("games"), " may settle it.")
    if (found := advice["turns_found"]) > len(standings):
        searched = f"all {found:,}" if advice["is_exhaustive"] else f"the {found:,} most promising"
        yield f"These turns are the pick of {searched}."


def advice_parts(advice: dict[str, Any]) -> Telling:
    if "files" in advice:
        return [Line(Message(f"Wrote {advice['files'][0]}. Edit it, then: ", Call("advise", tuple(advice["files"]))))]
    parts: Telling = [Line(text, label) for label, text in echo_rows(advice["position"])]
    if advice["assumed"]:
        parts += [Line(), Line("Assumed"), *(Line(assumption, "  - ") for assumption in advice["assumed"])]
    if "bust_chance" in advice:
        exactly = "" if advice["position"]["seats"][advice["seat"] - 1]["deck"] is None else "exactly "
        parts += [Line(), Line(f"The chance that one more card busts is {exactly}{advice['bust_chance']:.1%}.")]
    return [
        *parts,
        Line(),
        Line(f"Seat {advice['seat']} is to choose (brackets are 95% intervals)"),
        *_turns(advice["turns"]),
        Line(),
        Line(" ".join(_verdict(advice))),
        Line(f"{advice['by']} plays on in every seat, with seed {advice['seed']}. People may play otherwise."),
    ]
