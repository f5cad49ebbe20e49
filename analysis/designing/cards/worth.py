"""What a card or tree is worth: the win rate that a gift of it adds, set against its cost."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import Z95, wilson, z_for
from lfsim.analysis.stats.members import jackknife_margin, over_members, widened
from lfsim.analysis.stats.samples import Sample

# With enough games everything is measurably off the line, so an outlier must also be far off it.
_OUTLIER_SPREADS = 1.5
_FEWEST_FOR_A_LINE = 3


def _gift_rate(sample: Sample) -> Estimate:
    columns = sample.seat_columns()
    if games := sample.finished.tally.games:
        return Estimate.rate(columns["wins"][columns["has_gift"]].sum(), games)
    return Estimate(1 / sample.setup.players, 0.0, 1.0, 0)


def _gift_row(sample: Sample, name: str, kind: str) -> dict[str, object]:
    rules = sample.setup.rules.at(sample.setup.players)
    rate = over_members(_gift_rate, sample)
    number = rules.number_of(kind, name)
    component = getattr(rules, kind)[number]
    return {
        "name": name,
        "number": number,
        **({"level": int(component.level)} if kind == "animals" else {}),
        "cost": component.cost,
        "tags": component.tags,
        "ability": component.ability,
        "games": rate.games,
        "rate": rate.value,
        "worth": rate.value - 1 / sample.setup.players,
        "low": rate.low - 1 / sample.setup.players,
        "high": rate.high - 1 / sample.setup.players,
        "training": jackknife_margin([_gift_rate(rest).value for rest in sample.without_each_member]) / Z95,
    }


def _against_cost(frame: pd.DataFrame, tests: int) -> pd.DataFrame:
    if len(frame) < _FEWEST_FOR_A_LINE:
        return frame.assign(surplus=np.nan, surplus_low=np.nan, surplus_high=np.nan, outlier="")
    design = np.column_stack([np.ones(len(frame)), frame["cost"]])
    off_line = np.eye(len(frame)) - design @ np.linalg.pinv(design)
    rate = (frame["rate"] * frame["games"] + 2) / (frame["games"] + 4)
    surplus = off_line @ frame["worth"].to_numpy()
    variance = np.maximum(rate * (1 - rate) / frame["games"].clip(lower=1), frame["training"] ** 2)
    margin = z_for(tests=tests) * np.sqrt(off_line**2 @ variance.to_numpy())
    spread = 1.4826 * np.median(np.abs(surplus - np.median(surplus)))
    is_outlier = np.abs(surplus) > np.maximum(margin, _OUTLIER_SPREADS * spread).clip(1e-9)
    return frame.assign(
        surplus=surplus,
        surplus_low=surplus - margin,
        surplus_high=surplus + margin,
        outlier=np.where(is_outlier, np.where(surplus > 0, "strong", "weak"), ""),
    )


def _usage(numbers: pd.Series, kind: str, plain: Sample) -> dict[str, tuple[pd.Series, pd.Series]]:
    """The games in which each was offered, and taken; each with the games that this is out of."""

    def games_in(section: str) -> pd.Series:
        return numbers.map(dict(plain.tally.rows(section))).fillna(0).astype("int64")  # type: ignore[arg-type]

    games = pd.Series(plain.tally.games, numbers.index)
    offered = games_in("offered") if kind == "animals" else games
    return {"offered": (offered, games), "taken": (games_in("attracted" if kind == "animals" else "planted"), offered)}


def _with_usage(frame: pd.DataFrame, kind: str, plain: Sample) -> pd.DataFrame:
    again = [_usage(frame["number"], kind, rest) for rest in plain.without_each_member]
    for name, (count, of) in _usage(frame["number"], kind, plain).items():
        rate = count / of.clip(lower=1)
        low, high = wilson(rate, of)
        if again:
            margin = jackknife_margin([rest[name][0] / rest[name][1].clip(lower=1) for rest in again])
            low, high = np.clip(widened(rate, low, high, margin), 0, 1)
        frame = frame.assign(**{f"{name}_games": count, name: rate, f"{name}_low": low, f"{name}_high": high})
    return frame


def worth(kind: str, samples: Sequence[Sample]) -> pd.DataFrame:
    """The animals or the trees, the most valuable first. Samples without a gift give how often each is used."""
    gifts = [(sample, gift) for sample in samples if (gift := sample.setup.handicap) and not gift.barred]
    frame = pd.DataFrame([_gift_row(sample, gift.name, kind) for sample, gift in gifts if gift.table == kind])
    if frame.empty:
        return frame
    frame = _against_cost(frame, len(gifts))
    for plain in (sample for sample in samples if not sample.setup.handicap):
        frame = _with_usage(frame, kind, plain)
    frame = frame.drop(columns=["number", "rate", "training"])
    return frame.sort_values("worth", ascending=False, kind="stable", ignore_index=True)
