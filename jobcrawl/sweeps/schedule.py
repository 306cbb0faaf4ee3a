"""Puts Celery together, and runs a worker with or without a beat."""

import os
import socket
import ssl

from celery import Celery
from celery.beat import EmbeddedService
from scrapy.settings import BaseSettings

from jobcrawl.errors import BadInput
from jobcrawl.sweeps.beat import SweepScheduler
from jobcrawl.sweeps.file import describe
from jobcrawl.sweeps.ledger import QUEUE, Ledger
from jobcrawl.sweeps.model import Sweep
from jobcrawl.sweeps.task import Pool

CRAWLS_AT_ONCE = 8
REDIS_REMEDY = (
    "Start redis-server and set REDIS_URL=redis://127.0.0.1:6379/0. `jobcrawl sweep` alone needs no server."
)


def create_app(settings: BaseSettings, sweeps: dict[str, Sweep] | None = None) -> Celery:
    if not (url := settings["REDIS_URL"]):
        raise BadInput("A schedule needs Redis, and REDIS_URL is not set.", REDIS_REMEDY)
    app = Celery("jobcrawl")
    # Celery checks no certificate unless it is told to.
    tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss:") else None
    app.conf.update(
        broker_url=url,
        broker_use_ssl=tls,
        broker_connection_max_retries=None,
        result_backend=url,
        redis_backend_use_ssl=tls,
        task_default_queue=QUEUE,
        beat_scheduler=SweepScheduler,
        worker_pool=Pool,
        worker_concurrency=CRAWLS_AT_ONCE,
        # The ledger takes a task that is neither in the queue nor running for lost.
        worker_disable_prefetch=True,
        # It does not touch tasks that are acknowledged early, as ours are, and Celery warns unless it is set.
        worker_cancel_long_running_tasks_on_connection_loss=True,
    )
    # Not in `conf`, which `celery inspect conf` prints, passwords and all.
    app.project_settings, app.sweeps = settings, sweeps
    return app


def serve(settings: BaseSettings, sweeps: dict[str, Sweep]) -> int:
    """Runs until it is stopped. Without `sweeps`, it is a worker only."""
    if sweeps and not any(sweep.is_scheduled for sweep in sweeps.values()):
        raise BadInput("No sweep has a schedule.", 'Add a line such as cron = "30 8 * * *" or every = "6h".')
    app = create_app(settings, sweeps)
    Ledger(settings).now()  # Celery would wait for ever on a wrong address
    app.log.already_setup = True
    name = f"jobcrawl-{os.getpid()}@{socket.gethostname()}"
    # Workers agree through the ledger, and gossip logs a traceback whenever Redis restarts.
    worker = app.Worker(hostname=name, quiet=True, redirect_stdouts=False, without_gossip=True)
    if sweeps:
        print(describe(sweeps), flush=True)
        EmbeddedService(app, thread=True, scheduler_cls=SweepScheduler).start()
    worker.start()
    return worker.exitcode or 0
