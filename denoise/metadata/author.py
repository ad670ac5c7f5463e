"""Who wrote a page, from what it declares or from its byline."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lxml.etree import _Element

from denoise.metadata.byline import Byline, Text
from denoise.metadata.title import SiteNames
from denoise.page.declared import Declared, text_of, tidy

_MAX_NAME = 60
_MAX_AUTHORS = 10
_ELEMENTS_AFTER_HEADLINE = 30
_NAMES = ("citation_author", "dc.creator", "dcterms.creator", "parsely-author", "sailthru.author", "article:author")

# The patterns for labels are matched against lower-cased lines.
_HAS_LABEL = re.compile(r"by\b|[:：/／丨]|者|文|发表|^(?:von|par|por|door|oleh) |g von")
_LABEL = re.compile(
    r"(?:^|[|·•,\d] ?|[ap]m )"
    r"(?:(?:(?:written|posted|post|published|submitted|reported|story|words|text|opinion|analysis|started) ?)?by\b:?"
    r"|(?:author|autor|auteur|autore|автор|текст|tekst|penulis|yazar)s? ?:) ?"
    r"|^(?:(?:beitrag )?von|par|por|door|oleh) "
)
_HAN_BYLINE = re.compile(
    r"(?:(?:作 ?者|撰文|撰稿|著者|(?<![\u4e00-\u9fff])文) ?[:：/／|丨]|[记記]者[ :：]|[╱／][记記]者) ?"
    r"([^|,，()（）【】\[\]/／]{2,60})"
    r"|^(\S{2,20}?) ?发表于"
)
# Chinese news names its reporters in brackets at the start or the end of the text.
_REPORTERS = re.compile(r"[(（〔【][^()（）]{0,8}?[记記]者 ?([\u4e00-\u9fff 、]{2,24})[)）〕】／]")
_AFTER_HAN_NAMES = re.compile(
    r"[来來]源|出[处自]|[发發][布佈表]|时间|日期|(?:责任)?编辑|[报報][道導]|通讯员|实习|實習|摄影"
    r"| ?\b\d{4}\b| [^ :：]{0,4} ?[:：]"
)
_AFTER_NAME = re.compile(
    r" ?[|·•⋅»(（\[]|(?<=[a-z]{4})\. "
    r"| [-–—/] |,? (?:[oO]n|[iI]n|at|for|am|le|[uU]pdated|[pP]ublished|[pP]osted)\b|,? \d"
    r"|,? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d|,? (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
)
# "Ada Example, Science Editor", unlike "Example, Ada" and "Ada Example, Bo Sample".
_ROLE = re.compile(
    r"(?<=\w), (?:\S+$|(?:[\w.&]+ ){0,4}"
    r"(?:Editor|Writer|Reporter|Correspondent|Officer|CEO|News|Press|Times|Herald)\b|The )"
)
_NO_NAME = re.compile(
    r"^[\W\d]*$|^\d+ |[@:：<{=]|\.(?:com|net|org)\b|^www\."
    r"|^(?:admin\w*|author|editor|user|staff|unknown|anonymous|null|none|undefined"
    r"|guest|webmaster|root|share|follow|comments?|佚名|未知|不详|匿名|本站|管理员)$"
)
_AUTHOR_MARKUP = re.compile(r"[aA]uthor(?<!has-author)(?<!no-author)(?!ity|iz)|[bB]yline|username")
_OTHER_CREDIT = re.compile(r"©|copyright|powered|编辑|責?編|责编|来源|版权")


def author_of(declared: Declared, site: SiteNames, byline: Byline, text: Text) -> str | None:
    """The authors' names, joined by semicolons."""
    for stated in _statements(declared, byline, text):
        names = [name for line in islice(stated, _MAX_AUTHORS) if (name := _name_in(line)) and name not in site]
        if names:
            return "; ".join(dict.fromkeys(names))
    return None


def _statements(declared: Declared, byline: Byline, text: Text) -> Iterator[Iterable[str]]:
    """Each source's names, the most trustworthy source first."""
    yield from (declared.names(work.get("author")) for work in declared.works)
    yield from _labelled(byline.below + byline.above)
    yield from (declared.values(name) for name in _NAMES if name in declared.metas)
    yield (name for name in declared.values("author")[:_MAX_AUTHORS] if _is_credited(name, declared, text))
    if byline.heading is not None:
        yield from _marked(byline.heading)
    if reporters := _REPORTERS.search(byline.prose_ends):
        yield from _labelled([f"记者 {reporters[1]}"])
    yield from _labelled(byline.closing)


def _labelled(lines: list[str]) -> Iterator[list[str]]:
    for i, line in enumerate(lines):
        if not _HAS_LABEL.search(lower := line.lower()):
            continue
        if not line.isascii() and (han := _HAN_BYLINE.search(line)):
            names = tidy(_AFTER_HAN_NAMES.split(han[1] or han[2], 1)[0])
            parts = re.split("[ 、]", names)
            yield parts if all(2 <= len(part) <= 3 and not part.isascii() for part in parts) else [names]
        elif label := _LABEL.search(lower):
            name = _name_in(tidy(line[label.end() :] or "".join(lines[i + 1 : i + 2])))
            # "By using this site" and "Par thème" are no bylines.
            if name and (_is_capitalised(name) or (" " not in name and not label[0].startswith(("par", "por")))):
                yield [name]


def _is_credited(name: str, declared: Declared, text: Text) -> bool:
    """<meta name=author> often holds a login, a desk editor, the site or the makers of its software."""
    if name in declared.title:
        return False
    line = next((line for line in text.lines if name in line), None)
    if line is None:
        return 1 <= name.count(" ") <= 2 and _is_capitalised(name)
    return not _OTHER_CREDIT.search(line[: line.index(name)].lower())


def _marked(heading: _Element) -> Iterator[list[str]]:
    """The texts of the innermost elements just after the headline whose markup says "author"."""
    for element in islice(_following(heading), _ELEMENTS_AFTER_HEADLINE):
        if _is_marked(element):
            inner = [*islice(element.iterdescendants(), 12)]
            yield from ([text_of(part)] for part in inner if "name" in part.get("class", ""))
            if not any(map(_is_marked, inner)):
                yield [text_of(element)]


def _is_marked(element: _Element) -> bool:
    markup = element.get("class", "")[:200] + element.get("itemprop", "")
    if element.tag == "a":
        markup += "author" if "/author/" in element.get("href", "") else element.get("rel", "")
    return bool(markup and _AUTHOR_MARKUP.search(markup))


def _following(element: _Element) -> Iterator[_Element]:
    for start in (element, *islice(element.iterancestors(), 4)):
        for sibling in start.itersiblings():
            yield from sibling.iter()


def _name_in(text: str) -> str | None:
    if label := _LABEL.search(text.lower()):
        text = text[label.end() :]
    name = _AFTER_NAME.split(text, 1)[0]
    if (role := _ROLE.search(name)) and " " in name[: role.start()]:
        name = name[: role.start()]
    name = name.strip(" ,;-–—|/")
    return name if len(name) <= _MAX_NAME and name.count(" ") < 8 and not _NO_NAME.search(name.lower()) else None


def _is_capitalised(name: str) -> bool:
    return name[0].isupper() and name.rpartition(" ")[2][0].isupper()
