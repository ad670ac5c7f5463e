"""The names in a credit, without its label and the job titles, places and dates that follow them."""

from __future__ import annotations

import re
from itertools import takewhile

import cython

from denoise.metadata.given_names import GIVEN_NAMES

_LONGEST_CREDIT = 200
_LONGEST_NAME = 60
_MAX_WORDS = 8

# Labels are matched against lower-cased text. A bare "by" counts only where a phrase starts, unlike "Photo by".
_BY = r"(?:by|von|oleh|przez|(?<!\b\d )(?:par|por|door))\b"
_CREDITED_WORK = (
    r"written|posted|posts?|published|submitted|report(?:ed|ing)?|story|words|text|opinion|analysis|started|asked|created"
    r"|articles?|review|commentary|interview|essay|authored|contributed|recipe"
    r"|geschrieben|verfasst|veröffentlicht|publiziert|erstellt|eingestellt|gepostet|gespeichert|eingereicht|aufgezeichnet"
    r"|\w*(?:beitrag|artikel|bericht|kommentar)|beiträge|kolumne|analyse|reportage|rezension|kritik|glosse|rezept|protokoll"
    r"|écrit|publié|rédigé|posté|recueillis|escrito|publicado|postado|geschreven|geplaatst|ditulis|napisan[eya]|dodan[eya]"
)
_AUTHOR_NOUN = (
    r"authors?|(?:gast)?autor(?:a|in|en|innen|\(en\)|[*:_/]in(?:nen)?)?|auteure?s?|autore|verfasser(?:in)?|writer|reporter"
    r"|автор(?:ы|\(ы\))?|penulis|szerző|kirjoittaja|yazar|(?:about the|über den|über die) aut\w+|thread starter"
)
_CLOCK = r"\d:\d\d(?: ?[ap]\.?m\.?)?(?: \(?(?:[a-z]{1,3}t|utc|mes?z|msk)(?:[+-][\d:]{1,5})?\)?)? "
_LABEL = re.compile(
    rf"(?:^|[|·•/,(–—] ?|- |\d\.? ?|[ap]m |uhr |{_CLOCK}|\b(?:{_CREDITED_WORK}) ?){_BY} ?[:—]? ?"
    rf"|(?:^(?:this entry was posted|posted|veröffentlicht|dieser \w+ wurde)|\d{{4}} (?:in|unter)) .*? (?:by|von) "
    r"|^(?:das (?:interview|gespräch) führten?|die fragen stellten?|text (?:und|and|&) \w+ (?:by|von)|a cura di) "
    rf"|(?:^|[|·•/,(.\d] ?)(?:{_AUTHOR_NOUN}|texte?(?: (?:und|and|&) \w+)?|words|interview|текст|tekst) ?: ?"
    rf"|^(?:{_AUTHOR_NOUN})$|^(?:di|scritto da|pubblicato da|skrevet av|skrivet av|av|af) "
)
# Every label has one of these. Looking for them is much faster than the patterns.
_CUES = (
    *("by", "von", "par ", "por ", "por:", "door ", "oleh", "przez", "di ", "o da ", "av ", "af ", "aut", "verfasser"),
    *("writer", "reporter", "text", "words", "interview", "tekst", "penulis", "yazar", "thread s"),
    *("gespräch f", "fragen st", "szerző", "kirjoittaja"),
)
_OTHER_SCRIPTS_CUES = ("автор", "текст", "者", "文", "供稿", "通讯员", "撰", "筆", "发表于", "기자", "報導", "报道")
_AFTER_NAMES = re.compile(
    r" ?[|｜·•⋅»→(（\[<@]|(?:(?<=[a-zß]{4})|(?<=[A-Z][a-z]{3})(?<!Prof)(?<!Dipl))\.(?: |$)"
    r"|\)|: | [-–—/+]+(?: |$)|—|,? \d|\d\d?[./]\d\d?[./]|20\d\d-\d\d-|//"
    r"|,? ?(?:[uU]pdated|[pP]ublished|[pP]osted|Last |[vV]eröffentlicht|[aA]ktualisiert|anzeigen|ansehen|schrieb|wrote)"
    r"|,? ?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
    r"|,? (?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|(?:Mon|Diens|Donners|Frei|Sams|Sonn)tag|Mittwoch)"
    r"|,? (?:on|in|at|am|um|im|unter|under|le|el|em|op|from|aus|für|On(?= \w)|In(?= \w))(?: |$)"
)
_CLAUSE_AFTER_NAME = re.compile(r" (?:[fF]or|of|is|ist|The|PhD|AP) ?\b.*")
# "Von unserer Redakteurin Ada Example" and "By our correspondent Ada Example".
_ROLE_BEFORE_NAME = re.compile(
    r"^(?:(?:unsere[mr]|[oO]ur) )?[\w-]*"
    r"(?:edakteur|orrespondent|eporter|itarbeiter|[aA]utor|anw[aä]lt)(?:in)? (?=\S+ \S)"
)
_LABEL_AGAINST_NAME = re.compile(r"(?:By|Von)(?=[A-Z][a-z]+ [A-Z])")
_FIRST_AND_LAST_NAME = re.compile(r"\S+ (?:\w\. )?\S+")
_BETWEEN_NAMES = re.compile(r" ?[,;、] ?(?:and |und )?| (?:and|AND|und|UND|et|y|e|en|i|и|&|with) ")
_PARTICLE_WORDS = "von van der den de del della da di do dos du la le zu ten al bin"
_PARTICLES = frozenset(_PARTICLE_WORDS.split())
_DEGREES = frozenset({"dr.", "dr", "prof.", "med.", "mag.", "sir"})
_DEGREE = re.compile(r"[A-Z.]{2,6}|Ph\.?D\.?|Jr\.?")
_ROLE_OR_BODY = re.compile(
    r"\b(?:editors?|writer|reporter|correspondent|contributor|columnist|officer|director|manager|president|founder|ceo"
    r"|expert|principal|analyst|engineer|specialist|read|view|all|our|head|chief|senior|staff|team|desk|news|report|press|times|herald|post|daily|journal|magazine?|mirror|citizen|sun|tribune|gazette"
    r"|media|online|blog|the|new york|los angeles"
    r"|university|institute|department|center|association|foundation|group|inc|llc|gmbh"
    r"|redakt\w+|\w*korrespondent\w*|\w*zeitung|\w*studio|ard|zdf|[nwm]dr)\b"
)
_NO_NAME = re.compile(
    r"^[\W\d]*$|^(?:\d+|visit|view|username) |[@:：<{=?!*【]|//|^www\.|^\S+\.(?:com|net|org|de)$"
    r"|^(?:mon|tue|wed|thu|fri|sat|sun|\w+day|published|updated|posted"
    r"|january|february|march|july|september|october|november|december)$"
    r"|^(?:admin\w*|authors?|autor(?:in)?|editor|user|super user|staff|unknown|unbekannt|anonym\w*|null|none|undefined"
    r"|guest|gast|webmaster|root|share|follow|comments?|name|by|von|home|rss|manufacturer|category|date|tags?|topic|title|posts?|beitrag|foto|фото|mail|email|anfang"
    r"|作者|佚名|未知|不详|匿名|暂无|无|本站|.*管理员|请.*|昵称|.*(?:登录|关注|发表于)"
    r"|.{0,4}(?:用户名|密 ?码|验证码|[账帐][号户]|邮箱|姓名|关键[字词]|搜索|标题|分享|打印|收藏|图集)"
    r"|口述|整理|[\d年月日]+)$"
)

_HAN_LABEL = re.compile(
    r"(?:(?:作 ?者|撰文|撰稿人?|供稿人?|通讯员|著者|筆者|執筆者?) ?[:：/／|丨]"
    r"|(?<![\u4e00-\u9fff])(?:图?文|文字) ?[:：/／|丨]|(?:[记記]者|通讯员)[ :：/]|[╱／][记記]者"
    r"|(?:^|(?<=[|｜]))作者 |(?<=[|｜] )作者(?![:：简介其的])) ?"
    r"([^|｜,，()（）【】\[\]/／]{2,60})"
    r"|^(?!本文)([\w.-]{2,20}?) ?发表于"
    r"|(?:^|[【 ])(?:[记記]者)?([\u4e00-\u9fff]{2,3}) ?[╱／/][\u4e00-\u9fff]{2,6}[报報][道導]"
    r"|([가-힣]{3})(?: 인턴| 선임)? 기자"
)
_AFTER_HAN_NAMES = re.compile(
    r"[来來稿]源|出[处自]|[发發][布佈表]|时间|日期|(?:责任|值班)?编辑|责编|文并[图摄]|[报報][道導]|通讯员"
    r"|实 ?习|實習|摄影|审核|点击|浏览|阅读|字号|《| ?\b\d{4}\b| [^ :：]{0,4} ?[:：]"
)
_HAN_LIST = re.compile(r"[\u3040-\u30fa\u4e00-\u9fff々]{1,4}(?:[ 、・]+[\u3040-\u30fa\u4e00-\u9fff々]{1,4})+")
_LONG_SURNAMES = frozenset(re.findall("..", "欧阳歐陽司马司馬上官诸葛諸葛司徒夏侯皇甫慕容令狐尉迟公孙东方端木长孙宇文"))
_BEFORE_HAN_NAMES = re.compile(r"^\S*(?:[记記]者|评论员) ?")


def lines_with_cues(text: str) -> list[int]:
    """The numbers of a text's lines that may have a label."""
    lower: str = text.lower()
    found: set[int] = set()
    cue: str
    for cue in _CUES if lower.isascii() else _CUES + _OTHER_SCRIPTS_CUES:
        at: cython.Py_ssize_t = lower.find(cue)
        while at >= 0:
            found.add(lower.count("\n", 0, at))
            at = lower.find(cue, at + 1)
    return sorted(found)


def after_label(text: str) -> str | None:
    """What follows a label such as "Posted by" or "Autorin:"; None if the text has no label."""
    label = _LABEL.search(text.lower()) or _LABEL_AGAINST_NAME.match(text)
    return text[label.end() :] if label else None


def han_names(text: str) -> list[str]:
    """The names after a label in Chinese or Japanese, or before one in Korean."""
    if text.isascii() or not (label := _HAN_LABEL.search(text)):
        return []
    credit = _AFTER_HAN_NAMES.split(_BEFORE_HAN_NAMES.sub("", label[label.lastindex or 0]), 1)[0].strip()
    # A name of two characters is often padded to the width of three.
    return list(filter(_is_name, [credit.replace(" ", "")] if len(credit) == 3 else [credit]))


def split_han_names(credit: str, language: str | None) -> list[str]:
    """A space parts two Chinese names, but a Japanese family name from its given name."""
    if not _HAN_LIST.fullmatch(credit):
        return [credit]
    names: list[str] = []
    for listed in re.split(" ?[、・] ?", credit):
        parts = listed.split()
        is_one = language == "ja" or not all(2 <= len(part) <= 3 and part not in _LONG_SURNAMES for part in parts)
        names += [listed] if is_one else parts
    return list(filter(_is_name, names))


def names_in(credit: str) -> list[str]:
    """ "Ada Example and Bo Sample, Science Editors | 3 May" gives two names."""
    credit = _AFTER_NAMES.split(credit[:_LONGEST_CREDIT], 1)[0].strip(' ,;-–—|/"~')
    credit = _ROLE_BEFORE_NAME.sub("", credit)
    if is_person(before := _CLAUSE_AFTER_NAME.sub("", credit)):
        credit = before
    first, *others = _BETWEEN_NAMES.split(credit)
    # A job title may follow a name with nothing between them.
    if has_given_name(first) and _ROLE_OR_BODY.search(first.lower()) and (name := _FIRST_AND_LAST_NAME.match(first)):
        return [name[0] if is_person(name[0]) else first]
    if others and is_person(first):
        # Titles and places follow the last name, so the first of them ends the list.
        return [first, *takewhile(is_person, (other for other in others if not _DEGREE.fullmatch(other)))]
    # "Example, Ada" and "Fish and Wildlife Service" are one name each.
    whole = first if credit.startswith(f"{first},") and (" " in first or len(others) > 1) else credit
    return [whole] if _is_name(whole) else []


def is_person(text: str) -> bool:
    """Whether the text has the shape of a person's full name."""
    words = [word for word in text.split(" ") if word.lower() not in _DEGREES]
    return (
        2 <= len(words) <= 5
        and all(word[:1].isupper() or word in _PARTICLES for word in words)
        and words[0][0].isupper()
        and words[-1][0].isupper()
        and all(word.replace("-", "").replace(".", "").replace("'", "").replace("’", "").isalpha() for word in words)
        and not _ROLE_OR_BODY.search(text.lower())
        and _is_name(text)
    )


def has_given_name(text: str) -> bool:
    first = next((word for word in text.lower().split(" ", 3) if word not in _DEGREES), "")
    return first.partition("-")[0] in GIVEN_NAMES


def _is_name(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and text.count(" ") < _MAX_WORDS and not _NO_NAME.search(text.lower())
