"""Masks what would let someone reach a person: numbers, addresses, ids and a contact's name."""

import re

_FLAGS = re.ASCII | re.IGNORECASE | re.VERBOSE
_GAP = r"[ .·\-－–—]{0,3}"
_LEAD = r"[ :：=是为】)）(（]{0,4}"

_EMAIL = re.compile(
    r"""(?<![\w.+-]) [\w.+-]++ (?:
        (?:\ ?@\ ?|\ ?[(\[（]at[)\]）]\ ?) (?:[a-z0-9-]{1,63}\.){1,5} [a-z]{2,10}
      | \# (?:[a-z0-9-]{1,63}\.){1,5} (?:com|cn)\b
    )""",
    _FLAGS,
)
_PHONE = re.compile(
    rf"""(?<![0-9])(?<![0-9]\.[0-9]\.) (?:
        (?:[(（]?(?:\+|00)?86[)）]?{_GAP})? 1[3-9]\d (?: {_GAP}\d{{4}}{_GAP}\d{{4}} | \d\ \d{{3,4}}\ \d{{3,4}} )
      | (?: [(（]0(?:10|2\d|[3-9]\d\d)[)）] | (?:0|\+86{_GAP}0?)(?:10|2\d|[3-9]\d\d) )
        {_GAP} [2-9]\d{{2,3}} {_GAP} \d{{4}} (?:(?:-|转|分机)\d{{1,5}})?
      | 400 (?: \d{{7}} | [ -]\d{{3}}[ -]\d{{4}} | [ -]\d{{4}}[ -]\d{{3}} )
      | \+[1-9]\d{{0,2}} [ -] \(?\d{{2,4}}\)? (?:[ -]?\d{{3,4}}){{1,2}} [ -]?\d{{4}}
    ) (?![0-9元])""",
    _FLAGS,
)
_LABELLED_PHONE = re.compile(
    rf"((?:电话|座机|手机|热线|传真|致电|联系方式|\btel|\bphone)(?:号码?)?{_LEAD}) \d{{3,4}}[ -]?\d{{4,9}}(?![0-9元])",
    _FLAGS,
)
_QQ = re.compile(
    rf"((?:qq|扣扣|加q|\bq(?=[:：群]))群?(?:号码?|\d(?=[:：]))?{_LEAD}) [1-9]\d{{4,11}}(?![0-9@万元])", _FLAGS
)
_WECHAT_WORD = r"(?:[微薇威v]信|(?<![a-z])(?:wechat|weixin|[vw]x)(?![a-z]))"
# Without a colon, a 号 or a 加, only digits or an underscore tell an id from 微信JSSDK.
_WECHAT = re.compile(
    rf"""(
        {_WECHAT_WORD} (?: (?:号码?|\ ?id|[ 】)）]?[:：]) {_LEAD} | {_LEAD} (?=[a-z]{{1,19}}(?:_|\d{{3}})) )
      | (?<![增参])加我? (?:{_WECHAT_WORD}|微|v(?![a-z])) {_LEAD}
      | \b (?=wxid_)
    ) (?!https?:)[a-z][\w-]{{5,27}}+(?!@)""",
    _FLAGS,
)

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔汤"
)
_HONORIFIC = "(?:先生|女士|小姐|老师|经理|主管|主任)"
_PERSON = f"(?:[{_SURNAMES}](?:{_HONORIFIC}|[一-鿿]{{1,2}}(?:先生|女士|小姐))|欧阳{_HONORIFIC})"
_MASK = r"\[(?:phone|email|wechat|qq)\]"
_NEXT_LABEL = "电话|联系|手机|微信|邮箱|地址"
_CONTACT = re.compile(
    rf"""(
        (?:联系人|联络人)(?:姓名)?\ ?[:：]\ ?
    ) (?: [一-鿿]{{1,6}}?{_HONORIFIC} | (?:(?!{_NEXT_LABEL})[一-鿿]){{2,3}} | (?:m[rs]s?\.?\ ?)?[a-z]{{2,20}}(?:\ (?-i:[A-Z][a-z]+)\b(?![:：]))? )""",
    _FLAGS,
)
_PERSON_TO_CALL = re.compile(rf"((?:联系(?:人|方式)?|致电|咨询|找|{_MASK})[ :：,，(（]{{0,3}}){_PERSON}")
_PERSON_BEFORE_MASK = re.compile(
    rf"{_PERSON}(?=[ :：,，(（]{{0,3}}(?:(?:{_NEXT_LABEL}){{1,2}}{_LEAD})?{_MASK})"
)

# The outline of a text: digits are 0, letters small, what is not ASCII is ?, and gaps are closed.
_OUTLINE = bytes.maketrans(b"123456789QVWX", b"000000000qvwx")
_HINT = re.compile(rb"00000|0000\?+0000")


def mask_contacts(text: str) -> str:
    """Each pattern is slow, so it runs only on text that holds a cheap sign of it."""
    outline = text.encode("ascii", "replace").translate(_OUTLINE, b" -.")
    masked = text
    has_number = b"00000" in outline or b"0000?0000" in outline
    if has_number:
        masked = _QQ.sub(r"\1[qq]", masked)
    if "@" in text or b"com" in outline and ".com" in text or "#" in text and ".cn" in text:
        masked = _EMAIL.sub("[email]", masked)
    if has_number:
        masked = _LABELLED_PHONE.sub(r"\1[phone]", _PHONE.sub("[phone]", masked))
    masked = _WECHAT.sub(r"\1[wechat]", masked)
    if "联" in text:
        masked = _CONTACT.sub(r"\1[name]", masked)
    masked = _PERSON_BEFORE_MASK.sub("[name]", _PERSON_TO_CALL.sub(r"\1[name]", masked))
    return masked
