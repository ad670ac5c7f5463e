"""Who wrote a page, from what it declares or from its byline."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lxml.etree import _Element

from denoise.page.metadata.byline import Byline
from denoise.page.metadata.declared import Declared, text_of, tidy
from denoise.page.metadata.title import SiteNames

_MAX_NAME = 60
_MAX_AUTHORS = 10
_ELEMENTS_AFTER_HEADLINE = 50
_NAMES = ("citation_author", "parsely-author", "sailthru.author", "article:author", "dc.creator", "dcterms.creator")

_LABEL = (
    r"(?:(?:written|posted|published|submitted|reported|story|words|started) )?by\b:?"
    r"|(?:author|autor|auteur|autore|автор|текст|tekst|penulis|yazar)s? ?:"
)
_LABELLED = re.compile(rf"(?:^|[|·•,\d] ?|[ap]m )(?:{_LABEL}|^(?:von|par|por|door|oleh) ) ?(.*)", re.IGNORECASE)
_LEADING_LABEL = re.compile(rf"^(?:{_LABEL}|(?:作者|文|记者|記者) ?[:：/]) ?", re.IGNORECASE)
_HAN_LABELLED = re.compile(
    r"(?:(?:作 ?者|撰文|撰稿|著者|(?<![\u4e00-\u9fff])文) ?[:：/／|丨]|[记記]者[ :：]) ?"
    r"((?![^\s:：]{0,4}[:：])[^\s:：|,，()（）【】\[\]/]{2,20}?(?: [\u4e00-\u9fff]{2,3}?)*?)"
    r"(?=$|[|,，()（）【】\[\]/]|来源|來源|时间|发布|编辑|报道|報導| (?![\u4e00-\u9fff]{2,3}(?: |$|[)）])))"
)
# What follows a name in a byline.
_AFTER_NAME = re.compile(
    r" ?[|·•»(（]| [-–—/] |,? (?:on|in|at|for|am|le|updated|published|posted|last)\b|,? \d"
    r"|,? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"^\W*\d*\W*$|[@:：<{]|\.(?:com|net|org)\b|^www\.|^(?:admin\w*|author|editor|user|staff|unknown|anonymous|null|none"
    r"|undefined|guest|webmaster|root|佚名|未知|不详|匿名|本站|管理员)$",
    re.IGNORECASE,
)
_AUTHOR_MARKUP = re.compile(r"author|byline|writer|username", re.IGNORECASE)


def author_of(declared: Declared, site: SiteNames, byline: Byline) -> str | None:
    """The authors' names, joined by semicolons."""
    for stated in _statements(declared, byline):
        names = [name for text in islice(stated, _MAX_AUTHORS) if (name := _name_in(text)) and name not in site]
        if names:
            return "; ".join(dict.fromkeys(names))
    return None


def _statements(declared: Declared, byline: Byline) -> Iterator[Iterable[str]]:
    """Each source's names, the most trustworthy source first."""
    yield from (declared.names(work.get("author")) for work in declared.works)
    yield from (declared.values(name) for name in _NAMES if name in declared.metas)
    yield from _labelled(byline.below + byline.above)
    yield declared.values("author")
    if byline.heading is not None:
        yield from _marked(byline.heading)
    yield from _labelled(byline.closing)


def _labelled(lines: list[str]) -> Iterator[list[str]]:
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if not line.isascii() and (han := _HAN_LABELLED.search(line)):
            yield tidy(han[1]).split() if not han[1].isascii() else [han[1]]
        elif label := _LABELLED.search(line):
            name = _name_in(tidy(label[1] or following))
            # "By using this site you agree" is no byline.
            if name and (" " not in name or (name[0].isupper() and name.rpartition(" ")[2][0].isupper())):
                yield [name]


def _marked(heading: _Element) -> Iterator[list[str]]:
    """The texts of the innermost elements just after the headline whose markup says "author"."""
    for element in islice(_following(heading), _ELEMENTS_AFTER_HEADLINE):
        if _is_marked(element):
            inner = islice(element.iterdescendants(), 12)
            yield from ([text_of(part)] for part in inner if part.tag == "a" or "name" in part.get("class", ""))
            yield [text_of(element)]


def _is_marked(element: _Element) -> bool:
    return bool(_AUTHOR_MARKUP.search(" ".join(element.values())[:300]))


def _following(element: _Element) -> Iterator[_Element]:
    for start in (element, *islice(element.iterancestors(), 4)):
        for sibling in start.itersiblings():
            yield from sibling.iter()


def _name_in(text: str) -> str | None:
    name = _AFTER_NAME.split(_LEADING_LABEL.sub("", text), 1)[0].strip(" ,;-–—|/")
    is_name = len(name) <= _MAX_NAME and name.count(" ") < 8 and not _NO_NAME.search(name)
    return name if is_name else None
