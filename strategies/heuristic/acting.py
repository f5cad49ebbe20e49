"""Choosing the best pair of actions, and the cards, cells and moves within them."""

from lfsim.simcore.engine import circle
from lfsim.simcore.engine.actions import can_repeat
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, either, lowest_bit
from lfsim.simcore.native.vectors import LOWEST, highest
from lfsim.simcore.terms import ATTRACT, DECLINE, DONE, ENOUGH, EXTINGUISH, FRAGMENT, MOVE, NO_BONUS, PLANT
from lfsim.strategies.heuristic.appraising import appraise, cell_terms, steals_value, survey_forest
from lfsim.strategies.heuristic.notes import WIN, choice_in, ranked, value_in
from lfsim.strategies.heuristic.parameters import Parameters

_WORTHLESS = -100 * WIN


@kernel
def choose_card(mind: Parameters, game: Game) -> int:
    """The best card that it wants. If it wants none and must take one, the least bad."""
    wanted = game.options & mind._prices.wanted_cards
    if not wanted and game.options >> ENOUGH & 1:
        return DONE
    return game.market[choice_in(highest(mind._prices.card_rank, wanted or game.options))]


@kernel
def choose_cell(mind: Parameters, game: Game) -> int:
    survey_forest(mind, game)
    best = LOWEST
    cells = game.options
    while cells:
        lines, opening, bonus = cell_terms(mind, game, lowest_bit(cells))
        best = max(best, ranked(lines + opening + bonus, lowest_bit(cells)))
        cells &= cells - 1
    return choice_in(best)


@kernel
def landing_terms(mind: Parameters, game: Game, rock: int) -> tuple[int, int, int]:
    """For a move that ends on a rock: its bonus, the action that would go with it, and the danger left behind."""
    turn = mind._turn
    danger = mind._standing.danger
    bonus = game.rules.rock_bonus[rock]
    least = 0 if game.rules.bonus_optional else _WORTHLESS
    return max(turn.first[bonus], least), turn.companion[bonus], danger[game.seats[game.seat].rock] - danger[rock]


@kernel
def best_move(mind: Parameters, game: Game, longest: int) -> int:
    """The rank of the best move, counting the action that would go with it."""
    rock = game.seats[game.seat].rock
    steals = 0
    best = LOWEST
    for steps in range(1, longest + 1):
        rock, jumped = circle.next_free_rock(game, game.seat, rock)
        steals += steals_value(mind, game, jumped)
        bonus, companion, safety = landing_terms(mind, game, rock)
        best = max(best, ranked(steals + bonus + companion + safety, steps))
    return best


@kernel
def _two_best(mind: Parameters, legal: int) -> tuple[int, int]:
    """The ranks of the best two legal actions that need no move."""
    best = second = ranked(_WORTHLESS, 0)
    for action in (ATTRACT, EXTINGUISH, PLANT, FRAGMENT):
        rank = ranked(either(legal >> action & 1 == 1, mind._turn.first[action], _WORTHLESS), action)
        best, second = max(best, rank), max(second, min(best, rank))
    return best, second


@kernel
def _note_companions(mind: Parameters, best: int, second: int, has_two: bool) -> None:
    """A move goes with the best other action; if it lands on that very bonus, with the next best or a repeat."""
    turn = mind._turn
    action = choice_in(best)
    for bonus in range(NO_BONUS + 1):
        turn.companion[bonus] = either(has_two, max(value_in(best), 0), 0)
    turn.companion[action] = either(has_two, max(value_in(second), turn.again[action], 0), 0)


@subroutine
def choose_action(mind: Parameters, game: Game, legal: int, actions_left: int, longest: int) -> int:
    """The first action of the best pair, or the best single one. A move's length, up to `longest`, is kept."""
    turn = mind._turn
    seat = game.seats[game.seat]
    has_two = actions_left > 1
    appraise(mind, game)
    best, second = _two_best(mind, legal)
    _note_companions(mind, best, second, has_two)
    choice, value = choice_in(best), value_in(best)
    if has_two:
        if can_repeat(seat, choice):
            second = max(second, ranked(turn.again[choice], choice))
        value += max(value_in(second), 0)
        # A tree yields at once, so planting goes before whatever it is paired with.
        if choice_in(second) == PLANT and second > 0:
            choice = PLANT
    if legal >> MOVE & 1:
        move = best_move(mind, game, longest)
        turn.move_round, turn.move_actions, turn.steps = game.round, actions_left - 1, choice_in(move)
        if value_in(move) > value:
            choice, value = PLANT if has_two and choice_in(best) == PLANT else MOVE, value_in(move)
    return DECLINE if legal >> DECLINE & 1 and value < 0 else choice


@kernel
def choose_steps(mind: Parameters, game: Game) -> int:
    """The move that it noted for this point of the turn or, if it has none that is legal, the best one."""
    turn = mind._turn
    is_noted = turn.move_round == game.round and turn.move_actions == game.seats[game.seat].actions
    if not (is_noted and game.options >> turn.steps & 1):
        choose_action(mind, game, 1 << MOVE, 1, count_bits(game.options))
    return turn.steps
