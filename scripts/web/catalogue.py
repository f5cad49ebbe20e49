"""What the folder holds that the app can open: games, positions, rules files, runs and trained players."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from lfsim.analysis.runs.manifest import MANIFEST
from lfsim.scripts.web.folder import Folder
from lfsim.scripts.web.records import RECORD_SUFFIXES
from lfsim.scripts.web.rule_choices import rules_file
from lfsim.scripts.web.trust import manifest_data
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import MAX_FILE_BYTES, read_toml
from lfsim.simcore.records.reading import read_documents, record_from
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import GAME_OVER
from lfsim.strategies.loading.player_spec import parse_player
from lfsim.strategies.registry import BUILT_IN

Entry = dict[str, Any]
# The folder may be somebody's whole home, so the search is bounded.
_DEEPEST, _MOST_SEEN, _MOST_OPENED = 4, 20_000, 200
_LEVELS = ("novice", "casual", "regular", "expert", "master")
_PRESETS = {"rulebook": "As the publisher's rulebook reads", "summary": "As a published summary reads"}


def _walk(root: Path) -> Iterator[Path]:
    """The nearest first. Hidden things and links are passed over, and so are the folders within a run."""
    waiting = deque([(root, 0)])
    while waiting:
        folder, depth = waiting.popleft()
        with suppress(OSError), os.scandir(folder) as entries:
            is_last = depth == _DEEPEST or (folder / MANIFEST).exists()
            for entry in entries:
                if entry.name.startswith(".") or entry.is_symlink():
                    continue
                if entry.is_dir() and not is_last:
                    waiting.append((Path(entry.path), depth + 1))
                yield Path(entry.path)


def toml_kind(path: Path) -> str:
    return "position" if read_toml(path).keys() & {"seats", "players"} else "rules"


def _game(path: Path) -> tuple[str, Entry]:
    document, _ = next(read_documents(path), (None, ""))
    if isinstance(document, dict) and document.keys() & {"seats", "position"} and not document.get("events"):
        return "positions", {}
    record = record_from(document, standard_rules())
    game = replay(record).game
    state = {"round": game.round, "over": game.decision == GAME_OVER, "playable": "play" in (document or ())}
    return "games", state | {"strategies": record.strategies, "rules": record.rules.summary()}


def _run(folder: Folder, run: Path) -> tuple[str, Entry]:
    data = manifest_data(folder, run)
    tables = [str(table.get("label") or f"Table {number}") for number, table in enumerate(data["tables"])]
    if not tables:
        raise InputError("It stores no games.")
    return "runs", {
        "games": int(data["games"]),
        "tables": tables,
        "allowed": folder.allows(run) or not data["holds_code"],
    }


@lru_cache(maxsize=4 * _MOST_OPENED)
def _described(folder: Folder, path: Path, modified: float, size: int) -> tuple[str, Entry] | None:
    """The list that a file belongs in, and its entry. A file that is none of the app's has none."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, OSError):
        if path.name == MANIFEST:
            return _run(folder, path.parent)
        name = folder.name_of(folder.file(folder.name_of(path)))
        if path.suffix.lower() == ".npz":
            parse_player(path)
            return "rivals", {"name": name, "text": "A player that was trained with lfsim train.", "kind": "trained"}
        if path.suffix.lower() != ".toml":
            return _game(path) if size <= MAX_FILE_BYTES else None
        if toml_kind(path) == "position":
            return "positions", {}
        return "rules", {"file": name, "text": load_rules(rules_file(folder, name)).summary()}
    return None


def _built_in_rivals() -> list[Entry]:
    names = [*_LEVELS, *(name for name in BUILT_IN if name not in _LEVELS)]
    ideas = {
        name: " ".join((BUILT_IN[name].__doc__ or "").partition("\n\n")[0].replace("`", "").split()) for name in names
    }
    return [{"name": name, "text": ideas[name], "kind": "level" if name in _LEVELS else "named"} for name in names]


def catalogue(folder: Folder) -> dict[str, list[Entry]]:
    """The newest first."""
    found: dict[str, list[Entry]] = {"games": [], "positions": [], "runs": [], "rivals": _built_in_rivals()}
    found["rules"] = [{"file": name, "text": text} for name, text in _PRESETS.items()]
    runs = [path for path in folder.allowed if (path / MANIFEST).is_file()]
    found["rivals"] += [
        {"name": folder.name_of(path), "text": "A strategy file that lfsim serve was given.", "kind": "file"}
        for path in folder.allowed
        if path not in runs
    ]
    files = {}
    for path in (*islice(_walk(folder.root), _MOST_SEEN), *(run / MANIFEST for run in runs)):
        with suppress(OSError):
            if path.suffix.lower() in (*RECORD_SUFFIXES, ".toml", ".npz"):
                files[path] = path.stat()
    for path in sorted(files, key=lambda path: -files[path].st_mtime)[:_MOST_OPENED]:
        if described := _described(folder, path, files[path].st_mtime, files[path].st_size):
            kind, entry = described
            name = folder.name_of(path.parent if kind == "runs" else path)
            found[kind].append(entry | {"path": name, "modified": files[path].st_mtime})
    return found
