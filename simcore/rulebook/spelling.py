"""One spelling for each game. With two players, `goal_fire_2p=30` and `goal_fire=30` are the same rules."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache, reduce
from operator import and_
from typing import Any

from lfsim.simcore.limits import MAX_CLAUSES, MAX_PLAYERS, MAX_YIELD, MIN_PLAYERS
from lfsim.simcore.rulebook.abilities import Clause, clauses_of
from lfsim.simcore.rulebook.keys import SEAT_EXCEPTIONS
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.simcore.terms import ELEMENT_NAMES


def _text_of(clauses: Counter[Clause]) -> str:
    return "; ".join(sorted(map(str, clauses.elements())))


def _plain_row(row: Any) -> Any:
    """A fixed `+1 sun` is one more in the column."""
    others = Counter[Clause]()
    for clause in clauses_of(row.ability):
        is_yield = clause.is_fixed and clause.effect in ELEMENT_NAMES
        if is_yield and abs(total := getattr(row, clause.effect) + clause.amount) <= MAX_YIELD:
            row = replace(row, **{clause.effect: total})
        else:
            others[clause] += 1
    return replace(row, ability=_text_of(others), tags=", ".join(sorted(row.tags.split(", "))))


def _by_seat(rules: Rules, seats: range) -> dict[str, Any]:
    """The plain key holds what all seats share. Where they differ, it is standard and each has its own."""
    settings = {}
    for rule in set(SEAT_EXCEPTIONS) - {"ability"}:
        values = {seat: rules.of_seat(rule, seat) for seat in seats}
        settings[rule] = values[1] if len(set(values.values())) == 1 else getattr(standard_rules(), rule)
        settings |= {f"{rule}.{seat}": value for seat, value in values.items() if value != settings[rule]}
    held = {seat: Counter(clause for text in rules.ability_of(seat) for clause in clauses_of(text)) for seat in seats}
    shared = reduce(and_, held.values())
    if shared.total() > MAX_CLAUSES:
        shared = Counter(clauses_of(rules.ability))
    settings["ability"] = _text_of(shared)
    return settings | {f"ability.{seat}": _text_of(own - shared) for seat, own in held.items() if own != shared}


@lru_cache(maxsize=256)
def as_played(rules: Rules, players: int) -> Rules:
    """The rules at one table size, equal however they were typed. What cannot touch that table is left standard."""
    rules = rules.at(players)
    standard = standard_rules()
    other_sizes = [size for size in range(MIN_PLAYERS, MAX_PLAYERS + 1) if size != players]
    standard_trees = {tree.name: tree for tree in standard.trees}

    def plain_tree(tree: Any) -> Any:
        usual = standard_trees.get(tree.name)
        stocks = {f"stock_{size}p": usual.stock(size) if usual else tree.stock(players) for size in other_sizes}
        return replace(_plain_row(tree), **stocks)

    settings = _by_seat(rules, range(1, players + 1))
    settings |= {f"start_rocks_{size}p": standard.start_rocks(size) for size in other_sizes}
    return replace(
        rules,
        animals=tuple(map(_plain_row, rules.animals)),
        trees=tuple(map(plain_tree, rules.trees)),
        start_fragments=rules.start_fragments[:players] + (0,) * (MAX_PLAYERS - players),
        exceptions=tuple(sorted((key, value) for key, value in settings.items() if "." in key)),
        **{key: value for key, value in settings.items() if "." not in key},
    )
