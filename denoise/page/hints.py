"""What an element's tag, class, id and role suggest about it. These are evidence for the model, never rules."""

import re
from enum import IntFlag, auto
from functools import lru_cache


class Hint(IntFlag):
    ARTICLE = auto()
    BODY = auto()
    MAIN = auto()
    COMMENT = auto()
    FORUM = auto()
    PRODUCT = auto()
    MENU = auto()
    HEADER = auto()
    FOOTER = auto()
    SIDEBAR = auto()
    RELATED = auto()
    SHARING = auto()
    BYLINE = auto()
    ADVERT = auto()
    POPUP = auto()
    FORM = auto()
    CAPTION = auto()
    TITLE = auto()
    LIST = auto()
    QUOTE = auto()
    CONCEALED = auto()


# Each alternative starts with two plain letters.
_WORDS = {
    Hint.ARTICLE: r"article|artic|^arti|^art$|entry|story|^post$|^blog|^news$|detail|document|markdown|prose|^rte$",
    Hint.BODY: r"body|text$|^text.|txt|content|^cont?$|^cnt$|zoom|editor|wysiwyg|paragraph|descr|^desc$|abstract|intro",
    Hint.MAIN: r"^main(?!nav|menu)|primary$",
    Hint.COMMENT: r"comment(?!ary)|^cmt|disqus|respond|review|pinglun|feedback|testimonial|koment",
    Hint.FORUM: r"forum|thread|topic|message|^msg|^post.|repl(y|ies)|answer|question|bbs|floor|discuss|cooked",
    Hint.PRODUCT: r"product|price|^sku|^spec(s|ification)|goods|feature|param|faq|accordion|ingredient|recipe",
    Hint.MENU: r"nav|menu|crumb|^bread|^toc|pagina|^pager|paging|toolbar|dropdown|^tabs$|skip|^location$|filter|sort",
    Hint.HEADER: r"header|^head$|masthead|^top|^hd$|logo|^banner$",
    Hint.FOOTER: r"footer|^foot$|^ft$|bottom$|copyright|contentinfo|legal|disclaim|colophon|statement",
    Hint.SIDEBAR: r"side(?<!inside)|widget|^rail|complementary|secondary|^right|^left",
    Hint.RELATED: r"relat|recomm|popular|trending|^more|^hot|latest|recent|teaser|^prev$|previous|^next|similar|^rank"
    r"|^also|^most|outbrain|taboola|upsell|xiangguan|tuijian",
    Hint.SHARING: r"shar(e|ing)|social|follow|^like|^print|facebook|twitter|weixin|weibo|qrcode|addthis|^tools?$"
    r"|actions?$|vote|rating|react|button|^btn",
    Hint.BYLINE: r"byline|author|^autor|meta|^date|date$|^time|posted|publish|^source|^tags?$|categor|^info$|^bio$|user"
    r"|profile|avatar|^sig$|signature|keyword|^stats?$|member|^edit(ed)?$",
    Hint.ADVERT: r"^ads?$|^adv|^adsby|sponsor|promo|^cta$|newsletter|subscri|signup|donat|paywall|^gg$",
    Hint.POPUP: r"cookie|consent|gdpr|modal|popup|^pop$|overlay|dialog|tooltip|onetrust|drawer|offcanvas"
    r"|lightbox|toast",
    Hint.FORM: r"^form|form$|login|search|regist|signin|cart|contact",
    Hint.CAPTION: r"caption|credit|figure|photo|gallery|^image|^img|^pic|video|slide|carousel|swiper",
    Hint.TITLE: r"title|headline|heading|^tit$|subject|hero",
    Hint.LIST: r"list|^items?$|^cards?$|^grid|result|excerpt|summary|^tile",
    Hint.QUOTE: r"quot",
    Hint.CONCEALED: r"hidden|^hide$|^sr$|^reader$|invisible|^none$|mobile|noprint|^collapse$",
}
_TAGS = {
    Hint.ARTICLE: "article",
    Hint.MAIN: "main",
    Hint.MENU: "nav menu",
    Hint.HEADER: "header",
    Hint.FOOTER: "footer",
    Hint.SIDEBAR: "aside",
    Hint.SHARING: "button",
    Hint.BYLINE: "time address",
    Hint.POPUP: "dialog",
    Hint.FORM: "form label fieldset",
    Hint.CAPTION: "figure figcaption",
    Hint.QUOTE: "blockquote",
}
_PATTERNS = {hint.value: re.compile(pattern) for hint, pattern in _WORDS.items()}
_STARTS = [(start, hint.value) for hint in _WORDS for start in re.findall(r"(?:^|\|)\^?([a-z]{2})", _WORDS[hint])]
_HINTS_BY_START = {start: {hint for other, hint in _STARTS if other == start} for start in dict(_STARTS)}

HINTS_OF_TAG = {name: hint.value for hint, names in _TAGS.items() for name in names.split()}


@lru_cache(maxsize=1 << 16)
def hints_of_word(word: str) -> int:
    """Of one lower-case word of a class, id, role or itemprop."""
    candidates = {hint for at in range(len(word) - 1) for hint in _HINTS_BY_START.get(word[at : at + 2], ())}
    return sum([hint for hint in candidates if _PATTERNS[hint].search(word)])
