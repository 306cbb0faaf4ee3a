import pytest

from jobcrawl.normalize.place import parse_place
from jobcrawl.search.cities import all_cities
from tests.normalize import corpus
from tests.support.shell import needs_shared

PLACES = {
    ("上海", "浦东新区"): [
        "上海·浦东·张江",
        "上海-浦东新区",
        "「上海·浦东」",
        "上海市 浦东新区",
        "浦东新区·张江",
    ],
    ("上海", "杨浦区"): ["上海上海杨浦区", "上海杨浦区同济大学-科技园赤峰路65号"],
    ("上海", ""): ["上海", "上海··", "上海·上海", "Shanghai, China", "中国·上海市", "上海··张江"],
    ("苏州", "昆山市"): ["昆山", "苏州·昆山", "苏州·昆山市", "江苏省昆山"],
    ("苏州", "苏州工业园区"): ["苏州·工业园区", "苏州·苏州工业园区"],
    ("金华", "义乌市"): ["义乌", "金华·义乌"],
    ("延边", "延吉市"): ["延边朝鲜族自治州·延吉市", "延吉"],
    ("宁波", ""): ["浙江省宁波", "浙江·宁波"],
    ("长春", "朝阳区"): ["吉林·长春·朝阳", "吉林省长春市朝阳区"],
    ("长沙", "长沙县"): ["长沙·长沙县", "长沙·长沙"],
    ("青岛", "市北区"): ["青岛·市北", "青岛市北区"],
    ("郑州", "管城回族区"): ["郑州·管城·商都路"],
    ("北京", "朝阳区"): ["北京·朝阳"],
    ("西安", "高新区"): ["西安·高新区"],
    ("大连", ""): ["大连中山路1号"],
    ("", ""): ["", "·", "广东省", "全国", "异地招聘"],
    ("远程办公", ""): ["远程办公"],
    ("San Francisco", ""): ["San Francisco, CA"],
}


@pytest.mark.parametrize("place", PLACES)
def test_a_place_has_one_spelling(place):
    assert {text: parse_place(text) for text in PLACES[place]} == dict.fromkeys(PLACES[place], place)


def test_every_district_of_the_table_keeps_its_name():
    places = [(city.name, name) for city in all_cities() if not city.within for name in city.districts]
    assert [place for place in places if parse_place("·".join(place)) != place] == []


@needs_shared
def test_nearly_all_real_places_are_cities_of_the_table():
    names = {city.name for city in all_cities()}
    cities = [parse_place(text)[0] for text in corpus.values("location_text")]
    assert sum(city in names for city in cities) > 0.995 * len(cities)
