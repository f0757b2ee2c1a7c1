"""`hl.search`, alone and through executors."""

import multiprocessing
import os
import pickle
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import hashlife as hl

SEARCH = {"seed": "alpha", "soups": 240, "rule": "B2/S34H"}


@pytest.fixture(scope="module")
def plain():
    return hl.search(**SEARCH)


def test_a_sample_soup_leaves_its_object(plain):
    assert (plain.soups, plain.ranges, plain.unsettled) == (240, [range(240)], [])
    rarest = list(plain.census)[-1]
    assert rarest in plain.soup(plain.samples[rarest][0]).identify().census
    number, generations = plain.longest[0]
    assert hl.soup(f"alpha{number}", rule=plain.rule).identify().since == generations


def test_pools_give_the_census_of_a_plain_run(plain):
    spawn = multiprocessing.get_context("spawn")
    for pool in ThreadPoolExecutor(3), ProcessPoolExecutor(2, mp_context=spawn):
        with pool:
            assert hl.search(**SEARCH, executor=pool, task_soups=50, max_pending=3) == plain


def test_censuses_add_up_and_are_stored_whole(plain, tmp_path):
    early, late = (hl.search(**SEARCH | {"soups": 120}, first=first) for first in (0, 120))
    late.save(tmp_path / "late.json")
    assert hl.Census.load(tmp_path / "late.json") + pickle.loads(pickle.dumps(early)) == plain
    with pytest.raises(ValueError, match="soups 120 to 239 would be counted twice"):
        plain + late


def test_an_interrupted_search_resumes_from_its_checkpoint(plain, tmp_path):
    def interrupt(done, _):
        if done == 120:
            raise KeyboardInterrupt

    resumable = SEARCH | {"checkpoint": tmp_path / "c.json", "task_soups": 60}
    with pytest.raises(KeyboardInterrupt):
        hl.search(**resumable, progress=interrupt)
    with pytest.raises(ValueError, match="seed"):
        hl.search(**resumable | {"seed": "beta"})
    seen = []
    assert hl.search(**resumable, progress=lambda done, _: seen.append(done)) == plain
    assert seen == [180, 240]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [({"soups": -1}, "soups"), ({"symmetry": "D3"}, "D4_x1"), ({"rule": "B2/S"}, "explode")],
)
def test_mistakes_are_refused_before_any_task(mistake, message):
    pool = ThreadPoolExecutor(1)
    pool.shutdown()
    with pytest.raises(ValueError, match=message):
        hl.search(**SEARCH | mistake, executor=pool)


# Dask warns of the worker that it loses, and of that worker's sockets.
@pytest.mark.filterwarnings("ignore")
@pytest.mark.skipif(os.name != "posix", reason="it sends SIGKILL")
def test_a_dask_cluster_that_loses_a_worker_gives_the_census_of_a_plain_run():
    distributed = pytest.importorskip("distributed")
    search = SEARCH | {"soups": 3000}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers, killed_at = client.run(os.getpid), []

        def kill(done, _):
            busy = [address for address, tasks in client.processing().items() if tasks]
            if busy and not killed_at:
                os.kill(workers[busy[0]], signal.SIGKILL)
                killed_at.append(done)

        found = hl.search(**search, executor=client.get_executor(), task_soups=50, progress=kill)
    assert killed_at[0] < 3000
    assert found == hl.search(**search)
