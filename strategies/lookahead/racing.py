"""Racing options on shared luck: in each heat all that are left play one rollout, and those far behind drop out."""

from math import sqrt
from typing import Annotated

from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.streams import Stream, next_luck
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import count_bits, scratch
from lfsim.simcore.native.structs import Record, record

ByEntrant = Annotated[list[float], 64]


@record
class Race(Record):
    running: int  # bits: the entrants that are left
    heats: int
    rollouts: int
    results: ByEntrant  # of this heat
    total: ByEntrant  # of each entrant's leads over a baseline that had the same luck
    squares: ByEntrant


new_race = scratch(Race)


@kernel
def is_open(race: Race, game: Game, budget: int) -> bool:
    return count_bits(race.running) > 1 and race.rollouts < budget and not game.interrupt.raised


@kernel
def start_heat(race: Race, stream: Stream) -> int:
    """The key of the luck that every entrant meets."""
    race.heats += 1
    race.rollouts += count_bits(race.running)
    return next_luck(stream)


@kernel
def add_lead(race: Race, entrant: int, lead: float, bonus: float) -> None:
    """A bonus is known beforehand, so it adds nothing to the error."""
    race.total[entrant] += lead + bonus
    race.squares[entrant] += lead * lead


@kernel
def leader_of(race: Race, leader: int, doubt: float) -> int:
    """The entrant with the highest total, less `doubt` standard errors. `leader` wins a tie."""
    best = race.total[leader] - doubt * sqrt(race.squares[leader])
    for entrant in range(64):
        if race.running >> entrant & 1 and race.total[entrant] - doubt * sqrt(race.squares[entrant]) > best:
            leader = entrant
            best = race.total[entrant] - doubt * sqrt(race.squares[entrant])
    return leader


@kernel
def drop_behind(race: Race, leader: int, errors: float) -> None:
    """Drop those that trail `leader` by so many standard errors."""
    for entrant in range(64):
        if race.running >> entrant & 1 and entrant != leader:
            error = sqrt(race.squares[entrant] + race.squares[leader])
            if race.total[leader] - race.total[entrant] >= errors * error:
                race.running &= ~(1 << entrant)
