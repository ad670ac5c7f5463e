"""Who wrote a post: the piece of text beside it that looks most like a member's name."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

import cython

from denoise.fields.markup import Labels, has_digit, text_of
from denoise.page.declared import tidy
from denoise.page.nodes import Leaf, Node, Piece
from denoise.page.page import Page

_NAME = cython.declare(
    Labels,
    Labels(r"user ?name|\bnick|\bfn\b|(?:author|poster|member|display|comment|commenter|message) ?name|bigusername"),
)
_PERSON = cython.declare(
    Labels, Labels(r"author|\bauthi?\b|autor|auteur|poster|creator|\buser|\bname\b|member|profile|pseudo|commenter")
)
_NO_NAME = cython.declare(
    Labels,
    Labels(
        r"\b(?:user ?)?title\b|rank|badge|avatar|\brole\b|status|location|count|\bdate|\btime|button|\bbtn|banner|label"
        r"|\bsays\b|reput|\blikes?\b|reaction|mention|\bgroup\b(?<!block group)|dropdown|\bmenu\b|crumb"
    ),
)
_PROFILE = re.compile(
    r"/(?:(?:u|users?|members?|membres?|people|profil|author|mitglied(?:er)?|usuarios?|perfil)[/.\d-]|[@~])"
    r"|member(?:list)?\.php|profile|user_?(?:info|id)|showuser|mod=space(?!cp)|space-u|[?&;]u(?:id)?=\d"
)
_LEAD = re.compile(
    r"(?i)(?:(?:posted|written|started|submitted|comment|reply|answered|asked) )?(?:by|von|par|por|door|author)"
    r"(?::\s*|\s+|$)|(?:from|作者|楼主|发帖人)[:：]\s*|[-–—] "
)
_TRAIL = re.compile(
    r"(?:\b(?:[Ss]ays|[Ss]aid|wrote|writes|sagt|schrieb|dit|a écrit|dice|ha detto) ?:?|(?:说道?)?[:：»|·•]|\( \d+ \))$"
)
_NOT_A_NAME = re.compile(
    r"(?i)[\W\d]*$|#\d|re:|(?:reply|quote|report|share|edit|like|permalink|link|post|posts|posted|on|at|says|profile"
    r"|member|author|offline|online|comments?|op|ts|antworten|zitat|zitieren|répondre|citer|回复|引用|楼主|沙发|板凳"
    r"|\d+楼)\W*$"
    r"|(?:view|send|find|visit|show|join|posts?:|messages:|location)\b|只看|发消息|发表于|收听|[\d,.]+k? \w+$"
)
_STARTS_TIME = re.compile(
    r"(?:(?:on|at|am|le|el|said|wrote|posted|replied|commented|发表于|发布于|于)\W+)*"
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? |(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
    r"|\d{1,4}(?:st|nd|rd|th)?[ /.年-]|[Yy]esterday|[Tt]oday|[昨今前]天)"
)
# A line such as "#3 - marta - Tue 3 March" or "Posted by marta on 3 March", up to where its time begins.
_BEFORE_TIME = re.compile(rf"(?:#\d+\W+)?(.{{2,60}}?)[\s,·•|»–—-]+{_STARTS_TIME.pattern}")
_OF_TIME = re.compile(
    r"(?i)(?:.* )?(?:posted|published|written|created|sent|replied|answered|asked|about|over|vor|il y a|hace|on|date"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun|yester|to)(?:day)?)\W*$|.*(?:[:：于]|时间)$"
)
_LONGEST_NAME = cython.declare(cython.int, 50)
_MOST_PIECES = cython.declare(cython.int, 200)
# A name that is marked as one, or that links to a profile.
SURE = 3.0


@cython.final
@cython.no_gc
@cython.cclass
class Name:
    text: str
    leaf: cython.int
    score: cython.double
    # Each is the same for the names that stand in the same place in their posts. The second tells more places apart.
    path: cython.ulonglong
    place: cython.ulonglong

    def __init__(self, page: Page, text: str, leaf: Leaf, node: Node, score: cython.double) -> None:
        self.text, self.leaf, self.score = text, leaf.index, score
        # Not the leaf's whole path, which is another in a reply to a reply.
        outer: Node = page.nodes[leaf.node.parent]
        self.path = leaf.node.name ^ leaf.node.code ^ outer.name >> 1 ^ outer.code << 8
        self.place = self.path ^ node.name >> 2 ^ node.code << 16

    def may_be_a_time(self) -> bool:
        is_word = self.text[0].isalpha() and " " not in self.text and ":" not in self.text
        return self.score < 1 or (has_digit(self.text) and not is_word) or _OF_TIME.match(self.text) is not None


def names_in(page: Page, start: cython.int, stop: cython.int) -> list[Name]:
    """What may be a name in these leaves. It tends to come first."""
    names: list[Name] = []
    if start >= stop:
        return names
    piece: Piece
    first: cython.int = page.leaves[start].first_piece
    for piece in page.pieces[first : min(page.leaves[stop - 1].end_piece, first + _MOST_PIECES)]:
        if piece.size <= 2 * _LONGEST_NAME and (piece.starts_link or not piece.link):
            name: Name | None = _name(page, piece)
            if name is not None:
                name.score += 0.25 * (not names)
                names.append(name)
    return names


def names_beside_time(page: Page, leaf: Leaf) -> list[Name]:
    """A name without any markup, on the line that has the post's time."""
    found = _BEFORE_TIME.match(leaf.text)
    text, doubt = _as_name(found[1]) if found else ("", 0)
    if not text or text[0].isdigit() or _OF_TIME.match(text) or _STARTS_TIME.match(leaf.text):
        return []
    return [Name(page, text, leaf, leaf.node, (2.5 if _LEAD.match(leaf.text) else 0.9) - doubt)]


@cython.cfunc
def _name(page: Page, piece: Piece) -> Name | None:
    link: Node = page.nodes[piece.link]
    is_whole_link: cython.bint = piece.link > 0 and link.end_leaf - link.first_leaf <= 1 and link.size <= _LONGEST_NAME
    shown: str = text_of(page, link) if is_whole_link else piece.bare_text
    text, doubt = _as_name(shown)
    if not text and not (len(shown) > 3 and shown.isdecimal()):
        return None
    score: cython.double = _score_of_markup(page, piece)
    # A member may be named by a number.
    if not text and score < SURE + 2:
        return None
    return Name(page, text or shown, page.leaves[piece.leaf], piece.node, score - doubt) if score > doubt - 1 else None


@lru_cache(maxsize=1 << 12)
def _as_name(shown: str) -> tuple[str, int]:
    """The text without the words round a name, or nothing if it is none; and how much speaks against it."""
    lead = _LEAD.match(shown)
    text = _TRAIL.sub("", shown[lead.end() :] if lead else shown).strip()
    if len(text) > _LONGEST_NAME or _NOT_A_NAME.match(text):
        return "", 0
    # A single letter is the initial that stands in for a picture.
    return tidy(text), 3 * (len(text) == 1 and text.isascii()) + (text.count(" ") > 2) + (":" in text or "：" in text)


@cython.cfunc
def _score_of_markup(page: Page, piece: Piece) -> cython.double:
    node: Node = piece.node
    score: cython.double = 0.1
    if _NAME.around(page, node, 2) or node.get("itemprop") in ("name", "author"):
        score += 3
    elif _PERSON.around(page, node, 1):
        score += 2
    elif _PERSON.around(page, node, 4):
        score += 1
    if piece.link:
        score += 3 if _leads_to_profile(page.nodes[piece.link].get("href")[:300]) else 0.25
    if _is_bold(node) or _is_bold(page.nodes[node.parent]):
        score += 0.75
    if not _NAME.on(node) and _NO_NAME.around(page, node, 1):
        score -= 2
    return score


@cython.cfunc
def _is_bold(node: Node) -> cython.bint:
    return node.tag in ("b", "strong", "cite", "h3", "h4")


@lru_cache(maxsize=1 << 10)
def _leads_to_profile(href: str) -> bool:
    return _PROFILE.search(href.lower()) is not None


def choose_authors(names_of_posts: list[list[Name]]) -> list[Name | None]:
    """For each post the best of its names, with a lead for the place that is best in most posts."""
    posts: cython.int = len(names_of_posts)
    name: Name
    uses = Counter([text for names in names_of_posts for text in {name.text for name in names}])
    # What nearly every post has is a button or a rank, unless one member wrote them all.
    common = {text for text, count in uses.items() if posts > 2 and count > 0.8 * posts}
    firsts = [_best(names, common) for names in names_of_posts if names]
    paths, places = Counter([name.path for name in firsts]), Counter([name.place for name in firsts])
    chosen: list[Name | None] = []
    for names in names_of_posts:
        for name in names:
            name.score += 0.75 * (paths[name.path] + places[name.place]) / max(posts, 2)
        best = _best(names, common) if names else None
        chosen.append(best if best and best.score >= 1.25 else None)
    return chosen


@cython.cfunc
def _best(names: list[Name], common: set[str]) -> Name:
    best: Name = names[0]
    name: Name
    for name in names:
        best = name if name.score - (name.text in common) > best.score - (best.text in common) else best
    return best
