"""Work sent elsewhere gives the result of work done here."""

import multiprocessing
import os
import signal
import threading
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import pytest

import phylocah as pc
from phylocah.runtime import progress, workers

LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def sequences(related):
    return pc.read_sequences(related(1300, 200), align="never")


@pytest.mark.parametrize("options", [{"method": "single"}, {"bootstrap": 3}])
def test_a_process_pool(sequences, options):
    expected = pc.to_newick(pc.build_tree(sequences, **options))
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert pc.to_newick(pc.build_tree(sequences, executor=pool, **options)) == expected


@pytest.mark.parametrize("stage", ["Distances", "Bootstrap"])
def test_dask_with_a_worker_killed_midway(sequences, stage):
    distributed = pytest.importorskip("distributed")
    expected = pc.to_newick(pc.build_tree(sequences, bootstrap=12))
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        @contextmanager
        def reporter(title, total):
            yield lambda done: title == stage and victims and os.kill(victims.pop(), signal.SIGKILL)

        token = progress.reporter.set(reporter)
        try:
            tree = pc.build_tree(sequences, bootstrap=12, executor=cluster.scheduler_address)
        finally:
            progress.reporter.reset(token)
        assert not victims and cluster.scheduler.n_tasks >= 12
    assert pc.to_newick(tree) == expected


def test_a_job_says_that_it_waits_for_dask_and_then_fills_the_workers_that_join(monkeypatch):
    distributed = pytest.importorskip("distributed")
    # No task ends until six run at once, where a count at the start would submit two.
    monkeypatch.setattr(threading, "six_at_once", threading.Barrier(6, timeout=60), raising=False)

    def meet(shared, task):
        threading.six_at_once.wait()
        return shared + task

    said = []
    with (
        distributed.LocalCluster(
            n_workers=0, threads_per_worker=6, processes=False, protocol="tcp", **LOOPBACK
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
        workers.using(threads=1, executor=client),
        warnings.catch_warnings(action="always", category=pc.PhylocahWarning),
    ):

        def start_a_worker(message, category, *_):
            if category is pc.PhylocahWarning:
                said.append(str(message))
                cluster.scale(1)

        warnings.showwarning = start_a_worker
        assert list(workers.anywhere(meet, 10, range(6))) == [10, 11, 12, 13, 14, 15]
        assert len(said) == 1 and f"dask worker {cluster.scheduler_address}" in said[0]
