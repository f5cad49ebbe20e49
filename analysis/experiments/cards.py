"""`cards`: what each animal and tree is worth, measured by giving it to one seat."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from lfsim.analysis.experiments.arguments import Named, each_named, size_of
from lfsim.analysis.experiments.conducting import function_of
from lfsim.analysis.experiments.experiment import Experiment, Plan
from lfsim.analysis.reports.cards import cards as report_of_cards
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.engine.setup import Gift
from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.components import MARKET_LEVELS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player


def card_setups(rules: Rules, lineup: Sequence[Player]) -> list[Setup]:
    """A plain setup, to see what is offered and taken; then one for each gift."""
    rules.check_players(len(lineup))
    gifts = [Gift("animals", animal.name) for animal in rules.animals if animal.level in MARKET_LEVELS]
    gifts += [Gift("trees", tree.name) for tree in rules.trees]
    return [
        Setup("no gift", rules, tuple(lineup), "cards", count_usage=True),
        *(Setup(gift.name, rules, tuple(lineup), f"cards/{gift.table}/{gift.name}", gift=gift) for gift in gifts),
    ]


@dataclass(frozen=True)
class CardValues(Experiment):
    """Measure what each animal and tree is worth. Name a line-up, or one strategy that fills every seat."""

    command = "cards"
    report = staticmethod(report_of_cards)

    strategies: Sequence[Named] = ()
    _: KW_ONLY
    players: int | None = None
    games: int = 10_000

    def named(self) -> Sequence[Named]:
        return each_named(self.strategies) or ["adaptive"]

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        players = size_of(self.players)
        lineup = lineup * (players or 3) if len(lineup) == 1 else lineup
        if players not in (None, len(lineup)):
            raise InputError(f"--players is {players}, but {len(lineup)} strategies are named. Leave it out.")
        setups = card_setups(rules, lineup)
        words = f"{self.games * len(setups):,} games: {self.games:,} for each of {len(setups) - 1} gifts and for none"
        return Plan(words, lineup, setups)


cards = function_of(CardValues)
