"""What `free` lets a search change. A fix is a row with, for each key, 0 or the number of its new value."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from lfsim.analysis.designing.balance.surrogate import kernel
from lfsim.analysis.designing.sweep.grids import keys_meant, parse_values
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key
from lfsim.simcore.messages import Argument, Message, Value
from lfsim.simcore.rulebook.keys import Key, parse_key
from lfsim.simcore.rulebook.rule_files import parse_settings
from lfsim.simcore.rulebook.rules import Rules, SharedRock

MAX_VALUES = 1500
_UNORDERED = ("start_rocks", "first_seat")
_DRAWS_FOR_ONE = 20
_FREE = Argument("free")
_LEAVE_IT_OUT = Message("Leave it out, or change ", Argument("players"), ".")


def free_values(texts: Sequence[str], sizes: Sequence[int], by_size: bool) -> dict[str, list[str]]:
    """Each key that may change, with its values as typed. A key that is typed itself keeps its own."""
    typed = {key: parse_values(values) for key, values in parse_settings(texts).items()}
    if not typed:
        raise InputError("Say what may change, such as ", Argument("free", {"goal_fire": "10..15"}), ".")
    free: dict[str, list[str]] = {}
    for text, values in typed.items():
        if not (keys := list(keys_meant(text, sizes, by_size))):
            raise InputError(_FREE, " ", Value(text), " names no seat of these tables. ", _LEAVE_IT_OUT)
        free |= {key: values for key in keys if key not in free or key == str(parse_key(text))}
    if (count := sum(map(len, free.values()))) > MAX_VALUES:
        raise InputError(_FREE, f" gives {count:,} values in all; the limit is {MAX_VALUES:,}. Free fewer.")
    return free


def _read(rules: Rules, key: str, text: str) -> Any:
    """A typed value as the rules hold it."""
    if fold_key(key) == "start_rocks":
        raise InputError(_FREE, " start_rocks needs a table size or a seat, as start_rocks_3p or start_rocks.each.")
    try:
        return rules.changed({key: text}).value_of(key)
    except SharedRock:
        # Another change may move the spirit that stands there.
        if not parse_key(key).seat:
            raise
        return int(text)


def _is_ordered(rule: str, values: Sequence[Any]) -> bool:
    is_ability = "ability" in rule.split(".")
    return is_ability or (all(type(value) is int for value in values) and not rule.startswith(_UNORDERED))


@dataclass(frozen=True)
class _Size:
    """The rules that can differ at one table size. Fixes that give them the same values play the same games."""

    rules: list[np.ndarray]  # each one's `kernel`; its value 0 is the baseline's
    keys: dict[int, tuple[int, np.ndarray]]  # for a key's column: its rule, and that rule's number for each value


class RuleSpace:
    def __init__(self, rules: Rules, sizes: Sequence[int], free: dict[str, list[str]]) -> None:
        self.rules = rules
        self.sizes = sizes
        self.free = free
        values = {key: [_read(rules, key, text) for text in texts] for key, texts in free.items()}
        for key in (key for key in free if not any(rules.takes_effect(key, size) for size in sizes)):
            cause = "it is for another size or seat, or a key for each size overrules it"
            raise InputError(_FREE, f" {key} has no effect at these table sizes: {cause}. ", _LEAVE_IT_OUT)
        self._at = {size: self._lay_out(values, size) for size in sizes}
        self._is_playable: dict[bytes, bool] = {}
        self.unchanged = np.zeros(len(free), int)
        self._moves = np.array([(at, n + 1) for at, texts in enumerate(free.values()) for n in range(len(texts))])
        if not any(map(self.is_playable, self.steps_from(self.unchanged))):
            raise InputError(_FREE, " gives no value that differs from today's and can be played. Give other values.")

    def _lay_out(self, values: dict[str, list[Any]], size: int) -> _Size:
        known: dict[str, list[Any]] = {}
        keys = {}
        # A key for one table size comes after the plain key, which it overrules.
        for column, key in sorted(enumerate(values), key=lambda item: bool(parse_key(item[1]).players)):
            if self.rules.takes_effect(key, size):
                parsed = parse_key(key)
                rule = key if parsed.is_always_sized else str(Key(fold_key(parsed.rule), None, parsed.seat))
                held = known.setdefault(rule, [self.rules.at(size).value_of(rule)])
                held += [value for value in dict.fromkeys(values[key]) if value not in held]
                keys[column] = list(known).index(rule), np.array([0, *map(held.index, values[key])])
        rules = [kernel(held, _is_ordered(rule, held)) for rule, held in known.items()]
        return _Size(rules or [np.eye(1)], keys)

    def kernels(self, size: int) -> list[np.ndarray]:
        return self._at[size].rules

    def in_force(self, fixes: np.ndarray, size: int) -> np.ndarray:
        """For each fix, the number of each rule's value at a table size."""
        rows = np.zeros((len(fixes), len(self._at[size].rules)), np.int16)
        for column, (rule, numbers) in self._at[size].keys.items():
            rows[:, rule] = np.where(fixes[:, column], numbers[fixes[:, column]], rows[:, rule])
        return rows

    def everywhere(self, fixes: np.ndarray) -> np.ndarray:
        return np.hstack([self.in_force(fixes, size) for size in self.sizes])

    def settings(self, fix: np.ndarray) -> dict[str, str]:
        return {key: texts[at - 1] for (key, texts), at in zip(self.free.items(), fix, strict=True) if at}

    def rules_at(self, fix: np.ndarray, size: int) -> Rules:
        """With only those changes that matter at this size, so that fixes which agree there are equal."""
        settings = self.settings(fix)
        changed = self.rules.changed(settings)
        return self.rules.changed({key: value for key, value in settings.items() if changed.takes_effect(key, size)})

    def is_playable(self, fix: np.ndarray) -> bool:
        """Not if it puts two spirits on one rock, say, or deals more fragments than there are."""
        if (mark := fix.tobytes()) not in self._is_playable:
            self._is_playable[mark] = False
            with suppress(InputError):
                rules = self.rules.changed(self.settings(fix))
                for size in self.sizes:
                    rules.check_players(size)
                self._is_playable[mark] = True
        return self._is_playable[mark]

    def steps_from(self, fix: np.ndarray) -> np.ndarray:
        """The fix with each further change that makes a difference."""
        columns, values = self._moves[fix[self._moves[:, 0]] == 0].T
        fixes = np.tile(fix, (len(columns), 1))
        fixes[np.arange(len(columns)), columns] = values
        return fixes[(self.everywhere(fixes) != self.everywhere(fix[None])).any(axis=1)]

    def drawn(self, count: int, most: int, sizes: Sequence[int], generator: np.random.Generator) -> np.ndarray:
        """Up to `count` playable fixes, each of up to `most` changes that matter at some of `sizes`."""
        columns = sorted({column for size in sizes for column in self._at[size].keys})
        widths = np.array(list(map(len, self.free.values())))
        found = {self.unchanged.tobytes(): self.unchanged}
        for _ in range(count * _DRAWS_FOR_ONE):
            if len(found) >= count or not columns:
                break
            chosen = generator.permutation(columns)[: generator.integers(most) + 1]
            fix = self.unchanged.copy()
            fix[chosen] = generator.integers(widths[chosen]) + 1
            if self.is_playable(fix):
                found[fix.tobytes()] = fix
        return np.array(list(found.values()))
