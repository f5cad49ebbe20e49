"""What may undermine the findings of any command. To add a check, write a function from Evidence to Caveats, and
list it in CHECKS. What concerns one command alone is among that command's findings.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import Any

from lfsim.analysis.arguments import list_of
from lfsim.analysis.reports.abilities import Played, blind_players, hard_to_judge, unlike_seats
from lfsim.analysis.reports.contents import Caveat
from lfsim.analysis.reports.fonts import stand_ins
from lfsim.analysis.reports.learned_checks import single_network, training_luck, unfamiliar_rules
from lfsim.analysis.reports.phrases import MOST_TOLD, first_few, percentage
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.samples import MANY_UNFINISHED, Group, Sample, samples_of
from lfsim.simcore.messages import listed
from lfsim.simcore.rulebook.keys import parse_key
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.training_range import stored_weights

# Their findings are about strategies, and not about the game.
_ABOUT_STRATEGIES = ("compare", "tune", "train")


@dataclass(frozen=True)
class Evidence:
    """What some findings rest on."""

    samples: Sequence[Sample]
    runs: Sequence[Run] = ()
    names: Sequence[str] = ()  # one for each run, blank where it has none

    @staticmethod
    def of(runs: Sequence[Run], names: Sequence[str]) -> "Evidence":
        """The games of a run that is given twice count once."""
        distinct = {run.folder.resolve(): (run, name) for run, name in zip(runs, names, strict=True)}.values()
        samples = [sample for run, _ in distinct for sample in samples_of(run) if sample.tally.games]
        return Evidence(samples, [run for run, _ in distinct], [name for _, name in distinct])

    @property
    def commands(self) -> set[str]:
        return {run.manifest.command for run in self.runs}

    @property
    def setups(self) -> list[Setup]:
        return [sample.setup for sample in self.samples]

    @property
    def played(self) -> Played:
        played = {(setup.rules, setup.players): None for setup in self.setups}
        for manifest in (run.manifest for run in self.runs if not run.manifest.setups):
            played |= {(manifest.rules, size): None for size in list_of(manifest.settings.get("players"))}
        return played

    @property
    def players(self) -> list[Player]:
        named = [player for run in self.runs for player in run.manifest.strategies]
        return list(dict.fromkeys(named or [player for setup in self.setups for player in setup.lineup]))


def _missing_games(evidence: Evidence) -> Iterator[Caveat]:
    for run in evidence.runs:
        for warning in run.warnings():
            yield Caveat(warning, headline="" if run.is_complete else f"The run in {run.folder} is incomplete.")


def _fixed_seats(evidence: Evidence) -> Iterator[Caveat]:
    if Group("", evidence.samples).seats_confounded:
        yield Caveat("Seats were fixed, so seat and strategy are confounded. Let the seats rotate to tell them apart.")


def _set_position(evidence: Evidence) -> Iterator[Caveat]:
    for start in (setup.start for setup in evidence.setups if setup.start):
        yield Caveat(
            f"Games go on from a set position in round {start.round}, so the findings are about that position and not "
            "about the game. Actions, busts and varans are counted from there.",
            is_note=True,
        )


def _unfinished_counts(evidence: Evidence) -> Iterator[tuple[str, int, int]]:
    """For each setting, its name, its unfinished games and all its games."""
    if not evidence.runs:
        yield from (("", sample.unfinished, sample.tally.games) for sample in evidence.samples)
    for run, name in zip(evidence.runs, evidence.names, strict=True):
        command, result = run.manifest.command, run.manifest.result
        if result and command == "tune":
            yield name, result.get("unfinished", 0), 2 * result["after"]["games"]
        elif result and command == "train":
            yield name, result["unfinished"], sum(row["games"] for row in result["judged"])
        for sample in (sample for sample in samples_of(run) if sample.tally.games):
            label = name or run.manifest.rules.summary() if command == "run" else sample.setup.label
            if len(keys := label.split(", ")) > MOST_TOLD and command == "balance":
                label = f"a fix of {len(keys)} changes"
            yield label, sample.unfinished, sample.tally.games


def unfinished_share(evidence: Evidence) -> float:
    """Of the setting that left most games unfinished."""
    return max((count / games for _, count, games in _unfinished_counts(evidence)), default=0.0)


def _unfinished_games(evidence: Evidence) -> Iterator[Caveat]:
    counts = list(_unfinished_counts(evidence))
    if not (unfinished := sum(count for _, count, _ in counts)):
        return
    games = sum(games for _, _, games in counts)
    shares = sorted((count / games, label) for label, count, games in counts)
    many = [label for share, label in reversed(shares) if share >= MANY_UNFINISHED]
    told = f"{unfinished:,} of {games:,} games ({percentage(unfinished / games)}) were unfinished at the round cap."
    headline = f"{percentage(unfinished / games)} of the games were unfinished."
    if many and set(many) != {label for _, label in shares}:
        headline = f"With {many[0]}, {percentage(shares[-1][0])} of the games were unfinished."
        told += f" It was worst with {first_few(list(dict.fromkeys(many)))}."
    told += " Nobody won them."
    if evidence.runs and unfinished < games:
        told += " The findings leave them out" + (", and so describe only the quicker games." if many else ".")
    yield Caveat(told, headline=headline if many else "")


def _takes_effect(key: str, rules: Rules, size: int) -> bool:
    # One seat's fragments are kept among those of all four.
    is_unseated = key == "start_fragments" and not any(rules.start_fragments[:size])
    return rules.takes_effect(key, size) and not is_unseated


def _is_varied(key: str, variants: Sequence[dict[str, Any]]) -> bool:
    return len({str(changes.get(key)) for changes in variants}) > 1


def _is_one_of_a_set(key: str, variants: Sequence[dict[str, Any]], sizes: Sequence[int]) -> bool:
    """Rules for every size of table, or every seat, give a key for each. Those for the ones not played are no slip."""
    asked = parse_key(key)
    given = [changes for changes in variants if key in changes]
    fellow_keys = {str(replace(asked, players=size)) for size in sizes}
    is_for_other_size = asked.players not in (None, *sizes)
    if asked.seat and asked.seat > max(sizes) and not is_for_other_size:
        fellow_keys = {str(replace(asked, seat=seat + 1)) for seat in range(max(sizes))}
    elif not is_for_other_size:
        return False
    return not _is_varied(key, given) and all(fellow_keys & set(changes) for changes in given)


def _idle_keys(evidence: Evidence) -> Iterator[Caveat]:
    played = evidence.played
    sizes = sorted({size for _, size in played})
    changes_of = {rules: rules.changes() for rules, _ in played}
    variants = list(changes_of.values())
    for key in dict.fromkeys(key for changes in variants for key in changes):
        has_effect = any(key in changes_of[rules] and _takes_effect(key, rules, size) for rules, size in played)
        if not has_effect and not _is_one_of_a_set(key, variants, sizes):
            told = f"{key} has no effect with {listed(sizes)} players."
            why = "It is for another table size or seat, or a key for this size overrules it."
            yield Caveat(f"{told} {why}", headline=told if _is_varied(key, variants) else "")


def _undrawable_names(evidence: Evidence) -> Iterator[Caveat]:
    names = [*(player.label for player in evidence.players), *(setup.label for setup in evidence.setups)]
    if key := stand_ins(" ".join([*names, *evidence.names])):
        told = listed([f"{stand_in} for {text}" for text, stand_in in key.items()])
        yield Caveat(f"No font here has every name, so charts show {told}. Install one, such as Noto Sans CJK.")


def _origin(player: Player) -> str:
    origin = f"the class in {PureWindowsPath(player.path).name or 'a notebook'}" if player.source else "the built-in"
    if " #" in player.label and player.values:
        origin += " with " + ", ".join(f"{name}={value}" for name, value in player.values)
    return f"{player.label} is {origin}"


def _namesakes(evidence: Evidence) -> Iterator[Caveat]:
    for name in dict.fromkeys(player.name for player in evidence.players if not player.is_function):
        alike = {player.label: player for player in evidence.players if player.name == name}
        if len({player.source for player in alike.values()}) > 1 or any(" #" in label for label in alike):
            yield Caveat(f"More than one is called {name}: {'; '.join(map(_origin, alike.values()))}.", is_note=True)


def _no_learned_player(evidence: Evidence) -> Iterator[Caveat]:
    is_worth_asking = evidence.commands.difference(_ABOUT_STRATEGIES) and not hard_to_judge(evidence.played)
    # Only once it is seated does a user's class have the weights that it inherits.
    seated = {player for setup in evidence.setups for player in setup.lineup}
    if is_worth_asking and not any(map(stored_weights, seated.union(evidence.players))):
        yield Caveat("Every bot has its habits, so check these findings with the learned players, panel.", is_note=True)


def _routes_and_seats(evidence: Evidence) -> Iterator[Caveat]:
    """These matter only to a report that gives their shares."""
    if evidence.commands.difference(_ABOUT_STRATEGIES, ["cards"]):
        yield from unlike_seats(evidence.played)
        yield from single_network(evidence.setups, evidence.players)


def _unhashed_reading(evidence: Evidence) -> Iterator[Caveat]:
    """A run without a checksum kept a strategy's source, but no hash of the modules and files that it read."""
    unsealed = [run for run in evidence.runs if not run.manifest.is_sealed]
    for player, runs in Counter(player for run in unsealed for player in set(run.manifest.strategies)).items():
        if runs > 1 and re.search(r"^\s*(from|import)\s+(?!lfsim|math\b)|\bopen\(", player.source, re.MULTILINE):
            yield Caveat(
                f"{player.label} may read other files, of which these runs of release 1.0.0 kept no hash. "
                "If one changed between the runs, two different players are taken for one."
            )


CHECKS: list[Callable[[Evidence], Iterator[Caveat]]] = [
    _missing_games,
    _fixed_seats,
    _set_position,
    _unfinished_games,
    _idle_keys,
    lambda evidence: blind_players(evidence.played, evidence.players, evidence.commands),
    _undrawable_names,
    _namesakes,
    lambda evidence: (Caveat(warning) for player in evidence.players for warning in player.warnings),
    _unhashed_reading,
    lambda evidence: unfamiliar_rules(evidence.setups, is_sweep="sweep" in evidence.commands),
    _routes_and_seats,
    lambda evidence: training_luck(evidence.players),
    _no_learned_player,
]


def caveats_of(evidence: Evidence) -> list[Caveat]:
    return list(dict.fromkeys(caveat for check in CHECKS for caveat in check(evidence)))


def warnings_about(samples: Sequence[Sample]) -> list[str]:
    """Of games that no run folder holds."""
    return [caveat.text for caveat in caveats_of(Evidence(samples)) if not caveat.is_note]
