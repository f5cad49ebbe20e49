"""Reading text as people really save it, and writing files without losing any."""

import codecs
import os
import re
import time
import tomllib
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from charset_normalizer import from_bytes

from lfsim.simcore.errors import InputError, ReadableError
from lfsim.simcore.messages import Argument, Value

T = TypeVar("T")
MAX_FILE_BYTES = 5_000_000
MAX_DEPTH = 16
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_USUAL_ENCODINGS = [*_UNICODE, "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be", "cp1252"]
# Sheets and settings look nothing like prose. No reading is dropped for its many symbols, and each is judged on one
# long stretch, since short samples make good UTF-8 look as garbled as its misreading.
_JUDGING: dict[str, Any] = {"threshold": 1.0, "steps": 1, "chunk_size": 20_000, "preemptive_behaviour": False}
# tomllib needs memory by the square of a key's dots.
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")
BACKSLASH_HINT = "Between double quotes a backslash starts an escape. Write a path with / instead."
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_TRUE = ("true", "yes", "y", "x", "1", "on")
_FALSE = ("false", "no", "n", "0", "off")
_IS_WINDOWS = os.name == "nt"
_SECONDS_BETWEEN_TRIES = (0.01, 0.03, 0.1, 0.3, *[0.5] * 8)
_NO_WINDOWS_NAME = re.compile(r'[<>:"|?*\x00-\x1f]|^(con|prn|aux|nul|com[1-9]|lpt[1-9])(?= *(\.|$))', re.IGNORECASE)


class InvalidValue(ReadableError, ValueError):
    """Its caller adds where the value was found, and a full stop."""


def when_free(action: Callable[..., T], *arguments: Any) -> T:
    """Open, move or delete a file. Windows refuses while a reader or a virus scanner holds it, so wait a little."""
    for pause in _SECONDS_BETWEEN_TRIES if _IS_WINDOWS else ():
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(pause)
    return action(*arguments)


def check_writable_name(path: Path) -> None:
    """Windows takes some names for devices or hidden streams, in which what is written would be lost."""
    for name in path.parts[1:] if path.anchor else path.parts:
        if _IS_WINDOWS and (found := _NO_WINDOWS_NAME.search(name)):
            fault = f"keeps the name '{found[1]}' for a device" if found[1] else f"allows no '{found[0]}' in a name"
            raise InputError(f"Cannot write to {path}: Windows {fault}. Choose another name.")


def relative_to(path: Path, folder: Path) -> str:
    """The way from a folder to a file, as any system reads it. On Windows none leads to another drive."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return path.absolute().as_posix()


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with when_free(lambda: path.open("rb")) if path.is_file() else path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        reason = "it is a folder" if os.path.isdir(path) else error.strerror  # noqa: PTH112 (it never raises)
        raise InputError(f"Cannot read {path}: {reason}. Check the path.") from None
    except ValueError:
        raise InputError(f"Cannot read {path}: no file's name holds such characters. Check the path.") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than {limit // 1_000_000} MB, the limit. Is it the right file?")
    return data


def _encodings(named: str | None) -> list[str]:
    if named is None:
        return _USUAL_ENCODINGS
    try:
        return [*_UNICODE, codecs.lookup(named).name.removesuffix("-sig")]
    except (LookupError, ValueError):
        raise InputError(
            "There is no encoding called ", Value(named), ". Name one such as cp1251 or shift_jis."
        ) from None


def decoded(data: bytes, source: object, encoding: str | None = None) -> tuple[str, str]:
    """Text with plain line ends, and its encoding: Unicode, or else the one named or Windows' Western one."""
    readings = from_bytes(data, cp_isolation=_encodings(encoding), **_JUDGING)
    # Other text is hardly ever valid UTF-8, whereas a lone ≥ can look better misread.
    found = next((text for text in readings if text.encoding == "utf_8" and "\0" not in str(text)), readings.best())
    if found is None or "\0" in str(found):
        tried = encoding or "UTF-8, UTF-16, UTF-32 or Windows-1252"
        fix = "Save it as UTF-8, or name its own with "
        raise InputError(f"{source} is not a text file in {tried}. ", fix, Argument("encoding"), ".")
    return str(found).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a"), found.encoding


def decode(data: bytes, source: object, encoding: str | None = None) -> str:
    return decoded(data, source, encoding)[0]


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), path, encoding)


def check_depth(document: object, source: object) -> None:
    """Refuse lists and mappings nested so deep that walking them would overflow the stack."""
    level = [document]
    for _ in range(MAX_DEPTH):
        holders = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [inner for holder in holders for inner in holder]
    if level:
        raise InputError(f"{source} is nested {MAX_DEPTH} levels deep or more. Is it the right file?")


def _toml_hint(text: str, error: Exception) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]
    if "\\" in line.partition('"')[2]:
        return BACKSLASH_HINT
    if re.search("[“”„‘’«»]", line):
        return 'Its quotes are curly. Type straight "quotes" instead.'
    return 'Write one `key = value` a line, with words and paths in "quotes".'


def read_toml(path: Path, encoding: str | None = None, mend: Callable[[str], str] = str) -> dict[str, Any]:
    """A TOML file whose `format`, if it gives one, is 1. Its keys are folded as `fold_key` does."""
    if not (text := read_text(path, encoding).replace("\xa0", " ")).strip():
        raise InputError(f"{path} is empty. Was it saved?")
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise InputError(f"{path}, line {line}: a key has {MAX_DEPTH} dots or more. Keys look like animals.wolf.cost.")
    try:
        document = tomllib.loads(mend(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. {_toml_hint(text, error)}") from None
    check_depth(document, path)
    folded = {fold_key(key): value for key, value in document.items()}
    if len(folded) < len(document):
        raise InputError(f"{path} gives one key twice, in different spellings. Keep one.")
    check_format(folded.pop("format", 1), path)
    return folded


def check_format(version: object, source: object) -> None:
    if str(version).strip() not in ("1", "1.0"):
        raise InputError(
            f"{source} has format {version!r:.40}, but this lfsim reads format 1. Upgrade lfsim, or mend that."
        )


def fold_name(text: str) -> str:
    """A name as it is stored: lower case, with hyphens for spaces."""
    text = re.sub("[\u200b-\u200d\u2060]", "", unicodedata.normalize("NFKC", text))
    return "-".join(re.sub("[\u2010-\u2015\u2212]", "-", text).lower().split())


def fold_key(text: str) -> str:
    """A key or heading, whatever its case, accents and separators."""
    letters = unicodedata.normalize("NFD", fold_name(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).replace("-", "_")


def whole_number(value: object, low: int, high: int) -> int:
    """A whole number within limits, from a number or its usual spellings."""
    text = fold_name(str(value)).lstrip("'")
    text = f"-{text[1:-1]}" if re.fullmatch(r"\(\d+\)", text) else text
    if re.fullmatch(r"[+-]?[0-9]([.,][0-9]{1,16})?e[+-]?0?[0-9]", text):
        text = f"{Decimal(text.replace(',', '.')).normalize():f}"
    # Three decimals could as well be thousands.
    if not re.fullmatch(r"[+-]?[0-9]{1,18}([.,](0{1,2}|0{4,16}))?", text):
        raise InvalidValue(Value(str(value)), f" is not a whole number. Give one from {low} to {high}")
    number = int(Decimal(text.replace(",", ".")))
    if not low <= number <= high:
        raise InvalidValue(Value(number), f" is out of range. Give a number from {low} to {high}")
    return number


def yes_or_no(value: object) -> bool:
    word = fold_key(str(value))
    if word not in _TRUE + _FALSE:
        raise InvalidValue(Value(str(value)), " is neither true nor false. Write true or false (or yes or no)")
    return word in _TRUE


def one_of(value: object, choices: tuple[str, ...]) -> str:
    for choice in choices:
        if fold_key(str(value)) == fold_key(choice):
            return choice
    raise InvalidValue(Value(str(value)), f" is not known. Choose from: {', '.join(choices)}")


def as_csv_text(value: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def from_csv_text(text: str) -> str:
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_STARTS) else text


@contextmanager
def replacing(path: Path, drafts: Path | None = None) -> Iterator[Path]:
    """A draft to write, in `drafts` or beside `path`. It takes the place of `path` once it is whole."""
    check_writable_name(path)
    draft = (drafts or path.parent) / f".{path.name}.{os.getpid()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        when_free(draft.replace, path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, data: bytes | str, durable: bool = True, drafts: Path | None = None) -> None:
    """Afterwards `path` holds either all of `data` or what it held before; if `durable`, after a power cut too."""
    with replacing(path, drafts) as draft, draft.open("wb") as file:
        file.write(data.encode() if isinstance(data, str) else data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write_new_files(contents: dict[Path, bytes | str]) -> None:
    """Write files for a user to edit, unless any of them is already there."""
    for path in contents:
        check_writable_name(path)
        if path.exists():
            raise InputError(f"{path} already exists, and is left as it is. Choose another name or move it.")
    for path, data in contents.items():
        write_atomically(path, data)
