import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.normalize.contacts import mask_contacts
from jobcrawl.normalize.text import clean_text
from tests.normalize import corpus
from tests.normalize.hostile import HOSTILE
from tests.support.shell import needs_shared


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<p>职责：</p><ul><li>写<b>代码</b><li>测试</ul>", "职责：\n写代码\n测试"),
        ("一<br>二<BR/>三<br />四", "一\n二\n三\n四"),
        ('<div style="a:b">List<String>，a<b and c>d</div>', "List<String>，a<b and c>d"),
        ("<style>p{}</style><script>a<b</script><!-- x -->正文<o:p></o:p><img src=x>", "正文"),
        ("R&amp;D&nbsp;&amp;amp;&#x4e2d;&lt;b&gt;", "R&D &中<b>"),
        ("&lt;p&gt;一&lt;/p&gt;&lt;p&gt;List&amp;lt;T&amp;gt;&lt;/p&gt;", "一\nList<T>"),
        ("⾯试⽤⼾，⻓期⻔⻚⻛⻅⻄⺠⻋⻘！（Ｊａｖａ）", "面试用户，长期门页风见西民车青！（Java）"),
        ("a\x00b\ud800c\u200b\x1b\x0bd\r\n\r\n e\u3000", "abc\nd\ne"),
        ("\uf0b7 熟悉", "• 熟悉"),
    ],
)
def test_text_is_made_plain(text, expected):
    assert clean_text(text) == expected


PHONES = [
    *("13812345678", "138-1234-5678", "138 1234 5678", "138.1234.5678", "138－1234－5678", "1381 234 5678"),
    *(
        "+86 13812345678",
        "+86-138-1234-5678",
        "(+86)13812345678",
        "１３８１２３４５６７８",
        "138\u200b12345678",
    ),
    *("1 3 8 1 2 3 4 5 6 7 8", "010-62345678", "01062345678", "(021)6234 5678", "（0571）88886666"),
    *("0755-2345678转801", "+86 21 6234 5678", "400-123-4567", "+1 415 555 0132", "138<b>1234</b>5678"),
]


@pytest.mark.parametrize("phone", PHONES)
def test_a_phone_number_is_masked(phone):
    assert clean_text(f"请拨{phone}。") == "请拨[phone]。"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("电话：62345678", "电话：[phone]"),
        ("电话：623-4567", "电话：[phone]"),
        ("13812345678/13912345678", "[phone]/[phone]"),
        ("发至hr.li+a@mail.example.com.cn，谢谢", "发至[email]，谢谢"),
        ("13812345678@163.com 12345678＠qq.com", "[email] [email]"),
        ("hr#example.com或hr(at)example.CN", "[email]或[email]"),
        ("hr@example.comQQ：12345678", "[email]：[qq]"),
        ("微信：lily_hr，VX:abcdef，加微信 lilyhr", "微信：[wechat]，VX:[wechat]，加微信 [wechat]"),
        ("微信号lilyhr 微信lily2024 加V：lilyhr", "微信号[wechat] 微信[wechat] 加V：[wechat]"),
        ("WeChat ID: lily-hr或wxid_a1b2c3", "WeChat ID: [wechat]或[wechat]"),
        ("<p>微信：</p><p>lilyhr</p><p>联系人：</p>王女士", "微信：\n[wechat]\n联系人：\n[name]"),
        ("微信13812345678", "微信[phone]"),
        ("QQ：123456，qq群 87654321，扣扣12345", "QQ：[qq]，qq群 [qq]，扣扣[qq]"),
        ("联系人：王女士", "联系人：[name]"),
        ("联系人：王小明电话：13812345678", "联系人：[name]电话：[phone]"),
        ("【联系人】Lily Wang", "【联系人】[name]"),
        ("有意者联系李经理，或找张先生面试", "有意者联系[name]，或找[name]面试"),
        ("13812345678（陈老师）", "[phone]（[name]）"),
        ("刘小姐 电话：13812345678", "[name] 电话：[phone]"),
    ],
)
def test_contact_details_are_masked(text, expected):
    assert clean_text(text) == expected
    assert clean_text(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "a<b，List<String>，Map<K, V>，vector<int>，x < 3 且 y > 4，熟悉<script>标签",
        "R&D，?a=1&param=2&copy=3，&notes;",
        "薪资13000-18000元，15000-150000，年薪150000-200000，400-800元，13000 15000 18000",
        "2024-01-15，20240115，2023.09-2024.06，09:00-18:00，0830-1200 1330-1800",
        "Python 3.11.4，vue@3.2.1，@Autowired，C#.NET，ISO 27001，GB/T 19001-2016，192.168.100.200",
        "微信小程序，微信JSSDK，微信 Android 客户端，wxPython，wxWidgets",
        "VxWorks653，WeChat Official Account",
        "QQ音乐，QQ 10000万用户，电话销售8000-12000，手机5000-8000元，销售手机6000-9000+提成",
        "联系人：人力资源部，维护联系人信息，联系项目经理，咨询产品经理，寻找高级经理",
        "编号202413812345678901，统一代码91310115138123456789",
    ],
)
def test_what_only_looks_like_markup_or_a_contact_is_kept(text):
    assert clean_text(text) == text


@given(st.text(st.characters() | st.sampled_from("<>&#;/p1\ud800")))
def test_the_result_holds_no_control_character_or_surrogate(text):
    assert not {unicodedata.category(c) for c in clean_text(text).replace("\n", "")} & {"Cc", "Cs"}


@pytest.mark.parametrize("unit", HOSTILE)
def test_a_number_is_masked_after_long_hostile_text(unit):
    assert clean_text(unit * (100_000 // len(unit)) + "。13812345678").endswith("。[phone]")


@needs_shared
def test_in_real_text_only_the_two_contacts_left_in_it_are_masked():
    texts = set(corpus.values("description") + corpus.values("title") + corpus.values("company"))
    texts.update(*corpus.values("tags"))
    changed = "".join(masked for text in texts if (masked := mask_contacts(text)) != text)
    assert sorted(re.findall(r"\[(phone|email|wechat|qq|name)]", changed)) == ["name", "phone"]
