"""Playing on from a position, and racing options on shared luck."""

import numpy as np
import pytest

from lfsim.simcore.encoding.layout import Observation, parts_of
from lfsim.simcore.engine.start_state import take_option
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.terms import DRAWING, STOP
from lfsim.strategies.learned.chances import Rollout, prepare, restart
from lfsim.strategies.lookahead import racing
from lfsim.strategies.user_networks import observation_of
from tests.playing import recorded, setup_of

PARTS = dict(parts_of(Observation))
# A game does not hold where the cards of a line lay before: on top, in the deck, or among discards since shuffled.
PLACES_OF_CARDS = {"deck", "deck_size", "on_top", "on_top_size", "discard_size"}


def stops(setup):
    """Wherever a seat could stop while a rival has yet to draw."""
    record = recorded(setup, 0)[1]
    played = Replay(record)
    for event in record.events:
        played.play(event)
        game = played.game
        if game.decision == DRAWING and game.options >> STOP & 1 and game.drawn.bit_count() < game.players - 1:
            yield played.position.copy()


def parts_that_differ(position, shows_line):
    rollout = Rollout()
    prepare(rollout)
    restart(rollout, position.game, 1, shows_line)
    take_option(rollout.match, STOP, True)
    differs = observation_of(rollout.match.game) != observation_of(position.after(STOP).game)
    return {name.rpartition(".")[2] for name, place in PARTS.items() if np.any(differs[place])}


COUNTING = {
    "ability": "+1 water per fragments; +1 sun per varans; fireproof if cards >= 2; +1 wind if gregarious <= 0",
    "animals.owl.ability": "+2 plant per solitary; repeat any",
}


@pytest.mark.parametrize(("players", "abilities"), [(2, {}), (3, {}), (3, COUNTING)])
def test_an_imagined_rival_sees_what_a_real_one_would(players, abilities):
    settings = {"start_fragments": [2] * players, "fragment_effect": "discard-or-ignore", **abilities}
    exact = banished = spent = 0
    for position in stops(setup_of(["adaptive"] * players, settings)):
        before, seat = position.aside.seat_before, position.mover
        is_traceable = not before.known and before.deck_size >= seat.line_size + seat.spent
        assert parts_that_differ(position, shows_line=False) <= (set() if is_traceable else PLACES_OF_CARDS)
        if seat.line_size:
            assert "line_size" in parts_that_differ(position, shows_line=True)
        exact += is_traceable
        spent += seat.spent
        banished += seat.banished
    assert exact > 5
    assert spent > banished


def test_a_race_drops_only_those_that_are_clearly_behind():
    race = racing.Race(running=0b111)
    for heat in range(16):
        racing.add_lead(race, 1, -0.1, 0.0)
        racing.add_lead(race, 2, 0.6 if heat % 2 else -0.5, 0.0)
    assert [racing.leader_of(race, 0, doubt) for doubt in (0.0, 1.0)] == [2, 0]
    racing.drop_behind(race, 0, 2.0)
    assert race.running == 0b101
