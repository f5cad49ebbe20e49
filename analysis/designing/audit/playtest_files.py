"""People's games: from a designer's sheet with one row a game, or from saved games."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lfsim.simcore.engine.scoring import goals_met
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.files import fold_key, read_bytes, whole_number
from lfsim.simcore.limits import MAX_PLAYERS, MAX_ROUNDS, MIN_PLAYERS
from lfsim.simcore.messages import counted
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.records.reading import MAX_RECORD_BYTES, read_records
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.rulebook.sheets import TOTALS, check_calculated, sheets_in
from lfsim.simcore.rulebook.spelling import as_played
from lfsim.simcore.rulebook.workbooks import MAX_ROWS, Sheet
from lfsim.simcore.terms import ROUTE_NAMES

_RECORDS, _SHEETS = (".json", ".jsonl", ".gz"), (".csv", ".tsv", ".xlsx")
# What designers call each column. An earlier name is the likelier to hold what is wanted.
_HEADINGS = {
    "players": (
        "number of players",
        "no of players",
        "num players",
        "player count",
        "table size",
        "players",
        "n players",
    ),
    "winner": (
        "winning seat",
        "winner seat",
        "winners seat",
        "seat of winner",
        "winning position",
        "winner",
        "seat",
        "won",
    ),
    "route": ("route", "winning route", "won by", "win condition", "victory condition", "condition", "victory", "goal"),
    "rounds": ("rounds", "number of rounds", "no of rounds", "rounds played", "last round", "round"),
}
_NEEDED = ("players", "winner")
_ROUTE_WORDS = {"tree": 0, "trees": 0, "fire": 1, "fires": 1, "flower": 2, "flowers": 2, "lotus": 2}
_NO_WINNER = ("none", "nobody", "no_one", "no_winner", "unfinished", "abandoned", "aborted", "dnf")
_BLANKS = ("", "na", "n_a", "unknown")
_ORDINALS = {
    "first": "1",
    "second": "2",
    "third": "3",
    "fourth": "4",
    "one": "1",
    "two": "2",
    "three": "3",
    "four": "4",
}
_FILLER = re.compile(r"\b(?:seats?|players?|rounds?)\b|\b[ps](?=\d)|(?<=\d)(?:p|st|nd|rd|th)\b|#")
_AND = re.compile(r"\s*(?:,(?!0+$)|[;&+/]|\band\b)\s*")


@dataclass(frozen=True)
class Playtest:
    players: int
    winners: list[int]  # seats, from 1
    routes: list[str]  # empty if it was not noted
    rounds: int | None


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold_key(re.sub(r"\(.*\)|['’]", "", text))))


def _columns(row: Sequence[str]) -> dict[str, list[int]]:
    """The places of each column, under the best of its names that the row has."""
    words = [_words(cell) if cell else "" for cell in row]
    best = {column: next((name for name in names if name in words), None) for column, names in _HEADINGS.items()}
    return {column: [at for at, word in enumerate(words) if word == name] for column, name in best.items() if name}


def _header_of(sheet: Sheet) -> tuple[int, int]:
    """How many needed columns the best row names, and which row that is."""
    named = [len(_columns(row).keys() & _NEEDED) for row in sheet.rows[:100]] or [0]
    return max(named), named.index(max(named))


def _number(text: str, low: int, high: int) -> int:
    bare = _FILLER.sub("", text.lower()).strip()
    return whole_number(_ORDINALS.get(bare, bare), low, high)


def _is_blank(text: str) -> bool:
    return not re.search(r"\w", text) or fold_key(text.replace("/", "_")) in _BLANKS


def _routes(text: str) -> list[str]:
    words = [word for word in _words(text).split() if word not in ("and", "by", "goal", "sacred", "route")]
    if not words or not set(words) <= set(_ROUTE_WORDS):
        raise ValueError(f"'{text[:40]}' is no route. Write trees, fire or flowers, or leave it empty")
    return [ROUTE_NAMES[route] for route in sorted({_ROUTE_WORDS[word] for word in words})]


def _winners(text: str, players: int) -> list[int]:
    try:
        return sorted({_number(part, 1, players) for part in _AND.split(text.lower())})
    except ValueError:
        fix = f"Write the winner's place in the first round, from 1 to {players}; for a shared win, 1+2; for none, none"
        raise ValueError(f"'{text[:40]}' is not a seat. {fix}") from None


def _playtest(cells: dict[str, str], headings: dict[str, str], where: str) -> Playtest | None:
    """None for a game without a winner."""
    column = "players"
    try:
        for column in cells:
            check_calculated(cells[column])
        if _is_blank(cells[column := "players"]):
            raise ValueError("it is empty. Give the number of players, or remove the row")
        players = _number(cells[column], MIN_PLAYERS, MAX_PLAYERS)
        if _is_blank(cells[column := "winner"]) or fold_key(cells[column]) in _NO_WINNER:
            return None
        winners = _winners(cells[column], players)
        routes = [] if _is_blank(cells.get(column := "route", "")) else _routes(cells[column])
        rounds = None if _is_blank(cells.get(column := "rounds", "")) else _number(cells[column], 1, MAX_ROUNDS)
    except ValueError as error:
        raise InputError(f"{where}, column '{headings[column][:40]}': {str(error).rstrip('.')}.") from None
    return Playtest(players, winners, routes, rounds)


def _on_sheet(sheet: Sheet, path: Path) -> Iterator[Playtest | None]:
    place = f"{path}, sheet '{sheet.title}'" if sheet.title else str(path)
    if sheet.is_cut:
        raise InputError(f"{place} has more than {MAX_ROWS:,} rows, the limit. Remove those not in use.")
    header = sheet.rows[top := _header_of(sheet)[1]]
    columns = _columns(header)
    for first, *others in (places for places in columns.values() if len(places) > 1):
        raise InputError(f"{place}: {len(others) + 1} columns are called '{header[first]}'. Rename all but one.")
    headings = {column: header[at] for column, (at,) in columns.items()}
    for number, row in enumerate(sheet.rows[top + 1 :], start=top + 2):
        cells = {column: row[at] if at < len(row) else "" for column, (at,) in columns.items()}
        filled = {cell for cell in row if cell}
        is_remark = len(filled) == 1 and not re.fullmatch(r"[\d.,]+p?", next(iter(filled)))
        if not any(cells.values()) or is_remark or _columns(row) == columns:
            continue
        if fold_key(next(filter(None, row))).strip(":") in TOTALS:
            warn(f"{place}, row {number} looks like a row of totals, and is left out.")
        elif any(row[len(header) :]) and max(at for (at,) in columns.values()) == len(header) - 1:
            raise InputError(f"{place}, row {number}: more cells than the header has. Quote text with separators.")
        else:
            yield _playtest(cells, headings, f"{place}, row {number}")


def _from_sheets(path: Path, encoding: str | None) -> Iterator[Playtest | None]:
    """Every sheet of a workbook that can be seen and has the columns counts."""
    sheets = [
        sheet for sheet in sheets_in(path, encoding, ("players", "winner", "route", "rounds")) if not sheet.is_hidden
    ]
    if not (whole := [sheet for sheet in sheets if _header_of(sheet)[0] == len(_NEEDED)]):
        needed = "One row must name the columns players and winning seat, and may name route and rounds."
        raise InputError(f"{path} has no header row for playtests. {needed}")
    for sheet in whole if whole[0].title else whole[:1]:
        yield from _on_sheet(sheet, path)


def _from_records(path: Path, rules: Rules, encoding: str | None) -> Iterator[Playtest | None]:
    for record in read_records(path, rules, encoding):
        if as_played(record.rules, record.players) != as_played(rules, record.players):
            warn(f"{path} holds a game under other rules than those of the audit. It counts all the same.")
        position = replay(record).position
        met = {route for seat in position.winners for route in bits_of(goals_met(position.game.seats[seat - 1]))}
        routes = [ROUTE_NAMES[route] for route in sorted(met)]
        yield Playtest(record.players, position.winners, routes, position.game.round) if position.winners else None


def _in_file(path: Path, rules: Rules, encoding: str | None) -> Iterator[Playtest | None]:
    if path.is_dir():
        files = (file for file in sorted(path.iterdir()) if not file.name.startswith((".", "~$")))
        for file in (file for file in files if file.suffix.lower() in (*_RECORDS, *_SHEETS) and file.is_file()):
            yield from _in_file(file, rules, encoding)
    elif path.suffix.lower() in _RECORDS or read_bytes(path, MAX_RECORD_BYTES).lstrip()[:1] == b"{":
        yield from _from_records(path, rules, encoding)
    else:
        yield from _from_sheets(path, encoding)


def read_playtests(paths: Sequence[Path], rules: Rules, encoding: str | None = None) -> list[Playtest]:
    """The games that had a winner."""
    found: list[Playtest] = []
    for path in dict.fromkeys(paths):
        games = list(_in_file(path, rules, encoding))
        if not any(games):
            raise InputError(f"{path} holds no game with a winner. Give one row for each game, or saved games.")
        if left_out := games.count(None):
            warn(f"{path}: {counted(left_out, 'game')} without a winner {'is' if left_out == 1 else 'are'} left out.")
        found += filter(None, games)
    return found
