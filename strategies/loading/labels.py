"""Labels that tell the players of a line-up apart, in whatever order they were named."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lfsim.simcore.files import fold_key
from lfsim.strategies.assets import hash_of
from lfsim.strategies.loading.player import Player


def _shortest_ending(file: Path, others: Sequence[Path]) -> str:
    """A file's name, with as many of its folders as tell it from the others."""
    for length in range(1, len(file.parts)):
        if all(other == file or other.parts[-length:] != file.parts[-length:] for other in others):
            break
    return "/".join(file.parts[-length:])


def _label(player: Player, namesakes: Mapping[Player, Path | None]) -> str:
    file = namesakes[player]
    files = list(namesakes.values())
    if len(files) == 1 or (file is None and not player.source and not player.assets):
        return player.label
    if file is None or files.count(file) > 1:
        return f"{player.label} #{hash_of(repr(player.identity).encode())[:4]}"
    _, colon, settings = player.label.partition(":")
    return _shortest_ending(file, [other for other in files if other]) + colon + settings


def told_apart(files: Mapping[Player, Path | None]) -> dict[Player, Player]:
    """Players who share a label are called after their files, or else get a mark. A built-in keeps its name."""
    labelled: dict[Player, Player] = {}
    for player in sorted(files, key=lambda player: (player.label, repr(player.identity))):
        namesakes = {other: file for other, file in files.items() if other.label == player.label}
        labelled[player] = with_unused_label(replace(player, label=_label(player, namesakes)), labelled.values())
    return labelled


def with_unused_label(player: Player, others: Iterable[Player]) -> Player:
    taken = {other.label for other in others}
    label = player.label
    number = 1
    while label in taken:
        number += 1
        label = f"{player.label} #{number}"
    return replace(player, label=label)


def players_called(word: str, lineup: Sequence[Player]) -> list[Player]:
    """Those with this label; failing that, those who play the strategy of this name."""
    labelled = [player for player in lineup if fold_key(player.label) == fold_key(word)]
    return labelled or [player for player in lineup if fold_key(player.name) == fold_key(word)]
