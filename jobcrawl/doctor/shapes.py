"""Text reduced to its shape: `Li Lei 李雷 42` becomes `xx xxx 文文 00`."""

import re
from collections.abc import Iterable

# What tells one kind of page from another. No word that is not here, or a spider's marker, survives.
MARKUP = """
doctype html head title meta link style script noscript body main header footer nav section div span p a
img iframe form input button label textarea table tr td ul li h1 h2 h3 br class id name content charset
utf-8 href src type rel action http https www com cn js css json var function window document location
cookie"""
FIREWALL = """
captcha geetest recaptcha turnstile cloudflare aliyun tencent waf nginx openresty tengine security verify
verification challenge slider robot human login passport access denied forbidden blocked error not found
bad gateway service unavailable too many requests maintenance zhipin zhaopin 51job"""
CHINESE = """
验证 安全 滑动 滑块 拖动 点击 人机 登录 注册 扫码 访问 请求 频繁 异常 受限 限制 禁止 拒绝 阻断 拦截
封禁 风险 账号 账户 环境 网络 系统 服务 维护 升级 繁忙 稍后 稍候 重试 错误 失败 过期 失效 页面 不存在
浏览器 职位 招聘"""


def shape(text: str) -> str:
    blanked = re.sub(r"[^\x00-\x7f]", "文", re.sub(r"\d", "0", text))
    return re.sub(r"[A-Za-z]", "x", re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", blanked))


def page_shape(page: str, markers: Iterable[str]) -> str:
    """Of anything that is not JSON. It needs no parser, so scripts and broken pages are no special case."""
    anywhere = "|".join(map(re.escape, [*markers, *CHINESE.split()]))
    words = "|".join([*MARKUP.split(), *FIREWALL.split()])
    pieces = re.split(rf"({anywhere}|(?<![A-Za-z0-9])(?i:{words})(?![A-Za-z0-9]))", page)
    return "".join(piece if index % 2 else shape(piece) for index, piece in enumerate(pieces))
