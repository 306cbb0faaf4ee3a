"""Hands the tab to the person for a sign-in or a verification, and watches it until they are done."""

import time

from jobcrawl.browser import person
from jobcrawl.browser.page import BoardPage
from jobcrawl.errors import JobcrawlError
from jobcrawl.replies import Challenged, Refused, SignedOut
from jobcrawl.state import traffic

LOOK_SECONDS = 0.2
# After a sign-in the page has cookies to set and a redirect to make.
AFTERMATH_SECONDS = 1


class Unattended(JobcrawlError):
    """The board has refused nothing, so unlike a refusal this pauses no other worker."""

    outcome = "refused"

    def __init__(self, cause: str, board: str) -> None:
        super().__init__(cause, f"Run `jobcrawl login {board}` in a terminal, then run the crawl again.")


async def show(page: BoardPage, address: str) -> None:
    """Loads a page for the person. It is counted, but neither the pause nor the budget keeps it from them."""
    await page.gate.count(1)
    await page.go(address)


async def attend(page: BoardPage, challenge: Challenged) -> None:
    """Returns once the person has dealt with it."""
    is_sign_in = isinstance(challenge, SignedOut)
    # A challenge that came as a reply to our request is not on the screen yet.
    if not isinstance(page.verdict(), Challenged):
        await show(page, (is_sign_in and page.sign_in_address) or page.address)
    await wait_for_person(page, "sign in" if is_sign_in else "pass the verification", challenge.cause)


async def wait_for_person(page: BoardPage, task: str, reason: str) -> None:
    """Looks only at the tab and its cookies, so the board is sent nothing meanwhile."""
    board, halt = page.gate.board, page.gate.halt
    session = await page.session()
    await page.tab.bring_forward()
    enter = " If it does not, press Enter here." if person.is_present() else ""
    person.ask(f"{reason}\nPlease {task} in the browser's window. jobcrawl notices when you have.{enter}")
    halt.waiting_for = f"you to {task}"
    deadline = time.monotonic() + traffic.PERSON_SECONDS
    try:
        while time.monotonic() < deadline:
            verdict = page.verdict()
            if isinstance(verdict, Refused) and not isinstance(verdict, Challenged):
                raise verdict
            is_through = page.has_met_check and not verdict and page.tab.is_parsed
            says_done = person.pressed_enter()
            if says_done or is_through or await page.session() != session:
                if not await page.lacks_sign_in():
                    return await page.idle(AFTERMATH_SECONDS)
                if says_done:
                    person.ask("You are not signed in yet.")
            await page.idle(LOOK_SECONDS)
    finally:
        halt.waiting_for = ""
    raise Unattended(f"Nobody came to {task} within {traffic.PERSON_SECONDS // 60} minutes.", board)
