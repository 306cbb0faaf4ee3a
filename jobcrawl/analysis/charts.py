"""The report's charts, as SVG that needs no script. They take their colours and fonts from the page.

No board's text comes here: names stay in the page's tables, where the browser can measure them.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import pygal
from lxml import etree
from markupsafe import Markup

from jobcrawl.analysis.figures import Week
from jobcrawl.analysis.groups import Group
from jobcrawl.analysis.summary import whole
from jobcrawl.analysis.words import Words

_MOST_LABELS = 6
_INSET = 0.02 / 1.04  # pygal leaves 2% around a plot, which would shift the bars off their rows


def pay_ranges(groups: Sequence[Group], lowest: float, highest: float) -> Markup:
    """A bar from P25 to P75 beside each row of a table."""
    pays = [group.pay or (lowest, lowest, lowest) for group in groups]
    series = {
        "blank": [p25 - lowest for p25, _, _ in pays],
        "lower": [median - p25 for p25, median, _ in pays],
        "upper": [p75 - median for _, median, p75 in pays],
    }
    return _beside_rows(series, highest - lowest)


def vacancy_bars(groups: Sequence[Group]) -> Markup:
    return _beside_rows({"upper": [group.vacancies for group in groups]}, groups[0].vacancies)


def weekly(weeks: Sequence[Week], figure: str, words: Words) -> Markup:
    """A bar a week. One that is no measure of the market is grey, in a column hatched by its coverage."""
    values = [getattr(week, figure) or 0 for week in weeks]
    top = max(*values, 4) * 1.15
    labels = [words["text"]["day"].format(day=week.monday) for week in weeks]
    chart = pygal.StackedBar(
        width=440,
        height=210,
        margin=4,
        range=(0, top),
        min_scale=3,
        max_scale=5,
        value_formatter=whole,
        x_labels=labels,
        x_labels_major=labels[:: -1 if len(labels) <= _MOST_LABELS else -2],
        show_minor_x_labels=False,
        truncate_label=-1,
        print_values=True,
        print_zeroes=False,
        formatter=_saying(""),
    )
    series: dict[str, list[Any]] = defaultdict(
        lambda: [0] * len(weeks), upper=[0] * len(weeks), doubtful=[0] * len(weeks)
    )
    for place, (week, value) in enumerate(zip(weeks, values, strict=True)):
        # The first baseline is the starting point. A later one is a jump that the market did not make.
        is_sound = week.is_sound(figure) or (week.coverage == "baseline" and place == 0 and value > 0)
        series["upper" if is_sound else "doubtful"][place] = value
        if not is_sound:
            name = words["coverage"][week.coverage] if value < top / 2 else ""
            series[f"shade {week.coverage}"][place] = {"value": top - value, "formatter": _saying(name)}
    return _rendered(chart, series, {"role": "img", "aria-label": words["title"][figure]})


def _saying(text: str) -> Callable[[float], str]:
    return lambda _: text


def _beside_rows(series: dict[str, list[Any]], highest: float) -> Markup:
    chart = pygal.HorizontalStackedBar(margin=0, range=(0, highest), show_x_labels=False, show_y_labels=False)
    chart.add_xml_filter(lambda svg: _cropped(svg, chart))
    bottom_up = {name: values[::-1] for name, values in series.items()}
    return _rendered(chart, bottom_up, {"preserveAspectRatio": "none", "aria-hidden": "true"})


def _cropped(svg: Any, chart: pygal.Graph) -> Any:
    box = [side * share for share in (_INSET, 1 - 2 * _INSET) for side in (chart.width, chart.height)]
    svg.set("viewBox", " ".join(f"{number:.2f}" for number in box))
    return svg


def _rendered(chart: pygal.Graph, series: dict[str, list[Any]], attributes: dict[str, str]) -> Markup:
    """Each series gets its name as its class."""
    for name, values in series.items():
        chart.add(name, values)

    def for_the_page(svg: Any) -> Any:
        etree.strip_elements(svg, "{*}defs", "{*}title", "{*}desc", etree.Comment)
        for number, name in enumerate(series):
            for group in svg.xpath(f"//*[contains(@class, 'serie-{number} ')]"):
                group.set("class", name)
        del svg.attrib["id"]
        svg.attrib.update(attributes)
        return svg

    chart.add_xml_filter(for_the_page)
    return Markup(chart.render(disable_xml_declaration=True, show_legend=False, css=[], js=[]))
