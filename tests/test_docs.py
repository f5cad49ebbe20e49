"""The commands and code that the manual shows are run here, page by page and in order, on fewer games."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

import lfsim
from lfsim import strategy
from lfsim.scripts.cli import lfsim as commands
from lfsim.simcore.rulebook.options import OPTIONS
from lfsim.strategies import view
from tests.playing import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FEWER = {
    "run": "48",
    "tournament": "6",
    "sweep": "24",
    "cards": "3",
    "balance": "3",
    "compare": "96",
    "tune": "1500",
    "train": "200",
    "advise": "10",
    "review": "4",
}
# The benchmark compiles afresh and times itself. It has a test of its own, and here its options are only parsed.
ONLY_PARSED = ("bench",)


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


@pytest.fixture
def scheduler():
    """The address of a cluster within this process."""
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        yield cluster.scheduler_address


def run_line(cli, line, request):
    """Whether the line was run."""
    line, _, target = line.partition(" > ")
    words = shlex.split(line, comments=True)[1:]
    if words[0] in ONLY_PARSED:
        commands.commands[words[0]].make_context(words[0], words[1:])
        return False
    if "--scheduler" in words:
        words[words.index("--scheduler") + 1] = request.getfixturevalue("scheduler")
    if words[0] in FEWER:
        words += [
            "--games",
            "4" if "search" in line else FEWER[words[0]],
            *["--no-report"] * (words[0] not in ("advise", "review")),
        ]
    words += ["--train-games", "200"] * ("--retrain" in words)
    outcome = cli("", *words, *["--tune-games", "8k"] * ("--retune" in words))
    assert outcome.status == 0, f"{line}\n{outcome.err}"
    if target:
        Path(target.split()[0]).write_text(outcome.out, encoding="utf-8")
    return True


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(sh|python)", page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_what_a_page_shows_works(cli, page, request):
    ran = 0
    for language, block in re.findall(
        r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    ):
        if saved_as := re.match(r"# (\S+\.\w+)\n", block):
            Path(saved_as[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(re.sub(r"games=[\d_]+", "games=60", block), {})
            ran += 1
        elif language == "sh":
            for line in re.findall(r"(?:^|/bin/)(lfsim .*)", block, re.MULTILINE):
                ran += run_line(cli, line, request)
    if not ran:
        pytest.skip("It shows nothing that can be run here.")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results" / "README.md"], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_public_surface_is_what_the_manual_teaches():
    def missing(names, page):
        return [name for name in names if not re.search(rf"\b{name}\b", text_of(page))]

    assert not missing([*lfsim.__all__, *(name for name in vars(lfsim.Results) if name[0] != "_")], "python-api.md")
    assert not missing([*view.MEMBERS, *(name for name in strategy.__all__ if len(name) > 2)], "writing-strategies.md")
    assert not missing(OPTIONS, "changing-the-game.md")
    assert not missing(commands.commands, "../README.md")


def test_the_example_script(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["fire_goal.py", "200"])
    runpy.run_path(str(ROOT / "examples" / "fire_goal.py"))
    assert "goal_fire=14" in capsys.readouterr().out
    assert Path("fire_goal.png").read_bytes().startswith(b"\x89PNG")
