"""A review, and the calibration of its chances, in words."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import Any

from lfsim.analysis.coaching.telling import Grid, Line, Telling
from lfsim.analysis.reports.phrases import bare_points, in_points, number, percents, sentence
from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.messages import counted, listed
from lfsim.strategies.lookahead.endgame import LOST, WON

_MOST_SWINGS = 5
_STAGES = {"drawing": "the drawing", "turn": "seat {}'s turn", "upkeep": "the new market"}


def _change(change: float) -> str:
    return f"{round(100 * change):+d}"


def _swings(points: list[dict[str, Any]]) -> Grid:
    """Each is told for the seat that took the turn, or else for the mistake that it moved most."""
    swings = []
    for before, point in pairwise(points):
        moves = [abs(now - was) for was, now in zip(before["chances"], point["chances"], strict=True)]
        who = point["seat"] - 1 if point["seat"] else moves.index(max(moves))
        moved = f"seat {who + 1} from {before['chances'][who]:.0%} to {point['chances'][who]:.0%}"
        causes = _change(point["luck"][who]), _change(point["choice"][who])
        swings.append(
            (moves[who], [str(point["round"]), _STAGES[point["after"]].format(point["seat"]), moved, *causes])
        )
    largest = nlargest(_MOST_SWINGS, swings)
    rows = [row for size, row in swings if size and (size, row) in largest]
    return Grid("The largest swings, in points", ["round", "what", "moved", "luck", "choice"], rows)


def certain_results(review: dict[str, Any]) -> Iterator[str]:
    for row in review["certain"]:
        seat = f"Seat {row['seat']}"
        when = f"its turn in round {row['round']}"
        winner = f"seat {row['winner']}" if row["winner"] else "a rival"
        if "missed_turn" in row:
            yield f"{seat} missed a certain win in round {row['round']}: {row['missed_turn']}."
        elif row["result"] == WON:
            yield f"{seat} had already won before {when}."
        elif row["result"] == LOST and row["needs_right_play"]:
            yield f"{seat} could not save itself with {when}. Whatever it did, {winner} had a way to win."
        elif row["result"] == LOST:
            yield f"{seat} had already lost before {when}. No turn could have stopped {winner}."


def _mistakes(review: dict[str, Any], names: list[str]) -> Iterator[Line | Grid]:
    if not review["mistakes"]:
        yield Line("No mistake was found.")
        return
    rows = []
    for place, mistake in enumerate(review["mistakes"]):
        who = names[mistake["seat"] - 1]
        played, better = percents(mistake["played_win_rate"], mistake["better_win_rate"])
        told = f"The costliest mistake was by {who}" if place == 0 else f"Another was by {who}"
        yield Line(f"{told}, in round {mistake['round']}. It cost {in_points(mistake['cost'])}.")
        yield Line(f"{mistake['played_turn']}. That wins {played} of games.", "  It played: ")
        yield Line(f"{mistake['better_turn']}. That wins {better}.", "  Better was: ")
        cost = number(Estimate.of(mistake, "cost") * 100, ".1f")
        rows.append([str(mistake["round"]), who, str(mistake["event"]), cost, f"{mistake['games']:,}", mistake["by"]])
    title = "The mistakes (brackets are 95% intervals, which hold for all at once)"
    yield Grid(title, ["round", "seat", "event", "cost, points", "games", "played on by"], rows)


def review_parts(review: dict[str, Any], legend: Sequence[Line]) -> Telling:
    points = review["chances"]
    labels = [f" ({label})" for label in review.get("strategies", [])] or [""] * len(review["seats"])
    names = [f"seat {seat}{label}" for seat, label in enumerate(labels, start=1)]
    if winners := listed([names[seat - 1] for seat in review["winners"]]):
        ending = f"{sentence(winners)} won in round {review['rounds']}."
    else:
        ending = f"Nobody had won when the game stopped, in round {review['rounds']}."
    last_of_round = {point["round"]: point for point in points[1:]}
    by_round = [("start", points[0]), *((f"round {number}", point) for number, point in last_of_round.items())]
    causes = ("luck", "own_choices", "others_choices")
    return [
        Line(ending),
        *map(Line, certain_results(review)),
        Line(),
        *_mistakes(review, names),
        Grid(
            "Each seat's chance of winning, as expert judges it",
            ["after", *names],
            [[when, *(f"{chance:.0%}" for chance in point["chances"])] for when, point in by_round],
        ),
        _swings(points),
        Grid(
            "What moved each seat's chance, in points",
            ["", "start", "luck", "own choices", "others' choices", "end"],
            [
                [name, f"{seat['start']:.0%}", *(_change(seat[cause]) for cause in causes), f"{seat['end']:.0%}"]
                for name, seat in zip(names, review["seats"], strict=True)
            ],
        ),
        *([Line(), Line("The abilities in this game"), *legend] if legend else []),
        Line(),
        Line(f"To test each choice, {review['by']} played on in every seat, with seed {review['seed']}."),
        *([Line(f"Page: {review['page']}")] if "page" in review else []),
    ]


def calibration_parts(found: dict[str, Any]) -> Telling:
    rows = [
        [
            f"{band['from']:.0%} to {band['to']:.0%}",
            *(f"{band[key]:,}" for key in ("games", "statements")),
            *(f"{band[key]:.1%}" for key in ("stated", "won")),
            bare_points(Estimate.of(band, "gap")),
        ]
        for band in found["bands"]
    ]
    games = counted(found["games"], "game")
    worst = max(found["bands"], key=lambda band: abs(band["gap"]))
    stated, won = percents(worst["stated"], worst["won"])
    headings = ["stated chance", "games", "statements", "mean stated", "won", "gap, points"]
    return [
        Line(f"The stated chances are off by at most {in_points(found['largest_gap'])}."),
        Line(f"Seats that were given about {stated} went on to win {won} of the time."),
        *([Line("A gap that large could be chance.")] if worst["low"] <= 0 <= worst["high"] else []),
        Line(f"This is from {games} of {listed(found['strategies'])}, with seed {found['seed']}."),
        Grid("Stated chances against results (brackets are 95% intervals)", headings, rows),
    ]
