"""What differs on Windows. There these tests meet the real thing, and elsewhere its refusals are acted out."""

import errno
import ntpath
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import lfsim
from lfsim.simcore import files
from tests.playing import IS_WINDOWS, ROOT, environment, finish

QUICK = "random random --seed 1 --summary-only --no-report"


@pytest.fixture(autouse=True)
def as_on_windows(monkeypatch):
    monkeypatch.setattr(files, "_IS_WINDOWS", True)
    monkeypatch.setattr(files, "_SECONDS_BETWEEN_TRIES", (0.01, 0.02))


@contextmanager
def held_open(path):
    """While a reader has a file open, Windows lets nobody replace, move or delete it."""

    def refusing(action):
        def act(*paths, **more):
            if not reader.closed and path in paths:
                raise PermissionError(errno.EACCES, "Access is denied", str(path))
            return action(*paths, **more)

        return act

    with path.open("rb") as reader, pytest.MonkeyPatch.context() as patch:
        for name in () if IS_WINDOWS else ("replace", "unlink"):
            patch.setattr(Path, name, refusing(getattr(Path, name)))
        yield reader


def test_a_file_is_replaced_once_its_reader_lets_go(monkeypatch):
    path = Path("tally.json")
    path.write_text("old")
    with held_open(path) as reader:
        monkeypatch.setattr(files.time, "sleep", lambda seconds: reader.close())
        files.write_atomically(path, "new")
        assert reader.closed
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("tally.json", "new")]


def test_a_tally_that_is_never_let_go_stops_the_run_and_loses_nothing(cli):
    cli(f"run {QUICK} --games 100 --out run")
    with held_open(Path("run/tallies/table-0000.json")):
        stopped = cli("run --resume --games 200 --out run")
    assert stopped.status == 2
    assert all(words in stopped.err for words in ("table-0000.json", "Close any program", "--resume"))
    resumed = cli("run --resume --out run --no-report --json").json
    assert resumed["by_seat"] == cli(f"run {QUICK} --games 200 --json").json["by_seat"]


def test_a_table_that_is_open_in_a_spreadsheet_is_written_beside_it_and_later_in_its_place(cli):
    cli(f"run {QUICK} --games 100 --out run")
    table = Path("run/tables/by_seat.csv")
    before = table.read_bytes()
    with held_open(table):
        extended = cli("run --resume --games 200 --out run --no-report")
    assert extended.status == 0
    assert "by_seat.csv is open in another program" in extended.err
    beside = table.with_name("by_seat-2.csv")
    after = beside.read_bytes()
    assert table.read_bytes() == before != after
    assert cli("report run --no-report").status == 0
    assert (table.read_bytes(), beside.exists()) == (after, False)


@pytest.mark.parametrize(
    "line, cause",
    [
        (f"run {QUICK} --games 9 --out what?", "allows no '?'"),
        (f"run {QUICK} --games 9 --out aux/first", "keeps the name 'aux'"),
        ("tune tree-rush --games 1000 --out best:1.toml", "allows no ':'"),
        ("play random --out game:1.jsonl", "allows no ':'"),
        ("components --out NUL", "keeps the name 'NUL'"),
        ("strategies --new con.py", "keeps the name 'con'"),
        ("advise --new com1.toml", "keeps the name 'com1'"),
    ],
)
def test_a_name_that_windows_would_lose_is_refused_and_nothing_is_written(cli, line, cause):
    refused = cli(line)
    assert (refused.status, cause in refused.err, list(Path().iterdir())) == (2, True, []), refused.err


def test_names_that_only_look_like_devices_and_a_drives_colon_are_allowed(here):
    assert lfsim.run(["random"] * 2, games=9, out=here / "control" / "com10.run").summary["complete"]


def test_a_file_on_another_drive_is_named_in_full(here, monkeypatch):
    assert files.relative_to(here / "bots" / "mine.py", here / "games") == "../bots/mine.py"
    monkeypatch.setattr(os.path, "relpath", lambda *_, relpath=ntpath.relpath: relpath("C:/mine.py", "D:/games"))
    assert files.relative_to(Path("mine.py"), here) == (here / "mine.py").as_posix()


def test_redirected_output_keeps_every_letter():
    Path("mine.toml").write_text('strategy = "tree-rush"\nname = "Łoś 森"', encoding="utf-8")
    assert "Łoś 森" in finish("strategies mine.toml").stdout


def test_a_clone_without_symbolic_links_is_imported_from_its_root(here):
    packages = ("simcore", "strategies", "analysis", "scripts")
    for folder in ("lfsim", *packages):
        left_out = shutil.ignore_patterns("__pycache__", *(packages if folder == "lfsim" else ()))
        shutil.copytree(ROOT / folder, folder, ignore=left_out)
    for package in packages:
        Path("lfsim", package).write_text(f"../{package}")
    code = "from lfsim.simcore.native import cache; print(cache.__file__); print(cache.source_hash())"
    copy, original = (
        subprocess.check_output([sys.executable, "-c", code], cwd=root, env=environment(), text=True).splitlines()
        for root in (here, ROOT)
    )
    assert (Path(copy[0]), copy[1]) == (here / "simcore" / "native" / "cache.py", original[1])
