"""People beside bots: which skill level their games most resemble, and where they differ by more than chance."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lfsim.analysis.designing.audit.fairness import games_to_show
from lfsim.analysis.designing.audit.games import AuditGames
from lfsim.analysis.designing.audit.playtest_files import Playtest
from lfsim.analysis.measuring.pacing.tables import mean_rounds
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars
from lfsim.analysis.reports.contents import Contents, Exhibit, Verdict
from lfsim.analysis.reports.phrases import MOST_TOLD, in_points, number, percent, percents, sentence
from lfsim.analysis.stats import wins
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import ALPHA, Z95
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.messages import counted, listed
from lfsim.simcore.terms import ROUTE_NAMES

PEOPLE = "people"
_SECTION = "Do people play like the bots?"
# A level is ruled out once the closest makes the playtests so many times likelier.
_CLEARLY_LIKELIER = 8


@dataclass(frozen=True)
class _Level:
    """What one level's finished games were like at one size of table."""

    seats: list[Estimate]
    routes: list[Estimate]
    mean_rounds: Estimate
    rounds: np.ndarray  # the games of each length

    @staticmethod
    def of(group: Group) -> "_Level":
        group = group.finished
        lengths = group.section("rounds", "rounds", "winners")
        return _Level(
            [Estimate.of(row, "win_rate") for row in wins.by_seat(group).to_dict("records")],
            [Estimate.of(row, "share") for row in wins.by_condition(group).to_dict("records")],
            Estimate.of(mean_rounds(group).iloc[0], "mean"),
            np.bincount(lengths["rounds"], lengths["games"], 1),
        )

    def log_likelihood(self, game: Playtest) -> float:
        """Half a game is added to every count, so that nothing is impossible."""
        games = self.mean_rounds.games
        shares = [np.mean([self.seats[seat - 1].value for seat in game.winners])]
        if game.routes:
            shares.append(np.mean([self.routes[ROUTE_NAMES.index(route)].value for route in game.routes]))
        if game.rounds:
            shares.append(self.rounds[game.rounds : game.rounds + 1].sum() / max(games, 1))
        return sum(math.log((share * games + 0.5) / (games + 1)) for share in shares)


@dataclass(frozen=True)
class _Figure:
    measure: str
    subject: str
    name: str
    people: Estimate
    bots: Estimate
    chance: float  # of so large a gap, if the people were these bots

    def told(self, level: str) -> str:
        if self.measure == "length":
            return f"People's games last {self.people.value:.1f} rounds, against {self.bots.value:.1f} for {level}."
        people, bots = percents(self.people.value, self.bots.value)
        games = counted(self.people.games, "game")
        return f"{sentence(self.name)} are {people} of people's {games}, against {bots} for {level}."


def _mean(figures: Sequence[Estimate]) -> Estimate:
    """Over playtests that share the bots' games, so their errors do not cancel."""
    value, low, high = np.mean([[each.value, each.low, each.high] for each in figures], axis=0).tolist()
    return Estimate(value, low, high, min(each.games for each in figures))


def _share(measure: str, subject: str, name: str, count: float, expected: Sequence[Estimate]) -> _Figure:
    """An exact test, against the end of the bots' interval that is nearest to the people."""
    from scipy.stats import binom

    games, bots = len(expected), _mean(expected)
    tails = (
        binom.cdf(math.ceil(count - 1e-9), games, bots.low),
        binom.sf(math.floor(count + 1e-9) - 1, games, bots.high),
    )
    return _Figure(measure, subject, name, Estimate.rate(count, games), bots, float(min(1, 2 * min(tails))))


def _length(rounds: Sequence[int], levels: Sequence[_Level]) -> _Figure:
    """Lengths are skewed, so the chance of their sum comes from the bots' own lengths, not from a bell curve."""
    from scipy.stats import t

    size = 1 + max(sum(rounds), sum(len(level.rounds) for level in levels))
    spectrum = np.ones(size // 2 + 1, complex)
    for level in {id(level): level for level in levels}.values():
        times = sum(other is level for other in levels)
        spectrum *= np.fft.rfft(level.rounds / max(level.rounds.sum(), 1), size) ** times
    chances = np.fft.irfft(spectrum, size).clip(0)
    bots = _mean([level.mean_rounds for level in levels])
    slack = round(len(rounds) * (bots.high - bots.value))
    tails = chances[: sum(rounds) + slack + 1].sum(), chances[max(sum(rounds) - slack, 0) :].sum()
    mean = float(np.mean(rounds))
    half = (
        float(t.ppf(0.975, len(rounds) - 1) * np.std(rounds, ddof=1) / math.sqrt(len(rounds))) if rounds[1:] else mean
    )
    people = Estimate(mean, max(mean - half, 0), mean + half, len(rounds))
    return _Figure("length", "rounds", "rounds a game", people, bots, float(min(1, 2 * min(tails))))


def _figures(played: Sequence[Playtest], level: dict[int, _Level]) -> Iterator[_Figure]:
    for size in sorted({game.players for game in played}):
        sized = [game for game in played if game.players == size]
        for seat in range(1, size + 1):
            count = sum((seat in game.winners) / len(game.winners) for game in sized)
            name = f"with {size} players, seat {seat}'s wins"
            yield _share("seats", f"seat {seat}", name, count, [level[size].seats[seat - 1]] * len(sized))
    routed = [game for game in played if game.routes]
    for at, route in enumerate(ROUTE_NAMES if routed else ()):
        count = sum((route in game.routes) / len(game.routes) for game in routed)
        yield _share("routes", route, f"wins by {route}", count, [level[game.players].routes[at] for game in routed])
    if timed := [game for game in played if game.rounds]:
        yield _length([game.rounds or 0 for game in timed], [level[game.players] for game in timed])


def _beyond_chance(figures: Sequence[_Figure]) -> list[_Figure]:
    return sorted((each for each in figures if each.chance < ALPHA / len(figures)), key=lambda each: each.chance)


class Bots:
    """An audit's levels, ready to be set beside any playtests."""

    def __init__(self, games: AuditGames) -> None:
        self.levels = {
            name: {size: _Level.of(games.groups(size)[at]) for size in games.sizes}
            for at, name in enumerate(games.levels)
        }

    def closest(self, played: Sequence[Playtest]) -> list[str]:
        """The likeliest level, and then any that the playtests do not rule out."""
        fits = {
            name: sum(level[game.players].log_likelihood(game) for game in played)
            for name, level in self.levels.items()
        }
        ranked = sorted(fits, key=lambda name: -fits[name])
        return [name for name in ranked if fits[name] > fits[ranked[0]] - math.log(_CLEARLY_LIKELIER)]

    def differences(self, played: Sequence[Playtest]) -> list[_Figure]:
        """From the closest level, if every level is ruled out. So bots' own games are called different 5% at most."""
        found = {name: _beyond_chance(list(_figures(played, level))) for name, level in self.levels.items()}
        return found[self.closest(played)[0]] if all(found.values()) else []


def _how_little(played: Sequence[Playtest], level: dict[int, _Level], name: str) -> tuple[str, dict[str, Any]]:
    """What so few games can show, and how many would settle the largest question about the seats."""
    rough = Estimate.rate(len(played) / 3, len(played))
    size, seat = max(
        ((size, seat) for size in {game.players for game in played} for seat in range(size)),
        key=lambda pair: (abs(level[pair[0]].seats[pair[1]].value - 1 / pair[0]), pair),
    )
    share = level[size].seats[seat].value
    needed = {"seat": games_to_show(share, 1 / size), "five_points": int(float(f"{(Z95 / 0.05) ** 2 * 2 / 9:.2g}"))}
    has, due = percents(share, 1 / size)
    told = f"From {counted(len(played), 'game')}, a share is known only to within about "
    told += f"{in_points(rough.high - rough.value)}. "
    told += f"Knowing one to within 5 points takes about {needed['five_points']} games. "
    told += f"For {name}, seat {seat + 1} of {size} wins {has} of games where {due} is fair. "
    return f"{told}To show that among people would take about {needed['seat']:,} games of {size} players.", needed


def _side_by_side(by_level: dict[str, list[_Figure]]) -> pd.DataFrame:
    first = next(iter(by_level.values()))
    sides = {PEOPLE: [each.people for each in first]} | {
        name: [each.bots for each in own] for name, own in by_level.items()
    }
    return pd.DataFrame(
        {"measure": figure.measure, "figure": sentence(figure.name), "who": who, **side[at].columns("value")}
        for at, figure in enumerate(first)
        for who, side in sides.items()
    )


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    forms = (partial(number, form=".1f") if measure == "length" else percent for measure in table["measure"])
    cells = table.assign(
        cell=[form(Estimate.of(row, "value")) for form, row in zip(forms, table.to_dict("records"), strict=True)]
    )
    wide = cells.pivot(index="figure", columns="who", values="cell").loc[
        table["figure"].unique(), table["who"].unique()
    ]
    return wide.reset_index().assign(playtests=table[table["who"] == PEOPLE]["games"].to_numpy())


def playtests_report(played: Sequence[Playtest], games: AuditGames) -> Contents:
    bots = Bots(games)
    (closest, *others), differences = bots.closest(played), bots.differences(played)
    subject = f"The {len(played):,} playtests most resemble" if played[1:] else "The playtest most resembles"
    text = f"{subject} games in which all are {closest}."
    if others:
        text += f" They are too few to rule out {listed(others, 'or')}."
    if differences:
        text += " They differ from every level by more than chance. " + " ".join(
            each.told(closest) for each in differences[:MOST_TOLD]
        )
    else:
        text += " They differ from the bots by no more than chance could explain."
    little, needed = _how_little(played, bots.levels[closest], closest)
    table = _side_by_side({name: list(_figures(played, level)) for name, level in bots.levels.items()})
    drawn = table[table["who"].isin([PEOPLE, closest]) & (table["measure"] != "length")]
    bars = Bars("value", "figure", "Share of games", "who", palette.of_strategies([PEOPLE, closest]), section="measure")
    chart = bars.chart("playtests_closest", f"People beside {closest}, the level that they most resemble", drawn)
    word = "Different" if differences else "No difference shown"
    summary = {
        "games": len(played),
        "resembles": closest,
        "not_ruled_out": others,
        "differences": [
            {"question": each.measure, "subject": each.subject, "text": each.told(closest), "chance": each.chance}
            | each.people.columns("people")
            | each.bots.beside("bots")
            for each in differences
        ],
        "games_needed": needed,
    }
    return Contents(
        [f"{_SECTION} {text}", little],
        [
            Exhibit(
                "playtests",
                _SECTION,
                "People beside bots",
                table.copy,
                lambda _: [chart],
                make_shown=_shown,
                is_open=True,
            )
        ],
        {"playtests": summary},
        verdicts={_SECTION: Verdict(word, text, little)},
    )
