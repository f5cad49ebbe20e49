"""What if? A variant against the standard game. The commands that the page shows are the ones that are run.

They run in a process of their own and give way to everything else, so that no game at the table waits for them.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from lfsim.analysis.coaching.table_view import View
from lfsim.analysis.reports.saving import PAGE
from lfsim.analysis.runs.stored_run import Run
from lfsim.scripts.printing import shell_line
from lfsim.scripts.web.errors import NotFound
from lfsim.scripts.web.fields import Fields
from lfsim.scripts.web.folder import Folder, plain_name
from lfsim.scripts.web.jobs import DONE, Job, Jobs
from lfsim.scripts.web.rule_choices import chosen_rules
from lfsim.scripts.web.trust import checked_strategy
from lfsim.simcore.errors import InputError, visible
from lfsim.simcore.files import read_bytes, write_atomically
from lfsim.simcore.limits import MAX_PLAYERS, MAX_SEED, MIN_PLAYERS
from lfsim.simcore.native import background_compile
from lfsim.simcore.rulebook.rule_files import settings_toml
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.strategies.registry import ADVISER

_HOME = "what-if"
_RESULT = "what-if.json"
_SUMMARY, _LOG = "summary.json", "log.txt"
_BEFORE = "the standard rules"
_USUAL_GAMES, _MOST_GAMES = 20_000, 10_000_000
_LONGEST_NAME = 60
_POLL_SECONDS = 0.25
_PLAYING_SHARE = 0.9  # of the progress shown; the rest is the page's


def _commands(name: str, file: str, lineup: list[str], games: int, seed: int) -> list[list[str]]:
    run = ["run", *lineup, "--games", str(games), "--seed", str(seed), "--summary-only", "--no-report"]
    return [
        [*run, "--out", "before"],
        [*run, "--rules", file, "--out", "after"],
        ["report", "before", "after", "--name", _BEFORE, "--name", name, "--out", "page"],
    ]


def _rules_toml(name: str, rules: Rules) -> str:
    """It holds any sheets too, so that it is all that the variant needs."""
    return "\n".join([f"# The variant {name}, for lfsim", "format = 1", *settings_toml(rules.changes()), ""])


def _games_done(run: Path) -> int:
    with suppress(InputError, OSError):
        return Run.load(run).store.games_done
    return 0


def _last_line(place: Path) -> str:
    return "".join((place / _LOG).read_text(encoding="utf-8", errors="replace").strip().splitlines()[-1:])


def _note_progress(job: Job, place: Path, games: int) -> None:
    done = _games_done(place / "before") + _games_done(place / "after")
    job.fraction = _PLAYING_SHARE * done / (2 * games)
    stages = ("Playing the standard game", "Playing the variant", "Drawing the page")
    line = _last_line(place)
    job.doing = line if line.startswith("Compiling") and not done else stages[min(done // games, 2)]


def _carry_out(job: Job, place: Path, commands: list[list[str]], games: int) -> None:
    # That module calls a function, and ends with this process however this ends.
    program = [sys.executable, "-P", "-m", background_compile.__name__, "lfsim.scripts.batch:run_in_turn"]
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    environment = os.environ | {"PYTHONPATH": paths, "PYTHONIOENCODING": "utf-8"}
    with (
        (place / _LOG).open("wb") as log,
        subprocess.Popen(
            [*program, json.dumps(commands), _SUMMARY],
            cwd=place,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        ) as process,
    ):
        # Leaving this block closes the process's input, which ends it.
        while process.poll() is None:
            job.is_cancelled.wait(_POLL_SECONDS)
            job.stop_if_cancelled()
            _note_progress(job, place, games)
    if process.returncode:
        raise InputError(f"The games could not be played. {_last_line(place).removeprefix('Error: ')}")


class WhatIfs:
    def __init__(self, folder: Folder, jobs: Jobs) -> None:
        self._folder = folder
        self._jobs = jobs
        self._names: dict[str, str] = {}  # of those begun since the server started, by their ids

    def _saved(self, key: str) -> View:
        """The result of one that is done, made afresh from its few stored facts."""
        try:
            saved = json.loads(read_bytes(self._folder.file(f"{_HOME}/{plain_name(key, '')}/{_RESULT}")))
            texts = {part: [str(text) for text in saved[part]] for part in ("commands", "findings", "warnings")}
            name = str(saved["name"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise NotFound(
                "That task is no longer known, perhaps because lfsim was restarted. Start it again."
            ) from None
        file = f"{_HOME}/{key}/{key}.toml"
        page = f"/api/what-ifs/page?{urlencode({'id': key})}"
        links = {"page": page, "rules_file": f"/api/download?{urlencode({'path': file})}"}
        return {"name": name, "rules": {"file": file}} | links | texts

    def finished(self, key: str) -> View:
        """As a job, also after a restart."""
        return {"id": key, "state": DONE, "doing": "", "fraction": 1.0, "error": None, "result": self._saved(key)}

    def listed(self) -> list[View]:
        jobs = [job.to_json() for job in reversed(self._jobs.all()) if job.name in self._names]
        found = {job["id"]: {"id": job["id"], "name": self._names[job["id"]], "state": job["state"]} for job in jobs}
        for path in sorted((self._folder.root / _HOME).glob(f"*/{_RESULT}")):
            with suppress(InputError):
                key = path.parent.name
                found[key] = {"id": key, "name": self._saved(key)["name"], "state": DONE}
        return list(found.values())

    def page(self, request: Fields) -> bytes:
        return read_bytes(
            self._folder.file(f"{_HOME}/{plain_name(request.get('id', str), '')}/page/{PAGE}"), 100_000_000
        )

    def start(self, request: Fields) -> View:
        rules = chosen_rules(self._folder, request)
        players = request.number("players", MIN_PLAYERS, MAX_PLAYERS, 3)
        rules.check_players(players)
        if rules.at(players) == standard_rules():
            raise InputError(f"For {players} players these are the standard rules. Change something first.")
        name = visible(" ".join(request.get("name", str, "").split()))[:_LONGEST_NAME].strip("- ")
        name = "the variant" if name in ("", _BEFORE) else name
        lineup = [checked_strategy(self._folder, request.get("strategy", str, ADVISER), self._folder.root)] * players
        games = request.number("games", 1, _MOST_GAMES, _USUAL_GAMES)
        seed = request.number("seed", 0, MAX_SEED, 1)
        self._jobs.check_room()
        place = self._folder.claim(_HOME, plain_name(name, "variant"))
        key = place.name
        commands = _commands(name, f"{key}.toml", lineup, games, seed)

        def work(job: Job) -> View:
            try:
                write_atomically(place / f"{key}.toml", _rules_toml(name, rules))
                _carry_out(job, place, commands, games)
                summary = json.loads(read_bytes(place / _SUMMARY))
            except Exception:
                shutil.rmtree(place, ignore_errors=True)
                raise
            result = {"name": name, "commands": [shell_line(["lfsim", *command]) for command in commands]}
            write_atomically(
                place / _RESULT, json.dumps(result | {part: summary[part] for part in ("findings", "warnings")})
            )
            return self._saved(key)

        self._names[key] = name
        return self._jobs.start(work, "Starting", name=key).to_json()
