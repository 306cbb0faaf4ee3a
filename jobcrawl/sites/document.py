"""A page's title, text, links and postings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import frostwork
from scrapy.http import TextResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS

from jobcrawl.items import RawPosting
from jobcrawl.normalize.contacts import mask_contacts
from jobcrawl.sites.addresses import absolute
from jobcrawl.sites.postings import to_postings
from jobcrawl.sites.structured import read_json_ld, read_microdata

_FIELDS = (
    frostwork.Page()
    .field("title", "head title::text")
    .field_join("text", ":not(script):not(style):not(title):not(iframe)::text", "")
    .field_all(
        "hrefs", "a::attr(href), area::attr(href), link[rel=next]::attr(href), link[rel=prev]::attr(href)"
    )
    .field_all("frames", "frame::attr(src), iframe::attr(src)")
    .field_join("robots", "meta[name=robots i]::attr(content)", ",")
    .field_all("json_ld", 'script[type*="ld+json" i]::text')
    .field("microdata", "[itemtype*=JobPosting]::attr(itemtype)")
)
_TEMPLATE = re.compile(r"<template\b(?:[^<]++|<(?!/?template\b))*+</template>")
_BLOCK_EDGE = re.compile(
    r"<(?=/?(?:p|div|br|li|t[dhr]|d[dt]|h[1-6r]|[uo]l|pre|table|section|article|header|footer|nav|option)\b)",
    re.IGNORECASE | re.ASCII,
)
_NOFOLLOW = re.compile(r"\b(?:nofollow|none)(?:$|[\s,])(?<!:none)(?<!:none.)", re.IGNORECASE)
_FILES = tuple(f".{extension}" for extension in [*IGNORED_EXTENSIONS, "csv", "gz", "json", "txt", "xml"])


@dataclass(kw_only=True)
class Document:
    title: str
    text: str
    links: list[str]
    is_nofollow: bool
    postings: list[RawPosting]
    unreadable: int  # blocks of JSON-LD that speak of a JobPosting and are not JSON


def read_document(response: TextResponse) -> Document:
    # Text nodes are joined as they are, so that <b> splits no word; a space keeps blocks apart.
    html = _BLOCK_EDGE.sub(" <", _TEMPLATE.sub("", response.text))
    fields, navigation = _FIELDS.extract_with_navigation(html, response.url)
    found, base = fields.to_dict(), navigation.base_url or response.url
    refresh = [navigation.meta_refresh.url] if navigation.meta_refresh else []
    nodes, unreadable = read_json_ld(found["json_ld"])
    if found["microdata"] and not nodes:
        nodes = read_microdata(html)
    return Document(
        title=_plain(found["title"] or ""),
        text=_plain(found["text"]),
        links=_links(found["hrefs"] + found["frames"] + refresh, base, response.encoding),
        is_nofollow=bool(_NOFOLLOW.search(found["robots"])),
        postings=to_postings(nodes, response.url),
        unreadable=unreadable,
    )


def _plain(text: str) -> str:
    return mask_contacts(" ".join(text.split()))


def _links(hrefs: Iterable[str], base: str, encoding: str) -> list[str]:
    # The pages of a folder share most of their links, so resolving against the folder hits the cache.
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    distinct = dict.fromkeys([href.partition("#")[0].strip() for href in hrefs])
    urls = (absolute(href, base if href[0] == "?" else folder, encoding) for href in distinct if href)
    return [url for url in urls if url and not url.partition("?")[0].lower().endswith(_FILES)]
