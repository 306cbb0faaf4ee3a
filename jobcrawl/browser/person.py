"""The person at the terminal."""

import select
import sys


def is_present() -> bool:
    # Windows takes NUL for a terminal.
    streams = (sys.stdin, sys.stderr) if sys.platform == "win32" else (sys.stdin,)
    return all(stream and stream.isatty() for stream in streams)


def ask(text: str) -> None:
    """What they typed before the question is no answer to it."""
    while pressed_enter():
        pass
    print(f"\a\n{text}", file=sys.stderr, flush=True)


def pressed_enter() -> bool:
    """Never waits, since a thread that reads the terminal could not be stopped."""
    if not is_present():
        return False
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit() and msvcrt.getwch() == "\r"
    return bool(select.select([sys.stdin], [], [], 0)[0] and sys.stdin.readline())
