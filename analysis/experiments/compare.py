"""`compare`: is A better than B? Play until the sequential test can say."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real

from lfsim.analysis.experiments.arguments import Named, each_named
from lfsim.analysis.experiments.conducting import function_of
from lfsim.analysis.experiments.experiment import Experiment, Plan
from lfsim.analysis.reports import verdicts
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tasks import chunk_size
from lfsim.analysis.stats.intervals import rate_of
from lfsim.analysis.stats.samples import Sample
from lfsim.analysis.stats.sequential import UNDECIDED, SequentialTest
from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player, with_unused_label

# Looks come after whole turns of the seating orders, of which there are at most 24.
_STEP, _FIRST_LOOK, _GROWTH, _TYPICAL_GAMES = 24, 96, 1.3, 50_000
_RANGES = {"smallest": (1e-6, 1.0), "alpha": (1e-9, 0.5), "beta": (1e-9, 0.5)}


def comparison_setups(rules: Rules, first: Player, second: Player, field: Sequence[Player]) -> list[Setup]:
    """One setup where the two meet; or, with a field, one each against it."""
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


@dataclass(frozen=True)
class Comparison(Experiment):
    """Is `first` better than `second`, heads-up or against a `field`? It stops once that is known, or at `games`."""

    command = "compare"
    naming = ("first", "second", "field")
    report = staticmethod(verdicts.comparison)

    first: Named = None
    second: Named = None
    _: KW_ONLY
    field: Sequence[Named] = ()
    smallest: float = 0.01
    alpha: float = 0.05
    beta: float = 0.05
    games: int = 1_000_000

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.first is None or self.second is None:
            raise InputError("Name the two strategies to compare first, as in `lfsim compare tree-rush adaptive`.")
        for name, (low, high) in _RANGES.items():
            if not (isinstance(value := getattr(self, name), Real) and low <= float(value) <= high):
                raise InputError(f"--{name} must be a number above 0, from {low:g} to {high:g}, not {value!r}.")
            self.settle(**{name: float(value)})

    def named(self) -> Sequence[Named]:
        return [self.first, self.second, *each_named(self.field)]

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        setups = comparison_setups(rules, lineup[0], lineup[1], lineup[2:])
        settings = {name: getattr(self, name) for name in _RANGES}
        return Plan(f"at most {self.games * len(setups):,} games", lineup, setups, settings)

    def play(self, session: Session, plan: Plan) -> None:
        setups = plan.setups
        # Heads-up, a game's difference lies between -1 and 1. Against a field it is that of two shares.
        test = SequentialTest(self.alpha, self.beta, self.smallest, 1 / len(setups))
        effort = max(setup.settled().effort for setup in setups)
        session.manifest.chunk_games = session.manifest.chunk_games or chunk_size(_TYPICAL_GAMES, effort)
        sides = [(0, setups[0].labels[0]), (1, setups[1].labels[0]) if len(setups) > 1 else (0, setups[0].labels[1])]
        for games in looks(self.games):
            if games < session.games_begun:
                continue
            tallies = session.play(setups, games)
            wins = [Sample(setups[at], tallies[at]).wins_of(label) for at, label in sides]
            mean = (wins[0] - wins[1]) / games
            if (verdict := test.verdict(mean, games)) != UNDECIDED:
                break
        radius = test.radius(games, self.alpha)
        rates = {
            side: {"strategy": label, **rate_of(won, games)}
            for side, (_, label), won in zip("ab", sides, wins, strict=True)
        }
        bounds = {"low": max(mean - radius, -1.0), "high": min(mean + radius, 1.0)}
        session.conclude({"verdict": verdict, "difference": mean, **bounds, **rates})


compare = function_of(Comparison)
