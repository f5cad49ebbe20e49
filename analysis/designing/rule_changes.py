"""How two sets of rules differ, in a designer's words."""

import re
from collections.abc import Iterator
from typing import Any

from lfsim.analysis.reports.phrases import called, sentence
from lfsim.simcore.rulebook.components import KINDS, differences
from lfsim.simcore.rulebook.keys import parse_key
from lfsim.simcore.rulebook.options import OPTIONS
from lfsim.simcore.rulebook.rules import Rules, setting_text
from lfsim.simcore.rulebook.spelling import as_played

PRESENT = "in the game"
ABSENT = "not in the game"
_COLUMNS = {"copies": "number of copies", "repeat_action": "repeated action"}


def _meaning(key: str) -> str:
    asked = parse_key(key)
    if asked.rule == "ability":
        return f"The ability of seat {asked.seat}'s spirit" if asked.seat else "The ability of every spirit"
    if option := OPTIONS.get(key) or OPTIONS.get(asked.rule):
        meaning = re.split(r" \(|: ", option.meaning)[0]
        return f"{meaning}, for seat {asked.seat}" if asked.seat else meaning
    kind, _, rest = asked.rule.partition(".")
    name, _, column = rest.rpartition(".")
    if kind in KINDS:
        return f"The {_COLUMNS.get(column, column)} of {called(kind, name)}"
    if kind == "forest" and name:
        return f"The {column} that a full {'row' if name.isdigit() else 'column'} {name} of the forest yields"
    return f"The bonus for planting on {column}" if kind == "forest" else key


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return setting_text("", value).removeprefix("=") or "none"


def _presence(row: Any) -> str:
    return f"{PRESENT}, with {row.ability}" if row.ability else PRESENT


def _sheet_changes(kind: str, before: Rules, after: Rules) -> Iterator[tuple[str, str, str, str]]:
    old, new = ({row.name: row for row in getattr(rules, kind)} for rules in (before, after))
    for name in old | new:
        if name in old and name in new:
            for column, value in differences(new[name], old[name]).items():
                key = f"{kind}.{name}.{column}"
                yield _meaning(key), _value(getattr(old[name], column)), _value(value), key
        else:
            was, now = (_presence(side[name]) if name in side else ABSENT for side in (old, new))
            yield sentence(called(kind, name)), was, now, f"{kind}.{name}"


def changes_in_words(before: Rules, after: Rules, players: int) -> Iterator[tuple[str, str, str, str]]:
    """Each rule that differs at a table size: what it is, what it was, what it is now, and its key."""
    before, after = as_played(before, players), as_played(after, players)
    for key in after.changes(before):
        if key in KINDS:
            yield from _sheet_changes(key, before, after)
        elif after.takes_effect(key, players):
            was, now = before.value_of(key), after.value_of(key)
            if key == "start_fragments":
                was, now = was[:players], now[:players]
            yield _meaning(key), _value(was), _value(now), key
