import re

from tests.support.shell import ROOT


def test_every_port_is_published_on_loopback_only():
    compose = (ROOT / "compose.yaml").read_text(encoding="utf-8")
    published = re.findall(r"ports:(.*)", compose)
    assert len(published) == 3
    assert all(re.fullmatch(r' \["127\.0\.0\.1:\d+:\d+"\]', ports) for ports in published)
