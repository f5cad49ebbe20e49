"""Laying out a typed position's cards: each seat's line, deck and discards, and the market."""

from collections import Counter

from lfsim.simcore.engine.drawing import turn_card
from lfsim.simcore.engine.start_state import deal_market
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.streams import Stream, luck_for
from lfsim.simcore.engine.upkeep import reveal
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import listed
from lfsim.simcore.native.vectors import add
from lfsim.simcore.positions.position import Position
from lfsim.simcore.positions.spec import Names, PositionSpec, SeatSpec
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAWING, LONELINESS, SOLITARY


def numbers_of(rules: Rules, names: Names | None, place: str, kind: str = "animals") -> list[int]:
    """A varan may be called that, whatever the sheet calls it."""
    aliases = {} if any(animal.name == "varan" for animal in rules.animals) else {"varan": rules.varan.name}
    try:
        return [rules.number_of(kind, aliases.get(name, name)) for name in names or ()]
    except InputError as error:
        raise InputError(f"{place}: ", error) from None


def _named_cards(rules: Rules, typed: SeatSpec, who: int) -> list[list[int]]:
    lists = typed.bought, typed.line, typed.top, typed.discards
    return [numbers_of(rules, names, f"Seat {who + 1}") for names in lists]


def _stack_with(position: Position, spec: PositionSpec, card: int) -> tuple[int, int]:
    """The level of a market card, from 0, and its place in that level's stack."""
    game = position.game
    rules = position.rules
    level = game.rules.card_level[card] - 1
    if card in (stack := game.stacks[level][: game.stack_size[level]]):
        return level, stack.index(card)
    named = {f"by seat {who + 1}": _named_cards(rules, typed, who) for who, typed in enumerate(spec.seats)}
    named["in the market"] = [numbers_of(rules, spec.market, "`market`")]
    holders = listed(holder for holder, lists in named.items() if any(card in cards for cards in lists))
    animal = rules.animals[card]
    raise InputError(f"The game has {animal.copies} of the {animal.name}, but more are named: {holders}. Take one out.")


def _acquire(position: Position, spec: PositionSpec, who: int, card: int) -> None:
    game = position.game
    animal = position.rules.animals[card]
    if card == game.rules.varan:
        if not game.varan_stock:
            raise InputError(f"The seats hold more than the game's {animal.copies} varans. Count again.")
        game.varan_stock -= 1
    elif game.rules.card_level[card]:
        level, place = _stack_with(position, spec, card)
        game.stack_size[level] -= 1
        game.stacks[level][place] = game.stacks[level][game.stack_size[level]]
    else:
        raise InputError(
            f"Seat {who + 1}: the {animal.name} is a starter card. Each seat has {animal.copies} and can buy no more, "
            "so name it in one of `line` and `discards` at most."
        )
    game.piles[who].deck[game.seats[who].deck_size] = card
    game.seats[who].deck_size += 1
    add(game.seats[who].owned_total, game.rules.card_yield[card])


def _gather(position: Position, spec: PositionSpec, who: int, bought: list[int], placed: list[int]) -> None:
    """Put all that a seat owns in its deck. A card that is placed need not be listed as bought too."""
    typed = spec.seats[who]
    extra = (Counter(placed) - Counter(position.cards_of(who))) | Counter(bought)
    varans = extra[position.game.rules.varan]
    if typed.varans is not None and typed.varans < varans:
        raise InputError(f"Seat {who + 1}: `varans` is {typed.varans}, but {varans} are named among its cards.")
    extra[position.game.rules.varan] = typed.varans or varans
    for card in extra.elements():
        _acquire(position, spec, who, card)
    if typed.bought is None:
        position.assume("no other card bought than is named" if placed else "no card bought", who)
    if typed.varans is None:
        position.assume("no more varans than are named" if varans else "no varans", who)


def _take_from_deck(game: Game, who: int, card: int) -> int:
    others = game.piles[who].deck[: game.seats[who].deck_size]
    others.remove(card)
    game.piles[who].deck[: len(others)] = others
    game.seats[who].deck_size = len(others)
    return card


def _discard(game: Game, who: int, cards: list[int]) -> None:
    for card in cards:
        game.piles[who].discard[game.seats[who].discard_size] = _take_from_deck(game, who, card)
        game.seats[who].discard_size += 1


def _draw_line(position: Position, who: int, line: list[int], ignored: set[int]) -> None:
    game = position.game
    seat = game.seats[who]
    piles = game.piles[who]
    if ignored and not game.rules.fragment_ignores:
        raise InputError(f"Seat {who + 1}: a symbol can be `ignored` only with fragment_effect=discard-or-ignore.")
    for place, card in enumerate(line, start=1):
        if position.is_at_bust_limit(who):
            raise InputError(
                f"Seat {who + 1} cannot have drawn the {position.name(card)}: its line had bust before it, at "
                f"loneliness {seat.total[LONELINESS]}. List the line in the order drawn, without the cards removed."
            )
        turn_card(game.rules, seat, piles, luck_for(piles.deck[: seat.deck_size].index(card), seat.deck_size))
        if place in ignored and game.rules.card_yield[card][SOLITARY]:
            piles.ignored[place - 1] = True
            seat.ignored_count += 1
            seat.total[LONELINESS] -= 1
    if seat.ignored_count < len(ignored):
        raise InputError(f"Seat {who + 1}: `ignored` must give places of solitary cards in the line, counted from 1.")


def _split_deck(position: Position, typed: SeatSpec, who: int) -> None:
    """Say how many of the cards that have no place yet are in the discard pile."""
    seat = position.game.seats[who]
    unknown = position.unknowns.seats[who]
    loose = seat.deck_size - seat.known
    if typed.deck is None and typed.discard is None:
        if typed.discards is None and position.game.round > 1:
            unknown.split = True
            unknown.to_discard = unknown.to_keep = -1
            position.assume("how many cards are in the discard pile, and which, is sampled for each game", who)
        return
    to_discard = None if typed.discard is None else typed.discard - seat.discard_size
    to_keep = None if typed.deck is None else typed.deck - seat.known
    counts = [count for count in (to_discard, to_keep) if count is not None]
    is_exact = len(counts) == 2 and not unknown.line
    if min(counts) < 0 or sum(counts) > loose - unknown.line or (is_exact and sum(counts) < loose):
        raise InputError(
            f"Seat {who + 1}: `deck` and `discard` do not fit its cards. Beside its line it has "
            f"{seat.deck_size + seat.discard_size}, of which {seat.known} are named on top of the deck and "
            f"{seat.discard_size} in the discards. Check `bought` and `varans`, or leave the counts out."
        )
    if not unknown.line and (to_discard == loose or to_keep == 0):
        return _discard(position.game, who, position.game.piles[who].deck[:loose])
    unknown.to_discard, unknown.to_keep = (-1 if count is None else count for count in (to_discard, to_keep))
    unknown.split = to_discard != 0 and to_keep != loose
    if unknown.split:
        position.assume("which cards are in the discard pile is sampled for each game", who)


def lay_out_cards(position: Position, spec: PositionSpec, who: int) -> None:
    game = position.game
    seat = game.seats[who]
    typed = spec.seats[who]
    bought, line, top, discards = _named_cards(position.rules, typed, who)
    _gather(position, spec, who, bought, line + top + discards)
    _draw_line(position, who, line, set(typed.ignored or ()))
    _discard(game, who, discards)
    for card in top:
        if not game.rules.card_level[_take_from_deck(game, who, card)]:
            name = position.name(card)
            raise InputError(f"Seat {who + 1}: nobody can know that the {name} is on `top`. Only attracted cards are.")
    game.piles[who].deck[seat.deck_size : seat.deck_size + len(top)] = top[::-1]
    seat.deck_size += len(top)
    seat.known = len(top)
    if game.decision != DRAWING and not line:
        if seat.deck_size == seat.known:
            raise InputError(f"Seat {who + 1} has no card left for its line. Give its `line`.")
        position.unknowns.seats[who].line = True
        position.assume("the line is sampled for each game, and stops when one more card could bust it", who)
    _split_deck(position, typed, who)


def _turn_up(position: Position, spec: PositionSpec, card: int) -> None:
    game = position.game
    name = position.name(card)
    if not game.rules.card_level[card]:
        raise InputError(f"`market`: the {name} is not a market card. Take it out.")
    level, place = _stack_with(position, spec, card)
    other_gaps = game.gaps & ~game.rules.level_slots[level]
    if game.gaps == other_gaps:
        width = position.rules.market_width
        raise InputError(f"`market`: the {name} is a level {level + 1} card too many. A level shows {width} at most.")
    game.gaps &= ~other_gaps
    reveal(game, luck_for(place, game.stack_size[level]))
    game.gaps |= other_gaps


def lay_out_market(position: Position, spec: PositionSpec) -> None:
    game = position.game
    is_drawing = game.decision == DRAWING
    has_anyone_acted = not is_drawing and (game.seat != game.sacred_tree or spec.is_mid_turn)
    for card in numbers_of(position.rules, spec.market, "`market`"):
        _turn_up(position, spec, card)
    if spec.market is None and not is_drawing:
        # Turns name the cards they take, so every game needs the same market.
        deal_market(game, Stream())
        position.assume(f"The market was not given, and is taken to be: {', '.join(position.market()) or 'empty'}")
    vacated = [(game.gaps & slots).bit_count() if has_anyone_acted else 0 for slots in game.rules.level_slots]
    for level, slots in enumerate(game.rules.level_slots):
        if not game.stack_size[level]:
            game.gaps &= ~slots
    if spec.attracted is not None:
        if any(taken > room for taken, room in zip(spec.attracted, vacated, strict=True)):
            raise InputError("`attracted` counts more cards than can have left the market this round. Count again.")
        game.attracted[:] = spec.attracted
    elif has_anyone_acted and 0 < game.gaps.bit_count() <= len(spec.market or ()):
        # With over half of the market missing, it is likelier that it was not typed than that it was bought.
        game.attracted[:] = [(game.gaps & slots).bit_count() for slots in game.rules.level_slots]
        position.assume(f"What the market lacks ({game.gaps.bit_count()}) was attracted this round, and starts fires")
    elif game.gaps and not is_drawing:
        position.assume("The market's cards that are not named cannot be attracted this round")
    if game.gaps and is_drawing:
        position.assume("The market's cards that are not named are sampled for each game")
