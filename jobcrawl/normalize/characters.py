"""Characters that come with text pasted from PDF and Word, and that defeat a search or a spreadsheet."""

import re
import unicodedata

# Each is followed by its Equivalent_Unified_Ideograph. NFKC knows only the Kangxi radicals, not these.
_SUPPLEMENT_RADICALS = (
    "⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺈刀 ⺉刂 ⺊卜 ⺋㔾 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺔彑 ⺕彐 ⺖忄 "
    "⺗心 ⺘扌 ⺙攵 ⺛旡 ⺜日 ⺝月 ⺞歺 ⺟母 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 ⺨犭 ⺩王 ⺫目 ⺬示 "
    "⺭礻 ⺯糹 ⺰纟 ⺱罓 ⺲罒 ⺳㓁 ⺴冗 ⺶羊 ⺹耂 ⺺肀 ⺻聿 ⺼肉 ⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻅见 "
    "⻆角 ⻈讠 ⻉贝 ⻋车 ⻌辶 ⻍辶 ⻎辶 ⻏邑 ⻐钅 ⻑長 ⻒镸 ⻓长 ⻔门 ⻖阝 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 "
    "⻝食 ⻟飠 ⻠饣 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 ⻱龜 ⻲亀 "
    "⻳龟 "
)
_LOOK_ALIKES = "\u2f00-\u2fd5\uf900-\ufad9０-９Ａ-Ｚａ-ｚ＠"
_SPACES = "\t\xa0\u2000-\u200a\u202f\u205f\u3000"
_LINE_BREAKS = "\r\x0b\x0c\x85\u2028\u2029"
_WINGDINGS_BULLETS = "\uf020-\uf0ff"
_UNSEEN = (
    "\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff"
)


def _each(ranges: str) -> list[str]:
    spans = re.findall("(.)(?:-(.))?", ranges)
    return [chr(code) for first, last in spans for code in range(ord(first), ord(last or first) + 1)]


_REPAIRS = {
    **dict.fromkeys(_each(_UNSEEN), ""),
    **dict.fromkeys(_each(_SPACES), " "),
    **dict.fromkeys(_each(_LINE_BREAKS), "\n"),
    **dict.fromkeys(_each(_WINGDINGS_BULLETS), "•"),
    **{character: unicodedata.normalize("NFKC", character) for character in _each(_LOOK_ALIKES)},
    **{pair[0]: pair[1] for pair in _SUPPLEMENT_RADICALS.split()},
    "\u2f3e": "户",  # NFKC gives the traditional 戶
}
_BROKEN = re.compile(f"[{''.join(_REPAIRS)}]")


def repair_characters(text: str) -> str:
    """Chinese punctuation stays as it is, which NFKC over the whole text would not allow."""
    return _BROKEN.sub(lambda match: _REPAIRS[match[0]], text.replace("\r\n", "\n"))
