"""What a player is to learn, and whom it meets under which rules while it does."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lfsim.analysis.training.learner.random_abilities import with_random_abilities
from lfsim.analysis.training.learner.recipe import LINE_UPS, RECIPES, Recipe
from lfsim.simcore.encoding import ENCODINGS
from lfsim.simcore.limits import MAX_COST
from lfsim.simcore.rulebook.components import MARKET_LEVELS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.rulebook.spelling import as_played
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned.weights import NetworkWeights
from lfsim.strategies.loading.player import Player
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from lfsim.strategies.registry import NAMED
from lfsim.strategies.training_range import (
    GOAL_SHIFTS,
    MOST_COST_SHIFT,
    MOST_FRAGMENTS_SHIFT,
    READINGS,
    strange_rules,
)

HEURISTICS = tuple(Player(name, name) for name in (*NAMED, "adaptive", "adaptive"))
# Fine-tuning has at most this share of the games that the player has learned from, and of the learning rate.
_FINE_TUNING_GAMES, _FINE_TUNING_RATE = 0.1, 1 / 3
_GAMES_IN_A_MINUTE = 50_000  # roughly, on two cores


@dataclass(frozen=True)
class Learner:
    route: int = ANY_ROUTE


@dataclass(frozen=True)
class PastSelf:
    age: float  # from 0 for the earliest up to 1
    route: int = ANY_ROUTE


Seated = Learner | PastSelf | Player


@dataclass(frozen=True)
class TrainingConfig:
    rules: tuple[Rules, ...]  # met equally often
    players: tuple[int, ...]
    seed: int
    games: int | None = None
    minutes: float | None = None  # in place of `games`
    start: NetworkWeights | None = None
    against: tuple[Player, ...] = ()  # if any, they take every other seat
    route: int = ANY_ROUTE  # if it is one, nothing else is learned
    is_varied: bool = True  # some games have goals, costs, readings or abilities that are changed at random
    trial: Recipe | None = None  # in place of the usual recipe

    @property
    def recipe(self) -> Recipe:
        return self.trial or RECIPES[self.start.encoding if self.start else ENCODINGS[-1]]

    @property
    def games_before(self) -> int:
        return int(self.start.about["games"]) if self.start else 0

    @property
    def knows_abilities(self) -> bool:
        """Whether the result will have met random ones, in this training or an earlier one."""
        knew = self.start and self.start.about.get("abilities")
        return bool(knew or (self.is_varied and self.recipe.with_abilities))

    @cached_property
    def is_fine_tuning(self) -> bool:
        """A short training in a game that the player knows. Full steps would undo more than it has time to teach."""
        if not self.start or self.against or self.route != ANY_ROUTE:
            return False
        games = self.games or _GAMES_IN_A_MINUTE * (self.minutes or 0)
        far = (
            key for rules in self.rules for size in self.players for key in strange_rules(self.start, rules, size)[0]
        )
        is_known = set(self.players) <= set(self.start.about["players"]) and all(
            map(self.recipe.needs_no_full_steps, far)
        )
        return is_known and games <= _FINE_TUNING_GAMES * self.games_before

    def learning_rate(self, done: float, games: int = 0) -> float:
        """It falls with the share that is `done`, and starts lower for a player who already knows more."""
        factor = _FINE_TUNING_RATE if self.is_fine_tuning else 1
        known = self.games_before + (games if self.recipe.rate_follows_games else 0)
        return float(factor * self.recipe.rate * (1 + known / 100_000) ** -0.35 * (1 - 0.85 * done))

    def shards_in_a_step(self, games: int) -> int:
        """A beginner gains from many small steps. Later the samples are mostly noise, and larger steps cost less."""
        if not self.recipe.rate_follows_games:
            return 4 if self.start else 2
        return 2 * 2 ** sum(self.games_before + games >= many for many in self.recipe.doublings)

    def temperature(self, done: float) -> float:
        """Of the policy's target, in standard deviations of the game's outcome."""
        return 0.02 + (0.012 - 0.02) * done

    def table_size(self, generator: np.random.Generator) -> int:
        """A larger table's games teach more seats, so fewer are played."""
        shares = 1 / np.sqrt(self.players)
        return int(generator.choice(self.players, p=shares / shares.sum()))

    def line_up(self, players: int, generator: np.random.Generator) -> list[Seated]:
        def any_of(choices: Any, count: int = players - 1) -> list[Seated]:
            return [choices[at] for at in generator.integers(len(choices), size=count)]

        if self.against:
            return [Learner(self.route), *any_of(self.against)]
        if self.route != ANY_ROUTE:
            # The named strategy of its route wants the same cards, so it is met more often.
            learned = [Learner(self.route), PastSelf(0), PastSelf(0), *(PastSelf(0, route) for route in range(3))]
            return [Learner(self.route), *any_of([*learned, *HEURISTICS, *[HEURISTICS[self.route]] * 3])]
        kind = generator.choice(LINE_UPS, p=self.recipe.line_ups)
        route_players = [Learner(route) for route in range(3)]
        if kind == "routes":
            return [*any_of(route_players, 1), *any_of([Learner(), Learner(), *route_players])]
        if kind == "heuristics":
            return [Learner(), *any_of(HEURISTICS, 1), *any_of([Learner(), *HEURISTICS], players - 2)]
        if kind == "route and heuristics":
            return [*any_of(route_players, 1), *any_of(HEURISTICS)]
        if kind == "past":
            return [Learner(), PastSelf(generator.random()), *[Learner()] * (players - 2)]
        return [Learner()] * players

    def rules_for(self, players: int, era: int, generator: np.random.Generator) -> Rules:
        """Laying out new rules costs as much as a few games, so each era has a handful of variants."""
        rules = self.rules[generator.integers(len(self.rules))]
        luck = generator.random()
        if not self.is_varied or luck >= self.recipe.varied + self.recipe.with_abilities:
            return rules
        vary = _variant if luck < self.recipe.varied else with_random_abilities
        return vary(rules, players, self.seed, era, int(generator.integers(5)))


@lru_cache(maxsize=64)
def _variant(rules: Rules, players: int, *key: int) -> Rules:
    generator = np.random.default_rng([players, *key])
    rules = as_played(rules, players)
    settings: dict[str, Any] = {}

    def happens(chance: float) -> bool:
        return generator.random() < chance

    def shifted(value: int, down: int, up: int, least: int, most: int) -> int:
        return int(np.clip(value + generator.integers(down, up + 1), least, most))

    for route, shifts in zip(ROUTE_NAMES, GOAL_SHIFTS, strict=True):
        if happens(0.7):
            settings[f"goal_{route}"] = shifted(rules.value_of(f"goal_{route}"), *shifts, 1, 999)
    costs = {f"animals.{card.name}.cost": card.cost for card in rules.animals if card.level in MARKET_LEVELS}
    costs |= {f"trees.{tree.name}.cost": tree.cost for tree in rules.trees}
    if happens(0.4):
        for name, cost in costs.items():
            if happens(0.12):
                settings[name] = shifted(cost, -MOST_COST_SHIFT, MOST_COST_SHIFT, 0, MAX_COST)
    if happens(0.4):
        settings["start_rocks"] = generator.permutation(len(rules.rocks))[:players].tolist()
    if happens(0.2) and rules.fragment_stock >= players * MOST_FRAGMENTS_SHIFT:
        settings["start_fragments"] = generator.integers(MOST_FRAGMENTS_SHIFT + 1, size=players).tolist()
    return rules.changed(settings | {key: value for key, value in READINGS.items() if happens(0.08)})
