"""Who wrote a page, from what it declares or from its byline."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from denoise.metadata.byline import Byline, usual_lines
from denoise.metadata.given_names import GIVEN_NAMES
from denoise.metadata.names import (
    after_label,
    han_names,
    has_given_name,
    is_person,
    lines_with_cues,
    names_in,
    split_han_names,
)
from denoise.metadata.site_names import SiteNames
from denoise.page.declared import Declared, tidy
from denoise.page.nodes import Node

_MAX_AUTHORS = 10
_LONGEST_LINE = 250
_LONGEST_TAG = 3000
_LINES_TO_AUTHOR_BOX = 12
_CATALOGUE_NAMES = ("citation_author", "dc.creator", "dcterms.creator")
_META_NAMES = (
    *_CATALOGUE_NAMES,
    "parsely-author",
    "byl",
    "byline",
    "article:author",
    "og:author",
    "article:author_name",
    "authors",
    "cxenseparse:author",
    "sailthru.author",
)
# Chinese news names its reporters in brackets at the start or the end of the text.
_REPORTERS = re.compile(r"[(（〔【][^()（）]{0,8}?(?:[记記]者|文/) ?([\u4e00-\u9fff 、]{2,24})(?<![攝摄])[)）〕】／]")
_HAN_NAMES = re.compile(r"[\u4e00-\u9fff]{2,3}(?:[ 、][\u4e00-\u9fff]{2,3})*")
# A summary may end in "Von Ada Example", and the text in "(Ada Example)".
_SIGNATURE = re.compile(r"[.!?“”\"] (?:\(([^()]{5,60})\)|(?:Von|By|Eine? \w+ von|Text:) ([^()]{5,60}))$")
_OPENING_CREDIT = re.compile(r"\(?(?:[Vv]on|By) ([^.:|–—)]{5,50}?) ?[.:|–—)]")
_ABOUT_THE_WRITER = re.compile(
    r"([^,:]{5,40}?) ist? (?:[\w-]+ ){0,4}\w*(?:olumnist|writer|ournalist|eporter|orrespondent|edakteur)"
)
_WEAK_LABEL = re.compile(r"(?:Par|Por|Di|A[vf]|Door) |Auth?or$")
_BETWEEN_FIELDS = re.compile(r" ?[|·•] ?| [-–—/] |(?<=\d{4}),? ")
_NOT_A_SIGNATURE = re.compile(
    r": |Review|AFP|Getty|Reuters|Unsplash|Flickr|[iI]mago|[pP]i[cx]|[fF]oto|[pP]hoto|[sS]tock"
)
_MARKS_AUTHOR = re.compile(
    r' (?:class|id|itemprop|rel|property|data-\w+id)="[^"]*?'
    r"(?:[aA]uthor(?<!has-author)(?<!no-author)(?!ity|i[zs]|-\d)|\b[aA]utor|[bB]yline|[uU]sername)"
    r'|href="[^"]*/[aA]ut(?:hors?|or|oren)[/-][^"]'
)
_MARKS_NAME = re.compile(r'rel="author|/aut(?:hors?|or|oren)/|itemprop="(?:author|name)|[nN]ame|\bfn\b|vcard')
_MARKS_OTHER_PART = re.compile(
    r'class="[^"]*?(?:[aA]uthor|yline)[-_]*(?:date|time|avatar|image|photo|desc|role|job|position|social|label|categ|tag)',
    re.IGNORECASE,
)
_CREDITS_HELPER = re.compile(
    r"(?:reviewed|edited|checked|photos?|powered|hosted|built|made|developed|designed|(?:web ?)?site) by:? $"
    r"|(?:design|theme|template|development|hosting|gestaltung|umsetzung|réalisation|技术支持|设计)"
    r"(?: by| von| par)? ?[:：]? ?$"
)
_OTHER_CREDIT = re.compile(
    r"©|copyright|powered|design|theme |(?:web ?)?site (?:created |built )?by"
    r"|last (?:post|edit|modif)|letzter|(?<!nd )(?<!& )(?:photo|foto)"
    r"|编辑|責?編|责编|来源|版权"
)


class Credit(NamedTuple):
    names: list[str]
    # The line that shows it, if one does.
    line: int | None = None


class _Mark(NamedTuple):
    node: Node
    line: int
    names: list[str]
    # Whether these are names for certain, and no section or job title in a byline.
    is_sure: bool


def author_of(
    declared: Declared, site: SiteNames, byline: Byline, habits: Mapping[str, float], language: str | None
) -> Credit:
    """A site's own name counts only if it could be a person's, and nobody else is named."""
    namesake = Credit([])
    for credited, line in _credits(declared, byline, habits):
        names = [name for credit in credited for name in split_han_names(credit, language)]
        if others := [name for name in names if name not in site]:
            return Credit([*dict.fromkeys(others)][:_MAX_AUTHORS], line)
        if names and not namesake.names and is_person(names[0]):
            namesake = Credit(names[:1], line)
    return namesake


def _credits(declared: Declared, byline: Byline, habits: Mapping[str, float]) -> Iterator[Credit]:
    """Each source's names, the most trustworthy source first."""
    linked = [_declared(declared.names(work.get("author"))) for work in declared.works]
    # Publishers also declare their desk or company, and leave the writer to the byline.
    yield from (credit for credit in linked if any(map(is_person, credit.names)))
    yield from _labelled(byline, byline.below)
    yield from _labelled(byline, byline.opening)
    yield from (credit for credit in _labelled(byline, byline.above) if _is_beside_headline(credit, byline))
    yield from (credit for credit in linked if any(map(_is_one_word, credit.names)))
    yield from (_in_meta(declared, name) for name in _META_NAMES if name in declared.metas)
    if declared.first("twitter:label1").endswith((" by", " von", " par", " por")):
        yield _declared(declared.values("twitter:data1"))
    marks = byline.nearest_first(_marks(byline, byline.head))
    yield from (_with_coauthors(mark, marks, byline) for mark in marks if mark.is_sure)
    yield from _unlabelled(byline, byline.below[:5])
    yield from linked
    yield _declared(name for name in declared.values("author")[:_MAX_AUTHORS] if _is_credited(name, declared, byline))
    yield from (Credit(mark.names, mark.line) for mark in marks if _suits_label(mark.names[0], ""))
    yield from _in_prose(byline)
    yield from _labelled(byline, byline.closing)
    # A box about the author may follow tags and buttons.
    end = min(byline.closing.stop + _LINES_TO_AUTHOR_BOX, len(byline.lines)) if byline.closing else 0
    marks = _marks(byline, range(byline.closing.start, end))
    yield from (_with_coauthors(mark, marks, byline) for mark in marks if mark.is_sure)
    yield from _introduced(byline)
    yield from _unlabelled(byline, byline.above[-2:])
    yield from _unlabelled(byline, range(byline.prose.stop, byline.closing.stop)[:2] if byline.prose else range(0))
    for line in usual_lines(byline.lines, "author", habits) if byline.anchors else ():
        yield Credit(_shown_names(byline.lines.texts[line]), line)


def _declared(values: Iterable[str]) -> Credit:
    return Credit([name for value in values for name in _shown_names(value)])


def _in_meta(declared: Declared, name: str) -> Credit:
    """Catalogues give each author a tag, and put the family names first: "Example Sample, Ada"."""
    values = declared.values(name)
    if name in _CATALOGUE_NAMES and all(value.count(",") == 1 for value in values):
        is_list = name != "citation_author" and any(has_given_name(value) for value in values)
        if not is_list and all(is_person(value.replace(",", "")) for value in values):
            return Credit(values)
    return _declared(values)


def _shown_names(text: str) -> list[str]:
    credit = after_label(text)
    return han_names(text) or names_in(tidy(text if credit is None else credit))


def _is_beside_headline(credit: Credit, byline: Byline) -> bool:
    return credit.line is not None and byline.is_beside_headline(credit.line)


def _labelled(byline: Byline, stretch: range) -> Iterator[Credit]:
    texts = byline.lines.texts
    for number in lines_with_cues(byline.text(stretch)) if stretch else ():
        line = stretch[number]
        text = texts[line][:_LONGEST_LINE]
        if byline.headline is not None and text.endswith(texts[byline.headline]):
            continue
        if text.endswith(("作者：", "作者:")) and byline.lines.goes_on(line):
            text += "".join(texts[line + 1 : line + 2])[:20]
        names = han_names(text)
        if (
            not names
            and (credit := after_label(text)) is not None
            and not _OTHER_CREDIT.search(text.lower(), 0, len(text) - len(credit))
        ):
            if not credit.strip() and line + 1 < len(texts):
                line += 1
                credit = _list_from(texts[line : line + 5])
            names = names_in(tidy(credit))
            if names and not _suits_label(names[0], text):
                continue
        if names and byline.is_own(line) and not byline.is_label_of_field(line):
            yield Credit(names, line)


def _suits_label(name: str, label: str) -> bool:
    """Some labels are also the first word of a sentence or the head of a column: "By using this site", "Par thème"."""
    if _WEAK_LABEL.match(label):
        return is_person(name)
    return _is_one_word(name) or _is_capitalised(name.removeprefix("the "))


def _list_from(texts: Iterable[str]) -> str:
    """The first text, with those that are joined to it by commas or "and"."""
    credit = ""
    for text in texts:
        if credit and not (text in (",", "and", "und", "&") or credit.endswith((",", " and", " und", " &"))):
            break
        credit += f" {text}"
    return credit


def _marks(byline: Byline, stretch: range) -> list[_Mark]:
    """The names in the innermost elements whose markup says "author"."""
    lines = byline.lines
    marks: list[_Mark] = []
    for node in lines.naming_authors(stretch):
        markup = node.start_tag()[:_LONGEST_TAG]
        if not _MARKS_AUTHOR.search(markup) or _MARKS_OTHER_PART.search(markup):
            continue
        # Blog software also names the author among the classes of the whole post.
        if any(map(node.holds, byline.anchors)):
            continue
        credit = next((text for text in lines.texts_in(node)[:3] if after_label(text) != ""), "")
        if (names := _shown_names(credit)) and byline.is_own(line := lines.line_of(node), node):
            before = f"{lines.texts[line - 1]} {lines.texts[line]}".partition(names[0])[0]
            if _CREDITS_HELPER.search(before[-20:].lower()) or byline.is_label_of_field(line):
                continue
            is_login = _is_one_word(names[0]) and _MARKS_NAME.search(markup)
            is_sure = bool(is_login or is_person(names[0]) or _HAN_NAMES.fullmatch(credit))
            marks = [outer for outer in marks if not outer.node.holds(node) or outer.is_sure > is_sure]
            marks.append(_Mark(node, line, names, is_sure))
            if len(marks) == _MAX_AUTHORS:
                break
    return marks


def _with_coauthors(mark: _Mark, marks: list[_Mark], byline: Byline) -> Credit:
    """Co-authors stand side by side, where a forum's next poster is far away."""
    leaves = byline.lines.leaves
    beside = (
        one for one in marks if 0 <= one.line - mark.line <= 4 and leaves[one.line].path == leaves[mark.line].path
    )
    return Credit([*mark.names, *(name for one in beside for name in one.names if is_person(name))], mark.line)


def _unlabelled(byline: Byline, stretch: range) -> Iterator[Credit]:
    """A line that is a person's name, perhaps with a date."""
    texts = byline.lines.texts
    for line in stretch:
        text = texts[line]
        if len(text) >= 80 or GIVEN_NAMES.isdisjoint(text.lower().replace("-", " ").replace("(", " ").split()):
            continue
        for part in _BETWEEN_FIELDS.split(text.strip("-–— ()"), 3):
            if has_given_name(part) and (names := names_in(tidy(part))) and is_person(names[0]):
                # Headlines, labels, quotations and pictures also come with names.
                is_subject = byline.headline is not None and names[0] in texts[byline.headline]
                is_other = texts[line - 1].endswith((":", '"', "”", "“")) or _NOT_A_SIGNATURE.search(text)
                if not is_subject and not is_other and names[0].count(" ") < 3 and byline.is_own(line):
                    yield Credit(names, line)


def _in_prose(byline: Byline) -> Iterator[Credit]:
    """Names at either end of the first paragraphs and of the last."""
    for line in dict.fromkeys((*byline.prose[:2], *byline.prose[-1:])):
        text = byline.lines.texts[line]
        start, end = text[:50], text[-70:]
        if text.startswith("【") and (names := han_names(start.partition("】")[0])):
            yield Credit(names, line)
        elif not text.isascii() and (reporters := _REPORTERS.search(f"{start} {end}")):
            yield Credit(han_names(f"记者 {reporters[1]}"), line)
        elif found := _OPENING_CREDIT.match(start) or _SIGNATURE.search(end):
            names = names_in(tidy(found[found.lastindex or 0]))
            yield Credit([name for name in names if is_person(name) and has_given_name(name)], line)


def _introduced(byline: Byline) -> Iterator[Credit]:
    """A note after the text may say: "Ada Example is a columnist in Leeds"."""
    texts = byline.lines.texts
    for line in (*byline.prose[1:][-1:], *byline.closing[:3]) if byline.closing else ():
        if (found := _ABOUT_THE_WRITER.match(texts[line])) and is_person(name := tidy(found[1])):
            is_subject = byline.headline is not None and name.split()[-1] in texts[byline.headline]
            if has_given_name(name) and not is_subject and byline.is_own(line):
                yield Credit([name], line)


def _is_credited(name: str, declared: Declared, byline: Byline) -> bool:
    """<meta name=author> often holds a login, a desk editor, the site or the makers of its software."""
    if has_given_name(name) or (is_person(name) and name in byline.lines.texts):
        return True
    if name in declared.title:
        return False
    text = next((text for text in byline.lines.texts if name in text), None)
    return is_person(name) if text is None else not _OTHER_CREDIT.search(text[: text.index(name)].lower())


def _is_one_word(name: str) -> bool:
    return " " not in name


def _is_capitalised(name: str) -> bool:
    return name[0].isupper() and name.rpartition(" ")[2][0].isupper()
