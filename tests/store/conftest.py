import pytest

from jobcrawl.store.connect import open_store


@pytest.fixture
def store(each_store, project_settings):
    with open_store(project_settings()) as store:
        yield store
