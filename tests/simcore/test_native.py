"""Compiled code means what its Python means, and is never stale."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

from lfsim.simcore.engine.state import Prices, Totals
from lfsim.simcore.native import primitives as p
from lfsim.simcore.native import vectors as v
from lfsim.simcore.native.compiling import Entry
from lfsim.simcore.native.primitives import copy_bytes
from lfsim.simcore.native.structs import Record, record, size_of
from lfsim.strategies.heuristic.notes import BySlot, ByTotal
from tests.playing import ROOT, environment


@record
class Rows(Record):
    first: Totals
    other: Totals
    tops: Totals
    clamped: Totals
    prices: Prices
    values: BySlot
    offers: ByTotal
    best: ByTotal


def use_every_primitive(rows: Rows, bits: int, small: int) -> int:
    v.add(rows.first, rows.other)
    v.subtract(rows.other, rows.tops)
    v.clamped_sum(rows.clamped, rows.first, rows.other, rows.tops)
    v.running_max(rows.best, rows.offers, small, small & 7)
    v.four_dots(rows.values, 4, rows.tops, rows.first, rows.other, rows.clamped, rows.tops)
    mixed = (
        p.scramble(bits)
        ^ p.fold_product(bits, small)
        ^ p.nth_bit(bits, p.count_bits(bits) >> 1)
        ^ p.lowest_bit(bits) << 8
    )
    mixed ^= (
        v.slots_at_most(rows.prices, small)
        ^ v.slots_equal(rows.prices, small) << 3
        ^ v.slots_above_zero(rows.values) << 7
    )
    mixed ^= p.either(small > 0, bits, small) << 11
    return mixed ^ v.highest(rows.values, bits) ^ v.dot(rows.first, rows.other) << 9


def test_each_primitive_compiles_to_what_its_python_says(monkeypatch, here):
    monkeypatch.setattr("lfsim.simcore.native.compiling.cache_folder", lambda module: here)
    compiled, generator = Entry(use_every_primitive, "a test"), random.Random(1)
    for _ in range(300):
        rows, twin = Rows(), Rows()
        for name in ("first", "other", "tops", "prices", "values", "offers"):
            row = getattr(rows, name)
            row[:] = [generator.randint(0 if name == "tops" else -100, 100) for _ in row]
        copy_bytes(twin, rows, size_of(Rows))
        numbers = (
            generator.getrandbits(generator.choice([12, 32])) | 1 << generator.randrange(12),
            generator.randint(-100, 100),
        )
        assert compiled(rows, *numbers) == use_every_primitive(twin, *numbers)
        assert bytes(rows) == bytes(twin)


PROBE = """
from lfsim.simcore.native.compiling import Entry
from lfsim.simcore.probe import probe
import logging, sys
logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="compiled%(message).0s")
print(Entry(probe, "a probe")(5))
"""


def test_an_edit_to_a_callee_in_another_file_is_never_missed_and_no_folder_need_be_writable(here):
    for package in ("lfsim", "simcore", "strategies", "analysis"):
        shutil.copytree(
            ROOT / package, Path("copy", package), symlinks=True, ignore=shutil.ignore_patterns("__pycache__")
        )
    Path("copy/simcore/probe.py").write_text(
        "from lfsim.simcore.engine.streams import pick\n"
        "def probe(count: int) -> int:\n    return pick(1 << 32, count + 1)\n"
    )

    def probe(cache):
        settings = environment(PYTHONPATH="copy", LFSIM_CACHE=cache, PYTHONDONTWRITEBYTECODE="1")
        return subprocess.run(
            [sys.executable, "-c", PROBE], env=settings, capture_output=True, text=True
        ).stdout.split()

    files = set(Path("copy").rglob("*"))
    assert probe("cache") == ["compiled", "6"]
    assert probe("cache") == ["6"]
    callee = Path("copy/simcore/engine/streams.py")
    callee.write_text(callee.read_text().replace("luck * count >>", "luck * (count + 1) >>"))
    assert probe("cache") == ["compiled", "7"]
    for index in Path("cache").rglob("*.nb?"):
        index.write_bytes(b"damaged")
    assert probe("cache") == ["compiled", "7"]
    Path("a-file").touch()
    assert probe("a-file/cache") == ["compiled", "7"]
    assert set(Path("copy").rglob("*")) == files
