"""Playing a record's events through the engine, which refuses the first that is illegal."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from lfsim.simcore.engine import actions, drawing, upkeep
from lfsim.simcore.engine.state import NOBODY
from lfsim.simcore.engine.step import ILLEGAL, option_of
from lfsim.simcore.engine.streams import luck_for
from lfsim.simcore.errors import InputError, ReadableError
from lfsim.simcore.files import fold_name
from lfsim.simcore.messages import suggestion
from lfsim.simcore.positions.building import build
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records import refusals
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.rulebook.components import MARKET_LEVELS
from lfsim.simcore.terms import (
    ACTING,
    ACTION_NAMES,
    ATTRACTING,
    BONUS,
    CELL_NAMES,
    DECLINE,
    DISCARD,
    DRAW,
    DRAWING,
    ENOUGH,
    EXTINGUISHING,
    FRAGMENT,
    GAME_OVER,
    IGNORE,
    MOVING,
    PLANTING,
    REVEALING,
    ROUND_OVER,
    ROUTE_NAMES,
    STEALING,
    STOP,
    TAKE,
)

# How each event is written. A last `...` stands for more of the same.
FORMS = {
    "draw": "SEAT draw CARD",
    "discard": "SEAT discard",
    "ignore": "SEAT ignore",
    "stop": "SEAT stop",
    "fragment": "SEAT fragment",
    "attract": "SEAT attract CARD...",
    "extinguish": "SEAT extinguish VALUE...",
    "move": "SEAT move ROCKS",
    "steal": "SEAT steal SEAT TILE",
    "plant": "SEAT plant TREE CELL",
    "decline": "SEAT decline",
    "pass": "SEAT pass",
}
_DRAWING_OPTIONS = {"draw": DRAW, "stop": STOP, "discard": DISCARD, "ignore": IGNORE}
_BONUS_VERBS = {ATTRACTING: "attract", EXTINGUISHING: "extinguish", PLANTING: "plant", MOVING: "move"}


class IllegalEvent(ReadableError):
    """`number` counts events from 1."""

    number = 0


def _number(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", word):
        raise IllegalEvent(f"'{word[:40]}' stands where a number belongs")
    return int(word)


def _place_in(names: Sequence[str], word: str, what: str) -> int:
    if word not in names:
        raise IllegalEvent(f"there is no {what} '{word[:40]}'. {suggestion(word, names)}".rstrip("."))
    return names.index(word)


def _first_to_draw(record: GameRecord) -> int:
    """Who was drawn to hold the Sacred Tree: lines are listed in turn order."""
    seats = [str(who + 1) for who in range(record.players)]
    return next((seats.index(word) for event in record.events[:1] for word in event.split()[:1] if word in seats), 0)


def _first_position(record: GameRecord) -> Position:
    if not record.start:
        return Position(record.rules, record.players, record.handicap)
    try:
        position = build(record.start, record.rules, record.handicap)
    except InputError as error:
        raise InputError(f"{record.source}: {error}") from None
    if record.events and not position.is_known:
        raise InputError(f'{record.source}: events can follow "start" only if it names the market, lines and discards.')
    return position.dealt(0) if position.is_known else position


class Replay:
    def __init__(self, record: GameRecord, at_check: Callable[[Position], None] = lambda position: None) -> None:
        """`at_check` is called at each victory check."""
        self.position = _first_position(record)
        self.game, self.rules, self._at_check = self.position.game, self.position.rules, at_check
        if self.game.sacred_tree == NOBODY:
            self.game.sacred_tree = _first_to_draw(record)
        self.played = 0
        # The engine hands out a bonus's fragments at once; a record has an event for each.
        self._fragments_due, self._due_to = 0, 0
        try:
            if not record.start:
                self._lay_out_market(record.market)
        except InputError as error:
            raise InputError(f"{record.source}: {error}") from None

    def _lay_out_market(self, names: list[str]) -> None:
        rules = self.rules
        sizes = [min(rules.market_width, len(rules.cards_of(level))) for level in MARKET_LEVELS]
        cards = sorted((rules.number_of("animals", name) for name in names), key=lambda card: rules.animals[card].level)
        levels = [level for level, size in zip(MARKET_LEVELS, sizes, strict=True) for _ in range(size)]
        if [rules.animals[card].level for card in cards] != levels:
            raise InputError(f'"market" must name {sizes[0]}, {sizes[1]} and {sizes[2]} cards of levels 1, 2 and 3.')
        try:
            for card in cards:
                self._reveal(card)
        except IllegalEvent as error:
            raise InputError(f'"market": {error}. Name each card once.') from None

    def play(self, event: str) -> None:
        self.played += 1
        try:
            self._play([fold_name(word) for word in event.split()])
            self._end_round_if_over()
        except (IllegalEvent, InputError) as error:
            refusal = IllegalEvent(str(error).rstrip("."))
            refusal.number = self.played
            raise refusal from None

    @property
    def awaits_fragment(self) -> bool:
        return self._fragments_due > 0

    def outcome(self) -> dict[str, Any]:
        position = self.position
        return {
            "finished": bool(position.winners),
            "winners": position.winners,
            "rounds": self.game.round,
            "scores": [position.scores(who) for who in range(self.game.players)],
        }

    def _end_round_if_over(self) -> None:
        if self.game.decision == ROUND_OVER and not self._fragments_due:
            self._at_check(self.position)
            self.position.step()

    def _play(self, words: list[str]) -> None:
        if len(words) == 2 and words[0] == "reveal":
            self._check_turn(None, "reveal")
            return self._reveal(self.rules.number_of("animals", words[1]))
        if len(words) < 2 or words[0] == "reveal":
            raise IllegalEvent("an event is a seat and what it does, such as '1 draw bear', or 'reveal CARD'")
        who, verb, details = _number(words[0]) - 1, words[1], words[2:]
        _place_in(list(FORMS), verb, "event")
        form = FORMS[verb].split()
        if len(words) < len(form) or (len(words) > len(form) and not form[-1].endswith("...")):
            raise IllegalEvent(f"this event is written '{FORMS[verb]}'")
        if self._fragments_due and (who, verb) == (self._due_to, "fragment"):
            self._fragments_due -= 1
            return None
        self._check_turn(who, verb)
        if verb in _DRAWING_OPTIONS:
            return self._draw(_DRAWING_OPTIONS[verb], details)
        if verb == "pass" and not self._is_open(DECLINE):
            raise self._refuse("must act while it can: passing needs the rule actions=optional")
        if verb in ("decline", "pass"):
            return self._take(DECLINE)
        if verb == "steal":
            return self._steal(*details)
        return self._act(ACTION_NAMES.index(verb), details)

    def _check_turn(self, who: int | None, verb: str) -> None:
        game = self.game
        if self._fragments_due:
            raise IllegalEvent(f"seat {self._due_to + 1} must first take the fragment that its bonus gives")
        while (
            game.decision in (ACTING, BONUS)
            and self._is_open(DECLINE)
            and (who != game.seat or verb not in self._awaited()[0])
        ):
            # An optional action that the record leaves out was not taken.
            self._take(DECLINE)
            self._end_round_if_over()
        if game.decision == GAME_OVER:
            raise IllegalEvent(f"the game ended in round {game.round}")
        if game.decision == REVEALING:
            if verb != "reveal":
                raise IllegalEvent("the round is over, and the market must be refilled first")
            return
        verbs, task = self._awaited()
        if who != game.seat or verb not in verbs:
            raise IllegalEvent(f"it is for seat {game.seat + 1} to {task}")

    def _awaited(self) -> tuple[Sequence[str], str]:
        game = self.game
        if game.decision == DRAWING:
            return list(_DRAWING_OPTIONS), "draw its line, and to end it with 'stop'"
        if game.decision == ACTING:
            return [*ACTION_NAMES, "pass"], "take an action"
        if game.decision == STEALING:
            return ["steal"], f"steal a tile from seat {actions.victim(game) + 1}"
        if game.decision == BONUS:
            return ["decline", ACTION_NAMES[game.bonus]], "take or decline its bonus"
        return [_BONUS_VERBS[game.decision]], f"take its bonus action, {_BONUS_VERBS[game.decision]}"

    def _refuse(self, reason: str) -> IllegalEvent:
        return IllegalEvent(f"seat {self.game.seat + 1} {reason}")

    def _is_open(self, option: int) -> bool:
        return bool(self.game.options >> option & 1)

    def _take(self, option: int) -> None:
        who = self.game.seat
        held = self.game.seats[who].fragments
        self.position.step(option)
        self._fragments_due, self._due_to = self.game.seats[who].fragments - held, who

    def _reveal(self, card: int) -> None:
        game, level = self.game, upkeep.level_to_reveal(self.game)
        stack = game.stacks[level][: game.stack_size[level]]
        if card not in stack:
            raise IllegalEvent(f"the {self.position.name(card)} is not in the level {level + 1} stack, which is next")
        self.position.step(luck=luck_for(stack.index(card), len(stack)))

    def _draw(self, option: int, names: list[str]) -> None:
        game, luck = self.game, 0
        if not self._is_open(option):
            raise self._refuse(refusals.drawing(self.position, option))
        if option == DRAW:
            card = self.rules.number_of("animals", names[0])
            pile, first, end = drawing.next_cards(game.seats[game.seat], game.piles[game.seat])
            if card not in pile[first:end]:
                raise self._refuse(refusals.card_not_on_top(self.position, card))
            luck = luck_for(first + pile[first:end].index(card), end)
        self.position.step(option, luck)

    def _steal(self, victim: str, tile: str) -> None:
        route, jumped = _place_in(ROUTE_NAMES, tile, "victory tile"), actions.victim(self.game) + 1
        if _number(victim) != jumped:
            raise self._refuse(f"must now steal from seat {jumped}, the next that it jumped")
        if not self._is_open(route):
            raise self._refuse(f"cannot steal a {tile} tile: seat {jumped} holds none")
        self._take(route)

    def _act(self, kind: int, details: list[str]) -> None:
        game = self.game
        if game.decision == ACTING and not self._is_open(kind):
            raise self._refuse(refusals.action(self.position, kind))
        if game.decision in (ACTING, BONUS):
            self._take(kind if game.decision == ACTING else TAKE)
        if kind == FRAGMENT:
            self._fragments_due -= 1
        elif game.decision == MOVING:
            if not self._is_open(steps := _number(details[0])):
                raise self._refuse(refusals.move(self.position, steps))
            self._take(steps)
        elif game.decision == PLANTING:
            self._plant(self.rules.number_of("trees", details[0]), _place_in(CELL_NAMES, details[1], "cell"))
        else:
            self._spend_budget(details)

    def _plant(self, tree: int, cell: int) -> None:
        for option, why_not in ((tree, refusals.tree), (cell, refusals.cell)):
            if not self._is_open(option):
                raise self._refuse(why_not(self.position, option))
            self._take(option)

    def _spend_budget(self, details: list[str]) -> None:
        """One attract or extinguish action. The engine ends it by itself once nothing more is affordable."""
        game, decision, who = self.game, self.game.decision, self.game.seat
        for word in details:
            choice = self.rules.number_of("animals", word) if decision == ATTRACTING else _number(word)
            option = option_of(game, choice) if game.decision == decision else ILLEGAL
            if option == ILLEGAL:
                why_not = refusals.card if decision == ATTRACTING else refusals.fire_tile
                raise IllegalEvent(f"seat {who + 1} {why_not(self.position, choice, game.budget)}")
            self._take(option)
        if game.decision == decision:
            self._take(ENOUGH)


def replay(record: GameRecord, at_check: Callable[[Position], None] = lambda position: None) -> Replay:
    """Raises IllegalEvent at the first event that breaks a rule."""
    played = Replay(record, at_check)
    for event in record.events:
        played.play(event)
    return played
