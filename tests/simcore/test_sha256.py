import subprocess
import sys

from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.native.compiling import entry
from lfsim.simcore.native.sha256 import Text, hash_of_letters
from tests.playing import ROOT, environment


@entry("a hash")
def compiled_hash(text: Text) -> int:
    return hash_of_letters(text.letters, text.length)


def wrong_lengths():
    wrong = []
    for length in range(118):
        series = ("0123456789/abc" * 20)[length:][:length]
        text, letters = Text(), f"7/{series}".encode()
        text.letters[: len(letters)], text.length = list(letters), len(letters)
        if compiled_hash(text) != key_of(7, series):
            wrong.append(length)
    return wrong


def test_compiled_code_finds_the_key_that_hashlib_does():
    assert wrong_lengths() == []


def test_and_so_it_does_on_a_processor_without_instructions_for_it():
    done = subprocess.run(
        [sys.executable, "-c", "from tests.simcore.test_sha256 import wrong_lengths; print(wrong_lengths())"],
        env=environment(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES=""),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == "[]", done.stderr
