"""Who wins among equal players: the routes' shares, the seats' shares and the length, for each player and rules."""

import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

import lfsim
from lfsim import Estimate
from study.lab import HERE, MEMBER, NAMED, ROUTES, Lab
from study.tables import WHOLE, Tables, less, member_rows, over_members

FIX, PRICES = HERE / "fix" / "fix.toml", HERE / "prices" / "repriced-animals.csv"
PRINTED, HOUSE_RULE, RULE_FOR_TWO = "printed", "house rule", "rule for two"
HOUSE_PLAYERS = 3
# The size of table that each is for.
HOUSE_RULES = {HOUSE_RULE: HOUSE_PLAYERS, RULE_FOR_TWO: 2}
ROCKS_FOR_TWO = "7/6"
PRINTED_ROCKS = {2: [0, 6], 3: [2, 6, 10], 4: [0, 6, 9, 3]}
RULES: dict[str, dict[str, Any]] = {
    PRINTED: {},
    HOUSE_RULE: {"rules": FIX},
    RULE_FOR_TWO: {"settings": {"start_rocks_2p": ROCKS_FOR_TWO}},
    "new prices": {"animals": PRICES},
    "goals of 14": {"settings": {f"goal_{route}": 14 for route in ROUTES}},
    "rulebook": {"rules": "rulebook"},
    "summary": {"rules": "summary"},
    "first by lot": {"settings": {"first_seat": "random"}},
}
PANEL, RETRAINED, MASTER, SPECIALISTS = "panel", "panel, retrained", "master", "the named three"
LEVELS = ("novice", "casual", "regular")
LADDER = ("random", SPECIALISTS, "adaptive", *LEVELS, PANEL, "expert", MASTER)
# At each size of table. Those of `master` give any share to within 1.5 points.
_GAMES, _PANEL_GAMES, _OTHER_RULES_GAMES, _MASTER_GAMES = 14_400, 38_400, 9600, 4320
TRAINING_GAMES = 19_200  # for each member


def _figures(run: lfsim.Results) -> dict[str, Estimate]:
    figures = {row["condition"]: Estimate.of(row, "share") for row in run.summary["by_condition"]}
    figures |= {f"seat {row['seat']}": Estimate.of(row, "win_rate") for row in run.summary["by_seat"]}
    return figures | {"rounds": Estimate.of(run.table("mean_rounds").iloc[0], "mean")}


def _named_three(lab: Lab, players: int, games: int, rules: str) -> dict[str, Estimate]:
    """They sit in every line-up that holds as many of them as fit."""
    pairs = [[name for name in NAMED if name != absent] for absent in NAMED]
    line_ups = {2: pairs, 3: [list(NAMED)], 4: [[*NAMED, extra] for extra in NAMED]}[players]
    found = [_figures(lab.play(lfsim.run, line_up, games // len(line_ups), **RULES[rules])) for line_up in line_ups]
    return {measure: Estimate.mean([figures[measure] for figures in found]) for measure in found[0]}


def runs_of(lab: Lab, who: str, players: int, games: int, rules: str) -> list[lfsim.Results]:
    """One, or one for each member."""
    if who == PANEL:
        return lab.play_members([MEMBER] * players, games, **RULES[rules])
    if who == RETRAINED:
        files = [lab.retrained(member, TRAINING_GAMES, **RULES[rules]) for member in lab.members]
        return [lab.play(lfsim.run, [MEMBER] * players, games // len(files), file, **RULES[rules]) for file in files]
    return [lab.play(lfsim.run, [who] * players, games, **RULES[rules])]


def _shares(lab: Lab, cases: Sequence[tuple[str, str, int]]) -> pd.DataFrame:
    def rows() -> Iterator[dict[str, object]]:
        for rules, who, games in cases:
            for players in [HOUSE_RULES[rules]] if rules in HOUSE_RULES else lab.sizes:
                if who == SPECIALISTS:
                    found = [_named_three(lab, players, games, rules)]
                else:
                    found = list(map(_figures, runs_of(lab, who, players, games, rules)))
                yield from member_rows(found, rules=rules, who=who, players=players)

    return pd.DataFrame(rows())


def _ladder(rules: str) -> list[tuple[str, str, int]]:
    return [(rules, who, _PANEL_GAMES if who == PANEL else _GAMES) for who in LADDER if who != MASTER]


def printed(lab: Lab, _: Tables) -> pd.DataFrame:
    return _shares(lab, _ladder(PRINTED))


def house_rule(lab: Lab, _: Tables) -> pd.DataFrame:
    return _shares(lab, [case for rules in HOUSE_RULES for case in _ladder(rules)])


def masters(lab: Lab, _: Tables) -> pd.DataFrame:
    return _shares(lab, [(rules, MASTER, _MASTER_GAMES) for rules in (PRINTED, *HOUSE_RULES)])


def retrained(lab: Lab, _: Tables) -> pd.DataFrame:
    """The members train on under the printed rules too, so that no difference comes of more training alone."""
    return _shares(lab, [(rules, RETRAINED, _GAMES) for rules in (PRINTED, HOUSE_RULE, "goals of 14")])


def other_rules(lab: Lab, _: Tables) -> pd.DataFrame:
    others = ("rulebook", "summary", "first by lot", "new prices")
    return _shares(lab, [(rules, PANEL, _OTHER_RULES_GAMES) for rules in others])


def house_rocks() -> list[int]:
    return list(tomllib.loads(FIX.read_text(encoding="utf-8"))[f"start_rocks_{HOUSE_PLAYERS}p"])


def _table_of(who: str, rules: str) -> str:
    by_player = {MASTER: "masters", RETRAINED: "retrained"}
    by_rules = {PRINTED: "printed"} | dict.fromkeys(HOUSE_RULES, "house_rule")
    return by_player.get(who) or by_rules.get(rules, "other_rules")


class Shares:
    """Of one kind of player at one size of table."""

    def __init__(self, tables: Tables, who: str, players: int, rules: str = PRINTED) -> None:
        self._tables, self._name = tables, _table_of(who, rules)
        self._where: dict[str, Any] = {"rules": rules, "who": who, "players": players}
        rows = tables.rows(self._name, member=WHOLE, **self._where).to_dict("records")
        figures = {row["measure"]: Estimate.of(row, "value") for row in rows}
        self.who, self.players, self.fair = who, players, 1 / players
        self.routes = {route: figures[route] for route in ROUTES}
        self.trees, self.fire, self.flowers = self.routes.values()
        self.seats = {seat: figures[f"seat {seat}"] for seat in range(1, players + 1)}
        self.rounds = figures["rounds"]
        self.games = self.fire.games
        self.best_seat = max(self.seats, key=lambda seat: self.seats[seat].value)

    def by_member(self, measure: str) -> list[Estimate]:
        return self._tables.by_member(self._name, "value", measure=measure, **self._where)

    @property
    def _furthest(self) -> tuple[int, int]:
        seat = max(self.seats, key=lambda seat: abs(self.seats[seat].value - self.fair))
        return seat, 1 if self.seats[seat].value > self.fair else -1

    @property
    def seat_gap(self) -> Estimate:
        """How far the least fair seat is from its fair share."""
        seat, sign = self._furthest
        return (self.seats[seat] - self.fair) * sign

    def unevenness_by_member(self) -> list[Estimate]:
        """The share of games that would have to end otherwise for each route to decide a third.

        With three routes, that is how far the furthest is from a third.
        """
        members = zip(*map(self.by_member, ROUTES), strict=True)
        gaps = [max((share - 1 / 3 for share in shares), key=lambda gap: abs(gap.value)) for shares in members]
        return [gap * (1 if gap.value > 0 else -1) for gap in gaps]

    @property
    def unevenness(self) -> Estimate:
        return over_members(self.unevenness_by_member())

    def more_uneven_than(self, other: "Shares") -> Estimate:
        return over_members(less(self.unevenness_by_member(), other.unevenness_by_member()))
