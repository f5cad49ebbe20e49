"""Playing a record's events through the engine, which refuses the first that is illegal."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lfsim.simcore import terms
from lfsim.simcore.engine import actions, drawing, upkeep
from lfsim.simcore.engine.state import NOBODY
from lfsim.simcore.engine.step import ILLEGAL, option_of
from lfsim.simcore.engine.streams import luck_for
from lfsim.simcore.errors import InputError, RecordError
from lfsim.simcore.positions.building import build
from lfsim.simcore.positions.events import Event, parse_event
from lfsim.simcore.positions.moves import DRAWING_OPTIONS, fragments_gained, take_step, verbs_at
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records import refusals
from lfsim.simcore.records.reading import GameRecord, full_stop
from lfsim.simcore.rulebook.components import MARKET_LEVELS


class IllegalEvent(RecordError):
    number = 0  # of the event, from 1
    reason = ""


def _first_to_draw(record: GameRecord) -> int:
    """Who was drawn to hold the Sacred Tree: lines are listed in turn order."""
    try:
        return range(1, record.players + 1).index(parse_event(record.events[0]).seat or 1)
    except (IndexError, ValueError):
        return 0  # an unsound first event is refused when it is played


def _first_position(record: GameRecord) -> Position:
    if not record.start:
        return Position(record.rules, record.players, record.handicap)
    position = build(record.start, record.rules, record.handicap)
    if record.events and not position.is_known:
        raise InputError('events can follow "start" only if it names the market, lines and discards.')
    return position.dealt(0) if position.is_known else position


class Replay:
    def __init__(self, record: GameRecord, at_check: Callable[[Position], None] = lambda position: None) -> None:
        """`at_check` is called at each victory check."""
        self._at_check = at_check
        self._source = record.source
        self.played = 0  # of the record's events
        self.events: list[Event] = []  # those, after the reveals that lay out the market
        self.due: list[Event] = []  # what the engine has produced, and the record has still to say
        try:
            self.position = _first_position(record)
            self.game = self.position.game
            self.rules = self.position.rules
            if self.game.sacred_tree == NOBODY:
                self.game.sacred_tree = _first_to_draw(record)
            if self.position.fragments_typed:
                self.due = fragments_gained(self.position, self.position.fragments_typed)
            if not record.start:
                self._lay_out_market(record.market)
        except InputError as error:
            raise InputError(f"{record.source}: ", error) from None

    def _lay_out_market(self, names: list[str]) -> None:
        rules = self.rules
        sizes = [min(rules.market_width, len(rules.cards_of(level))) for level in MARKET_LEVELS]
        cards = [rules.number_of("animals", name) for name in names[: sum(sizes) + 1]]
        cards.sort(key=lambda card: rules.animals[card].level)
        levels = [level for level, size in zip(MARKET_LEVELS, sizes, strict=True) for _ in range(size)]
        if [rules.animals[card].level for card in cards] != levels:
            raise InputError(f'"market" must name {sizes[0]}, {sizes[1]} and {sizes[2]} cards of levels 1, 2 and 3.')
        try:
            for card in cards:
                self._reveal(card)
                self.events.append(self.due.pop())
        except InputError as error:
            raise InputError(f'"market": {error}. Name each card once.') from None

    def play(self, event: Event | str) -> Event:
        """Gives the event as it came about: with the rules' own names, and whether it was a bonus."""
        self.played += 1
        try:
            self._play(parse_event(event) if isinstance(event, str) else event)
        except InputError as error:
            reason = str(error).rstrip(".")
            refusal = IllegalEvent(f"{self._source}: event {self.played} is illegal: {reason}{full_stop(reason)}")
            refusal.number, refusal.reason = self.played, reason
            raise refusal from None
        self.events.append(self.due.pop(0))
        self._end_round_if_over()
        return self.events[-1]

    def play_due(self) -> None:
        """Say what has come about by itself, as a record must."""
        while self.due:
            self.play(self.due[0])

    def outcome(self) -> dict[str, Any]:
        return {
            "finished": bool(self.game.winners),
            "winners": self.position.winners,
            "rounds": self.game.round,
            "scores": [self.position.scores(who) for who in range(self.game.players)],
        }

    def _end_round_if_over(self) -> None:
        if self.game.decision == terms.ROUND_OVER and not self.due:
            self._at_check(self.position)
            self.position.step()

    def _is_awaited(self, event: Event) -> bool:
        return event.seat == self.game.seat + 1 and event.verb in verbs_at(self.game)

    def _play(self, event: Event) -> None:
        game = self.game
        # An optional action that the record leaves out was not taken.
        while not self.due and self.position.allows(terms.DECLINE) and not self._is_awaited(event):
            self._take(terms.DECLINE)
            del self.due[0]
            self._end_round_if_over()
        if self.due:
            if event != self.due[0]:
                giver = "an ability or a bonus" if game.rules.starts_turns else "its bonus"
                raise InputError(f"seat {self.due[0].seat} must first take the fragment that {giver} gives")
        elif game.decision == terms.GAME_OVER:
            raise InputError(f"the game ended in round {game.round}")
        elif game.decision == terms.REVEALING:
            if event.verb != "reveal":
                raise InputError("the round is over, and the market must be refilled first")
            self._reveal(self.rules.number_of("animals", event.cards[0]))
        elif not self._is_awaited(event):
            raise InputError(f"it is for seat {game.seat + 1} to {refusals.task(game)}")
        elif event.verb == "draw":
            self._draw(event.cards[0])
        elif game.decision == terms.DRAWING:
            self._choose(DRAWING_OPTIONS[event.verb], refusals.drawing)
        elif event.verb in ("decline", "pass"):
            self._choose(terms.DECLINE, refusals.action)
        elif event.tile:
            if event.victim != (jumped := actions.victim(game) + 1):
                raise self._refuse(f"must now steal from seat {jumped}, the next that it jumped")
            self._choose(terms.ROUTE_NAMES.index(event.tile), refusals.tile)
        else:
            self._act(event)

    def _refuse(self, reason: str) -> InputError:
        return InputError(f"seat {self.game.seat + 1} {reason}")

    def _take(self, option: int, luck: int = 0) -> None:
        take_step(self.position, option, luck, self.due)

    def _choose(self, option: int, why_not: Callable[[Position, int], str]) -> None:
        if not self.position.allows(option):
            raise self._refuse(why_not(self.position, option))
        self._take(option)

    def _reveal(self, card: int) -> None:
        level = upkeep.level_to_reveal(self.game)
        stack = self.game.stacks[level][: self.game.stack_size[level]]
        if card not in stack:
            raise InputError(f"the {self.position.name(card)} is not in the level {level + 1} stack, which is next")
        self._take(0, luck_for(stack.index(card), len(stack)))

    def _draw(self, name: str) -> None:
        if not self.position.allows(terms.DRAW):
            raise self._refuse(refusals.drawing(self.position, terms.DRAW))
        card = self.rules.number_of("animals", name)
        pile, first, end = drawing.next_cards(self.position.mover, self.game.piles[self.game.seat])
        if card not in pile[first:end]:
            raise self._refuse(refusals.card_not_on_top(self.position, card))
        self._take(terms.DRAW, luck_for(first + pile[first:end].index(card), end))

    def _act(self, event: Event) -> None:
        extra = 0 if self.game.decision == terms.ACTING else self.game.bonus_extra
        if self.game.decision == terms.ACTING:
            self._choose(terms.ACTION_NAMES.index(event.verb), refusals.action)
        elif self.game.decision == terms.BONUS:
            self._take(terms.TAKE)
        if event.rocks is not None:
            self._choose(event.rocks, refusals.move)
        elif event.tree and event.cell:
            self._choose(self.rules.number_of("trees", event.tree), partial(refusals.tree, extra=extra))
            self._choose(terms.CELL_NAMES.index(event.cell), refusals.cell)
        elif event.cards:
            self._spend_budget([self.rules.number_of("animals", name) for name in event.cards], refusals.card)
        elif event.fire:
            self._spend_budget(list(event.fire), refusals.fire_tile)

    def _spend_budget(self, choices: list[int], why_not: Callable[[Position, int], str]) -> None:
        """One attract or extinguish action. The engine ends it by itself once nothing more is affordable."""
        who = self.game.seat
        is_under_way = True
        for choice in choices:
            if not is_under_way or (option := option_of(self.game, choice)) == ILLEGAL:
                raise InputError(f"seat {who + 1} {why_not(self.position, choice)}")
            self._take(option)
            is_under_way = self.position.allows(terms.ENOUGH)
        if is_under_way:
            self._take(terms.ENOUGH)


def replay(record: GameRecord, at_check: Callable[[Position], None] = lambda position: None) -> Replay:
    """Raises IllegalEvent at the first event that breaks a rule."""
    played = Replay(record, at_check)
    for event in record.events:
        played.play(event)
    return played
