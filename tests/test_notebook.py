"""The example notebook, run by a real kernel outside the checkout, on fewer games."""

import json
import re
from pathlib import Path

import pytest

from tests.playing import ROOT, environment

nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
pytest.importorskip("ipykernel")

SITTING = ("play_seconds", "out", "report", "file")
SUMMARIES = (
    "import json\nopen('summaries.json', 'w').write(json.dumps([one.summary for one in (duel, tuned, ladder, goals)]))"
)


def test_a_class_in_a_cell_gives_what_the_commands_give_for_a_file(cli):
    book = nbformat.read(ROOT / "examples" / "own_strategy.ipynb", as_version=4)
    for cell in book.cells:
        cell.source = re.sub(r"games=[\d_]+", "games=300", cell.source)
    book.cells.append(nbformat.v4.new_code_cell(SUMMARIES))
    nbclient.execute(book, cwd=".", timeout=600, kernel_name="python3")
    outputs = [output for cell in book.cells for output in cell.get("outputs", ())]
    page = next(output.data["text/html"] for output in outputs if output.output_type == "execute_result")
    assert page.index("Findings") < page.index("data:image/png") < page.index("<table>")
    assert "Playing at most 300 games" in "".join(output.get("text", "") for output in outputs)
    assert any(" games/s" in json.dumps(output) or "games]" in json.dumps(output) for output in outputs)
    assert not list(Path().rglob("*.py"))

    Path("shy.py").write_text(next(cell.source for cell in book.cells if cell.cell_type == "code"))
    summaries = json.loads(Path("summaries.json").read_text())
    lines = (
        "compare shy.py:limit=0.05 adaptive",
        "tune shy.py --against adaptive",
        f"tournament shy.py:limit={summaries[1]['parameters']['limit']} adaptive tree-rush --players 2,3",
        "sweep shy.py fire-extinguisher --vary goal_fire=10..13",
    )
    for line, summary in zip(lines, summaries, strict=True):
        printed = cli(f"{line} --games 300 --seed 1 --no-report --json").json
        assert printed.keys() == summary.keys()
        assert [key for key in printed if printed[key] != summary[key] and key not in SITTING] == []


@pytest.fixture(autouse=True)
def kernel_finds_lfsim(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", environment()["PYTHONPATH"])
