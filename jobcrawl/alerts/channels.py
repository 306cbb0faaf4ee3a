"""Reads JOBCRAWL_ALERTS. Importing this module loads apprise, which takes about a second."""

import logging
import re

from apprise import Apprise, AppriseAsset, NotifyBase
from scrapy.settings import BaseSettings

# They log addresses with their tokens, in more shapes than redaction can know.
for library in ("apprise", "urllib3"):
    logging.getLogger(library).setLevel(logging.CRITICAL + 1)

# A comma separates two URLs, but not an e-mail URL's recipients.
SEPARATOR = re.compile(r"[\s,;，；、]*\s[\s,;，；、]*|[,;，；、]+(?=\w+://|$)")
# The addresses as a group's robot settings show them. apprise knows WeCom's itself.
ROBOT_ADDRESSES = {
    r"https://oapi\.dingtalk\.com/robot/send\?access_token=(\w+)&?": r"dingtalk://\1/?",
    r"https://open\.feishu\.cn/open-apis/bot/v2/hook/": "feishu://",
}
ASSET = AppriseAsset(app_id="jobcrawl", app_desc="jobcrawl")
EXAMPLES = "Give the address of a webhook or a DingTalk, Feishu or WeCom robot, or mailtos://USER:PASS@HOST."


def read_channels(settings: BaseSettings) -> tuple[list[NotifyBase], list[str]]:
    """The channels that can be used, and the others' places in the list."""
    channels, mistakes = [], []
    for number, url in enumerate(filter(None, SEPARATOR.split(settings["JOBCRAWL_ALERTS"])), 1):
        if channel := _channel_of(url.strip("'\"")):
            channels.append(channel)
        else:
            # A mistyped URL may have its secret anywhere after the scheme.
            scheme = re.match("[a-zA-Z]{1,12}://", url)
            mistakes.append(f"URL {number} ({scheme[0] if scheme else ''}…)")
    return channels, mistakes


def _channel_of(url: str) -> NotifyBase | None:
    for address, short_form in ROBOT_ADDRESSES.items():
        url = re.sub(f"^{address}", short_form, url)
    channel = Apprise.instantiate(url, asset=ASSET)
    # A robot answers 200 to anything, so its mistyped address must not pass for a plain webhook.
    if channel is None and re.match("https?://", url) and not re.search("dingtalk|feishu|weixin", url):
        # apprise takes query parameters as its own options unless they begin with a dash.
        return Apprise.instantiate(re.sub("([?&])", r"\1-", url.replace("http", "json", 1)), asset=ASSET)
    return channel
