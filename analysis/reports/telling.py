"""Advice and reviews in words, the same on a terminal and in a notebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from lfsim.analysis.reports.phrases import bare_points, listed, number, percent
from lfsim.analysis.stats.estimate import Estimate

_TOP_TURNS, _MOST_TURNS, _MOST_SWINGS = 5, 9, 5
_STANDINGS = {"best": "the best", "tie": "a tie", "unclear": "unclear", "worse": "worse"}


@dataclass(frozen=True)
class Grid:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Line:
    text: str = ""
    lead: str = ""  # stands before the text, which hangs from it


Telling = list[Line | Grid]


def told_as_html(parts: Telling) -> str:
    return "\n".join(
        f"<h4>{escape(part.title)}</h4>{pd.DataFrame(part.rows, columns=part.headings).to_html(index=False)}"
        if isinstance(part, Grid)
        else f'<div style="white-space: pre-wrap">{escape(part.lead + part.text) or " "}</div>'
        for part in parts
    )


def _counts(counts: dict[str, int | None]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items() if count is not None)


def _board(board: dict[str, Any]) -> Iterator[Line]:
    fire = " ".join(map(str, board["circle"])) or "none"
    yield Line(f"Round {board['round']}. Seat {board['sacred_tree']} acts first. Fire on the circle: {fire}.")
    yield Line(", ".join(board["market"]) or "no card named", "Market: ")
    for seat in board["seats"]:
        yield Line(f"{_counts(seat['scores'])} (victory tiles: {_counts(seat['tiles'])})", f"Seat {seat['seat']}: ")
        yield Line(", ".join(seat["line"]) or "not seen", "  line   ")
        held = {key: seat[key] for key in ("loneliness", "fragments", "rock", "deck", "discard", "varans")}
        yield Line(_counts(seat["totals"] | held), "  has    ")
        yield Line(", ".join(f"{cell} {tree}" for cell, tree in seat["forest"].items()), "  forest ")


def _shown_turns(turns: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The best few, and then the best with other kinds of action."""
    seen, shown = set[frozenset[str]](), []
    for place, turn in enumerate(turns):
        verbs = frozenset(event.split()[1] for event in turn["events"])
        shown += [turn] * (place < _TOP_TURNS or verbs not in seen)
        seen.add(verbs)
    return shown[:_MOST_TURNS]


def _verdict(turns: list[dict[str, Any]]) -> str:
    standings = [turn["standing"] for turn in turns]
    ties, unclear = standings.count("tie"), standings.count("unclear")
    if not ties + unclear:
        return (
            "There is no other choice." if len(turns) == 1 else "The first is better than every other that was tried."
        )
    told = [f"The first ties with {ties} other{'s' * (ties > 1)}."] * bool(ties)
    told += [
        f"{unclear} {'is' if unclear == 1 else 'are'} not told apart from the first; more --games may tell."
    ] * bool(unclear)
    return " ".join(told)


def _turns(turns: list[dict[str, Any]]) -> Iterator[Line]:
    for turn in (shown := _shown_turns(turns)):
        yield Line(
            turn["turn"] + "; or the other way round" * bool(turn["other_orders"]), f"{turns.index(turn) + 1:4}. "
        )
        gap = f": {number(Estimate.of(turn, 'behind') * 100, '.1f', ' points behind')}" * (turn is not turns[0])
        chance = f"{percent(Estimate.of(turn, 'win_rate'))} of {turn['games']:,} games"
        yield Line(f"wins {chance}; {_STANDINGS[turn['standing']]}{gap}", " " * 8)
    if len(shown) < len(turns):
        yield Line(f"... and {len(turns) - len(shown)} more, which --json lists", " " * 6)


def advice_parts(advice: dict[str, Any]) -> Telling:
    if "files" in advice:
        return [Line(f"Wrote {advice['files'][0]}. Edit it, then: lfsim advise {advice['files'][0]}")]
    parts: Telling = [*_board(advice["position"])]
    parts += [Line(), Line("Assumed"), *(Line(one, "  - ") for one in advice["assumed"])] * bool(advice["assumed"])
    if "bust_chance" in advice:
        exactly = "exactly " * (advice["position"]["seats"][advice["seat"] - 1]["deck"] is not None)
        parts += [Line(), Line(f"The chance that one more card busts is {exactly}{advice['bust_chance']:.1%}.")]
    parts += [
        Line(),
        Line(f"Seat {advice['seat']} is to choose (brackets are 95% intervals)"),
        *_turns(advice["turns"]),
    ]
    found = f"{advice['turns_found']:,}"
    picked = (
        f" These turns are the pick of {f'all {found}' if advice['is_exhaustive'] else f'the {found} most promising'}."
    )
    scope = f"{advice['by']} plays on in every seat, with seed {advice['seed']}."
    return [
        *parts,
        Line(),
        Line(_verdict(advice["turns"])),
        Line(scope + picked * (advice["turns_found"] > len(advice["turns"]))),
    ]


def _change(change: float) -> str:
    return f"{round(100 * change):+d}"


def _swings(points: list[dict[str, Any]]) -> Grid:
    def changes(point: dict[str, Any]) -> list[float]:
        return [luck + choice for luck, choice in zip(point["luck"], point["choice"], strict=True)]

    rows = []
    largest = sorted(points[1:], key=lambda point: -max(map(abs, changes(point))))[:_MOST_SWINGS]
    for point in sorted(largest, key=lambda point: point["event"]):
        swing, who = max((abs(change), who) for who, change in enumerate(changes(point)))
        what = {"drawing": "the drawing", "upkeep": "the new market"}.get(
            point["after"], f"seat {point['seat']}'s turn"
        )
        after = point["chances"][who]
        moved = f"seat {who + 1} from {abs(after - changes(point)[who]):.0%} to {after:.0%}"
        rows += [[str(point["round"]), what, moved, _change(point["luck"][who]), _change(point["choice"][who])]] * (
            swing > 0
        )
    return Grid("The largest swings, in points", ["round", "what", "moved", "luck", "choice"], rows)


def _mistakes(review: dict[str, Any], names: list[str]) -> Iterator[Line]:
    if not review["mistakes"]:
        yield Line("No choice was shown to be a mistake. More --games would show smaller ones.")
        return
    yield Line("The costliest choices (the 95% intervals hold for all at once)")
    for one in review["mistakes"]:
        cost = number(Estimate.of(one, "cost") * 100, ".1f", " points")
        where = f"Round {one['round']}, {names[one['seat'] - 1]}, event {one['event']}"
        yield Line(f"{where}: cost {cost} in {one['games']:,} games", "  ")
        for key in ("played", "better"):
            yield Line(f"{one[f'{key}_turn']}: wins {percent(Estimate.of(one, f'{key}_win_rate'))}", f"    {key}  ")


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
        Line(f"Each cost was confirmed with {review['by']} playing on in every seat, with seed {review['seed']}."),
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
