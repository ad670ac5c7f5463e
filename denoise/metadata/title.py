"""The page's own title: the headline that it shows, found with the help of its declared titles."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from denoise.metadata.byline import has_own_date, is_prose, place_habit
from denoise.metadata.lines import PageLines
from denoise.metadata.site_names import SiteNames, letters, name_key
from denoise.metadata.unmarked_title import unmarked_headline
from denoise.page.declared import Declared, tidy
from denoise.page.hints import Hint
from denoise.page.tags import HEADING

_MAX_PARTS = 6
_MAX_H1_LINES = 12
_LONGEST_HEADLINE = 250
_LONGEST_LOGO = 40
_FIT_HEADLINE = 0.8
_LONGEST_HABIT = 60
# In bytes, so a Han character counts 3.
_LONGEST_SECTION = 30
_LINES_BEFORE_PROSE = 12
# A part of a title names the site if this share of its sampled pages have it.
_USUAL_PART = 0.6
_HABIT = "title-part:"
# Chinese titles put no spaces round a separator.
_SEPARATOR = re.compile(
    r"( [-–—·•⋅»«›‹>/~:*]{1,3} |::+ | ?[|｜丨]+ ?"
    r"| ?(?:_+|-+|—(?!—)(?<!——)|::) ?(?=[\u3040-\u9fff])|(?<=[\u3040-\u9fff？！”》）)])(?:_+|-+) ?)"
)
_PAGE_NUMBER = re.compile(r"[-–|:_] ?(?:(?:Page|Seite|Página) \d+(?: (?:of|von|de) \d+)?|第 ?\d+ ?页)(?= ?[-–|_]|$)")
_INSTITUTION = re.compile(
    r"[\u4e00-\u9fff]{2,22}(?:[大中小]学|学[院校]|政府|[局厅]|委员会|中心|研究[所院]|医院|公司|[协学商]会|网站?|欢迎您)[!！]?"
)
_NOT_A_HEADLINE = re.compile(r"[.。:：]$|[»>]|\d:\d\d")
_WORD = re.compile(r"[\u3040-\u9fff]{2}|\w{3,}")
_FORUM_LABEL = re.compile(r"(?:re|thema|topic|thread|title|subject|sujet|тема): ?", re.IGNORECASE)
_LOGO_LABEL = re.compile(r"logo|site-?(?:title|name)")
_FRONT_PAGE = re.compile(r"/|https?://[^/]+/?")
_HEADLINE_MARKUP = re.compile(
    r'(?:entry|post|article|news|story|single)[-_]{0,2}(?:title|head(?:line|ing))|"headline"', re.I
)


class Title(NamedTuple):
    text: str
    # The last line of the headline, if the page shows it.
    line: int | None = None


class Titles:
    """What one page offers as its title."""

    def __init__(self, declared: Declared, lines: PageLines, prose: range) -> None:
        self._lines, self._prose = lines, prose
        self._window_title = _without_page_number(declared.title)
        shared_title = declared.first("og:title", "twitter:title") or next(declared.linked("headline"), "")
        self._shared_title = _without_page_number(shared_title)
        self._h1s = self._read_h1s()

    def habits(self, title: Title) -> list[str]:
        """The parts of the title that name the site if its other pages have them too; and where the title stands."""
        parts = [*_SEPARATOR.split(self._window_title, _MAX_PARTS)[::2], *(h1.text for h1 in self._h1s[:1])]
        parts += (self._window_title.partition(": ")[0], title.text)
        keys = [_HABIT + key for part in dict.fromkeys(parts) if 0 < len(key := name_key(part)) <= _LONGEST_HABIT]
        return keys if title.line is None else [*keys, place_habit(self._lines, "title", title.line)]

    def best(self, site: SiteNames, habits: Mapping[str, float], page_type: str) -> Title:
        shares = {habit.removeprefix(_HABIT): share for habit, share in habits.items() if habit.startswith(_HABIT)}
        usual = {part for part, share in shares.items() if share >= _USUAL_PART}
        usual |= {name_key(h1.text) for h1 in self._h1s[:2] if self._is_logo(h1)}
        usual |= self._institution()
        title = self._best(SiteNames(site.names | usual), page_type)
        # The sample may be the pages of one thread or article, which all have its title.
        if usual and not title.text:
            title = self._best(site, page_type)
        shared = SiteNames({"", *shares, *usual})
        if self._may_name_section(title, shared) and (
            leaf := unmarked_headline(self._lines, self._prose, habits, shared)
        ):
            is_own = page_type != "listing" or has_own_date(self._lines, leaf.index)
            is_sites = title.text in shared and not self._is_content(title.line)
            says_more = len(leaf.text) > len(title.text) and title.text not in leaf.text
            if is_own and (is_sites or says_more):
                return Title(_headline_text(leaf.text), leaf.index)
        return title if title.text else Title(self._window_title or self._shared_title)

    def _institution(self) -> set[str]:
        """A <title> that is only the name of a school or an office, and heads no text."""
        name = self._window_title
        is_name = _INSTITUTION.fullmatch(name) and not any(map(self._is_content, self._lines.with_text(name)))
        return {name_key(name)} if is_name else set()

    def _is_content(self, line: int | None) -> bool:
        return line is not None and self._lines.scores[line] >= 0.5

    def _best(self, site: SiteNames, page_type: str) -> Title:
        # On most pages the <h1> is the title for sharing, or else the start of <title>.
        likeliest = self._shared_title or _SEPARATOR.split(self._window_title, 1)[0]
        h1 = max((h1 for h1 in self._h1s if h1.text == likeliest), key=self._fitness, default=None)
        if h1 and self._is_placed_well(h1) and not _SEPARATOR.search(likeliest) and likeliest not in site:
            return h1
        declared = self._best_declared(site)
        if declared.line is not None and self._is_placed_well(declared):
            return declared
        if page_type in ("listing", "product") and (name := self._lone_h1(site, declared)):
            return name
        # Any other heading of a listing is that of an item.
        if page_type == "listing":
            return declared
        return self._best_shown(site, declared) or declared

    def _lone_h1(self, site: SiteNames, declared: Title) -> Title | None:
        """A shop's <title> is written for search engines, round words of the name that the page shows."""
        h1s = {h1.text: h1 for h1 in self._h1s if h1.text not in site}
        if len(h1s) != 1:
            return None
        [h1] = h1s.values()
        shares_word = not set(_WORD.findall(h1.text.lower())).isdisjoint(_WORD.findall(declared.text.lower()))
        if (declared.text and not shares_word) or len(h1.text) > _LONGEST_HEADLINE:
            return None
        return Title(declared.text, h1.line) if self._has_apart(h1, declared.text) else h1

    def _may_name_section(self, title: Title, shared: SiteNames) -> bool:
        """Other pages have it too, or it is short and stands apart from the text or above a menu."""
        if title.text in shared:
            return True
        if len(title.text.encode()) > _LONGEST_SECTION:
            return False
        if title.line is None or not self._is_content(title.line):
            return True
        following = self._lines.leaves[title.line + 1 : title.line + 3]
        return all(leaf.link_size == leaf.size and self._lines.scores[leaf.index] < 0.5 for leaf in following)

    def _is_logo(self, h1: Title) -> bool:
        assert h1.line is not None
        if len(h1.text) > _LONGEST_LOGO:
            return False
        block = self._lines.leaves[h1.line].block
        leads_home = any(_FRONT_PAGE.fullmatch(node.get("href")) for node in self._lines.inner_nodes(block))
        return leads_home or bool(_LOGO_LABEL.search(f"{block.classes.text} {block.id.text}"))

    def _read_h1s(self) -> list[Title]:
        h1s = []
        for _, group in groupby(self._lines.in_h1()[:_MAX_H1_LINES], attrgetter("block")):
            own = list(group)
            h1s.append(Title(_headline_text(" ".join(leaf.text for leaf in own)), own[-1].index))
        return h1s

    def _best_declared(self, site: SiteNames) -> Title:
        """The run of a declared title's parts that looks most like the headline."""
        h1s: dict[str, list[Title]] = {}
        for h1 in self._h1s:
            h1s.setdefault(letters(h1.text), []).append(h1)
        best, best_weight = Title(""), 0.0
        for title in dict.fromkeys((self._shared_title, self._window_title)):
            # A title for sharing that differs from <title> has usually lost the site's name already.
            for text, weight in _runs_of_parts(title, site, is_bare=title != self._window_title):
                as_h1 = h1s.get(letters(text), []) if h1s else []
                places = [_better_spelling(h1, text, self._lines) for h1 in as_h1]
                places = places or [Title(text, line) for line in self._lines.with_text(text)]
                found = max(places, key=self._fitness, default=Title(text))
                if (weight := weight + self._fitness(found)) > best_weight:
                    best, best_weight = found, weight
        return best

    def _fitness(self, title: Title) -> float:
        """How much the line looks like a headline, from 0 to about 2."""
        if title.line is None:
            return 0.0
        tag = self._lines.leaves[title.line].block.tag
        leads_prose = 0 <= self._prose.start - title.line <= _LINES_BEFORE_PROSE
        rank = 0.5 if tag == "h1" else 0.3 if tag in HEADING else 0.0
        return rank + 0.4 * leads_prose + self._lines.scores[title.line]

    def _is_placed_well(self, title: Title) -> bool:
        """A declared title may also be shown as the site's logo, a menu's item or a breadcrumb."""
        assert title.line is not None
        fitness = self._fitness(title)
        if self._is_h1(title.line):
            return fitness >= _FIT_HEADLINE or len(title.text) > _LONGEST_LOGO
        return fitness >= _FIT_HEADLINE and all(self._fitness(h1) < fitness for h1 in self._h1s)

    def _best_shown(self, site: SiteNames, declared: Title) -> Title | None:
        """A headline that differs from the declared titles, which may be made for search engines or name the site."""
        lines = self._lines
        start = self._prose.start if self._prose else lines.content[0] + 2 if lines.content else 0
        before = range(max(start - _LINES_BEFORE_PROSE, 0), min(start + 1, len(lines)))
        others = [Title(lines.texts[line], line) for line in before if self._may_be_headline(line)]
        words = set(_WORD.findall(declared.text.lower()))
        # The more the declared title says, the better a heading must be to replace it.
        best, best_weight = None, (0.5 if not words else 1.0 if len(words) < 3 else 1.3) + self._fitness(declared)
        for shown in self._h1s + others:
            weight = self._weight(shown, words) if len(shown.text) <= _LONGEST_HEADLINE else 0
            if weight > best_weight and shown.text not in site:
                best, best_weight = Title(_headline_text(shown.text), shown.line), weight
        return Title(declared.text, best.line) if best and self._has_apart(best, declared.text) else best

    def _has_apart(self, heading: Title, text: str) -> bool:
        """A heading may hold a kicker, a subtitle or a button beside the title, in an element of its own."""
        if heading.line is None or text not in heading.text:
            return False
        return text in self._lines.texts_in(self._lines.leaves[heading.line].block, cut_at_every_tag=True)

    def _weight(self, shown: Title, declared_words: set[str]) -> float:
        assert shown.line is not None
        words = _WORD.findall(shown.text.lower())
        overlap = sum(word in declared_words for word in words) / max(len(words), min(len(declared_words), 3), 1)
        weight = self._fitness(shown) + 1.2 * overlap
        if _HEADLINE_MARKUP.search(self._lines.leaves[shown.line].block.start_tag()):
            weight += 0.6
        if not self._is_h1(shown.line):
            weight -= 0.8 if len(declared_words) >= 3 else 0.2
        elif len(self._h1s) > 2 and declared_words:
            # They head the page's sections.
            weight -= 0.5
        if self._prose and shown.line > self._prose.start + _LINES_BEFORE_PROSE // 2:
            weight -= 0.6
        return weight

    def _is_h1(self, line: int) -> bool:
        return self._lines.leaves[line].block.tag == "h1"

    def _may_be_headline(self, line: int) -> bool:
        lines, text = self._lines, self._lines.texts[line]
        is_marked = lines.leaves[line].block.tag in HEADING or lines.leaves[line].node.hints & Hint.TITLE.value
        opens_content = lines.content[:1] == [line] and not _NOT_A_HEADLINE.search(text)
        return bool(is_marked or opens_content) and len(text) > 4 and not self._is_h1(line) and not is_prose(text)


def _without_page_number(title: str) -> str:
    found = _PAGE_NUMBER.search(title)
    return title[: found.start()].rstrip() + title[found.end() :] if found else title


def _headline_text(text: str) -> str:
    label = _FORUM_LABEL.match(text)
    return tidy(text[label.end() if label else 0 :].removesuffix("¶"))


def _better_spelling(h1: Title, declared: str, lines: PageLines) -> Title:
    """A kicker or subtitle inside the heading is set apart by style alone, where the declared title has punctuation."""
    assert h1.line is not None
    is_in_parts = h1.text.count(" ") < declared.count(" ") or len(lines.texts[h1.line]) < len(h1.text)
    return Title(declared, h1.line) if is_in_parts else h1


def _runs_of_parts(title: str, site: SiteNames, *, is_bare: bool) -> Iterator[tuple[str, float]]:
    """Runs of a title's parts, each weighed by how likely it is the headline before the page is looked at."""
    before, colon, after = title.partition(": ")
    pieces = _SEPARATOR.split(after if colon and before in site else title.lstrip("»› "), _MAX_PARTS)
    own = [i for i in range(0, len(pieces), 2) if pieces[i] not in site]
    if not own:
        return
    first, last = own[0], own[-1]
    whole = "".join(pieces[first : last + 1])
    if first < last and whole in site:
        return
    longest = max(len(pieces[i]) for i in own)
    for i in own:
        share = len(pieces[i]) / longest
        yield pieces[i].strip(), max(0.8 + share, 1.4) if i == first else share
        if first < i < last:
            yield "".join(pieces[first : i + 1]), 1.0
    if first < last:
        yield whole, 1.9 if is_bare and "|" not in whole else 1.0
