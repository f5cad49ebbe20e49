import csv
import io
from pathlib import Path

import openpyxl
import pytest

from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.rule_files import editable_files, load_rules
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.rulebook.sheets import components_csv, read_components

RULES = standard_rules().changed({"animals.wolf.name": "écureuil"})


def grid(table):
    return list(csv.reader(io.StringIO(components_csv(table, getattr(RULES, table)).decode("utf-8-sig"))))


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([int(cell) if cell.lstrip("-").isdigit() else cell for cell in row])
    book.save(data)
    return data.getvalue()


SAVINGS = {
    "semicolons and Windows' encoding": lambda rows: as_csv(rows, ";", "cp1252"),
    "tabs and UTF-16": lambda rows: as_csv(rows, "\t", "utf-16"),
    "a mark": lambda rows: as_csv(rows, encoding="utf-8-sig"),
    "capitals and spaces": lambda rows: as_csv([[f" {cell.upper()} " for cell in row] for row in rows]),
    "other and more columns": lambda rows: as_csv([["a, note", *reversed(row)] for row in rows]),
    "blanks for zero": lambda rows: as_csv([[cell * (cell != "0") for cell in row] for row in rows]),
    "a title and empty rows": lambda rows: as_csv([["My cards"], [], *rows[:4], [""] * 5, *rows[4:], []]),
    "exponents": lambda rows: as_csv(
        [[f"{int(cell):.2E}" if cell.isdigit() else cell for cell in row] for row in rows]
    ),
    "Excel": lambda rows: as_xlsx([["My cards"], [], *rows]),
}


@pytest.mark.parametrize("table", ["animals", "trees"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_table_as_people_save_it(table, saving):
    Path("table").write_bytes(SAVINGS[saving](grid(table)))
    assert read_components(table, Path("table")) == getattr(RULES, table)


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    "row, column, text, cause",
    [
        (5, 0, "Bear", "row 6, column 'name'.*already on row 2"),
        (5, 0, "Total", "row 6.*row of totals"),
        (5, 2, "1.5E+00", "row 6, column 'cost'.*not a whole number"),
        (5, 2, "three", "row 6, column 'cost'.*not a whole number"),
        (5, 3, "1.5", "row 6, column 'sun'.*not a whole number"),
        (5, 3, "51", "row 6, column 'sun'.*-50 to 50"),
        (5, 8, "lonely", "row 6, column 'symbol'"),
        (0, 4, "watter", "row 1: there is no column 'water'.*watter"),
        (20, 9, "999", "market cards"),
    ],
)
def test_a_faulty_table_names_the_file_row_and_column(save, row, column, text, cause):
    rows = grid("animals")
    rows[row][column] = text
    Path("mine").write_bytes(save(rows))
    with pytest.raises(InputError, match=f"mine.*{cause}"):
        read_components("animals", Path("mine"))


def test_the_files_to_edit_read_back_as_the_rules_they_were_written_from():
    rules = RULES.changed({"goal_fire": 13, "fire_stock": "5/5/4", "fragment_chain": "no", "animals.ram.name": "=1+1"})
    for name, content in editable_files(rules).items():
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert load_rules("rules.toml", None, "animals.csv", "trees.csv") == rules
    assert "'=1+1" in Path("animals.csv").read_text(encoding="utf-8")
    assert standard_rules().changed(rules.changes()) == standard_rules().changed(rules.to_json()) == rules


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_rules_file_as_people_save_it(encoding):
    text = '# règles\r\n\r\nGoal-Fire = 13\r\nvarans_per = "Value"\r\n[animals.wolf]\r\ncost = 4\r\n'
    Path("rules.toml").write_bytes(text.encode(encoding))
    changes = {"goal_fire": 14, "varans_per": "value", "animals.wolf.cost": 4}
    assert load_rules("rules.toml", {"goal_fire": "14"}).changes() == changes


@pytest.mark.parametrize(
    "text, cause",
    [
        ("\ngoal_fyre = 13", "line 2.*Did you mean 'goal_fire'"),
        ("goal_fire = 12.5", "line 1.*not a whole number"),
        ("market_width = 11", "from 1 to 10"),
        ("start_rocks = [3, 3]", "different rocks"),
        ("animals.wolff.cost = 4", "Did you mean 'wolf'"),
        ("varans_per = tile", "not valid TOML"),
        (" ", "is empty"),
        ("format = 2", "Upgrade"),
    ],
)
def test_a_faulty_rules_file_names_its_fault(text, cause):
    Path("rules.toml").write_text(text)
    with pytest.raises(InputError, match=f"rules.toml.*{cause}"):
        load_rules("rules.toml")
