"""What may undermine a report's findings. Every report passes through the one list, CHECKS.

To add a check, write a function from Evidence to Doubts, and list it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import PureWindowsPath
from typing import Any

from lfsim.analysis.arguments import list_of
from lfsim.analysis.reports import learned_checks
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents
from lfsim.analysis.reports.fonts import stand_ins
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.samples import Group, Sample, groups_by_setting, samples_of
from lfsim.simcore.messages import listed
from lfsim.simcore.rulebook.keys import parse_key
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.learned.training_range import stored_weights
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.registry import NAMED

# From this share of unfinished games on, the round cap may be what a finding is about.
_MANY_UNFINISHED = 0.05
_MOST_NAMED = 3
_CAUTION = "Read what follows with care."
_UNLEARNED = (*NAMED, "adaptive", "search", "random")


class Weight(Enum):
    NOTE = auto()  # told beneath the findings
    WARNING = auto()  # among the warnings
    GRAVE = auto()  # among the warnings, and its first clause leads the findings


@dataclass(frozen=True)
class Doubt:
    text: str
    weight: Weight = Weight.WARNING


@dataclass(frozen=True)
class Evidence:
    """What some findings rest on."""

    samples: Sequence[Sample]
    runs: Sequence[Run] = ()
    names: Sequence[str] = ()  # given by the user, for the runs

    @staticmethod
    def of(runs: Sequence[Run], names: Sequence[str] = ()) -> "Evidence":
        """The games of a run that is given twice count once."""
        runs = list({run.folder.resolve(): run for run in runs}.values())
        return Evidence([sample for run in runs for sample in samples_of(run) if sample.tally.games], runs, names)

    @property
    def setups(self) -> list[Setup]:
        return [sample.setup for sample in self.samples]

    @property
    def players(self) -> list[Player]:
        named = [player for run in self.runs for player in run.manifest.strategies]
        return list(dict.fromkeys(named or [player for setup in self.setups for player in setup.lineup]))


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED]) + f"; and {rest} more" * (rest > 0)


def _tunings(evidence: Evidence) -> list[Manifest]:
    """These keep no samples, but say in their result what the games that judged it came to."""
    return [run.manifest for run in evidence.runs if run.manifest.command == "tune" and run.manifest.result]


def _missing_games(evidence: Evidence) -> Iterator[Doubt]:
    for run in evidence.runs:
        for warning in run.warnings():
            yield Doubt(warning, Weight.WARNING if run.is_complete else Weight.GRAVE)


def _fixed_seats(evidence: Evidence) -> Iterator[Doubt]:
    if Group("", evidence.samples).seats_confounded:
        yield Doubt("Seats were fixed, so seat and strategy are confounded. Let the seats rotate to tell them apart.")


def _set_position(evidence: Evidence) -> Iterator[Doubt]:
    for start in (setup.start for setup in evidence.setups if setup.start):
        yield Doubt(
            f"Games go on from a set position in round {start.round}, so the findings are about that position and not "
            "about the game. Actions, busts and varans are counted from there.",
            Weight.NOTE,
        )


def _unfinished_games(evidence: Evidence) -> Iterator[Doubt]:
    counts = [
        (one.setup.label or one.setup.rules.summary(), one.unfinished, one.tally.games) for one in evidence.samples
    ]
    counts += [("", one.result.get("unfinished", 0), 2 * one.result["after"]["games"]) for one in _tunings(evidence)]
    trainings = [run.manifest.result for run in evidence.runs if run.manifest.command == "train"]
    counts += [("", one["unfinished"], sum(row["games"] for row in one["judged"])) for one in trainings if one]
    if not (unfinished := sum(count for _, count, _ in counts)):
        return
    games, where = sum(games for _, _, games in counts), ""
    shares = sorted(((count / games, label) for label, count, games in counts), reverse=True)
    many = {label: share for share, label in reversed(shares) if share >= _MANY_UNFINISHED}
    if many and len(many) < len({label for _, label in shares}):
        where = ", above all with " + _some([f"{label} ({share:.0%})" for label, share in reversed(many.items())])
    share = f" ({unfinished / games:.0%})" * (unfinished >= games / 100)
    yield Doubt(
        f"{unfinished:,} of {games:,} games{share} were unfinished at the round cap{where}. "
        "Nobody won them, and they stay in every denominator.",
        Weight.GRAVE if many else Weight.WARNING,
    )


def _takes_effect(key: str, rules: Rules, size: int) -> bool:
    # One seat's fragments are kept among those of all four.
    is_unseated = key == "start_fragments" and not any(rules.start_fragments[:size])
    return rules.takes_effect(key, size) and not is_unseated


def _is_one_of_a_set(key: str, changes: Sequence[dict[str, Any]], sizes: Sequence[int]) -> bool:
    """Rules for every size of table give a key for each, so those for the sizes not played are no slip."""
    asked, given = parse_key(key), [one for one in changes if key in one]
    for_these_sizes = {str(replace(asked, players=size)) for size in sizes}
    is_varied = len({str(one[key]) for one in given}) > 1
    return asked.players not in (None, *sizes) and not is_varied and all(for_these_sizes & set(one) for one in given)


def _idle_keys(evidence: Evidence) -> Iterator[Doubt]:
    played = {(setup.rules, setup.players): None for setup in evidence.setups}
    for manifest in (run.manifest for run in evidence.runs if not run.manifest.setups):
        played |= {(manifest.rules, size): None for size in list_of(manifest.settings.get("players"))}
    sizes, in_play = sorted({size for _, size in played}), {rules: rules.changes() for rules, _ in played}
    for key in dict.fromkeys(key for changes in in_play.values() for key in changes):
        if _is_one_of_a_set(key, list(in_play.values()), sizes):
            continue
        if not any(key in in_play[rules] and _takes_effect(key, rules, size) for rules, size in played):
            is_compared = len({str(changes.get(key)) for changes in in_play.values()}) > 1
            yield Doubt(
                f"{key} has no effect with {listed(sizes)} players. "
                "It is for another table size or seat, or a key for this size overrules it.",
                Weight.GRAVE if is_compared else Weight.WARNING,
            )


def _idle_settings(evidence: Evidence) -> Iterator[Doubt]:
    for run in (run for run in evidence.runs if run.manifest.command == "sweep" and run.manifest.setups):
        settings = run.manifest.settings
        baseline, *others = (
            [sample for group in sizes.values() for sample in group.samples]
            for sizes in groups_by_setting(samples_of(run), settings.get("line_ups", 1))
        )
        tallies = [sample.tally.counts for sample in baseline]
        idle = [one[0].setup.label for one in others if [sample.tally.counts for sample in one] == tallies]
        if idle and baseline[0].tally.games >= FEWEST_GAMES_FOR_FINDINGS:
            yield Doubt(f"Not one game went otherwise than the baseline's with {_some(idle)}.")
        if unplayable := settings.get("unplayable"):
            yield Doubt(f"Left out, since two spirits would start on one rock: {_some(unplayable)}.")
        if settings["even"] == "strategies" and len({player.label for player in evidence.players}) == 1:
            yield Doubt("One strategy is always even with itself. Seat others, or even conditions or seats.")


def _winless_entrants(evidence: Evidence) -> Iterator[Doubt]:
    for run in (run for run in evidence.runs if run.manifest.command == "tournament"):
        mixed = [one for one in samples_of(run) if len(set(one.setup.labels)) > 1]
        for size in sorted({one.setup.players for one in mixed}):
            group = Group("", [one for one in mixed if one.setup.players == size])
            wins = group.seats.groupby("strategy")["wins"].sum()
            for label in wins.index[wins == 0] if wins.sum() >= FEWEST_GAMES_FOR_FINDINGS else ():
                yield Doubt(
                    f"{label} never beat another strategy with {size} players, so its rating is only an upper bound."
                )


def _undrawable_names(evidence: Evidence) -> Iterator[Doubt]:
    names = [*(player.label for player in evidence.players), *(setup.label for setup in evidence.setups)]
    if key := stand_ins(" ".join([*names, *evidence.names])):
        told = listed([f"{stand_in} for {text}" for text, stand_in in key.items()])
        yield Doubt(f"No font here has every name, so charts show {told}. Install one that has, such as Noto Sans CJK.")


def _origin(player: Player) -> str:
    values = ", ".join(f"{name}={value}" for name, value in player.values)
    origin = f"the class in {PureWindowsPath(player.path).name or 'a notebook'}" if player.source else "the built-in"
    return f"{player.label} is {origin}" + f" with {values}" * (" #" in player.label and bool(values))


def _namesakes(evidence: Evidence) -> Iterator[Doubt]:
    for name in dict.fromkeys(player.name for player in evidence.players):
        alike = {player.label: player for player in evidence.players if player.name == name}
        if len({player.source for player in alike.values()}) > 1 or any(" #" in label for label in alike):
            yield Doubt(f"More than one is called {name}: {'; '.join(map(_origin, alike.values()))}.", Weight.NOTE)


def _doubtful_code(evidence: Evidence) -> Iterator[Doubt]:
    yield from (Doubt(warning) for player in evidence.players for warning in player.warnings)


def _luck_of_adapting(evidence: Evidence) -> Iterator[Doubt]:
    for settings in (run.manifest.settings for run in evidence.runs if run.manifest.command == "sweep"):
        for key, done in (("train_games", "trained"), ("tune_games", "tuned")):
            if games := settings.get(key):
                told = f"The players were {done} on {games:,} games at each setting, and at the baseline."
                yield Doubt(f"{told} The intervals leave out the luck of that: another seed shows it.", Weight.NOTE)
    for manifest in (run.manifest for run in evidence.runs if run.manifest.command == "balance"):
        if any(map(stored_weights, manifest.strategies)):
            told = "The intervals leave out the luck of retraining, which can move a route's share by ten points"
            yield Doubt(f"{told} or more: another seed shows it.", Weight.NOTE)


def _learned_players(evidence: Evidence) -> Iterator[Doubt]:
    for text, is_far in learned_checks.unfamiliar(evidence.setups):
        yield Doubt(text, Weight.WARNING if is_far else Weight.NOTE)
    yield from (Doubt(text, Weight.NOTE) for text in learned_checks.unsettled(evidence.setups, evidence.players))
    yield from (Doubt(text, Weight.NOTE) for text in learned_checks.trained_once(evidence.players))


def _no_learned_player(evidence: Evidence) -> Iterator[Doubt]:
    is_about_the_game = any(run.manifest.command not in ("compare", "tune", "train") for run in evidence.runs)
    if is_about_the_game and all(player.source or player.name in _UNLEARNED for player in evidence.players):
        yield Doubt("Heuristics have habits, so check these findings with the learned player, expert.", Weight.NOTE)


def _unhashed_reading(evidence: Evidence) -> Iterator[Doubt]:
    """Release 1.0.0 kept a strategy's source, but no hash of the modules and files that it read."""
    released = [run for run in evidence.runs if not run.manifest.is_sealed]
    for player, runs in Counter(one for run in released for one in set(run.manifest.strategies)).items():
        if runs > 1 and re.search(r"^\s*(from|import)\s+(?!lfsim|math\b)|\bopen\(", player.source, re.MULTILINE):
            yield Doubt(
                f"{player.label} may read other files, of which these runs of release 1.0.0 kept no hash. "
                "If one changed between the runs, two different players are taken for one."
            )


CHECKS: list[Callable[[Evidence], Iterator[Doubt]]] = [
    _missing_games,
    _fixed_seats,
    _set_position,
    _unfinished_games,
    _idle_keys,
    _idle_settings,
    _winless_entrants,
    _undrawable_names,
    _namesakes,
    _doubtful_code,
    _unhashed_reading,
    _luck_of_adapting,
    _learned_players,
    _no_learned_player,
]


def doubts_about(evidence: Evidence) -> list[Doubt]:
    return list(dict.fromkeys(doubt for check in CHECKS for doubt in check(evidence)))


def add_doubts(contents: Contents, doubts: Sequence[Doubt]) -> None:
    """Put each where its weight says."""
    contents.scope = " ".join([contents.scope, *(one.text for one in doubts if one.weight is Weight.NOTE)]).strip()
    contents.warnings[:0] = [one.text for one in doubts if one.weight is not Weight.NOTE]
    grave = [re.split("[.:] ", one.text)[0].removesuffix(".") for one in doubts if one.weight is Weight.GRAVE]
    if grave and contents.findings:
        earlier = contents.findings.pop(0).removeprefix(_CAUTION) if contents.findings[0].startswith(_CAUTION) else ""
        contents.findings.insert(0, f"{_CAUTION} {'. '.join(grave)}.{earlier}")
