"""Real Chromium with no window and no way off the machine, and a terminal for the person."""

import asyncio
import json
import os
import pty
import shlex
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

from jobcrawl.browser.devtools import BrowserLost, CommandFailed, DevTools
from tests.support.servers import program, wait_until

OFFLINE = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def chromium_script(folder, headless=True):
    """A program for JOBCRAWL_BROWSER."""
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [program("chromium"), *OFFLINE, *as_root, *(["--headless"] if headless else [])]
    script = folder / "browser.sh"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
    script.chmod(0o700)
    return str(script)


def browsers_of(home):
    """The main process of each browser whose profile is in this test's own home."""
    lines = {process: " ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"])}
    mark = f"--user-data-dir={home}{os.sep}"
    return [process for process, line in lines.items() if mark in line and "--type=" not in line]


def end_browsers_of(home):
    for process in browsers_of(home):
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Terminal:
    """A command of `shell`'s with a person at its terminal."""

    def __init__(self, shell, *args, **env):
        self.keyboard, device = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "jobcrawl", *args],
            env=shell.environment(**env),
            cwd=shell.home.parent,
            stdin=device,
            stdout=device,
            stderr=device,
        )
        os.close(device)
        shell.started.append(self.process)
        self.shown = b""
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        with suppress(OSError):
            while chunk := os.read(self.keyboard, 65536):
                self.shown += chunk

    @property
    def screen(self):
        return self.shown.decode(errors="replace")

    def wait_for(self, text):
        wait_until(lambda: text in self.screen or not self.reader.is_alive())
        assert text in self.screen, self.screen

    def type(self, text):
        os.write(self.keyboard, text.encode())

    def finish(self):
        """The exit code."""
        code = self.process.wait(120)
        self.reader.join(10)
        os.close(self.keyboard)
        assert "Traceback" not in self.screen, self.screen
        return code


def in_the_tab(home, method, **params):
    """Does to the only tab of this home's browser what a person's hands would."""

    async def act():
        port = json.loads((home / "browser" / "launch.json").read_bytes())["port"]
        devtools = await DevTools.connect(f"http://127.0.0.1:{port}")
        targets = (await devtools.call("Target.getTargets"))["targetInfos"]
        [tab] = [target["targetId"] for target in targets if target["type"] == "page"]
        session = (await devtools.call("Target.attachToTarget", targetId=tab, flatten=True))["sessionId"]
        try:
            with suppress(CommandFailed, BrowserLost):
                return await devtools.call(method, session, **params)
        finally:
            await devtools.close()

    return asyncio.run(act())


def press_the_button(home):
    click = "(button => (button?.click(), !!button))(document.querySelector('button'))"
    wait_until(
        lambda: (done := in_the_tab(home, "Runtime.evaluate", expression=click)) and done["result"]["value"]
    )


def log_in(shell, board="boss"):
    """Signs in to the sandbox, as crawls of BOSS through the browser need."""
    terminal = Terminal(shell, "login", board)
    terminal.wait_for("Please sign in")
    press_the_button(shell.home)
    assert terminal.finish() == 0, terminal.screen
    return terminal
