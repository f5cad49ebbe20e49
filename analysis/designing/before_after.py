"""Variants of the rules against the game as it was: what changed, what that did, and what got worse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.designing.changes import (
    MEASURES,
    NOUNS,
    UNEVENNESS,
    changes,
    difference_columns,
    estimates,
    unevenness,
    unevenness_change,
)
from lfsim.analysis.designing.rule_changes import ABSENT, PRESENT, changes_in_words
from lfsim.analysis.reports.chart_kinds import Gaps
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Caveat, Contents, Exhibit, as_decided
from lfsim.analysis.reports.phrases import MOST_TOLD, change_told, give_or_take, number, percents, points, sentence
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import z_for
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.messages import listed
from lfsim.simcore.terms import ROUTE_NAMES

BETTER, WORSE = "better", "worse"
_FIGURES = {
    "conditions": "wins by {}",
    "seats": "seat {}'s wins",
    "strategies": "{}'s wins",
    "length": "rounds a game",
    "unevenness": "unevenness of {}",
    "unfinished": "unfinished games",
}
_NOTE = (
    "Shares and rounds are of finished games. A change of a share is in percentage points. Its interval holds for the "
    f"whole page at once. Better means nearer to a fair share, and worse means further from it. {UNEVENNESS}"
)


@dataclass(frozen=True)
class _Pair:
    """A variant's games, and the games before it that they are set against."""

    variant: str
    before: Group
    after: Group
    where: str


def _line_ups(group: Group) -> set[tuple[Any, ...]]:
    """A built-in's weights aside: a learned player is meant to have been retrained on each variant."""
    return {
        tuple(sorted((seat.label, seat.identity if seat.source else (seat.name, seat.values)) for seat in lineup))
        for lineup in (sample.setup.lineup for sample in group.samples)
    }


def _pairs(before: Sequence[Group], name: str, after: Sequence[Group]) -> Iterator[_Pair]:
    for group in after:
        sized = [old for old in before if old.players == group.players]
        alike = [old for old in sized if _line_ups(old) == _line_ups(group)]
        where = f"{group.players} players"
        if len(sized) > 1 or sum(new.players == group.players for new in after) > 1:
            where += f" ({', '.join(group.strategies)})"
        yield from (_Pair(name, old, group, where) for old in (alike or sized)[:1])


def _distances(share: Estimate, fair: float) -> tuple[float, float]:
    """The least and the most that it may be from its fair value."""
    return max(share.low - fair, fair - share.high, 0.0), max(share.high - fair, fair - share.low)


def _effect(measure: str, pair: _Pair, was: Estimate, now: Estimate, gap: Estimate) -> str:
    if not gap.excludes(0) or min(was.games, now.games) < FEWEST_GAMES_FOR_FINDINGS:
        return ""
    if measure in ("conditions", "seats"):
        fair = 1 / (len(ROUTE_NAMES) if measure == "conditions" else pair.after.players)
        further = abs(now.value - fair) - abs(was.value - fair)
        nearer, farther = sorted(_distances(share, fair) for share in (was, now))
        # A share that crosses its fair value may move and be no further from it.
        if abs(further) > min(gap.high - gap.value, gap.value - gap.low) or nearer[1] < farther[0]:
            return WORSE if further > 0 else BETTER
    words = {"length": ("shorter", "longer"), "unevenness": (BETTER, WORSE), "unfinished": (BETTER, WORSE)}
    return words.get(measure, ("down", "up"))[gap.value > 0]


def _figures(pair: _Pair, tests: int) -> Iterator[tuple[str, Any, Estimate, Estimate, list[Estimate]]]:
    """Each figure's measure, key, estimates before and after, and difference: ordinary, then corrected."""
    old, new = pair.before.finished, pair.after.finished
    is_confounded = old.seats_confounded or new.seats_confounded
    left_out = {"seats": is_confounded, "strategies": is_confounded or len(new.strategies) == 1}
    for measure in ("conditions", "seats", "strategies", "length"):
        if left_out.get(measure):
            continue
        was, now = estimates(measure, old), estimates(measure, new)
        ordinary, corrected = (changes(measure, new, old, count) for count in (1, tests))
        for key in ordinary:
            yield measure, key, was[key], now[key], [ordinary[key], corrected[key]]
        if measure in ("conditions", "seats"):
            gaps = [unevenness_change(measure, new, old, count) for count in (1, tests)]
            yield "unevenness", measure, unevenness(measure, old), unevenness(measure, new), gaps
    if pair.before.unfinished or pair.after.unfinished:
        (old_share, new_share), wide = (
            [Estimate.rate(group.unfinished, group.games, z_for(tests=count)) for group in (pair.before, pair.after)]
            for count in (1, tests)
        )
        yield "unfinished", None, old_share, new_share, [new_share - old_share, wide[1] - wide[0]]


def _differences(pairs: Sequence[_Pair]) -> pd.DataFrame:
    rows = []
    tests = sum(len(MEASURES) + 3 + pair.after.players + len(pair.after.strategies) for pair in pairs)
    for pair in pairs:
        for measure, key, was, now, gaps in _figures(pair, tests):
            rows.append(
                {"variant": pair.variant, "where": pair.where, "players": pair.after.players, "measure": measure}
                | {
                    "figure": _FIGURES[measure].format(key),
                    "key": "" if key is None else str(key),
                    "games_before": was.games,
                    "games_after": now.games,
                }
                | was.beside("before")
                | now.beside("after")
                | difference_columns(*gaps)
                | {"effect": _effect(measure, pair, was, now, gaps[1])}
            )
    return pd.DataFrame(rows)


def _rule_changes(pairs: Sequence[_Pair]) -> pd.DataFrame:
    sizes: dict[tuple[str, ...], dict[int, None]] = {}
    for pair in pairs:
        for change in changes_in_words(pair.before.rules, pair.after.rules, pair.after.players):
            sizes.setdefault((pair.variant, *change), {})[pair.after.players] = None
    rows = [(*change, listed(sorted(held))) for change, held in sizes.items()]
    return pd.DataFrame(rows, columns=["variant", "rule", "before", "after", "key", "players"])


def _cells(row: Any) -> tuple[str, str, str]:
    was, now, gap = (Estimate.of(row, column) for column in ("before", "after", "difference"))
    if row["measure"] == "length":
        return give_or_take(was, scale=1, places=2), give_or_take(now, scale=1, places=2), number(gap, "+.2f")
    return give_or_take(was, "%"), give_or_take(now, "%"), points(gap, "")


def _label(row: Any) -> str:
    if row["measure"] == "unevenness":
        return f"Unevenness of {NOUNS[row['key']]}"
    return str(row["figure"] if row["measure"] == "strategies" else sentence(row["figure"]))


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    """Rates and rounds share its columns, so each row is written out here."""
    has_games = (table["games_before"] > 0) & (table["games_after"] > 0)
    rows = [(_label(row), *_cells(row), row["effect"]) for row in as_decided(table[has_games]).to_dict("records")]
    return pd.DataFrame(rows, columns=["figure", "before", "after", "change", "effect"])


def _chart(name: str, where: str, table: pd.DataFrame, _: pd.DataFrame) -> list[Chart]:
    rates = as_decided(table[~table["measure"].isin(["length", "unevenness"])]).query("games_before * games_after > 0")
    title = f"With {where}, “{table['variant'].iloc[0]}” moves no share of the wins clearly"
    if len(sure := rates[rates["effect"] != ""]):
        row = sure.loc[sure["difference"].abs().idxmax()]
        title = f"With {where}, “{row['variant']}” takes {row['figure']} from {row['before']:.0%} to {row['after']:.0%}"
    return [Gaps("figure", "Change, in percentage points").chart(name, title, rates)]


def _games_in(rows: pd.DataFrame) -> str:
    return "finished games" if (rows["measure"] == "unfinished").any() else "games"


def _largest_effect(rows: pd.DataFrame) -> float:
    return max(rows[rows["effect"].isin([BETTER, WORSE])]["difference"].abs(), default=0.0)


def _change(row: Any, rows: pd.DataFrame) -> str:
    """One of a variant's rows, as a sentence."""
    if row["measure"] == "unfinished":
        was, now = percents(row["before"], row["after"])
        told = f"{now} of games are unfinished, {'up' if row['difference'] > 0 else 'down'} from {was}."
    else:
        told = change_told(row["measure"], row["key"], row["before"], row["after"], _games_in(rows)) + "."
    return f"With {row['where']}, {told}" if rows["where"].nunique() > 1 else sentence(told)


def changes_told(rows: pd.DataFrame, effect: str) -> str:
    """A variant's largest changes for the better, or for the worse. Unevenness sums those up, so it is left out."""
    found = rows[(rows["effect"] == effect) & (rows["measure"] != "unevenness")]
    ordered = found.sort_values("difference", key=abs, ascending=False).to_dict("records")
    told = [_change(row, rows) for row in ordered[:MOST_TOLD]]
    if more := len(ordered) - len(told):
        told.append(f"The tables mark {more} more.")
    return " ".join(told)


def lengths_told(rows: pd.DataFrame) -> Iterator[str]:
    """A variant's clear changes in the length of a game, if it has any."""
    if lengths := rows[(rows["measure"] == "length") & (rows["effect"] != "")].to_dict("records"):
        yield " ".join(_change(row, rows) for row in lengths)


def _each_told(name: str, first: str, others: Sequence[str]) -> str:
    return " ".join([f"“{name}” {first}.", *(f"It {other}." for other in others)])


def _verdict(name: str, rows: pd.DataFrame) -> str:
    told = []
    if len(stalled := rows[(rows["measure"] == "unfinished") & (rows["effect"] != "")]):
        told.append(f"leaves {'more' if WORSE in set(stalled['effect']) else 'fewer'} games unfinished")
    for measure in ("conditions", "seats"):
        overall = rows[(rows["measure"] == "unevenness") & (rows["key"] == measure)]
        effects = {BETTER, WORSE} & set(overall["effect"]) or {BETTER, WORSE} & set(
            rows[rows["measure"] == measure]["effect"]
        )
        if len(effects) == 2:
            told.append(f"makes the {NOUNS[measure]} more even in some ways and less even in others")
        elif effects:
            told.append(f"makes the {NOUNS[measure]} {'more' if BETTER in effects else 'less'} even")
    if not told and not _can_judge(rows):
        return f"Too few games were finished to say what “{name}” does."
    first, *others = told or ["makes no clear difference to how even the game is"]
    return _each_told(name, first, others)


def _can_judge(rows: pd.DataFrame) -> bool:
    return bool(rows[["games_before", "games_after"]].min(axis=None) >= FEWEST_GAMES_FOR_FINDINGS)


def _rule_told(change: Any) -> str:
    rule = change["rule"][0].lower() + change["rule"][1:].replace(", for seat", " for seat")
    if change["key"].startswith("start_rocks"):
        rule = "the starting rocks"
    if change["before"] == ABSENT:
        return f"adds {rule}{change['after'].removeprefix(PRESENT)}"
    if change["after"] == ABSENT:
        return f"removes {rule}"
    if rule.startswith(("the ability of ", "the tags of ")):
        return f"takes away {rule}" if change["after"] == "none" else f"sets {rule} to “{change['after']}”"
    article = "" if rule.startswith(("the ", "each ", "whether ", "what ")) else "the "
    return f"changes {article}{rule} from {change['before']} to {change['after']}"


def _rules_told(name: str, rules: pd.DataFrame, sizes: str) -> str:
    if rules.empty:
        return f"“{name}” changes no rule at these table sizes."
    if len(rules) > MOST_TOLD:
        return f"“{name}” makes {len(rules)} changes, which the first table lists."
    first, *others = (
        _rule_told(change) + ("" if change["players"] == sizes else f" with {change['players']} players")
        for change in rules.to_dict("records")
    )
    return _each_told(name, first, others)


def _findings(name: str, rules: pd.DataFrame, rows: pd.DataFrame) -> Iterator[str]:
    yield _verdict(name, rows)
    yield _rules_told(name, rules, listed(sorted(set(rows["players"]))))
    for effect in (BETTER, WORSE):
        if told := changes_told(rows, effect):
            yield f"What gets {effect} with “{name}”: {told}"
        elif _can_judge(rows):
            yield f"Nothing clearly gets {effect} with “{name}”."
    yield from lengths_told(rows)


def _exhibits(table: pd.DataFrame) -> Iterator[Exhibit]:
    """One for each variant at each table size."""
    parts = [rows for _, rows in table.groupby(["variant", "where"], sort=False)]
    sizes = [rows["players"].iloc[0] for rows in parts]
    for at, rows in enumerate(parts):
        row = rows[rows["measure"] == "length"].iloc[0]
        name = f"before_after_{row['players']}p"
        if sizes.count(sizes[at]) > 1:
            name += f"_{sizes[: at + 1].count(sizes[at])}"
        heading = "“{variant}” with {where}: {games_before:,} {games} before, {games_after:,} after"
        heading = heading.format(**row, games=_games_in(rows))
        charts = partial(_chart, name, row["where"], rows)
        yield Exhibit(name, "What it did", heading, rows.copy, charts, is_printed=True, make_shown=_shown, is_open=True)


def before_and_after(variants: Mapping[str, Sequence[Group]]) -> Contents:
    """Each variant has a group for each table size, or for each size and line-up. The first is the game as it was."""
    (baseline, before), *others = variants.items()
    pairs = [pair for name, after in others for pair in _pairs(before, name, after)]
    contents = Contents()
    for pair in (pair for pair in pairs if _line_ups(pair.before) != _line_ups(pair.after)):
        told = f"With {pair.where}, “{pair.variant}” and “{baseline}” were played by different strategies."
        contents.caveats.append(Caveat(f"{told} Play both with the same, to see what the rules alone do.", False, told))
    for name, after in others:
        for size in sorted({group.players for group in after} - {group.players for group in before}):
            contents.caveats.append(Caveat(f"“{baseline}” has no games of {size} players to set “{name}” against."))
    if pairs:
        rules, table = _rule_changes(pairs), _differences(pairs)
        names = list(dict.fromkeys(table["variant"]))
        contents.title = f"{listed(f'“{name}”' for name in names)} against “{baseline}”"
        for name in names:
            contents.findings += _findings(name, rules[rules["variant"] == name], table[table["variant"] == name])
        heading = f"Changes from “{baseline}”"
        changed = Exhibit("rule_changes", "What changed", heading, rules.copy, is_printed=True, is_open=True)
        if len(names) == 1:
            changed.make_shown = lambda rules: rules.drop(columns="variant")
        contents.exhibits = [changed, *_exhibits(table)]
        contents.exhibits[-1].note = _NOTE
        contents.lead = max(contents.exhibits[1:], key=lambda exhibit: _largest_effect(exhibit.table)).name
        contents.summary = {"before": baseline, "rule_changes": rules.to_dict("records")}
        contents.summary["differences"] = table.to_dict("records")
    return contents
