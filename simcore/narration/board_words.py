"""Cards, the board and the legal moves in words, as the seat to move sees them. No hidden line is shown."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from lfsim.simcore.engine import drawing
from lfsim.simcore.messages import counted, listed, plural
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import legal_moves
from lfsim.simcore.positions.position import Position, Steps
from lfsim.simcore.rulebook.abilities import tags_of
from lfsim.simcore.rulebook.board import NO_BONUS_NAME
from lfsim.simcore.rulebook.components import MARKET_LEVELS, AnimalRow, TreeRow
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.simcore.terms import ACTING, CELL_NAMES, DRAW, DRAWING, ELEMENT_NAMES, PLANT, ROUTE_NAMES, STEALING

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
    if isinstance(card, AnimalRow) and card.symbol:
        gives.append(card.symbol)
    parts = [part for part in (", ".join(gives + tags_of(card.tags)), *card.ability.split("; ")) if part] or ["nothing"]
    name = f"{card.name} [{card.cost}]" if is_priced and not card.name.startswith(f"{card.cost}-") else card.name
    return f"{name} ({'; '.join(parts)})".replace(" ", GLUE).replace(f";{GLUE}", "; ")


def _row(label: str, text: str) -> tuple[str, str]:
    return f"  {label:11}", text


def abilities_text(rules: Rules, animals: Collection[str], trees: Collection[str] = ()) -> str:
    """Those of some cards and trees that have tags or an ability, to go beside their bare names."""
    shown: list[AnimalRow | TreeRow] = [row for row in rules.animals if row.name in animals]
    shown += [row for row in rules.trees if row.name in trees]
    return ", ".join(card_text(row, is_priced=False) for row in shown if row.tags or row.ability)


def spirit_text(rules: Rules, seat: int) -> str:
    """A seat's abilities, and any goal or bust limit of its own."""
    keys = (*(f"goal_{route}" for route in ROUTE_NAMES), "bust_limit")
    own = (key for key in keys if rules.of_seat(key, seat) != getattr(rules, key))
    return "; ".join([*rules.ability_of(seat), *(f"{key.replace('_', ' ')} {rules.of_seat(key, seat)}" for key in own)])


def legend_rows(rules: Rules, players: int) -> Rows:
    """Every ability and tag, for a text that then gives bare names. The standard game needs none."""
    rules = rules.at(players)
    rows: list[AnimalRow | TreeRow] = [*rules.animals, *rules.trees]
    yield from _unless_empty({f"seat {seat}": spirit_text(rules, seat) for seat in range(1, players + 1)})
    if rules.abilities() != standard_rules().abilities():
        yield from _unless_empty({"abilities": ", ".join(card_text(row) for row in rows if row.ability)})
    for tag in rules.tags:
        yield _row("tag", f"{tag}: {', '.join(row.name for row in rows if tag in tags_of(row.tags))}")


def _unless_empty(texts: Mapping[str, str]) -> Rows:
    return (_row(label, text) for label, text in texts.items() if text)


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
        yield from _unless_empty({"spirit": spirit_text(rules, who + 1)})
        if in_full or game.decision != DRAWING:
            yield _row("totals", f"{counts_text(seat['totals'], GLUE)}; tiles: {counts_text(seat['tiles'], GLUE)}")
        if in_full:
            yield _row("line", ", ".join(seat["line"]) or "hidden until all have drawn")
            yield from _forest(position, who, "forest")
        if in_full or game.decision != DRAWING:
            yield from _unless_empty({"abilities": abilities_text(rules, seat["line"], seat["forest"].values())})
    circle = position.circle()
    yield "", f"Fire on the circle: {fire_text(circle)}" + (f" ({sum(circle)} in all)" if circle else "")
    if in_full:
        yield _row("rocks", ", ".join(f"{rock}{GLUE}{bonus}" for rock, bonus in enumerate(rules.rocks)))
        stocks = {tree.name: game.tree_stock[kind] for kind, tree in enumerate(rules.trees)}
        yield _row("trees left", counts_text(stocks, GLUE))
        yield from _unless_empty({"abilities": abilities_text(rules, (), stocks)})
    market = [position.animal(name) for name in position.market()]
    for level in MARKET_LEVELS if in_full or game.decision == DRAWING else ():
        yield _row(f"level {level}", ", ".join(card_text(card) for card in market if card.level == level) or "none")


def echo_rows(board: Mapping[str, Any]) -> Rows:
    """A position as `position_json` gives it, in the words of its file, for whoever typed it to check."""
    rules = standard_rules().changed(board.get("rules", {})).at(len(board["seats"]))
    fire = fire_text(board["circle"])
    yield "", f"Round {board['round']}. Seat {board['sacred_tree']} acts first. Fire on the circle: {fire}."
    yield "Market: ", ", ".join(board["market"]) or "no card named"
    yield from _unless_empty({"abilities": abilities_text(rules, board["market"])})
    for seat in board["seats"]:
        yield f"Seat {seat['seat']}: ", f"{counts_text(seat['scores'])} (victory tiles: {counts_text(seat['tiles'])})"
        held = {key: seat.get(key) for key in ("loneliness", "fragments", "deck", "discard", "varans", "behind")}
        texts = {
            "spirit": spirit_text(rules, seat["seat"]),
            "line": ", ".join(seat["line"]) or "not seen",
            "has": counts_text(seat["totals"] | held, GLUE),
            "rock": rock_text(seat["rock"], seat["rock_bonus"]),
            "forest": counts_text(seat["forest"], GLUE),
            "abilities": abilities_text(rules, seat["line"], seat["forest"].values()),
        }
        yield from _unless_empty(texts)
    if "actions_left" in board:
        bonuses = [*filter(None, [board.get("bonus")]), *board.get("bonuses_due", ())]
        first = f"the {plural(len(bonuses), 'bonus action')} {listed(bonuses)}, and then " if bonuses else ""
        yield "", f"Seat {board['turn']} has {first}{counted(board['actions_left'], 'action')} left."


def _pile_text(position: Position, cards: Iterable[int]) -> str:
    copies = Counter(card_text(position.rules.animals[card], is_priced=False) for card in sorted(cards))
    return ", ".join(f"{text}{GLUE}x{count}" if count > 1 else text for text, count in copies.items()) or "empty"


def deck_rows(position: Position) -> Rows:
    """What a player may know: which cards are where, and the attracted ones on top."""
    seat, piles = position.mover, position.game.piles[position.game.seat]
    unknown = seat.deck_size - seat.known
    if seat.known:
        top = reversed(piles.deck[unknown : seat.deck_size])
        yield _row("on top", ", ".join(card_text(position.rules.animals[card], is_priced=False) for card in top))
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
        extra = 0 if position.game.decision == ACTING else position.game.bonus_extra
        yield _row(verb, f"a tree for {position.mover.total[PLANT] + extra} plant: {', '.join(kinds)}")
        yield _row("", f"on {', '.join(str(event.cell) for event in moves if event.tree == trees[0].name)}")
        yield from _forest(position, who, "")


def move_rows(position: Position) -> Rows:
    """What the seat to move needs to know to choose."""
    game = position.game
    if game.decision == DRAWING:
        seat = position.seat(game.seat, hidden_too=False)
        risk = f"; one more card busts {drawing.bust_chance(game):.0%} of the time" if position.allows(DRAW) else ""
        yield _row("line", ", ".join(seat["line"]))
        yield from _unless_empty({"abilities": abilities_text(position.rules, seat["line"], seat["forest"].values())})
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
    more = f" ({position.game.due.count} more to come)" if position.game.due.count else ""
    return f"bonus{more}: {verbs}"
