"""Moves as a person types them, turned into events. The engine alone judges whether they are legal."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lfsim.simcore.engine import actions
from lfsim.simcore.engine.state import Game
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key, fold_name
from lfsim.simcore.messages import Value, suggestion
from lfsim.simcore.positions.events import FORMS, Event, event_from, fits
from lfsim.simcore.positions.moves import verbs_at
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records import refusals
from lfsim.simcore.records.reading import full_stop
from lfsim.simcore.records.replaying import IllegalEvent, Replay
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ACTING, CELL_NAMES, DRAWING, ROUTE_NAMES, STEALING

_TYPED_FORMS = FORMS | {"safe": "", "steal": "TILE"}
_PUNCTUATION = ("(", ")", ",", ";")
_LONGEST_LINE = 4000
_LONGEST_NAME = 30  # in words


def _tokens(line: str, names: set[str]) -> Iterator[str]:
    for word in map(fold_name, line.split()):
        # A designer's name may hold punctuation of its own.
        name = next((bare for end in ("", ",", ")", "),") if (bare := word.removesuffix(end)) in names), None)
        yield from [name, *word[len(name) :]] if name else re.findall(r"[(),;]|[^(),;]+", word)


def moves_in(line: str, rules: Rules) -> list[list[str]]:
    """The words of each move in a line. One begins after "then", or with a whole verb after punctuation."""
    if len(line) > _LONGEST_LINE:
        raise InputError(f"That is over {_LONGEST_LINE:,} letters. Type one turn a line.")
    names = {row.name for row in rules.animals} | {row.name for row in rules.trees}
    moves: list[list[str]] = [[]]
    for before, word in pairwise(["", *_tokens(line, names)]):
        if word == "then" and (before in _PUNCTUATION or word not in names):
            moves.append([])
        elif before in _PUNCTUATION and word in (*FORMS, "bonus"):
            moves.append([word])
        elif word not in _PUNCTUATION:
            moves[-1].append(word)
    return [words for words in moves if words] or [[line.strip()]]


def verb_of(words: list[str], game: Game, commands: Sequence[str] = ()) -> tuple[str, list[str]]:
    """A typed move's verb or command, spelt out, and the words after it. A short form means the first that fits."""
    if len(words) > 1 and words[0] == str(game.seat + 1):
        words = words[1:]
    if len(words) > 1 and words[0] in ("bonus", "bonus:"):
        if game.decision in (DRAWING, ACTING, STEALING):
            raise InputError("There is no bonus to take now.")
        words = words[1:]
    first, *details = ["steal", *words] if game.decision == STEALING and words[0] in ROUTE_NAMES else words
    known = [*verbs_at(game), *(["safe"] if game.decision == DRAWING else []), *commands]
    if first in _TYPED_FORMS and first not in known:
        raise InputError(f"This is no time to {first}: it is for seat {game.seat + 1} to {refusals.task(game)}.")
    if not (meant := [verb for verb in known if first and verb.startswith(first)]):
        raise InputError("There is no move ", Value(first), ". ", suggestion(first, known))
    return first if first in known else meant[0], details


def names_in(words: Sequence[str], known: Sequence[str], likely: Sequence[str] = ()) -> list[str]:
    """A name may be typed with spaces, or cut short while it fits only one of those `likely` or `known`."""
    by_key = {fold_key(name): name for name in known} | {name: name for name in known}
    names = []
    while words:
        for end in range(min(len(words), _LONGEST_NAME), 0, -1):
            if name := by_key.get(joined := "-".join(words[:end])) or by_key.get(fold_key(joined)):
                break
        else:
            fitting = sorted({name for name in likely or known if fold_key(name).startswith(fold_key(words[0]))})
            if len(fitting) > 1:
                raise InputError(Value(words[0]), f" could be {' or '.join(fitting)}. Type more of it.")
            if not fitting:
                raise InputError("There is no ", Value(words[0]), " here. ", suggestion(words[0], likely or known))
            name = fitting[0]
        names.append(name)
        words = words[end:]
    return names


def _event_of(verb: str, details: list[str], position: Position) -> Event:
    if verb == "attract":
        details = names_in(details, [animal.name for animal in position.rules.animals], position.market())
    elif verb == "plant" and len(details) > 1:
        if details[0] in CELL_NAMES and details[-1] not in CELL_NAMES:
            details = details[1:] + details[:1]
        *words, cell = details
        words = words[:-1] if words[1:] and words[-1] == "on" else words
        details = [*names_in(words, [tree.name for tree in position.rules.trees]), cell]
    elif verb == "steal":
        victims = [word for word in details if word.isdigit()] or [str(actions.victim(position.game) + 1)]
        details = victims + names_in([word for word in details if word not in (*victims, "from", "seat")], ROUTE_NAMES)
    if verb in ("draw", "safe"):
        raise InputError(f"Type {verb} by itself: chance picks the card.")
    if not fits(verb, details):
        raise InputError(f"Type it as: {f'{verb} {_TYPED_FORMS[verb]}'.strip()}.")
    return event_from(position.game.seat + 1, verb, details)


def play_typed(moves: list[list[str]], replay: Replay) -> None:
    """Play moves of the seat to move, up to a whole turn. A fragment that comes by itself may be typed or left out."""
    game = replay.game
    turn = (game.round, game.seat, game.decision == DRAWING)
    fragment = Event(game.seat + 1, "fragment")
    for words in moves:
        if words == ["bonus", "fragment"] and fragment in replay.due:
            for event in replay.due[: replay.due.index(fragment) + 1]:
                replay.play(event)
            continue
        replay.play_due()
        if not replay.position.is_at_choice or (game.round, game.seat, game.decision == DRAWING) != turn:
            raise InputError("Your turn would be over before ", Value(" ".join(words)), ".")
        try:
            replay.play(_event_of(*verb_of(words, game), replay.position))
        except IllegalEvent as error:
            raise InputError(f"{error.reason[:1].upper()}{error.reason[1:]}{full_stop(error.reason)}") from None
    replay.play_due()
