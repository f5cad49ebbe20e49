"""An audit's questions about how games go: whether they are decided early, and who decides them."""

from functools import partial

import pandas as pd

from lfsim.analysis.designing.audit.checks import FINE, Answer, Check, problems_among
from lfsim.analysis.designing.audit.fairness import among
from lfsim.analysis.designing.audit.games import AuditGames, counts_in, noted, share_in, trial_size
from lfsim.analysis.measuring.pacing.tables import mean_rounds
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars, Curves
from lfsim.analysis.reports.contents import Exhibit
from lfsim.analysis.reports.phrases import number, percent, percentage
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import MANY_UNFINISHED, Group, Sample

ROUNDS, KINGMAKING = (5, 15), 0.1
# At the halfway point, the favourite may have made up so much of the way from a fair share to a sure win.
MOST_DECIDED = 2 / 3
_FEWEST_GOING_ON = 0.05


def _most_for_favourite(size: int) -> float:
    return 1 / size + MOST_DECIDED * (1 - 1 / size)


def _part(section: str, at: int, sample: Sample) -> tuple[int, int]:
    """The games with a 1 at that place of the key, and all that the section counts."""
    counts = noted(sample, section)
    return sum(games for key, games in counts.items() if key[at]), sum(counts.values())


def _favourite(after: int, sample: Sample) -> tuple[int, int]:
    counts = noted(sample, "favourite")
    return counts.get((after, 1), 0), counts.get((after, 0), 0) + counts.get((after, 1), 0)


def _close(sample: Sample) -> tuple[int, int]:
    counts = counts_in(sample, "margin")
    return sum(games for (short,), games in counts.items() if short <= 1), sum(counts.values())


def _by_round(games: AuditGames) -> pd.DataFrame:
    rows = [
        {
            "table": f"{size} players",
            "after_round": after,
            **share_in(sample, partial(_favourite, after)).columns("share"),
        }
        for size in games.sizes
        for sample in [games.judged(size)]
        for after in sorted({key[0] for key in noted(sample, "favourite")})
        if _favourite(after, sample)[1] >= _FEWEST_GOING_ON * sample.tally.games
    ]
    return pd.DataFrame(rows, columns=["table", "after_round", "games", "share", "low", "high"])


def _figures(sample: Sample) -> dict[str, Estimate]:
    return {
        "rounds": Estimate.of(mean_rounds(Group("", [sample])).iloc[0], "mean"),
        "unfinished": share_in(sample, lambda some: (some.unfinished, some.tally.games)),
        "favourite_wins": share_in(sample, partial(_part, "halfway", 0)),
        "comebacks": share_in(sample, partial(_part, "halfway", 1)),
        "close_finishes": share_in(sample, _close),
    }


def _checks(where: str, size: int, found: dict[str, Estimate]) -> list[Check]:
    rounds, unfinished, favourite = found["rounds"], found["unfinished"], found["favourite_wins"]
    lasts = f"{where}, a game lasts {rounds.value:.1f} rounds."
    stalls = f"{where}, {percentage(unfinished.value)} of games reach the round cap with no winner."
    leads = f"{where}, the favourite at the halfway point wins {percentage(favourite.value)} of games."
    most = _most_for_favourite(size)
    return [
        Check(
            "length",
            "rounds",
            f"{where}: rounds a game",
            rounds,
            *ROUNDS,
            0.5 if rounds.value < 10 else 3,
            lasts,
            3,
            "",
        ),
        Check("length", "round cap", f"{where}: unfinished games", unfinished, 0, MANY_UNFINISHED, 0.1, stalls, 3),
        Check("length", "the favourite", f"{where}: wins of the halfway favourite", favourite, 0, most, 0.05, leads, 2),
    ]


def length(games: AuditGames) -> Answer:
    found = {size: _figures(games.judged(size)) for size in games.sizes}
    checks = [check for size in games.sizes for check in _checks(among(size, games.judge), size, found[size])]
    if problems := problems_among(checks):
        text = " ".join(problem.text for problem in problems)
    else:
        usual = found[size := trial_size(games.sizes)]
        wins, back, close = (
            percentage(usual[name].value) for name in ("favourite_wins", "comebacks", "close_finishes")
        )
        text = f"{among(size, games.judge)}, a game lasts {usual['rounds'].value:.1f} rounds. The favourite at the "
        text += f"halfway point wins {wins} of games, and the seat that is last there wins {back}. "
        text += f"In {close} of games, a loser ends within one point of a goal."
    table = pd.DataFrame(
        {"players": size, "games": games.judged(size).tally.games}
        | {key: value for name, figure in figures.items() for key, value in figure.beside(name).items()}
        for size, figures in found.items()
    )
    by_round = _by_round(games)
    curves = Curves(
        "share", "after_round", "table", palette.greys(by_round["table"]), "After round", "The favourite wins"
    )
    title = "How often the favourite after each round wins, in games that go on"
    forms = dict.fromkeys(found[games.sizes[0]], percent) | {"rounds": partial(number, form=".1f")}
    exhibits = [
        Exhibit(
            "favourite",
            "",
            "The favourite, round by round",
            by_round.copy,
            lambda rows: [curves.chart("favourite", title, rows)],
        ),
        Exhibit("finishes", "", "Length, comebacks and close finishes", table.copy, forms=forms, is_open=True),
    ]
    limit = f"A game must last {ROUNDS[0]} to {ROUNDS[1]} rounds, and at most {MANY_UNFINISHED:.0%} may be unfinished. "
    two, three, four = (f"{_most_for_favourite(size):.0%}" for size in (2, 3, 4))
    limit += f"At the halfway point the favourite may win at most {two} of games of two, "
    limit += f"{three} of three and {four} of four. "
    limit += "The favourite is the seat to which the network gives the best chance."
    return Answer("Is it over too early?", checks, text, limit, exhibits)


def kingmaking(games: AuditGames) -> Answer:
    asked = "Is there kingmaking?"
    limit = (
        f"In at most {KINGMAKING:.0%} of games may a seat that cannot win or stop the game choose the winner with its "
    )
    limit += "last turn. Only the last round is searched, so earlier favours are not counted."
    shares = {size: share_in(games.judged(size), partial(_part, "kingmakers", 0)) for size in games.sizes if size > 2}
    if not shares:
        return Answer(asked, [], "With two players there can be none.", limit, [])
    checks = []
    for size, share in shares.items():
        where = among(size, games.judge)
        text = f"{where}, a seat that can no longer win chooses the winner in {percentage(share.value)} of games."
        checks.append(
            Check(
                "kingmaking",
                f"{size} players",
                f"{where}: games with a kingmaker",
                share,
                0,
                KINGMAKING,
                0.1,
                text,
                1.5,
            )
        )
    table = pd.DataFrame(
        {"group": "", "table": f"{size} players", **share.columns("share")} for size, share in shares.items()
    )
    bars = Bars("share", "table", "Share of games")
    title = "Games in which a beaten seat chooses the winner"
    exhibit = Exhibit("kingmaking", "", "Kingmaking", table.copy, lambda rows: [bars.chart("kingmaking", title, rows)])
    text = " ".join(check.text for check in sorted(checks, key=lambda check: check.rank))
    return Answer(
        asked,
        checks,
        ("It is rare. " if all(check.verdict == FINE for check in checks) else "") + text,
        limit,
        [exhibit],
    )
