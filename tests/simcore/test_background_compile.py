"""A second process may save time, but can never hold a command up or outlive it."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

from lfsim.simcore.native import background_compile, cache, compiling
from tests.playing import environment

# The module imports NumPy, which on Windows waits for any thread that is reading standard input.
ENTRY = """
from lfsim.simcore.native.compiling import entry

@entry("a sum")
def add(number: int) -> int:
    return number + 1
"""


@pytest.fixture
def entry_in(here, monkeypatch):
    monkeypatch.syspath_prepend(here)
    monkeypatch.setattr(compiling, "core_count", lambda: 2)
    monkeypatch.setattr(cache, "_cache_root", lambda: here / "cache")

    def load(first_lines=""):
        Path("elsewhere.py").write_text(first_lines + ENTRY)
        monkeypatch.delitem(sys.modules, "elsewhere", raising=False)
        importlib.invalidate_caches()
        return importlib.import_module("elsewhere").add

    return load


def test_an_entry_compiled_in_the_background_is_found_in_the_cache(entry_in, caplog):
    add = entry_in()
    with caplog.at_level("DEBUG", "lfsim"):
        add.compile_in_background()
        assert add(1) == 2
    assert [message[:16] for message in caplog.messages] == ["Compiling a sum."]
    again = importlib.reload(sys.modules["elsewhere"]).add
    again.compile_in_background()
    assert again._background is None


@pytest.mark.parametrize("fault", ["time.sleep(999)", "sys.exit(3)"])
def test_a_process_that_hangs_or_fails_is_done_without(entry_in, monkeypatch, fault):
    monkeypatch.setattr(background_compile, "_TIME_LIMIT_SECONDS", 1)
    add = entry_in(f"import sys, time\nif 'elsewhere:add.compile' in sys.argv: {fault}\n")
    add.compile_in_background()
    assert add(1) == 2
    assert add._background._process.returncode not in (None, 0)


def test_it_ends_when_its_caller_does():
    command = [sys.executable, "-m", background_compile.__name__, "builtins:exec", "import time; time.sleep(999)"]
    ended = subprocess.run(command, input=b"", env=environment(), capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (1, b"")
