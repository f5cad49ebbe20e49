"""The terms behind a heuristic's choices, from the very functions that made them."""

from collections.abc import Callable
from ctypes import c_void_p, cast
from dataclasses import dataclass, field
from typing import Any

from lfsim.simcore.chunks import Chunk
from lfsim.simcore.engine import circle
from lfsim.simcore.engine.actions import can_repeat, plantable, victim
from lfsim.simcore.engine.match import Hooks
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import option_of
from lfsim.simcore.native.primitives import HookFunction, bits_of, copy_bytes
from lfsim.simcore.native.structs import size_of
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
    ACTING,
    ATTRACT,
    ATTRACTING,
    BONUS,
    DECISION_NAMES,
    DECLINE,
    DISCARD,
    DRAW,
    DRAWING,
    ELEMENT_NAMES,
    ENOUGH,
    EXTINGUISH,
    EXTINGUISHING,
    FRAGMENT,
    IGNORE,
    LONELINESS,
    MOVE,
    MOVING,
    PLACING,
    PLANT,
    PLANTING,
    STEALING,
    STOP,
    SUN,
    TAKE,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic import acting, appraising, drawing
from lfsim.strategies.heuristic.builtins import Adaptive
from lfsim.strategies.heuristic.notes import POINT, choice_in, value_in
from lfsim.strategies.heuristic.parameters import Parameters
from lfsim.strategies.hooks import built_in_entries
from lfsim.strategies.plain_draws import can_banish, is_plain_draw

Terms = dict[str, float]


@dataclass
class Weighing:
    """The terms of each option that was weighed, and any rule of thumb that had a say."""

    options: dict[int, Terms] = field(default_factory=dict)
    reason: str = ""


def _named(values: tuple[int, ...], *names: str) -> Terms:
    return dict(zip(names, values, strict=True))


def _drawing(mind: Parameters, game: Game) -> Weighing:
    if is_plain_draw(game):
        return Weighing(reason="no card can bust it")
    if can_banish(game):
        return Weighing(reason="a fragment is the one way to be rid of a varan")
    if drawing.is_plain_bust(mind, game):
        return Weighing(reason="a second action is worth a fragment")
    if game.seats[game.seat].total[LONELINESS] >= game.seats[game.seat].bust_limit:
        busted, undone, fragment = drawing.escape_terms(mind, game)
        spending = IGNORE if game.options >> IGNORE & 1 else DISCARD
        return Weighing({STOP: {"busted line": busted}, spending: {"saved line": undone, "fragment": -fragment}})
    if not game.options >> DRAW & 1:
        return Weighing(reason="no card is left")
    now, from_safe, from_busts, busts, cards = drawing.draw_terms(mind, game, mind._tables.finishing != 0)
    draw = {"line": now, "safe cards": from_safe * mind.greed / cards, "busts": from_busts / cards}
    limit = ", more than it risks with no fragment" if drawing.is_too_risky(mind, game, busts, cards) else ""
    return Weighing({DRAW: draw, STOP: {"line": now}}, f"{busts} of {cards} cards would bust it{limit}")


def _moves(mind: Parameters, game: Game, longest: int) -> dict[int, Terms]:
    rock = game.seats[game.seat].rock
    steals = 0
    moves = {}
    for steps in range(1, longest + 1):
        rock, jumped = circle.next_free_rock(game, game.seat, rock)
        steals += appraising.steals_value(mind, game, jumped)
        moves[steps] = _named(
            (steals, *acting.landing_terms(mind, game, rock)), "steals", "bonus", "other action", "safety"
        )
    return moves


def _action(mind: Parameters, game: Game, action: int) -> Terms:
    seat = game.seats[game.seat]
    if action == EXTINGUISH:
        return _named(appraising.extinguish_terms(mind, game, seat.total[WATER]), "fire tiles", "varans saved")
    if action == PLANT:
        return _named(appraising.plant_terms(mind, game, plantable(game, seat)), "tree", "cell")
    return {"cards" if action == ATTRACT else "fragment": mind._turn.first[action]}


def _acting(mind: Parameters, game: Game) -> Weighing:
    seat = game.seats[game.seat]
    turn = mind._turn
    weighing = Weighing()
    in_place = [action for action in (ATTRACT, EXTINGUISH, PLANT, FRAGMENT) if game.options >> action & 1]
    for action in in_place:
        others = [turn.first[other] for other in in_place if other != action]
        if can_repeat(seat, action):
            others.append(turn.again[action])
        other_action = max([0, *others]) if seat.actions > 1 else 0
        weighing.options[action] = _action(mind, game, action) | {"other action": other_action}
    if game.options >> MOVE & 1:
        longest = circle.longest_move(game, seat.total[WIND])
        weighing.options[MOVE] = _moves(mind, game, longest)[choice_in(acting.best_move(mind, game, longest))]
    if game.options >> DECLINE & 1:
        weighing.options[DECLINE] = {}
    return weighing


def _attracting(mind: Parameters, game: Game) -> Weighing:
    prices = mind._prices
    weighing = Weighing(reason="it wants any card that is worth something before its price")
    for slot in bits_of(game.options & ~(1 << ENOUGH)):
        card = game.rules.card_yield[game.market[slot]]
        weighted = [amount * weight for amount, weight in zip(card, prices.card_weights, strict=True)]
        weighing.options[slot] = dict(zip(ELEMENT_NAMES, weighted, strict=False)) | {
            "symbol": sum(weighted[LONELINESS:]),
            "fire it starts": prices.card_value[slot] - sum(weighted),
            "price": value_in(prices.card_rank[slot]) - prices.card_value[slot],
        }
    return weighing


def _planting(mind: Parameters, game: Game) -> Weighing:
    prices = mind._prices
    traits = (*ELEMENT_NAMES, "dearness", "repeat action", "new kind")

    def terms(tree: int) -> Terms:
        weighted = zip(prices.tree_traits[tree], prices.tree_weights, strict=True)
        return _named(tuple(amount * weight for amount, weight in weighted), *traits)

    return Weighing({tree: terms(tree) for tree in bits_of(game.options)})


def _each(game: Game, terms: Callable[[int], tuple[int, ...]], *names: str) -> Weighing:
    return Weighing({option: _named(terms(option), *names) for option in bits_of(game.options)})


def _bonus(mind: Parameters, game: Game) -> Weighing:
    if game.bonus != ATTRACT:
        return Weighing(reason="it declines only cards that it does not want")
    cards = appraising.attract_value(mind, game, game.seats[game.seat].total[SUN] + game.bonus_extra)
    return Weighing({TAKE: {"cards": cards}, DECLINE: {}})


_WEIGHINGS: dict[int, Callable[[Parameters, Game], Weighing]] = {
    DRAWING: _drawing,
    ACTING: _acting,
    ATTRACTING: _attracting,
    EXTINGUISHING: lambda mind, game: Weighing(reason="the lowest first puts out the most"),
    MOVING: lambda mind, game: Weighing(_moves(mind, game, game.options.bit_count())),
    STEALING: lambda mind, game: _each(
        game, lambda route: appraising.steal_terms(mind, victim(game), route), "own point", "rival's loss"
    ),
    PLANTING: _planting,
    PLACING: lambda mind, game: _each(
        game, lambda cell: appraising.cell_terms(mind, game, cell), "column and row", "opens a bonus", "bonus"
    ),
    BONUS: _bonus,
}


def explain(rules: Rules, mind: Parameters, game: Game, choice: int) -> dict[str, Any]:
    """Why a mind, as it stands just after choosing, made that choice. Values are in points, the highest first."""
    chosen = option_of(game, choice)
    is_winning = game.decision != DRAWING and mind._turn.is_winning
    weighing = Weighing(reason="this leads to a win this turn") if is_winning else _WEIGHINGS[game.decision](mind, game)
    values = {option: sum(terms.values()) for option, terms in weighing.options.items()}
    is_planting_first = game.decision == ACTING and chosen == PLANT and game.seats[game.seat].actions > 1
    if is_planting_first and sum(value >= values[PLANT] for value in values.values()) > 1:
        weighing.reason = "a tree yields at once, so it plants before its other action"
    return {
        "round": game.round,
        "seat": game.seat + 1,
        "decision": DECISION_NAMES[game.decision],
        "choice": option_text(rules, game, chosen),
        "reason": weighing.reason,
        "options": [
            {
                "option": option_text(rules, game, option),
                "value": round(values[option] / POINT, 3),
                "terms": {name: round(term / POINT, 3) for name, term in weighing.options[option].items() if term},
            }
            for option in sorted(values, key=lambda option: (-values[option], option != chosen))
        ],
    }


def explained_choices(chunk: Chunk) -> list[dict[str, Any]]:
    """Play a chunk, and explain each choice that a heuristic is asked for, within a user's strategy too."""
    (entry,) = built_in_entries(Adaptive)
    decide = HookFunction(entry.address)
    seen = list[tuple[Any, Game, int]]()

    @HookFunction
    def overhear(result: Any, error: int, mind: int, game: int) -> int:
        status = decide(result, error, mind, game)
        copies = Parameters._layout_(), Game()
        for copy, address in zip(copies, (mind, game), strict=True):
            copy_bytes(copy, type(copy).from_address(address), size_of(copy))  # type: ignore[union-attr]
        seen.append((*copies, result[0]))
        return int(status)

    listening = [Hooks() for _ in chunk.lineup]
    in_place = cast(overhear, c_void_p).value or 0
    for entrant, contestant, hooks in zip(chunk.batch.entrants, chunk.lineup, listening, strict=False):
        for row, addresses in zip(hooks.address, contestant.hooks.address, strict=True):
            row[:] = [in_place if address == entry.address else address for address in addresses]
        entrant.chair.hooks = hooks
    chunk.play()
    return [explain(chunk.rules, *moment) for moment in seen]
