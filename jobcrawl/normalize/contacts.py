"""Masks what would let someone reach a person: numbers, addresses, ids and a contact's name."""

import re

_FLAGS = re.ASCII | re.IGNORECASE | re.VERBOSE
_GAP = r"[ .·\-－–—]{0,3}"
_LEAD = r"[ :：=是为】)）(（]{0,4}(?:(?<=[:：])\n)?"  # between a label and its value

_EMAIL = re.compile(
    r"""(?<![\w.+-]) [\w.+-]++ (?:
        (?:\ ?@\ ?|\ ?[(\[（]at[)\]）]\ ?) (?:[a-z0-9-]{1,63}\.){1,5} [a-z]{2,10}
      | \# (?:[a-z0-9-]{1,63}\.){1,5} (?:com|cn)\b
    )""",
    _FLAGS,
)

_AREA_CODE = r"(?:10|2\d|[3-9]\d\d)"
_PHONE = re.compile(
    rf"""(?=[\d(（+]) (?<!\d) (?:
        (?:[(（]?(?:\+|00)?86[)）]?{_GAP})? 1[3-9]\d (?: {_GAP}\d{{4}}{_GAP}\d{{4}} | \d[ ]\d{{3}}[ ]\d{{4}} )
      | 1[3-9]\d[ -]\d{{3}}[ -]\d{{5}} | 1[3-9]\d\d[ ]\d{{4}}[ ]\d{{3}} | 1[ -][3-9](?:[ -]\d){{9}}
      | (?: [(（]0{_AREA_CODE}[)）] | (?:0|\+86{_GAP}0?){_AREA_CODE} )
        {_GAP} [2-9]\d{{2,3}} {_GAP} \d{{4}} (?:(?:-|转|分机)\d{{1,5}})?
      | 400 (?: \d{{7}} | [ -]\d{{3}}[ -]\d{{4}} | [ -]\d{{4}}[ -]\d{{3}} )
      | \+[1-9]\d{{0,2}} [ -] \(?\d{{2,4}}\)? (?:[ -]?\d{{3,4}}){{1,2}} [ -]?\d{{3,4}}
    ) (?![\d元])""",
    _FLAGS,
)
# A number with no area code looks like any other, so it takes a label.
_LOCAL_PHONE = re.compile(
    rf"""((?:电话|座机|手机|热线|传真|致电|联系方式|微信|\b(?:tel|phone|[vw]x)) (?:号码?)? {_LEAD})
    \d{{3,4}} [ -]? \d{{4,9}} (?![\d元万人用+])""",
    _FLAGS,
)
_QQ = re.compile(
    rf"""((?:qq|扣扣|加q|\bq(?=[:：群])) 群? (?:号码?|\d(?=[:：]))? {_LEAD})
    [1-9]\d{{4,11}} (?![\d@万元])""",
    _FLAGS,
)

_WECHAT_WORD = r"(?:[微薇v]信|(?<![a-z])(?:wechat|weixin|[vw]x)(?![a-z]))"
# Without a colon, a 号 or a 加, only digits or an underscore tell an id from 微信JSSDK.
_WECHAT = re.compile(
    rf"""(
        {_WECHAT_WORD} (?:号码?|\ ?id\b|[ 】)）]?[:：]) {_LEAD}
      | {_WECHAT_WORD} {_LEAD} (?=[a-z]{{1,19}}(?:_|\d{{3}}))
      | (?<![增参]) 加我? (?:{_WECHAT_WORD}|微|v(?![a-z])) {_LEAD}
      | \b (?=wxid_)
    ) (?!https?:) [a-z][\w-]{{5,27}}+""",
    _FLAGS,
)

_SURNAME = (
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔汤]"
)
_HONORIFIC = "(?:先生|女士|小姐|老师|经理|主管|主任)"
_PERSON = f"{_SURNAME}(?:{_HONORIFIC}|[一-鿿]{{1,2}}(?:先生|女士|小姐))"
_PAUSE = r"[\n :：,，(（]{0,3}"
_LABEL = "(?:电话|联系|手机|微信|邮箱|地址)"
_MASK = r"\[(?:phone|email|wechat|qq)\]"
_CONTACT = re.compile(
    rf"""(联[系络]人(?:姓名)? [ 】]? [:：】] \ ?) (?:
        [一-鿿]{{1,6}}? {_HONORIFIC}
      | (?!人力|人事|招聘|行政|详见) (?:(?!{_LABEL})[一-鿿]){{2,4}}
      | (?:m[rs]s?\.?\ ?)? [a-z]{{2,20}}+ (?![:：]) (?:\ (?-i:[A-Z][a-z]++)(?![:：]))?
    )""",
    _FLAGS,
)
_PERSON_TO_CALL = re.compile(f"((?:联系(?:人|方式)?|致电|咨询|找|{_MASK}){_PAUSE}){_PERSON}")
_PERSON_BEFORE_MASK = re.compile(f"{_PERSON}(?={_PAUSE}{_LABEL}{{0,2}}{_LEAD}{_MASK})")

# One pass says which of the slow patterns above could match. It is quick because it begins with a set of
# rare characters; each branch then looks back at which one it was.
_HINT = re.compile(
    rf"""[0-9微薇vVwW联询找致] (?![、.，]\D) (?:
        (?P<number> (?<=\d) (?: \d\d (?:\d\d | [^\w\n]{{1,4}}\d{{4}}) | (?:[ -]\d){{10}} ) )
      | (?P<name> (?<=[联询找致]) (?= [系络]人 | .{{1,9}}{_HONORIFIC} ) )
      | (?P<wechat> (?i: (?<=[微薇v])信 | (?<=[vw])x | (?<=w)e(?:ixin|chat) | (?<=[加我][微v]) )
        (?= [^a-zA-Z]{{0,8}} [a-zA-Z] ) )
    )""",
    re.VERBOSE,
)
_DOMAIN_HINT = re.compile(r"\.(?i:com|cn)")


def mask_contacts(text: str) -> str:
    hints = {match.lastgroup for match in _HINT.finditer(text)}
    masked = text
    if "number" in hints:  # before e-mail, which would swallow the QQ of hr@example.comQQ:12345
        masked = _QQ.sub(r"\1[qq]", masked)
    if "@" in text or _DOMAIN_HINT.search(text):
        masked = _EMAIL.sub("[email]", masked)
    if "wechat" in hints:
        masked = _WECHAT.sub(r"\1[wechat]", masked)
    if "number" in hints:
        masked = _LOCAL_PHONE.sub(r"\1[phone]", _PHONE.sub("[phone]", masked))
    if "name" in hints or masked != text:
        masked = _PERSON_TO_CALL.sub(r"\1[name]", _CONTACT.sub(r"\1[name]", masked))
        masked = _PERSON_BEFORE_MASK.sub("[name]", masked)
    return masked
