"""The grid of a sweep: what `vary` names, and the setups that each setting plays."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, product
from math import prod
from typing import Any

from lfsim.analysis.designing.sweep.sweep_charts import BASELINE, label_of
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key
from lfsim.simcore.messages import Argument, Value, listed
from lfsim.simcore.rulebook.keys import PER_SEAT, parse_key
from lfsim.simcore.rulebook.rule_files import parse_settings
from lfsim.simcore.rulebook.rules import Rules, SharedRock
from lfsim.strategies.loading.labels import players_called
from lfsim.strategies.loading.player_spec import Player

MAX_SETTINGS = 500
_DOTTED = ("animals", "trees", "forest")
_NUMBER = r"[+-]?[0-9]{1,15}(?:\.[0-9]{1,9})?"
_RANGE = re.compile(rf"(?<![0-9.])({_NUMBER}) *\.\. *({_NUMBER})(?: *: *({_NUMBER}))?(?![0-9.:])")
_EACH_SEAT = ".each"


def _numbers_in(found: re.Match[str]) -> list[str]:
    first = Decimal(found[1])
    last = Decimal(found[2])
    step = Decimal(found[3] or 1)
    if step <= 0 or last < first or (not found[3] and "." in found[1] + found[2]):
        fix = "and fractions need a step, as in 0.1..0.9:0.2."
        raise InputError(f"The range {found[0]} must run from low to high, {fix}")
    if (count := int((last - first) / step) + 1) > MAX_SETTINGS:
        raise InputError(f"The range {found[0]} has {count:,} values; the limit is {MAX_SETTINGS}. Take larger steps.")
    return [format(first + step * at, "+f" if found[1].startswith("+") else "f") for at in range(count)]


def _values_in(text: str) -> list[str]:
    """A range may stand in place of any number, as in the ability `+1..3 water per bird`."""
    between = _RANGE.split(text.strip())[:: 1 + _RANGE.groups]
    if not text.strip() or any(".." in words for words in between):
        raise InputError(Value(text), " is neither a value nor a range. Write 10..15, or with a step 0.1..0.9:0.2.")
    values = between[:1]
    for found, after in zip(_RANGE.finditer(text), between[1:], strict=True):
        values = [value + number + after for value in values for number in _numbers_in(found)]
        if len(values) > MAX_SETTINGS:
            raise InputError(Value(text), f" has too many values; the limit is {MAX_SETTINGS}. Take larger steps.")
    return values


def keys_meant(text: str, sizes: Sequence[int], by_size: bool = False) -> Iterator[str]:
    """The rule keys that a typed one stands for at some table sizes. KEY.each is a key for each seat."""
    key = parse_key(text)
    by_seat = [key]
    if fold_key(text).endswith(_EACH_SEAT):
        key = parse_key(fold_key(text).removesuffix(_EACH_SEAT))
        if key.rule not in PER_SEAT:
            raise InputError(Value(text), f": only {listed(PER_SEAT)} have a value for each seat.")
        by_seat = [replace(key, seat=seat) for seat in range(1, max(sizes) + 1)]
    for plain in by_seat:
        sized = [replace(plain, players=size) for size in sizes]
        meant = [plain]
        if plain.is_always_sized and plain.seat and not plain.players:
            meant = sized
        elif by_size and len(sizes) > 1 and not plain.players and not plain.is_always_sized:
            meant += sized
        yield from (str(each) for each in meant if each == key or (each.seat or 1) <= (each.players or max(sizes)))


def parse_values(text: str) -> list[str]:
    """Values and ranges, with commas between them."""
    if len(parts := text.split(",")) > MAX_SETTINGS:
        raise InputError(Value(text), f" has {len(parts):,} values; the limit is {MAX_SETTINGS}. Give fewer.")
    return list(dict.fromkeys(value for part in parts for value in _values_in(part)))


def parse_axes(texts: Sequence[str], sizes: Sequence[int]) -> dict[str, list[str]]:
    typed = {key: parse_values(values) for key, values in parse_settings(texts).items()}
    axes: dict[str, list[str]] = {}
    for text, values in typed.items():
        keys = keys_meant(text, sizes) if fold_key(text).endswith(_EACH_SEAT) else [text]
        axes |= {key: typed.get(key, values) for key in keys}
    if not axes:
        raise InputError("Say what to vary, such as ", Argument("vary", {"goal_fire": "10..15"}), ".")
    if (count := prod(map(len, axes.values()))) > MAX_SETTINGS:
        raise InputError(f"The grid has {count:,} settings; the limit is {MAX_SETTINGS}. Vary fewer values.")
    return axes


def line_ups_of(strategies: Sequence[Player], sizes: Sequence[int]) -> list[tuple[Player, ...]]:
    """For each table size, the line-ups that seat as many of the strategies as fit, each equally often."""
    found: dict[tuple[str, ...], tuple[Player, ...]] = {}
    for size in sizes:
        rounds, rest = divmod(size, len(strategies))
        for extra in combinations(strategies, rest):
            lineup = (*strategies,) * rounds + extra
            found.setdefault(tuple(sorted(player.label for player in lineup)), lineup)
    return list(found.values())


def parameter_in(key: str, players: Sequence[Player]) -> tuple[str, list[Player]]:
    """The parameter that a key such as `tree-rush.risk` names, and whose it is: nobody's, for a rule's key."""
    match = re.fullmatch(r"(.*)[.:]([^.:]+)", key)
    if not match or not (owners := players_called(match[1], players)):
        return "", []
    if len({(owner.name, owner.source) for owner in owners}) > 1:
        choices = " or ".join(dict.fromkeys(f"{owner.label}.{match[2]}" for owner in owners))
        raise InputError(Value(key), f" could mean more than one strategy. Write {choices}.")
    return match[2], owners


def _at_setting(baselines: Sequence[Setup], setting: Mapping[str, str]) -> list[Setup]:
    seated = {player: player for setup in baselines for player in setup.lineup}
    rule_changes = {}
    for key, value in setting.items():
        parameter, owners = parameter_in(key, list(seated))
        seated |= {owner: seated[owner].with_values({parameter: value}) for owner in owners}
        if owners:
            continue
        if re.search("[.:]", key) and not parse_key(key).seat and fold_key(key.partition(".")[0]) not in _DOTTED:
            labels = ", ".join(player.label for player in seated)
            raise InputError(Value(key), f" names no seated strategy, and no rule. Those seated are: {labels}.")
        rule_changes[key] = value
    rules = baselines[0].rules.changed(rule_changes)
    return [
        replace(setup, label=label_of(setting), rules=rules, lineup=tuple(seated[player] for player in setup.lineup))
        for setup in baselines
    ]


@dataclass(frozen=True)
class SweepGrid:
    setups: list[Setup]  # one for each line-up at the baseline, then as many at each setting that differs
    cells: list[tuple[dict[str, str], int]]  # each setting, and which of those plays it: 0 for the baseline
    unplayable: list[str]  # the settings that would start two spirits on one rock


def grid_of(
    rules: Rules, line_ups: Sequence[tuple[Player, ...]], axes: dict[str, list[str]], paired: bool
) -> SweepGrid:
    """A setting that equals the baseline, or an earlier setting, shares its games."""

    def identity(setups: Sequence[Setup]) -> tuple[Any, ...]:
        # A key that cannot touch these tables still makes a setting of its own, so that the report warns of it.
        return setups[0].rules, *(setup.settled().identity() for setup in setups)

    baselines = []
    for lineup in line_ups:
        series = f"sweep/{BASELINE}"
        if len(line_ups) > 1:
            series += f"/{' + '.join(player.label for player in lineup)}"
        baselines.append(Setup(BASELINE, rules, lineup, series, paired=paired))
    grid = SweepGrid(list(baselines), [], [])
    known = {identity(baselines): 0}
    for values in product(*axes.values()):
        setting = dict(zip(axes, values, strict=True))
        try:
            setups = _at_setting(baselines, setting)
        except SharedRock:
            grid.unplayable.append(label_of(setting))
            continue
        if (at := known.setdefault(identity(setups), len(known))) * len(line_ups) == len(grid.setups):
            grid.setups.extend(setup if paired else replace(setup, series=f"sweep/{setup.label}") for setup in setups)
        grid.cells.append((setting, at))
    if not grid.cells:
        raise InputError("Every setting would start two spirits on one rock. Choose different rocks.")
    return grid
