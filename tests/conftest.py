import json
import logging
import os
import tempfile
from dataclasses import dataclass

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

from lfsim.scripts.cli import execute

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
matplotlib.use("agg")  # on a desktop, pyplot would open windows


def pytest_configure(config):
    """Each run of the tests compiles afresh, unless LFSIM_CACHE names a folder to keep."""
    if "LFSIM_CACHE" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="lfsim-tests-", ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        os.environ["LFSIM_CACHE"] = folder.name


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """Every test works in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    return tmp_path


@pytest.fixture
def cli(capsys, caplog):
    """Run a command line in this process. Words after the first are not split."""

    def run(line, *more):
        caplog.clear()
        with caplog.at_level(logging.INFO, "lfsim"):
            status = execute([*line.split(), *map(str, more)])
        out, err = capsys.readouterr()
        return Outcome(status, out, err + "\n".join(caplog.messages))

    return run
