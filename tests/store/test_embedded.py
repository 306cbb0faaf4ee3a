import resource
import stat
import subprocess
import sys
import time

import pytest

from jobcrawl.errors import BadInput, JobcrawlError, Outage
from jobcrawl.history.lookups import known
from jobcrawl.store.connect import open_store
from tests.store.rows import batch_on, column, posting, postings
from tests.support.servers import wait_until

WRITER = """
import sys
from jobcrawl.store.connect import open_store
from tests.store.rows import batch_on, posting

home, name, pages = sys.argv[1:]
with open_store({"JOBCRAWL_HOME": home, "CLICKHOUSE_URL": ""}) as store:
    for page in range(int(pages)):
        store.write(batch_on(0, *(posting(f"{name}-{page}-{row}") for row in range(10))))
        assert page or "chdb" not in sys.modules
        print(page, flush=True)
        if page % 3 == 2:
            sql = "SELECT count() AS n FROM jobs WHERE job_id LIKE %(own)s"
            assert store.query(sql, {"own": f"{name}-%"}) == [{"n": 10 * page + 10}]
assert "pyarrow" not in sys.modules
"""


@pytest.fixture
def store(project_settings):
    with open_store(project_settings()) as store:
        yield store


@pytest.fixture
def spool(shell):
    return shell.home / "store" / "spool"


def start_writer(shell, name, pages):
    command = [sys.executable, "-c", WRITER, shell.home, name, str(pages)]
    shell.started.append(subprocess.Popen(command, env=shell.environment(), stdout=subprocess.PIPE))
    return shell.started[-1]


def test_three_writers_and_a_reader_lose_and_double_nothing(shell, store):
    writers = [start_writer(shell, name, 6) for name in "abc"]
    counts = []
    while any(writer.poll() is None for writer in writers):
        counts.append(len(column(store, "title")))
        time.sleep(0.3)
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert counts == sorted(counts)
    assert store.query("SELECT count() AS n FROM sightings") == [{"n": 180}]


def test_a_kill_loses_no_acknowledged_batch(shell, store):
    acknowledged = set()
    # The first kill falls near the migration, the second near an insert.
    for name, pages, delay in [("a", 3, 0.25), ("b", 6, 0.02)]:
        writer = start_writer(shell, name, 1000)
        lines = [writer.stdout.readline() for _ in range(pages)]
        time.sleep(delay)
        writer.kill()
        acknowledged |= {
            f"{name}-{int(page)}-{row}" for page in [*lines, *writer.stdout] for row in range(10)
        }
    stored = column(store, "title").keys()
    assert stored >= acknowledged
    assert store.query("SELECT uniqExact(job_id) AS n FROM finds") == [{"n": len(stored)}]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda whole: whole[:-9], lambda whole: whole.replace(b"Python", b"Pithon")],
    ids=["emptied", "cut", "altered"],
)
def test_a_damaged_batch_is_set_aside(store, spool, caplog, damage):
    store.write(batch_on(0, posting("damaged")))
    [file] = spool.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    store.write(batch_on(0, posting("sound")))
    assert known(store, "51job", ["damaged", "sound"]) == {"sound"}
    assert list(spool.iterdir()) == [file.with_suffix(".damaged")]
    assert f"set aside as {file.with_suffix('.damaged')}" in caplog.text


def test_a_batch_of_a_newer_release_is_refused_and_kept(store, spool):
    (spool / "1.batch").write_bytes(b'{"format":2}\n')
    with pytest.raises(JobcrawlError, match="newer release"):
        store.query("SELECT 1")
    assert (spool / "1.batch").exists()


def test_a_write_that_does_not_fit_is_an_outage_and_can_be_repeated(store, spool):
    batch, limits = batch_on(0, *postings(2000)), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(Outage, match="is full"):
            store.write(batch)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(spool.iterdir())
    store.write(batch)
    assert len(column(store, "title")) == 2000


def test_batches_are_not_loaded_for_a_lookup_of_other_ids(store, spool):
    store.write(batch_on(0, posting(1)))
    assert not known(store, "51job", ["2"])
    assert list(spool.iterdir())
    assert known(store, "51job", ["1"]) == {"1"}


def test_merged_away_parts_are_removed(shell, store):
    for number in range(3):
        store.write(batch_on(0, posting(number)))
        store.query("OPTIMIZE TABLE sightings FINAL")
    wait_until(lambda: not store.query("SELECT name FROM system.parts WHERE NOT active"), seconds=14)


def test_two_homes_in_one_process_are_apart_and_private(store, project_settings, tmp_path):
    home = tmp_path / "我的 数据 100% #1"
    with open_store(project_settings(JOBCRAWL_HOME=str(home))) as other:
        other.write(batch_on(0, posting(1)))
        assert (len(column(other, "title")), len(column(store, "title"))) == (1, 0)
        assert other.identity != store.identity
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert (home / "store" / "chdb").is_dir()


def test_an_unusable_home_and_a_missing_chdb_are_explained(project_settings, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with pytest.raises(JobcrawlError, match="Set JOBCRAWL_HOME"):
        open_store(project_settings(JOBCRAWL_HOME=str(tmp_path / "file")))
    with pytest.raises(BadInput, match="Choose a JOBCRAWL_HOME without"):
        open_store(project_settings(JOBCRAWL_HOME=str(tmp_path / "why?")))
    monkeypatch.setitem(sys.modules, "chdb", None)
    with pytest.raises(BadInput, match="WSL, or set CLICKHOUSE_URL"):
        open_store(project_settings())
