"""Whole games under random valid rules and components."""

import os
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lfsim.simcore import limits
from lfsim.simcore.engine import forest
from lfsim.simcore.engine.setup import new_game
from lfsim.simcore.engine.state import SLOTS
from lfsim.simcore.engine.step import apply
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.board import BONUS_NAMES, LINE_NAMES
from lfsim.simcore.rulebook.components import cells_of
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ACTION_NAMES, CELL_NAMES, DRAW, ELEMENT_NAMES, ROUTE_NAMES, VARANS
from tests.playing import ROOT, environment, recorded, setup_of
from tests.random_abilities import UTMOST, ability_settings

CHECKS_BOUNDS = os.environ.get("NUMBA_BOUNDSCHECK") == "1"
PLAYERS = st.sampled_from(["random", "tree-rush", "fire-extinguisher", "lotus-engine", "adaptive"])


def mostly(low, usual, most):
    return st.one_of(st.integers(low, usual), st.integers(low, usual), st.just(most))


def animal(name, level, copies, cost=0, symbol="", **elements):
    row = {"name": name, "level": level, "cost": cost, "symbol": symbol, "copies": copies}
    return dict.fromkeys(ELEMENT_NAMES, 0) | row | elements


@st.composite
def own_components(draw):
    yields = st.fixed_dictionaries(dict.fromkeys(ELEMENT_NAMES, st.sampled_from([0, 0, 1, 2, 3, -2, 50, -50])))
    symbol, cost = st.sampled_from(["", "", "solitary", "gregarious"]), mostly(0, 12, limits.MAX_COST)
    levels = ["starter"] * draw(st.integers(1, 6)) + draw(st.lists(st.sampled_from("123"), min_size=1, max_size=12))
    animals = [
        animal(f"animal-{at}", level, draw(mostly(1, 3, 10)), draw(cost), draw(symbol), **draw(yields))
        for at, level in enumerate(levels)
    ]
    stocks = st.fixed_dictionaries(dict.fromkeys(("stock_2p", "stock_3p", "stock_4p"), mostly(0, 4, 999)))
    kinds = draw(st.lists(st.tuples(cost, st.booleans(), yields, stocks), min_size=1, max_size=4))
    trees = [
        {"name": f"tree-{at}", "cost": price, "repeat_action": repeats, **gains, **stock}
        for at, (price, repeats, gains, stock) in enumerate(kinds * draw(st.sampled_from([1, 8])))
    ]
    varan = animal("varan", "varan", draw(mostly(0, 30, limits.MAX_VARANS)), symbol=draw(symbol))
    return {"animals": [*animals, varan], "trees": trees}


OPTIONS = st.fixed_dictionaries(
    {"round_cap": st.integers(1, 30)},
    optional={
        **{f"goal_{route}": mostly(1, 20, 999) for route in ROUTE_NAMES},
        "bust_limit": mostly(1, 5, 50),
        "circle_capacity": mostly(1, 9, 99),
        "market_width": st.integers(1, limits.MAX_MARKET_WIDTH),
        "fragment_stock": mostly(0, 20, 999),
        "fire_stock": st.lists(mostly(0, 20, 999), min_size=3, max_size=3),
        "victory_tiles": st.lists(mostly(0, 3, 50), min_size=3, max_size=3),
        "first_seat": st.integers(1, 2),
        **{
            f"start_rocks_{size}p": st.permutations(range(12)).map(lambda rocks, size=size: rocks[:size])
            for size in (2, 3, 4)
        },
        "fragment_effect": st.just("discard-or-ignore"),
        "fragment_chain": st.booleans(),
        "varans_per": st.just("value"),
        "bonus_actions": st.just("optional"),
        "actions": st.just("optional"),
        "laps": st.just(True),
        "victory_tiles.2": mostly(0, 3, 50),
        "goal_fire_3p": st.integers(1, 20),
    },
)


@st.composite
def own_board(draw):
    bonuses = st.sampled_from([name for name in BONUS_NAMES if name != "move"])
    size = draw(mostly(5, 14, limits.MAX_ROCKS))
    start = draw(st.permutations(range(size)))
    lines = st.sampled_from([f"forest.{line}.{element}" for line in LINE_NAMES for element in ELEMENT_NAMES])
    cells = st.sampled_from([f"forest.{cell}" for cell in CELL_NAMES if cell != "c2"])
    cell_bonuses = st.builds("{}+{}".format, st.sampled_from(ACTION_NAMES), mostly(1, 4, 50)) | st.just("none")
    return {
        "rocks": draw(st.lists(bonuses, min_size=size, max_size=size)),
        **{f"start_rocks_{players}p": start[:players] for players in (2, 3, 4)},
        **draw(st.dictionaries(lines, mostly(0, 3, 50), max_size=12)),
        **draw(st.dictionaries(cells, cell_bonuses, max_size=14)),
        "first_seat": draw(st.sampled_from([2, "random"])),
        "start_fragments": draw(st.lists(st.integers(0, 3), min_size=1, max_size=4)),
        "fragment_stock": draw(mostly(12, 20, 999)),
    }


# Every cell and line gives something, and each move laps the shortest circle of four many times.
CROWDED = {"rocks": "plant/none/attract/extinguish/fragment", "start_rocks_4p": "0/1/2/3", "laps": True}
CROWDED |= {f"forest.{cell}": "move+50" if cell < "c" else "plant+9" for cell in CELL_NAMES if cell != "c2"}
CROWDED |= {f"forest.{line}.wind": 50 for line in LINE_NAMES} | {"victory_tiles": 50}
LARGEST = {
    "animals": [
        animal("start", "starter", limits.MAX_STARTERS, sun=50, plant=50, wind=50, flower=-50),
        *(
            animal(f"card-{at}", str(1 + at % 3), 1 + (at < 2), sun=50, flower=-50)
            for at in range(limits.MAX_ANIMAL_KINDS - 2)
        ),
        animal("varan", "varan", limits.MAX_VARANS),
    ],
    "trees": [
        cells_of(standard_rules().trees[at % 12]) | {"name": f"tree-{at}"} for at in range(limits.MAX_TREE_KINDS)
    ],
}
ENDLESS = {"market_width": 10, "circle_capacity": 99, "varans_per": "value", "round_cap": 25}
ENDLESS |= {f"goal_{route}": 999 for route in ROUTE_NAMES}


def check_conservation(position):
    game, rules = position.game, position.rules
    seats = game.seats[: game.players]
    cards = Counter(game.market[slot] for slot in range(SLOTS) if game.market_price[slot] != 127)
    cards.update({rules.animals.index(rules.varan): game.varan_stock})
    for level in range(3):
        cards.update(game.stacks[level][: game.stack_size[level]])
    for seat, piles in zip(seats, game.piles, strict=False):
        line = piles.line[: seat.line_size]
        owned = piles.deck[: seat.deck_size] + piles.discard[: seat.discard_size] + line
        cards.update(owned)
        assert seat.owned_total[VARANS] == owned.count(rules.animals.index(rules.varan))
        for element in () if game.rules.must_recount else range(5):
            assert seat.total[element] == seat.forest[element] + sum(
                game.rules.card_yield[card][element] for card in line
            )
        assert seat.cells & ~forest.ALL_CELLS == 0
    copies = [row.copies * (game.players if row.level == "starter" else 1) for row in rules.animals]
    assert [cards[card] for card in range(len(copies))] == copies
    assert game.fragment_stock + sum(seat.fragments for seat in seats) == rules.fragment_stock
    assert sum(game.fire_stock) + sum(game.circle) + sum(seat.fire for seat in seats) == sum(rules.fire_stock) + 1
    at_start = [rules.of_seat("victory_tiles", who + 1) for who in range(game.players)]
    assert [sum(seat.tiles[route] for seat in seats) for route in range(3)] == list(
        map(sum, zip(*at_start, strict=True))
    )
    assert all(game.spirit_on[seat.rock] == who and seat.rock < len(rules.rocks) for who, seat in enumerate(seats))
    planted = sum(seat.cells.bit_count() - 1 for seat in seats)
    assert sum(game.tree_stock) + planted == sum(tree.stock(game.players) for tree in rules.trees)
    assert sum(game.circle) <= rules.circle_capacity
    assert len({seat.rock for seat in seats}) == game.players
    held = [game.fragment_stock, game.varan_stock, *game.fire_stock, *game.circle, *game.tree_stock]
    assert min(held + [count for seat in seats for count in (seat.fragments, *seat.tiles)]) >= 0


@settings(max_examples=150)
@example(ENDLESS, {}, CROWDED, ["adaptive", "random", "random", "tree-rush"], 0)
@example(ENDLESS, LARGEST, {}, ["random", "adaptive"], 0)
@example(ENDLESS, LARGEST, {}, ["tree-rush", "random", "lotus-engine", "fire-extinguisher"], 0)
@given(
    OPTIONS,
    st.just({}) | own_components(),
    st.just({}) | own_board(),
    st.lists(PLAYERS, min_size=2, max_size=4),
    st.integers(0, 99),
)
def test_everything_is_conserved_every_choice_is_legal_and_every_game_ends(options, components, board, names, seed):
    setup = setup_of(names, components | options | board, count_usage=True)
    assert setup.chunk(seed, range(10)).play().columns["rounds"].max() <= setup.rules.round_cap
    played, record = recorded(setup, 0, seed)
    outcome = replay(record, check_conservation).outcome()
    assert outcome["finished"] or outcome["rounds"] == setup.rules.round_cap
    assert outcome["winners"] == [who + 1 for who, won in enumerate(played.columns["won"][0]) if won]
    for route in ROUTE_NAMES:
        assert [scores[route] for scores in outcome["scores"]] == played.columns[route][0].tolist()


@pytest.mark.skipif(not CHECKS_BOUNDS, reason="test_random_abilities.py plays these without bounds checks")
@settings(max_examples=40)
@example(UTMOST | ENDLESS | CROWDED, ["adaptive", "random", "random", "tree-rush"])
@given(ability_settings(), st.lists(PLAYERS, min_size=2, max_size=4))
def test_abilities_stay_within_their_arrays(abilities, names):
    setup = setup_of(names, {"round_cap": 15} | abilities, count_usage=True)
    assert setup.chunk(0, range(10)).play().columns["rounds"].max() <= setup.rules.round_cap


@pytest.mark.skipif(not CHECKS_BOUNDS, reason="only in the run with bounds checks on")
def test_the_bounds_checks_are_really_on():
    from lfsim.simcore.engine.state import Aside

    game = new_game(standard_rules(), 2)
    game.decision, game.seat = 0, 4
    with pytest.raises(IndexError):
        apply(game, Aside(), DRAW, 0)


@pytest.mark.skipif(CHECKS_BOUNDS, reason="this is that run")
def test_no_index_leaves_its_array():
    spoiled = str(ROOT / "tests" / "simcore" / "test_spoiled_positions.py")
    command = [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", __file__, spoiled]
    run = subprocess.run(command, cwd=ROOT, env=environment(NUMBA_BOUNDSCHECK="1"), capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-3000:]
    assert "4 passed" in run.stdout
