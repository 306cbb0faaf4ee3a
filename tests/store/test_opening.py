import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from jobcrawl.errors import BadInput, JobcrawlError, Outage
from jobcrawl.store.connect import open_store
from tests.store.rows import batch_on, column, posting
from tests.support.servers import ClickHouseServer, free_port


def test_workers_that_start_together_share_one_store(each_store, project_settings):
    settings = project_settings()

    def work(number):
        with open_store(settings) as store:
            store.write(batch_on(0, posting(number)))
            assert str(number) in column(store, "title")
            return store.identity

    with ThreadPoolExecutor(5) as workers:
        assert len(set(workers.map(work, range(5)))) == 1


def test_a_half_done_migration_is_finished(each_store, store, project_settings, shell):
    store.write(batch_on(0, posting(1)))
    store.query("DROP TABLE jobs")
    if each_store == "server":
        store.query("DROP TABLE store_facts")
    else:
        (shell.home / "store" / "facts.json").unlink()
    with open_store(project_settings()) as reopened:
        assert list(column(reopened, "title")) == ["1"]


def test_a_store_of_a_newer_release_is_refused(store, project_settings):
    store._engine.settle("migration_999", "applied")
    with pytest.raises(JobcrawlError, match=r"newer release of jobcrawl\. Upgrade"):
        open_store(project_settings())


@pytest.mark.parametrize(
    ("url", "problem", "words"),
    [
        ("clickhouse://default:s3cret@127.0.0.1:{port}/db", BadInput, "refused the user or password"),
        ("clickhouse://nobody:s3cret@127.0.0.1:{port}", BadInput, "refused the user or password"),
        ("clickhouse://default:s3cret@127.0.0.1:{closed}/db", Outage, "cannot be reached"),
        ("http://default:s3cret@127.0.0.1:{port}/db", BadInput, "Write it as clickhouse://"),
        ("clickhouse://default:s3cret/1@127.0.0.1:{port}/db", BadInput, "percent-encoded"),
        ("clickhouse://default:s3cret@127.0.0.1:port/db", BadInput, "Write it as"),
        ("clickhouse://127.0.0.1:{port}/a`b", BadInput, "Write it as"),
        ("127.0.0.1:{port}", BadInput, "Write it as"),
    ],
)
def test_a_wrong_address_is_explained_without_the_password(
    clickhouse_server, project_settings, caplog, url, problem, words
):
    url = url.format(port=clickhouse_server.port, closed=free_port())
    with pytest.raises(problem, match=words) as raised:
        open_store(project_settings(CLICKHOUSE_URL=url))
    assert raised.value.remedy
    assert "s3cret" not in str(raised.value)
    assert not caplog.text


def test_the_http_port_is_recognised(project_settings):
    def answer():
        with listener.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(b"HTTP/1.0 400 Bad Request\r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer).start()
        with pytest.raises(BadInput, match="not the HTTP port"):
            open_store(project_settings(CLICKHOUSE_URL=f"clickhouse://127.0.0.1:{listener.getsockname()[1]}"))


def test_a_write_is_repeated_after_the_server_returns(tmp_path, project_settings):
    with (
        ClickHouseServer(tmp_path / "server") as server,
        open_store(project_settings(CLICKHOUSE_URL=server.url())) as store,
    ):
        store.write(batch_on(0, posting(1)))
        server.kill()
        with pytest.raises(Outage):
            store.write(batch_on(0, posting(2)))
        server.start()
        store.write(batch_on(0, posting(2)))
        assert column(store, "title").keys() == {"1", "2"}
