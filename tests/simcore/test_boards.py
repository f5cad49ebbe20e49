"""Other circles, forests and starts, the rulebook's readings, and a seat that is barred from a card."""

from collections import Counter
from dataclasses import replace

import pytest

from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.records.reading import record_from
from lfsim.simcore.records.replaying import IllegalEvent, replay
from lfsim.simcore.rulebook.board import cells_in
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ACTING, ACTION_NAMES, DECLINE, FIRE, FLOWER, MOVE, STEALING, SUN, TREES
from tests.playing import recorded, sample_of, setup_of
from tests.simcore.test_rules import Table


def position(settings, players=2):
    return Table(standard_rules().changed(settings), players).reveal_all()


def test_a_short_circle_caps_the_move_and_a_bare_rock_gives_nothing():
    one = position({"rocks": "plant/none/fragment/attract/plant", "start_rocks": "4/0"}).acting(wind=9)
    one.choose(MOVE)
    assert one.options == ["1", "2", "3"]
    one.choose(1, TREES)
    assert (one.me.rock, one.game.decision, one.me.actions, one.me.fragments) == (1, ACTING, 1, 0)


def test_with_laps_a_spirit_jumped_twice_loses_two_tiles():
    one = position({"laps": True, "start_rocks": "0/1"}).acting(wind=40)
    one.choose(MOVE)
    assert one.options[-1] == "31"
    one.choose(12, TREES)
    assert one.game.decision == STEALING
    one.choose(FIRE)
    assert (one.game.seats[0].rock, one.game.seats[1].tiles[:]) == (2, [0, 0, 1])


def test_a_pass_uses_up_one_action_and_only_where_the_rules_allow_it():
    assert "pass" not in position({}).acting().options
    one = position({"actions": "optional"}).acting()
    one.choose(DECLINE)
    assert (one.game.seat, one.options) == (0, ["fragment", "pass"])
    one.choose(DECLINE)
    assert (one.game.seat, one.game.seats[0].fragments) == (1, 0)


def test_the_forest_gives_what_the_rules_say():
    one = position({"forest.c.sun": 0, "forest.c.flower": 4, "forest.c1": "plant+8", "forest.b2": "fragment+3"})
    one.acting(plant=3).me.cells |= cells_in("c3")
    one.plant("3-water", "c1")
    assert (one.me.total[SUN], one.me.total[FLOWER], one.options[-1]) == (0, 4, "11-repeat")
    one.choose(one.rules.number_of("trees", "11-repeat"), 6)
    assert (one.me.fragments, one.me.actions) == (3, 1)


def test_each_seat_starts_with_its_own_fragments_and_tiles():
    game = position({"start_fragments": "0/1/2", "victory_tiles.3": "2/0/1", "fragment_stock_3p": 10}, 3).game
    assert [(seat.fragments, seat.tiles[:]) for seat in game.seats[:3]] == [(0, [1] * 3), (1, [1] * 3), (2, [2, 0, 1])]
    assert game.fragment_stock == 7


def test_a_random_first_seat_is_even_and_leaves_the_first_market_alone():
    drawn, fixed = (setup_of(["random"] * 3, {"first_seat": first, "round_cap": 1}) for first in ("random", 1))
    records = [recorded(drawn, game)[1] for game in range(90)]
    assert all(18 <= games <= 42 for games in Counter(record.events[0][0] for record in records).values())
    assert {replay(record).game.sacred_tree for record in records} == {0, 1, 2}
    assert records[0].market == recorded(fixed, 0)[1].market


def test_a_record_may_leave_its_passes_out_but_has_none_in_the_standard_game():
    record = recorded(setup_of(["random"] * 2, load_rules("rulebook").changes() | {"bonus_actions": "compulsory"}), 0)[
        1
    ]
    first_pass = next(at for at, event in enumerate(record.events) if event.endswith("pass"))
    short = [event for event in record.events[:-2] if not event.endswith("pass")] + record.events[-2:]
    assert replay(replace(record, events=short)).outcome() == replay(record).outcome()
    with pytest.raises(IllegalEvent, match="actions=optional") as refusal:
        replay(replace(record, rules=record.rules.changed({"actions": "compulsory"})))
    assert refusal.value.number == first_pass + 1


def test_tallies_measure_against_the_goal_at_their_table_size():
    sized, plain = (sample_of(["tree-rush"] * 2, 50, settings={key: 7}) for key in ("goal_trees_2p", "goal_trees"))
    assert sized.tally.counts == plain.tally.counts


@pytest.mark.parametrize("name", ["random", "adaptive"])
@pytest.mark.parametrize("kind, taken", [("animals", "wolf"), ("trees", "3-sun")])
def test_only_the_barred_seat_never_takes_the_card(name, kind, taken):
    setup = setup_of(
        [name] * 2, {"animals.wolf.cost": 0, "animals.wolf.wind": 5}, handicap=Handicap(kind, taken, barred=True)
    )
    takers = Counter()
    for game in range(16):
        record = record_from(recorded(setup, game)[1].to_json(), standard_rules())
        assert record.handicap == Handicap(kind, taken, game % 2, barred=True)
        takes = [words for event in record.events if (words := event.split())[1] in ACTION_NAMES and taken in words]
        takers.update(int(words[0]) - 1 == record.handicap.seat for words in takes)
    assert takers[True] == 0 < takers[False]


def test_usage_counts_the_turns_in_which_a_thing_could_be_taken():
    settings = {"animals.wolf.cost": 99, "trees.3-sun.cost": 0, "trees.3-sun.stock_2p": 99, "round_cap": 1}
    setup = setup_of(["random"] * 2, settings, count_usage=True)
    played = setup.chunk(1, range(200)).play()
    usage, wolf = played.usage, setup.rules.number_of("animals", "wolf")
    assert usage["attract_could"][wolf] == 0 < usage["offered"][wolf]
    assert sum(usage["attract_did"]) == sum(usage["attracted"]) - sum(
        games
        for games, animal in zip(usage["attracted"], setup.rules.animals, strict=True)
        if not animal.level.isdigit()
    )
    # A free tree can be planted in both turns of each game, unless a line's plant total is negative.
    free = setup.rules.number_of("trees", "3-sun")
    assert 380 <= usage["plant_could"][free] <= 400
    assert usage["planted"][free] <= usage["plant_did"][free] < usage["plant_could"][free]
    assert (
        usage["plant_did_squares"][free] <= usage["plant_products"][free] <= usage["plant_could_squares"][free] <= 800
    )
