import pytest

from jobcrawl import clock
from jobcrawl.checkpoint.contract import Header, Task
from jobcrawl.checkpoint.sqlite import FILE, SqliteCheckpoint
from jobcrawl.errors import JobcrawlError
from jobcrawl.items import RunRecord


@pytest.fixture
def running(tmp_path):
    checkpoint = SqliteCheckpoint(tmp_path / "job", "ours")
    arguments = {"keyword": "python"}
    record = RunRecord(run_id="r", board="boss", search_id="s", arguments=arguments, started_at=clock.now())
    checkpoint.create(
        Header(record, "store"), [Task(str(n), 0, "[]" * 99) for n in range(200)], checkpoint.find()
    )
    return checkpoint


def refusal(folder, checkpoint_id="ours"):
    before = (folder / FILE).read_bytes()
    other = SqliteCheckpoint(folder, checkpoint_id)
    with pytest.raises(JobcrawlError) as raised:
        other.find()
    other.close()
    assert (folder / FILE).read_bytes() == before
    return str(raised.value)


def test_in_use(running):
    assert "in use" in refusal(running.path.parent)


def test_of_another_search(running):
    running.close()
    assert "another search: boss keyword=python" in refusal(running.path.parent, "theirs")


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: b"not a database" * 99,
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:-9000] + bytes(9000),
    ],
)
def test_damaged(running, damage):
    running.close()
    running.path.write_bytes(damage(running.path.read_bytes()))
    assert "damaged" in refusal(running.path.parent)


def test_from_a_newer_release(running):
    running.database.execute("""UPDATE run SET header = replace(header, '"version":1', '"version":2')""")
    running.close()
    assert "newer jobcrawl" in refusal(running.path.parent)


def test_of_stock_scrapy(tmp_path):
    (tmp_path / "requests.queue").mkdir()
    with pytest.raises(JobcrawlError, match="another Scrapy project"):
        SqliteCheckpoint(tmp_path, "ours").find()
    assert [path.name for path in tmp_path.iterdir()] == ["requests.queue"]


def test_only_its_owner_can_read_it(running):
    assert {path.stat().st_mode & 0o077 for path in running.path.parent.glob(f"{FILE}*")} == {0}
