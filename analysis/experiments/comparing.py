"""Is A better than B? Play until the sequential test can say."""

from collections.abc import Iterator, Sequence

from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tasks import chunk_size
from lfsim.analysis.stats.intervals import rate_of
from lfsim.analysis.stats.samples import Sample
from lfsim.analysis.stats.sequential import UNDECIDED, SequentialTest
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player, with_unused_label

# Looks come after whole turns of the seating orders, of which there are at most 24.
_STEP, _FIRST_LOOK, _GROWTH, _TYPICAL_GAMES = 24, 96, 1.3, 50_000


def comparison_setups(rules: Rules, first: Player, second: Player, field: Sequence[Player]) -> list[Setup]:
    """One table where the two meet; or, with a field, one table each against it."""
    rules.check_players(len(field) + 1 if field else 2)
    first = with_unused_label(first, field)
    second = with_unused_label(second, [first, *field])
    if not field:
        return [Setup("heads-up", rules, (first, second), "compare")]
    return [
        Setup(one.label, rules, (one, *field), f"compare/{side}")
        for side, one in zip("ab", (first, second), strict=True)
    ]


def looks(limit: int) -> Iterator[int]:
    """The numbers of games after which the test looks. They do not depend on workers or chunks."""
    games = _FIRST_LOOK
    while games < limit:
        yield games
        games = int(games * _GROWTH) // _STEP * _STEP
    yield limit


def play_comparison(session: Session, setups: Sequence[Setup], alpha: float, beta: float, smallest: float) -> None:
    # Heads-up, a game's difference lies between -1 and 1. Against a field it is that of two shares.
    test, limit = SequentialTest(alpha, beta, smallest, 1 / len(setups)), session.manifest.games
    effort = max(setup.settled().effort for setup in setups)
    session.manifest.chunk_games = session.manifest.chunk_games or chunk_size(_TYPICAL_GAMES, effort)
    sides = [(0, setups[0].labels[0]), (1, setups[1].labels[0]) if len(setups) > 1 else (0, setups[0].labels[1])]
    for games in looks(limit):
        if games < session.games_begun:
            continue
        tallies = session.play(setups, games)
        wins = [Sample(setups[table], tallies[table]).wins_of(label) for table, label in sides]
        mean = (wins[0] - wins[1]) / games
        if (verdict := test.verdict(mean, games)) != UNDECIDED:
            break
    radius = test.radius(games, alpha)
    rates = {
        side: {"strategy": label, **rate_of(won, games)}
        for side, (_, label), won in zip("ab", sides, wins, strict=True)
    }
    bounds = {"low": max(mean - radius, -1.0), "high": min(mean + radius, 1.0)}
    session.conclude({"verdict": verdict, "difference": mean, **bounds, **rates})
