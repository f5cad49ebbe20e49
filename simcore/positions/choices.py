"""A strategy's answer to one decision, in the game's words. An event may take several."""

from lfsim.simcore import terms
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.rulebook.rules import Rules


def choice_text(rules: Rules, game: Game, choice: int) -> str:
    """A strategy's answer to the decision at hand, legal or not."""
    names = {
        terms.ACTING: terms.ACTION_NAMES,
        terms.ATTRACTING: [animal.name for animal in rules.animals],
        terms.STEALING: terms.ROUTE_NAMES,
        terms.PLANTING: [tree.name for tree in rules.trees],
        terms.PLACING: terms.CELL_NAMES,
    }.get(game.decision, ())
    if 0 <= choice < len(names):
        return names[choice]
    special = {terms.DONE: "done", terms.INHERIT: "inherit", terms.NO_CHOICE: "nothing (None)"}
    if game.decision not in (terms.ATTRACTING, terms.EXTINGUISHING, terms.MOVING):
        special |= terms.WORDS
    if game.decision == terms.ACTING:
        special[terms.DECLINE] = "pass"
    return special.get(choice, str(choice))


def option_text(rules: Rules, game: Game, option: int) -> str:
    return choice_text(rules, game, choice_of(game, option))


def options_text(rules: Rules, game: Game) -> str:
    return ", ".join(option_text(rules, game, option) for option in bits_of(game.options))
