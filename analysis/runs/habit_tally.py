"""Choices counted by situation, as sections of a tally.

Decisions of one game are not independent, so beside each count go the sums that give its spread between games.
A key is a place in the line-up, two numbers for the situation, a choice or ANY_CHOICE, and which sum it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from lfsim.analysis.runs.tally import HABIT, Tally
from lfsim.simcore.decision_log import CERTAIN, DecisionLog
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ACTING, ATTRACTING, DRAWING, PLACING, PLANTING

ANY_CHOICE = -1
# Over games, of the times that a choice was made: the sum, the sum of squares, the sum of its products with the
# times that the situation came up, and the games in which it was made.
TIMES, SQUARES, PRODUCTS, GAMES = range(4)
# A chance of a bust goes by tenths, rounded up. After them comes the line that has already busted.
BUSTED = 11
# These stand for any more as well.
MOST_FRAGMENTS = 3
LAST_ROUND = 20
_SIDE = 256

# For each decision that a habit is about: its game, seat, situation (two numbers) and choice.
_Seen = tuple[np.ndarray, ...]


def _first_cards(log: DecisionLog) -> _Seen:
    """Each affordable card is a situation, and the choice is whether it was the one taken."""
    columns = log.columns
    taken = np.zeros(log.places.shape, np.int32)
    first = (columns["decision"] == ATTRACTING) & (columns["earlier"] == 0)
    taken[columns["game"][first], columns["seat"][first]] = columns["choice"][first]
    game, seat, card = np.nonzero(log.first_offers)
    return game, seat, card, np.zeros_like(card), taken[game, seat] == card


def _habits(log: DecisionLog, bust_limits: np.ndarray) -> dict[str, _Seen]:
    columns = log.columns
    decision, choice, earlier, chance = (columns[name] for name in ("decision", "choice", "earlier", "bust_chance"))

    def seen(where: np.ndarray, *keys: np.ndarray) -> _Seen:
        rows = np.flatnonzero(where)
        return tuple(column[rows] for column in (columns["game"], columns["seat"], *keys))

    busted = columns["loneliness"] >= bust_limits[columns["seat"]]
    nothing = np.zeros_like(choice)
    risk = np.where(busted, BUSTED, -(-chance // (CERTAIN // 10)))
    could_stop = (decision == DRAWING) & (columns["line_size"] > 0) & (busted | (chance >= 0))
    return {
        "drawing": seen(could_stop, risk, columns["fragments"].clip(max=MOST_FRAGMENTS), choice),
        "opening": seen((decision == ACTING) & (columns["round"] == 1), columns["seat"], earlier, choice),
        "trees": seen(decision == PLANTING, earlier, nothing, choice),
        "cells": seen(decision == PLACING, earlier, nothing, choice),
        "first_cards": _first_cards(log),
        "actions": seen(decision == ACTING, columns["round"].clip(max=LAST_ROUND), nothing, choice),
        "forced": (columns["game"], columns["seat"], decision, nothing, columns["options"] == 1),
    }


def _sums(game: np.ndarray, *keys: np.ndarray) -> Iterator[tuple[Sequence[int], int]]:
    """`keys` are each decision's place, situation and choice."""
    shape = (_SIDE,) * len(keys)
    codes, times = np.unique(np.ravel_multi_index((game, *keys), (game.max() + 1, *shape)), return_counts=True)
    situations, firsts, situation_of = np.unique(codes // _SIDE, return_index=True, return_inverse=True)
    met = np.add.reduceat(times, firsts)
    by_choice, by_situation = (codes, times, met[situation_of], 0), (situations * _SIDE, met, met, ANY_CHOICE)
    for found, counts, wholes, offset in (by_choice, by_situation):
        cells, cell_of = np.unique(found % _SIDE ** len(keys), return_inverse=True)
        names = np.column_stack(np.unravel_index(cells, shape))
        names[:, -1] += offset
        for which, terms in enumerate((counts, counts * counts, counts * wholes, counts > 0)):
            sums = np.bincount(cell_of, terms).astype(np.int64).tolist()
            yield from zip(([*name, which] for name in names.tolist()), sums, strict=True)


def habit_tally(logs: Iterable[DecisionLog], labels: Sequence[str], rules: Rules) -> Tally:
    tally = Tally()
    members = defaultdict[int, Tally](Tally)
    # A strategy's seats count under its first place, so that one game is one sample of it.
    first_place = np.array([labels.index(label) for label in labels])
    bust_limits = np.array([rules.of_seat("bust_limit", who + 1) for who in range(len(labels))])
    for log in logs:
        for name, (game, seat, *keys) in _habits(log, bust_limits).items():
            seen = np.array([game, first_place[log.places[game, seat]], *keys])
            if len(game):
                tally.put(HABIT + name, _sums(*seen))
            if log.members is not None:
                for member in np.unique(log.members[game]).tolist():
                    members[member].put(HABIT + name, _sums(*seen[:, log.members[game] == member]))
    return tally.with_members(members)
