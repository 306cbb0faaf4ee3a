import email.policy
import logging
import socket

import pytest
import requests
from aiosmtpd.controller import Controller

from jobcrawl.alerts import send as sending
from jobcrawl.alerts.send import Alert, check_channels, deliver, send, try_channels
from jobcrawl.errors import BadInput, JobcrawlError
from tests.support.servers import free_port

ALERT = Alert("topic", "boss: refused", "BOSS直聘 said no.", "Sign in again.")
TEXT = "jobcrawl: boss: refused\r\nBOSS直聘 said no.\nSign in again."
DINGTALK = "oapi.dingtalk.com/robot/send?access_token=abc123"
FEISHU = "open.feishu.cn/open-apis/bot/v2/hook/a-1"
WECOM = "qyapi.weixin.qq.com/cgi-bin/webhook/send?key=a-1"


@pytest.fixture
def robots(receiver, monkeypatch):
    """What would go to https://HOST/PATH goes to the receiver's /HOST/PATH."""
    post = requests.post
    monkeypatch.setattr(
        requests, "post", lambda url, **rest: post(url.replace("https://", f"{receiver.url}/"), **rest)
    )
    return receiver


@pytest.mark.parametrize(
    ("url", "address"),
    [
        (f"https://{DINGTALK}", DINGTALK),
        ("dingtalk://abc123", DINGTALK),
        (f"https://{DINGTALK}&secret=SECxyz", f"{DINGTALK}&timestamp="),
        (f"https://{FEISHU}", FEISHU),
        ("feishu://a-1", FEISHU),
        (f"https://{WECOM}", WECOM),
        ("wecombot://a-1", WECOM),
    ],
)
def test_each_robot_gets_the_cause_and_the_remedy(url, address, robots, project_settings, caplog):
    caplog.set_level(logging.DEBUG)
    [(_, arrived)] = deliver(project_settings(JOBCRAWL_ALERTS=url), ALERT)
    [(path, body)] = robots.received
    assert arrived
    assert path.startswith(f"/{address}")
    assert (body["content"]["text"] if "feishu" in url else body["text"]["content"]) == TEXT
    assert "abc123" not in caplog.text and "a-1" not in caplog.text


def test_a_webhook_keeps_its_query(receiver, project_settings):
    deliver(project_settings(JOBCRAWL_ALERTS=f"{receiver.url}/hook?token=Abc&team=1"), ALERT)
    [(path, body)] = receiver.received
    assert path == "/hook?token=Abc&team=1"
    assert f"{body['title']}\r\n{body['message']}" == TEXT


def test_e_mail(project_settings, monkeypatch):
    # smtplib looks up the machine's own name, which need not be on loopback.
    monkeypatch.setattr(socket, "gethostname", lambda: "localhost")
    envelopes = []

    class Mailbox:
        async def handle_DATA(self, server, session, envelope):
            envelopes.append(envelope)
            return "250 OK"

    server = Controller(Mailbox(), hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    server.start()
    url = f"mailto://127.0.0.1:{server.port}?from=bot@example.com&to=a@example.com,b@example.com"
    deliver(project_settings(JOBCRAWL_ALERTS=url), ALERT)
    server.stop()
    assert [envelope.rcpt_tos for envelope in envelopes] == [["a@example.com"], ["b@example.com"]]
    message = email.message_from_bytes(envelopes[0].content, policy=email.policy.default)
    assert message["Subject"] == "jobcrawl: boss: refused"
    assert "BOSS直聘 said no." in message.get_body().get_content()


@pytest.mark.parametrize("separator", [" ", ",", "，", " , ", ";\n"])
def test_several_urls(separator, receiver, project_settings):
    deliver(
        project_settings(JOBCRAWL_ALERTS=f"{receiver.url}/a{separator}{receiver.url}/b{separator}"), ALERT
    )
    assert sorted(path for path, _ in receiver.received) == ["/a", "/b"]


@pytest.mark.parametrize(
    "url",
    [
        "dingtalks://hunter2",
        "hunter2",
        "https://oapi.dingtalk.com/robot/send?acess_token=hunter2",
        "://[hunter2",
    ],
)
def test_a_mistyped_url_is_reported_without_its_secret(url, project_settings, caplog):
    with pytest.raises(BadInput, match="URL 2") as raised:
        check_channels(project_settings(JOBCRAWL_ALERTS=f"feishu://a-1 {url}"))
    assert "hunter2" not in f"{raised.value} {caplog.text}"


def test_a_broken_or_silent_channel_costs_no_other(receiver, project_settings, monkeypatch):
    monkeypatch.setattr(sending, "PATIENCE", 1)
    urls = " ".join(f"{receiver.url}/{path}" for path in ("silent", "broken", "fine"))
    with pytest.raises(JobcrawlError) as raised:
        try_channels(project_settings(JOBCRAWL_ALERTS=urls))
    assert raised.value.cause == "JSON: did not arrive\nJSON: did not arrive\nJSON: sent"


def test_an_alert_holds_no_secret_and_calls_nobody(receiver, project_settings):
    alert = Alert("topic", "t", 'redis://:hunter2@db <at user_id="all">', "")
    deliver(project_settings(JOBCRAWL_ALERTS=receiver.url), alert)
    assert receiver.received[0][1]["message"] == 'redis://***@db ‹at user_id="all">'


def test_a_topic_is_not_repeated(each_backend, receiver, project_settings):
    for alert in (ALERT, ALERT, Alert("another", "other news", "cause", "")):
        send(project_settings(JOBCRAWL_ALERTS=receiver.url), alert).join()
    assert [body["title"] for _, body in receiver.received] == [
        "jobcrawl: boss: refused",
        "jobcrawl: other news",
    ]


def test_with_redis_away_an_alert_still_goes_out_once(receiver, project_settings):
    settings = project_settings(JOBCRAWL_ALERTS=receiver.url, REDIS_URL=f"redis://127.0.0.1:{free_port()}")
    for _ in range(2):
        send(settings, ALERT).join()
    assert len(receiver.received) == 1
