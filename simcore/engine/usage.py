"""Counting how often each card and tree comes up, could be taken, and is taken."""

from typing import Annotated

from lfsim.simcore import limits
from lfsim.simcore.engine.actions import attractable, plantable
from lfsim.simcore.engine.state import SLOTS, UNAVAILABLE, Game, Pile
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import lowest_bit
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.terms import ACTING, ATTRACT, ATTRACTING, ENOUGH, PLANT, PLANTING, SUN

_NOT_ENOUGH = ~(1 << ENOUGH)


@record
class TurnUsage(Record):
    """As bits, the market slots and the kinds of tree that one seat could take in its turn, and those it took."""

    slots: int
    slots_taken: int
    trees: int
    trees_taken: int


@record
class InGames(Record):
    """In how many games something happened."""

    games: int
    last_game: int


@record
class InTurns(Record):
    """In how many turns something could be taken, and was. Games are what is sampled, so squares are by game."""

    could_this_game: int
    did_this_game: int
    could: int
    did: int
    could_squares: int
    did_squares: int
    products: int


@record
class Usage(Record):
    offered: Annotated[list[InGames], limits.MAX_ANIMAL_KINDS]
    attracted: Annotated[list[InGames], limits.MAX_ANIMAL_KINDS]
    planted: Annotated[list[InGames], limits.MAX_TREE_KINDS]
    attract: Annotated[list[InTurns], limits.MAX_ANIMAL_KINDS]
    plant: Annotated[list[InTurns], limits.MAX_TREE_KINDS]


def usage_counts(usage: Usage, animals: int, trees: int) -> dict[str, list[int]]:
    """Each count by its name in a tally, for each card or tree."""
    games = {
        "offered": usage.offered[:animals],
        "attracted": usage.attracted[:animals],
        "planted": usage.planted[:trees],
    }
    counts = {name: [kind.games for kind in kinds] for name, kinds in games.items()}
    for action, kinds in (("attract", usage.attract[:animals]), ("plant", usage.plant[:trees])):
        for count in ("could", "did", "could_squares", "did_squares", "products"):
            counts[f"{action}_{count}"] = [getattr(kind, count) for kind in kinds]
    return counts


@subroutine
def note_usage(turn_usage: TurnUsage, game: Game, option: int) -> None:
    """Before an option is taken. A seat could take whatever it could pay for with an action that was open to it."""
    seat = game.seats[game.seat]
    if game.decision == ACTING:
        turn_usage.slots |= attractable(game, seat, seat.total[SUN]) if game.options >> ATTRACT & 1 else 0
        turn_usage.trees |= plantable(game, seat) if game.options >> PLANT & 1 else 0
    elif game.decision == ATTRACTING:
        turn_usage.slots |= game.options & _NOT_ENOUGH
        turn_usage.slots_taken |= 1 << option & _NOT_ENOUGH
    elif game.decision == PLANTING:
        turn_usage.trees |= game.options
        turn_usage.trees_taken |= 1 << option


@subroutine
def count_turn(usage: Usage, turn_usage: TurnUsage, game: Game) -> None:
    """At a round's end, while the market's slots still name the cards that lay there."""
    while turn_usage.slots:
        slot = lowest_bit(turn_usage.slots)
        turn_usage.slots &= turn_usage.slots - 1
        usage.attract[game.market[slot]].could_this_game += 1
        usage.attract[game.market[slot]].did_this_game += turn_usage.slots_taken >> slot & 1
    while turn_usage.trees:
        tree = lowest_bit(turn_usage.trees)
        turn_usage.trees &= turn_usage.trees - 1
        usage.plant[tree].could_this_game += 1
        usage.plant[tree].did_this_game += turn_usage.trees_taken >> tree & 1
    turn_usage.slots_taken = turn_usage.trees_taken = 0


@kernel
def _add_game(turns: InTurns) -> None:
    could, did = turns.could_this_game, turns.did_this_game
    turns.could += could
    turns.did += did
    turns.could_squares += could * could
    turns.did_squares += did * did
    turns.products += could * did
    turns.could_this_game = turns.did_this_game = 0


@kernel
def _mark(happened: InGames, number: int) -> None:
    happened.games += happened.last_game != number + 1
    happened.last_game = number + 1


@kernel
def _mark_attracted(usage: Usage, pile: Pile, size: int, number: int) -> None:
    for position in range(size):
        _mark(usage.offered[pile[position]], number)
        _mark(usage.attracted[pile[position]], number)


@subroutine
def count_game(usage: Usage, game: Game, number: int) -> None:
    """At the end of the game with this number."""
    for slot in range(SLOTS):
        if game.market_price[slot] != UNAVAILABLE:
            _mark(usage.offered[game.market[slot]], number)
    for who in range(game.players):
        seat, piles = game.seats[who], game.piles[who]
        _mark_attracted(usage, piles.deck, seat.deck_size, number)
        _mark_attracted(usage, piles.line, seat.line_size, number)
        _mark_attracted(usage, piles.discard, seat.discard_size, number)
        kinds = seat.kinds
        while kinds:
            _mark(usage.planted[lowest_bit(kinds)], number)
            kinds &= kinds - 1
    for card in range(game.rules.animal_kinds):
        _add_game(usage.attract[card])
    for tree in range(game.rules.tree_kinds):
        _add_game(usage.plant[tree])
