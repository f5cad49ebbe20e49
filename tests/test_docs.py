"""The commands and code that the manual shows are run here, page by page and in order, on fewer games."""

import json
import re
import runpy
import shlex
import shutil
import sys
from importlib import import_module
from itertools import cycle
from pathlib import Path

import pytest

import lfsim
from lfsim import strategy
from lfsim.scripts.cli import lfsim as commands
from lfsim.scripts.maintenance import retune
from lfsim.simcore.rulebook.options import OPTIONS
from lfsim.strategies import view
from lfsim.strategies.registry import BUILT_IN
from tests.playing import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("results/*.md"))]
FEWER = {
    "run": "48",
    "tournament": "6",
    "sweep": "24",
    "cards": "3",
    "balance": "3",
    "audit": "6",
    "compare": "96",
    "tune": "1500",
    "train": "200",
    "advise": "10",
    "review": "4",
}
# The benchmark compiles afresh and times itself, and the server never ends. Each has tests of its own.
ONLY_PARSED = ("bench", "serve")
# A command in a sentence or a table that says how many games, or which seed, is one that a figure came from.
CITED = re.compile(r"`(lfsim [^`A-Z]*--(?:games|seed) [^`A-Z]*)`")


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


@pytest.fixture
def scheduler():
    """The address of a cluster within this process."""
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def player_who_quits(monkeypatch):
    typed = cycle(["safe", "board", "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt="": next(typed))


def run_line(cli, line, request):
    """Whether the line was run."""
    line, _, target = line.partition(" > ")
    words = shlex.split(line, comments=True)[1:]
    if words[0] in ONLY_PARSED:
        commands.commands[words[0]].make_context(words[0], words[1:])
        return False
    if "--scheduler" in words:
        words[words.index("--scheduler") + 1] = request.getfixturevalue("scheduler")
    if words[0] == "play":
        request.getfixturevalue("player_who_quits")
    if "--minutes" in words:
        words[words.index("--minutes") + 1] = "0.01"
        words += ["--fresh-games", "24"]
    elif words[0] in FEWER:
        words += [
            "--games",
            "4" if "search" in line or "master" in line else FEWER[words[0]],
            *["--no-report"] * (words[0] not in ("advise", "review")),
        ]
    words += ["--players", "2"] * ("--by-size" in words)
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
    for folder in ("examples/expansion", "results/positions"):
        shutil.copytree(ROOT / folder, folder)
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
    for line in CITED.findall(page.read_text(encoding="utf-8")):
        ran += run_line(cli, line, request)
    if not ran:
        pytest.skip("It shows nothing that can be run here.")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_named_in_passing_have_the_flags_given(page):
    text, named = page.read_text(encoding="utf-8"), dict(commands.commands)
    assert not re.search(r"^```text\n[^`]*^lfsim ", text, re.MULTILINE), "Only `sh` blocks are run."
    for module in re.findall(r"`python -m (lfsim[\w.]+)", text):
        named[f"python -m {module}"] = import_module(module).main
    for name, command in named.items():
        flags = {flag for option in getattr(command, "params", ()) for flag in option.opts}
        for rest in re.findall(rf"`(?:lfsim )?{name} ([^`]*)`", text):
            assert set(re.findall(r"--[\w-]+", rest)) <= flags, f"{name} {rest}"


def test_the_heuristics_can_be_tuned_again():
    retune.main(shlex.split("--games 800 --batch 5 --players 2 --workers 1 --out tuned.json"), standalone_mode=False)
    tuned, shipped = (json.loads(path.read_text())["parameters"] for path in (Path("tuned.json"), retune.TUNED_FILE))
    for name in retune.HEURISTICS:
        assert tuned[name]["2"].keys() == shipped[name]["2"].keys()
        assert tuned[name]["2"] != shipped[name]["2"]
        assert tuned[name]["3"] == shipped[name]["3"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in text_of("../README.md")] == []


def test_the_public_surface_is_what_the_manual_teaches():
    def missing(names, page):
        return [name for name in names if not re.search(rf"\b{name}\b", text_of(page))]

    assert not missing([*lfsim.__all__, *(name for name in vars(lfsim.Results) if name[0] != "_")], "python-api.md")
    assert not missing([*view.MEMBERS, *(name for name in strategy.__all__ if len(name) > 2)], "writing-strategies.md")
    assert not missing(OPTIONS, "changing-the-game.md")
    assert not missing(commands.commands, "../README.md")
    assert not missing(commands.commands, "formats.md")
    assert not missing(BUILT_IN, "strategies.md")
    packages = [path.parent.relative_to(ROOT).as_posix() for path in ROOT.glob("[as]*/*/__init__.py")]
    assert not missing(packages, "architecture.md")


def test_the_example_script(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["fire_goal.py", "200"])
    runpy.run_path(str(ROOT / "examples" / "fire_goal.py"))
    assert "goal_fire=14" in capsys.readouterr().out
    assert Path("fire_goal.png").read_bytes().startswith(b"\x89PNG")
