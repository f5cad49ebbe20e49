"""The report of `cards`: what each animal and tree should cost, and the figures behind that."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.designing.cards.gifts import gifts
from lfsim.analysis.designing.cards.prices import CHEAP, DEAR, NO_PRICE, demand, loss_without, suggestion
from lfsim.analysis.designing.cards.worth import worth
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves, Gaps
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit
from lfsim.analysis.reports.phrases import bare_points, percent, points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import Z95, z_for
from lfsim.analysis.stats.samples import Sample, samples_of
from lfsim.simcore.messages import listed
from lfsim.simcore.rulebook.components import KINDS

_MOST_TOLD, _MOST_CURVES = 5, 6
# With fewer --games, too few are played at each price for a verdict.
_FEWEST_GAMES_FOR_PRICES = 5 * FEWEST_GAMES_FOR_FINDINGS
_TAKEN, _LOSS = "taken_when_possible", "loss_without"
_FORMS = {_TAKEN: percent, _LOSS: bare_points}
_MISSED = "seldom taken, yet missed"
_PAID_IN = {"animals": "sun", "trees": "plant"}
_RULES = {
    "animals": "An animal's suggested price is the one at which it is taken, when it could be, as often as the "
    "other animals are on average.",
    "trees": "A tree's suggested price is the one at which as much of its stock is planted as of the others on "
    "average. The game spreads their prices on purpose, so read it as a ranking.",
}
_LOSS_NOTE = " Loss without is the win rate that a seat loses when it alone may not take it."


def _priced(kind: str, gifted: pd.DataFrame, samples: Sequence[Sample], probes: pd.DataFrame) -> pd.DataFrame:
    """The table of `worth`, led by the figures about prices."""
    plain, (unbarred, *bars) = samples[0], [one for one in samples if one.setup.paired]
    barred = {one.setup.handicap.name: one for one in bars if one.setup.handicap and one.setup.handicap.table == kind}
    rows = []
    for name, cost in zip(gifted["name"], gifted["cost"], strict=True):
        today = demand(plain, kind, name)
        tried = probes[(probes["name"] == name) & (probes["step"] != "around")].to_dict("records")
        rows.append(
            {"players": plain.setup.players}
            | suggestion(tried, cost, today["affordable"], len(bars))
            | loss_without(barred[name], unbarred).beside(_LOSS)
            | {key: value for key, value in today.items() if key.startswith((_TAKEN, "chances", "affordable"))}
        )
    priced = pd.DataFrame(rows).astype({f"suggested_{end}": "Int64" for end in ("cost", "low", "high")})
    first = gifted.columns.get_loc("games")
    table = pd.concat([gifted.iloc[:, :first], priced, gifted.iloc[:, first:]], axis=1)
    table.loc[(table["verdict"] == NO_PRICE) & (table[f"{_LOSS}_low"] > 0), "verdict"] = _MISSED
    table.loc[table["games"] < _FEWEST_GAMES_FOR_PRICES, "verdict"] = ""
    # A gift skips the price, so it cannot make a bargain of what is not worth paying for, or cannot be paid for.
    is_no_bargain = ~table["affordable"] | table["verdict"].isin([DEAR, NO_PRICE])
    table.loc[is_no_bargain & (table["outlier"] == "strong"), "outlier"] = ""
    return table


def _by_mispricing(table: pd.DataFrame) -> pd.DataFrame:
    """The cheapest for what it is first. `difference` is the suggested price less today's."""
    ends = {"difference": "suggested_cost", "difference_low": "suggested_low", "difference_high": "suggested_high"}
    gaps = table.assign(**{to: (table[of] - table["cost"]).astype(float) for to, of in ends.items()})
    return gaps.sort_values("difference", ascending=False, kind="stable", ignore_index=True)


def _suggested(row: Any) -> str:
    if pd.isna(row["suggested_cost"]):
        return "none"
    low, high = row["suggested_low"], row["suggested_high"]
    return f"{row['suggested_cost']}" + f" ({low} to {high})" * (low != high)


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    table = _by_mispricing(table)
    table = table.assign(suggested=list(map(_suggested, table.to_dict("records"))))
    figures = [f"{name}{end}" for name in _FORMS for end in ("", "_low", "_high")]
    return table[["name", "cost", "suggested", "verdict", *figures]]


def _some(told: Sequence[str]) -> str:
    return "; ".join(told[:_MOST_TOLD]) + f"; and {len(told) - _MOST_TOLD} more" * (len(told) > _MOST_TOLD)


def _findings(kind: str, table: pd.DataFrame) -> Iterator[str]:
    rows, where = _by_mispricing(table).to_dict("records"), f"With {table['players'].iloc[0]} players,"
    aim = ", if all are to be planted alike" * (kind == "trees")
    for verdict, ordered in ((CHEAP, rows), (DEAR, rows[::-1]), ("", rows)):
        told = [
            f"{row['name']} costs {row['cost']}, suggested {_suggested(row)}"
            for row in ordered
            if row["verdict"] == verdict
        ]
        if told and (verdict or len(rows) <= _MOST_TOLD):
            yield f"{where} {kind} that are {verdict or 'not clearly mispriced'}{aim}: {_some(told)}."
    if unwanted := [row["name"] for row in rows if row["verdict"] == NO_PRICE]:
        yield f"{where} {NO_PRICE}, for these players: {_some(unwanted)}."
    if beyond := [f"{row['name']} at {row['cost']}" for row in rows if not row["affordable"]]:
        yield f"{where} hardly anybody can afford {_some(beyond)}."
    losses = sorted(((Estimate.of(row, _LOSS), row["name"]) for row in rows), key=lambda one: -one[0].value)
    # Among many cards, one would often clear its own interval by luck.
    sure = [one for one in losses if one[0].value > (one[0].value - one[0].low) * z_for(tests=len(rows)) / Z95]
    if told := [f"{name} {points(loss)}" for loss, name in sure[:_MOST_TOLD]]:
        yield f"{where} the {kind} that a seat loses most without: {listed(told)}."


def _labelled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(label=table["name"] + " at " + table["cost"].astype(str))


def _price_chart(kind: str, table: pd.DataFrame, _: pd.DataFrame) -> list[Chart]:
    if not len(priced := _by_mispricing(_labelled(table)).dropna(subset="difference")):
        return []
    told = f"none of the {kind} here is clearly mispriced"
    if len(wrong := priced[priced["verdict"] != ""]):
        row = wrong.loc[wrong["difference"].abs().idxmax()]
        told = f"{row['label']} is furthest from its suggested price, {row['suggested_cost']}"
    gaps = Gaps("label", f"Suggested price less today's, in {_PAID_IN[kind]}", unit="")
    return [gaps.chart(kind, f"With {table['players'].iloc[0]} players, {told}", priced)]


def _losses(table: pd.DataFrame) -> pd.DataFrame:
    columns = ["name", "cost", "players", "games", _LOSS, f"{_LOSS}_low", f"{_LOSS}_high"]
    return table[columns].sort_values(_LOSS, ascending=False, kind="stable", ignore_index=True)


def _loss_chart(kind: str, losses: pd.DataFrame) -> list[Chart]:
    title = f"With {losses['players'].iloc[0]} players, what a seat loses when it alone may not take one of the {kind}"
    drawn = _labelled(losses).rename(columns=lambda name: name.replace(_LOSS, "difference"))
    return [Gaps("label", "Loss without it, in points of win rate").chart(f"{kind}_losses", title, drawn)]


def _by_price(table: pd.DataFrame, probes: pd.DataFrame) -> pd.DataFrame:
    """At each price that was played, today's among them, from the most games."""
    today = table.rename(columns={"cost": "price"})
    columns = ["name", "price", "games", "chances", _TAKEN, f"{_TAKEN}_low", f"{_TAKEN}_high"]
    both = pd.concat([today[columns], probes[columns]]).astype(dict.fromkeys(columns[-3:], float))
    both = both.sort_values(["name", "price", "games"]).drop_duplicates(["name", "price"], keep="last")
    return both.reset_index(drop=True)


def _curves(kind: str, table: pd.DataFrame, by_price: pd.DataFrame) -> list[Chart]:
    """Of the few that are furthest from their prices."""
    gaps = _by_mispricing(table).sort_values("difference", key=abs, ascending=False, kind="stable")
    names = gaps["name"].head(_MOST_CURVES)
    if not len(drawn := by_price[by_price["name"].isin(names)].dropna()):
        return []
    axes = f"Price in {_PAID_IN[kind]}", "Taken when possible"
    title = f"With {table['players'].iloc[0]} players, how often {kind} are taken at other prices"
    return [
        Curves(_TAKEN, "price", "name", palette.of_strategies(names), *axes).chart(f"{kind}_by_price", title, drawn)
    ]


def _prices(kind: str, table: pd.DataFrame, probes: pd.DataFrame) -> Contents:
    where, exhibit = f"with {table['players'].iloc[0]} players", partial(Exhibit, section="Prices", forms=_FORMS)
    exhibits = [
        exhibit(
            kind,
            heading=f"What the {kind} should cost {where}",
            make_table=table.copy,
            make_charts=partial(_price_chart, kind, table),
            note=_RULES[kind] + _LOSS_NOTE,
            make_shown=_shown,
            is_printed=True,
            is_open=True,
        ),
        exhibit(
            f"{kind}_losses",
            heading=f"The loss without each of the {kind} {where}",
            make_table=partial(_losses, table),
            make_charts=partial(_loss_chart, kind),
        ),
        exhibit(
            f"{kind}_by_price",
            heading=f"How often the {kind} are taken at each price {where}",
            make_table=partial(_by_price, table, probes),
            make_charts=partial(_curves, kind, table),
            note="A chance is a turn in which a seat could pay for it, with an action open to it.",
        ),
    ]
    is_enough = table["games"].min() >= _FEWEST_GAMES_FOR_PRICES
    return Contents(list(_findings(kind, table)) if is_enough else [], exhibits=exhibits)


def cards(run: Run) -> Contents:
    """A run that is not finished, or that release 1.0.0 stored, has only its gifts to tell of."""
    samples, contents = [sample for sample in samples_of(run) if sample.tally.games], Contents()
    probes, as_gifts = pd.DataFrame(run.manifest.result.get("prices", []) if run.is_complete else []), []
    for kind in KINDS:
        if (table := worth(kind, samples)).empty:
            continue
        table.loc[table["games"] < FEWEST_GAMES_FOR_FINDINGS, "outlier"] = ""
        players, columns = samples[0].setup.players, table.columns
        if probes.empty:
            contents.extend(gifts(kind, kind, players, table))
        else:
            table = _priced(kind, table, samples, own := probes[probes["kind"] == kind])
            contents.extend(_prices(kind, table, own))
            as_gifts += gifts(kind, f"{kind}_as_gifts", players, table[columns]).exhibits
        contents.summary[kind] = table.astype(object).where(table.notna(), None).to_dict("records")
    for exhibit in as_gifts:
        exhibit.is_printed = False
    contents.exhibits += as_gifts
    contents.summary = {kind: [] for kind in KINDS} | contents.summary
    return contents
