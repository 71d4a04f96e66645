from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from pipeline.io.files import write_whole


def test_threads_that_write_one_file_at_once_leave_it_whole(tmp_path, monkeypatch):
    threads = 4
    all_written = Barrier(threads, timeout=60)
    monkeypatch.setattr("os.fsync", lambda _: all_written.wait())

    def write(number):
        write_whole(tmp_path / "same.json", b"%d" % number * 1000)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(write, range(threads)))
    assert [path.name for path in tmp_path.iterdir()] == ["same.json"]
    assert (tmp_path / "same.json").read_bytes() in [b"%d" % n * 1000 for n in range(threads)]
