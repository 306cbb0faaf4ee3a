import pytest

from jobcrawl.errors import BadInput
from jobcrawl.sites.addresses import Hosts
from jobcrawl.spiders.site import SiteSpider

BOTH = ["https://a.example/", "https://b.example/jobs"]


@pytest.mark.parametrize(
    ("typed", "urls"),
    [
        ("a.example", ["https://a.example/"]),
        (" HTTPS://A.Example:443#top ", ["https://a.example/"]),
        ("\ufeff“https：//a.example”", ["https://a.example/"]),
        ("127.0.0.1:8000/jobs", ["http://127.0.0.1:8000/jobs"]),
        ("http://[::1]:8000", ["http://[::1]:8000/"]),
        ("例子.example/招聘", ["https://xn--fsqu00a.example/%E6%8B%9B%E8%81%98"]),
        ("http://a.example/list,1;x=2?ids=3,4", ["http://a.example/list,1;x=2?ids=3,4"]),
        ("https://a.example/@team?to=hr@a.example", ["https://a.example/@team?to=hr@a.example"]),
        ("b.example/jobs,a.example", BOTH),
        ("https://b.example/jobs，a.example、", BOTH),
        ("https://b.example/jobs,https://a.example,", BOTH),
        ("https://b.example/jobs https://a.example\r\n\r\na.example", BOTH),
        (BOTH, BOTH),
    ],
)
def test_start_urls_as_people_type_them(typed, urls):
    spider = SiteSpider(start_urls=typed)
    assert [request.url for request in spider.seeds()] == urls
    assert SiteSpider.read_arguments(spider.search.arguments) == spider.search


def test_limits():
    search = SiteSpider.read_arguments({"start_urls": "a.example", "max_depth": "０", "max_pages": "2,000"})
    assert (search.scope["max_depth"], search.max_queued) == ("0", 2000)
    assert SiteSpider.read_arguments({"start_urls": "a.example", "max_pages": ""}).max_queued == 1000


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"start_urls": " ,"}, "No start_urls"),
        ({"start_url": "a.example"}, "Did you mean start_urls?"),
        ({"start_urls": "file:///jobs.html"}, "not a web address"),
        ({"start_urls": "/jobs"}, "not a web address"),
        ({"start_urls": "http://a.example:99999"}, "not a web address"),
        ({"start_urls": "https://a.example/my page.html"}, "not a web address"),
        ({"max_depth": "-1"}, "0 or more"),
        ({"max_pages": "0"}, "from 1 to"),
        ({"max_pages": "9" * 30}, "max_pages cannot be"),
        ({"allowed_domains": "a!example"}, "not a web address"),
    ],
)
def test_mistakes_are_named(given, message):
    with pytest.raises(BadInput, match=message):
        SiteSpider.read_arguments({"start_urls": "a.example"} | given)


@pytest.mark.parametrize(
    "login", ["http://ann:hunter2@", "ann:hunter2@", "http://hunter2@", "http://ann:hunter2#/,@"]
)
@pytest.mark.parametrize("name", ["start_urls", "allowed_domains"])
def test_a_login_is_refused_and_not_repeated(name, login):
    with pytest.raises(BadInput, match="password") as refusal:
        SiteSpider.read_arguments({"start_urls": "a.example", name: f"{login}a.example/"})
    assert "hunter2" not in str(refusal.value)


def test_allowed_domains_replace_the_start_hosts():
    given = {"start_urls": "a.example", "allowed_domains": "*.B.example，https://c.example:8443/jobs"}
    assert SiteSpider.read_arguments(given).scope["allowed_domains"] == "b.example,c.example:8443"


@pytest.mark.parametrize(
    ("name", "url", "is_allowed"),
    [
        ("a.example", "https://www.a.example/", True),
        ("a.example", "http://jobs.a.example:8080/", True),
        ("www.a.example", "https://a.example/", True),
        ("www.a.example", "https://shop.a.example/", False),
        ("a.example", "https://nota.example/", False),
        ("a.example", "https://a.example.test/", False),
        ("a.example:8000", "http://a.example:8000/", True),
        ("a.example:8000", "http://a.example/", False),
    ],
)
def test_hosts(name, url, is_allowed):
    assert Hosts([name]).allow(url) is is_allowed
