"""The grid of a sweep: what `--vary` names, and the table that each setting plays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from math import prod

from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key
from lfsim.simcore.rulebook.rule_files import parse_settings
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player

MAX_SETTINGS = 500
BASELINE = "baseline"
_NUMBER = r"\s*(-?[0-9]{1,15}(?:\.[0-9]{1,9})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def _values_in(text: str) -> list[str]:
    if not (match := _RANGE.fullmatch(text)):
        if ".." in text or not text.strip():
            raise InputError(f"'{text}' is neither a value nor a range. Write 10..15, or with a step 0.1..0.9:0.2.")
        return [text.strip()]
    first, last, step = Decimal(match[1]), Decimal(match[2]), Decimal(match[3] or 1)
    if step <= 0 or last < first or (not match[3] and "." in match[1] + match[2]):
        raise InputError(f"The range {text} must run from low to high, and fractions need a step, as in 0.1..0.9:0.2.")
    if (count := int((last - first) / step) + 1) > MAX_SETTINGS:
        raise InputError(f"The range {text} has {count:,} values; the limit is {MAX_SETTINGS}. Take larger steps.")
    return [str(first + step * at) for at in range(count)]


def parse_axes(texts: Sequence[str]) -> dict[str, list[str]]:
    axes = {
        key: list(dict.fromkeys(value for part in values.split(",") for value in _values_in(part)))
        for key, values in parse_settings(texts).items()
    }
    if not axes:
        raise InputError("Say what to vary, such as --vary goal_fire=10..15.")
    if (count := prod(map(len, axes.values()))) > MAX_SETTINGS:
        raise InputError(f"The grid has {count:,} settings; the limit is {MAX_SETTINGS}. Vary fewer values.")
    return axes


def parameter_in(key: str, player: Player) -> str | None:
    """The parameter of this player that a key such as `tree-rush.risk` names."""
    match = re.fullmatch(r"(.*)[.:]([^.:]+)", key)
    return match[2] if match and fold_key(match[1]) in (fold_key(player.label), fold_key(player.name)) else None


def _changed(setup: Setup, key: str, value: str) -> Setup:
    named = [parameter_in(key, player) for player in setup.lineup]
    if not any(named):
        if re.search("[.:]", key) and fold_key(key.partition(".")[0]) not in ("animals", "trees"):
            raise InputError(f"'{key}' names no seated strategy. Those seated are: {', '.join(setup.labels)}.")
        return replace(setup, rules=setup.rules.changed({key: value}))
    lineup = (one.with_values({name: value}) if name else one for one, name in zip(setup.lineup, named, strict=True))
    return replace(setup, lineup=tuple(lineup))


@dataclass(frozen=True)
class Grid:
    setups: list[Setup]  # the baseline first
    cells: list[tuple[dict[str, str], int]]  # each setting, and the table that plays it


def grid_of(rules: Rules, lineup: Sequence[Player], axes: dict[str, list[str]]) -> Grid:
    """A setting that equals the baseline, or an earlier setting, shares its table."""
    baseline = Setup(BASELINE, rules, tuple(lineup), f"sweep/{BASELINE}")
    grid, tables = Grid([baseline], []), {baseline.settled().identity(): 0}
    for values in product(*axes.values()):
        setting = dict(zip(axes, values, strict=True))
        label = ", ".join(f"{key}={value}" for key, value in setting.items())
        setup = replace(baseline, label=label, series=f"sweep/{label}")
        for key, value in setting.items():
            setup = _changed(setup, key, value)
        if (table := tables.setdefault(setup.settled().identity(), len(tables))) == len(grid.setups):
            grid.setups.append(setup)
        grid.cells.append((setting, table))
    return grid
