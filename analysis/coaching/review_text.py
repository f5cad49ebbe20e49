"""A review, and the calibration of its chances, in words."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import pairwise
from typing import Any

from lfsim.analysis.coaching.telling import Grid, Line, Telling
from lfsim.analysis.reports.phrases import bare_points, number, percent
from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.messages import Argument, Message, listed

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


def _mistakes(review: dict[str, Any], names: list[str]) -> Iterator[Line]:
    if not review["mistakes"]:
        found = f"With {review['by']} playing on, no mistake was found."
        yield Line(Message(found, " More ", Argument("games"), " may show small ones."))
        return
    yield Line("The costliest choices (the 95% intervals hold for all at once)")
    for mistake in review["mistakes"]:
        cost = number(Estimate.of(mistake, "cost") * 100, ".1f", " points")
        where = f"Round {mistake['round']}, {names[mistake['seat'] - 1]}, event {mistake['event']}"
        yield Line(f"{where}: cost {cost} in {mistake['games']:,} games of {mistake['by']}", "  ")
        for key in ("played", "better"):
            yield Line(
                f"{mistake[f'{key}_turn']}: wins {percent(Estimate.of(mistake, f'{key}_win_rate'))}", f"    {key}  "
            )


def review_parts(review: dict[str, Any]) -> Telling:
    points, seats = review["chances"], review["seats"]
    labels = [f" ({label})" for label in review.get("strategies", [])] or [""] * len(seats)
    names = [f"seat {seat}{label}" for seat, label in enumerate(labels, start=1)]
    winners = listed([names[seat - 1] for seat in review["winners"]])
    last_of_round = {point["round"]: point for point in points[1:]}
    by_round = [("start", points[0]), *((f"round {number}", point) for number, point in last_of_round.items())]
    causes = ("luck", "own_choices", "others_choices")
    return [
        Line(
            f"Won by {winners} in round {review['rounds']}."
            if winners
            else f"Not finished in round {review['rounds']}."
        ),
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
                for name, seat in zip(names, seats, strict=True)
            ],
        ),
        Line(),
        *_mistakes(review, names),
        Line(),
        Line(f"Each cost was confirmed by one strategy playing on in every seat, with seed {review['seed']}."),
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
    headings = ["stated chance", "games", "statements", "mean stated", "won", "gap, points"]
    return [
        Line(f"The largest gap between a stated chance and the wins is {100 * found['largest_gap']:.1f} points."),
        Line(f"This holds for {found['games']:,} games of {listed(found['strategies'])}, with seed {found['seed']}."),
        Grid("Stated chances against results (brackets are 95% intervals)", headings, rows),
    ]
