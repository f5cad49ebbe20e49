"""lfsim replaces only what it wrote and nobody has changed. A folder's ledger holds the hash of each such file."""

import json
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from lfsim.simcore.errors import warn
from lfsim.simcore.files import relative_to, when_free, write_atomically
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
            self._hashes: dict[str, list[str]] = dict(json.loads(when_free((folder / LEDGER).read_bytes))["files"])
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            self._hashes = {}

    def _key(self, path: Path) -> str:
        return relative_to(path, self._folder)

    def is_ours(self, path: Path) -> bool:
        """Whether the file is just as lfsim wrote it."""
        return path.is_file() and _hash(when_free(path.read_bytes)) in self._hashes.get(self._key(path), ())

    def write(self, path: Path, data: bytes | str, durable: bool = True) -> Path:
        """Write a file; or, if that would lose someone's work or is refused, one beside it. Gives the path written."""
        data = data.encode() if isinstance(data, str) else data
        reason = "is not as lfsim wrote it"
        for number in count(1):
            target = path.with_stem(f"{path.stem}-{number}") if number > 1 else path
            try:
                if self._replace(target, data, durable):
                    break
            except PermissionError:
                if not target.exists():
                    raise
                reason = "is open in another program or read-only"
        if target != path:
            warn(f"{path} {reason}, and is left as it is. The new one is {target}.")
        return target

    def _replace(self, path: Path, data: bytes, durable: bool) -> bool:
        held = when_free(path.read_bytes) if path.is_file() else None
        if path.exists() and held != data and not self.is_ours(path):
            return False
        # The ledger is written first, with both hashes, so that a kill at any point leaves the file known.
        self._hashes[self._key(path)] = sorted({_hash(version) for version in (data, held) if version is not None})
        write_atomically(self._folder / LEDGER, json.dumps({"format": 1, "files": self._hashes}), durable)
        if held != data:
            write_atomically(path, data, durable)
        return True

    def remove(self, paths: Iterable[Path]) -> None:
        """Delete those of the files that are just as lfsim wrote them, unless another program holds them."""
        for path in list(paths):
            with suppress(PermissionError):
                if self.is_ours(path):
                    when_free(path.unlink)

    def set_aside(self, paths: Iterable[Path]) -> None:
        """In a folder from before the ledger, nothing tells whether reports were edited. They move to earlier/."""
        for path in paths:
            kept = self._folder / EARLIER / self._key(path)
            if path.is_file() and self._key(path) not in self._hashes and not kept.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                when_free(path.replace, kept)
