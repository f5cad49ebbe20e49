"""Keys for the board, for one table size and for one seat; and the presets."""

from pathlib import Path

import pytest

from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.rule_files import editable_files, load_rules, settings_toml
from lfsim.simcore.rulebook.rules import standard_rules

RULES = standard_rules()
VARIED = {
    "start_fragments.1": 3,
    "start_fragments": 1,
    "start_fragments_4p.4": 2,
    "Goal-Fire-2P": "14",
    "goal_fire": 13,
    "start_rocks_3p.3": 8,
    "victory_tiles.2": "2/1/0",
    "victory_tiles_4p": 3,
    "animals.Wolf.cost_3p": 1,
    "trees.3-sun.stock_2p": 9,
    "varan_stock_2p": 5,
    "forest.b.water": 0,
    "forest.A1_2p": "Move + 2",
    "first_seat": "Random",
    "rocks": ["plant", "none"] * 7,
}


def test_a_narrow_key_wins_over_a_broad_one_whichever_comes_first():
    two, three, four = (RULES.changed(VARIED).at(players) for players in (2, 3, 4))
    assert RULES.changed(dict(reversed(VARIED.items()))) == RULES.changed(VARIED)
    assert [rules.goal_fire for rules in (two, three, four)] == [14, 13, 13]
    assert (three.start_fragments[:3], four.start_fragments) == ((3, 1, 1), (3, 1, 1, 2))
    assert (three.of_seat("victory_tiles", 1), three.of_seat("victory_tiles", 2), four.of_seat("victory_tiles", 2)) == (
        (1, 1, 1),
        (2, 1, 0),
        (3, 3, 3),
    )
    assert [rules.value_of("animals.wolf.cost") == 1 for rules in (two, three, four)] == [False, True, False]
    assert (two.varan.copies, two.value_of("forest.a1"), three.value_of("forest.a1")) == (5, "move+2", "attract+3")
    assert (three.start_rocks(3), two.value_of("trees.3-sun.stock_2p")) == ((2, 6, 8), 9)


def test_every_way_of_writing_rules_down_reads_back():
    rules = RULES.changed(VARIED)
    assert RULES.changed(rules.changes()) == RULES.changed(rules.to_json()) == rules
    assert rules.changed(RULES.changes(rules)) == RULES
    for name, content in editable_files(rules).items():
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert load_rules("rules.toml", None, "animals.csv", "trees.csv") == rules


def test_the_standard_board_written_out_is_no_change():
    same = {"forest.a1": "attract+3", "forest.e1": "fragment+2", "forest.2.flower": 2, "start_fragments": 0}
    assert RULES.changed(same | {"rocks": "/".join(RULES.rocks)}).changes() == {}


@pytest.mark.parametrize(
    "key, sizes",
    [
        ("goal_trees", [2, 3, 4]),
        ("goal_fire", [3, 4]),
        ("goal_fire_2p", [2]),
        ("start_rocks_3p", [3]),
        ("start_fragments.3", [3, 4]),
        ("victory_tiles.2", [2, 3]),
        ("trees.3-sun.stock_4p", [4]),
        ("varan_stock", [3, 4]),
    ],
)
def test_where_a_key_takes_effect(key, sizes):
    assert [players for players in (2, 3, 4) if RULES.changed(VARIED).takes_effect(key, players)] == sizes


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"rocks": "plant/attract"}, "3 to 32 rocks, not 2"),
        ({"rocks": "plant/move/none"}, "'move'"),
        ({"rocks": "plant/none/none"}, "3 spirits could not move"),
        ({"rocks": "plant/none/none/none/none/none"}, "start_rocks_3p=0/2/4"),
        ({"start_rocks_3p.3": 6}, "two spirits on one rock"),
        ({"start_rocks_3p.4": 1}, "no seat 4"),
        ({"start_fragments.0": 1}, "no seat 0"),
        ({"start_rocks.2": 1}, "start_rocks_4p.2"),
        ({"start_fragments": 7}, "21 fragments, but fragment_stock is 20"),
        ({"goal_fire_2p": 0}, "goal_fire_2p: 0 is out of range"),
        ({"goal_fire_5p": 9}, "Did you mean 'goal_fire'"),
        ({"goal_fire_2p_3p": 9}, "one table size"),
        ({"forest.c2": "plant"}, "starting tree"),
        ({"forest.f1": "plant"}, "no cell 'f1'"),
        ({"forest.b": 2}, "forest.b.water=1"),
        ({"forest.b.watr": 2}, "Did you mean 'water'"),
        ({"forest.a1": "fragment+0"}, "from 1 to 50"),
        ({"first_seat": "anyone"}, "or 'random'"),
        ({"animals.wolf.name_2p": "fox"}, "same components"),
    ],
)
def test_a_faulty_key_names_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        RULES.changed(settings).check_players(3)


def test_the_order_of_a_rules_file_does_not_matter():
    settings = {"start_rocks_3p.1": 6, "start_rocks_3p.2": 2, "start_fragments.1": 3, "start_fragments": 1}
    Path("swap.toml").write_text("\n".join(settings_toml(settings)))
    assert load_rules("swap.toml").changes() == {"start_rocks_3p": [6, 2, 10], "start_fragments": [3, 1, 1, 1]}
    Path("swap.toml").write_text("\n".join(settings_toml(settings | {"goal_fire": 0, "laps": True})))
    with pytest.raises(InputError, match="line 5: goal_fire"):
        load_rules("swap.toml")


def test_a_preset_is_used_unless_a_file_has_its_name():
    assert sum(load_rules("rulebook").fire_stock) + 1 == 58
    assert set(load_rules("rulebook").changes()) == {"fragment_chain", "bonus_actions", "actions", "laps", "fire_stock"}
    assert load_rules("summary", {"varans_per": "tile"}).changes() == {
        "fragment_effect": "discard-or-ignore",
        "fire_stock": [5, 5, 4],
    }
    with pytest.raises(InputError, match="rulebook or summary"):
        load_rules("rulebok")
    Path("summary").write_text("goal_fire = 9")
    assert load_rules("summary").changes() == {"goal_fire": 9}


@pytest.mark.parametrize(("key", "value"), [("start_fragments_3p", "1/1/0"), ("start_fragments_2p", "0/2")])
def test_a_table_sizes_starting_fragments_are_told_for_its_seats_alone(key, value):
    assert RULES.changed({key: value}).summary() == f"{key}={value}"
