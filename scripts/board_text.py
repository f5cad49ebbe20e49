"""The board and the moves that are open, as text for the person whose decision it is. It shows no hidden line."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from lfsim.scripts.printing import say, say_wrapped
from lfsim.simcore.engine import actions, drawing
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.positions.position import Position
from lfsim.simcore.rulebook.components import MARKET_LEVELS, AnimalRow, TreeRow
from lfsim.simcore.terms import (
    ACTING,
    ACTION_NAMES,
    ATTRACTING,
    BONUS,
    CELL_NAMES,
    DECLINE,
    DRAW,
    DRAWING,
    ELEMENT_NAMES,
    EXTINGUISHING,
    FRAGMENT,
    MOVING,
    PLANT,
    PLANTING,
    STEALING,
    TAKE,
)

# Keeps a card's words on one line when text is wrapped.
_GLUE = "\xa0"


def _counts(counts: Mapping[str, object]) -> str:
    return ", ".join(f"{name}{_GLUE}{count}" for name, count in counts.items())


def _say(first: str, text: str) -> None:
    say_wrapped(text, f"  {first:11}")


def described(one: AnimalRow | TreeRow, is_priced: bool = True) -> str:
    gives = [f"{amount} {name}" for name, amount in zip(ELEMENT_NAMES, one.elements, strict=True) if amount]
    gives += [one.symbol] * bool(one.symbol) if isinstance(one, AnimalRow) else ["repeat an action"] * one.repeat_action
    price = f" [{one.cost}]" * (is_priced and isinstance(one, AnimalRow))
    return f"{one.name}{price} ({', '.join(gives) or 'nothing'})".replace(" ", _GLUE)


def _forest(position: Position, trees: Mapping[str, str]) -> Iterator[str]:
    cells = [
        trees.get(cell) or f"·{cell}" + f" {bonus}" * (bonus != "none")
        for cell, bonus in zip(CELL_NAMES, position.rules.forest.bonuses, strict=True)
    ]
    widths = [max(map(len, cells[column::5])) for column in range(5)]
    for first in range(0, len(cells), 5):
        yield "  ".join(map(str.ljust, cells[first : first + 5], widths)).rstrip()


def _fire(board: Mapping[str, Any]) -> str:
    return f"{' '.join(map(str, board['circle']))} ({sum(board['circle'])} in all)" if board["circle"] else "none"


def say_board(position: Position, strategies: Sequence[str], in_full: bool) -> None:
    """Without `in_full`, it leaves out the rivals' forests and the rocks."""
    board, rules, game = position.board(hidden_too=False), position.rules, position.game
    for seat, name in zip(board["seats"], strategies, strict=True):
        is_own = seat["seat"] == game.seat + 1
        scores = {
            route: f"{points}/{goal}" for (route, points), goal in zip(seat["scores"].items(), rules.goals, strict=True)
        }
        held = {key: seat[key] for key in ("rock", "fragments", "varans")}
        say(f"Seat {seat['seat']} ({name}): {_counts(scores)}; {_counts(held)}", bold=is_own)
        if in_full or (game.decision != DRAWING):
            _say("totals", f"{_counts(seat['totals'])}; tiles: {_counts(seat['tiles'])}")
        if in_full:
            _say("line", ", ".join(seat["line"]) or "hidden until all have drawn")
        for number, row in enumerate(_forest(position, seat["forest"]) if in_full else ()):
            say(f"  {'' if number else 'forest':11}{row}")
    say(f"Fire on the circle: {_fire(board)}")
    if in_full:
        _say("rocks", ", ".join(f"{rock}{_GLUE}{bonus}" for rock, bonus in enumerate(rules.rocks)))
        _say("trees left", _counts({tree.name: left for tree, left in zip(rules.trees, game.tree_stock, strict=False)}))
    market = [rules.animals[rules.number_of("animals", name)] for name in board["market"]]
    for level in MARKET_LEVELS if in_full or game.decision == DRAWING else ():
        _say(f"level {level}", ", ".join(described(one) for one in market if one.level == level) or "none")


def say_deck(position: Position) -> None:
    """What a player may know: which cards are where, and the attracted ones on top."""
    seat, piles = position.game.seats[position.game.seat], position.game.piles[position.game.seat]

    def listed(cards: Iterable[int]) -> str:
        counted = Counter(cards).items()
        told = (described(position.rules.animals[card], False) + f"{_GLUE}x{n}" * (n > 1) for card, n in counted)
        return ", ".join(told) or "empty"

    unknown = seat.deck_size - seat.known
    if seat.known:
        _say("on top", ", ".join(map(position.name, reversed(piles.deck[unknown : seat.deck_size]))))
    _say("deck", listed(sorted(piles.deck[:unknown])))
    _say("discards", listed(sorted(piles.discard[: seat.discard_size])))


def _landing(position: Position, steps: int) -> str:
    game = position.after(steps).game
    jumped = "".join(f", over seat {who + 1}" for who in game.jumped[: game.jumps])
    return f"{steps} (to {position.rules.rocks[game.seats[position.game.seat].rock]}{jumped})".replace(" ", _GLUE)


def _say_action(position: Position) -> None:
    """An action that has been begun, and all that it may be spent on."""
    game, rules, options = position.game, position.rules, bits_of(position.game.options)
    if game.decision == ATTRACTING:
        cards = ", ".join(described(rules.animals[game.market[slot]]) for slot in options)
        _say("attract", f"cards for {game.budget} sun in all: {cards}")
    elif game.decision == EXTINGUISHING:
        _say("extinguish", f"tiles for {game.budget} water in all: {' '.join(map(str, position.circle()))}")
    elif game.decision == MOVING:
        _say("move", ", ".join(_landing(position, steps) for steps in options))
    elif game.decision == PLANTING:
        trees, cells = position.forests[game.seat], bits_of(position.after(options[0]).game.options)
        kinds = (
            described(rules.trees[at]) + f"{_GLUE}again" * (rules.trees[at].name in trees.values()) for at in options
        )
        _say("plant", f"a tree for {game.seats[game.seat].total[PLANT]} plant: {', '.join(kinds)}")
        _say("", f"on {', '.join(CELL_NAMES[cell] for cell in cells)}")
        for row in _forest(position, trees):
            say(f"  {'':11}{row}")


def _say_line(position: Position) -> None:
    game, seat = position.game, position.seat(position.game.seat, hidden_too=False)
    risk = f"; one more card busts {drawing.bust_chance(game):.0%} of the time" if game.options >> DRAW & 1 else ""
    _say("line", ", ".join(seat["line"]))
    _say("totals", _counts(seat["totals"] | {"fragments": seat["fragments"]}))
    _say("loneliness", f"{seat['loneliness']} of {position.rules.bust_limit}{risk}")


def say_moves(position: Position) -> str:
    """Tell what the person may do, and give the prompt."""
    game = position.game
    words = [option_text(position.rules, game, option) for option in bits_of(game.options)]
    if game.decision == DRAWING:
        _say_line(position)
        return ", ".join(["safe"] * ("draw" in words and not drawing.bust_chance(game)) + words)
    if game.decision == STEALING:
        return f"steal from seat {actions.victim(game) + 1}: {', '.join(words)}"
    if game.decision == ACTING:
        for kind in bits_of(game.options):
            if kind not in (FRAGMENT, DECLINE):
                _say_action(position.after(kind))
        left = game.seats[game.seat].actions
        return f"{left} action{'s' * (left > 1)} left: {', '.join(words)}"
    if game.bonus != FRAGMENT:
        _say_action(position.after(TAKE) if game.decision == BONUS else position)
    return f"bonus: {ACTION_NAMES[game.bonus]}{', decline' * (game.decision == BONUS)}"
