"""The file of a game of `play`: a record with all that is needed to go on, which one process holds at a time."""

import json
import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lfsim.analysis.arguments import seed_of, whole
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.files import check_depth, check_writable_name, one_of, relative_to, write_atomically
from lfsim.simcore.messages import Argument, Call, listed
from lfsim.simcore.records.reading import GameRecord, check_texts, read_documents, record_from
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.assets import hash_of
from lfsim.strategies.learned import shipped
from lfsim.strategies.loading.player_spec import Player, parse_lineup

OUT = Argument("out")
# What the luck of a card depends on. Earlier releases dealt by the number of events so far.
BY_PILE, BY_EVENT = "pile", "event"


class GameInUse(InputError):
    """Another process holds the game."""


@dataclass(frozen=True)
class Sitting:
    """The file's key `play`. Files of earlier releases have only the first three."""

    seat: int
    seed: int
    bots: list[str]  # as they were named
    folder: str = "."  # where they were named, seen from the file's own
    hashes: list[str] | None = None  # of each bot's code, parameters and weights
    deal: str = BY_PILE
    undos: tuple[dict[str, Any], ...] = ()  # each with the round, the events that were kept, and the moves taken back
    weights: str = shipped.CURRENT  # those that `expert` and `master` had when the game began

    def with_bots(self, named: list[str], lineup: list[Player], folder: Path, file: Path) -> "Sitting":
        way = relative_to(folder.resolve(), file.resolve().parent)
        return replace(self, bots=named, folder=way, hashes=_hashes(lineup))


def _hashes(lineup: list[Player]) -> list[str]:
    return [hash_of(repr(player.identity).encode())[:16] for player in lineup]


@contextmanager
def held(file: Path) -> Iterator[None]:
    """The system releases the lock however the process ends."""
    check_writable_name(file)
    real = file.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(real.with_name(f".{real.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise GameInUse(f"{file} is being played in another window. Quit there, or choose another ", OUT, ".") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows deletes it as it is released
            Path(lock.lock_file).unlink()
        lock.release()


def save(file: Path, record: GameRecord, strategies: list[str], sitting: Sitting) -> None:
    document = record.to_json() | {"strategies": strategies, "play": vars(sitting)}
    write_atomically(file.resolve(), json.dumps(document) + "\n")


def load(file: Path) -> tuple[GameRecord, Sitting]:
    try:
        ((document, place),) = islice(read_documents(file), 2)
        record = replace(record_from(document, standard_rules()), source=place)
        check_depth(saved := document["play"], file)
        check_texts(saved)
        seat = whole("The seat", saved["seat"], 1, record.players)
        bots = list(map(str, saved["bots"]))
        hashes = list(saved["hashes"]) if "hashes" in saved else None
        if not (record.market or record.start) or {len(bots), len(hashes or bots)} != {record.players - 1}:
            raise ValueError
        deal = one_of(saved.get("deal", BY_EVENT), (BY_PILE, BY_EVENT))
        undos = tuple(map(dict, saved.get("undos", ())))
        weights = one_of(saved.get("weights", shipped.FIRST), shipped.RELEASES)
        folder = str(saved.get("folder", "."))
        return record, Sitting(seat, seed_of(saved["seed"]), bots, folder, hashes, deal, undos, weights)
    except (ValueError, LookupError, TypeError):
        fix = (" saves one, and is left as it is. Choose another ", OUT, ".")
        raise InputError(f"{file} is not a game as ", Call("play"), *fix) from None


def _changed(sitting: Sitting, lineup: list[Player]) -> list[str]:
    pairs = zip(sitting.bots, sitting.hashes or (), _hashes(lineup), strict=False)
    return list(dict.fromkeys(name for name, was, now in pairs if was != now))


def find_bots(file: Path, sitting: Sitting, is_named_again: bool) -> tuple[list[Player], Path]:
    """The bots, and the folder that their names start from: where it was, or else wherever their files are now."""
    home = file.resolve().parent
    folders = [home / sitting.folder, Path.cwd(), home] if sitting.hashes else [Path.cwd(), home]
    found = []
    errors = []
    for folder in dict.fromkeys(Path(os.path.normpath(folder)) for folder in folders):
        try:
            with chdir(folder):
                found.append((parse_lineup(sitting.bots), folder))
        except (ValueError, OSError) as error:
            errors.append(error)
            continue
        if not _changed(sitting, found[-1][0]):
            return found[-1]
    if not found:
        cause = next((error for error in errors if isinstance(error, InputError)), errors[0])
        fix = ("If a bot's file has moved, name the bots again, where they are now, with this ", OUT, ".")
        raise InputError(f"The bots of {file} cannot be loaded. ", cause, " ", *fix)
    told = f"{listed(_changed(sitting, found[0][0]))} changed after {file} was saved."
    if not is_named_again:
        again = Call("play", tuple(sitting.bots), {"out": file})
        raise InputError(f"{told} Put it back as it was, or go on against the changed bot with ", again, ".")
    warn(f"{told} The game goes on against the changed bot.")
    return found[0]


def is_renaming(sitting: Sitting, lineup: list[Player]) -> bool:
    """Whether these are the saved bots under other names. Without hashes, only their files' names can tell."""
    if sitting.hashes:
        return _hashes(lineup) == sitting.hashes
    return [Path(player.path).name or player.label for player in lineup] == [Path(name).name for name in sitting.bots]
