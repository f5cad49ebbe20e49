"""Whether a game is already decided. Once the lines are shown a round holds no luck, so minimax can settle it."""

from dataclasses import dataclass
from typing import Annotated

from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.engine.start_state import copy_game
from lfsim.simcore.engine.state import BOARD_BYTES, NOBODY, Game
from lfsim.simcore.engine.step import step_in_turn
from lfsim.simcore.native.compiling import entry, kernel
from lfsim.simcore.native.primitives import bits_of, copy_bytes, lowest_bit
from lfsim.simcore.native.structs import U8, Record, record
from lfsim.simcore.positions.position import Position, Steps
from lfsim.simcore.terms import ATTRACTING, DRAWING, ENOUGH, ROUND_OVER
from lfsim.strategies.lookahead.rollouts import is_turn_over

# For the seat to move: it wins whatever it does; it wins with the right turn; no turn saves it.
WON, WINNABLE, LOST = "won", "winnable", "lost"
# Past these a search gives up, and nothing is claimed.
_MOST_STEPS = 5_000_000
_MOST_DEPTH = 256


@record
class _Node(Record):
    board: Annotated[list[U8], BOARD_BYTES]
    untried: int  # bits
    is_own: bool  # the choice is that of the seat that is trying to force the result


@record
class _Minimax(Record):
    game: Game
    path: Annotated[list[_Node], _MOST_DEPTH]


@kernel
def _try_next(game: Game, node: _Node, who: int) -> None:
    option = lowest_bit(node.untried)
    node.untried &= node.untried - 1
    # Attracted cards score nothing this round, so none is taken. At worst they were the last that `who` could afford.
    if game.decision == ATTRACTING and who != NOBODY:
        game.seats[who].barred_slots = -1
    step_in_turn(game, option)


@entry("the search of a last round")
def _search(minimax: _Minimax, who: int, losers: int) -> bool:
    game = minimax.game
    depth = 0
    for _ in range(_MOST_STEPS):
        if game.decision == ROUND_OVER:
            is_forced = winners(game) != 0 and winners(game) & losers == 0
            # One good option settles a choice of its own, and one bad option anyone else's.
            while depth and (minimax.path[depth - 1].is_own == is_forced or not minimax.path[depth - 1].untried):
                depth -= 1
            if not depth:
                return is_forced
            copy_bytes(game, minimax.path[depth - 1].board, BOARD_BYTES)
        elif depth == _MOST_DEPTH:
            return False
        else:
            node = minimax.path[depth]
            copy_bytes(node.board, game, BOARD_BYTES)
            node.untried = 1 << ENOUGH if game.decision == ATTRACTING else game.options
            node.is_own = game.seat == who
            depth += 1
        _try_next(game, minimax.path[depth - 1], who)
    return False


def _can_force(position: Position, who: int, losers: int) -> bool:
    """Whether `who` can end the game this round with none of `losers` winning, whatever the others do."""
    minimax = _Minimax()
    copy_game(minimax.game, position.game)
    return _search(minimax, who, losers)


def _all_but(who: int) -> int:
    return ~(1 << who)


def wins_for_certain(position: Position, steps: Steps) -> bool:
    """Of a whole turn in a position that is WINNABLE."""
    return _can_force(position.after(*steps), NOBODY, _all_but(position.game.seat))


def _winning_turn(position: Position) -> Steps:
    mover = position.game.seat
    steps: list[int] = []
    while not is_turn_over(position.game, mover):
        # From the highest, so that an action ends as soon as it may.
        options = reversed(bits_of(position.game.options))
        option = next((each for each in options if _can_force(position.after(each), mover, _all_but(mover))), None)
        if option is None:
            return ()
        steps.append(option)
        position = position.after(option)
    return tuple(steps)


@dataclass(frozen=True)
class CertainResult:
    result: str
    winner: int = NOBODY  # unless that is still open between the rivals
    needs_right_play: bool = False  # the winner could yet throw the game away
    steps: Steps = ()  # a winning turn, where the game is WINNABLE

    def to_json(self) -> dict[str, object]:
        winner = None if self.winner == NOBODY else self.winner + 1
        return {"result": self.result, "winner": winner, "needs_right_play": self.needs_right_play}


def certain_result(position: Position) -> CertainResult | None:
    """What can be proved of this round, for the seat to move. Nothing can while any line is still to be seen."""
    game = position.game
    if game.decision == DRAWING or not position.is_at_choice or any(seat.line for seat in position.unknowns.seats):
        return None
    mover = game.seat
    for who in range(game.players):
        if not _can_force(position, who, _all_but(who)):
            continue
        needs_right_play = not _can_force(position, NOBODY, _all_but(who))
        if who != mover:
            return CertainResult(LOST, who, needs_right_play)
        if not needs_right_play:
            return CertainResult(WON, who)
        return CertainResult(WINNABLE, who, True, steps) if (steps := _winning_turn(position)) else None
    return CertainResult(LOST) if _can_force(position, NOBODY, 1 << mover) else None
