"""Whatever a user's files and names hold, no command lets it drive the terminal."""

import json
import sys
from pathlib import Path

import pytest

CODE = "\x1b]0;title\x07\x1b[2J\x9b"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names of files")


@pytest.mark.parametrize(
    "line",
    [
        "replay events.jsonl",
        "replay keys.jsonl",
        "advise events.jsonl",
        "review events.jsonl",
        "advise keys.toml",
        "play --out keys.jsonl@",
        "run --rules keys.toml",
        "run --trees trees.csv",
        "run --set @=1",
        "run @",
        "run random random --games 1 --no-report --workers 1 --out @",
        "run random random --games 1 --no-report --workers 1 --out keys.toml/@",
        "run random random --games 1 --no-report --workers 1 --resume --out @",
        "run --games @",
        "run --@",
        "show @ 0",
        "report @",
        "sweep --vary @=1,2",
        "components --out @",
        "strategies idea.py",
        "strategies broken.py",
        "@",
    ],
)
def test_escape_codes_are_shown_and_not_obeyed(cli, line):
    market = ["hedgehog"]
    if "events" in line:
        cli("run random random --games 1 --no-report --workers 1 --out run")
        market = cli("show run 0 --record").json["market"]
    Path("events.jsonl").write_text(json.dumps({"players": 2, "market": market, "events": [f"1 draw {CODE}"]}))
    for name in ("keys.jsonl", f"keys.jsonl{CODE}"):
        Path(name).write_text(json.dumps({"players": CODE, "market": [], "events": [], f"trees.{CODE}": 1}))
    Path("keys.toml").write_text(f"{json.dumps(CODE)} = 1")
    Path("trees.csv").write_text(f"name,cost,su\x1bn\n{'a,1,1' * 20}\n")
    Path("idea.py").write_text(f"from lfsim.strategy import Strategy\nclass Odd(Strategy):\n    {CODE!r}\n")
    Path("broken.py").write_text(f"raise ValueError({CODE!r})")
    outcome = cli("", *line.replace("@", CODE).split(" "))
    assert "\\x1b" in outcome.out + outcome.err
    assert not set(CODE[0] + "\x07\x9b") & set(outcome.out + outcome.err)
