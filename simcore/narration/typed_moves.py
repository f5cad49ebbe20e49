"""A move as a person types it, turned into an event of a record. The engine alone judges whether it is legal."""

import re
from collections.abc import Sequence

from lfsim.simcore.engine import actions
from lfsim.simcore.engine.state import Game
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key, fold_name
from lfsim.simcore.messages import suggestion
from lfsim.simcore.positions.position import Position
from lfsim.simcore.terms import (
    ACTING,
    ACTION_NAMES,
    BONUS,
    CELL_NAMES,
    DECISION_NAMES,
    DRAWING,
    ROUTE_NAMES,
)

# Where two start alike, the first is the one that a short form means.
DRAWING_VERBS = ("draw", "stop", "safe", "discard", "ignore")
_EXAMPLES = {
    "attract": "attract CARD [CARD...]",
    "extinguish": "extinguish VALUE [VALUE...]",
    "move": "move ROCKS",
    "plant": "plant TREE CELL",
    "steal": "steal trees, steal fire or steal flowers",
}
_ALL_VERBS = (*DRAWING_VERBS, *ACTION_NAMES, "steal", "pass", "decline")
_LONGEST_LINE = 500


def verbs_open(game: Game) -> Sequence[str]:
    """The kinds of move that belong to the decision at hand, legal or not."""
    if game.decision == DRAWING:
        return DRAWING_VERBS
    if game.decision == ACTING:
        return (*ACTION_NAMES, "pass")
    return (ACTION_NAMES[game.bonus], "decline") if game.decision == BONUS else (DECISION_NAMES[game.decision],)


def words_of(line: str, game: Game, commands: Sequence[str]) -> tuple[str, list[str]]:
    """A typed line's move or command, spelt out, and the words after it."""
    if len(line) > _LONGEST_LINE:
        raise InputError(f"That is over {_LONGEST_LINE} letters. Type one move a line.")
    words = [fold_name(word) for word in re.split(r"[\s,;]+", line) if word]
    # As a record writes it, with the seat first.
    first, *details = words[words[:1] == [str(game.seat + 1)] and len(words) > 1 :] or [""]
    known = [*verbs_open(game), *commands]
    if first in _ALL_VERBS and first not in known:
        raise InputError(f"This is no time to {first}.")
    if not (meant := [verb for verb in known if first and verb.startswith(first)]):
        raise InputError(f"There is no move '{first[:40]}'. {suggestion(first, known)}")
    return first if first in known else meant[0], details


def names_in(words: Sequence[str], known: Sequence[str], likely: Sequence[str] = ()) -> list[str]:
    """A name may be typed with spaces, or cut short while it fits only one of those `likely` or `known`."""
    if not words:
        return []
    names = {fold_key(name): name for name in known}
    for end in range(len(words), 0, -1):
        if name := names.get(fold_key("-".join(words[:end]))):
            return [name, *names_in(words[end:], known, likely)]
    fitting = sorted({name for name in likely or known if fold_key(name).startswith(fold_key(words[0]))})
    if len(fitting) > 1:
        raise InputError(f"'{words[0]}' could be {' or '.join(fitting)}. Type more of it.")
    if not fitting:
        raise InputError(f"There is no '{words[0][:40]}' here. {suggestion(words[0], likely or known)}")
    return [*fitting, *names_in(words[1:], known, likely)]


def event_of(verb: str, details: list[str], position: Position) -> str:
    """Any move but a draw, whose card is for chance to say."""
    game, rules = position.game, position.rules
    if verb == "attract":
        details = names_in(details, [animal.name for animal in rules.animals], position.market())
    elif verb == "plant":
        cells = [word for word in details if word in CELL_NAMES][-1:] or details[1:][-1:]
        trees = names_in([word for word in details if word not in cells], [tree.name for tree in rules.trees])
        details = trees + cells if len(trees) == len(cells) == 1 else []
    elif verb == "steal":
        victim = str(actions.victim(game) + 1)
        tiles = names_in([word for word in details if word not in (victim, "from", "seat")], ROUTE_NAMES)
        details = [victim, *tiles] if len(tiles) == 1 else []
    if bool(details) != (verb in _EXAMPLES) or (verb == "move" and len(details) > 1):
        raise InputError(f"Type it as: {_EXAMPLES.get(verb, verb)}.")
    return " ".join([str(game.seat + 1), verb, *details])
