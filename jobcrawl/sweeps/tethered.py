"""The process of a sweep's crawl: `python -m jobcrawl.sweeps.tethered LOCK_FILE crawl ...`.

It stops when its standard input closes, which is how its parent asks, and what happens when its parent dies.
"""

import os
import signal
import sys
import time
from threading import Thread

from filelock import FileLock, Timeout

from jobcrawl.cli import main

ALREADY_RUNNING = 75
GRACE = 20  # seconds; it loses nothing by a hard exit after them


def stop_when_cut_loose(tether: int) -> None:
    os.read(tether, 1)
    signal.raise_signal(signal.SIGTERM)
    time.sleep(GRACE)
    os._exit(130)


def run() -> None:
    try:
        lock = FileLock(sys.argv.pop(1)).acquire(blocking=False)
    except Timeout:
        print("It is already running on this machine.", file=sys.stderr)
        sys.exit(ALREADY_RUNNING)
    Thread(target=stop_when_cut_loose, args=[sys.stdin.fileno()], daemon=True).start()
    with lock:
        main()


if __name__ == "__main__":
    run()
