"""Laying out a sketch's cards: each seat's line, deck and discards, and the market."""

from collections import Counter

from lfsim.simcore.engine.drawing import turn_card
from lfsim.simcore.engine.start_state import deal_market
from lfsim.simcore.engine.streams import Stream, luck_for
from lfsim.simcore.engine.upkeep import reveal
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import listed
from lfsim.simcore.native.vectors import add
from lfsim.simcore.positions.builder import PositionBuilder
from lfsim.simcore.positions.spec import Names, SeatSpec
from lfsim.simcore.terms import LONELINESS, SOLITARY


def _numbers(builder: PositionBuilder, names: Names | None, place: str) -> list[int]:
    known = [animal.name for animal in builder.rules.animals]
    aliases = {} if "varan" in known else {"varan": builder.rules.varan.name}
    try:
        return [builder.rules.number_of("animals", aliases.get(name, name)) for name in names or ()]
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _stack_with(builder: PositionBuilder, card: int) -> tuple[int, int]:
    """The level of a market card, from 0, and its place in that level's stack."""
    game, animal = builder.game, builder.rules.animals[card]
    level = game.rules.card_level[card] - 1
    stack = game.stacks[level][: game.stack_size[level]]
    if card not in stack:
        spec = builder.spec
        holders = [
            f"by seat {number}"
            for number, seat in enumerate(spec.seats, start=1)
            if any(card in _numbers(builder, names, f"Seat {number}") for names in _card_lists(seat))
        ]
        holders += ["in the market"] * (card in _numbers(builder, spec.market, "`market`"))
        raise InputError(
            f"The game has {animal.copies} of the {animal.name}, but more are named: {listed(holders)}. Take one out."
        )
    return level, stack.index(card)


def _card_lists(seat: SeatSpec) -> tuple[Names | None, ...]:
    return seat.bought, seat.line, seat.top, seat.discards


def _acquire(builder: PositionBuilder, who: int, card: int) -> None:
    game, seat = builder.game, builder.game.seats[who]
    if card == game.rules.varan:
        if not game.varan_stock:
            raise InputError(f"The seats hold more than the game's {builder.rules.varan.copies} varans. Count again.")
        game.varan_stock -= 1
    elif game.rules.card_level[card]:
        level, place = _stack_with(builder, card)
        game.stack_size[level] -= 1
        game.stacks[level][place] = game.stacks[level][game.stack_size[level]]
    else:
        animal = builder.rules.animals[card]
        raise InputError(
            f"Seat {who + 1}: the {animal.name} is a starter card. Each seat has {animal.copies} and can buy no more, "
            "so name it in one of `line` and `discards` at most."
        )
    game.piles[who].deck[seat.deck_size] = card
    seat.deck_size += 1
    add(seat.owned_total, game.rules.card_yield[card])


def _gather(builder: PositionBuilder, who: int, bought: list[int], placed: list[int]) -> None:
    """Put all that a seat owns in its deck. A card that is placed need not be listed as bought too."""
    game, spec = builder.game, builder.spec.seats[who]
    extra = (Counter(placed) - Counter(game.piles[who].deck[: game.seats[who].deck_size])) | Counter(bought)
    varans = extra[game.rules.varan]
    if spec.varans is not None and spec.varans < varans:
        raise InputError(f"Seat {who + 1}: `varans` is {spec.varans}, but {varans} are named among its cards.")
    extra[game.rules.varan] = spec.varans or varans
    for card in extra.elements():
        _acquire(builder, who, card)
    if spec.bought is None:
        builder.assume("no other card bought than is named" if any(_card_lists(spec)) else "no card bought", who)
    if spec.varans is None:
        builder.assume("no more varans than are named" if varans else "no varans", who)


def _take_from_deck(builder: PositionBuilder, who: int, card: int) -> int:
    seat, deck = builder.game.seats[who], builder.game.piles[who].deck
    others = deck[: seat.deck_size]
    others.remove(card)
    deck[: len(others)], seat.deck_size = others, len(others)
    return card


def _discard(builder: PositionBuilder, who: int, card: int) -> None:
    seat = builder.game.seats[who]
    builder.game.piles[who].discard[seat.discard_size] = _take_from_deck(builder, who, card)
    seat.discard_size += 1


def _draw_line(builder: PositionBuilder, who: int, line: list[int]) -> None:
    game, ignored = builder.game, set(builder.spec.seats[who].ignored or ())
    seat, piles = game.seats[who], game.piles[who]
    if ignored and not game.rules.fragment_ignores:
        raise InputError(f"Seat {who + 1}: a symbol can be `ignored` only with fragment_effect=discard-or-ignore.")
    for place, card in enumerate(line, start=1):
        if seat.total[LONELINESS] >= game.rules.bust_limit:
            raise InputError(
                f"Seat {who + 1} cannot have drawn the {builder.position.name(card)}: its line had bust before it, at "
                f"loneliness {seat.total[LONELINESS]}. List the line in the order drawn, without the cards removed."
            )
        turn_card(game.rules, seat, piles, luck_for(piles.deck[: seat.deck_size].index(card), seat.deck_size))
        if place in ignored and game.rules.card_yield[card][SOLITARY]:
            piles.ignored[place - 1] = True
            seat.ignored_count += 1
            seat.total[LONELINESS] -= 1
    if seat.ignored_count < len(ignored):
        raise InputError(f"Seat {who + 1}: `ignored` must give places of solitary cards in the line, counted from 1.")


def _split_deck(builder: PositionBuilder, who: int) -> None:
    """Say how many of the cards that have no place yet are in the discard pile."""
    spec, seat, unknown = builder.spec.seats[who], builder.game.seats[who], builder.position.unknowns.seats[who]
    loose = seat.deck_size - seat.known
    if spec.deck is None and spec.discard is None:
        if spec.discards is None and builder.game.round > 1:
            unknown.split, unknown.to_discard, unknown.to_keep = True, -1, -1
            builder.assume("how many cards are in the discard pile, and which, is sampled for each game", who)
        return
    to_discard = None if spec.discard is None else spec.discard - seat.discard_size
    to_keep = None if spec.deck is None else spec.deck - seat.known
    counts = [count for count in (to_discard, to_keep) if count is not None]
    is_exact = len(counts) == 2 and not unknown.line
    if min(counts) < 0 or sum(counts) > loose - unknown.line or (is_exact and sum(counts) < loose):
        raise InputError(
            f"Seat {who + 1}: `deck` and `discard` do not fit its cards. Beside its line it has "
            f"{seat.deck_size + seat.discard_size}, of which {seat.known} are named on top of the deck and "
            f"{seat.discard_size} in the discards. Check `bought` and `varans`, or leave the counts out."
        )
    if not unknown.line and (to_discard == loose or to_keep == 0):
        for card in builder.game.piles[who].deck[:loose]:
            _discard(builder, who, card)
        return
    unknown.to_discard, unknown.to_keep = (-1 if count is None else count for count in (to_discard, to_keep))
    unknown.split = to_discard != 0 and to_keep != loose
    if unknown.split:
        builder.assume("which cards are in the discard pile is sampled for each game", who)


def lay_out_cards(builder: PositionBuilder, who: int) -> None:
    game, spec = builder.game, builder.spec.seats[who]
    seat, piles = game.seats[who], game.piles[who]
    bought, line, top, discards = (_numbers(builder, names, f"Seat {who + 1}") for names in _card_lists(spec))
    _gather(builder, who, bought, line + top + discards)
    _draw_line(builder, who, line)
    for card in discards:
        _discard(builder, who, card)
    for card in top:
        if not game.rules.card_level[_take_from_deck(builder, who, card)]:
            name = builder.position.name(card)
            raise InputError(f"Seat {who + 1}: nobody can know that the {name} is on `top`. Only attracted cards are.")
    piles.deck[seat.deck_size : seat.deck_size + len(top)] = top[::-1]
    seat.deck_size += len(top)
    seat.known = len(top)
    if not builder.is_drawing and not line:
        if seat.deck_size == seat.known:
            raise InputError(f"Seat {who + 1} has no card left for its line. Give its `line`.")
        builder.position.unknowns.seats[who].line = True
        builder.assume("the line is sampled for each game, and stops when one more card could bust it", who)
    _split_deck(builder, who)


def _turn_up(builder: PositionBuilder, card: int) -> None:
    game, name = builder.game, builder.position.name(card)
    if not game.rules.card_level[card]:
        raise InputError(f"`market`: the {name} is not a market card. Take it out.")
    level, place = _stack_with(builder, card)
    gaps, slots = game.gaps, game.rules.level_slots[level]
    if not gaps & slots:
        width = builder.rules.market_width
        raise InputError(f"`market`: the {name} is a level {level + 1} card too many. A level shows {width} at most.")
    game.gaps = gaps & slots
    reveal(game, luck_for(place, game.stack_size[level]))
    game.gaps |= gaps & ~slots


def lay_out_market(builder: PositionBuilder, has_anyone_acted: bool) -> None:
    game, spec = builder.game, builder.spec
    for card in _numbers(builder, spec.market, "`market`"):
        _turn_up(builder, card)
    if spec.market is None and not builder.is_drawing:
        # Turns name the cards they take, so every game needs the same market.
        deal_market(game, Stream())
        builder.assume(
            f"The market was not given, and is taken to be: {', '.join(builder.position.market()) or 'empty'}"
        )
    empty = [(game.gaps & slots).bit_count() for slots in game.rules.level_slots]
    for level, slots in enumerate(game.rules.level_slots):
        if not game.stack_size[level]:
            game.gaps &= ~slots
    if spec.attracted is not None:
        if any(taken > room * has_anyone_acted for taken, room in zip(spec.attracted, empty, strict=True)):
            raise InputError("`attracted` counts more cards than can have left the market this round. Count again.")
        game.attracted[:] = spec.attracted
    elif has_anyone_acted and 0 < game.gaps.bit_count() <= len(spec.market or ()):
        # With over half of the market missing, it is likelier that it was not typed than that it was bought.
        game.attracted[:] = [(game.gaps & slots).bit_count() for slots in game.rules.level_slots]
        builder.assume(f"What the market lacks ({game.gaps.bit_count()}) was attracted this round, and starts fires")
    elif game.gaps and not builder.is_drawing:
        builder.assume("The market's cards that are not named cannot be attracted this round")
    if game.gaps and builder.is_drawing:
        builder.assume("The market's cards that are not named are sampled for each game")
