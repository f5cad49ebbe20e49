"""Files whose bytes say something other than what their author sees, and files made to exhaust the reader."""

import csv
import gzip
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

import lfsim
from lfsim.simcore.errors import InputError
from lfsim.simcore.records import reading
from lfsim.simcore.records.reading import read_records
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.rulebook.sheets import components_csv, read_components

TREES = standard_rules().trees
TEXT = components_csv("trees", TREES).decode()
RECORD = {"format": 1, "players": 2, "market": [], "events": ["1 stop"]}


def workbook():
    book = openpyxl.Workbook()
    book.active.title = "trees"
    for row in csv.reader(io.StringIO(TEXT)):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    return book


def read(book, cell=None, is_calculated=False):
    """`cell` is XML for C2, the first tree's sun: openpyxl itself stores no formula's result."""
    book.save("draft.xlsx")
    with zipfile.ZipFile("draft.xlsx") as draft, zipfile.ZipFile("trees.xlsx", "w") as final:
        for name in draft.namelist():
            xml = re.sub(r'<c r="C2".*?</c>', cell or r"\g<0>", draft.read(name).decode())
            final.writestr(name, xml.replace('fullCalcOnLoad="1"', "") if is_calculated else xml)
    return read_components("trees", Path("trees.xlsx"))


def test_merged_cells_hold_their_value_in_every_cell():
    book = workbook()
    book.active.insert_rows(13)
    book.active["A13"] = "The dear one"
    for cells in ("H11:J12", "I8:J8", "H2:H10", "A13:L13"):
        book.active.merge_cells(cells)
    assert read(book) == TREES


@pytest.mark.parametrize("result, is_calculated", [("<v>0</v>", False), ("<v/>", False), ("", True)])
def test_a_formula_that_nobody_has_calculated_is_refused(result, is_calculated):
    with pytest.raises(InputError, match=r"row 2, column 'sun': no spreadsheet has calculated"):
        read(workbook(), f'<c r="C2"><f>1+1</f>{result}</c>', is_calculated)


@pytest.mark.parametrize(
    "cell, is_calculated, sun",
    [("><f>1-1</f><v>0</v>", True, 0), ("><f>1+1</f><v>2</v>", False, 2), (' t="str"><f>""</f><v></v>', True, 0)],
)
def test_a_calculated_formula_gives_its_result(cell, is_calculated, sun):
    assert read(workbook(), f'<c r="C2"{cell}</c>', is_calculated)[0].sun == sun


@pytest.mark.parametrize("error", ["#REF!", "#NAME?", "#N/A", "#BEZUG!", "Err:502"])
def test_a_failed_formula_is_no_name(error):
    book = workbook()
    book.active["A3"] = error
    Path("trees.csv").write_text(TEXT.replace("3-water", error))
    for attempt in (lambda: read(book), lambda: load_rules(trees="trees.csv")):
        with pytest.raises(InputError, match=r"row 3, column 'name'.*spreadsheet's error"):
            attempt()


def test_the_visible_sheet_is_read_and_what_is_passed_over_or_hidden_is_told(caplog):
    book = workbook()
    edited = book.copy_worksheet(book.active)
    edited["B2"], edited.row_dimensions[5].hidden = 7, True
    assert read(book) == TREES
    assert "'trees Copy' is not" in caplog.text
    book["trees"].sheet_state, book.active = "hidden", 1
    assert read(book)[0].cost == 7
    assert "hidden rows count too (5)" in caplog.text
    edited.delete_rows(1)
    with pytest.raises(InputError, match="only the hidden sheet 'trees'"):
        read(book)


def test_rows_far_below_are_not_dropped_in_silence():
    book = workbook()
    book.active["A20000"] = "lost"
    with pytest.raises(InputError, match="more than 10,000 rows"):
        read(book)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("notes", [{8: '"too strong?'}, {8: '"too strong?', 10: 'yes"'}, {11: '"hm'}])
def test_an_open_quote_swallows_no_rows(separator, notes):
    def save(notes):
        rows = [f"{row},{notes.get(at, '' if at else 'notes')}" for at, row in enumerate(TEXT.splitlines())]
        Path("trees.csv").write_text("\n".join(rows).replace(",", separator))
        return load_rules(trees="trees.csv").trees

    with pytest.raises(InputError, match=f"row {min(notes) + 1}: a quote is left open"):
        save(notes)
    assert save({3: '"two lines,\nof 1, 2, 3"'}) == TREES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["écureuil", "bär", "cœur", "niño"])
def test_the_usual_encodings_are_found(encoding, name):
    Path("trees.csv").write_bytes(TEXT.replace("3-sun", name).encode(encoding))
    Path("rules.toml").write_bytes(f'# à ôter\ntrees."{name}".cost = 4\n'.encode(encoding))
    tree = load_rules("rules.toml", trees="trees.csv").trees[0]
    assert (tree.name, tree.cost) == (name, 4)


@pytest.mark.parametrize("encoding, name", [("cp1251", "медведь"), ("Shift-JIS", "くま"), ("latin2", "łoś")])
def test_any_other_encoding_can_be_named(encoding, name, caplog):
    Path("trees.csv").write_bytes(TEXT.replace("3-sun", name).encode(encoding))
    Path("rules.toml").write_text(f'trees_file = "trees.csv"\ntrees."{name}".cost = 4', encoding="utf-8")
    tree = load_rules("rules.toml", encoding=encoding).trees[0]
    assert (tree.name, tree.cost, caplog.text) == (name, 4, "")


def test_a_guessed_encoding_is_told_and_an_unknown_one_refused(caplog):
    Path("trees.csv").write_bytes(TEXT.replace("3-sun", "медведь").encode("cp1251"))
    load_rules(trees="trees.csv")
    assert re.search("Windows-1252.*ìåäâåäü.*--encoding", caplog.text)
    with pytest.raises(InputError, match="no encoding called 'russian'"):
        load_rules(trees="trees.csv", encoding="russian")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("a" + ".a" * 2000 + " = 1", "line 1: a key has 16 dots"),
        ("a = " + "{a.a.a = " * 200 + "1" + "}" * 200, "nested"),
        (r'animals_file = "a\u0000b"', "line 1.*control character"),
        (r'trees_file = "C:\Users\me\trees.csv"', "backslash"),
        (r'trees_file = "mine\trees.csv"', "backslash"),
        ("trees_file = [1]", "name of one file"),
        ("varans_per = “tile”", "curly"),
        (r'"\u001b[2J" = 1', r"no rule called '\\x1b\[2j'"),
    ],
    ids=range(8),
)
def test_an_odd_rules_file_is_refused_for_its_real_fault(text, cause):
    Path("rules.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        load_rules("rules.toml")


def test_a_windows_path_in_single_quotes_is_followed():
    Path("mine").mkdir()
    Path("mine/trees.csv").write_text(TEXT.replace("3-sun", "oak"))
    Path("rules.toml").write_text(r"trees_file = 'mine\trees.csv'")
    assert load_rules("rules.toml").trees[0].name == "oak"


def test_record_keys_that_look_like_slips_are_told_once(caplog):
    odd = {"rule": {}, "goal_fire": 13, "position": {}, "Settings": {}, "strategies": [], "note": "", "player_names": 1}
    Path("games").write_text(json.dumps([RECORD | odd] * 2))
    assert len(list(read_records(Path("games")))) == 2
    assert re.findall(r'"(\w+)" is ignored', caplog.text) == ["Settings", "goal_fire", "position", "rule"]
    Path("games").write_text(json.dumps(RECORD)[:-1] + ', "Events": []}')
    with pytest.raises(InputError, match='"Events" is given twice'):
        list(read_records(Path("games")))


def test_a_long_file_is_parsed_a_part_at_a_time(monkeypatch):
    monkeypatch.setattr(reading, "_MAX_GAME_LENGTH", 100)
    Path("games").write_text(f"{json.dumps(RECORD)}\n" * 20 + '{"players" 2}')
    records = read_records(Path("games"))
    assert [next(records).source for _ in range(20)] == [f"games, line {line}" for line in range(1, 21)]
    with pytest.raises(InputError, match="line 21, column 12"):
        next(records)


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_huge_records_are_refused_under_a_cap_on_memory():
    Path("blank.gz").write_bytes(gzip.compress(b"\n" * 190_000_000, 1))
    Path("lists.gz").write_bytes(gzip.compress(b'{"events": [' + b"[]," * 30_000_000, 1))
    code = """
import resource
from pathlib import Path
from lfsim.simcore.records.reading import InputError, read_records
held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 1_000_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for name in ("blank.gz", "lists.gz"):
    try:
        list(read_records(Path(name)))
    except InputError as error:
        print(error)
"""
    environment = os.environ | {"PYTHONPATH": str(Path(lfsim.__file__).parents[1])}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert re.search("holds no game record.*\n.*one game is longer", done.stdout), done.stderr
