"""`balance`: search for the fewest changes that even the game, then judge them on games of their own."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lfsim.analysis.arguments import Named, as_texts, each_named, list_of, sizes_of, warn_of_no_effect
from lfsim.analysis.designing.balance.arguments import BalanceArguments
from lfsim.analysis.designing.balance.findings import balance_report
from lfsim.analysis.designing.balance.fix_search import FixSearch, most_games
from lfsim.analysis.designing.balance.imbalance import LEEWAY_IN_ROUNDS, SAME, WEIGHTS, Aim
from lfsim.analysis.designing.balance.rule_space import RuleSpace, free_values
from lfsim.analysis.designing.sweep.grids import line_ups_of
from lfsim.analysis.designing.sweep.sweep_charts import BASELINE
from lfsim.analysis.experiment import Experiment, Plan
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.output_ledger import OutputLedger
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.training.retraining import Retraining, retrained, trainings_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Call, Value
from lfsim.simcore.rulebook.components import KINDS
from lfsim.simcore.rulebook.rule_files import editable_files, settings_toml
from lfsim.simcore.rulebook.rules import Rules, setting_text, standard_rules
from lfsim.strategies.loading.player_spec import Player, parse_lineup
from lfsim.strategies.registry import NAMED
from lfsim.strategies.training_range import weights_played_by

# Before the search, the learned players meet this many settings, for this many times the effort at each table size.
_SETTINGS_LEARNED = 24
_LEARNING = 2
_ROUNDS = r"([0-9]{1,3}(?:\.[0-9]{1,3})?)"


def _evened(even: Any) -> list[str]:
    words = re.split(r"[, ]+", ",".join(map(str, list_of(even))).strip().lower())
    if not set(words) <= {*WEIGHTS, "both"}:
        raise InputError(Argument("even"), " is ", Value(even), ". Give conditions, seats, or conditions,seats.")
    return [name for name in WEIGHTS if name in words or "both" in words]


def _span_of(length: Any) -> list[float] | str | None:
    if length is None:
        return None
    text = "..".join(map(str, list_of(length))).strip().lower()
    found = re.fullmatch(rf"{_ROUNDS}(?:\.\.{_ROUNDS})?", text)
    if text == SAME:
        return SAME
    if not found or not 1 <= float(found[1]) <= float(found[2] or found[1]):
        fix = f"Give a mean game's rounds, as 10 or 9..11, or {SAME}."
        raise InputError(Argument("length"), " is ", Value(length), f". {fix}")
    least = float(found[1])
    return [least, float(found[2])] if found[2] else [least - LEEWAY_IN_ROUNDS, least + LEEWAY_IN_ROUNDS]


def _judges_and_others(lineup: Sequence[Player]) -> tuple[list[Player], list[Player]]:
    """Who judges, and who gives a second opinion. Nobody does, unless the judges are players that learn."""
    if not (learners := [player for player in lineup if weights_played_by(player)]):
        return list(lineup), []
    return learners, [player for player in lineup if player not in learners] or parse_lineup(NAMED)


def _share_of(games: int, judge: Player) -> int:
    """A panel's members share the games of a training, or its five would take five times as long."""
    return max(games // trainings_of(judge), 1)


def _write_rules(session: Session, name: str, rules: Rules, settings: dict[str, Any]) -> str:
    """The whole game as a rules file, so that this file alone plays it. Gives its name in the run folder."""
    written = OutputLedger(session.folder)
    start = standard_rules()
    files = {}
    for kind in (kind for kind in KINDS if kind in rules.changes()):
        sheet = written.write(session.folder / f"{kind}.csv", editable_files(rules)[f"{kind}.csv"])
        start = replace(start, **{kind: getattr(rules, kind)})
        files[f"{kind}_file"] = sheet.name
    lines = [f"# Found by {Call('balance')}. Use with {Argument('rules')}.", "format = 1"]
    lines += settings_toml(files | rules.changed(settings).changes(start))
    return written.write(session.folder / name, "\n".join(lines) + "\n").name


class Balance(Experiment, BalanceArguments):
    usual_strategies = ("panel",)
    report = staticmethod(balance_report)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.settle(players=sizes_of(self.players), even=_evened(self.even))
        if self.length is not None:
            self.settle(length="..".join(map(str, list_of(self.length))))

    def warn_of_idle_arguments(self) -> None:
        super().warn_of_idle_arguments()
        if self.by_size and len(sizes_of(self.players)) == 1:
            warn_of_no_effect("by_size", "with one size of table")

    def named(self) -> Sequence[Named]:
        """A run that has begun keeps its judge, since the usual one has not always been the same."""
        if self.stored_settings() is not None and not each_named(self.strategies):
            return Manifest.load(self.folder).strategies
        return super().named()

    def _effort(self) -> int:
        """More `games` for a run that has begun go to judging its fixes. Its search stays as it was."""
        return int(stored["effort"]) if (stored := self.stored_settings()) else self.games

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        sizes = sizes_of(self.players)
        effort = self._effort()
        for size in sizes:
            rules.check_players(size)
        free = RuleSpace(rules, sizes, free_values(as_texts(self.free), sizes, self.by_size)).free
        judges, second = _judges_and_others(lineup)
        finalists = 1 + min(self.changes, len(free), 4)
        line_ups = sum(len(line_ups_of(side, sizes)) for side in (judges, second) if side)
        searching = len(sizes) * most_games(effort, self.changes)
        finals = sum(_share_of(effort, judge) * trainings_of(judge, self.trainings) for judge in judges)
        training = len(sizes) * (_LEARNING * effort * len(judges) + finalists * finals) if second else 0
        judging = finalists * line_ups * self.games
        settings: dict[str, Any] = {"free": free, "players": sizes, "even": self.even, "changes": self.changes}
        settings |= {"length": _span_of(self.length), "effort": effort}
        if self.trainings > 1 and second:
            settings["trainings"] = self.trainings
        elif self.trainings > 1:
            warn_of_no_effect("trainings", "here, since no player that learns is named")
        words = f"up to {searching:,} games to search, " + (f"{training:,} to learn, " if training else "")
        return Plan(f"{words}and {judging:,} to judge", lineup, (), settings, searching + training + judging)

    def play(self, session: Session, plan: Plan) -> None:
        sizes = plan.settings["players"]
        effort = plan.settings["effort"]
        space = RuleSpace(session.manifest.rules, sizes, plan.settings["free"])
        judges, second = _judges_and_others(plan.lineup)
        generator = np.random.default_rng(session.seed)
        if second:
            drawn = space.drawn(_SETTINGS_LEARNED, self.changes * len(sizes), sizes, generator)
            met = tuple(space.rules.changed(space.settings(fix)) for fix in drawn)
            games = _LEARNING * effort * len(sizes)
            jobs = [Retraining(judge, met, tuple(sizes), _share_of(games, judge)) for judge in judges]
            judges = retrained(session, jobs)
        line_ups = {size: line_ups_of(judges, [size]) for size in sizes}
        aim = Aim(plan.settings["even"], plan.settings["length"])
        search = FixSearch(session, space, line_ups, aim, self.changes, effort)
        fixes = [space.unchanged, *search.run(generator)]
        setups, finalists = _finals(session, space, fixes, judges, second, effort, self.trainings)
        session.play(setups)
        for finalist in finalists[1:]:
            name = f"fix-{len(finalist['settings'])}.toml"
            finalist["file"] = _write_rules(session, name, space.rules, finalist["settings"])
        searched = {"games": search.games, "settings": search.settings_played}
        session.conclude({"finalists": finalists, "search": searched})


def _finals(
    session: Session,
    space: RuleSpace,
    fixes: list[np.ndarray],
    judges: list[Player],
    second: list[Player],
    effort: int,
    trainings: int,
) -> tuple[list[Setup], list[dict[str, Any]]]:
    """The setups that judge the fixes, on seeds that no search or training saw; and each fix with their numbers.

    Where a fix leaves a table size as the baseline or another fix has it, they share its players and its games.
    """
    games_of = [[(space.rules_at(fix, size).at(size), size) for size in space.sizes] for fix in fixes]
    distinct = list(dict.fromkeys(game for games in games_of for game in games))
    jobs = [
        Retraining(judge, (rules,), (size,), _share_of(effort, judge), "final", trainings)
        for rules, size in distinct
        for judge in judges
    ]
    adapted = iter(retrained(session, jobs) if second else [job.player for job in jobs])
    setups: list[Setup] = []
    numbers: dict[tuple[Rules, int, str], range] = {}
    for rules, size in distinct:
        changes = rules.changes(space.rules.at(size))
        label = ", ".join(setting_text(*change) for change in changes.items()) or BASELINE
        for name, side in (("judges", [next(adapted) for _ in judges]), ("second", second)):
            line_ups = line_ups_of(side, [size]) if side else []
            numbers[rules, size, name] = range(len(setups), len(setups) + len(line_ups))
            for at, lineup in enumerate(line_ups):
                setups.append(Setup(label, rules, lineup, f"balance/final/{size}/{name}/{at}", paired=True))
    finalists = [
        {"settings": {key: int(text) if text.isdecimal() else text for key, text in space.settings(fix).items()}}
        | {name: [list(numbers[*game, name]) for game in games] for name in ("judges", "second")}
        for fix, games in zip(fixes, games_of, strict=True)
    ]
    return setups, finalists
