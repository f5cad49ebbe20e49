"""The report of `cards --reprice`: the new prices, each card's use before and after, and what else they did."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from lfsim.analysis.designing.before_after import BETTER, WORSE, before_and_after, changes_told, lengths_told
from lfsim.analysis.designing.cards.price_model import spread_of
from lfsim.analysis.designing.cards.prices import TAKEN, demand
from lfsim.analysis.designing.cards.repricing import AFTER, BEFORE, GOAL, demand_in, on_sale
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Gaps
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Caveat, Contents, Exhibit
from lfsim.analysis.reports.learned_checks import luck_of_retraining
from lfsim.analysis.reports.phrases import MOST_TOLD, give_or_take, percent, sentence
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate, columns_of
from lfsim.analysis.stats.intervals import Z95
from lfsim.analysis.stats.members import over_members
from lfsim.analysis.stats.samples import Group, Sample, samples_of
from lfsim.simcore.messages import Argument, Message, counted, listed
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.training_range import stored_weights

_SECTION = "The new prices"


def _spread(sample: Sample) -> Estimate:
    """Its error follows from those of the rates, by the delta method."""
    seen = demand_in(sample)
    rates, chances = seen.rates[seen.chances > 0], seen.chances[seen.chances > 0]
    if not (spread := spread_of(seen.rates)):
        return Estimate(0.0, 0.0, 0.5, sample.tally.games)
    half = Z95 * float(np.sqrt((rates - rates.mean()) ** 2 @ (rates * (1 - rates) / chances))) / (len(rates) * spread)
    return Estimate(spread, max(spread - half, 0), spread + half, sample.tally.games)


def _use(before: Sample, after: Sample) -> pd.DataFrame:
    rows = []
    for was, now in zip(on_sale(before.setup.rules), on_sale(after.setup.rules), strict=True):
        row = {"name": was.name, "cost": was.cost, "new_cost": now.cost}
        for side, sample in (("before", before), ("after", after)):
            found = demand(sample, "animals", was.name)
            row |= dict(zip(columns_of(f"taken_{side}"), (found[name] for name in columns_of(TAKEN)), strict=True))
            row[f"chances_{side}"] = found["chances"]
        rows.append(row)
    table = pd.DataFrame(rows).astype(dict.fromkeys([*columns_of("taken_before"), *columns_of("taken_after")], float))
    return table.sort_values("taken_before", ascending=False, kind="stable", ignore_index=True)


def _use_chart(players: int, table: pd.DataFrame, _: pd.DataFrame) -> Iterator[Chart]:
    labels = [
        name + (f", {was} to {now}" if was != now else f", {was}")
        for name, was, now in table[["name", "cost", "new_cost"]].to_numpy()
    ]
    sides = [
        table[columns_of(f"taken_{side}")].set_axis(columns_of("difference"), axis=1).assign(animal=labels, prices=name)
        for side, name in (("before", BEFORE), ("after", AFTER))
    ]
    dots = Gaps(
        "animal", "Taken when a seat can pay for it", "", "prices", {BEFORE: palette.NEUTRAL, AFTER: "#0072B2"}, "%"
    )
    if len(drawn := pd.concat(sides, ignore_index=True).dropna()):
        yield dots.chart("use", f"With {players} players, each animal's price and use, before and after", drawn)


def _rounds_shown(chosen: int, table: pd.DataFrame) -> pd.DataFrame:
    rows = [
        [
            f"{row['round'] or 'today'}{' (chosen)' * (row['round'] == chosen)}",
            row["changes"],
            row["sun_moved"],
            f"{100 * row['spread']:.1f}",
        ]
        + [give_or_take(Estimate.of(row, route), "%", places=0) for route in ROUTE_NAMES]
        for row in table.to_dict("records")
    ]
    return pd.DataFrame(rows, columns=["round", "prices changed", "sun moved", "spread, points", *ROUTE_NAMES])


def _changes_told(table: pd.DataFrame) -> Iterator[str]:
    moved = table.assign(step=table["new_cost"] - table["cost"])
    for word, rows in (("up", moved[moved["step"] > 0]), ("down", moved[moved["step"] < 0])):
        if len(rows):
            largest = (
                rows.sort_values("step", key=abs, ascending=False, kind="stable").head(MOST_TOLD).to_dict("records")
            )
            told = (f" The {row['name']} goes from {row['cost']} to {row['new_cost']}." for row in largest)
            yield f"{counted(len(rows), 'price')} {'goes' if len(rows) == 1 else 'go'} {word}.{''.join(told)}"


def _side_effects(differences: pd.DataFrame) -> Iterator[str]:
    routes = differences[differences["measure"] == "conditions"]
    was, now = (listed([f"{share:.0%}" for share in routes[side]]) for side in ("before", "after"))
    yield f"{sentence(listed(routes['key']))} win {was} of games at today's prices, and {now} at the new ones."
    for effect in (BETTER, WORSE):
        if told := changes_told(differences, effect):
            yield f"What gets {effect}: {told}"
    if not {BETTER, WORSE} & set(differences["effect"]):
        yield "Neither the routes nor the seats get clearly more or less even."
    yield from lengths_told(differences)


def _verdict(changes: int, was: Estimate, now: Estimate) -> str:
    if not changes:
        return "No change of price was found that evens how often the animals are taken."
    spread = "the spread in how often animals are taken"
    figures = f"from {100 * was.value:.1f} points to {100 * now.value:.1f}"
    if now.high >= was.low:
        return f"Changing {counted(changes, 'price')} does not clearly narrow {spread}, which goes {figures}."
    how = "halves" if now.value <= GOAL * was.value else "narrows"
    return f"Changing {counted(changes, 'price')} {how} {spread}, {figures}."


def repricing_report(run: Run) -> Contents:
    if not run.is_complete:
        return Contents()
    result, (before, after) = run.manifest.result, samples_of(run)
    table, (was, now) = _use(before, after), (over_members(_spread, side) for side in (before, after))
    changed = table[table["cost"] != table["new_cost"]]
    rounds = pd.DataFrame(result["rounds"]).drop(columns="prices")
    use = Exhibit(
        "use", _SECTION, "Each animal's price, and how often it is taken when a seat can pay for it", table.copy
    )
    use.make_charts, use.forms = (
        partial(_use_chart, before.setup.players, table),
        dict.fromkeys(("taken_before", "taken_after"), percent),
    )
    use.make_shown = lambda rows: rows.drop(columns=["chances_before", "chances_after"])
    use.note = "The spread is the standard deviation of these rates over the animals."
    search = Exhibit(
        "rounds", "The search", "What each round of the search traded", rounds.copy, is_printed=True, is_open=True
    )
    search.make_shown = partial(_rounds_shown, result["chosen"])
    search.note = "These games chose the prices, so they flatter them. Every other figure is from fresh games."
    effects = before_and_after({BEFORE: [Group("", [before])], AFTER: [Group("", [after])]})
    contents = Contents(title=f"New prices for the animals, with {before.setup.players} players", lead="use")
    contents.exhibits = [replace(use, is_printed=True), *effects.exhibits[1:], search]
    if before.tally.games >= FEWEST_GAMES_FOR_FINDINGS:
        side_effects = _side_effects(pd.DataFrame(effects.summary["differences"]))
        contents.findings = [
            _verdict(len(changed), was, now),
            *_changes_told(table),
            *(side_effects if len(changed) else []),
        ]
    else:
        contents.no_finding = Message("These games are too few to judge prices by. Raise ", Argument("games"), ".")
    unevenness = (row for row in effects.summary["differences"] if row["measure"] == "unevenness")
    for worse in ("routes" if row["key"] == "conditions" else "seats" for row in unevenness if row["effect"] == WORSE):
        told = f"The new prices make the {worse} less even."
        contents.caveats.append(
            Caveat(
                Message(
                    f"{told} The table of the search shows the trade, and a lower ",
                    Argument("changes"),
                    " may keep more of the balance.",
                ),
                headline=told,
            )
        )
    if any(map(stored_weights, before.setup.lineup)):
        contents.caveats.append(luck_of_retraining(run.manifest.settings["trainings"], run.manifest.strategies))
    contents.summary = {
        "file": str(run.folder / result["sheet"]),
        "changes": changed[["name", "cost", "new_cost"]].sort_values("name").to_dict("records"),
        "spread": was.beside("before") | now.beside("after"),
        "animals": table.astype(object).where(table.notna(), None).to_dict("records"),
        "differences": effects.summary["differences"],
        "rounds": rounds.to_dict("records"),
    }
    return contents
