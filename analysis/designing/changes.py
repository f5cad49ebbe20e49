"""How a setting differs from its baseline, and how even it is.

For a verdict, pass each group's `finished`: a share of all games falls whenever the round cap cuts more short.
Groups that played paired setups are compared seed by seed, and those of a panel member by member.
"""

from collections.abc import Callable, Sequence
from itertools import compress, product
from typing import Any

import numpy as np
import pandas as pd

from lfsim.analysis.measuring.pacing.tables import mean_rounds
from lfsim.analysis.stats import wins
from lfsim.analysis.stats.estimate import BlockMean, Estimate
from lfsim.analysis.stats.intervals import wilson, z_for
from lfsim.analysis.stats.members import jackknife_margin, widened
from lfsim.analysis.stats.paired import are_paired, block_mean, member_mean, share_members
from lfsim.analysis.stats.samples import Group

_FEWEST_PAIRS = 30
_Mean = Callable[[Group, str, Any], BlockMean]
NOUNS = {"conditions": "routes", "strategies": "strategies", "seats": "seats"}
UNEVENNESS = "Unevenness is the share of games that would have to end otherwise for all to get their fair share."
# For each measure: what makes its table, the column that names its rows, and the column that holds its value.
MEASURES: dict[str, tuple[Callable[..., pd.DataFrame], str, str]] = {
    "conditions": (wins.by_condition, "condition", "share"),
    "strategies": (wins.by_strategy, "strategy", "win_rate"),
    "seats": (wins.by_seat, "seat", "win_rate"),
    "length": (mean_rounds, "", "mean"),
}


def estimates(measure: str, group: Group, tests: int = 1) -> dict[Any, Estimate]:
    """By condition, strategy or seat. The length's one key is None."""
    make_table, key, value = MEASURES[measure]
    return {row.get(key): Estimate.of(row, value) for row in make_table(group, z_for(tests=tests)).to_dict("records")}


def _pairing(group: Group, baseline: Group) -> _Mean | None:
    """A handful of games cannot tell how their differences spread, so they are taken as independent."""
    if min(group.games, baseline.games) < _FEWEST_PAIRS:
        return None
    if group.members or baseline.members:
        return member_mean if share_members(group, baseline) else None
    return block_mean if are_paired(group, baseline) else None


def changes(measure: str, group: Group, baseline: Group, tests: int = 1) -> dict[Any, Estimate]:
    """Each of `estimates`, less the baseline's."""
    now = estimates(measure, group, tests)
    if group is baseline:
        return dict.fromkeys(now, Estimate(0.0, 0.0, 0.0, group.games))
    if mean := _pairing(group, baseline):
        keys = [key for key in now if measure != "strategies" or key in baseline.strategies]
        gaps = {key: mean(group, measure, key) - mean(baseline, measure, key) for key in keys}
        return {key: gap.estimate(tests) for key, gap in gaps.items()}
    before = estimates(measure, baseline, tests)
    return {key: now[key] - before[key] for key in now if key in before}


def difference_columns(ordinary: Estimate, corrected: Estimate) -> dict[str, float]:
    return {**ordinary.beside("difference"), "corrected_low": corrected.low, "corrected_high": corrected.high}


def against_baseline(measure: str, group: Group, baseline: Group, tests: int = 1) -> pd.DataFrame:
    """The measure's table with each difference, and the wider interval that holds for `tests` of them at once."""
    pairs = zip(*(changes(measure, group, baseline, count).values() for count in (1, tests)), strict=True)
    differences = pd.DataFrame([difference_columns(*pair) for pair in pairs])
    return pd.concat([MEASURES[measure][0](group), differences], axis=1)


def _shares(measure: str, group: Group) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The measure's table; each set of its rows, as a row of zeros and ones; and each set's fair share."""
    frame = MEASURES[measure][0](group)
    seats = np.array(frame.get("seats", [1] * len(frame)))
    sets = np.array(list(product((0.0, 1.0), repeat=len(frame)))[1:])
    return frame, sets, sets @ seats / max(seats.sum(), 1)


def unevenness(measure: str, group: Group, tests: int = 1) -> Estimate:
    """The share of games that would have to end otherwise for all to get their fair share.

    That is the largest shortfall of any set of them, so intervals for all such sets bound it.
    """
    if not group.games:
        return Estimate(0.0, 0.0, 1.0, 0)
    frame, sets, due = _shares(measure, group)
    got = sets @ frame["wins"].to_numpy() / group.games
    z = z_for(tests=tests * ((len(sets) + 1) // 2))
    low, high = wilson(got.clip(max=1), group.games, z)
    if others := [rest for rest in group.without_each_member if rest.games]:
        again = [sets @ MEASURES[measure][0](rest)["wins"].to_numpy() / rest.games for rest in others]
        low, high = np.clip(widened(got, low, high, jackknife_margin(again, z), group.is_all_panel), 0, 1)
    value, least, most = (max(float((due - share).max()), 0.0) for share in (got, high, low))
    return Estimate(value, least, most, group.games)


def _shortfalls(measure: str, group: Group, mean: _Mean) -> list[BlockMean]:
    """Of every set of rows, the empty one too."""
    frame, sets, due = _shares(measure, group)
    weights = frame.get("seats", frame["games"]) / group.games
    keys = frame[MEASURES[measure][1]]
    shares = [mean(group, measure, key) * float(weight) for key, weight in zip(keys, weights, strict=True)]
    nothing = shares[0] * 0
    return [nothing] + [sum(compress(shares, held), nothing) * -1 + fair for held, fair in zip(sets, due, strict=True)]


def unevenness_change(measure: str, group: Group, baseline: Group, tests: int = 1) -> Estimate:
    """The group's unevenness less the baseline's."""
    if group is baseline:
        return Estimate(0.0, 0.0, 0.0, group.games)
    if not (mean := _pairing(group, baseline)):
        return unevenness(measure, group, tests) - unevenness(measure, baseline, tests)
    now, before = _shortfalls(measure, group, mean), _shortfalls(measure, baseline, mean)
    worst_now, worst_before = (max(side, key=lambda shortfall: shortfall.value) for side in (now, before))
    # Which set is truly shortest is not known, so each side's worst is set against every set of the other.
    low = min((worst_now - shortfall).estimate(tests * len(now)).low for shortfall in before)
    high = max((shortfall - worst_before).estimate(tests * len(now)).high for shortfall in now)
    return Estimate(worst_now.value - worst_before.value, low, high, min(group.games, baseline.games))


def mean_unevenness(measure: str, groups: Sequence[Group]) -> Estimate:
    """Among finished games. Each table size counts alike."""
    return Estimate.mean([unevenness(measure, group.finished) for group in groups])
