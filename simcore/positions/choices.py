"""Options and choices in the game's words."""

from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
    ACTING,
    ACTION_NAMES,
    ATTRACTING,
    CELL_NAMES,
    DECLINE,
    DONE,
    EXTINGUISHING,
    INHERIT,
    MOVING,
    NO_CHOICE,
    PLACING,
    PLANTING,
    ROUTE_NAMES,
    STEALING,
    WORDS,
)


def choice_text(rules: Rules, game: Game, choice: int) -> str:
    """A strategy's answer to the decision at hand, legal or not."""
    names = {
        ACTING: ACTION_NAMES,
        ATTRACTING: [animal.name for animal in rules.animals],
        STEALING: ROUTE_NAMES,
        PLANTING: [tree.name for tree in rules.trees],
        PLACING: CELL_NAMES,
    }.get(game.decision, ())
    if 0 <= choice < len(names):
        return names[choice]
    special = {DONE: "done", INHERIT: "inherit", NO_CHOICE: "nothing (None)"}
    if game.decision not in (ATTRACTING, EXTINGUISHING, MOVING):
        special |= WORDS
    if game.decision == ACTING:
        special[DECLINE] = "pass"
    return special.get(choice, str(choice))


def option_text(rules: Rules, game: Game, option: int) -> str:
    return choice_text(rules, game, choice_of(game, option))


def options_text(rules: Rules, game: Game) -> str:
    return ", ".join(option_text(rules, game, option) for option in bits_of(game.options))
