"""The plans of `run`, `tournament` and `cards`: some tables, each played equally often."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.engine.setup import Gift
from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.components import MARKET_LEVELS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player

MAX_ENTRANTS = 12


def run_setups(rules: Rules, lineup: Sequence[Player], fixed_seats: bool) -> list[Setup]:
    rules.check_players(len(lineup))
    return [Setup("", rules, tuple(lineup), fixed_seats=fixed_seats)]


def tournament_setups(rules: Rules, entrants: Sequence[Player], sizes: Sequence[int]) -> list[Setup]:
    entrants = list(dict.fromkeys(entrants))
    if not 2 <= len(entrants) <= MAX_ENTRANTS:
        raise InputError(f"A tournament takes 2 to {MAX_ENTRANTS} different strategies, not {len(entrants)}.")
    for size in sizes:
        rules.check_players(size)
    lineups = [lineup for size in sizes for lineup in combinations_with_replacement(entrants, size)]
    labels = [" + ".join(player.label for player in lineup) for lineup in lineups]
    # Series go by name, so that two tournaments with one seed share only the games of equal line-ups.
    return [Setup(label, rules, lineup, f"tournament/{label}") for label, lineup in zip(labels, lineups, strict=True)]


def card_setups(rules: Rules, lineup: Sequence[Player]) -> list[Setup]:
    """A plain table, to see what is offered and taken; then one for each gift."""
    rules.check_players(len(lineup))
    gifts = [Gift("animals", animal.name) for animal in rules.animals if animal.level in MARKET_LEVELS]
    gifts += [Gift("trees", tree.name) for tree in rules.trees]
    return [
        Setup("no gift", rules, tuple(lineup), "cards", count_usage=True),
        *(Setup(gift.name, rules, tuple(lineup), f"cards/{gift.table}/{gift.name}", gift=gift) for gift in gifts),
    ]


def play_tables(session: Session, setups: Sequence[Setup]) -> None:
    session.play(setups)
    session.conclude()
