"""Reading text as people really save it, and writing files without losing any."""

import codecs
import os
import re
import tomllib
import unicodedata
from decimal import Decimal
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError

MAX_FILE_BYTES = 5_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_TRUE, _FALSE = ("true", "yes", "y", "x", "1", "on"), ("false", "no", "n", "0", "off")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than {limit // 1_000_000} MB, the limit. Is it the right file?")
    return data


def encoding_of(start: bytes) -> str | None:
    """The wide encoding that a file's first bytes show, if any."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) >= 4 and start[0] and start[2] and not start[1] | start[3]:
        return "utf-16-le"
    if len(start) >= 4 and start[1] and start[3] and not start[0] | start[2]:
        return "utf-16-be"
    return None


def decode(data: bytes, source: object) -> str:
    """Text from UTF-8, UTF-16 or Windows' own encoding, with plain line ends."""
    wide = encoding_of(data[:4])
    for encoding in (wide,) if wide else ("utf-8", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise InputError(f"{source} is not a text file. Save it as UTF-8 text.")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file whose `format`, if it gives one, is 1. Its keys are folded as `fold_key` does."""
    if not (text := read_text(path).replace("\xa0", " ")).strip():
        raise InputError(f"{path} is empty. Was it saved?")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = 'Write one `key = value` a line, with words in straight "quotes".'
        raise InputError(f"{path} is not valid TOML: {error}. {hint}") from None
    folded = {fold_key(key): value for key, value in document.items()}
    if len(folded) < len(document):
        raise InputError(f"{path} gives one key twice, in different spellings. Keep one.")
    check_format(folded.pop("format", 1), path)
    return folded


def check_format(version: object, source: object) -> None:
    if str(version).strip() not in ("1", "1.0"):
        raise InputError(
            f"{source} has format {version!r}, but this lfsim reads format 1. Upgrade lfsim, or mend that."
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
    """A whole number within limits, from a number or its usual spellings. Raises ValueError with advice."""
    text = fold_name(str(value)).lstrip("'")
    text = f"-{text[1:-1]}" if re.fullmatch(r"\(\d+\)", text) else text
    if re.fullmatch(r"[+-]?[0-9]([.,][0-9]{1,16})?e[+-]?0?[0-9]", text):
        text = f"{Decimal(text.replace(',', '.')).normalize():f}"
    # Three decimals could as well be thousands.
    if not re.fullmatch(r"[+-]?[0-9]{1,18}([.,](0{1,2}|0{4,16}))?", text):
        raise ValueError(f"'{str(value)[:40]}' is not a whole number. Give one from {low} to {high}")
    number = int(Decimal(text.replace(",", ".")))
    if not low <= number <= high:
        raise ValueError(f"{number} is out of range. Give a number from {low} to {high}")
    return number


def yes_or_no(value: object) -> bool:
    word = fold_key(str(value))
    if word not in _TRUE + _FALSE:
        raise ValueError(f"'{str(value)[:40]}' is neither true nor false. Write true or false (or yes or no)")
    return word in _TRUE


def one_of(value: object, choices: tuple[str, ...]) -> str:
    for choice in choices:
        if fold_key(str(value)) == fold_key(choice):
            return choice
    raise ValueError(f"'{str(value)[:40]}' is not known. Choose from: {', '.join(choices)}")


def as_csv_text(value: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def from_csv_text(text: str) -> str:
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_STARTS) else text


def write_atomically(path: Path, data: bytes | str, durable: bool = True) -> None:
    """Afterwards `path` holds either all of `data` or what it held before; if `durable`, after a power cut too."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data.encode() if isinstance(data, str) else data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_new_files(contents: dict[Path, bytes | str]) -> None:
    """Write files for a user to edit, unless any of them is already there."""
    for path in contents:
        if path.exists():
            raise InputError(f"{path} already exists, and is left as it is. Choose another name or move it.")
    for path, data in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
