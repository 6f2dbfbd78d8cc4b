import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import ThreadpoolController, threadpool_limits

import kmeans_tui
from kmeans_tui.core import blas, machine
from kmeans_tui.core.blas import single_threaded_blas
from kmeans_tui.core.threads import in_parallel, over_even_blocks
from tests.support import blobs


def blas_threads():
    shared, own = blas._libraries()
    return {library.num_threads for library in shared + own}


@pytest.fixture
def three_threads():
    if not ThreadpoolController().select(user_api="blas"):
        pytest.skip("This BLAS cannot be asked for its threads.")
    with threadpool_limits(3):
        yield


class Holder(threading.Thread):
    """Another thread, in the middle of a fit until it is told to finish."""

    def __init__(self):
        super().__init__(daemon=True)
        self.inside, self.may_leave = threading.Event(), threading.Event()
        self.start()
        self.inside.wait()

    def run(self):
        with single_threaded_blas:
            self.inside.set()
            self.may_leave.wait()

    def finish(self):
        self.may_leave.set()
        self.join()


def test_overlapping_calls_give_the_threads_back_whoever_ends_last(three_threads):
    with single_threaded_blas:
        other = Holder()
    other.finish()
    assert blas_threads() == {3}
    other = Holder()
    with single_threaded_blas:
        other.finish()
        assert blas_threads() == {1}
    assert blas_threads() == {3}


def test_concurrent_fits_agree_and_give_the_threads_back(three_threads):
    points = blobs(100_000, 3, 4)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: kmeans_tui.fit(points, 5).wcss, range(4)))) == 1
    assert blas_threads() == {3}


class LimitForEachThread(threading.local):
    """A library that behaves as MKL does."""

    num_threads = 4

    def set_num_threads(self, count):
        self.num_threads = count


def test_a_limit_for_each_thread_is_set_on_every_worker(monkeypatch):
    library = LimitForEachThread()
    monkeypatch.setattr(blas, "_libraries", lambda: ([], [library]))
    monkeypatch.setattr(single_threaded_blas, "_limits", [])
    assert set(in_parallel(lambda _: library.num_threads, range(20))) == {1}
    assert library.num_threads == 4


def fit_in_child():
    assert kmeans_tui.fit(blobs(100_000, 3, 4), 4).converged
    assert blas_threads() == {3}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_during_a_fit_can_fit_and_has_its_threads(three_threads):
    kmeans_tui.fit(blobs(100_000, 3, 4), 4)
    other = Holder()
    child = multiprocessing.get_context("fork").Process(target=fit_in_child, daemon=True)
    child.start()
    child.join(60)
    other.finish()
    assert child.exitcode == 0


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("0::/a/b", {"a/cpu.max": "150000 100000\n", "a/b/cpu.max": "max 100000\n"}, 2),
        ("0::/a/b", {"cpu.max": "400000 100000", "a/b/cpu.max": "50000 100000"}, 1),
        ("4:cpu,cpuacct:/a", {"cpu/a/cpu.cfs_quota_us": "30", "cpu/a/cpu.cfs_period_us": "10"}, 3),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "10"}, None),
    ],
)
def test_the_tightest_cpu_limit_of_nested_groups_holds(own, files, cores, tmp_path, monkeypatch):
    for name, text in {**files, "own": own}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CONTROL_GROUPS", tmp_path / "own")
    assert machine.allowed_cores() == cores


@pytest.mark.parametrize("n", [0, 1, 2, 3, 99, 100, 101, 1001])
@pytest.mark.parametrize("work_per_row", [1, 10**9])
@pytest.mark.parametrize("block", [2, 100])
def test_even_blocks_take_each_row_once_and_in_order(n, work_per_row, block):
    blocks = over_even_blocks(lambda part: range(n)[part], n, block, work_per_row)
    assert [row for rows in blocks for row in rows] == list(range(n))
    assert all(0 < len(rows) <= block for rows in blocks)
