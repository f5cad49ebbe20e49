"""Rule by rule, on hand-built positions. Each runs compiled, and as plain Python, which checks every index."""

import pytest

from lfsim.simcore.engine import actions, drawing, forest
from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.engine.state import NOBODY, UNAVAILABLE
from lfsim.simcore.engine.step import apply, option_of
from lfsim.simcore.engine.streams import luck_for
from lfsim.simcore.positions.choices import options_text
from lfsim.simcore.positions.position import Position
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import (
    ACTING,
    ATTRACT,
    ATTRACTING,
    BONUS,
    CELL_NAMES,
    DECLINE,
    DISCARD,
    DONE,
    DRAW,
    ELEMENT_NAMES,
    EXTINGUISH,
    EXTINGUISHING,
    FIRE,
    FLOWER,
    FRAGMENT,
    GAME_OVER,
    IGNORE,
    MOVE,
    PLANT,
    REVEALING,
    ROUND_OVER,
    STEALING,
    STOP,
    TREES,
    WATER,
)


class Table(Position):
    def reveal_all(self):
        while self.game.decision == REVEALING:
            self.step()
        return self

    @property
    def me(self):
        return self.game.seats[self.game.seat]

    @property
    def options(self):
        return options_text(self.rules, self.game).split(", ")

    def card(self, name):
        return self.rules.number_of("animals", name)

    def choose(self, *choices):
        for choice in choices:
            option = option_of(self.game, choice)
            assert option >= 0, self.options
            self.step(option)

    def draw(self, *names):
        for name in names:
            pile, first, end = drawing.next_cards(self.me, self.game.piles[self.game.seat])
            self.step(DRAW, luck_for(first + pile[first:end].index(self.card(name)), end))

    def acting(self, **totals):
        """Everyone has drawn; the first player has these totals."""
        for _ in range(self.game.players):
            self.draw("baboon")
            self.choose(STOP)
        self.me.total[:5] = [totals.get(name, 0) for name in ELEMENT_NAMES]
        actions.offer_action(self.game)
        return self

    def offer(self, *names):
        self.game.market_price[:] = [UNAVAILABLE] * 32
        for slot, name in enumerate(names):
            self.game.market[slot], self.game.market_price[slot] = (
                self.card(name),
                self.rules.animals[self.card(name)].cost,
            )
        return self

    def plant(self, tree, cell):
        self.choose(PLANT, self.rules.number_of("trees", tree), CELL_NAMES.index(cell))

    def end_round(self, *water):
        for seat, amount in zip(self.game.seats, water, strict=False):
            seat.total[WATER] = amount
        self.game.decision = ROUND_OVER
        self.step()

    def varans(self):
        return [self.seat(who)["varans"] for who in range(self.game.players)]


@pytest.fixture(params=[apply, apply.function], ids=["compiled", "python"])
def table(request, monkeypatch):
    monkeypatch.setattr("lfsim.simcore.positions.position.apply", request.param)
    return lambda players=2, **settings: Table(standard_rules().changed(settings), players).reveal_all()


@pytest.mark.parametrize("players, rocks, trees", [(2, [0, 6], 24), (3, [2, 6, 10], 33), (4, [0, 6, 9, 3], 39)])
def test_set_up(table, players, rocks, trees):
    one = table(players)
    board = one.board()
    assert [seat["rock"] for seat in board["seats"]] == rocks
    assert [one.rules.animals[one.card(name)].level for name in board["market"]] == list("111122223333")
    assert (board["circle"], board["sacred_tree"], sum(one.game.tree_stock)) == ([2], 1, trees)
    assert (one.game.varan_stock, one.game.fragment_stock, one.game.stack_size[:]) == (23, 20, [19, 12, 8])
    assert all(
        seat["deck"] == 14 and seat["scores"] == {"trees": 2, "fire": 1, "flowers": 1} for seat in board["seats"]
    )


def test_a_line_needs_a_card_and_ends_at_the_third_solitary_one(table):
    one = table()
    assert one.options == ["draw"]
    one.draw("bear", "beetle")
    assert one.options == ["draw", "stop"]
    assert drawing.bust_chance(one.game) == 3 / 12
    one.draw("lynx")
    assert one.options == ["stop"]
    one.choose(STOP)
    one.draw("hare")
    one.choose(STOP)
    assert [seat.actions for seat in one.game.seats[:2]] == [1, 2]


def test_a_gregarious_card_makes_room_for_a_solitary_one(table):
    one = table(**{"animals.hare.symbol": "gregarious"})
    one.draw("hare")
    assert one.seat(0)["loneliness"] == -1
    one.draw("bear", "beetle", "lynx")
    assert "draw" in one.options


def test_fragments_undo_a_bust_several_times_running_and_return_to_the_stock(table):
    one = table()
    one.me.fragments, one.game.fragment_stock = 3, 17
    one.draw("bear", "beetle", "lynx")
    one.choose(DISCARD, DISCARD)
    assert (one.seat(0)["line"], one.seat(0)["discard"], one.seat(0)["totals"]["plant"]) == (["bear"], 2, 2)
    one.choose(DISCARD)
    assert one.options == ["draw"]
    one.acting()
    assert one.game.fragment_stock == 20


def test_a_fragment_sends_a_varan_back_to_its_stock(table):
    one = table().acting()
    one.end_round(9, 0)
    one.me.fragments, one.me.deck_size = 1, 0
    one.draw("fire-varan")
    one.choose(DISCARD)
    one.draw("baboon")
    one.choose(STOP)
    one.draw("hare")
    one.choose(STOP)
    assert (one.varans(), one.game.varan_stock) == ([0, 0], 23)


def test_the_discard_pile_becomes_the_deck_only_when_drawing_from_an_empty_one(table):
    one = table(bust_limit=9)
    one.me.fragments = 1
    one.draw("bear")
    one.choose(DISCARD, *[DRAW] * 13)
    assert (one.me.deck_size, one.me.discard_size) == (0, 1)
    one.choose(DRAW)
    assert (one.seat(0)["line"][-1], one.options) == ("bear", ["stop"])


def test_a_line_stays_hidden_until_everyone_has_drawn(table):
    one = table(3)
    before = one.seat(0)
    one.draw("bear", "hare")
    one.choose(STOP)
    assert one.seat(0, hidden_too=False) == before
    for _ in range(2):
        one.choose(DRAW, STOP)
    assert one.seat(0, hidden_too=False)["line"] == ["bear", "hare"]


def test_two_actions_differ_and_a_turn_with_nothing_legal_ends(table):
    one = table().offer("wolf").acting()
    assert one.options == ["fragment"]
    one.choose(FRAGMENT)
    assert (one.game.seat, one.game.seats[0].fragments) == (1, 1)


def test_an_empty_fragment_stock_blocks_nobody(table):
    assert table(fragment_stock=0).offer("wolf").acting().game.decision == ROUND_OVER


def test_the_repeat_tree_works_at_once(table):
    one = table().acting(plant=11)
    one.plant("11-repeat", "b2")
    assert "plant" in one.options
    other = table().acting(plant=11)
    other.plant("3-sun", "b2")
    assert "plant" not in other.options


def test_attracted_cards_share_the_sun_and_are_drawn_last_first(table):
    one = table().offer("hedgehog", "beaver", "wolf", "spider").acting(sun=6)
    one.choose(ATTRACT, one.card("hedgehog"))
    assert one.options == ["beaver", "spider", "done"]
    one.choose(one.card("beaver"), DONE)
    assert one.market() == ["wolf", "spider"]
    assert one.seat(0)["line"] == ["baboon"]
    one.end_round(9, 9)
    one.reveal_all().choose(DRAW, STOP, DRAW, DRAW)
    assert one.seat(0)["line"] == ["beaver", "hedgehog"]


def test_fire_tiles_share_the_water_and_score_one_each(table):
    one = table()
    one.game.circle[:] = [1, 1, 1]
    one.acting(water=6).choose(EXTINGUISH, 4)
    assert one.options == ["2", "done"]
    one.choose(2)
    assert (one.circle(), one.scores(0)["fire"], one.seat(0)["totals"]["water"]) == ([3], 3, 6)


@pytest.mark.parametrize("players, wind, longest", [(2, 3, 3), (2, 40, 10), (4, 40, 8)])
def test_a_move_is_bounded_by_wind_and_by_the_lap(table, players, wind, longest):
    one = table(players).acting(wind=wind)
    one.choose(MOVE)
    assert one.options == [str(steps) for steps in range(1, longest + 1)]


def test_jumped_spirits_do_not_count_and_are_robbed_in_order(table):
    one = table(4, start_rocks="0,2,3,1")
    one.game.seats[1].tiles[:] = [0, 0, 0]
    one.game.seats[2].tiles[TREES] = 0
    one.acting(wind=2).choose(MOVE, 2)
    assert (one.game.decision, actions.victim(one.game)) == (STEALING, 3)
    one.choose(TREES)
    assert (actions.victim(one.game), one.options) == (2, ["fire", "flowers"])
    one.choose(FIRE)
    assert (one.me.rock, one.me.tiles[:], one.me.fragments, one.game.spirit_on[0]) == (5, [2, 2, 1], 1, NOBODY)


def test_bonuses_chain_and_use_neither_an_action_nor_its_kind(table):
    one = table().offer("wolf")
    one.me.cells = forest.cells_in("c2", "b2", "b1")
    one.acting(wind=6, plant=3, sun=2)
    one.me.rock, one.game.spirit_on[0], one.game.spirit_on[11] = 11, NOBODY, 0
    one.choose(MOVE, 1, one.rules.number_of("trees", "3-water"), CELL_NAMES.index("a1"))
    assert (one.game.decision, one.options) == (ATTRACTING, ["wolf"])
    one.choose(one.card("wolf"))
    assert (one.game.decision, one.game.seat, one.options) == (ACTING, 0, ["plant", "fragment"])


def test_an_impossible_bonus_is_skipped(table):
    one = table().offer("wolf").acting(wind=2)
    one.choose(MOVE, 2)
    assert (one.game.decision, one.game.seat) == (ACTING, 0)


def test_a_tree_goes_beside_another_and_a_second_of_a_kind_yields_but_does_not_score(table):
    one = table().acting(plant=4, wind=0)
    one.choose(PLANT)
    assert one.options == ["3-sun", "3-water", "4-wind", "4-flower"]
    one.choose(0)
    assert one.options == ["c1", "b2", "d2", "c3"]
    one.choose(CELL_NAMES.index("b2"))
    one.game.used = 0
    actions.offer_action(one.game)
    one.plant("3-sun", "d2")
    assert (one.scores(0)["trees"], one.seat(0)["totals"]["sun"], one.game.tree_price[0]) == (3, 2, UNAVAILABLE)


@pytest.mark.parametrize(
    "filled, last, element, amount",
    [("b1 b2", "b3", "water", 1), ("c1", "c3", "sun", 1), ("d2 d3", "d1", "wind", 1), ("a2 b2 d2", "e2", "flower", 2)],
)
def test_forest_bonuses(table, filled, last, element, amount):
    one = table().acting(plant=5)
    one.me.cells |= forest.cells_in(*filled.split())
    one.plant("5-plant", last)
    assert one.seat(0)["totals"] == dict.fromkeys(ELEMENT_NAMES, 0) | {"plant": 6, element: amount}


@pytest.mark.parametrize("stock, taken", [(20, 2), (1, 1), (0, 0)])
def test_a_fragment_corner_gives_what_the_stock_has(table, stock, taken):
    one = table(fragment_stock=stock).acting(plant=3)
    one.me.cells |= forest.cells_in("a2")
    one.plant("3-sun", "a3")
    assert one.game.seats[0].fragments == taken


def test_the_fire_corner_adds_two_water(table):
    one = table().acting(plant=3)
    one.me.cells |= forest.cells_in("e2")
    one.plant("3-sun", "e3")
    assert (one.game.decision, one.game.budget) == (EXTINGUISHING, 2)


def test_a_full_forest_takes_no_tree(table):
    one = table()
    one.me.cells = forest.ALL_CELLS
    assert "plant" not in one.acting(plant=20).options


@pytest.mark.parametrize(
    "settings, circle, water, varans",
    [
        ({}, [1, 1, 0], [5, 4, 0], [0, 2, 2]),
        ({}, [0, 0, 0], [-1, 0, 0], [0, 0, 0]),
        ({"varans_per": "value"}, [1, 1, 0], [5, 4, 0], [0, 5, 5]),
        ({"varan_stock": 3, "first_seat": 3}, [3, 0, 0], [0, 9, 0], [1, 0, 2]),
    ],
)
def test_varans(table, settings, circle, water, varans):
    one = table(3, **settings).acting()
    one.game.circle[:] = circle
    one.end_round(*water)
    assert one.varans() == varans


@pytest.mark.parametrize(
    "stock, circle, attracted, after",
    [
        (20, [1, 0, 0], [1, 0, 2], [2, 2, 4, 4]),
        (20, [0, 0, 5], [1, 2, 1], [2, 3, 4, 4, 4, 4, 4]),
        ("0,1,5", [0, 0, 0], [2, 2, 1], [3, 4]),
        (20, [0, 0, 0], [0, 0, 0], [2]),
        (20, [0, 1, 0], [0, 0, 0], [3]),
        ("0,5,5", [0, 0, 0], [0, 0, 0], []),
    ],
)
def test_new_fire(table, stock, circle, attracted, after):
    one = table(fire_stock=stock).acting()
    one.game.circle[:], one.game.attracted[:] = circle, attracted
    one.end_round()
    assert one.circle() == after


def test_the_market_refills_while_its_stack_lasts_and_the_sacred_tree_passes(table):
    for left, size in ((19, 12), (0, 11)):
        one = table().acting(sun=9)
        one.game.stack_size[0] = left
        one.choose(ATTRACT, one.game.market[0])
        one.end_round()
        board = one.reveal_all().board()
        assert (len(board["market"]), board["round"], board["sacred_tree"]) == (size, 2, 2)


@pytest.mark.parametrize(
    "fire, flowers, expected",
    [
        ([10, 10, 10], [10, 10, 10], 0),
        ([11, 10, 0], [0, 10, 0], 0b001),  # the higher sum has no goal
        ([11, 0, 11], [0, 12, 0], 0b010),
        ([11, 0, 11], [1, 0, 1], 0b101),
    ],
)
def test_the_best_sum_wins_among_those_at_a_goal(table, fire, flowers, expected):
    one = table(3).acting()
    for seat, tiles, flower in zip(one.game.seats, fire, flowers, strict=False):
        seat.fire, seat.total[FLOWER] = tiles, flower
    one.end_round()
    assert (one.game.winners, one.game.decision == GAME_OVER) == (expected, expected > 0)


def test_a_goal_touched_and_lost_within_the_round_does_not_win(table):
    one = table(start_rocks="1,0").offer("wolf")
    one.me.fire = 10
    one.acting(water=2)
    one.game.seats[1].total[3] = 1
    one.choose(EXTINGUISH, 2, FRAGMENT)
    assert winners(one.game) == 1
    one.choose(MOVE, 1, FIRE)
    one.end_round()
    assert one.winners == []


def test_an_ignored_symbol_keeps_its_card_in_the_line(table):
    one = table(fragment_effect="discard-or-ignore")
    one.me.fragments = 3
    one.draw("hare")
    assert "ignore" not in one.options
    one.draw("bear")
    one.choose(IGNORE)
    assert (one.seat(0)["line"], one.seat(0)["loneliness"], "ignore" in one.options) == (["hare", "bear"], 0, False)
    one.choose(DISCARD)
    assert one.seat(0)["loneliness"] == 0


def test_without_chaining_a_fragment_removes_only_a_card_just_drawn(table):
    one = table(fragment_chain=False)
    one.me.fragments = 2
    one.draw("hare", "bear")
    one.choose(DISCARD)
    assert one.options == ["draw", "stop"]


def test_an_optional_bonus_may_be_declined(table):
    one = table(bonus_actions="optional").acting(wind=1)
    one.choose(MOVE, 1)
    assert one.game.decision == BONUS
    one.choose(DECLINE)
    assert (one.game.decision, one.me.fragments) == (ACTING, 0)
