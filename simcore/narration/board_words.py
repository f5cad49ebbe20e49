"""Cards, the board and the legal moves in words, as the seat to move sees them. No hidden line is shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from lfsim.simcore.engine import drawing
from lfsim.simcore.messages import counted
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import legal_moves
from lfsim.simcore.positions.position import Position, Steps
from lfsim.simcore.rulebook.board import NO_BONUS_NAME
from lfsim.simcore.rulebook.components import MARKET_LEVELS, AnimalRow, TreeRow
from lfsim.simcore.terms import ACTING, CELL_NAMES, DRAW, DRAWING, ELEMENT_NAMES, PLANT, STEALING

# Each row's indented label, and its text. A heading has no label.
Rows = Iterator[tuple[str, str]]
# Keeps a card's words on one line when text is wrapped.
GLUE = "\xa0"


def counts_text(counts: Mapping[str, object], glue: str = " ") -> str:
    return ", ".join(f"{name}{glue}{count}" for name, count in counts.items() if count is not None)


def fire_text(circle: Sequence[int]) -> str:
    return " ".join(map(str, circle)) or "none"


def rock_text(rock: int, bonus: str) -> str:
    """With its bonus, so that somebody who counted from 1 can tell."""
    return f"{rock} ({'no bonus' if bonus == NO_BONUS_NAME else bonus})"


def card_text(card: AnimalRow | TreeRow, is_priced: bool = True) -> str:
    """An animal or a tree with all that it gives, wherever one is shown."""
    gives = [f"{amount} {name}" for name, amount in zip(ELEMENT_NAMES, card.elements, strict=True) if amount]
    if isinstance(card, TreeRow) and card.repeat_action:
        gives.append("repeat an action")
    elif isinstance(card, AnimalRow) and card.symbol:
        gives.append(card.symbol)
    name = f"{card.name} [{card.cost}]" if is_priced and isinstance(card, AnimalRow) else card.name
    return f"{name} ({', '.join(gives) or 'nothing'})".replace(" ", GLUE)


def _row(label: str, text: str) -> tuple[str, str]:
    return f"  {label:11}", text


def _forest(position: Position, who: int, label: str) -> Rows:
    cells = [
        position.forests[who].get(cell) or f"·{cell} {bonus}".removesuffix(" none")
        for cell, bonus in zip(CELL_NAMES, position.rules.forest.bonuses, strict=True)
    ]
    widths = [max(map(len, cells[column::5])) for column in range(5)]
    for first in range(0, len(cells), 5):
        text = "  ".join(map(str.ljust, cells[first : first + 5], widths)).rstrip()
        yield _row("" if first else label, text.replace(" ", GLUE))


def board_rows(position: Position, strategies: Sequence[str], in_full: bool) -> Rows:
    """Without `in_full`, it leaves out the lines, the forests and the rocks."""
    game = position.game
    rules = position.rules
    for who, name in enumerate(strategies):
        seat = position.seat(who, hidden_too=False)
        scores = {route: f"{seat['scores'][route]}/{goal}" for route, goal in position.goals(who).items()}
        held = {"rock": rock_text(seat["rock"], position.rock_bonus(who))}
        held |= {key: seat[key] for key in ("fragments", "varans")}
        yield "", f"Seat {who + 1} ({name}): {counts_text(scores)}; {counts_text(held)}"
        if in_full or game.decision != DRAWING:
            yield _row("totals", f"{counts_text(seat['totals'], GLUE)}; tiles: {counts_text(seat['tiles'], GLUE)}")
        if in_full:
            yield _row("line", ", ".join(seat["line"]) or "hidden until all have drawn")
            yield from _forest(position, who, "forest")
    circle = position.circle()
    yield "", f"Fire on the circle: {fire_text(circle)}" + (f" ({sum(circle)} in all)" if circle else "")
    if in_full:
        yield _row("rocks", ", ".join(f"{rock}{GLUE}{bonus}" for rock, bonus in enumerate(rules.rocks)))
        stocks = {tree.name: game.tree_stock[kind] for kind, tree in enumerate(rules.trees)}
        yield _row("trees left", counts_text(stocks, GLUE))
    market = [position.animal(name) for name in position.market()]
    for level in MARKET_LEVELS if in_full or game.decision == DRAWING else ():
        yield _row(f"level {level}", ", ".join(card_text(card) for card in market if card.level == level) or "none")


def echo_rows(board: Mapping[str, Any]) -> Rows:
    """A position as `position_json` gives it, in the words of its file, for whoever typed it to check."""
    fire = fire_text(board["circle"])
    yield "", f"Round {board['round']}. Seat {board['sacred_tree']} acts first. Fire on the circle: {fire}."
    yield "Market: ", ", ".join(board["market"]) or "no card named"
    for seat in board["seats"]:
        yield f"Seat {seat['seat']}: ", f"{counts_text(seat['scores'])} (victory tiles: {counts_text(seat['tiles'])})"
        yield "  line   ", ", ".join(seat["line"]) or "not seen"
        held = {key: seat[key] for key in ("loneliness", "fragments", "deck", "discard", "varans")}
        yield "  has    ", counts_text(seat["totals"] | held)
        yield "  rock   ", rock_text(seat["rock"], seat["rock_bonus"])
        yield "  forest ", counts_text(seat["forest"])


def _pile_text(position: Position, cards: Iterable[int]) -> str:
    copies = Counter(card_text(position.rules.animals[card], is_priced=False) for card in sorted(cards))
    return ", ".join(f"{text}{GLUE}x{count}" if count > 1 else text for text, count in copies.items()) or "empty"


def deck_rows(position: Position) -> Rows:
    """What a player may know: which cards are where, and the attracted ones on top."""
    seat, piles = position.mover, position.game.piles[position.game.seat]
    unknown = seat.deck_size - seat.known
    if seat.known:
        yield _row("on top", ", ".join(map(position.name, reversed(piles.deck[unknown : seat.deck_size]))))
    yield _row("deck", _pile_text(position, piles.deck[:unknown]))
    yield _row("discards", _pile_text(position, piles.discard[: seat.discard_size]))


def _landing(position: Position, steps: Steps) -> str:
    game = position.after(*steps).game
    jumped = "".join(f", over seat {who + 1}" for who in game.jumped[: game.jumps])
    return f"{steps[-1]} (to {position.rules.rocks[game.seats[position.game.seat].rock]}{jumped})".replace(" ", GLUE)


def _action_rows(position: Position, verb: str, moves: dict[Event, Steps]) -> Rows:
    """All that one kind of action may be spent on."""
    who = position.game.seat
    budget = position.after(*next(iter(moves.values()))[:-1]).game.budget
    if verb == "attract":
        cards = ", ".join(card_text(position.animal(name)) for event in moves for name in event.cards)
        yield _row(verb, f"cards for {budget} sun in all: {cards}")
    elif verb == "extinguish":
        yield _row(verb, f"tiles for {budget} water in all: {fire_text(position.circle())}")
    elif verb == "move":
        yield _row(verb, ", ".join(_landing(position, steps) for steps in moves.values()))
    elif verb == "plant":
        trees = [tree for tree in position.rules.trees if any(event.tree == tree.name for event in moves)]
        owned = position.forests[who].values()
        kinds = (f"{card_text(tree)}{GLUE}again" if tree.name in owned else card_text(tree) for tree in trees)
        yield _row(verb, f"a tree for {position.mover.total[PLANT]} plant: {', '.join(kinds)}")
        yield _row("", f"on {', '.join(str(event.cell) for event in moves if event.tree == trees[0].name)}")
        yield from _forest(position, who, "")


def move_rows(position: Position) -> Rows:
    """What the seat to move needs to know to choose."""
    game = position.game
    if game.decision == DRAWING:
        seat = position.seat(game.seat, hidden_too=False)
        risk = f"; one more card busts {drawing.bust_chance(game):.0%} of the time" if position.allows(DRAW) else ""
        yield _row("line", ", ".join(seat["line"]))
        yield _row("totals", counts_text(seat["totals"] | {"fragments": seat["fragments"]}))
        yield _row("loneliness", f"{seat['loneliness']} of {position.bust_limit(game.seat)}{risk}")
    for verb, moves in groupby(legal_moves(position).items(), lambda move: move[0].verb):
        yield from _action_rows(position, verb, dict(moves))


def prompt_of(position: Position) -> str:
    moves = list(legal_moves(position))
    verbs = ", ".join(dict.fromkeys(event.verb for event in moves))
    if position.game.decision == DRAWING:
        return f"safe, {verbs}" if position.allows(DRAW) and not drawing.bust_chance(position.game) else verbs
    if position.game.decision == STEALING:
        return f"steal from seat {moves[0].victim}: {', '.join(str(event.tile) for event in moves)}"
    if position.game.decision == ACTING:
        return f"{counted(position.mover.actions, 'action')} left: {verbs}"
    return f"bonus: {verbs}"
