"""Which bots the app seats, and which runs it opens. It runs no code that the command line did not name."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lfsim.analysis.runs.manifest import MANIFEST, damaged
from lfsim.scripts.web.errors import Forbidden
from lfsim.scripts.web.folder import Folder
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import decode, fold_key, fold_name, read_bytes
from lfsim.simcore.messages import Argument, Value, suggestion
from lfsim.strategies.loading.capturing import PROGRAM
from lfsim.strategies.loading.player_spec import Player, parse_lineup
from lfsim.strategies.registry import BUILT_IN

_MAX_MANIFEST_BYTES = 200_000_000
# After a name or a file may come a strategy within the file, and parameters that are plain words or numbers.
_NAMED = re.compile(r"(?P<base>(?:[A-Za-z]:[/\\])?[^:]+)(?P<rest>(?:[:,][\w -]++(?:=(?:[\d.]++|[\w+-]++))?)*+)")
_FILES = (".py", ".toml", ".npz", ".player")


def _ask_to_allow(what: str, path: str) -> Forbidden:
    fix = ("If you trust it, start lfsim serve again with ", Argument("allow", path), ".")
    return Forbidden(f"{what}, and the app runs only code that you have named. ", *fix)


def checked_strategy(folder: Folder, named: str, start: Path) -> str:
    """A strategy as `parse_player` takes it from any folder. A file is named from `start`."""
    parts = _NAMED.fullmatch(named.strip())
    if not parts or "weights" in fold_key(parts["rest"]):
        raise Forbidden("The app cannot seat ", Value(named), ". Choose one of the rivals that it lists.")
    base, rest = parts["base"], parts["rest"]
    if not base.lower().endswith(_FILES):
        if (name := fold_name(base).replace("_", "-")) not in BUILT_IN:
            raise InputError("There is no strategy called ", Value(base), ". ", suggestion(name, BUILT_IN))
        return name + rest
    if folder.allows(start / base):
        return os.path.normpath(start / base) + rest
    if base.lower().endswith(".npz"):
        return str(folder.file(base, start)) + rest
    raise _ask_to_allow(f"{base[:200]} is a strategy file", base[:200])


def lineup_of(folder: Folder, named: Sequence[str], start: Path | None = None) -> list[Player]:
    return parse_lineup([checked_strategy(folder, name, start or folder.root) for name in named])


def holds_code(part: Any) -> bool:
    """Whether any player, anywhere in a manifest, is more than a built-in with parameters and weights."""
    if isinstance(part, dict):
        is_code = bool(part.get("source")) or ("sha256" in part and part.get("name") == PROGRAM)
        return is_code or any(map(holds_code, part.values()))
    return isinstance(part, list) and any(map(holds_code, part))


def manifest_data(folder: Folder, run: Path) -> dict[str, Any]:
    """As plain data, which runs nothing."""
    path = run / MANIFEST if folder.allows(run) else folder.file(MANIFEST, run)
    try:
        data = json.loads(decode(read_bytes(path, _MAX_MANIFEST_BYTES), path))
        return dict(data, holds_code=holds_code(data))
    except (ValueError, TypeError, RecursionError):
        raise damaged(run, "it is not as lfsim wrote it") from None


def check_run(folder: Folder, run: Path) -> None:
    if folder.allows(run):
        return
    name = folder.name_of(run)
    if manifest_data(folder, run)["holds_code"]:
        raise _ask_to_allow(f"The run in {name} holds a strategy's code", str(run))
    if not all(map(folder.holds, run.rglob("*"))):
        raise Forbidden(f"The run in {name} has a link that leads out of the folder that lfsim serves.")
