"""lfsim replaces only what it wrote and nobody has changed. A folder's ledger holds the hash of each such file."""

import json
import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from lfsim.simcore.errors import warn
from lfsim.simcore.files import when_free, write_atomically
from lfsim.strategies.assets import hash_of

LEDGER = ".written.json"
EARLIER = "earlier"


def _hash(data: bytes) -> str:
    return hash_of(data)[:32]


class OutputLedger:
    """The files that lfsim wrote in a folder, or beside it, for people to use: reports, pages, strategy files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._hashes: dict[str, list[str]] = dict(json.loads((folder / LEDGER).read_bytes())["files"])
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            self._hashes = {}

    def _key(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._folder)).as_posix()

    def is_ours(self, path: Path) -> bool:
        """Whether the file is just as lfsim wrote it."""
        return path.is_file() and _hash(path.read_bytes()) in self._hashes.get(self._key(path), ())

    def write(self, path: Path, data: bytes | str, durable: bool = True) -> Path:
        """Write a file; or, if someone else's work has its name, a file beside that. Gives the path written."""
        data = data.encode() if isinstance(data, str) else data
        for number in count(1):
            target = path.with_stem(f"{path.stem}-{number}") if number > 1 else path
            held = target.read_bytes() if target.is_file() else None
            if not target.exists() or held == data or self.is_ours(target):
                break
        if target != path:
            warn(f"{path} is not as lfsim wrote it, and is left as it is. The new one is {target}.")
        # The ledger is written first, with both hashes, so that a kill at any point leaves the file known.
        self._hashes[self._key(target)] = sorted({_hash(version) for version in (data, held) if version is not None})
        write_atomically(self._folder / LEDGER, json.dumps({"format": 1, "files": self._hashes}), durable)
        write_atomically(target, data, durable)
        return target

    def remove(self, paths: Iterable[Path]) -> None:
        """Delete those of the files that are just as lfsim wrote them."""
        for path in list(paths):
            if self.is_ours(path):
                when_free(path.unlink)

    def set_aside(self, paths: Iterable[Path]) -> None:
        """In a folder from before the ledger, nothing tells whether reports were edited. They move to earlier/."""
        for path in paths:
            kept = self._folder / EARLIER / self._key(path)
            if path.is_file() and self._key(path) not in self._hashes and not kept.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                when_free(path.replace, kept)
