"""The report of `cards`: what each animal and tree should cost, and the figures behind that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.designing.cards.gifts import PAID_IN, gifts
from lfsim.analysis.designing.cards.prices import CHEAP, DEAR, NO_PRICE, TAKEN, demand, loss_without, price_verdict
from lfsim.analysis.designing.cards.worth import worth
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves, Gaps
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit, MakeCharts
from lfsim.analysis.reports.phrases import MOST_TOLD, bare_points, called, first_few, in_points, percent, sentence
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate, columns_of
from lfsim.analysis.stats.intervals import Z95, z_for
from lfsim.analysis.stats.samples import MANY_UNFINISHED, Group, Sample, samples_of
from lfsim.simcore.messages import Argument, Message
from lfsim.simcore.rulebook.components import KINDS

_MOST_NAMED = 5
_MOST_CURVES = 6
# With fewer --games, too few are played at each price for a verdict.
_FEWEST_GAMES_FOR_PRICES = 5 * FEWEST_GAMES_FOR_FINDINGS
_LOSS = "loss_without"
_FORMS = {TAKEN: percent, _LOSS: bare_points}
_MISSED = "seldom taken, yet missed"
_RULES = {
    "animals": "An animal's suggested price is the one at which it is taken, when it could be, as often as the "
    "other animals are on average.",
    "trees": "A tree's suggested price is the one at which as much of its stock is planted as of the others on "
    "average. The game spreads their prices on purpose, so read it as a ranking.",
}
_CHANCE_NOTE = "A chance is a turn in which a seat could pay for it, with an action open to it."
_LOSS_NOTE = " The last column is the win rate that a seat loses when it alone may not take it."


def _is_cut_short(samples: Sequence[Sample]) -> bool:
    """What players take is counted over all games, so many unfinished ones leave the prices without a verdict."""
    return Group("", samples[:1]).unfinished_share >= MANY_UNFINISHED


def _priced(kind: str, gifted: pd.DataFrame, samples: Sequence[Sample], probes: pd.DataFrame) -> pd.DataFrame:
    """The table of `worth`, led by the figures about prices."""
    plain = samples[0]
    unbarred, *bars = (sample for sample in samples if sample.setup.paired)
    barred = {ban.name: sample for sample in bars if (ban := sample.setup.handicap) and ban.table == kind}
    rows = []
    for name, cost in zip(gifted["name"], gifted["cost"], strict=True):
        today = demand(plain, kind, name)
        tried = probes[(probes["name"] == name) & (probes["step"] != "around")].to_dict("records")
        rows.append(
            {"players": plain.setup.players}
            | price_verdict(tried, cost, today["affordable"], len(bars))
            | loss_without(barred[name], unbarred).beside(_LOSS)
            | {key: value for key, value in today.items() if key.startswith((TAKEN, "chances", "affordable"))}
        )
    priced = pd.DataFrame(rows).astype({f"suggested_{end}": "Int64" for end in ("cost", "low", "high")})
    first = gifted.columns.get_loc("games")
    table = pd.concat([gifted.iloc[:, :first], priced, gifted.iloc[:, first:]], axis=1)
    table.loc[(table["verdict"] == NO_PRICE) & (table[f"{_LOSS}_low"] > 0), "verdict"] = _MISSED
    table.loc[(table["games"] < _FEWEST_GAMES_FOR_PRICES) | _is_cut_short(samples), "verdict"] = ""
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
    return f"{row['suggested_cost']} ({low} to {high})" if low != high else f"{row['suggested_cost']}"


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    table = _by_mispricing(table)
    table = table.assign(suggested=list(map(_suggested, table.to_dict("records"))))
    return table[["name", "ability", "cost", "suggested", "verdict", *columns_of(TAKEN), *columns_of(_LOSS)]]


def _called(kind: str, row: Any) -> str:
    return called(kind, row["name"], row["ability"])


def _price_told(kind: str, row: Any) -> str:
    low, high = row["suggested_low"], row["suggested_high"]
    price = f"{low} to {high}" if high - low > 1 else row["suggested_cost"]
    return f"{sentence(_called(kind, row))} costs {row['cost']}, and should cost {price}."


def _about_prices(kind: str, rows: Sequence[Any]) -> Iterator[str]:
    """The rows begin with the cheapest for what it is."""
    aim = ", if all are to be planted alike" if kind == "trees" else ""
    for verdict, ordered in ((CHEAP, rows), (DEAR, rows[::-1])):
        if wrong := [row for row in ordered if row["verdict"] == verdict]:
            subject = f"{len(wrong)} {kind} are" if len(wrong) > 1 else f"One {kind.removesuffix('s')} is"
            told = [f"{subject} {verdict}{aim}.", *(_price_told(kind, row) for row in wrong[:MOST_TOLD])]
            yield " ".join([*told, "The table has the rest."] if len(wrong) > MOST_TOLD else told)
    if unwanted := [_called(kind, row) for row in rows if row["verdict"] == NO_PRICE]:
        yield f"These players hardly want {first_few(unwanted, _MOST_NAMED)} at any price."
    if beyond := [_called(kind, row) for row in rows if not row["affordable"]]:
        yield f"Hardly anybody can afford {first_few(beyond, _MOST_NAMED)}."


def _about_losses(kind: str, rows: Sequence[Any]) -> Iterator[str]:
    losses = sorted(((Estimate.of(row, _LOSS), _called(kind, row)) for row in rows), key=lambda pair: -pair[0].value)
    # Among many cards, one would often clear its own interval by luck.
    widening = z_for(tests=len(rows)) / Z95
    sure = [(in_points(loss.value), name) for loss, name in losses if loss.value > (loss.value - loss.low) * widening]
    if sure:
        (loss, name), *others = sure[:MOST_TOLD]
        told = f"A seat that may not take {name} loses {loss} of win rate."
        yield " ".join([told, *(f"Without {name}, it loses {loss}." for loss, name in others)])


def _findings(judged: Mapping[str, Sequence[Any]], samples: Sequence[Sample]) -> Iterator[str]:
    """From the rows of each kind that has games enough."""
    where = f"With {samples[0].setup.players} players"
    cards = [(kind, row) for kind, rows in judged.items() for row in rows]
    wrong = sum(row["verdict"] in (CHEAP, DEAR, NO_PRICE) for _, row in cards)
    if _is_cut_short(samples):
        yield "No price can be judged, since too many games were unfinished. Raise round_cap."
    elif len(cards) == 1:
        ((kind, row),) = cards
        yield f"{where}, {_called(kind, row)} is {'' if wrong else 'not clearly '}mispriced."
    elif wrong:
        yield f"{where}, {wrong} of the {len(cards)} prices that were tested {'is' if wrong == 1 else 'are'} off."
    else:
        yield f"{where}, none of the {len(cards)} prices that were tested is clearly off."
    for kind, rows in judged.items():
        if not _is_cut_short(samples):
            yield from _about_prices(kind, rows)
        yield from _about_losses(kind, rows)


def _labelled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(label=table["name"] + " at " + table["cost"].astype(str))


def _price_chart(kind: str, table: pd.DataFrame, _: pd.DataFrame) -> list[Chart]:
    if not len(priced := _by_mispricing(_labelled(table)).dropna(subset="difference")):
        return []
    told = f"none of these {kind} is shown to be mispriced"
    if len(wrong := priced[priced["verdict"] != ""]):
        row = wrong.loc[wrong["difference"].abs().idxmax()]
        told = f"{row['label']} is furthest from its suggested price, {row['suggested_cost']}"
    gaps = Gaps("label", f"Suggested price less today's, in {PAID_IN[kind]}", unit="")
    return [gaps.chart(kind, f"With {table['players'].iloc[0]} players, {told}", priced)]


def _losses(table: pd.DataFrame) -> pd.DataFrame:
    columns = ["name", "ability", "cost", "players", "games", *columns_of(_LOSS)]
    return table[columns].sort_values(_LOSS, ascending=False, kind="stable", ignore_index=True)


def _loss_chart(kind: str, losses: pd.DataFrame) -> list[Chart]:
    title = f"With {losses['players'].iloc[0]} players, what a seat loses when it alone may not take one of the {kind}"
    drawn = _labelled(losses).rename(columns=lambda name: name.replace(_LOSS, "difference"))
    return [Gaps("label", "Win rate lost without it, in percentage points").chart(f"{kind}_losses", title, drawn)]


def _by_price(table: pd.DataFrame, probes: pd.DataFrame) -> pd.DataFrame:
    """At each price that was played, today's among them, from the most games."""
    today = table.rename(columns={"cost": "price"})
    columns = ["name", "price", "games", "chances", *columns_of(TAKEN)]
    both = pd.concat([today[columns], probes[columns]]).astype(dict.fromkeys(columns[-3:], float))
    both = both.sort_values(["name", "price", "games"]).drop_duplicates(["name", "price"], keep="last")
    return both.reset_index(drop=True)


def _curves(kind: str, table: pd.DataFrame, by_price: pd.DataFrame) -> list[Chart]:
    """Of the few that are furthest from their prices."""
    gaps = _by_mispricing(table).sort_values("difference", key=abs, ascending=False, kind="stable")
    names = gaps["name"].head(_MOST_CURVES)
    if not len(drawn := by_price[by_price["name"].isin(names)].dropna()):
        return []
    axes = f"Price in {PAID_IN[kind]}", "Taken when possible"
    curves = Curves(TAKEN, "price", "name", palette.of_strategies(names), *axes)
    title = f"With {table['players'].iloc[0]} players, how often {kind} are taken at other prices"
    return [curves.chart(f"{kind}_by_price", title, drawn)]


def _prices(kind: str, table: pd.DataFrame, probes: pd.DataFrame) -> Contents:
    where = f"with {table['players'].iloc[0]} players"

    def exhibit(name: str, heading: str, data: pd.DataFrame, make_charts: MakeCharts, note: str = "") -> Exhibit:
        return Exhibit(name, "Prices", f"{heading} {where}", data.copy, make_charts, note, forms=_FORMS)

    costs = exhibit(kind, f"What the {kind} should cost", table, partial(_price_chart, kind, table))
    heading = f"How often the {kind} are taken at each price"
    exhibits = [
        replace(costs, note=_RULES[kind] + _LOSS_NOTE, make_shown=_shown, is_printed=True, is_open=True),
        exhibit(f"{kind}_losses", f"The loss without each of the {kind}", _losses(table), partial(_loss_chart, kind)),
        exhibit(f"{kind}_by_price", heading, _by_price(table, probes), partial(_curves, kind, table), _CHANCE_NOTE),
    ]
    return Contents(exhibits=exhibits)


def cards_report(run: Run) -> Contents:
    """A run that is not finished, or that tried no other prices, has only its gifts to tell of."""
    samples = [sample for sample in samples_of(run) if sample.tally.games]
    probes = pd.DataFrame(run.manifest.result.get("prices", []) if run.is_complete else [])
    contents = Contents(summary={kind: [] for kind in KINDS})
    as_gifts = []
    judged = {}
    for kind in KINDS:
        if (table := worth(kind, samples)).empty:
            continue
        table.loc[table["games"] < FEWEST_GAMES_FOR_FINDINGS, "outlier"] = ""
        players = samples[0].setup.players
        columns = table.columns
        if probes.empty:
            contents.extend(gifts(kind, kind, players, table))
        else:
            table = _priced(kind, table, samples, own := probes[probes["kind"] == kind])
            contents.extend(_prices(kind, table, own))
            if table["games"].min() >= _FEWEST_GAMES_FOR_PRICES:
                judged[kind] = _by_mispricing(table).to_dict("records")
            as_gifts += gifts(kind, f"{kind}_as_gifts", players, table[columns]).exhibits
        contents.summary[kind] = table.astype(object).where(table.notna(), None).to_dict("records")
    contents.exhibits += as_gifts
    if judged:
        contents.findings += _findings(judged, samples)
    elif len(probes):
        contents.no_finding = Message("These games are too few to judge a price by. Raise ", Argument("games"), ".")
    if samples:
        contents.title = f"What should the cards cost with {samples[0].setup.players} players?"
    return contents
