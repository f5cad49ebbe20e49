"""The one folder that the app reads and writes. Every path that a request or a file names passes through here."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lfsim.scripts.web.errors import Forbidden, NotFound
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Value

_LONGEST_PATH = 1000
_LONGEST_NAME = 60
# A colon names a drive or a hidden stream on Windows, and a strategy within a file anywhere.
_NOT_IN_A_PATH = re.compile(r"[\x00-\x1f:\ud800-\udfff]")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def plain_name(text: str, otherwise: str) -> str:
    """A name that any system takes for a file, and any shell for one word."""
    name = re.sub(r"[\W_]+", "-", text[:_LONGEST_PATH].lower())[:_LONGEST_NAME].strip("-")
    return f"{otherwise}-{name}" if _DEVICE.fullmatch(name) else name or otherwise


def _tidied(path: Path) -> Path:
    """Without asking the system, which on Windows would call on whatever server a path names."""
    return Path(os.path.normpath(path))


class Folder:
    """`allowed` are the strategy files and run folders whose code the command line lets the app run."""

    def __init__(self, root: Path, allowed: Iterable[Path] = ()) -> None:
        self.root = root.resolve()
        self.allowed = [path.resolve() for path in allowed]

    def holds(self, path: Path) -> bool:
        """A link counts as where it leads."""
        return _tidied(path).is_relative_to(self.root) and Path(os.path.realpath(path)).is_relative_to(self.root)

    def allows(self, path: Path) -> bool:
        return _tidied(path) in self.allowed

    def inside(self, named: str, start: Path | None = None) -> Path:
        """The path that is named from the root, or from `start`."""
        path = _tidied((start or self.root) / named[:_LONGEST_PATH].replace("\\", "/"))
        if _NOT_IN_A_PATH.search(self.name_of(path)) or not self.holds(path):
            raise Forbidden(Value(named), " is outside the folder that lfsim serves. Copy it there first.")
        return path

    def existing(self, named: str, start: Path | None = None) -> Path:
        """A plain file or a folder. Reading a pipe or a device could wait for ever."""
        path = self.inside(named, start)
        if not (os.path.isfile(path) or os.path.isdir(path)):  # noqa: PTH112, PTH113 (they never raise)
            raise NotFound("There is no ", Value(named), " in the folder that lfsim serves.")
        return path

    def file(self, named: str, start: Path | None = None) -> Path:
        if (path := self.existing(named, start)).is_dir():
            raise InputError(Value(named), " is a folder. Choose a file.")
        return path

    def name_of(self, path: Path) -> str:
        """As requests name it. Only an allowed path can lie outside."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def without_root(self, text: str) -> str:
        """A message, with its paths as the page shows them."""
        return text.replace(f"{self.root}{os.sep}", "")

    def _numbered(self, subfolder: str, name: str, suffix: str) -> Iterator[Path]:
        self.inside(subfolder).mkdir(exist_ok=True)
        for number in itertools.count(1):
            yield self.inside(f"{subfolder}/{name}{f'-{number}' if number > 1 else ''}{suffix}")

    def claim(self, subfolder: str, name: str, suffix: str = "") -> Path:
        """Make an empty file, or without a suffix a folder, under a name that nothing has yet."""
        paths = self._numbered(subfolder, name, suffix)
        while True:
            path = next(paths)
            try:
                (path.touch if suffix else path.mkdir)(exist_ok=False)
            except FileExistsError:
                continue
            return path
