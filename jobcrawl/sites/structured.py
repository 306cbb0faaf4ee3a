"""Finds schema.org JobPosting nodes in JSON-LD and microdata. Every number in them stays text."""

import json
from collections.abc import Iterator
from typing import Any

from lxml import etree
from parsel import Selector

Node = dict[str, Any]

# Sites often leave line breaks unescaped in a description, which only a lenient decoder takes.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)


def read_json_ld(scripts: list[str]) -> tuple[list[Node], int]:
    """The postings, however they are nested, and how many scripts that speak of one are broken."""
    if not any("JobPosting" in script for script in scripts):
        return [], 0
    nodes: list[Node] = []
    broken = 0
    for script in scripts:
        try:
            for value in _objects(script):
                nodes += _nodes(value)
        except (ValueError, RecursionError):
            broken += "JobPosting" in script
    named = {str(node["@id"]): node for node in sorted(nodes, key=len) if "@id" in node}
    return [
        {name: _follow(value, named) for name, value in node.items()}
        for node in nodes
        if "JobPosting" in str(node.get("@type"))
    ], broken


def _objects(script: str) -> Iterator[Node]:
    """The outermost objects, whether a list, a comment or CDATA surrounds them."""
    position = 0
    while (position := script.find("{", position)) >= 0:
        value, position = _DECODER.raw_decode(script, position)
        yield value


def _nodes(value: Any) -> Iterator[Node]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _nodes(each)


def _follow(value: Any, named: dict[str, Node]) -> Any:
    """In a @graph, the employer or the place is often only a reference to another node."""
    if isinstance(value, list):
        return [_follow(each, named) for each in value]
    return named[str(value["@id"])] if isinstance(value, dict) and "@id" in value else value


def read_microdata(html: str) -> list[Node]:
    """The postings, in the shape of JSON-LD."""
    # Unlike Scrapy's selector, a plain parser limits nesting, and so the recursion below.
    tree = Selector(root=etree.HTML(html.encode(), etree.HTMLParser(encoding="utf-8")), type="html")
    return [_item(posting.xpath("*")) for posting in tree.css("[itemtype*=JobPosting]")]


def _item(elements: list[Selector]) -> Node:
    item: Node = {}
    for element in _properties(elements):
        for name in element.attrib.get("itemprop", "").split():
            item.setdefault(name, []).append(_value(element, name))
    return item


def _properties(elements: list[Selector]) -> Iterator[Selector]:
    for element in elements:
        yield element
        if "itemscope" not in element.attrib:
            yield from _properties(element.xpath("*"))


def _value(element: Selector, name: str) -> Node | str:
    if "itemscope" in element.attrib:
        return _item(element.xpath("*"))
    stated = element.xpath("@content | @datetime | @value" + (" | @href" if name == "url" else "")).get()
    return stated or "".join(element.xpath("node()").getall())
