"""Draws that risk nothing are taken without asking the network. They are over half of all decisions."""

from lfsim.simcore.engine.drawing import last_card
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.terms import DISCARD, DRAW, DRAW_ON, DRAWING, FLOWER, FLOWERS, LONELINESS, NO_CHOICE


@kernel
def plain_draw(game: Game) -> int:
    """DRAW or DRAW_ON if no card could bust the line, banish a varan or lose a goal just reached; else NO_CHOICE."""
    seat, rules = game.seats[game.seat], game.rules
    if game.decision != DRAWING or seat.total[LONELINESS] >= rules.bust_limit - 1 or not game.options >> DRAW & 1:
        return NO_CHOICE
    if (game.options >> DISCARD & 1 and last_card(game) == rules.varan) or score(seat, FLOWERS) >= rules.goal[FLOWERS]:
        return NO_CHOICE
    most_flowers = seat.owned_total[FLOWER] + seat.forest[FLOWER] + seat.tiles[FLOWERS] + 1
    return DRAW if most_flowers >= rules.goal[FLOWERS] else DRAW_ON
