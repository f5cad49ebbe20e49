"""The heuristic strategies. They differ in the route they hold to, and in their tuned weights."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from lfsim.simcore.engine.actions import victim
from lfsim.simcore.engine.circle import longest_move
from lfsim.simcore.engine.setup import rule_data
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.primitives import lowest_bit
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
    ACTING,
    ATTRACT,
    ATTRACTING,
    DECLINE,
    DRAWING,
    EXTINGUISHING,
    FIRE,
    FLOWERS,
    MOVING,
    PLACING,
    PLANTING,
    STEALING,
    SUN,
    TAKE,
    TREES,
    WIND,
)
from lfsim.strategies.heuristic import acting, appraising, drawing, lookup_tables, outlooks, planning, win_search
from lfsim.strategies.heuristic.notes import choice_in
from lfsim.strategies.heuristic.parameters import READING, Parameters
from lfsim.strategies.plain_draws import is_plain_draw, plain_draw

TUNED_FILE = Path(__file__).parents[1] / "data" / "tuned.json"


@cache
def _tuned() -> dict[str, dict[str, dict[str, float]]]:
    return json.loads(TUNED_FILE.read_text(encoding="utf-8"))["parameters"]


class Heuristic(Parameters):
    _tuned_as = ""

    def decide(self, game: Game) -> int:
        decision = game.decision
        seat = game.seats[game.seat]
        if decision == DRAWING and is_plain_draw(game):
            return plain_draw(game)
        if self._prices.set_in != game.round:
            planning.plan_round(self, game)
        if decision == DRAWING:
            return drawing.choose_draw(self, game)
        option = win_search.winning_option(self, game)
        if option != win_search.NO_WIN:
            return choice_of(game, option)
        if self._standing.watched_in != game.round:
            outlooks.watch_rivals(self, game)
        if decision == ACTING:
            return acting.choose_action(self, game, game.options, seat.actions, longest_move(game, seat.total[WIND]))
        if decision == ATTRACTING:
            return acting.choose_card(self, game)
        if decision == PLANTING:
            return choice_in(appraising.best_tree(self, game, game.options))
        if decision == PLACING:
            return acting.choose_cell(self, game)
        if decision == EXTINGUISHING:
            return lowest_bit(game.options)
        if decision == MOVING:
            return acting.choose_steps(self, game)
        if decision == STEALING:
            return choice_in(appraising.best_steal(self, game, victim(game)))
        sun = seat.total[SUN] + game.bonus_extra
        return DECLINE if game.bonus == ATTRACT and appraising.attract_value(self, game, sun) < 0 else TAKE

    @classmethod
    def _defaults(cls, players: int) -> dict[str, float]:
        return _tuned().get(cls._tuned_as, {}).get(str(players), {})

    @classmethod
    def _prepare(cls, mind: Any, rules: Rules, players: int) -> None:
        lookup_tables.prepare_tables(mind)
        outlooks.prepare_outlooks(mind)
        planning.prepare_trees(mind, rule_data(rules, players))
        appraising.prepare_cells(mind, rule_data(rules, players))


class OneRoute(Heuristic):
    """Minds its own route, and blocks only a rival who is about to win."""

    _switched_off = READING


class TreeRush(OneRoute):
    """Builds up its plant total and plants a new kind of tree as often as it can."""

    name = _tuned_as = "tree-rush"
    _route = TREES


class FireExtinguisher(OneRoute):
    """Starts fires by attracting cards, and gathers the water to put them out."""

    name = _tuned_as = "fire-extinguisher"
    _route = FIRE


class LotusEngine(OneRoute):
    """Gathers flower cards and trees, and the company to draw one long winning line."""

    name = _tuned_as = "lotus-engine"
    _route = FLOWERS


class Adaptive(Heuristic):
    """Holds to no route: judges every player's distance to every goal, and races or blocks."""

    name = _tuned_as = "adaptive"


class Strategy(Adaptive):
    """The class that a user's strategy starts from. Decisions that it leaves out are made by `adaptive`."""
