"""Playing a position out in imagination: the real engine, with `adaptive` in every seat."""

from typing import Annotated

from lfsim.simcore.engine.drawing import remember_seat
from lfsim.simcore.engine.match import Hooks, Match, play_round, start_chance
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import apply_to_line, apply_to_turn
from lfsim.simcore.engine.streams import next_luck
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import copy_bytes, count_bits, scratch
from lfsim.simcore.native.structs import Record, record, size_of
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAWING
from lfsim.strategies.base import fresh_mind
from lfsim.strategies.heuristic.builtins import Adaptive
from lfsim.strategies.loading.hooks import compiled_hooks

_MIND_BYTES = size_of(Adaptive._layout_)
_POLICY_READS = Adaptive._reads
_GAME_BYTES = size_of(Game)


@record
class Policy(Record):
    """The player who fills every seat of an imagined game."""

    hooks: Hooks
    mind: Adaptive


@record
class Imagined(Record):
    match: Match
    minds: Annotated[list[Adaptive], MAX_PLAYERS]


new_imagined = scratch(Imagined)


def prepare_policy(policy: Policy, rules: Rules, players: int) -> None:
    policy.hooks = compiled_hooks(Adaptive)
    copy_bytes(policy.mind, fresh_mind(Adaptive, {}, rules, players), _MIND_BYTES)


@kernel
def imagine(imagined: Imagined, policy: Policy, game: Game, key: int) -> None:
    match = imagined.match
    copy_bytes(match.game, game, _GAME_BYTES)
    match.is_journaled, match.counts_usage, match.game.hiding = False, False, _POLICY_READS
    for who in range(game.players):
        copy_bytes(imagined.minds[who], policy.mind, _MIND_BYTES)
        match.chairs[who].hooks = policy.hooks
        match.chairs[who].mind = imagined.minds[who]  # type: ignore[assignment]
    start_chance(match, key)
    if game.decision == DRAWING:
        # Lines already drawn are hidden, so everyone else draws afresh.
        match.game.drawn = 0
        remember_seat(match.game, match.aside)


@subroutine
def play_out(imagined: Imagined, policy: Policy, game: Game, option: int, key: int) -> float:
    """Take an option, play to the end, and give the player's share of the win."""
    match = imagined.match
    imagine(imagined, policy, game, key)
    if game.decision == DRAWING:
        apply_to_line(match.game, match.aside, option, next_luck(match.chance[game.seat]))
    else:
        apply_to_turn(match.game, option)
    while play_round(match):
        pass
    return (match.game.winners >> game.seat & 1) / max(count_bits(match.game.winners), 1)
