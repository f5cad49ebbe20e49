"""A real scheduler and real workers, on this machine's loopback address."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lfsim.scripts.bench.cluster import measure_cluster
from tests.playing import ROOT, environment, start, stored_games, write_strategy

distributed = pytest.importorskip("distributed")


class LocalCluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        (folder / "without_lfsim.py").write_text("import sys\nsys.modules['lfsim'] = None\n")
        self._start(
            "scheduler",
            "--preload",
            "without_lfsim.py",
            "--host",
            "127.0.0.1",
            "--port",
            "0",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            file,
        )
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.processes[0].poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def _start(self, *words):
        command = [sys.executable, "-m", "dask", *map(str, words)]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment(), stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_worker(self, name, *more):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        worker = self._start("worker", self.address, "--nthreads", 1, "--no-nanny", "--name", name, *local, *more)
        with distributed.Client(self.address) as client:
            while name not in [one["name"] for one in client.scheduler_info(n_workers=-1)["workers"].values()]:
                assert worker.poll() is None
                time.sleep(0.05)
        return worker


@pytest.fixture
def cluster(tmp_path_factory):
    made = LocalCluster(tmp_path_factory.mktemp("elsewhere"))
    yield made
    for process in made.processes:
        process.kill()
        process.wait()


def test_a_cluster_that_loses_a_worker_plays_the_local_games_with_the_users_files(cli, cluster):
    cli("components --out mine --set animals.wolf.cost=1")
    Path("thief.py").write_text((ROOT / "examples/thief.py").read_text())
    line = "run thief.py adaptive random --animals mine/animals.csv --games 60k --seed 1 --no-report"
    assert cli(f"{line} --out local").status == 0
    doomed, _ = cluster.add_worker("one"), cluster.add_worker("two")
    process = start(f"{line} --out far --scheduler {cluster.address}")
    while len(list(Path("far").glob("games/*.parquet"))) < 4:
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    Path("thief.py").unlink()
    doomed.kill()
    assert not Path("far/tables").exists()
    assert process.wait(timeout=200) == 0, process.communicate()
    assert stored_games("far").equals(stored_games("local"))


def test_trials_and_faults_cross_the_cluster_and_another_version_is_refused_by_name(cli, cluster):
    cluster.add_worker("one")
    line, far = (
        "tune tree-rush --only risk --games 1000 --seed 1 --no-report --json",
        f"--scheduler {cluster.address}",
    )
    assert cli(f"{line} {far}").json["parameters"] == cli(line).json["parameters"]
    fault = cli(f"run {write_strategy('def move(self, game): return 99')} random --games 50 {far}")
    assert (fault.status, "chose 99" in fault.err) == (1, True)
    (cluster.folder / "older.py").write_text("import lfsim.simcore\nlfsim.simcore.VERSION = '0.1'\n")
    cluster.add_worker("laggard", "--preload", "older.py")
    refused = cli(f"run --games 10 {far}")
    assert (refused.status, "laggard" in refused.err, "lfsim 0.1+" in refused.err) == (2, True, True)


def test_a_scheduler_that_does_not_answer_is_a_clear_error(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = cli(f"run --out run --scheduler tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert (outcome.status, "No Dask scheduler answers" in outcome.err, Path("run").exists()) == (2, True, False)


def test_the_benchmark_derives_the_cores_fed_from_the_dearer_of_client_and_scheduler(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", environment()["PYTHONPATH"])
    found = measure_cluster(tasks=10)
    dearer = max(found["client_ms_per_task"], found["scheduler_ms_per_task"])
    assert found["cores_fed"] == pytest.approx(120_000 / dearer)
