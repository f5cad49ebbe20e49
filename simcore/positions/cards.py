"""Laying out a sketch's cards: each seat's line, deck and discards, and the market."""

from collections import Counter

from lfsim.simcore.engine.drawing import turn_card
from lfsim.simcore.engine.opening import deal_market
from lfsim.simcore.engine.streams import Stream, luck_for
from lfsim.simcore.engine.upkeep import reveal
from lfsim.simcore.errors import InputError
from lfsim.simcore.native.vectors import add
from lfsim.simcore.positions.draft import Draft, listed
from lfsim.simcore.positions.sketch import Names, SeatSketch
from lfsim.simcore.terms import LONELINESS, SOLITARY


def _numbers(draft: Draft, names: Names | None, place: str) -> list[int]:
    known = [animal.name for animal in draft.rules.animals]
    aliases = {} if "varan" in known else {"varan": draft.rules.varan.name}
    try:
        return [draft.rules.number_of("animals", aliases.get(name, name)) for name in names or ()]
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _stack_with(draft: Draft, card: int) -> tuple[int, int]:
    """The level of a market card, from 0, and its place in that level's stack."""
    game, animal = draft.game, draft.rules.animals[card]
    level = game.rules.card_level[card] - 1
    stack = game.stacks[level][: game.stack_size[level]]
    if card not in stack:
        sketch = draft.sketch
        holders = [
            f"by seat {number}"
            for number, seat in enumerate(sketch.seats, start=1)
            if any(card in _numbers(draft, names, f"Seat {number}") for names in _card_lists(seat))
        ]
        holders += ["in the market"] * (card in _numbers(draft, sketch.market, "`market`"))
        raise InputError(
            f"The game has {animal.copies} of the {animal.name}, but more are named: {listed(holders)}. Take one out."
        )
    return level, stack.index(card)


def _card_lists(seat: SeatSketch) -> tuple[Names | None, ...]:
    return seat.bought, seat.line, seat.top, seat.discards


def _acquire(draft: Draft, who: int, card: int) -> None:
    game, seat = draft.game, draft.game.seats[who]
    if card == game.rules.varan:
        if not game.varan_stock:
            raise InputError(f"The seats hold more than the game's {draft.rules.varan.copies} varans. Count again.")
        game.varan_stock -= 1
    elif game.rules.card_level[card]:
        level, place = _stack_with(draft, card)
        game.stack_size[level] -= 1
        game.stacks[level][place] = game.stacks[level][game.stack_size[level]]
    else:
        animal = draft.rules.animals[card]
        raise InputError(
            f"Seat {who + 1}: the {animal.name} is a starter card. Each seat has {animal.copies} and can buy no more, "
            "so name it in one of `line` and `discards` at most."
        )
    game.piles[who].deck[seat.deck_size] = card
    seat.deck_size += 1
    add(seat.owned_total, game.rules.card_yield[card])


def _gather(draft: Draft, who: int, bought: list[int], placed: list[int]) -> None:
    """Put all that a seat owns in its deck. A card that is placed need not be listed as bought too."""
    game, sketch = draft.game, draft.sketch.seats[who]
    extra = (Counter(placed) - Counter(game.piles[who].deck[: game.seats[who].deck_size])) | Counter(bought)
    varans = extra[game.rules.varan]
    if sketch.varans is not None and sketch.varans < varans:
        raise InputError(f"Seat {who + 1}: `varans` is {sketch.varans}, but {varans} are named among its cards.")
    extra[game.rules.varan] = sketch.varans or varans
    for card in extra.elements():
        _acquire(draft, who, card)
    if sketch.bought is None:
        draft.assume("no other card bought than is named" if any(_card_lists(sketch)) else "no card bought", who)
    if sketch.varans is None:
        draft.assume("no more varans than are named" if varans else "no varans", who)


def _take_from_deck(draft: Draft, who: int, card: int) -> int:
    seat, deck = draft.game.seats[who], draft.game.piles[who].deck
    others = deck[: seat.deck_size]
    others.remove(card)
    deck[: len(others)], seat.deck_size = others, len(others)
    return card


def _discard(draft: Draft, who: int, card: int) -> None:
    seat = draft.game.seats[who]
    draft.game.piles[who].discard[seat.discard_size] = _take_from_deck(draft, who, card)
    seat.discard_size += 1


def _draw_line(draft: Draft, who: int, line: list[int]) -> None:
    game, ignored = draft.game, set(draft.sketch.seats[who].ignored or ())
    seat, piles = game.seats[who], game.piles[who]
    if ignored and not game.rules.fragment_ignores:
        raise InputError(f"Seat {who + 1}: a symbol can be `ignored` only with fragment_effect=discard-or-ignore.")
    for place, card in enumerate(line, start=1):
        if seat.total[LONELINESS] >= game.rules.bust_limit:
            raise InputError(
                f"Seat {who + 1} cannot have drawn the {draft.position.name(card)}: its line had bust before it, at "
                f"loneliness {seat.total[LONELINESS]}. List the line in the order drawn, without the cards removed."
            )
        turn_card(game.rules, seat, piles, luck_for(piles.deck[: seat.deck_size].index(card), seat.deck_size))
        if place in ignored and game.rules.card_yield[card][SOLITARY]:
            piles.ignored[place - 1] = True
            seat.ignored_count += 1
            seat.total[LONELINESS] -= 1
    if seat.ignored_count < len(ignored):
        raise InputError(f"Seat {who + 1}: `ignored` must give places of solitary cards in the line, counted from 1.")


def _split_deck(draft: Draft, who: int) -> None:
    """Say how many of the cards that have no place yet are in the discard pile."""
    sketch, seat, unknown = draft.sketch.seats[who], draft.game.seats[who], draft.position.unknowns.seats[who]
    loose = seat.deck_size - seat.known
    if sketch.deck is None and sketch.discard is None:
        if sketch.discards is None and draft.game.round > 1:
            unknown.split, unknown.to_discard, unknown.to_keep = True, -1, -1
            draft.assume("how many cards are in the discard pile, and which, is sampled for each game", who)
        return
    to_discard = None if sketch.discard is None else sketch.discard - seat.discard_size
    to_keep = None if sketch.deck is None else sketch.deck - seat.known
    counts = [count for count in (to_discard, to_keep) if count is not None]
    is_exact = len(counts) == 2 and not unknown.line
    if min(counts) < 0 or sum(counts) > loose - unknown.line or (is_exact and sum(counts) < loose):
        raise InputError(
            f"Seat {who + 1}: `deck` and `discard` do not fit its cards. Beside its line it has "
            f"{seat.deck_size + seat.discard_size}, of which {seat.known} are named on top of the deck and "
            f"{seat.discard_size} in the discards. Check `bought` and `varans`, or leave the counts out."
        )
    if not unknown.line and (to_discard == loose or to_keep == 0):
        for card in draft.game.piles[who].deck[:loose]:
            _discard(draft, who, card)
        return
    unknown.to_discard, unknown.to_keep = (-1 if count is None else count for count in (to_discard, to_keep))
    unknown.split = to_discard != 0 and to_keep != loose
    if unknown.split:
        draft.assume("which cards are in the discard pile is sampled for each game", who)


def lay_out_cards(draft: Draft, who: int) -> None:
    game, sketch = draft.game, draft.sketch.seats[who]
    seat, piles = game.seats[who], game.piles[who]
    bought, line, top, discards = (_numbers(draft, names, f"Seat {who + 1}") for names in _card_lists(sketch))
    _gather(draft, who, bought, line + top + discards)
    _draw_line(draft, who, line)
    for card in discards:
        _discard(draft, who, card)
    for card in top:
        if not game.rules.card_level[_take_from_deck(draft, who, card)]:
            name = draft.position.name(card)
            raise InputError(f"Seat {who + 1}: nobody can know that the {name} is on `top`. Only attracted cards are.")
    piles.deck[seat.deck_size : seat.deck_size + len(top)] = top[::-1]
    seat.deck_size += len(top)
    seat.known = len(top)
    if not draft.is_drawing and not line:
        if seat.deck_size == seat.known:
            raise InputError(f"Seat {who + 1} has no card left for its line. Give its `line`.")
        draft.position.unknowns.seats[who].line = True
        draft.assume("the line is sampled for each game, and stops when one more card could bust it", who)
    _split_deck(draft, who)


def _turn_up(draft: Draft, card: int) -> None:
    game, name = draft.game, draft.position.name(card)
    if not game.rules.card_level[card]:
        raise InputError(f"`market`: the {name} is not a market card. Take it out.")
    level, place = _stack_with(draft, card)
    gaps, slots = game.gaps, game.rules.level_slots[level]
    if not gaps & slots:
        width = draft.rules.market_width
        raise InputError(f"`market`: the {name} is a level {level + 1} card too many. A level shows {width} at most.")
    game.gaps = gaps & slots
    reveal(game, luck_for(place, game.stack_size[level]))
    game.gaps |= gaps & ~slots


def lay_out_market(draft: Draft, has_anyone_acted: bool) -> None:
    game, sketch = draft.game, draft.sketch
    for card in _numbers(draft, sketch.market, "`market`"):
        _turn_up(draft, card)
    if sketch.market is None and not draft.is_drawing:
        # Turns name the cards they take, so every game needs the same market.
        deal_market(game, Stream())
        draft.assume(f"The market was not given, and is taken to be: {', '.join(draft.position.market()) or 'empty'}")
    empty = [(game.gaps & slots).bit_count() for slots in game.rules.level_slots]
    for level, slots in enumerate(game.rules.level_slots):
        if not game.stack_size[level]:
            game.gaps &= ~slots
    if sketch.attracted is not None:
        if any(taken > room * has_anyone_acted for taken, room in zip(sketch.attracted, empty, strict=True)):
            raise InputError("`attracted` counts more cards than can have left the market this round. Count again.")
        game.attracted[:] = sketch.attracted
    elif has_anyone_acted and 0 < game.gaps.bit_count() <= len(sketch.market or ()):
        # With over half of the market missing, it is likelier that it was not typed than that it was bought.
        game.attracted[:] = [(game.gaps & slots).bit_count() for slots in game.rules.level_slots]
        draft.assume(f"What the market lacks ({game.gaps.bit_count()}) was attracted this round, and starts fires")
    elif game.gaps and not draft.is_drawing:
        draft.assume("The market's cards that are not named cannot be attracted this round")
    if game.gaps and draft.is_drawing:
        draft.assume("The market's cards that are not named are sampled for each game")
