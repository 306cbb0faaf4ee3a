import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.errors import BadInput
from jobcrawl.search.cities import NATIONWIDE, all_cities, find_city, provinces, search_cities
from tests.support.shell import SHARED, needs_shared

SPELLINGS = {
    "北京": [
        "北京",
        "北京市",
        "beijing",
        "Bei Jing",
        "ＢＥＩＪＩＮＧ",
        "Běijīng",
        " 北京\r\n",
        "beijing shi",
    ],
    "西安": ["xi'an", "Xi’an", "xian"],
    "延边": ["延边", "延边州", "延边朝鲜族自治州"],
    "喀什": ["喀什地区", "kashi"],
    "吉林": ["吉林", "吉林市"],
    "全国": ["全国", "nationwide"],
    "苏州": ["suzhou"],
    "福州": ["fuzhou"],
    "重庆": ["chongqing"],
    "厦门": ["xiamen"],
    "长沙": ["changsha"],
    "长春": ["changchun"],
    "长治": ["changzhi"],
    "六安": ["lu'an"],
    "蚌埠": ["bengbu"],
    "亳州": ["bozhou"],
    "朝阳": ["chaoyang"],
    "漯河": ["luohe"],
    "昌都": ["changdu"],
    "吕梁": ["lüliang", "lvliang"],
    "香港": ["Hong Kong"],
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_city_is_found_however_it_is_spelt(name):
    assert {find_city(text).name for text in SPELLINGS[name]} == {name}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("杭洲", "Did you mean 杭州"),
        ("株州", "Did you mean 株洲"),
        ("深训", "Did you mean 深圳"),
        ("shenzen", "Did you mean 深圳"),
        ("taizhou", "泰州 .* or 台州"),
        ("yulin", "玉林 .* or 榆林"),
        ("yichun", "宜春 .* or 伊春"),
        ("广东", "province.*广州,深圳"),
        ("guangdong", "province.*广州,深圳"),
        ("吉林省", "province.*长春"),
        ("海南", "province.*海口"),
        ("广西壮族自治区", "province.*南宁"),
        ("浦东", "district.*上海"),
        ("昆山", "district.*苏州"),
        ("长沙县", "district.*长沙"),
        ("朝阳区", "district.*北京.*长春"),
        ("北京 上海", "commas between cities: 北京,上海"),
        ("", "no city"),
    ],
)
def test_what_is_not_one_city_is_refused_with_help(text, message):
    with pytest.raises(BadInput, match=message):
        find_city(text)


@given(st.text())
def test_any_text_gives_a_city_or_a_printable_message(text):
    try:
        assert find_city(text).codes
    except BadInput as error:
        assert str(error).isprintable()


def test_every_city_has_its_own_name_and_codes_and_a_province():
    cities = all_cities()
    assert NATIONWIDE not in cities
    assert all(find_city(city.name) is city and city.province in provinces() for city in cities)
    codes = [pair for city in cities for pair in city.codes.items()]
    assert len(codes) == len(set(codes))


def test_a_district_has_one_name_and_each_boards_code():
    assert find_city("上海").districts["浦东新区"] == {"boss": "310115", "51job": "021000", "zhilian": "2031"}
    assert set(find_city("苏州").districts["苏州工业园区"]) == {"51job", "zhilian"}


def dictionary(board):
    return json.loads((SHARED / "boards" / board / "cities.json").read_text(encoding="utf-8"))


@needs_shared
def test_the_codes_are_those_of_the_boards_dictionaries():
    job51 = {name: city["code"] for name, city in dictionary("51job")["cities"].items()}
    for name in ("昆山", "常熟", "太仓", "张家港"):
        assert find_city("苏州").districts[f"{name}市"]["51job"] == job51.pop(name)
    zhilian = {name.split("/")[0]: code for name, code in dictionary("zhilian")["cities"].items()}
    for board, codes in {"boss": dictionary("boss"), "51job": job51, "zhilian": zhilian}.items():
        assert {name: find_city(name).codes[board] for name in codes} == {n: str(c) for n, c in codes.items()}


@needs_shared
@pytest.mark.parametrize("board", ["51job", "zhilian"])
def test_the_provinces_cover_the_country(board):
    ours = [codes[board] for codes in provinces().values() if board in codes]
    assert sorted(ours) == sorted(dictionary(board)["provinces"].values())


@pytest.mark.parametrize(
    ("text", "names"),
    [("hangz", ["杭州"]), ("昆山", ["苏州"]), ("suzhou", ["苏州", "宿州"]), ("北京市", ["北京"])],
)
def test_cities_are_searched_by_any_part(text, names):
    assert [city.name for city in search_cities(text)] == names


def test_the_command_lists_searches_and_refuses(shell):
    everything, province, mistake = map(
        shell.finish, [shell.start("cities"), shell.start("cities", "浙江"), shell.start("cities", "杭洲")]
    )
    assert len(everything.stdout.splitlines()) == len(["header", NATIONWIDE, *all_cities()])
    assert province.stdout.splitlines()[1].split() == ["杭州", "hangzhou", "浙江", "boss", "51job", "zhilian"]
    assert mistake.returncode == 2
    assert "杭州" in mistake.stderr
