"""Moving a game on by one step. Batch play, replay, search and advice all come through here."""

from lfsim.simcore.engine import abilities, actions, drawing, upkeep
from lfsim.simcore.engine.state import BOARD_BYTES, Aside, Game
from lfsim.simcore.native.compiling import entry, kernel
from lfsim.simcore.native.primitives import copy_bytes, lowest_bit, scratch
from lfsim.simcore.native.vectors import slots_equal
from lfsim.simcore.terms import (
    ACTING,
    ATTRACTING,
    BETWEEN_ACTIONS,
    DECLINE,
    DONE,
    DRAW,
    DRAW_BLINDLY,
    DRAW_ON,
    DRAWING,
    ENOUGH,
    EXTINGUISHING,
    GAME_OVER,
    MOVING,
    PLACING,
    PLANTING,
    REVEALING,
    STEALING,
    STOP,
)

ILLEGAL = -1
_unused_aside = scratch(Aside)


@kernel
def copy_board(copy: Game, game: Game) -> None:
    """Enough of a game to try out the rest of a turn on."""
    copy_bytes(copy, game, BOARD_BYTES)
    if abilities.has_abilities(game):
        copy.planted = game.planted
        for who in range(game.players):
            drawing.copy_cards(copy.piles[who].line, 0, game.piles[who].line, game.seats[who].line_size)


@kernel
def choice_of(game: Game, option: int) -> int:
    """An option as strategies name it: a card by its number, not by its market slot."""
    if option == ENOUGH:
        return DONE
    return game.market[option] if game.decision == ATTRACTING else option


@kernel
def option_of(game: Game, choice: int) -> int:
    """The option that a strategy's choice stands for, or ILLEGAL."""
    if choice == DONE:
        choice = ENOUGH
    elif DRAW_BLINDLY <= choice <= DRAW_ON:
        choice = DRAW
    elif game.decision == ATTRACTING:
        slots = slots_equal(game.market, choice & 255) & game.options
        return lowest_bit(slots) if slots and choice >> 8 == 0 else ILLEGAL
    elif not 0 <= choice < ENOUGH:
        return ILLEGAL
    return choice if game.options >> choice & 1 else ILLEGAL


@kernel
def apply_to_line(game: Game, aside: Aside, option: int, luck: int) -> None:
    if option == DRAW:
        drawing.turn_card(game.rules, game.seats[game.seat], game.piles[game.seat], luck)
        drawing.offer_drawing(game, game.seats[game.seat], True)
    elif option == STOP:
        drawing.stop(game, aside)
        if game.decision == BETWEEN_ACTIONS:
            abilities.start_turn(game)
            actions.offer_action(game)
    else:
        drawing.spend_fragment(game, option)


@kernel
def apply_to_turn(game: Game, option: int) -> None:
    decision = game.decision
    if decision == ACTING:
        actions.act(game, option)
    elif option >= DECLINE:  # or ENOUGH
        game.decision = BETWEEN_ACTIONS
    elif decision == ATTRACTING:
        actions.attract(game, option)
    elif decision == PLANTING:
        actions.choose_tree(game, option)
    elif decision == PLACING:
        actions.place_tree(game, option)
    elif decision == EXTINGUISHING:
        actions.extinguish(game, option)
    elif decision == MOVING:
        actions.move(game, option)
    elif decision == STEALING:
        actions.steal(game, option)
    else:
        actions.take_bonus(game)
    if game.decision == BETWEEN_ACTIONS:
        actions.offer_action(game)


@kernel
def apply_upkeep(game: Game, aside: Aside, luck: int) -> None:
    if game.decision == REVEALING:
        upkeep.reveal(game, luck)
    else:
        upkeep.end_round(game)
    if game.decision != GAME_OVER:
        upkeep.reveal_or_begin_round(game, aside)


@entry("the rules")
def apply(game: Game, aside: Aside, option: int, luck: int) -> None:
    """Take a legal option, or the step that needs none. `luck` picks any card that is turned up."""
    if game.decision == DRAWING:
        apply_to_line(game, aside, option, luck)
    elif game.decision < REVEALING:
        apply_to_turn(game, option)
    elif game.decision != GAME_OVER:
        apply_upkeep(game, aside, luck)


@kernel
def step_in_turn(game: Game, option: int) -> None:
    """As `apply_to_turn`, for code that can spare a call better than the seconds that another copy takes to compile."""
    apply(game, _unused_aside(), option, 0)
