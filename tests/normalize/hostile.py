"""Repeated a million characters long, each of these makes a careless pattern take quadratic time."""

HOSTILE = [
    *("<", "<a ", "<a", "</a", "<!--", "<!a", "<script>", "<script ", "<a b=", "&", "&amp;", "&#1"),
    *(
        "1",
        "1 ",
        "138-",
        "a@",
        "a.",
        "a.com",
        "@a.a-",
        "微信",
        "微信a",
        "qq1",
        "联系人：",
        "找王",
        " ",
        "\x00",
    ),
]
