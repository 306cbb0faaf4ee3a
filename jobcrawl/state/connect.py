from scrapy.settings import BaseSettings

from jobcrawl.settings import home_of
from jobcrawl.state.shared import SharedState


def open_state(settings: BaseSettings) -> SharedState:
    """Nothing is touched until the first call."""
    if settings["REDIS_URL"]:
        from jobcrawl.state.redis import RedisState

        return RedisState(settings)
    from jobcrawl.state.sqlite import SqliteState

    return SqliteState(home_of(settings) / "state.sqlite3")
