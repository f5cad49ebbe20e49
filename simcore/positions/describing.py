"""From a position to the typed form of all that the seat to move can know of it."""

from collections import Counter
from typing import Any

from lfsim.simcore import terms
from lfsim.simcore.engine import drawing
from lfsim.simcore.engine.setup import new_game
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.positions.spec import ACTION_PHASE, DRAWING_PHASE, PASS, Names, PositionSpec, SeatSpec, bonus_text


def actions_granted(position: Position, who: int) -> int:
    return 1 if position.is_at_bust_limit(who) else 2


def bonuses_in_reach(position: Position) -> list[str]:
    """The bonus actions that the mover's rock and filled cells give."""
    rules = position.game.rules
    given = [(rules.rock_bonus[position.mover.rock], 0)]
    given += [(rules.cell_bonus[cell], rules.cell_extra[cell]) for cell in bits_of(position.mover.cells)]
    return [bonus_text(*bonus) for bonus in dict.fromkeys(given) if bonus[0] != terms.NO_BONUS]


def _seat_spec(position: Position, who: int) -> SeatSpec:
    game = position.game
    seat = game.seats[who]
    piles = game.piles[who]
    unknown = position.unknowns.seats[who]
    first = new_game(position.rules, game.players, position.handicap)

    def names(cards: list[int]) -> Names:
        return tuple(map(position.name, cards))

    bought = Counter(position.cards_of(who)) - Counter(first.piles[who].deck[: first.seats[who].deck_size])
    del bought[game.rules.varan]
    discards = names(sorted(piles.discard[: seat.discard_size]))
    return SeatSpec(
        forest=tuple(item for item in position.forests[who].items() if item[0] != "c2"),
        bought=names(sorted(bought.elements())),
        varans=seat.owned_total[terms.VARANS],
        fire=seat.fire,
        tiles=tuple(zip(terms.ROUTE_NAMES, seat.tiles, strict=True)),
        rock=seat.rock,
        fragments=seat.fragments,
        line=names(piles.line[: seat.line_size]) or None,
        ignored=tuple(at + 1 for at in range(seat.line_size) if piles.ignored[at]) or None,
        top=names(piles.deck[seat.deck_size - seat.known : seat.deck_size][::-1]) or None,
        discards=None if unknown.split and not discards else discards,
        discard=seat.discard_size + unknown.to_discard if unknown.split and unknown.to_discard >= 0 else None,
        deck=seat.known + unknown.to_keep if unknown.split and unknown.to_keep >= 0 else None,
        behind=game.behind[who] if position.counts_behind else None,
    )


def _turn_so_far(position: Position) -> dict[str, Any]:
    game = position.game
    seat = position.mover
    if game.decision == terms.DRAWING:
        fresh = position.copy().game
        drawing.offer_drawing(fresh, seat, seat.line_size > 0)
        return {"phase": DRAWING_PHASE, "just_drawn": None if fresh.options == game.options else False}
    taken = [terms.ACTION_NAMES[kind] for kind in bits_of(game.used)]
    turn: dict[str, Any] = {"phase": ACTION_PHASE, "attracted": tuple(game.attracted)}
    if game.rules.starts_turns:
        due = (bonus_text(game.due.action[at], game.due.extra[at]) for at in range(game.due.count))
        turn["bonuses_due"] = tuple(sorted(due))
    if game.rules.starts_turns or game.rules.must_recount:
        turn["actions_left"] = seat.actions
    else:
        others = actions_granted(position, game.seat) - seat.actions - len(taken)
        taken += [taken[0] if taken and seat.repeats else PASS] * others
    turn["taken"] = tuple(taken) or None
    if game.decision == terms.STEALING:
        turn["jumped"] = tuple(who + 1 for who in game.jumped[game.robbed : game.jumps])
    elif game.decision != terms.ACTING:
        turn["bonus"] = bonus_text(game.bonus, game.bonus_extra)
    return turn


def spec_of(position: Position) -> PositionSpec:
    """Of a position at a player's decision, between two events of a record."""
    game = position.game
    return PositionSpec(
        tuple(_seat_spec(position, who) for who in range(game.players)),
        round=game.round,
        sacred_tree=game.sacred_tree + 1,
        turn=game.seat + 1,
        market=tuple(position.market()),
        circle=tuple(position.circle()),
        fire_stock=tuple(game.fire_stock),
        **_turn_so_far(position),
    )
