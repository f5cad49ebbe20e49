"""The whole turns that the seat to move could take. Turns that end in the same position are one.

A rich turn can be taken in a million ways, so this is a beam search, which keeps the best of each kind.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, islice
from typing import Any, cast

from lfsim.simcore import terms
from lfsim.simcore.engine.scoring import goals_met, score, score_sum
from lfsim.simcore.engine.state import Aside, Game
from lfsim.simcore.engine.step import apply, choice_of, option_of
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.positions.position import Position, Steps, copy_of
from lfsim.strategies.lookahead.rollouts import is_turn_over

# The mover's chance of winning, as far as it can be told at a glance.
Judge = Callable[[Game], float]
_MOST_REORDERINGS = 100
_POSITIONS_PER_WIDTH = 200
_FEWEST_FOLLOWED = 10
_UNUSED = Aside()  # only drawing sets anything aside


@dataclass(eq=False)
class Turn:
    """A turn, or the part of one taken so far."""

    ways: dict[str, Steps]  # for each first choice that leads to it, the options taken
    kind: object = None  # equal for turns that take the same kinds of action and leave the same scores
    chance: float = 0.0
    lead: tuple[bool, int] = (False, 0)
    game: Game = field(default_factory=Game, repr=False)

    @property
    def steps(self) -> Steps:
        return next(iter(self.ways.values()))


def _after(game: Game, option: int) -> Game:
    later = copy_of(game)
    apply(later, _UNUSED, option, 0)
    return later


def _options(game: Game) -> list[int]:
    """Two copies of a card in the market are one choice."""
    options = bits_of(game.options)
    if game.decision != terms.ATTRACTING:
        return options
    return [option for option in options if option_of(game, choice_of(game, option)) == option]


def _first_choices(position: Position, game: Game, said: str, steps: Steps) -> Iterator[tuple[str, Steps, Game]]:
    """Each way to begin, as a player would say it: a tree with its cell, a move, the first card or tile."""
    for option in _options(game):
        text = f"{said} {option_text(position.rules, game, option)}".strip()
        if game.decision == terms.PLANTING or (
            game.decision == terms.ACTING and option not in (terms.FRAGMENT, terms.DECLINE)
        ):
            yield from _first_choices(position, _after(game, option), text, (*steps, option))
        else:
            ending = " first" if game.decision in (terms.ATTRACTING, terms.EXTINGUISHING) else ""
            yield text + ending, (*steps, option), _after(game, option)


def _next_steps(game: Game) -> Iterator[tuple[Steps, Game]]:
    """A tree is judged only once it has its cell."""
    for option in _options(game):
        later = _after(game, option)
        if game.decision == terms.PLANTING:
            yield from (((option, cell), _after(later, cell)) for cell in bits_of(later.options))
        else:
            yield (option,), later


def _outcome(game: Game, mover: int) -> tuple[object, ...]:
    """All that matters of a position within one turn, but the order in which cards went on the deck."""
    pieces = tuple(map(bytes, cast(list[Any], [game.seats, game.market_price, game.circle, game.tree_stock])))
    if is_turn_over(game, mover):
        return pieces
    decision = game.decision
    pending = {
        terms.ATTRACTING: game.budget,
        terms.EXTINGUISHING: game.budget,
        terms.STEALING: bytes(game.jumped[game.robbed : game.jumps]),
        terms.BONUS: (game.bonus, game.bonus_extra),
    }
    due = tuple(sorted(zip(game.due.action[: game.due.count], game.due.extra, strict=False)))
    return *pieces, game.used, due, decision, game.options, pending.get(decision)


def _judged(turn: Turn, start: Game, judge: Judge) -> Turn:
    game = turn.game
    mover = start.seat
    seat = game.seats[mover]
    rivals = (game.seats[who] for who in range(game.players) if who != mover)
    tiles = tuple(bytes(game.seats[who].tiles) for who in range(game.players))
    actions = tuple(game.counts[mover][: len(terms.ACTION_NAMES)])
    scores = tuple(score(seat, route) for route in range(3))
    turn.kind = actions, None if is_turn_over(game, mover) else game.decision, scores, tiles
    turn.lead = goals_met(seat) > 0, sum(scores) - max(map(score_sum, rivals))
    turn.chance = judge(game)
    return turn


def shortlist(turns: Sequence[Turn], count: int) -> list[Turn]:
    """Turns of different kinds first: by the judge's eye and by the bare scores in turn, since either may be wrong."""
    ranked = sorted(turns, key=lambda turn: -turn.chance)
    best_of_kind: dict[object, Turn] = {}
    for turn in ranked:
        best_of_kind.setdefault(turn.kind, turn)
    by_lead = sorted(best_of_kind.values(), key=lambda turn: turn.lead, reverse=True)
    mixed = chain.from_iterable(zip(best_of_kind.values(), by_lead, ranked, strict=False))
    return list(islice(dict.fromkeys(chain(mixed, ranked)), count))


def best_by_first_choice(ranked: Sequence[Turn]) -> dict[str, Turn]:
    best: dict[str, Turn] = {}
    for turn in ranked:
        for choice in turn.ways:
            best.setdefault(choice, turn)
    return best


class TurnSearch:
    def __init__(self, position: Position, judge: Judge) -> None:
        """`position` leaves nothing unknown."""
        self._rules = position.rules
        self._judge = judge
        self._start = position.game
        self._finished: dict[object, Turn] = {}
        self._beginnings: list[tuple[str, Steps, Game]] = []
        self.is_exhaustive = True
        self._looked_at = 0
        if self._start.decision != terms.DRAWING:
            said = (
                ""
                if self._start.decision in (terms.ACTING, terms.BONUS)
                else terms.DECISION_NAMES[self._start.decision]
            )
            self._beginnings = list(_first_choices(position, self._start, said, ()))

    def _note(self, begun: dict[object, Turn], ways: dict[str, Steps], game: Game) -> Turn:
        found = self._finished if is_turn_over(game, self._start.seat) else begun
        if (turn := found.get(outcome := _outcome(game, self._start.seat))) is None:
            turn = found[outcome] = _judged(Turn(ways, game=game), self._start, self._judge)
            self._looked_at += 1
        else:
            turn.ways |= {choice: steps for choice, steps in ways.items() if choice not in turn.ways}
        if found is self._finished:
            turn.game = self._start  # so that thousands of finished turns hold no game each
        return turn

    def including(self, steps: Steps) -> Turn:
        """The turn that these steps make, kept whether or not the search would find it."""
        choices = (text for text, first, _ in self._beginnings if steps[: len(first)] == first)
        return self._note({}, {next(choices): steps}, reduce(_after, steps, self._start))

    def find_other_orders(self, turn: Turn) -> None:
        """Add the first choices from which the same steps, in another order, end in the same position."""
        mover = self._start.seat
        steps = Counter(turn.steps)
        goal = _outcome(reduce(_after, turn.steps, self._start), mover)
        for choice, first, game in self._beginnings:
            waiting = [(first, game)] if choice not in turn.ways and Counter(first) <= steps else []
            for _ in range(_MOST_REORDERINGS):
                if not waiting or choice in turn.ways:
                    break
                taken, game = waiting.pop()
                if not is_turn_over(game, mover):
                    left = [option for option in (terms.ENOUGH, *steps - Counter(taken)) if game.options >> option & 1]
                    waiting += [((*taken, option), _after(game, option)) for option in left]
                elif _outcome(game, mover) == goal:
                    turn.ways[choice] = taken

    def _followed(self, begun: list[Turn], width: int, every_first_choice: bool) -> list[Turn]:
        """Once it has looked at many positions, the search only brings the best few turns to their end."""
        is_past_budget = self._looked_at > _POSITIONS_PER_WIDTH * width
        followed = shortlist(begun, _FEWEST_FOLLOWED if is_past_budget else width)
        if every_first_choice:
            ended = best_by_first_choice(list(self._finished.values())) if is_past_budget else {}
            best = best_by_first_choice(sorted(begun, key=lambda turn: -turn.chance))
            followed = list(dict.fromkeys([*followed, *(turn for choice, turn in best.items() if choice not in ended)]))
        self.is_exhaustive &= len(followed) == len(begun)
        return followed

    def turns(self, width: int, every_first_choice: bool = False) -> list[Turn]:
        """While drawing, a turn is one step."""
        start = self._start
        if start.decision == terms.DRAWING:
            texts = {option: option_text(self._rules, start, option) for option in bits_of(start.options)}
            return [Turn({text: (option,)}, text, game=start) for option, text in texts.items()]
        begun: dict[object, Turn] = {}
        for choice, steps, game in self._beginnings:
            self._note(begun, {choice: steps}, game)
        while begun:
            followed = self._followed(list(begun.values()), width, every_first_choice)
            begun = {}
            for turn in followed:
                for more, game in _next_steps(turn.game):
                    self._note(begun, {choice: steps + more for choice, steps in turn.ways.items()}, game)
        return list(self._finished.values())
