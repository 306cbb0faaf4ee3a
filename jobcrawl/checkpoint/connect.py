import logging
from pathlib import Path

from scrapy.settings import BaseSettings

from jobcrawl.checkpoint import sqlite
from jobcrawl.checkpoint.contract import Checkpoint, Unfinished
from jobcrawl.errors import JobcrawlError
from jobcrawl.settings import home_of

logger = logging.getLogger(__name__)


def open_checkpoint(settings: BaseSettings, board: str, checkpoint_id: str) -> Checkpoint:
    if settings["REDIS_URL"]:
        from jobcrawl.checkpoint.redis import RedisCheckpoint

        if settings["JOBDIR"]:
            logger.warning("JOBDIR is not used: with REDIS_URL set, the checkpoint is kept in Redis.")
        return RedisCheckpoint(settings, board, checkpoint_id)
    folder = _jobdir(settings) or home_of(settings) / "checkpoints" / f"{board}-{checkpoint_id}"
    return sqlite.SqliteCheckpoint(folder, checkpoint_id)


def unfinished_runs(settings: BaseSettings) -> list[Unfinished]:
    if settings["REDIS_URL"]:
        from jobcrawl.checkpoint import redis

        return redis.unfinished_runs(settings)
    folders = [_jobdir(settings), *sorted(home_of(settings).glob("checkpoints/*"))]
    return [run for folder in folders if folder and (run := _describe(folder))]


def _describe(folder: Path) -> Unfinished | None:
    try:
        return sqlite.describe(folder)
    except JobcrawlError as problem:
        logger.warning("%s", problem)
        return None


def _jobdir(settings: BaseSettings) -> Path | None:
    return Path(settings["JOBDIR"]).expanduser().absolute() if settings["JOBDIR"] else None
